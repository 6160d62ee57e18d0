# The pipeline. Each stage runs once for each entry of a table in params.yaml, and depends on that
# entry, on the artifacts that its slots name, and on the code that it imports.
# `make deps` rewrites the lists under "# code". docs/pipeline.md has the graph.

stages:
  # An unused slot names one of these constant files.
  check_params:
    cmd: >-
      python -m stages.check_params data/checked data/none data/models/none data/embeddings/none
      data/walks/none data/generations/none results/${preset}/runs/none
    params:
      - params.yaml:
    outs:
      - data/checked
      - data/none
      - data/models/none
      - data/embeddings/none
      - data/walks/none
      - data/generations/none
      - results/${preset}/runs/none
    deps: [pipeline/ordo, stages]

  download:
    foreach: ${sources}
    do:
      cmd: python -m stages.download ${key}
      params: ["sources.${key}"]
      outs: ["data/sources/${key}"]
      deps: [
        "data/checked",
        "${item.path}",
        # code
        stages/__init__.py, stages/download.py, stages/workspace.py, pipeline/ordo/__init__.py,
        pipeline/ordo/errors.py, pipeline/ordo/files/archives.py, pipeline/ordo/files/atomic.py,
        pipeline/ordo/files/digests.py, pipeline/ordo/files/sources.py, pipeline/ordo/files/text.py,
        pipeline/ordo/files/transfers.py, pipeline/ordo/files/yaml.py, pipeline/ordo/settings.py,
      ]

  fetch_model:
    foreach: ${models}
    do:
      cmd: python -m stages.fetch_model ${key}
      params: ["models.${key}"]
      outs: ["data/models/${key}"]
      deps: [
        "data/checked",
        "${item.path}",
        # code
        stages/__init__.py, stages/fetch_model.py, stages/workspace.py, pipeline/ordo/__init__.py,
        pipeline/ordo/errors.py, pipeline/ordo/files/archives.py, pipeline/ordo/files/atomic.py,
        pipeline/ordo/files/digests.py, pipeline/ordo/files/models.py,
        pipeline/ordo/files/sources.py, pipeline/ordo/files/text.py,
        pipeline/ordo/files/transfers.py, pipeline/ordo/files/yaml.py, pipeline/ordo/settings.py,
      ]

  # Sentences

  prepare_documents:
    foreach: ${corpora}
    do:
      cmd: python -m stages.prepare_documents ${key}
      params: ["corpora.${key}"]
      outs: ["data/corpora/${key}"]
      deps: [
        "data/sources/${item.source}",
        # code
        stages/__init__.py, stages/prepare_documents.py, stages/workspace.py,
        pipeline/ordo/__init__.py, pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py,
        pipeline/ordo/files/cards.py, pipeline/ordo/files/dialects.py,
        pipeline/ordo/files/digests.py, pipeline/ordo/files/rows.py, pipeline/ordo/files/splits.py,
        pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/canonical.py, pipeline/ordo/sentences/corpora.py,
        pipeline/ordo/sentences/corpus_files.py, pipeline/ordo/sentences/documents.py,
        pipeline/ordo/sentences/entries.py, pipeline/ordo/sentences/forms/fields.py,
        pipeline/ordo/sentences/forms/headers.py, pipeline/ordo/sentences/forms/layouts.py,
        pipeline/ordo/sentences/forms/lines.py, pipeline/ordo/sentences/forms/prose.py,
        pipeline/ordo/sentences/forms/records.py, pipeline/ordo/sentences/forms/releases.py,
        pipeline/ordo/sentences/forms/spreadsheets.py, pipeline/ordo/sentences/readers.py,
        pipeline/ordo/settings.py,
      ]

  embed:
    foreach: ${embeddings}
    do:
      cmd: python -m stages.embed ${key}
      params: ["embeddings.${key}"]
      outs: ["data/embeddings/${key}"]
      deps: [
        "data/corpora/${item.corpus}",
        "data/models/${item.model}",
        # code
        stages/__init__.py, stages/embed.py, stages/workspace.py, pipeline/ordo/__init__.py,
        pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py, pipeline/ordo/files/cards.py,
        pipeline/ordo/files/digests.py, pipeline/ordo/files/splits.py,
        pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/canonical.py, pipeline/ordo/sentences/documents.py,
        pipeline/ordo/sentences/embed.py, pipeline/ordo/sentences/embeddings.py,
        pipeline/ordo/sentences/encoders.py, pipeline/ordo/sentences/node_inputs.py,
        pipeline/ordo/settings.py, pipeline/ordo/training/devices.py,
        pipeline/ordo/training/pretrained.py, pipeline/ordo/training/settings.py,
        pipeline/ordo/training/shards.py,
      ]

  train_orderer:
    foreach: ${orderers}
    do:
      cmd: python -m stages.train_orderer ${key}
      params: ["orderers.${key}"]
      outs: ["data/orderers/${key}"]
      deps: [
        "data/corpora/${item.corpus}",
        "data/embeddings/${item.embeddings.sentence}",
        "data/embeddings/${item.embeddings.past}",
        "data/embeddings/${item.embeddings.future}",
        "data/embeddings/${item.embeddings.global}",
        "data/models/${item.encoders.sentence}",
        "data/models/${item.encoders.global}",
        # code
        stages/__init__.py, stages/train_orderer.py, stages/workspace.py, pipeline/ordo/__init__.py,
        pipeline/ordo/bootstrap.py, pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py,
        pipeline/ordo/files/cards.py, pipeline/ordo/files/digests.py, pipeline/ordo/files/tables.py,
        pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/best.py, pipeline/ordo/permutations/canonical.py,
        pipeline/ordo/permutations/kendall.py, pipeline/ordo/permutations/local_search.py,
        pipeline/ordo/permutations/scores.py, pipeline/ordo/permutations/topological.py,
        pipeline/ordo/sentences/decoders.py, pipeline/ordo/sentences/documents.py,
        pipeline/ordo/sentences/embeddings.py, pipeline/ordo/sentences/encoders.py,
        pipeline/ordo/sentences/examples.py, pipeline/ordo/sentences/metrics.py,
        pipeline/ordo/sentences/networks/btsort.py, pipeline/ordo/sentences/networks/build.py,
        pipeline/ordo/sentences/networks/chance.py, pipeline/ordo/sentences/networks/crossread.py,
        pipeline/ordo/sentences/networks/graph.py, pipeline/ordo/sentences/networks/logits.py,
        pipeline/ordo/sentences/networks/nodes.py, pipeline/ordo/sentences/networks/predict.py,
        pipeline/ordo/sentences/networks/reading.py, pipeline/ordo/sentences/networks/rgcn.py,
        pipeline/ordo/sentences/networks/rgcn_dgl.py, pipeline/ordo/sentences/networks/shapes.py,
        pipeline/ordo/sentences/networks/stack.py, pipeline/ordo/sentences/networks/tuning.py,
        pipeline/ordo/sentences/node_inputs.py, pipeline/ordo/sentences/orderer_settings.py,
        pipeline/ordo/sentences/pairs.py, pipeline/ordo/sentences/train.py,
        pipeline/ordo/settings.py, pipeline/ordo/training/batches.py,
        pipeline/ordo/training/checkpoints.py, pipeline/ordo/training/curves.py,
        pipeline/ordo/training/devices.py, pipeline/ordo/training/loop.py,
        pipeline/ordo/training/pretrained.py, pipeline/ordo/training/settings.py,
      ]

  score_pairs:
    foreach: ${orderers}
    do:
      cmd: python -m stages.score_pairs ${key}
      outs: ["data/pairs/${key}"]
      deps: [
        "data/orderers/${key}",
        "data/corpora/${item.corpus}",
        "data/embeddings/${item.embeddings.sentence}",
        "data/embeddings/${item.embeddings.past}",
        "data/embeddings/${item.embeddings.future}",
        "data/embeddings/${item.embeddings.global}",
        "data/models/${item.encoders.sentence}",
        "data/models/${item.encoders.global}",
        # code
        stages/__init__.py, stages/score_pairs.py, stages/workspace.py, pipeline/ordo/__init__.py,
        pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py, pipeline/ordo/files/cards.py,
        pipeline/ordo/files/digests.py, pipeline/ordo/files/splits.py,
        pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/canonical.py, pipeline/ordo/sentences/documents.py,
        pipeline/ordo/sentences/embeddings.py, pipeline/ordo/sentences/encoders.py,
        pipeline/ordo/sentences/examples.py, pipeline/ordo/sentences/networks/btsort.py,
        pipeline/ordo/sentences/networks/build.py, pipeline/ordo/sentences/networks/chance.py,
        pipeline/ordo/sentences/networks/crossread.py, pipeline/ordo/sentences/networks/graph.py,
        pipeline/ordo/sentences/networks/logits.py, pipeline/ordo/sentences/networks/nodes.py,
        pipeline/ordo/sentences/networks/predict.py, pipeline/ordo/sentences/networks/reading.py,
        pipeline/ordo/sentences/networks/rgcn.py, pipeline/ordo/sentences/networks/rgcn_dgl.py,
        pipeline/ordo/sentences/networks/shapes.py, pipeline/ordo/sentences/networks/stack.py,
        pipeline/ordo/sentences/networks/tuning.py, pipeline/ordo/sentences/node_inputs.py,
        pipeline/ordo/sentences/node_maps.py, pipeline/ordo/sentences/orderer_settings.py,
        pipeline/ordo/sentences/pairs.py, pipeline/ordo/sentences/score.py,
        pipeline/ordo/settings.py, pipeline/ordo/training/batches.py,
        pipeline/ordo/training/curves.py, pipeline/ordo/training/devices.py,
        pipeline/ordo/training/pretrained.py, pipeline/ordo/training/settings.py,
      ]

  evaluate_orders:
    foreach: ${orderings}
    do:
      cmd: python -m stages.evaluate_orders ${key} results/${preset}/runs/orderings/${key}
      params: ["orderings.${key}"]
      outs: ["results/${preset}/runs/orderings/${key}"]
      deps: [
        "data/pairs/${item.orderer}",
        # code
        stages/__init__.py, stages/evaluate_orders.py, stages/workspace.py,
        pipeline/ordo/__init__.py, pipeline/ordo/bootstrap.py, pipeline/ordo/errors.py,
        pipeline/ordo/files/atomic.py, pipeline/ordo/files/cards.py, pipeline/ordo/files/digests.py,
        pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/best.py, pipeline/ordo/permutations/canonical.py,
        pipeline/ordo/permutations/kendall.py, pipeline/ordo/permutations/local_search.py,
        pipeline/ordo/permutations/scores.py, pipeline/ordo/permutations/topological.py,
        pipeline/ordo/sentences/cases.py, pipeline/ordo/sentences/confidence.py,
        pipeline/ordo/sentences/decoders.py, pipeline/ordo/sentences/documents.py,
        pipeline/ordo/sentences/evaluate.py, pipeline/ordo/sentences/metrics.py,
        pipeline/ordo/sentences/node_maps.py, pipeline/ordo/sentences/pairs.py,
        pipeline/ordo/settings.py, pipeline/ordo/training/curves.py,
      ]

  # Concepts

  prepare_concepts:
    foreach: ${concept_sets}
    do:
      cmd: python -m stages.prepare_concepts ${key}
      params: ["concept_sets.${key}"]
      outs: ["data/concept_sets/${key}"]
      deps: [
        "data/sources/${item.source}",
        # code
        stages/__init__.py, stages/prepare_concepts.py, stages/workspace.py,
        pipeline/ordo/__init__.py, pipeline/ordo/concepts/alignment.py,
        pipeline/ordo/concepts/datasets.py, pipeline/ordo/concepts/lexicon.py,
        pipeline/ordo/concepts/parsing.py, pipeline/ordo/concepts/readers.py,
        pipeline/ordo/concepts/sets.py, pipeline/ordo/concepts/spreadsheets.py,
        pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py, pipeline/ordo/files/cards.py,
        pipeline/ordo/files/dialects.py, pipeline/ordo/files/digests.py,
        pipeline/ordo/files/rows.py, pipeline/ordo/files/splits.py, pipeline/ordo/files/tables.py,
        pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py, pipeline/ordo/settings.py,
      ]

  prepare_conceptnet:
    foreach: ${graphs}
    do:
      cmd: python -m stages.prepare_conceptnet ${key}
      params: ["graphs.${key}"]
      outs: ["data/graphs/${key}"]
      deps: [
        "data/sources/${item.source}",
        # code
        stages/__init__.py, stages/prepare_conceptnet.py, stages/workspace.py,
        pipeline/ordo/__init__.py, pipeline/ordo/concepts/edges.py,
        pipeline/ordo/concepts/graphs.py, pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py,
        pipeline/ordo/files/cards.py, pipeline/ordo/files/dialects.py,
        pipeline/ordo/files/digests.py, pipeline/ordo/files/rows.py, pipeline/ordo/files/splits.py,
        pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/settings.py,
      ]

  walk:
    foreach: ${walks}
    do:
      cmd: python -m stages.walk ${key}
      params: ["walks.${key}"]
      outs: ["data/walks/${key}"]
      deps: [
        "data/graphs/${item.graph}",
        "data/concept_sets/${item.sets}",
        # code
        stages/__init__.py, stages/walk.py, stages/workspace.py, pipeline/ordo/__init__.py,
        pipeline/ordo/concepts/counts.py, pipeline/ordo/concepts/edges.py,
        pipeline/ordo/concepts/graphs.py, pipeline/ordo/concepts/sets.py,
        pipeline/ordo/concepts/walks.py, pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py,
        pipeline/ordo/files/cards.py, pipeline/ordo/files/dialects.py,
        pipeline/ordo/files/digests.py, pipeline/ordo/files/rows.py, pipeline/ordo/files/splits.py,
        pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/scores.py, pipeline/ordo/settings.py,
      ]

  plan:
    foreach: ${plans}
    do:
      cmd: python -m stages.plan ${key}
      params: ["plans.${key}"]
      outs: ["data/plans/${key}"]
      deps: [
        "data/concept_sets/${item.sets}",
        "data/walks/${item.walks}",
        "data/generations/${item.generation}",
        # code
        stages/__init__.py, stages/plan.py, stages/workspace.py, pipeline/ordo/__init__.py,
        pipeline/ordo/concepts/alignment.py, pipeline/ordo/concepts/counts.py,
        pipeline/ordo/concepts/lexicon.py, pipeline/ordo/concepts/outputs.py,
        pipeline/ordo/concepts/planners.py, pipeline/ordo/concepts/planning.py,
        pipeline/ordo/concepts/plans.py, pipeline/ordo/concepts/sets.py, pipeline/ordo/errors.py,
        pipeline/ordo/files/atomic.py, pipeline/ordo/files/cards.py, pipeline/ordo/files/digests.py,
        pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/best.py, pipeline/ordo/permutations/canonical.py,
        pipeline/ordo/permutations/local_search.py, pipeline/ordo/permutations/scores.py,
        pipeline/ordo/settings.py,
      ]

  evaluate_plans:
    foreach: ${plans}
    do:
      cmd: python -m stages.evaluate_plans ${key} results/${preset}/runs/plans/${key}
      params: ["plans.${key}"]
      outs: ["results/${preset}/runs/plans/${key}"]
      deps: [
        "data/concept_sets/${item.sets}",
        "data/plans/${key}",
        # code
        stages/__init__.py, stages/evaluate_plans.py, stages/workspace.py,
        pipeline/ordo/__init__.py, pipeline/ordo/bootstrap.py, pipeline/ordo/concepts/cases.py,
        pipeline/ordo/concepts/measures.py, pipeline/ordo/concepts/plan_scores.py,
        pipeline/ordo/concepts/plans.py, pipeline/ordo/concepts/sets.py, pipeline/ordo/errors.py,
        pipeline/ordo/files/atomic.py, pipeline/ordo/files/cards.py, pipeline/ordo/files/digests.py,
        pipeline/ordo/files/splits.py, pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py,
        pipeline/ordo/files/yaml.py, pipeline/ordo/permutations/kendall.py,
        pipeline/ordo/settings.py,
      ]

  train_generator:
    foreach: ${generators}
    do:
      cmd: python -m stages.train_generator ${key}
      params: ["generators.${key}"]
      outs: ["data/generators/${key}"]
      deps: [
        "data/concept_sets/${item.sets}",
        "data/plans/${item.plan}",
        "data/models/${item.model}",
        # code
        stages/__init__.py, stages/train_generator.py, stages/workspace.py,
        pipeline/ordo/__init__.py, pipeline/ordo/concepts/examples.py,
        pipeline/ordo/concepts/finetune.py, pipeline/ordo/concepts/formats.py,
        pipeline/ordo/concepts/generator_settings.py, pipeline/ordo/concepts/lessons.py,
        pipeline/ordo/concepts/networks/base.py, pipeline/ordo/concepts/networks/build.py,
        pipeline/ordo/concepts/networks/causal.py, pipeline/ordo/concepts/networks/seq2seq.py,
        pipeline/ordo/concepts/networks/shortlist.py, pipeline/ordo/concepts/plans.py,
        pipeline/ordo/concepts/sets.py, pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py,
        pipeline/ordo/files/cards.py, pipeline/ordo/files/digests.py, pipeline/ordo/files/tables.py,
        pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/canonical.py, pipeline/ordo/settings.py,
        pipeline/ordo/training/batches.py, pipeline/ordo/training/checkpoints.py,
        pipeline/ordo/training/curves.py, pipeline/ordo/training/devices.py,
        pipeline/ordo/training/loop.py, pipeline/ordo/training/pretrained.py,
        pipeline/ordo/training/settings.py,
      ]

  generate:
    foreach: ${generations}
    do:
      cmd: python -m stages.generate ${key}
      params: ["generations.${key}"]
      outs: ["data/generations/${key}"]
      deps: [
        "data/generators/${item.generator}",
        "data/plans/${item.plan}",
        # code
        stages/__init__.py, stages/generate.py, stages/workspace.py, pipeline/ordo/__init__.py,
        pipeline/ordo/concepts/alignment.py, pipeline/ordo/concepts/beams.py,
        pipeline/ordo/concepts/constraints.py, pipeline/ordo/concepts/decoding.py,
        pipeline/ordo/concepts/endpoints.py, pipeline/ordo/concepts/formats.py,
        pipeline/ordo/concepts/generate.py, pipeline/ordo/concepts/generation_settings.py,
        pipeline/ordo/concepts/generator_settings.py, pipeline/ordo/concepts/lexicon.py,
        pipeline/ordo/concepts/networks/base.py, pipeline/ordo/concepts/networks/build.py,
        pipeline/ordo/concepts/networks/causal.py, pipeline/ordo/concepts/networks/seq2seq.py,
        pipeline/ordo/concepts/networks/shortlist.py, pipeline/ordo/concepts/outputs.py,
        pipeline/ordo/concepts/plans.py, pipeline/ordo/concepts/search.py,
        pipeline/ordo/concepts/sets.py, pipeline/ordo/concepts/writers.py, pipeline/ordo/errors.py,
        pipeline/ordo/files/atomic.py, pipeline/ordo/files/cards.py, pipeline/ordo/files/digests.py,
        pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py, pipeline/ordo/files/yaml.py,
        pipeline/ordo/permutations/best.py, pipeline/ordo/permutations/canonical.py,
        pipeline/ordo/permutations/local_search.py, pipeline/ordo/permutations/scores.py,
        pipeline/ordo/settings.py, pipeline/ordo/training/curves.py,
        pipeline/ordo/training/devices.py, pipeline/ordo/training/pretrained.py,
        pipeline/ordo/training/settings.py, pipeline/ordo/training/shards.py,
      ]

  evaluate_sentences:
    foreach: ${generations}
    do:
      cmd: python -m stages.evaluate_sentences ${key} results/${preset}/runs/generations/${key}
      params: ["generations.${key}"]
      outs: ["results/${preset}/runs/generations/${key}"]
      deps: [
        "data/concept_sets/${item.sets}",
        "data/generations/${key}",
        # code
        stages/__init__.py, stages/evaluate_sentences.py, stages/workspace.py,
        pipeline/ordo/__init__.py, pipeline/ordo/bootstrap.py, pipeline/ordo/concepts/alignment.py,
        pipeline/ordo/concepts/cases.py, pipeline/ordo/concepts/cider.py,
        pipeline/ordo/concepts/coco.py, pipeline/ordo/concepts/generation_settings.py,
        pipeline/ordo/concepts/lexicon.py, pipeline/ordo/concepts/measures.py,
        pipeline/ordo/concepts/metrics.py, pipeline/ordo/concepts/outputs.py,
        pipeline/ordo/concepts/sentence_scores.py, pipeline/ordo/concepts/sets.py,
        pipeline/ordo/errors.py, pipeline/ordo/files/atomic.py, pipeline/ordo/files/cards.py,
        pipeline/ordo/files/digests.py, pipeline/ordo/files/tables.py, pipeline/ordo/files/text.py,
        pipeline/ordo/files/yaml.py, pipeline/ordo/permutations/kendall.py,
        pipeline/ordo/settings.py, pipeline/ordo/training/curves.py,
      ]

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
    deps: ["results/${preset}/runs", pipeline/ordo, stages]
