# Edit freely: `ordo use` overwrites this file only while it matches the mark 5b08d43a.
# Both tracks on the small, model-written data in data/demo.
# Ordo's docs/params.md explains each key.
format: 2
preset: demo

sources:
  demo-documents: {path: data/demo/documents}
  demo-concepts: {path: data/demo/concepts}
  demo-graph: {path: data/demo/graph}

models:
  minilm:
    hub: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    sha256: 53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db
    path: data/none
  t5-small:
    hub: google-t5/t5-small
    revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
    sha256: bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc
    path: data/none

corpora:
  demo: {source: demo-documents, train: train.tsv, valid: valid.tsv, test: test.tsv}

embeddings:
  sentence:
    corpus: demo
    node: sentence
    model: minilm
    layers: [3]
    pooling: mean
    stand_in_for: DeBERTa
  past: {corpus: demo, node: past, model: minilm, layers: [1], pooling: mean, stand_in_for: COMET}
  future:
    corpus: demo
    node: future
    model: minilm
    layers: [1]
    pooling: mean
    stand_in_for: COMET
  global:
    corpus: demo
    node: global
    model: minilm
    layers: [1]
    pooling: mean
    stand_in_for: RoBERTa

orderers:
  stack:
    corpus: demo
    method: stack
    embeddings: {sentence: sentence, past: past, future: future, global: global}
    network: {hidden: 64, dropout: 0.3, standardise: true, backend: auto}
    training: {epochs: 8, batch_size: 8, learning_rate: 0.001}
    encoders: {sentence: none, global: none}

orderings:
  stack: {orderer: stack, decoder: topological}

concept_sets:
  demo: {source: demo-concepts, train: train.jsonl, valid: valid.jsonl, test: test.jsonl}

graphs:
  demo: {source: demo-graph}

walks:
  demo: {graph: demo, sets: demo, per_concept: 2000, length: 5}

plans:
  random: {sets: demo, strategy: random, walks: none, generation: none}
  probabilistic: {sets: demo, strategy: probabilistic, walks: demo, generation: none}
  example: {sets: demo, strategy: example, walks: none, generation: none}
  learned: {sets: demo, strategy: learned, walks: demo, generation: none}

generators:
  t5-small:
    sets: demo
    plan: example
    model: t5-small
    format: spaces
    dropout: 0.0
    freeze_embeddings: true
    shortlist: true
    training:
      epochs: 1
      batch_size: 12
      learning_rate: 0.001
      schedule: linear
      warmup: 0.1
      clip: 1.0
      sort_by_size: true

generations:
  t5-small:
    sets: demo
    generator: t5-small
    plan: learned
    beams: 3
    max_tokens: 24
    guarantee: true
