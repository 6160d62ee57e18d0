# Both papers' models and settings, and our recipes at full size. It needs a GPU.
# docs/params.md explains each key. `ordo use paper --only stack-2` keeps one table.
format: 1
preset: paper

groups:
  stack-2: ["*-stack", "*-no-commonsense", "*-one-relation", "*-btsort"]
  stack-3: ["*-stack", "*-no-commonsense"]
  stack-ablations: [nips-stack, nips-no-global, nips-more-relations, "nips-*bert*"]
  concepts-1: ["bert-gen-*", "bart-base-*", "t5-*", "bart-large-[opr]*", "bart-large-*-planned", "bart-large-*-random"]
  concepts-2: ["bart-large-example-*"]
  concepts-4: ["gpt2-*"]
  concepts-6: [bart-large-spaces, bart-large-commas, bart-large-example-planned]

sources:  # Where no checksum is known, `download` prints the one that it gets.
  nips: {path: data/none, downloads: [
    {url: "https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/train.lower", sha256: d42582368635d0fb423738530c86e7d11e633b191dae5aa380b15e65427124e1},
    {url: "https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/val.lower", sha256: ce8f232bb4a5becfefab728de6b1f8f20a8d1bc19142335c9e55da7344155401},
    {url: "https://raw.githubusercontent.com/DeepLearnXMU/NSEG/5e6d623e333766e88c15dc6fa7236bac81d987ea/nips/test.lower", sha256: c5dfd0728055e738fab11c7915a3498063b8e7dd67c97ccaf75318937f2fc3a0}]}
  aan: {path: data/none, downloads: [{url: "https://raw.githubusercontent.com/EagleW/ACL_titles_abstracts_dataset/9edf1056f2af4d3e2b7be16bbd7054807aa5515f/acl_titles_and_abstracts.txt", git_blob: 7af934d491ec660dfe7b533b8feaeac4bdd25469}]}
  nsf: {path: data/none, downloads: [
    {url: "https://archive.ics.uci.edu/ml/machine-learning-databases/nsfabs-mld/Part1.zip"},
    {url: "https://archive.ics.uci.edu/ml/machine-learning-databases/nsfabs-mld/Part2.zip"},
    {url: "https://archive.ics.uci.edu/ml/machine-learning-databases/nsfabs-mld/Part3.zip"}]}
  sind: {path: data/none, downloads: [
    {url: "https://raw.githubusercontent.com/steven640pixel/nonautoregressive-sentence-ordering/fdf3173711b4ebfb53a60337d2f058b9e68b67d9/transformers_step/data/sind/train.tsv", git_blob: e489400f6bca327cf114b47efc9b3e66450e83bc},
    {url: "https://raw.githubusercontent.com/steven640pixel/nonautoregressive-sentence-ordering/fdf3173711b4ebfb53a60337d2f058b9e68b67d9/transformers_step/data/sind/dev.tsv", sha256: 12da6bc53af95a231034ea158fa2c7778a9900ac3ec335d97810d276d8d09701},
    {url: "https://raw.githubusercontent.com/steven640pixel/nonautoregressive-sentence-ordering/fdf3173711b4ebfb53a60337d2f058b9e68b67d9/transformers_step/data/sind/test.tsv", sha256: 31796da0e61fdf43229e0300be19f6810f68d77bbaaeb627adcc41be645d7b09}]}
  roc: {path: data/none, downloads: [
    {url: "https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/train.tsv", git_blob: ba1d659598ba7a0e7b8e3e9ffe64f5a5c27e85a7},
    {url: "https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/valid.tsv", sha256: 2b6bfe3cf471a41ec84ecace9c0277591f0cf69f3cc590bb5a3a6e0b3b89a4ae},
    {url: "https://raw.githubusercontent.com/declare-lab/sentence-ordering/c6524778f60b7093166b3cf5f003b655becef498/data/roc/test.tsv", sha256: 258c44ccafeead151abd5834c590afea6a9879443bb46b9c967791bd5e37928b}]}
  comet: {path: data/none, downloads: [{url: "https://storage.googleapis.com/ai2-mosaic-public/projects/mosaic-kgs/comet-atomic_2020_BART.zip"}]}
  commongen: {path: data/none, downloads: [
    {url: "https://raw.githubusercontent.com/TianhuiZhang/concept_ordering/d067dba2e2a7b04603c64eceb61320c95083e49e/commongen/train/src.txt", sha256: cb73e6e8917631b557b8806930874eec97dcadedd3b828b2337c60e37f0806a7},
    {url: "https://raw.githubusercontent.com/TianhuiZhang/concept_ordering/d067dba2e2a7b04603c64eceb61320c95083e49e/commongen/train/tgt.txt", sha256: 4a9582745b70481ff4775c10167ca0a35887518106160eca26755d15a73a1b29},
    {url: "https://raw.githubusercontent.com/INK-USC/CommonGen/f5a4d0140876cf862cb41ffc9aefa834d0d6d0f7/dataset/final_data/commongen/commongen.dev.src_alpha.txt", sha256: d0a4faeced8af82ad6918ee5b6dc6235c87792403926af5a42b0cbf1fa41bc20},
    {url: "https://raw.githubusercontent.com/INK-USC/CommonGen/f5a4d0140876cf862cb41ffc9aefa834d0d6d0f7/dataset/final_data/commongen/commongen.dev.tgt.txt", sha256: 8e88da53f6ca3ce372ac33bae60c022617ee9a67d841420c330ae2f3fd0895bd},
    {url: "https://raw.githubusercontent.com/INK-USC/CommonGen/f5a4d0140876cf862cb41ffc9aefa834d0d6d0f7/dataset/final_data/commongen/commongen.test.src_alpha.txt", sha256: fc1fb351c73951649d314c106dcb3ba914eb4026683fa7d866377c56f30e7184}]}
  conceptnet: {path: data/none, downloads: [{url: "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz", sha256: accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e}]}

models:
  comet: {path: data/sources/comet}
  deberta-base: {path: data/none, hub: microsoft/deberta-base}
  roberta-base: {path: data/none, hub: FacebookAI/roberta-base, revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b, sha256: 5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81}
  roberta-large: {path: data/none, hub: FacebookAI/roberta-large, revision: 722cf37b1afa9454edce342e7895e588b6ff1d59, sha256: 047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38}
  bert-base-uncased: &uncased {path: data/none, hub: google-bert/bert-base-uncased, revision: 86b5e0934494bd15c9632b12f734a8a67f723594, sha256: 68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3}
  albert-base: {path: data/none, hub: albert/albert-base-v2, revision: 8e2f239c5f8a2c0f253781ca60135db913e5c80c, sha256: d24c30ec641e40087eed68adf958afe2dab0432790ec3ffa88b31ce773ae33eb}
  bert-base: {<<: *uncased}
  bart-base: {path: data/none, hub: facebook/bart-base, revision: aadd2ab0ae0c8268c7c9693540e9904811f36177, sha256: 1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b}
  bart-large: {path: data/none, hub: facebook/bart-large}
  t5-base: {path: data/none, hub: google-t5/t5-base, revision: a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1, sha256: a90903540cc02cbeb7ff9f823f1a80eb778c7e22426a0e620b01c77a5ec8f5b4}
  t5-large: {path: data/none, hub: google-t5/t5-large, revision: 150ebc2c4b72291e770f58e6057481c8d2ed331a, sha256: bb566a699a6939ffa2ac2fa7eb26fd02b13d4d14956186d7af1e46ce19c67d32}
  gpt2: {path: data/none, hub: openai-community/gpt2, revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e, sha256: 248dfc3911869ec493c76e65bf2fcf7f615828b0254c12b473182f0f81d3a707}

corpora:  # AAN's public file has no split, so its shares give the paper's proportions.
  nips: {source: nips, train: train.lower, valid: val.lower, test: test.lower, published: {train: 2448, valid: 409, test: 402}}
  aan: {source: aan, form: aan, valid: 0.101, test: 0.216, published: {train: 8569, valid: 962, test: 2626}}
  nsf: {source: nsf, form: nsf, train: "**/awards_199?", valid: "**/awards_2000", test: "**/awards_200[1-3]", max_sentences: 40, published: {train: 96017, valid: 10185, test: 21573}}
  sind: {source: sind, train: train.tsv, valid: dev.tsv, test: test.tsv, published: {train: 40155, valid: 4990, test: 5055}}
  roc: {source: roc, train: train.tsv, valid: valid.tsv, test: test.tsv, published: {train: 78529, valid: 9816, test: 9816}}

embeddings:
  nips-past: &past {corpus: nips, node: past, model: comet, precision: auto, batch_tokens: 16384}
  nips-future: &future {<<: *past, node: future}
  # Section 5.10's causes, desires, requires and as-a-result, by their names in ATOMIC 2020.
  nips-more-past: {<<: *past, relations: [isAfter, xNeed, xIntent]}
  nips-more-future: {<<: *future, relations: [isBefore, Causes, xEffect]}
  # For our recipe. NSF has none: its token states would take over 60 GB.
  nips-tokens: &tokens {<<: *past, node: sentence, model: roberta-large, layers: [8, 12, 16], pooling: mean, keep_tokens: true}
  aan-past: {<<: *past, corpus: aan}
  aan-future: {<<: *future, corpus: aan}
  aan-tokens: {<<: *tokens, corpus: aan}
  nsf-past: {<<: *past, corpus: nsf}
  nsf-future: {<<: *future, corpus: nsf}
  sind-past: {<<: *past, corpus: sind}
  sind-future: {<<: *future, corpus: sind}
  sind-tokens: {<<: *tokens, corpus: sind}
  roc-past: {<<: *past, corpus: roc}
  roc-future: {<<: *future, corpus: roc}
  roc-tokens: {<<: *tokens, corpus: roc}

orderers:
  # Table 2, with section 4.3's settings, and B-TSort with its authors'.
  nips-no-commonsense: &stack {corpus: nips, method: stack, embeddings: &nothing {sentence: none, past: none, future: none, global: none}, encoders: {sentence: deberta-base, global: roberta-base}, tuning: {layers: all, learning_rate: 1.0e-6}, training: {epochs: 10, batch_size: 8, learning_rate: 1.0e-4, precision: auto}}
  nips-stack: &nips {<<: *stack, embeddings: {<<: *nothing, past: nips-past, future: nips-future}}
  nips-one-relation: {<<: *nips, network: &one {one_commonsense_relation: true}}
  nips-btsort: &btsort {<<: *stack, method: btsort, encoders: {sentence: bert-base-uncased, global: none}, tuning: {layers: all, learning_rate: 5.0e-5}, network: {dropout: 0.1}, training: {epochs: 3, batch_size: 2, learning_rate: 5.0e-5, schedule: linear, warmup: 0.06, clip: 1.0, precision: auto}}
  aan-stack: &aan {<<: *stack, corpus: aan, embeddings: {<<: *nothing, past: aan-past, future: aan-future}}
  aan-btsort: {<<: *btsort, corpus: aan}
  aan-one-relation: {<<: *aan, network: *one}
  aan-no-commonsense: {<<: *aan, embeddings: *nothing}
  nsf-stack: &nsf {<<: *stack, corpus: nsf, embeddings: {<<: *nothing, past: nsf-past, future: nsf-future}}
  nsf-btsort: {<<: *btsort, corpus: nsf}
  nsf-one-relation: {<<: *nsf, network: *one}
  nsf-no-commonsense: {<<: *nsf, embeddings: *nothing}
  sind-stack: &sind {<<: *stack, corpus: sind, embeddings: {<<: *nothing, past: sind-past, future: sind-future}}
  sind-btsort: {<<: *btsort, corpus: sind}
  sind-one-relation: {<<: *sind, network: *one}
  sind-no-commonsense: {<<: *sind, embeddings: *nothing}
  roc-stack: &roc {<<: *stack, corpus: roc, embeddings: {<<: *nothing, past: roc-past, future: roc-future}}
  roc-btsort: {<<: *btsort, corpus: roc}
  roc-one-relation: {<<: *roc, network: *one}
  roc-no-commonsense: {<<: *roc, embeddings: *nothing}
  # Sections 5.5 and 5.10.
  nips-no-global: {<<: *nips, encoders: {sentence: deberta-base, global: none}}
  nips-more-relations: {<<: *nips, embeddings: {<<: *nothing, past: nips-more-past, future: nips-more-future}}
  nips-roberta: {<<: *nips, encoders: {sentence: roberta-base, global: roberta-base}}
  nips-bert: {<<: *nips, encoders: {sentence: bert-base-uncased, global: roberta-base}}
  nips-albert: {<<: *nips, encoders: {sentence: albert-base, global: roberta-base}}
  # Ours.
  nips-crossread: &crossread {corpus: nips, method: crossread, embeddings: {<<: *nothing, sentence: nips-tokens}, encoders: {sentence: none, global: none}, network: {hidden: 256, dropout: 0.25, standardise: true, members: 4}, training: {epochs: 8, batch_size: 32, learning_rate: 2.0e-3, weight_decay: 0.1, schedule: linear, warmup: 0.06, clip: 1.0}}
  aan-crossread: {<<: *crossread, corpus: aan, embeddings: {<<: *nothing, sentence: aan-tokens}}
  sind-crossread: {<<: *crossread, corpus: sind, embeddings: {<<: *nothing, sentence: sind-tokens}}
  roc-crossread: {<<: *crossread, corpus: roc, embeddings: {<<: *nothing, sentence: roc-tokens}}

orderings: {
  nips-stack: {orderer: nips-stack}, nips-no-commonsense: {orderer: nips-no-commonsense}, nips-one-relation: {orderer: nips-one-relation}, nips-btsort: {orderer: nips-btsort},
  aan-stack: {orderer: aan-stack}, aan-no-commonsense: {orderer: aan-no-commonsense}, aan-one-relation: {orderer: aan-one-relation}, aan-btsort: {orderer: aan-btsort},
  nsf-stack: {orderer: nsf-stack}, nsf-no-commonsense: {orderer: nsf-no-commonsense}, nsf-one-relation: {orderer: nsf-one-relation}, nsf-btsort: {orderer: nsf-btsort},
  sind-stack: {orderer: sind-stack}, sind-no-commonsense: {orderer: sind-no-commonsense}, sind-one-relation: {orderer: sind-one-relation}, sind-btsort: {orderer: sind-btsort},
  roc-stack: {orderer: roc-stack}, roc-no-commonsense: {orderer: roc-no-commonsense}, roc-one-relation: {orderer: roc-one-relation}, roc-btsort: {orderer: roc-btsort},
  nips-no-global: {orderer: nips-no-global}, nips-more-relations: {orderer: nips-more-relations},
  nips-roberta: {orderer: nips-roberta}, nips-bert: {orderer: nips-bert}, nips-albert: {orderer: nips-albert},
  nips-crossread: {orderer: nips-crossread, decoder: best}, aan-crossread: {orderer: aan-crossread, decoder: best},
  sind-crossread: {orderer: sind-crossread, decoder: best}, roc-crossread: {orderer: roc-crossread, decoder: best}}

concept_sets:  # The authors' own training files, and the release whose order is their Original.
  commongen: {source: commongen, train: [src.txt, tgt.txt], valid: 1000, test: [commongen.dev.src_alpha.txt, commongen.dev.tgt.txt], submission: commongen.test.src_alpha.txt}
graphs: {conceptnet: {source: conceptnet}}
walks: {commongen: {graph: conceptnet, sets: commongen, per_concept: 2000, length: 5}}

plans:
  original: &plan {sets: commongen, strategy: original, walks: none, generation: none}
  random: {<<: *plan, strategy: random}
  probabilistic: {<<: *plan, strategy: probabilistic, walks: commongen}
  example: {<<: *plan, strategy: example}
  learned: {<<: *plan, strategy: learned, walks: commongen}
  from-bert-gen: &from {<<: *plan, strategy: generated, generation: bert-gen-original}
  from-bart-base: {<<: *from, generation: bart-base-original}
  from-t5-base: {<<: *from, generation: t5-base-original}
  from-bart-large: {<<: *from, generation: bart-large-original}
  from-t5-large: {<<: *from, generation: t5-large-original}

generators:
  # Table 7's batch sizes and rates. It has no Original column, which takes Random's here.
  gpt2-original: &gpt2 {sets: commongen, plan: original, model: gpt2, kind: causal, format: prompt, stand_in_for: GPT-3, training: &training {epochs: 20, patience: 3, validations: 2, batch_size: 128, accumulation: 4, learning_rate: 5.0e-5, clip: 1.0, precision: auto}}
  gpt2-example: {<<: *gpt2, plan: example}
  bert-gen-original: &bert {sets: commongen, plan: original, model: bert-base, kind: bert-gen-masked, format: spaces, training: {<<: *training, batch_size: 64, accumulation: 2, warmup: 500}}
  bert-gen-random: {<<: *bert, plan: random}
  bert-gen-probabilistic: {<<: *bert, plan: probabilistic}
  bert-gen-example: {<<: *bert, plan: example, format: token}
  bart-base-original: &bart {sets: commongen, plan: original, model: bart-base, format: spaces, training: &bart-training {<<: *training, epochs: 5, schedule: linear, weight_decay: 0.01, batch_size: 256, learning_rate: 3.0e-5}}
  bart-base-random: {<<: *bart, plan: random}
  bart-base-probabilistic: {<<: *bart, plan: probabilistic, training: {<<: *bart-training, batch_size: 192, accumulation: 3, learning_rate: 5.0e-5}}
  bart-base-example: {<<: *bart, plan: example, format: token, training: {<<: *bart-training, batch_size: 384, accumulation: 6}}
  bart-large-original: &bart-large {<<: *bart, model: bart-large, training: {<<: *bart-training, batch_size: 384}}
  bart-large-random: {<<: *bart-large, plan: random}
  bart-large-probabilistic: {<<: *bart-large, plan: probabilistic, training: {<<: *bart-training, learning_rate: 2.0e-5}}
  bart-large-spaces: &spaces {<<: *bart, model: bart-large, plan: example}
  bart-large-commas: {<<: *spaces, format: commas}
  bart-large-example: {<<: *spaces, format: token}
  t5-base-original: &t5 {<<: *bart, model: t5-base, prompt: "generate a sentence with these concepts: {}", training: &t5-training {<<: *training, batch_size: 256, warmup: 400}}
  t5-base-random: {<<: *t5, plan: random}
  t5-base-example: {<<: *t5, plan: example, format: token}
  t5-base-probabilistic: {<<: *t5, plan: probabilistic, training: {<<: *t5-training, batch_size: 192, accumulation: 3}}
  t5-large-original: &t5-large {<<: *t5, model: t5-large, training: {<<: *t5-training, batch_size: 128, learning_rate: 2.0e-5}}
  t5-large-random: {<<: *t5-large, plan: random}
  t5-large-probabilistic: {<<: *t5-large, plan: probabilistic, training: {<<: *t5-training, learning_rate: 2.0e-5}}
  t5-large-example: {<<: *t5-large, plan: example, format: token, training: {<<: *t5-training, learning_rate: 3.0e-5}}
  # Ours: one model that both plans and realises.
  best: {<<: *spaces, examples: {tidy: true, unordered: 0.5}, training: {<<: *training, accumulation: 2, learning_rate: 3.0e-5, epochs: 5, schedule: linear, warmup: 0.06}}

generations:
  # Table 1. An Example row comes twice: in two passes, as its figures were made (-planned),
  # and from a random order, as section 3.2 describes it (-random).
  bert-gen-original: &run {sets: commongen, generator: bert-gen-original, plan: original, beams: 5, batch_size: 128, coco: [meteor, spice]}
  bert-gen-random: {<<: *run, generator: bert-gen-random, plan: random}
  bert-gen-probabilistic: {<<: *run, generator: bert-gen-probabilistic, plan: probabilistic}
  bert-gen-example-planned: {<<: *run, generator: bert-gen-example, plan: from-bart-large}
  bert-gen-example-random: {<<: *run, generator: bert-gen-example, plan: random}
  bart-base-original: {<<: *run, generator: bart-base-original, plan: original}
  bart-base-random: {<<: *run, generator: bart-base-random, plan: random}
  bart-base-probabilistic: {<<: *run, generator: bart-base-probabilistic, plan: probabilistic}
  bart-base-example-planned: {<<: *run, generator: bart-base-example, plan: from-bart-large}
  bart-base-example-random: {<<: *run, generator: bart-base-example, plan: random}
  t5-base-original: {<<: *run, generator: t5-base-original, plan: original}
  t5-base-random: {<<: *run, generator: t5-base-random, plan: random}
  t5-base-probabilistic: {<<: *run, generator: t5-base-probabilistic, plan: probabilistic}
  t5-base-example-planned: {<<: *run, generator: t5-base-example, plan: from-bart-large}
  t5-base-example-random: {<<: *run, generator: t5-base-example, plan: random}
  bart-large-original: {<<: *run, generator: bart-large-original, plan: original}
  bart-large-random: {<<: *run, generator: bart-large-random, plan: random}
  bart-large-probabilistic: {<<: *run, generator: bart-large-probabilistic, plan: probabilistic}
  bart-large-example-planned: {<<: *run, generator: bart-large-example, plan: from-bart-large}
  bart-large-example-random: {<<: *run, generator: bart-large-example, plan: random}
  t5-large-original: {<<: *run, generator: t5-large-original, plan: original}
  t5-large-random: {<<: *run, generator: t5-large-random, plan: random}
  t5-large-probabilistic: {<<: *run, generator: t5-large-probabilistic, plan: probabilistic}
  t5-large-example-planned: {<<: *run, generator: t5-large-example, plan: from-bart-large}
  t5-large-example-random: {<<: *run, generator: t5-large-example, plan: random}
  # The rest of Table 2.
  bart-large-example-original: &example {<<: *run, generator: bart-large-example}
  bart-large-example-oracle: {<<: *example, plan: example}
  bart-large-example-probabilistic: {<<: *example, plan: probabilistic}
  bart-large-example-learned: {<<: *example, plan: learned}
  bart-large-example-from-bert-gen: {<<: *example, plan: from-bert-gen}
  bart-large-example-from-bart-base: {<<: *example, plan: from-bart-base}
  bart-large-example-from-t5-base: {<<: *example, plan: from-t5-base}
  bart-large-example-from-t5-large: {<<: *example, plan: from-t5-large}
  # Tables 6 and 4. Babbage and Curie are retired. For Turbo's row, see `kind: endpoint` in docs/concepts.md.
  bart-large-spaces: {<<: *run, generator: bart-large-spaces, plan: from-bart-large}
  bart-large-commas: {<<: *run, generator: bart-large-commas, plan: from-bart-large}
  gpt2-original: {<<: *run, generator: gpt2-original}
  gpt2-example: {<<: *run, generator: gpt2-example, plan: from-bart-large}
  best: {<<: *run, generator: best, plan: learned, search: {drafts: 10, plans: 4}, guarantee: true}
