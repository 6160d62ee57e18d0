# The pipeline. docs/pipeline.md has the graph, and what reruns when.
#
# A stage runs once for each entry of a table in params.yaml, as in train_orderer@stack. It depends
# on that entry, on the files of the entries that it names, and on its line of revisions.yaml, which
# changes when an upgrade of Ordo changes its output. A key that is `none` names a constant file,
# such as data/models/none. No stage reads data/versions, which says what made each output.
#
# Stages of your own may go in this file too. `ordo init .` keeps them.

# The tables that params.yaml may leave out.
vars:
  - critics: {}
    systems: {orderings: {}, transfers: {}, plans: {}, generations: {}}

stages:
  # Every stage checks all the params before it starts. This one does nothing else.
  check_params:
    cmd: python -m stages.check_params
    params:
      - params.yaml:

  download:
    foreach: ${sources}
    do:
      cmd: python -m stages.download ${key}
      params: ["sources.${key}", revisions.yaml: [download]]
      deps:
        - ${item.path}
        - stages/download.py
        - pipeline/ordo/artifacts/atomic.py
        - pipeline/ordo/artifacts/digests.py
        - pipeline/ordo/sources
      outs:
        - data/sources/${key}
        - data/versions/download/${key}.json

  fetch_model:
    foreach: ${models}
    do:
      cmd: python -m stages.fetch_model ${key}
      params: ["models.${key}", revisions.yaml: [fetch_model]]
      deps:
        - ${item.path}
        - stages/fetch_model.py
        - pipeline/ordo/artifacts/atomic.py
        - pipeline/ordo/artifacts/digests.py
        - pipeline/ordo/sources
      outs:
        - data/models/${key}
        - data/versions/fetch_model/${key}.json

  # Sentences

  prepare_documents:
    foreach: ${corpora}
    do:
      cmd: python -m stages.prepare_documents ${key}
      params: ["corpora.${key}", revisions.yaml: [prepare_documents]]
      deps:
        - data/sources/${item.source}
        - stages/prepare_documents.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/permutations/canonical.py
        - pipeline/ordo/permutations/kendall.py
        - pipeline/ordo/reading
        - pipeline/ordo/sentences/corpora
        - pipeline/ordo/sentences/documents
        - pipeline/ordo/sources/members.py
      outs:
        - data/corpora/${key}
        - data/versions/prepare_documents/${key}.json

  embed:
    foreach: ${embeddings}
    do:
      cmd: python -m stages.embed ${key}
      params: ["embeddings.${key}", revisions.yaml: [embed]]
      deps:
        - data/corpora/${item.corpus}/train.parquet
        - data/corpora/${item.corpus}/valid.parquet
        - data/corpora/${item.corpus}/test.parquet
        - data/models/${item.model}
        - stages/embed.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/kernels
        - pipeline/ordo/permutations/canonical.py
        - pipeline/ordo/sentences/corpora/normalise.py
        - pipeline/ordo/sentences/corpora/stored.py
        - pipeline/ordo/sentences/embeddings
        - pipeline/ordo/training
      outs:
        - data/embeddings/${key}
        - data/versions/embed/${key}.json

  # training.sha256 lists the training and validation shards, so new test data trains nothing.
  train_orderer:
    foreach: ${orderers}
    do:
      cmd: python -m stages.train_orderer ${key}
      params: ["orderers.${key}", revisions.yaml: [train_orderer]]
      deps:
        - data/corpora/${item.corpus}/train.parquet
        - data/corpora/${item.corpus}/valid.parquet
        - data/embeddings/${item.embeddings.sentence}/training.sha256
        - data/embeddings/${item.embeddings.past}/training.sha256
        - data/embeddings/${item.embeddings.future}/training.sha256
        - data/embeddings/${item.embeddings.global}/training.sha256
        - data/models/${item.encoders.sentence}
        - data/models/${item.encoders.global}
        - stages/train_orderer.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/kernels
        - pipeline/ordo/permutations
        - pipeline/ordo/ready/find.py
        - pipeline/ordo/ready/pins.py
        - pipeline/ordo/ready/verified.py
        - pipeline/ordo/sentences/corpora/normalise.py
        - pipeline/ordo/sentences/corpora/stored.py
        - pipeline/ordo/sentences/embeddings
        - pipeline/ordo/sentences/orderers
        - pipeline/ordo/sources/hub.py
        - pipeline/ordo/sources/settings.py
        - pipeline/ordo/training
      outs:
        - data/orderers/${key}
        - data/versions/train_orderer/${key}.json

  score_pairs:
    foreach: ${orderers}
    do:
      cmd: python -m stages.score_pairs ${key}
      params: ["orderers.${key}", revisions.yaml: [score_pairs]]
      deps:
        - data/orderers/${key}
        - data/corpora/${item.corpus}
        - data/embeddings/${item.embeddings.sentence}
        - data/embeddings/${item.embeddings.past}
        - data/embeddings/${item.embeddings.future}
        - data/embeddings/${item.embeddings.global}
        - data/models/${item.encoders.sentence}
        - data/models/${item.encoders.global}
        - stages/score_pairs.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/kernels
        - pipeline/ordo/permutations/canonical.py
        - pipeline/ordo/permutations/scores.py
        - pipeline/ordo/sentences/corpora/normalise.py
        - pipeline/ordo/sentences/corpora/stored.py
        - pipeline/ordo/sentences/embeddings
        - pipeline/ordo/sentences/orderers
        - pipeline/ordo/training
      outs:
        - data/pairs/${key}
        - data/versions/score_pairs/${key}.json

  evaluate_orders:
    foreach: ${orderings}
    do:
      cmd: python -m stages.evaluate_orders ${key} results/${preset}/runs/orderings/${key}
      params: ["orderings.${key}", revisions.yaml: [evaluate_orders]]
      deps:
        - data/pairs/${item.orderer}
        - stages/evaluate_orders.py
        - stages/language_model.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/bootstrap.py
        - pipeline/ordo/kernels/linear.py
        - pipeline/ordo/permutations
        - pipeline/ordo/reading
        - pipeline/ordo/regression.py
        - pipeline/ordo/sentences/corpora/stored.py
        - pipeline/ordo/sentences/evaluation
        - pipeline/ordo/sentences/orderers/node_maps.py
        - pipeline/ordo/sentences/orderers/pairs.py
        - pipeline/ordo/sentences/orderings
        - pipeline/ordo/sources
        - pipeline/ordo/training
      outs:
        - results/${preset}/runs/orderings/${key}
        - data/versions/evaluate_orders/${key}.json

  # Concepts

  prepare_concepts:
    foreach: ${concept_sets}
    do:
      cmd: python -m stages.prepare_concepts ${key}
      params: ["concept_sets.${key}", revisions.yaml: [prepare_concepts]]
      deps:
        - data/sources/${item.source}
        - stages/prepare_concepts.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/concepts/sets
        - pipeline/ordo/concepts/words
        - pipeline/ordo/permutations/canonical.py
        - pipeline/ordo/reading
        - pipeline/ordo/sources/members.py
      outs:
        - data/concept_sets/${key}
        - data/versions/prepare_concepts/${key}.json

  prepare_conceptnet:
    foreach: ${graphs}
    do:
      cmd: python -m stages.prepare_conceptnet ${key}
      params: ["graphs.${key}", revisions.yaml: [prepare_conceptnet]]
      deps:
        - data/sources/${item.source}
        - stages/prepare_conceptnet.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/concepts/graphs
        - pipeline/ordo/permutations/scores.py
        - pipeline/ordo/reading
        - pipeline/ordo/sources/members.py
      outs:
        - data/graphs/${key}
        - data/versions/prepare_conceptnet/${key}.json

  walk:
    foreach: ${walks}
    do:
      cmd: python -m stages.walk ${key}
      params: ["walks.${key}", revisions.yaml: [walk]]
      deps:
        - data/graphs/${item.graph}
        - data/concept_sets/${item.sets}
        - stages/walk.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/concepts/graphs
        - pipeline/ordo/concepts/sets/stored.py
        - pipeline/ordo/concepts/words/lexicon.py
        - pipeline/ordo/permutations/scores.py
        - pipeline/ordo/sources/members.py
      outs:
        - data/walks/${key}
        - data/versions/walk/${key}.json

  plan:
    foreach: ${plans}
    do:
      cmd: python -m stages.plan ${key}
      params: ["plans.${key}", revisions.yaml: [plan]]
      deps:
        - data/concept_sets/${item.sets}
        - data/walks/${item.walks}
        - data/generations/${item.generation}
        - stages/plan.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/concepts/generations/stored.py
        - pipeline/ordo/concepts/graphs/stored.py
        - pipeline/ordo/concepts/plans
        - pipeline/ordo/concepts/sets/stored.py
        - pipeline/ordo/concepts/words
        - pipeline/ordo/permutations
      outs:
        - data/plans/${key}
        - data/versions/plan/${key}.json

  evaluate_plans:
    foreach: ${plans}
    do:
      cmd: python -m stages.evaluate_plans ${key} results/${preset}/runs/plans/${key}
      params: ["plans.${key}", revisions.yaml: [evaluate_plans]]
      deps:
        - data/concept_sets/${item.sets}
        - data/plans/${key}
        - stages/evaluate_plans.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/bootstrap.py
        - pipeline/ordo/concepts/evaluation
        - pipeline/ordo/concepts/graphs/stored.py
        - pipeline/ordo/concepts/plans
        - pipeline/ordo/concepts/sets/stored.py
        - pipeline/ordo/permutations
      outs:
        - results/${preset}/runs/plans/${key}
        - data/versions/evaluate_plans/${key}.json

  train_generator:
    foreach: ${generators}
    do:
      cmd: python -m stages.train_generator ${key}
      params: ["generators.${key}", revisions.yaml: [train_generator]]
      deps:
        - data/concept_sets/${item.sets}/train.parquet
        - data/concept_sets/${item.sets}/valid.parquet
        - data/plans/${item.plan}/train.parquet
        - data/plans/${item.plan}/valid.parquet
        - data/models/${item.model}
        - stages/train_generator.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/concepts/generators
        - pipeline/ordo/concepts/graphs/stored.py
        - pipeline/ordo/concepts/plans
        - pipeline/ordo/concepts/sets/stored.py
        - pipeline/ordo/concepts/words/lexicon.py
        - pipeline/ordo/endpoints/settings.py
        - pipeline/ordo/permutations
        - pipeline/ordo/ready/find.py
        - pipeline/ordo/ready/pins.py
        - pipeline/ordo/ready/verified.py
        - pipeline/ordo/sources/hub.py
        - pipeline/ordo/sources/settings.py
        - pipeline/ordo/training
      outs:
        - data/generators/${key}
        - data/versions/train_generator/${key}.json

  train_critic:
    foreach: ${critics}
    do:
      cmd: python -m stages.train_critic ${key}
      params: ["critics.${key}", revisions.yaml: [train_critic]]
      deps:
        - data/models/${item.model}
        - ${item.path}
        - stages/train_critic.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/concepts/critics
        - pipeline/ordo/concepts/words
        - pipeline/ordo/reading
        - pipeline/ordo/ready/find.py
        - pipeline/ordo/ready/pins.py
        - pipeline/ordo/ready/verified.py
        - pipeline/ordo/regression.py
        - pipeline/ordo/sources/hub.py
        - pipeline/ordo/sources/settings.py
        - pipeline/ordo/training
      outs:
        - data/critics/${key}
        - data/versions/train_critic/${key}.json

  generate:
    foreach: ${generations}
    do:
      cmd: python -m stages.generate ${key}
      params: ["generations.${key}", revisions.yaml: [generate]]
      deps:
        - data/generators/${item.generator}
        - data/plans/${item.plan}
        - data/critics  # All of them, since `critic` is an optional key.
        - stages/generate.py
        - stages/language_model.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/concepts/critics
        - pipeline/ordo/concepts/generations
        - pipeline/ordo/concepts/generators
        - pipeline/ordo/concepts/graphs/stored.py
        - pipeline/ordo/concepts/plans
        - pipeline/ordo/concepts/sets/stored.py
        - pipeline/ordo/concepts/words
        - pipeline/ordo/endpoints
        - pipeline/ordo/kernels/linear.py
        - pipeline/ordo/kernels/packed.py
        - pipeline/ordo/permutations
        - pipeline/ordo/sources
        - pipeline/ordo/training
      outs:
        - data/generations/${key}
        - data/versions/generate/${key}.json

  evaluate_sentences:
    foreach: ${generations}
    do:
      cmd: python -m stages.evaluate_sentences ${key} results/${preset}/runs/generations/${key}
      params: ["generations.${key}", revisions.yaml: [evaluate_sentences]]
      deps:
        - data/concept_sets/${item.sets}
        - data/generations/${key}
        - stages/evaluate_sentences.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/bootstrap.py
        - pipeline/ordo/concepts/evaluation
        - pipeline/ordo/concepts/generations/settings.py
        - pipeline/ordo/concepts/generations/stored.py
        - pipeline/ordo/concepts/graphs/stored.py
        - pipeline/ordo/concepts/plans
        - pipeline/ordo/concepts/sets/stored.py
        - pipeline/ordo/concepts/words
        - pipeline/ordo/permutations
        - pipeline/ordo/training/curves.py
      outs:
        - results/${preset}/runs/generations/${key}
        - data/versions/evaluate_sentences/${key}.json

  # Other systems, whose runs lie beside Ordo's own

  system_orders:
    foreach: ${systems.orderings}
    do:
      cmd: python -m stages.system_orders ${key} results/${preset}/runs/orderings/${key}
      params: ["systems.orderings.${key}", revisions.yaml: [system_orders]]
      deps:
        - data/corpora/${item.corpus}
        - ${item.path}
        - stages/system_orders.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/bootstrap.py
        - pipeline/ordo/endpoints
        - pipeline/ordo/kernels
        - pipeline/ordo/permutations
        - pipeline/ordo/reading
        - pipeline/ordo/ready/find.py
        - pipeline/ordo/ready/origins.py
        - pipeline/ordo/ready/pins.py
        - pipeline/ordo/ready/verified.py
        - pipeline/ordo/regression.py
        - pipeline/ordo/scores.py
        - pipeline/ordo/sentences/corpora/normalise.py
        - pipeline/ordo/sentences/corpora/stored.py
        - pipeline/ordo/sentences/documents
        - pipeline/ordo/sentences/embeddings
        - pipeline/ordo/sentences/evaluation
        - pipeline/ordo/sentences/export.py
        - pipeline/ordo/sentences/model.py
        - pipeline/ordo/sentences/orderer.py
        - pipeline/ordo/sentences/orderers
        - pipeline/ordo/sentences/orderings
        - pipeline/ordo/sentences/systems
        - pipeline/ordo/sources/hub.py
        - pipeline/ordo/sources/settings.py
        - pipeline/ordo/systems
        - pipeline/ordo/training
        - pipeline/ordo/version.py
      outs:
        - results/${preset}/runs/orderings/${key}
        - data/versions/system_orders/${key}.json

  system_transfer:
    foreach: ${systems.transfers}
    do:
      cmd: python -m stages.system_transfer ${key} results/${preset}/runs/orderings/${key}
      params: ["systems.transfers.${key}", revisions.yaml: [system_transfer]]
      deps:
        - data/corpora/${item.corpus}
        - results/${preset}/runs/orderings/${item.ordering}
        - stages/system_transfer.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/bootstrap.py
        - pipeline/ordo/endpoints
        - pipeline/ordo/kernels
        - pipeline/ordo/permutations
        - pipeline/ordo/reading
        - pipeline/ordo/ready/find.py
        - pipeline/ordo/ready/origins.py
        - pipeline/ordo/ready/pins.py
        - pipeline/ordo/ready/verified.py
        - pipeline/ordo/regression.py
        - pipeline/ordo/scores.py
        - pipeline/ordo/sentences/corpora/normalise.py
        - pipeline/ordo/sentences/corpora/stored.py
        - pipeline/ordo/sentences/documents
        - pipeline/ordo/sentences/embeddings
        - pipeline/ordo/sentences/evaluation
        - pipeline/ordo/sentences/export.py
        - pipeline/ordo/sentences/model.py
        - pipeline/ordo/sentences/orderer.py
        - pipeline/ordo/sentences/orderers
        - pipeline/ordo/sentences/orderings
        - pipeline/ordo/sentences/systems
        - pipeline/ordo/sources/hub.py
        - pipeline/ordo/sources/settings.py
        - pipeline/ordo/systems
        - pipeline/ordo/training
        - pipeline/ordo/version.py
      outs:
        - results/${preset}/runs/orderings/${key}
        - data/versions/system_transfer/${key}.json

  system_plans:
    foreach: ${systems.plans}
    do:
      cmd: python -m stages.system_plans ${key} results/${preset}/runs/plans/${key}
      params: ["systems.plans.${key}", revisions.yaml: [system_plans]]
      deps:
        - data/concept_sets/${item.sets}
        - ${item.path}
        - stages/system_plans.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/bootstrap.py
        - pipeline/ordo/concepts/evaluation
        - pipeline/ordo/concepts/graphs/stored.py
        - pipeline/ordo/concepts/plans
        - pipeline/ordo/concepts/sets
        - pipeline/ordo/concepts/systems
        - pipeline/ordo/concepts/words
        - pipeline/ordo/permutations
        - pipeline/ordo/reading
        - pipeline/ordo/sources/settings.py
        - pipeline/ordo/systems
      outs:
        - data/plans/${key}
        - results/${preset}/runs/plans/${key}
        - data/versions/system_plans/${key}.json

  system_sentences:
    foreach: ${systems.generations}
    do:
      cmd: python -m stages.system_sentences ${key} results/${preset}/runs/generations/${key}
      params: ["systems.generations.${key}", revisions.yaml: [system_sentences]]
      deps:
        - data/concept_sets/${item.sets}
        - ${item.path}
        - stages/system_sentences.py
        - pipeline/ordo/artifacts
        - pipeline/ordo/bootstrap.py
        - pipeline/ordo/concepts/critics
        - pipeline/ordo/concepts/evaluation
        - pipeline/ordo/concepts/export.py
        - pipeline/ordo/concepts/generations
        - pipeline/ordo/concepts/generator.py
        - pipeline/ordo/concepts/generators
        - pipeline/ordo/concepts/graphs/stored.py
        - pipeline/ordo/concepts/plans
        - pipeline/ordo/concepts/sets
        - pipeline/ordo/concepts/systems
        - pipeline/ordo/concepts/words
        - pipeline/ordo/endpoints
        - pipeline/ordo/kernels/linear.py
        - pipeline/ordo/kernels/packed.py
        - pipeline/ordo/permutations
        - pipeline/ordo/reading
        - pipeline/ordo/ready/find.py
        - pipeline/ordo/ready/origins.py
        - pipeline/ordo/ready/pins.py
        - pipeline/ordo/ready/verified.py
        - pipeline/ordo/sources/hub.py
        - pipeline/ordo/sources/settings.py
        - pipeline/ordo/systems
        - pipeline/ordo/training
      outs:
        - results/${preset}/runs/generations/${key}
        - data/versions/system_sentences/${key}.json

  # All runs

  report:
    cmd: python -m stages.report results/${preset}
    params:
      - params.yaml:
      - revisions.yaml: [report]
    deps:
      - params.yaml  # As a file too: its order is the report's, and DVC compares params in any order.
      - results/${preset}/runs
      - stages/report.py
      - pipeline/ordo
    outs:
      - results/${preset}/metrics.json
      - results/${preset}/summary.txt
      - results/${preset}/report.html
      - results/${preset}/tables.md
      - results/${preset}/tables.tex
      - data/versions/report.json
    metrics:
      - results/${preset}/metrics
    plots:
      - results/${preset}/curves:
          x: epoch
          y: validation

# Training writes these as it goes. They are no outputs, so they stay on the machine that trained.
plots:
  - logs: {x: step}
