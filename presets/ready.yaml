# Rebuilds the ready models from pinned public files. docs/params.md explains each key.
format: 1
preset: ready

sources:
  prose:
    path: data/none
    credit: |
      ROCStories (Mostafazadeh et al. 2016), NIPS abstracts (Logeswaran et al. 2018), SIND (Huang et al. 2016),
      and DiscoEval's arXiv abstracts and Wikipedia passages (Chen et al. 2019).
      Wikipedia's text is under CC BY-SA. The other terms have not been confirmed.
    downloads:
      - url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/train.lower
        sha256: d42582368635d0fb423738530c86e7d11e633b191dae5aa380b15e65427124e1
      - url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/val.lower
        sha256: ce8f232bb4a5becfefab728de6b1f8f20a8d1bc19142335c9e55da7344155401
      - url: https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/test.lower
        sha256: c5dfd0728055e738fab11c7915a3498063b8e7dd67c97ccaf75318937f2fc3a0
      - url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/valid.tsv
        sha256: 2b6bfe3cf471a41ec84ecace9c0277591f0cf69f3cc590bb5a3a6e0b3b89a4ae
      - url: https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/test.tsv
        sha256: 258c44ccafeead151abd5834c590afea6a9879443bb46b9c967791bd5e37928b
      - url: https://raw.githubusercontent.com/steven640pixel/nonautoregressive-sentence-ordering/fdf3173711b4ebfb53a60337d2f058b9e68b67d9/transformers_step/data/sind/dev.tsv
        sha256: 12da6bc53af95a231034ea158fa2c7778a9900ac3ec335d97810d276d8d09701
      - url: https://raw.githubusercontent.com/ZeweiChu/DiscoEval/262b253b4955c5c754607971cc854a4f3fc77030/data/SP/arxiv/test.txt
        sha256: 623120820a5743f17f3dbf46dcd48dc267c21acad0a50cfe2cd6df326587d571
      - url: https://raw.githubusercontent.com/ZeweiChu/DiscoEval/262b253b4955c5c754607971cc854a4f3fc77030/data/DC/wiki/valid.txt
        sha256: f04f8af0b89d8b45f02922d8dc6185af124283b0d1a9a483187029d74dfa9f05
  commongen:
    path: data/none
    credit: CommonGen (Lin et al. 2020, MIT licence).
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
    credit: RoBERTa (Liu et al. 2019, MIT licence).
  xlm-roberta-base:
    path: data/none
    hub: FacebookAI/xlm-roberta-base
    revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
    sha256: 6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb
    credit: XLM-R (Conneau et al. 2020, MIT licence).
  flan-t5-base:
    path: data/none
    hub: google/flan-t5-base
    revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
    sha256: 1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8
    credit: &flan Flan-T5 (Chung et al. 2022, Apache 2.0). Its own training included CommonGen's train split.
  flan-t5-large:
    path: data/none
    hub: google/flan-t5-large
    revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
    sha256: a9dd06ce490f139af36e9eb77dd3758b4fd07a08a73d5a1abe5ff2591e2d388e
    credit: *flan
  smollm2:
    path: data/none
    hub: HuggingFaceTB/SmolLM2-135M
    revision: 93efa2f097d58c2a74874c7e644dbc9b0cee75a2
    sha256: 80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1
    credit: SmolLM2 (Hugging Face, Apache 2.0).

# Sentences

corpora:  # The same documents, with the weights that suit each model.
  english:
    source: prose
    parts:
      roc: {train: valid.tsv, valid: 816, test: test.tsv, weight: 2.5}
      nips: {train: train.lower, valid: val.lower, test: test.lower, weight: 1.2}
      wikipedia: {train: valid.txt, form: discoeval-coherence, valid: 300, test: 400, weight: 2.0}
      arxiv: {train: test.txt, form: discoeval-position, valid: 300, test: 300, weight: 0.5}
      sind: {train: dev.tsv, valid: 300, test: 300, weight: 0.25}
  multilingual:
    source: prose
    parts:
      roc: {train: valid.tsv, valid: 816, test: test.tsv, weight: 1.5}
      nips: {train: train.lower, valid: val.lower, test: test.lower, weight: 1.0}
      wikipedia: {train: valid.txt, form: discoeval-coherence, valid: 300, test: 400, weight: 2.0}
      arxiv: {train: test.txt, form: discoeval-position, valid: 300, test: 300, weight: 0.7}
      sind: {train: dev.tsv, valid: 300, test: 300, weight: 0.5}

embeddings:
  english: &embedding {corpus: english, node: sentence, model: roberta-base, layers: [4, 6, 8], pooling: mean, keep_tokens: true, normalise: true}
  multilingual: {<<: *embedding, corpus: multilingual, model: xlm-roberta-base}

orderers:
  english: &crossread
    corpus: english
    method: crossread
    embeddings: &slots {sentence: english, past: none, future: none, global: none}
    encoders: {sentence: none, global: none}
    sample_sentences: 10
    network: &network {hidden: 160, dropout: 0.25, standardise: true, members: 3, splice: 0.1, weights: fp16}
    training: &training {epochs: 10, batch_size: 128, learning_rate: 2.5e-3, weight_decay: 0.1, schedule: linear, warmup: 0.06, clip: 1.0}
  multilingual:
    <<: *crossread
    corpus: multilingual
    embeddings: {<<: *slots, sentence: multilingual}
    network: {<<: *network, splice: 0.15}
    training: {<<: *training, epochs: 8, learning_rate: 3.0e-3}

orderings:
  english: {orderer: english, decoder: best}
  multilingual: {orderer: multilingual, decoder: best}

# Concepts

concept_sets:
  commongen:
    source: commongen
    train: [src.txt, tgt.txt]
    valid: {of_test: 0.3333}
    test: [commongen.dev.src_alpha.txt, commongen.dev.tgt.txt]

graphs: {}

walks: {}

plans:
  learned: {sets: commongen, strategy: learned, walks: none, generation: none}

generators:
  writer: &writer
    sets: commongen
    plan: learned
    model: flan-t5-base
    format: commas
    prompt: "Concepts: {}\n\nWrite a sentence that includes all these words."
    tune: false
  # It learns from the orders that it will be given. The references' own teach it to obey a poor plan.
  writer-large:
    <<: *writer
    model: flan-t5-large
    tune: true
    lora: {rank: 4, modules: [q, v]}
    dropout: 0.0
    examples: {limit: 6000, sentence_weight: 50.0, size_weight: 2.5, rarity: 0.8, tidy: true}
    training: {epochs: 1, batch_size: 32, learning_rate: 1.0e-3, schedule: linear, warmup: 0.06, clip: 1.0, sort_by_size: true}

generations:
  writer: &writing
    sets: commongen
    generator: writer
    plan: learned
    beams: 8
    length_penalty: 0.3
    language_model: smollm2
    language_weight: 0.4
    guarantee: true
    tidy: true
    clause_concepts: 6
  writer-large: {<<: *writing, generator: writer-large, beams: 6, length_penalty: 0.0, language_weight: 1.0}
