# Tuned STaCK, B-TSort and BERT-Gen, sized for two cores.
format: 2
preset: cpu-tuned

models:
  bert-base: {like: bert-base-uncased}

# Sentences

corpora:
  nips:
    source: nips
    train: train.lower
    valid: val.lower
    test: test.lower
    published: {train: 2448, valid: 409, test: 402}

embeddings:
  # The layers below the tuned ones run once, here, and not in every epoch.
  sentence:
    corpus: nips
    node: sentence
    model: roberta-large
    layers: [13]
    keep_tokens: true
    precision: auto
  past:
    corpus: nips
    node: past
    model: bart-base
    pooling: mean
    stand_in_for: COMET
    precision: auto
  future: {like: past, node: future}
  global:
    corpus: nips
    node: global
    model: roberta-base
    layers: [4]
    pooling: mean
    precision: auto

orderers:
  stack:
    corpus: nips
    method: stack
    embeddings: {sentence: sentence, past: past, future: future, global: global}
    encoders: {sentence: roberta-large}
    tuning: {depth: 16, layers: 3, pooling: mean, learning_rate: 1.0e-4}
    network: {dropout: 0.3, standardise: true, members: 3, leaf_scale: 0.2}
    training: &training
      epochs: 3
      batch_size: 16
      learning_rate: 3.0e-4
      weight_decay: 0.01
      schedule: linear
      warmup: 0.06
      clip: 1.0
      precision: auto
  btsort:
    corpus: nips
    method: btsort
    encoders: {sentence: roberta-base}
    tuning: {depth: 8, layers: 4, pooling: first, learning_rate: 1.0e-4}
    sample_sentences: 5
    training: {<<: *training, epochs: 1, batch_size: 8}

orderings:
  stack: {orderer: stack, decoder: topological}
  btsort: {orderer: btsort, decoder: topological}

# Concepts

concept_sets:
  commongen:
    source: commongen
    train: [src.txt, tgt.txt]
    valid: 200
    test: [commongen.dev.src_alpha.txt, commongen.dev.tgt.txt]

plans:
  original: {sets: commongen, strategy: original}

generators:
  bert-gen:
    sets: commongen
    plan: original
    model: bert-base
    kind: bert-gen-masked
    format: spaces
    dropout: 0.0
    freeze_embeddings: true
    shortlist: true
    examples: {limit: 5000, sentence_weight: 15.0, size_weight: 2.5, rarity: 0.8, tidy: true}
    training: {<<: *training, epochs: 1, learning_rate: 1.0e-4, sort_by_size: true, precision: fp32}

generations:
  bert-gen: {sets: commongen, generator: bert-gen, plan: original}
