# The workspace that make.py runs: each kind of artifact and key that this release added.
format: 1
preset: tiny

sources:
  documents: {path: own/documents, credit: Model-written stories.}
  concepts: {path: own/concepts}

models:
  bart: {path: own/bart}
  bert: {path: own/bert}
  gpt2: {path: own/gpt2}
  roberta: {path: data/none, hub: lab/roberta, sha256: ROBERTA_SHA256}  # From ORDO_MIRROR.

corpora:
  tiny:
    source: documents
    parts:
      stories: {train: train.tsv, valid: valid.tsv, test: test.tsv, weight: 2.0}
      more: {train: more.tsv, outside: true}
  fold: {source: documents, train: more.tsv, valid: 3, test: {fold: 1, of: 4}}

embeddings:
  sentence: {corpus: tiny, node: sentence, model: roberta, layers: [1], pooling: mean, keep_tokens: true, normalise: true}

orderers:
  crossread: &crossread
    corpus: tiny
    method: crossread
    embeddings: {sentence: sentence, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}
    network: {hidden: 8, standardise: true, members: 2, splice: 0.3, weights: fp16}
    training: &training {epochs: 2, batch_size: 8, learning_rate: 1.0e-2}
  start: {<<: *crossread, start_from: own/start, training: {epochs: 0}}
  stack:
    <<: *crossread
    method: stack
    encoders: {sentence: roberta, global: none}
    tuning: {depth: 2, layers: 1, learning_rate: 1.0e-3, pooling: mean}
    network: {hidden: 8, standardise: true, leaf_scale: 0.2}

orderings:
  crossread: {orderer: crossread, decoder: best}
  reranked: {orderer: start, decoder: rerank, language_model: gpt2}
  moved: {orderer: start, decoder: best, corpus: fold}
  stack: {orderer: stack}

concept_sets:
  tiny: {source: concepts, train: train.jsonl, valid: valid.jsonl, test: test.jsonl}

graphs: {}

walks: {}

plans:
  learned: {sets: tiny, strategy: learned, walks: none, generation: none}

generators:
  bart: &generator
    sets: tiny
    plan: learned
    model: bart
    format: commas
    prompt: "Concepts: {}"
    lora: {rank: 2}
    training: *training
  plain: {sets: tiny, plan: learned, model: bart, format: spaces, tune: false}
  masked: {sets: tiny, plan: learned, model: bert, kind: bert-gen-masked, format: spaces, training: *training}

generations:
  bart: &generation {sets: tiny, generator: bart, plan: learned, beams: 2, max_tokens: 12, guarantee: true}
  judged: {<<: *generation, generator: plain, language_model: gpt2, tidy: true, clause_concepts: 3}
  masked: {<<: *generation, generator: masked, guarantee: false}

groups:
  first: [crossread]

report:
  others:
    gold: {path: own/documents/test.tsv, corpus: tiny}
