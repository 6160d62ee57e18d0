# Both papers' models and settings, and our recipes at full size. It needs a GPU.
format: 2
preset: paper

# The papers' tables, for `ordo use paper --only stack-2`.
groups:
  stack-2: ["*-stack", "*-no-commonsense", "*-one-relation", "*-btsort"]
  stack-3: ["*-stack", "*-no-commonsense"]
  stack-ablations: [nips-stack, nips-no-global, nips-more-relations, "nips-*bert*"]
  concepts-1:
    - bert-gen-*
    - bart-base-*
    - t5-*
    - bart-large-[opr]*
    - bart-large-*-planned
    - bart-large-*-random
  concepts-2: [bart-large-example-*]
  concepts-4: [gpt2-*]
  concepts-6: [bart-large-spaces, bart-large-commas, bart-large-example-planned]

sources:
  commongen: {like: commongen-with-test}

models:
  bert-base: {like: bert-base-uncased}

# Sentences

corpora:
  nips:
    source: nips
    train: train.lower
    valid: val.lower
    test: test.lower
    published: {train: 2448, valid: 409, test: 402}
  # The public file has no split, so these shares give the paper's proportions.
  aan:
    source: aan
    form: aan
    valid: 0.101
    test: 0.216
    published: {train: 8569, valid: 962, test: 2626}
  nsf:
    source: nsf
    form: nsf
    train: "**/awards_199?"
    valid: "**/awards_2000"
    test: "**/awards_200[1-3]"
    max_sentences: 40
    published: {train: 96017, valid: 10185, test: 21573}
  sind:
    source: sind
    train: train.tsv
    valid: dev.tsv
    test: test.tsv
    published: {train: 40155, valid: 4990, test: 5055}
  roc:
    source: roc
    train: train.tsv
    valid: valid.tsv
    test: test.tsv
    published: {train: 78529, valid: 9816, test: 9816}

embeddings:
  $corpus-past: {corpus: $corpus, node: past, model: comet, precision: auto, batch_tokens: 16384}
  $corpus-future: {like: $corpus-past, node: future}
  # Section 5.10's causes, desires, requires and as-a-result, by their names in ATOMIC 2020.
  nips-more-past: {like: nips-past, relations: [isAfter, xNeed, xIntent]}
  nips-more-future: {like: nips-future, relations: [isBefore, Causes, xEffect]}
  # For our recipe. NSF has none: its token states would take over 60 GB.
  $corpus-tokens:
    for: {corpus: [nips, aan, sind, roc]}
    like: $corpus-past
    node: sentence
    model: roberta-large
    layers: [8, 12, 16]
    pooling: mean
    keep_tokens: true

orderers:
  # Table 2, with section 4.3's settings, and B-TSort with its authors'.
  $corpus-stack:
    corpus: $corpus
    method: stack
    embeddings: {past: $corpus-past, future: $corpus-future}
    encoders: {sentence: deberta-base, global: roberta-base}
    tuning: {layers: all, learning_rate: 1.0e-6}
    training: {epochs: 10, batch_size: 8, learning_rate: 1.0e-4, precision: auto}
  $corpus-no-commonsense: {like: $corpus-stack, embeddings: {past: none, future: none}}
  $corpus-one-relation: {like: $corpus-stack, network: {one_commonsense_relation: true}}
  $corpus-btsort:
    corpus: $corpus
    method: btsort
    encoders: {sentence: bert-base-uncased}
    tuning: {layers: all, learning_rate: 5.0e-5}
    network: {dropout: 0.1}
    training:
      epochs: 3
      batch_size: 2
      learning_rate: 5.0e-5
      schedule: linear
      warmup: 0.06
      clip: 1.0
      precision: auto
  # Sections 5.5 and 5.10.
  nips-no-global: {like: nips-stack, encoders: {global: none}}
  nips-more-relations:
    like: nips-stack
    embeddings: {past: nips-more-past, future: nips-more-future}
  nips-roberta: {like: nips-stack, encoders: {sentence: roberta-base}}
  nips-bert: {like: nips-stack, encoders: {sentence: bert-base-uncased}}
  nips-albert: {like: nips-stack, encoders: {sentence: albert-base}}
  # Ours.
  $corpus-crossread:
    for: {corpus: [nips, aan, sind, roc]}
    corpus: $corpus
    method: crossread
    embeddings: {sentence: $corpus-tokens}
    network: {hidden: 256, dropout: 0.25, standardise: true, members: 4}
    training:
      epochs: 8
      batch_size: 32
      learning_rate: 2.0e-3
      weight_decay: 0.1
      schedule: linear
      warmup: 0.06
      clip: 1.0

orderings:
  $corpus-$system:
    for: {system: [stack, no-commonsense, one-relation, btsort]}
    orderer: $corpus-$system
  nips-$ablation:
    for: {ablation: [no-global, more-relations, roberta, bert, albert]}
    orderer: nips-$ablation
  $corpus-crossread:
    for: {corpus: [nips, aan, sind, roc]}
    orderer: $corpus-crossread
    decoder: best

# Concepts

concept_sets:
  commongen:
    source: commongen
    train: [src.txt, tgt.txt]
    valid: 1000
    test: [commongen.dev.src_alpha.txt, commongen.dev.tgt.txt]
    submission: commongen.test.src_alpha.txt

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
  from-$model:
    for: {model: [bert-gen, bart-base, t5-base, bart-large, t5-large]}
    sets: commongen
    strategy: generated
    generation: $model-original

# Table 7's batch sizes and rates. It has no Original column, which takes Random's here.
generators:
  gpt2-original:
    sets: commongen
    plan: original
    model: gpt2
    kind: causal
    format: prompt
    stand_in_for: GPT-3
    training: &training
      epochs: 20
      patience: 3
      validations: 2
      batch_size: 128
      accumulation: 4
      learning_rate: 5.0e-5
      clip: 1.0
      precision: auto
  gpt2-example: {like: gpt2-original, plan: example}

  bert-gen-original:
    sets: commongen
    plan: original
    model: bert-base
    kind: bert-gen-masked
    format: spaces
    training: {<<: *training, batch_size: 64, accumulation: 2, warmup: 500}
  bert-gen-random: {like: bert-gen-original, plan: random}
  bert-gen-probabilistic: {like: bert-gen-original, plan: probabilistic}
  bert-gen-example: {like: bert-gen-original, plan: example, format: token}

  bart-base-original:
    sets: commongen
    plan: original
    model: bart-base
    format: spaces
    training:
      <<: *training
      epochs: 5
      batch_size: 256
      learning_rate: 3.0e-5
      schedule: linear
      weight_decay: 0.01
  bart-base-random: {like: bart-base-original, plan: random}
  bart-base-probabilistic:
    like: bart-base-original
    plan: probabilistic
    training: {batch_size: 192, accumulation: 3, learning_rate: 5.0e-5}
  bart-base-example:
    like: bart-base-original
    plan: example
    format: token
    training: {batch_size: 384, accumulation: 6}

  bart-large-original: {like: bart-base-original, model: bart-large, training: {batch_size: 384}}
  bart-large-random: {like: bart-large-original, plan: random}
  bart-large-probabilistic:
    like: bart-large-original
    plan: probabilistic
    training: {batch_size: 256, learning_rate: 2.0e-5}
  bart-large-spaces: {like: bart-large-original, plan: example, training: {batch_size: 256}}
  bart-large-commas: {like: bart-large-spaces, format: commas}
  bart-large-example: {like: bart-large-spaces, format: token}

  t5-base-original:
    sets: commongen
    plan: original
    model: t5-base
    format: spaces
    prompt: "generate a sentence with these concepts: {}"
    training: {<<: *training, batch_size: 256, warmup: 400}
  t5-base-random: {like: t5-base-original, plan: random}
  t5-base-probabilistic:
    like: t5-base-original
    plan: probabilistic
    training: {batch_size: 192, accumulation: 3}
  t5-base-example: {like: t5-base-original, plan: example, format: token}

  t5-large-original:
    like: t5-base-original
    model: t5-large
    training: {batch_size: 128, learning_rate: 2.0e-5}
  t5-large-random: {like: t5-large-original, plan: random}
  t5-large-probabilistic:
    like: t5-large-original
    plan: probabilistic
    training: {batch_size: 256}
  t5-large-example:
    like: t5-large-original
    plan: example
    format: token
    training: {batch_size: 256, learning_rate: 3.0e-5}

  # Ours: one model that both plans and realises.
  best:
    sets: commongen
    plan: example
    model: bart-large
    format: spaces
    examples: {tidy: true, unordered: 0.5}
    training:
      <<: *training
      epochs: 5
      accumulation: 2
      learning_rate: 3.0e-5
      schedule: linear
      warmup: 0.06

generations:
  # Table 1.
  $model-$row:
    for:
      model: [bert-gen, bart-base, t5-base, bart-large, t5-large]
      row: [original, random, probabilistic, example-planned, example-random]
    sets: commongen
    generator: $model-$row
    plan: $row
    beams: 5
    batch_size: 128
    coco: [meteor, spice]
  # Its Example row comes twice. This is in two passes, as the table's figures were made.
  $model-example-planned:
    for: {model: [bert-gen, bart-base, t5-base, bart-large, t5-large]}
    generator: $model-example
    plan: from-bart-large
  # This is from a random order, as section 3.2 describes it.
  $model-example-random:
    for: {model: [bert-gen, bart-base, t5-base, bart-large, t5-large]}
    generator: $model-example
    plan: random
  # The rest of Table 2.
  bart-large-example-$plan:
    for:
      plan:
        - original
        - oracle
        - probabilistic
        - learned
        - from-bert-gen
        - from-bart-base
        - from-t5-base
        - from-t5-large
    like: bart-large-example-planned
    plan: $plan
  bart-large-example-oracle: {plan: example}
  # Table 6.
  bart-large-spaces: {like: bart-large-example-planned, generator: bart-large-spaces}
  bart-large-commas: {like: bart-large-example-planned, generator: bart-large-commas}
  # Table 4. Babbage and Curie are retired. For Turbo's row, see docs/endpoints.md.
  gpt2-original: {like: bart-large-original, generator: gpt2-original}
  gpt2-example: {like: bart-large-example-planned, generator: gpt2-example}
  # Ours.
  best:
    like: bart-large-original
    generator: best
    plan: learned
    search: {drafts: 10, plans: 4}
    guarantee: true
