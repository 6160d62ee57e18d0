# What `ordo init --documents` and `--concepts` start from. Its sources are your files.
format: 2
preset: own

sources:
  documents: {path: documents.tsv}
  concepts: {path: concepts.jsonl}

# Sentences

corpora:
  documents: {source: documents}

embeddings:
  sentences:
    corpus: documents
    node: sentence
    model: roberta-base
    layers: [4, 6, 8]
    pooling: mean
    keep_tokens: true

orderers:
  crossread:
    corpus: documents
    method: crossread
    embeddings: {sentence: sentences}
    sample_sentences: 40
    network: {hidden: 160, dropout: 0.25, standardise: true, members: 3}
    training:
      epochs: 8
      batch_size: 32
      learning_rate: 2.0e-3
      weight_decay: 0.1
      schedule: linear
      warmup: 0.06
      clip: 1.0
      sort_by_size: true

orderings:
  crossread: {orderer: crossread, decoder: best}

# Concepts

concept_sets:
  concepts: {source: concepts, valid: 0.1, test: 0.1}

plans:
  example: {sets: concepts, strategy: example}
  learned: {sets: concepts, strategy: learned}

generators:
  bart-base:
    sets: concepts
    plan: example
    model: bart-base
    format: spaces
    freeze_embeddings: true
    examples: {unordered: 0.5}
    training:
      epochs: 3
      patience: 2
      batch_size: 16
      learning_rate: 1.0e-4
      schedule: linear
      warmup: 0.06
      clip: 1.0
      sort_by_size: true

generations:
  bart-base:
    sets: concepts
    generator: bart-base
    plan: learned
    length_penalty: 1.3
    search: {drafts: 5, plans: 2, agreement: 0.5}
    guarantee: true
