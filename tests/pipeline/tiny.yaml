# Every stage once or twice, on a few dozen documents and sets, with tiny random models.
format: 2
preset: tiny

sources:
  documents: {path: own/documents}
  concepts: {path: own/concepts}
  graph: {path: data/demo/graph}

models:
  bart: {path: own/bart}

corpora:
  tiny: {source: documents, train: train.tsv, valid: valid.tsv, test: test.tsv}

embeddings:
  sentence: &embedding {corpus: tiny, node: sentence, model: bart, pooling: mean, shard_documents: 8}
  global: {<<: *embedding, node: global}

orderers:
  stack:
    corpus: tiny
    method: stack
    embeddings: {sentence: sentence, past: none, future: none, global: global}
    encoders: {sentence: none, global: none}
    network: {hidden: 8, dropout: 0.2}
    training: &training {epochs: 2, batch_size: 8, learning_rate: 1.0e-2}

orderings:
  stack: {orderer: stack, decoder: topological}

concept_sets:
  tiny: {source: concepts, train: train.jsonl, valid: valid.jsonl, test: test.jsonl}

graphs:
  tiny: {source: graph}

walks:
  tiny: {graph: tiny, sets: tiny, per_concept: 20}

plans:
  example: {sets: tiny, strategy: example, walks: none, generation: none}
  walked: {sets: tiny, strategy: probabilistic, walks: tiny, generation: none}

generators:
  bart: {sets: tiny, plan: example, model: bart, examples: {limit: 20}, training: *training}

critics:
  sense: {model: bart, path: own/sense.tsv}

generations:
  bart: {sets: tiny, generator: bart, plan: example, beams: 2, max_tokens: 6, shard_sets: 3}
