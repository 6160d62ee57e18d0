# Our most accurate orderers: a large frozen encoder, more data and a reranker.
format: 2
preset: large

sources:
  nips: {like: nips-arxiv}

corpora:
  nips:
    source: nips
    train: train.lower
    valid: val.lower
    test: test.lower
    published: {train: 2448, valid: 409, test: 402}
  nips-arxiv:
    source: nips
    parts:
      nips: {train: train.lower, valid: val.lower, test: test.lower}
      arxiv: {train: test.txt, form: discoeval-position, outside: true, weight: 0.5}
  roc: {source: roc, train: train.tsv, valid: valid.tsv, test: test.tsv}

embeddings:
  nips:
    corpus: nips
    node: sentence
    model: roberta-large
    layers: [8, 12, 16]
    pooling: mean
    keep_tokens: true
  nips-arxiv: {like: nips, corpus: nips-arxiv, normalise: true}
  roc: {like: nips, corpus: roc, layers: [8, 11, 14]}

orderers:
  nips:
    corpus: nips
    method: crossread
    embeddings: {sentence: nips}
    network: {hidden: 160, dropout: 0.25, standardise: true, members: 5}
    training:
      epochs: 8
      batch_size: 32
      learning_rate: 2.0e-3
      weight_decay: 0.1
      schedule: linear
      warmup: 0.06
      clip: 1.0
  nips-arxiv:
    like: nips
    corpus: nips-arxiv
    embeddings: {sentence: nips-arxiv}
    training: {batch_size: 64}
  roc:
    like: nips
    corpus: roc
    embeddings: {sentence: roc}
    network: {dropout: 0.2, members: 3}
    training: {epochs: 6, batch_size: 128}

orderings:
  nips-best: {orderer: nips, decoder: best}
  nips: {orderer: nips, decoder: rerank, language_model: smollm2}
  nips-arxiv-best: {orderer: nips-arxiv, decoder: best}
  nips-arxiv: {like: nips, orderer: nips-arxiv}
  roc-best: {orderer: roc, decoder: best}
  roc: {like: nips, orderer: roc}
