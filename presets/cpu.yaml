# The headline runs, sized for two cores.
format: 2
preset: cpu

# Sentences

corpora:
  nips:
    source: nips
    train: train.lower
    valid: val.lower
    test: test.lower
    published: {train: 2448, valid: 409, test: 402}
  roc-small: {source: roc-small, train: valid.tsv, valid: 816, test: test.tsv}

embeddings:
  $corpus-sentence:
    corpus: $corpus
    node: sentence
    model: roberta-base
    layers: [4, 6, 8]
    pooling: mean
    keep_tokens: true

orderers:
  $corpus:
    corpus: $corpus
    method: crossread
    embeddings: {sentence: $corpus-sentence}
    network: {hidden: 160, dropout: 0.25, standardise: true, members: 4}
    training:
      epochs: 8
      batch_size: 32
      learning_rate: 2.0e-3
      weight_decay: 0.1
      schedule: linear
      warmup: 0.06
      clip: 1.0
  roc-small:
    network: {members: 3}
    training: {epochs: 7, batch_size: 64}

orderings:
  $corpus: {orderer: $corpus, decoder: best}

# Concepts

concept_sets:
  commongen:
    source: commongen
    train: [src.txt, tgt.txt]
    valid: 200
    test: [commongen.dev.src_alpha.txt, commongen.dev.tgt.txt]

graphs:
  conceptnet: {source: conceptnet}

walks:
  commongen: {graph: conceptnet, sets: commongen, per_concept: 2000, length: 5}

plans:
  original: {sets: commongen, strategy: original}
  random: {sets: commongen, strategy: random}
  probabilistic: {sets: commongen, strategy: probabilistic, walks: commongen}
  example: {sets: commongen, strategy: example}
  learned: {sets: commongen, strategy: learned, walks: commongen}

generators:
  # One model both plans and realises. It trains on a slice: 30,000 of CommonGen's 67,389 rows.
  bart-base:
    sets: commongen
    plan: example
    model: bart-base
    format: spaces
    dropout: 0.0
    freeze_embeddings: true
    shortlist: true
    examples:
      limit: 30000
      sentence_weight: 50.0
      size_weight: 2.5
      rarity: 0.8
      tidy: true
      unordered: 0.5
    training:
      epochs: 1
      batch_size: 48
      learning_rate: 1.5e-4
      schedule: linear
      warmup: 0.06
      clip: 1.0
      validations: 2
      sort_by_size: true

generations:
  bart-base:
    sets: commongen
    generator: bart-base
    plan: learned
    beams: 3
    length_penalty: 1.3
    search: {drafts: 5, plans: 2, agreement: 0.5}
    guarantee: true
    coco: [meteor]
