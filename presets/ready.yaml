# Rebuilds the ready models from pinned public files. docs/params.md explains each key.
format: 1
preset: ready

sources:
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

corpora: {}

embeddings: {}

orderers: {}

orderings: {}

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
  writer-large: {<<: *writing, generator: writer-large, beams: 6, length_penalty: 0.0, language_weight: 0.5}
