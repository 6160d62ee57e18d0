# What `sort_by_size` and bf16 do to an orderer's tau, over three seeds. A file for `ordo use`.
format: 1
preset: speed-ups

corpora:
  nips: {source: nips, train: train.lower, valid: val.lower, test: test.lower}

embeddings:
  fp32:
    corpus: nips
    node: sentence
    model: minilm
    layers: [2, 4]
    pooling: mean
    keep_tokens: true
  bf16: {like: fp32, precision: bf16}

orderers:
  plain-$seed:
    for: {seed: [0, 1, 2]}
    corpus: nips
    method: crossread
    embeddings: {sentence: fp32}
    network: {hidden: 160, dropout: 0.25, standardise: true}
    training:
      epochs: 5
      batch_size: 32
      learning_rate: 2.0e-3
      weight_decay: 0.1
      schedule: linear
      warmup: 0.06
      clip: 1.0
      seed: $seed
  sorted-$seed: {for: {seed: [0, 1, 2]}, like: plain-$seed, training: {sort_by_size: true}}
  bf16-$seed:
    for: {seed: [0, 1, 2]}
    like: sorted-$seed
    embeddings: {sentence: bf16}
    training: {precision: bf16}

orderings:
  $variant-$seed:
    for: {variant: [plain, sorted, bf16], seed: [0, 1, 2]}
    orderer: $variant-$seed
    decoder: best
