# Tuned STaCK, B-TSort and BERT-Gen, sized for two cores. docs/params.md explains each key.
format: 1
preset: cpu-tuned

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
  roberta-large:
    path: data/none
    hub: FacebookAI/roberta-large
    revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
    sha256: 047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38
  bert-base:
    path: data/none
    hub: google-bert/bert-base-uncased
    revision: 86b5e0934494bd15c9632b12f734a8a67f723594
    sha256: 68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3

# Sentences

corpora:
  nips: {source: nips, train: train.lower, valid: val.lower, test: test.lower, published: {train: 2448, valid: 409, test: 402}}

embeddings:
  # The layers below the tuned ones run once, here, and not in every epoch.
  sentence: {corpus: nips, node: sentence, model: roberta-large, layers: [13], keep_tokens: true, precision: auto}
  past: &past {corpus: nips, node: past, model: bart-base, pooling: mean, stand_in_for: COMET, precision: auto}
  future: {<<: *past, node: future}
  global: {corpus: nips, node: global, model: roberta-base, layers: [4], pooling: mean, precision: auto}

orderers:
  stack:
    corpus: nips
    method: stack
    embeddings: {sentence: sentence, past: past, future: future, global: global}
    encoders: {sentence: roberta-large, global: none}
    tuning: {depth: 16, layers: 3, pooling: mean, learning_rate: 1.0e-4}
    network: {dropout: 0.3, standardise: true, members: 3, leaf_scale: 0.2}
    training: &training {epochs: 3, batch_size: 16, learning_rate: 3.0e-4, weight_decay: 0.01, schedule: linear, warmup: 0.06, clip: 1.0, precision: auto}
  btsort:
    corpus: nips
    method: btsort
    embeddings: {sentence: none, past: none, future: none, global: none}
    encoders: {sentence: roberta-base, global: none}
    tuning: {depth: 8, layers: 4, pooling: first, learning_rate: 1.0e-4}
    sample_sentences: 5
    training: {<<: *training, epochs: 1, batch_size: 8}

orderings:
  stack: {orderer: stack, decoder: topological}
  btsort: {orderer: btsort, decoder: topological}

# Concepts

concept_sets:
  commongen:
    source: commongen
    train: [src.txt, tgt.txt]
    valid: 200
    test: [commongen.dev.src_alpha.txt, commongen.dev.tgt.txt]

graphs: {}
walks: {}

plans:
  original: {sets: commongen, strategy: original, walks: none, generation: none}

generators:
  bert-gen:
    sets: commongen
    plan: original
    model: bert-base
    kind: bert-gen-masked
    format: spaces
    dropout: 0.0
    freeze_embeddings: true
    shortlist: true
    examples: {limit: 5000, sentence_weight: 15.0, size_weight: 2.5, rarity: 0.8, tidy: true}
    training: {<<: *training, epochs: 1, learning_rate: 1.0e-4, sort_by_size: true, precision: fp32}

generations:
  bert-gen: {sets: commongen, generator: bert-gen, plan: original}
