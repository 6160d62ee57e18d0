# The workspace that make.py runs: each stage, method and optional key of the release.
format: 1
preset: tiny

sources:
  documents: {path: own/documents, credit: Model-written stories.}
  concepts: {path: own/concepts}
  graph: {path: own/graph}

models:
  bart: {path: own/bart}
  albert: {path: own/albert}
  gpt2: {path: own/gpt2}
  roberta: {path: data/none, hub: lab/roberta, sha256: ROBERTA_SHA256}  # From ORDO_MIRROR.

corpora:
  tiny: {source: documents, train: train.tsv, valid: valid.tsv, test: test.tsv}
  more: {source: documents, train: more.tsv, valid: 3, test: 3}

embeddings:
  sentence: {corpus: tiny, node: sentence, model: roberta, layers: [1], pooling: mean, keep_tokens: true}
  past: {corpus: tiny, node: past, model: bart, pooling: mean, stand_in_for: COMET}

orderers:
  crossread: &crossread
    corpus: tiny
    method: crossread
    embeddings: {sentence: sentence, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}
    network: {hidden: 8, standardise: true, members: 2}
    training: &training {epochs: 2, batch_size: 8, learning_rate: 1.0e-2}
  reread:
    <<: *crossread
    method: reread
    start_from: own/start
    encoders: {sentence: albert, global: none}
  stack:
    <<: *crossread
    method: stack
    embeddings: {sentence: sentence, past: past, future: none, global: none}
    network: {hidden: 8}

orderings:
  crossread: &best {orderer: crossread, decoder: best, coherence: text}
  moved: {<<: *best, corpus: more}
  reread: {orderer: reread, decoder: best}
  stack: {orderer: stack, decoder: rerank, language_model: gpt2}

concept_sets:
  tiny: {source: concepts, train: train.jsonl, valid: valid.jsonl, test: test.jsonl}

graphs:
  tiny: {source: graph}

walks:
  tiny: {graph: tiny, sets: tiny, per_concept: 20}

plans:
  learned: {sets: tiny, strategy: learned, walks: tiny, generation: none}

generators:
  bart: {sets: tiny, plan: learned, model: bart, dropout: 0.0, training: *training, stand_in_for: BART}

critics:
  sense: {model: roberta, path: own/sense.tsv}

generations:
  bart: {sets: tiny, generator: bart, plan: learned, beams: 2, max_tokens: 12, guarantee: true, critic: sense, language_model: gpt2}

groups:
  first: [crossread]

report:
  others:
    perfect: {path: own/perfect.txt, corpus: tiny, indices: true}
    start: {model: own/start, corpus: tiny}
    people: {path: own/people.txt, sets: tiny}
