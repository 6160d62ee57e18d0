# The papers' baselines and ablations, scaled down for two cores.
format: 2
preset: cpu-study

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
    stand_in_for: DeBERTa
  $corpus-past:
    corpus: $corpus
    node: past
    model: minilm
    layers: [1]
    pooling: mean
    stand_in_for: COMET
  $corpus-future: {like: $corpus-past, node: future}
  $corpus-global: {like: $corpus-past, node: global, stand_in_for: RoBERTa}
  nips-more-future: {like: nips-future, relations: [isBefore, Causes]}
  nips-minilm: {like: nips-past, node: sentence, layers: [2], stand_in_for: DeBERTa}

orderers:
  $corpus-stack:
    corpus: $corpus
    method: stack
    embeddings:
      sentence: $corpus-sentence
      past: $corpus-past
      future: $corpus-future
      global: $corpus-global
    network: {hidden: 64, dropout: 0.2, standardise: true}
    training: {epochs: 8, batch_size: 32, learning_rate: 1.0e-3, schedule: linear, warmup: 0.06}
  roc-small-stack: {training: {epochs: 4}}
  nips-stack-seed$seed: {for: {seed: [1, 2]}, like: nips-stack, training: {seed: $seed}}
  $corpus-sentences-only:
    like: $corpus-stack
    embeddings: {past: none, future: none, global: none}
  nips-no-commonsense: {like: nips-stack, embeddings: {past: none, future: none}}
  nips-one-relation: {like: nips-stack, network: {one_commonsense_relation: true}}
  nips-no-global: {like: nips-stack, embeddings: {global: none}}
  nips-more-relations: {like: nips-stack, embeddings: {future: nips-more-future}}
  nips-minilm: {like: nips-stack, embeddings: {sentence: nips-minilm}}
  nips-btsort:
    corpus: nips
    method: btsort
    encoders: {sentence: minilm}
    tuning: {depth: 2, layers: 2, pooling: first, learning_rate: 2.0e-4}
    sample_sentences: 3
    training:
      epochs: 1
      batch_size: 8
      learning_rate: 1.0e-3
      schedule: linear
      warmup: 0.06
      clip: 1.0
  nips-random: {corpus: nips, method: random}

orderings:
  nips-$system:
    for:
      system:
        - stack
        - stack-seed1
        - stack-seed2
        - no-commonsense
        - one-relation
        - no-global
        - sentences-only
        - more-relations
        - minilm
        - btsort
        - random
    orderer: nips-$system
  roc-small-stack: {orderer: roc-small-stack}
  roc-small-sentences-only: {orderer: roc-small-sentences-only}
  nips-stack-best-order: {orderer: nips-stack, decoder: best}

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
  from-original: {sets: commongen, strategy: generated, generation: trained-original}

generators:
  # The same 3,000 sentences and steps for each: only the order of the concepts differs.
  $plan:
    for: {plan: [original, random, probabilistic, example]}
    sets: commongen
    plan: $plan
    model: t5-small
    format: spaces
    dropout: 0.0
    freeze_embeddings: true
    shortlist: true
    examples: {limit: 3000, sentence_weight: 15.0, size_weight: 2.5, rarity: 0.8, tidy: true}
    training:
      epochs: 1
      batch_size: 24
      learning_rate: 1.0e-3
      schedule: linear
      warmup: 0.06
      clip: 1.0
      sort_by_size: true

generations:
  # Table 1: each generator, given the kind of order that it was trained on.
  trained-$plan:
    for: {plan: [original, random, probabilistic]}
    sets: commongen
    generator: $plan
    plan: $plan
  # Table 1's Example row as its figures were made: in two passes.
  example-planned: {sets: commongen, generator: example, plan: from-original}
  # Table 2. Its Random row is also Table 1's Example row as section 3.2 describes it.
  example-random: {sets: commongen, generator: example, plan: random}
  example-probabilistic: {sets: commongen, generator: example, plan: probabilistic}
  example-learned: {sets: commongen, generator: example, plan: learned}
  example-oracle: {sets: commongen, generator: example, plan: example}
