# What `sort_by_size` and bf16 do to an orderer's tau, over three seeds. A file for `ordo use`.
format: 1
preset: speed-ups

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
  minilm:
    path: data/none
    hub: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    sha256: 53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db

corpora:
  nips: {source: nips, train: train.lower, valid: val.lower, test: test.lower}

embeddings:
  fp32: &embedding {corpus: nips, node: sentence, model: minilm, layers: [2, 4], pooling: mean, keep_tokens: true}
  bf16: {<<: *embedding, precision: bf16}

orderers:
  plain-0: &plain
    corpus: nips
    method: crossread
    embeddings: &slots {sentence: fp32, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}
    network: {hidden: 160, dropout: 0.25, standardise: true}
    training: &training {epochs: 5, batch_size: 32, learning_rate: 2.0e-3, weight_decay: 0.1, schedule: linear, warmup: 0.06, clip: 1.0}
  plain-1: {<<: *plain, training: {<<: *training, seed: 1}}
  plain-2: {<<: *plain, training: {<<: *training, seed: 2}}
  sorted-0: {<<: *plain, training: {<<: *training, sort_by_size: true, seed: 0}}
  sorted-1: {<<: *plain, training: {<<: *training, sort_by_size: true, seed: 1}}
  sorted-2: {<<: *plain, training: {<<: *training, sort_by_size: true, seed: 2}}
  bf16-0: {<<: *plain, embeddings: {<<: *slots, sentence: bf16}, training: {<<: *training, sort_by_size: true, precision: bf16, seed: 0}}
  bf16-1: {<<: *plain, embeddings: {<<: *slots, sentence: bf16}, training: {<<: *training, sort_by_size: true, precision: bf16, seed: 1}}
  bf16-2: {<<: *plain, embeddings: {<<: *slots, sentence: bf16}, training: {<<: *training, sort_by_size: true, precision: bf16, seed: 2}}

orderings:
  plain-0: {orderer: plain-0, decoder: best}
  plain-1: {orderer: plain-1, decoder: best}
  plain-2: {orderer: plain-2, decoder: best}
  sorted-0: {orderer: sorted-0, decoder: best}
  sorted-1: {orderer: sorted-1, decoder: best}
  sorted-2: {orderer: sorted-2, decoder: best}
  bf16-0: {orderer: bf16-0, decoder: best}
  bf16-1: {orderer: bf16-1, decoder: best}
  bf16-2: {orderer: bf16-2, decoder: best}

concept_sets: {}
graphs: {}
walks: {}
plans: {}
generators: {}
generations: {}
