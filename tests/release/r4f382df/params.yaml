# The workspace that make.py runs: every method and kind of artifact of the release.
format: 1
preset: tiny

sources:
  documents: {path: own/documents}
  concepts: {path: own/concepts}
  graph: {path: own/graph}

models:
  bart: {path: own/bart}
  roberta: {path: own/roberta}

corpora:
  tiny: {source: documents, train: train.tsv, valid: valid.tsv, test: test.tsv}

embeddings:
  sentence: {corpus: tiny, node: sentence, model: roberta, pooling: mean, keep_tokens: true}
  past: {corpus: tiny, node: past, model: bart, pooling: mean}

orderers:
  stack: &stack
    corpus: tiny
    method: stack
    embeddings: {sentence: sentence, past: past, future: none, global: none}
    encoders: {sentence: none, global: roberta}
    tuning: {layers: 1, learning_rate: 1.0e-3, pooling: mean}
    network: {hidden: 8, standardise: true}
    training: &training {epochs: 2, batch_size: 8, learning_rate: 1.0e-2}
  crossread:
    corpus: tiny
    method: crossread
    embeddings: {sentence: sentence, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}
    network: {hidden: 8, standardise: true, members: 2}
    training: *training
  btsort:
    <<: *stack
    method: btsort
    embeddings: {sentence: none, past: none, future: none, global: none}
    encoders: {sentence: roberta, global: none}
  random:
    corpus: tiny
    method: random
    embeddings: {sentence: none, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}

orderings:
  stack: {orderer: stack, decoder: topological}
  crossread: {orderer: crossread, decoder: best}
  btsort: {orderer: btsort}
  random: {orderer: random}

concept_sets:
  tiny: {source: concepts, train: train.jsonl, valid: valid.jsonl, test: test.jsonl}

graphs:
  tiny: {source: graph}

walks:
  tiny: {graph: tiny, sets: tiny, per_concept: 20}

plans:
  example: {sets: tiny, strategy: example, walks: none, generation: none}
  learned: {sets: tiny, strategy: learned, walks: tiny, generation: none}

generators:
  bart:
    sets: tiny
    plan: example
    model: bart
    shortlist: true
    examples: {unordered: 0.5}
    training: {epochs: 12, batch_size: 8, learning_rate: 1.0e-2}

generations:
  bart: {sets: tiny, generator: bart, plan: learned, beams: 2, max_tokens: 16, search: {drafts: 2}, guarantee: true}
