# The STaCK paper's two tuned systems, sized for two cores. docs/params.md explains each key.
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

corpora:
  nips: {source: nips, train: train.lower, valid: val.lower, test: test.lower, published: {train: 2448, valid: 409, test: 402}}

embeddings:
  past: &past {corpus: nips, node: past, model: bart-base, pooling: mean, stand_in_for: COMET}
  future: {<<: *past, node: future}
  global: {corpus: nips, node: global, model: roberta-base, layers: [4], pooling: mean}

orderers:
  stack:
    corpus: nips
    method: stack
    embeddings: {sentence: none, past: past, future: future, global: global}
    encoders: {sentence: roberta-large, global: none}
    tuning: {depth: 16, layers: 6, pooling: mean, learning_rate: 5.0e-5}
    network: {hidden: 64, dropout: 0.1, standardise: true, leaf_scale: 0.2}
    training: &training {epochs: 3, batch_size: 16, learning_rate: 1.0e-4, weight_decay: 0.01, schedule: linear, warmup: 0.06, clip: 1.0}
  btsort:
    corpus: nips
    method: btsort
    embeddings: {sentence: none, past: none, future: none, global: none}
    encoders: {sentence: roberta-base, global: none}
    tuning: {depth: 8, layers: 4, pooling: first, learning_rate: 1.0e-4}
    sample_sentences: 5
    training: {<<: *training, epochs: 2, batch_size: 8, learning_rate: 3.0e-4}

orderings:
  stack: {orderer: stack, decoder: topological}
  btsort: {orderer: btsort, decoder: topological}

concept_sets: {}
graphs: {}
walks: {}
plans: {}
generators: {}
generations: {}
