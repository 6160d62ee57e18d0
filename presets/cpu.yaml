# The headline runs, sized for two cores. docs/params.md explains each key.
format: 1
preset: cpu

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
  bart-base:
    path: data/none
    hub: facebook/bart-base
    revision: aadd2ab0ae0c8268c7c9693540e9904811f36177
    sha256: 1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b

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
  roc-small-sentence: {<<: *sentence, corpus: roc-small}

orderers:
  nips: &crossread
    corpus: nips
    method: crossread
    embeddings: &slots {sentence: nips-sentence, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}
    network: &network {hidden: 160, dropout: 0.25, standardise: true, members: 4}
    training: &training {epochs: 8, batch_size: 32, learning_rate: 2.0e-3, weight_decay: 0.1, schedule: linear, warmup: 0.06, clip: 1.0}
  roc-small:
    <<: *crossread
    corpus: roc-small
    embeddings: {<<: *slots, sentence: roc-small-sentence}
    network: {<<: *network, members: 3}
    training: {<<: *training, epochs: 7, batch_size: 64}

orderings:
  nips: {orderer: nips, decoder: best}
  roc-small: {orderer: roc-small, decoder: best}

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

generators:
  # One model both plans and realises. It trains on a slice: 30,000 of CommonGen's 67,389 rows.
  bart-base:
    sets: commongen
    plan: example
    model: bart-base
    format: spaces
    dropout: 0.0
    freeze_embeddings: true
    shortlist: true
    examples: {limit: 30000, sentence_weight: 50.0, size_weight: 2.5, rarity: 0.8, tidy: true, unordered: 0.5}
    training: {epochs: 1, batch_size: 48, learning_rate: 1.5e-4, schedule: linear, warmup: 0.06, clip: 1.0, validations: 2, sort_by_size: true}

generations:
  bart-base:
    sets: commongen
    generator: bart-base
    plan: learned
    beams: 3
    length_penalty: 1.3
    search: {drafts: 5, plans: 2, agreement: 0.5}
    guarantee: true
    coco: [meteor]
