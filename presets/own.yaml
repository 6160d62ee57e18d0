# What `ordo init --documents` and `--concepts` start from. docs/params.md explains each key.
format: 1
preset: own

sources:
  documents: {path: documents.tsv}
  concepts: {path: concepts.jsonl}

models:
  roberta-base:
    path: data/none
    hub: FacebookAI/roberta-base
    revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
    sha256: 5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81
  bart-base:
    path: data/none
    hub: facebook/bart-base
    revision: aadd2ab0ae0c8268c7c9693540e9904811f36177
    sha256: 1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b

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
    embeddings: {sentence: sentences, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}
    sample_sentences: 40
    network: {hidden: 160, dropout: 0.25, standardise: true, members: 3}
    training: {epochs: 8, batch_size: 32, learning_rate: 2.0e-3, weight_decay: 0.1, schedule: linear, warmup: 0.06, clip: 1.0, sort_by_size: true}

orderings:
  crossread: {orderer: crossread, decoder: best}

# Concepts

concept_sets:
  concepts: {source: concepts, valid: 0.1, test: 0.1}

graphs: {}

walks: {}

plans:
  example: &plan {sets: concepts, strategy: example, walks: none, generation: none}
  learned: {<<: *plan, strategy: learned}

generators:
  bart-base:
    sets: concepts
    plan: example
    model: bart-base
    format: spaces
    freeze_embeddings: true
    examples: {unordered: 0.5}
    training: {epochs: 3, patience: 2, batch_size: 16, learning_rate: 1.0e-4, schedule: linear, warmup: 0.06, clip: 1.0, sort_by_size: true}

generations:
  bart-base: {sets: concepts, generator: bart-base, plan: learned, length_penalty: 1.3, search: {drafts: 5, plans: 2, agreement: 0.5}, guarantee: true}
