# The papers' baselines and ablations, scaled down for two cores. docs/params.md explains each key.
format: 1
preset: cpu-study

sources:
  nips:
    path: data/none
    downloads:
      - url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/train.lower
        sha256: d42582368635d0fb423738530c86e7d11e633b191dae5aa380b15e65427124e1
      - url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/val.lower
        sha256: ce8f232bb4a5becfefab728de6b1f8f20a8d1bc19142335c9e55da7344155401
      - url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/test.lower
        sha256: c5dfd0728055e738fab11c7915a3498063b8e7dd67c97ccaf75318937f2fc3a0
  roc-small:
    path: data/none
    downloads:
      - url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/valid.tsv
        sha256: 2b6bfe3cf471a41ec84ecace9c0277591f0cf69f3cc590bb5a3a6e0b3b89a4ae
      - url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/test.tsv
        sha256: 258c44ccafeead151abd5834c590afea6a9879443bb46b9c967791bd5e37928b
  commongen:
    path: data/none
    downloads:
      - url: https://raw.githubusercontent.com/TianhuiZhang/concept_ordering/d067dba2e2a7b04603c64eceb61320c95083e49e/commongen/train/src.txt
        sha256: cb73e6e8917631b557b8806930874eec97dcadedd3b828b2337c60e37f0806a7
      - url: https://raw.githubusercontent.com/TianhuiZhang/concept_ordering/d067dba2e2a7b04603c64eceb61320c95083e49e/commongen/train/tgt.txt
        sha256: 4a9582745b70481ff4775c10167ca0a35887518106160eca26755d15a73a1b29
      - url: https://raw.githubusercontent.com/INK-USC/CommonGen/f5a4d0140876cf862cb41ffc9aefa834d0d6d0f7/dataset/final_data/commongen/commongen.dev.src_alpha.txt
        sha256: d0a4faeced8af82ad6918ee5b6dc6235c87792403926af5a42b0cbf1fa41bc20
      - url: https://raw.githubusercontent.com/INK-USC/CommonGen/f5a4d0140876cf862cb41ffc9aefa834d0d6d0f7/dataset/final_data/commongen/commongen.dev.tgt.txt
        sha256: 8e88da53f6ca3ce372ac33bae60c022617ee9a67d841420c330ae2f3fd0895bd
  conceptnet:
    path: data/none
    downloads:
      - url: https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz
        sha256: accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e

models:
  roberta-base:
    path: data/none
    hub: FacebookAI/roberta-base
    revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
    sha256: 5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81
  minilm:
    path: data/none
    hub: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    sha256: 53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db
  t5-small:
    path: data/none
    hub: google-t5/t5-small
    revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4
    sha256: bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc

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
  nips-sentence: &sentence
    corpus: nips
    node: sentence
    model: roberta-base
    layers: [4, 6, 8]
    pooling: mean
    keep_tokens: true
    stand_in_for: DeBERTa
  roc-small-sentence: {<<: *sentence, corpus: roc-small}
  nips-past: &past {corpus: nips, node: past, model: minilm, layers: [1], pooling: mean, stand_in_for: COMET}
  nips-future: &future {<<: *past, node: future}
  nips-global: &global {<<: *past, node: global, stand_in_for: RoBERTa}
  roc-small-past: {<<: *past, corpus: roc-small}
  roc-small-future: {<<: *future, corpus: roc-small}
  roc-small-global: {<<: *global, corpus: roc-small}
  nips-more-future: {<<: *future, relations: [isBefore, Causes]}
  nips-minilm: {corpus: nips, node: sentence, model: minilm, layers: [2], pooling: mean, stand_in_for: DeBERTa}

orderers:
  nips-stack: &stack
    corpus: nips
    method: stack
    embeddings: &slots {sentence: nips-sentence, past: nips-past, future: nips-future, global: nips-global}
    encoders: {sentence: none, global: none}
    network: &network {hidden: 64, dropout: 0.2, standardise: true}
    training: &training {epochs: 8, batch_size: 32, learning_rate: 1.0e-3, schedule: linear, warmup: 0.06}
  nips-stack-seed1: {<<: *stack, training: {<<: *training, seed: 1}}
  nips-stack-seed2: {<<: *stack, training: {<<: *training, seed: 2}}
  nips-no-commonsense: {<<: *stack, embeddings: {<<: *slots, past: none, future: none}}
  nips-one-relation: {<<: *stack, network: {<<: *network, one_commonsense_relation: true}}
  nips-no-global: {<<: *stack, embeddings: {<<: *slots, global: none}}
  nips-sentences-only: {<<: *stack, embeddings: {<<: *slots, past: none, future: none, global: none}}
  nips-more-relations: {<<: *stack, embeddings: {<<: *slots, future: nips-more-future}}
  nips-minilm: {<<: *stack, embeddings: {<<: *slots, sentence: nips-minilm}}
  nips-btsort:
    corpus: nips
    method: btsort
    embeddings: &nothing {sentence: none, past: none, future: none, global: none}
    encoders: {sentence: minilm, global: none}
    tuning: {depth: 2, layers: 2, pooling: first, learning_rate: 2.0e-4}
    sample_sentences: 3
    training: {epochs: 1, batch_size: 8, learning_rate: 1.0e-3, schedule: linear, warmup: 0.06, clip: 1.0}
  nips-random: {corpus: nips, method: random, embeddings: *nothing, encoders: {sentence: none, global: none}}
  roc-small-stack: &roc-small
    <<: *stack
    corpus: roc-small
    embeddings: {sentence: roc-small-sentence, past: roc-small-past, future: roc-small-future, global: roc-small-global}
    training: {<<: *training, epochs: 4}
  roc-small-sentences-only: {<<: *roc-small, embeddings: {<<: *nothing, sentence: roc-small-sentence}}

orderings:
  nips-stack: {orderer: nips-stack}
  nips-stack-seed1: {orderer: nips-stack-seed1}
  nips-stack-seed2: {orderer: nips-stack-seed2}
  nips-no-commonsense: {orderer: nips-no-commonsense}
  nips-one-relation: {orderer: nips-one-relation}
  nips-no-global: {orderer: nips-no-global}
  nips-sentences-only: {orderer: nips-sentences-only}
  nips-more-relations: {orderer: nips-more-relations}
  nips-minilm: {orderer: nips-minilm}
  nips-btsort: {orderer: nips-btsort}
  nips-random: {orderer: nips-random}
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
  original: &plan {sets: commongen, strategy: original, walks: none, generation: none}
  random: {<<: *plan, strategy: random}
  probabilistic: {<<: *plan, strategy: probabilistic, walks: commongen}
  example: {<<: *plan, strategy: example}
  learned: {<<: *plan, strategy: learned, walks: commongen}
  from-original: {<<: *plan, strategy: generated, generation: trained-original}

generators:
  # The same 3,000 sentences and steps for each: only the order of the concepts differs.
  original: &generator
    sets: commongen
    plan: original
    model: t5-small
    format: spaces
    dropout: 0.0
    freeze_embeddings: true
    shortlist: true
    examples: {limit: 3000, sentence_weight: 15.0, size_weight: 2.5, rarity: 0.8, tidy: true}
    training: {epochs: 1, batch_size: 24, learning_rate: 1.0e-3, schedule: linear, warmup: 0.06, clip: 1.0, sort_by_size: true}
  random: {<<: *generator, plan: random}
  probabilistic: {<<: *generator, plan: probabilistic}
  example: {<<: *generator, plan: example}

generations:
  # Table 1: each generator, given the kind of order that it was trained on.
  trained-original: &generation {sets: commongen, generator: original, plan: original}
  trained-random: {<<: *generation, generator: random, plan: random}
  trained-probabilistic: {<<: *generation, generator: probabilistic, plan: probabilistic}
  # Table 1's Example row as its figures were made: in two passes.
  example-planned: {<<: *generation, generator: example, plan: from-original}
  # Table 2. Its Random row is also Table 1's Example row as section 3.2 describes it.
  example-random: {<<: *generation, generator: example, plan: random}
  example-probabilistic: {<<: *generation, generator: example, plan: probabilistic}
  example-learned: {<<: *generation, generator: example, plan: learned}
  example-oracle: {<<: *generation, generator: example, plan: example}
