# Our most accurate orderers: a large frozen encoder, more data and a reranker.
# docs/params.md explains each key.
format: 1
preset: large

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
      - url: https://raw.githubusercontent.com/ZeweiChu/DiscoEval/262b253b4955c5c754607971cc854a4f3fc77030/data/SP/arxiv/test.txt
        sha256: 623120820a5743f17f3dbf46dcd48dc267c21acad0a50cfe2cd6df326587d571
  roc:
    path: data/none
    downloads:
      - url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/valid.tsv
        sha256: 2b6bfe3cf471a41ec84ecace9c0277591f0cf69f3cc590bb5a3a6e0b3b89a4ae
      - url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/test.tsv
        sha256: 258c44ccafeead151abd5834c590afea6a9879443bb46b9c967791bd5e37928b
      - url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/train.tsv
        git_blob: ba1d659598ba7a0e7b8e3e9ffe64f5a5c27e85a7

models:
  roberta-large:
    path: data/none
    hub: FacebookAI/roberta-large
    revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
    sha256: 047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38
  smollm2:
    path: data/none
    hub: HuggingFaceTB/SmolLM2-135M
    revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    sha256: 80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1

corpora:
  nips: {source: nips, train: train.lower, valid: val.lower, test: test.lower, published: {train: 2448, valid: 409, test: 402}}
  nips-arxiv:
    source: nips
    parts:
      nips: {train: train.lower, valid: val.lower, test: test.lower}
      arxiv: {train: test.txt, form: discoeval-position, outside: true, weight: 0.5}
  roc: {source: roc, train: train.tsv, valid: valid.tsv, test: test.tsv}

embeddings:
  nips: &embedding {corpus: nips, node: sentence, model: roberta-large, layers: [8, 12, 16], pooling: mean, keep_tokens: true}
  nips-arxiv: {<<: *embedding, corpus: nips-arxiv, normalise: true}
  roc: {<<: *embedding, corpus: roc, layers: [8, 11, 14]}

orderers:
  nips: &crossread
    corpus: nips
    method: crossread
    embeddings: &slots {sentence: nips, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}
    network: &network {hidden: 160, dropout: 0.25, standardise: true, members: 5}
    training: &training {epochs: 8, batch_size: 32, learning_rate: 2.0e-3, weight_decay: 0.1, schedule: linear, warmup: 0.06, clip: 1.0}
  nips-arxiv:
    <<: *crossread
    corpus: nips-arxiv
    embeddings: {<<: *slots, sentence: nips-arxiv}
    training: {<<: *training, batch_size: 64}
  roc:
    <<: *crossread
    corpus: roc
    embeddings: {<<: *slots, sentence: roc}
    network: {<<: *network, dropout: 0.2, members: 3}
    training: {<<: *training, epochs: 6, batch_size: 128}

orderings:
  nips-best: {orderer: nips, decoder: best}
  nips: &rerank {orderer: nips, decoder: rerank, language_model: smollm2}
  nips-arxiv-best: {orderer: nips-arxiv, decoder: best}
  nips-arxiv: {<<: *rerank, orderer: nips-arxiv}
  roc-best: {orderer: roc, decoder: best}
  roc: {<<: *rerank, orderer: roc}

concept_sets: {}
graphs: {}
walks: {}
plans: {}
generators: {}
generations: {}
