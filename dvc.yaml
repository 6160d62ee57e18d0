# The pipeline. Each stage runs once for each entry of a table in params.yaml, and depends on that
# entry, on the artifacts that its slots name, and on the code that it imports.
# docs/pipeline.md has the graph.

# params.yaml need not have this table.
vars:
  - critics: {}

stages:
  # An unused slot names one of these constant files. data/inputs/TABLE/ENTRY holds what this file
  # cannot name: an entry less the keys that only describe it, and what its optional keys name.
  # This command must take nothing from params.yaml, which is not checked yet.
  check_params:
    cmd: >-
      python -m stages.check_params data/checked data/none data/models/none
      data/embeddings/none/training.sha256 data/walks/none data/generations/none
      data/critics/none
    params:
      - params.yaml:
    outs:
      - data/checked
      - data/inputs
      - data/none
      - data/models/none
      - data/embeddings/none
      - data/walks/none
      - data/generations/none
      - data/critics/none
      - results/${preset}/runs/none
    # `pipeline` is for pipeline/recheck (see stages/list_code.py) and, if installed, the links.
    deps: [pipeline, pipeline/ordo, stages]

  # data/code/STAGE has the checksum of each source file that the stage imports.
  list_code:
    cmd: python -m stages.list_code
    outs: [data/code]
    deps: [data/checked, pipeline/ordo, stages]

  download:
    foreach: ${sources}
    do:
      cmd: python -m stages.download ${key}
      params: ["sources.${key}"]
      outs: ["data/sources/${key}"]
      deps:
        - data/code/download
        - ${item.path}

  fetch_model:
    foreach: ${models}
    do:
      cmd: python -m stages.fetch_model ${key}
      params: ["models.${key}"]
      outs: ["data/models/${key}"]
      deps:
        - data/code/fetch_model
        - ${item.path}

  # Sentences

  prepare_documents:
    foreach: ${corpora}
    do:
      cmd: python -m stages.prepare_documents ${key}
      params: ["corpora.${key}"]
      outs: ["data/corpora/${key}"]
      deps:
        - data/code/prepare_documents
        - data/sources/${item.source}

  embed:
    foreach: ${embeddings}
    do:
      cmd: python -m stages.embed ${key}
      outs: ["data/embeddings/${key}"]
      deps:
        - data/code/embed
        - data/inputs/embeddings/${key}
        - data/corpora/${item.corpus}/train.parquet
        - data/corpora/${item.corpus}/valid.parquet
        - data/corpora/${item.corpus}/test.parquet
        - data/models/${item.model}

  train_orderer:
    foreach: ${orderers}
    do:
      cmd: python -m stages.train_orderer ${key}
      params: ["orderers.${key}"]
      outs: ["data/orderers/${key}"]
      deps:
        - data/code/train_orderer
        - data/inputs/orderers/${key}
        - data/corpora/${item.corpus}/train.parquet
        - data/corpora/${item.corpus}/valid.parquet
        - data/embeddings/${item.embeddings.sentence}/training.sha256
        - data/embeddings/${item.embeddings.past}/training.sha256
        - data/embeddings/${item.embeddings.future}/training.sha256
        - data/embeddings/${item.embeddings.global}/training.sha256
        - data/models/${item.encoders.sentence}
        - data/models/${item.encoders.global}

  score_pairs:
    foreach: ${orderers}
    do:
      cmd: python -m stages.score_pairs ${key}
      outs: ["data/pairs/${key}"]
      deps:
        - data/code/score_pairs
        - data/inputs/pairs/${key}
        - data/orderers/${key}
        - data/corpora/${item.corpus}
        - data/embeddings/${item.embeddings.sentence}
        - data/embeddings/${item.embeddings.past}
        - data/embeddings/${item.embeddings.future}
        - data/embeddings/${item.embeddings.global}
        - data/models/${item.encoders.sentence}
        - data/models/${item.encoders.global}

  evaluate_orders:
    foreach: ${orderings}
    do:
      cmd: python -m stages.evaluate_orders ${key} results/${preset}/runs/orderings/${key}
      params: ["orderings.${key}"]
      outs: ["results/${preset}/runs/orderings/${key}"]
      deps:
        - data/code/evaluate_orders
        - data/inputs/orderings/${key}
        - data/pairs/${item.orderer}

  # Concepts

  prepare_concepts:
    foreach: ${concept_sets}
    do:
      cmd: python -m stages.prepare_concepts ${key}
      params: ["concept_sets.${key}"]
      outs: ["data/concept_sets/${key}"]
      deps:
        - data/code/prepare_concepts
        - data/sources/${item.source}

  prepare_conceptnet:
    foreach: ${graphs}
    do:
      cmd: python -m stages.prepare_conceptnet ${key}
      params: ["graphs.${key}"]
      outs: ["data/graphs/${key}"]
      deps:
        - data/code/prepare_conceptnet
        - data/sources/${item.source}

  walk:
    foreach: ${walks}
    do:
      cmd: python -m stages.walk ${key}
      params: ["walks.${key}"]
      outs: ["data/walks/${key}"]
      deps:
        - data/code/walk
        - data/graphs/${item.graph}
        - data/concept_sets/${item.sets}

  plan:
    foreach: ${plans}
    do:
      cmd: python -m stages.plan ${key}
      params: ["plans.${key}"]
      outs: ["data/plans/${key}"]
      deps:
        - data/code/plan
        - data/concept_sets/${item.sets}
        - data/walks/${item.walks}
        - data/generations/${item.generation}

  evaluate_plans:
    foreach: ${plans}
    do:
      cmd: python -m stages.evaluate_plans ${key} results/${preset}/runs/plans/${key}
      params: ["plans.${key}"]
      outs: ["results/${preset}/runs/plans/${key}"]
      deps:
        - data/code/evaluate_plans
        - data/concept_sets/${item.sets}
        - data/plans/${key}

  train_generator:
    foreach: ${generators}
    do:
      cmd: python -m stages.train_generator ${key}
      outs: ["data/generators/${key}"]
      deps:
        - data/code/train_generator
        - data/inputs/generators/${key}
        - data/concept_sets/${item.sets}/train.parquet
        - data/concept_sets/${item.sets}/valid.parquet
        - data/plans/${item.plan}/train.parquet
        - data/plans/${item.plan}/valid.parquet
        - data/models/${item.model}

  train_critic:
    foreach: ${critics}
    do:
      cmd: python -m stages.train_critic ${key}
      params: ["critics.${key}"]
      outs: ["data/critics/${key}"]
      deps:
        - data/code/train_critic
        - data/inputs/critics/${key}
        - data/models/${item.model}
        - ${item.path}

  generate:
    foreach: ${generations}
    do:
      cmd: python -m stages.generate ${key}
      outs: ["data/generations/${key}"]
      deps:
        - data/code/generate
        - data/inputs/generations/${key}
        - data/generators/${item.generator}
        - data/critics  # All of them, since `critic` is an optional key.
        - data/plans/${item.plan}

  evaluate_sentences:
    foreach: ${generations}
    do:
      cmd: python -m stages.evaluate_sentences ${key} results/${preset}/runs/generations/${key}
      params: ["generations.${key}"]
      outs: ["results/${preset}/runs/generations/${key}"]
      deps:
        - data/code/evaluate_sentences
        - data/concept_sets/${item.sets}
        - data/generations/${key}

  # Both tracks

  report:
    cmd: python -m stages.report results/${preset}
    params:
      - params.yaml:
    outs:
      - results/${preset}/metrics.json
      - results/${preset}/summary.txt
      - results/${preset}/report.html
      - results/${preset}/tables.md
      - results/${preset}/tables.tex
    metrics:
      - results/${preset}/metrics
    plots:
      - results/${preset}/curves:
          x: epoch
          y: validation
    # The file itself too: its order is the report's, and DVC compares params in any order.
    deps: ["results/${preset}/runs", data/inputs/report, params.yaml, pipeline/ordo, stages]
