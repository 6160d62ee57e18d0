# Both tracks on the small, model-written data in data/demo.
format: 2
preset: demo

sources:
  demo-documents: {path: data/demo/documents}
  demo-concepts: {path: data/demo/concepts}
  demo-graph: {path: data/demo/graph}

# Sentences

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
  past: {like: sentence, node: past, layers: [1], stand_in_for: COMET}
  future: {like: past, node: future}
  global: {like: past, node: global, stand_in_for: RoBERTa}

orderers:
  stack:
    corpus: demo
    method: stack
    embeddings: {sentence: sentence, past: past, future: future, global: global}
    network: {hidden: 64, dropout: 0.3, standardise: true, backend: auto}
    training: {epochs: 8, batch_size: 8, learning_rate: 1.0e-3}

orderings:
  stack: {orderer: stack, decoder: topological}

# Concepts

concept_sets:
  demo: {source: demo-concepts, train: train.jsonl, valid: valid.jsonl, test: test.jsonl}

graphs:
  demo: {source: demo-graph}

walks:
  demo: {graph: demo, sets: demo, per_concept: 2000, length: 5}

plans:
  random: {sets: demo, strategy: random}
  probabilistic: {sets: demo, strategy: probabilistic, walks: demo}
  example: {sets: demo, strategy: example}
  learned: {sets: demo, strategy: learned, walks: demo}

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
      learning_rate: 1.0e-3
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
