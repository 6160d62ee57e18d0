# Rebuilds the ready models from pinned public files.
format: 2
preset: ready

sources:
  written:
    path: data/written/sentences.tsv
    credit: Ordo's own model-written sentences (MIT licence).

models:
  albert: {like: albert-base}

# Sentences

corpora:
  english:
    source: prose
    parts:
      # Stories and abstracts, split as they were for english@1, which training starts from.
      roc: &roc
        train: valid.tsv
        valid: 816
        test: test.tsv
        limit: {train: 5000, valid: 300, test: 2000}
        weight: 2.0
      nips: &nips
        train: train.lower
        valid: val.lower
        test: test.lower
        limit: {train: 1200, valid: 100}
      arxiv:
        train: test.txt
        form: discoeval-position
        valid: 300
        test: 300
        limit: {train: 500, valid: 30, test: 100}
        weight: 0.7
      mid-article: &mid-article
        train: valid.txt
        form: discoeval-coherence
        valid: 300
        test: 400
        limit: {valid: 150}
      # Ordinary prose. Whole articles are held out.
      wikipedia: &wikipedia
        train: "wiki_[0-5]*"
        articles: wikiextractor
        max_sentences: 12
        limit: {train: 4500, valid: 300, test: 400}
      wikipedia-long: &wikipedia-long
        train: "wiki_[6-8]*"
        articles: wikiextractor
        join: 9
        max_sentences: 15
        limit: {train: 500, valid: 50, test: 100}
        weight: 0.5
      squad: &squad {train: test-v1.1.json, articles: squad, max_sentences: 12, outside: true}
      wikinews: &wikinews
        train: "wikinews_*"
        articles: wikinews
        join: 4
        max_sentences: 15
        valid: 100
        test: 100
        weight: 2.0
      newspapers: &newspapers
        train: newstest2019-src.eng.txt
        articles: ntrex
        join: 5
        valid: 50
        test: 120
        weight: 2.0
      textbooks: &textbooks
        train: "m*.md"
        articles: openstax
        max_sentences: 12
        valid: 80
        test: 120
        limit: {train: 1800}
      speeches: &speeches
        train: documents.txt
        articles: state-of-the-union
        max_sentences: 12
        limit: {train: 1000, valid: 50, test: 100}
      books:
        train: "[2-9]*.txt"
        articles: gutenberg
        max_sentences: 10
        limit: {train: 600}
        outside: true
        weight: 0.7
      fables: {train: 11339.txt, articles: gutenberg, max_sentences: 10, outside: true}
      recipes: &recipes
        train: the-boston-cooking-school-cook-book.txt
        articles: gutenberg
        max_sentences: 12
        valid: 100
        test: 150
        weight: 1.5
      old-recipes:
        train: 10136.txt
        articles: beeton
        max_sentences: 12
        limit: {train: 500}
        outside: true
      processes: {train: "grids.*", columns: [sentence_texts], outside: true, weight: 0.7}
  multilingual:
    source: languages
    parts:
      roc: {<<: *roc, limit: {train: 1200, valid: 60, test: 200}, weight: 1.5}
      nips: {train: train.lower, limit: {train: 100}, outside: true}
      squad: {<<: *squad, limit: {train: 700}}
      en:
        train: "wiki_[23][2-8]"
        articles: wikiextractor
        max_sentences: 10
        limit: {train: 2600, valid: 150, test: 50}
      de:
        train: "wiki_[14]*"
        articles: wikiextractor
        max_sentences: 10
        limit: {valid: 150, test: 50}
      zh: {train: DRCD_dev.json, articles: squad, max_sentences: 8, limit: {valid: 40, test: 30}}
      fr: {train: piaf-v1.0.json, articles: squad, max_sentences: 10, limit: {valid: 80, test: 30}}
      vi: {train: wiki_01, articles: wikiextractor, max_sentences: 8, limit: {valid: 60, test: 30}}
      ar: &foreign {train: arcd.json, articles: squad, max_sentences: 8, outside: true}
      he: {<<: *foreign, train: "val*v1.1.json"}
      ja: {<<: *foreign, train: "*-v1.3.json", limit: {train: 900}}
      ko: {<<: *foreign, train: "wiki_[02][05]", articles: wikiextractor, limit: {train: 900}}
      nb: {<<: *foreign, train: "answers_*"}
      pt: {<<: *foreign, train: dataset.json}
      ru: {<<: *foreign, train: "*.txt", articles: paragraphs}
  # The pair reader is slow, so it learns from a part of the same splits and is scored on a part.
  english-large:
    source: prose
    parts:
      roc: {<<: *roc, limit: {train: 2500, valid: 40, test: 100}, weight: 1.0}
      nips: {<<: *nips, limit: {train: 300, valid: 8, test: 25}}
      mid-article: {<<: *mid-article, limit: {valid: 50, test: 45}}
      wikipedia: {<<: *wikipedia, limit: {train: 11000, valid: 160, test: 80}}
      wikipedia-long: {<<: *wikipedia-long, limit: {train: 300, valid: 5, test: 15}, weight: 1.0}
      newspapers: {<<: *newspapers, limit: {valid: 50, test: 70}, weight: 3.0}
      recipes: {<<: *recipes, limit: {train: 800, valid: 20, test: 50}, weight: 1.0}
      speeches: {<<: *speeches, limit: {train: 1200, valid: 40, test: 20}}
      squad: *squad
      wikinews: {<<: *wikinews, outside: true}
      textbooks: {<<: *textbooks, limit: {train: 1800}, outside: true}
  # A kind of text that no model is trained on or chosen with.
  cochrane:
    source: cochrane
    form: prose
    train: val.target
    valid: 30
    test: test.target
    max_sentences: 15
    limit: {test: 200}

embeddings:
  english:
    corpus: english
    node: sentence
    model: roberta-base
    layers: [4, 6, 8]
    pooling: mean
    keep_tokens: true
    normalise: true
  english-large: {like: english, corpus: english-large, held_out_only: true}
  multilingual: {like: english, corpus: multilingual, model: xlm-roberta-base}

orderers:
  english:
    corpus: english
    method: crossread
    start_from: english@1
    embeddings: {sentence: english}
    sample_sentences: 12
    excerpts: 0.35
    network: &network
      hidden: 160
      dropout: 0.25
      standardise: true
      members: 3
      splice: 0.1
      weights: fp16
    training:
      epochs: 4
      batch_size: 64
      learning_rate: 1.5e-3
      weight_decay: 0.1
      schedule: linear
      warmup: 0.06
      clip: 1.0
      sort_by_size: true
  english-large:
    corpus: english-large
    method: reread
    start_from: english-large@1
    embeddings: {sentence: english-large}
    encoders: {sentence: albert}
    sample_pairs: 30000
    series: 0.1
    both_ways: false
    network: *network
    tuning: {layers: 6, learning_rate: 5.0e-4}
    training:
      epochs: 1
      batch_size: 32
      learning_rate: 1.0e-3
      schedule: linear
      warmup: 0.1
      clip: 1.0
      precision: auto
      seed: 1
  multilingual:
    like: english
    corpus: multilingual
    start_from: multilingual@1
    embeddings: {sentence: multilingual}
    network: {splice: 0.15}
    training: {batch_size: 48, learning_rate: 1.3e-3}

orderings:
  english: {orderer: english, decoder: best, coherence: text}
  english-large:
    orderer: english-large
    decoder: consensus
    language_model: smollm2
    coherence: judged
    false_alarms: 0.012
  multilingual: {orderer: multilingual, decoder: best, coherence: text}

systems:
  transfers:
    english-cochrane: {ordering: english, corpus: cochrane}

# Concepts

concept_sets:
  commongen:
    source: commongen
    train: [src.txt, tgt.txt]
    valid: {of_test: 0.3333}
    test: [commongen.dev.src_alpha.txt, commongen.dev.tgt.txt]
  written: {source: written, valid: 32, test: 2}

plans:
  learned: {sets: commongen, strategy: learned}
  listed: {sets: written, strategy: original}

generators:
  writer:
    sets: written
    plan: listed
    model: flan-t5-base
    format: commas
    prompt: "Concepts: {}\n\nWrite a sentence that includes all these words."
    # Only the decoder has these layers, so no gradient goes through the encoder.
    lora: {rank: 8, modules: [EncDecAttention.q, EncDecAttention.v, EncDecAttention.o]}
    # All of it would give every sentence one opening, and lose 1 CIDEr.
    adapter_share: 0.5
    dropout: 0.0
    training:
      epochs: 1
      batch_size: 16
      learning_rate: 1.0e-3
      schedule: linear
      warmup: 0.06
      clip: 1.0
      sort_by_size: true
  writer-large: {like: writer, model: flan-t5-large, examples: {limit: 1200}}

critics:
  sense: {model: flan-t5-base, path: data/written/sense.tsv}
  sense-large: {model: flan-t5-large, path: data/written/sense.tsv}

generations:
  writer:
    sets: commongen
    generator: writer
    plan: learned
    ideas: true
    beams: 3
    margin: 3.0
    length_penalty: 0.0
    language_model: smollm2
    language_weight: 0.8
    critic: sense
    guarantee: true
    tidy: true
    clause_concepts: 6
    weights: fp16
  writer-large:
    like: writer
    generator: writer-large
    critic: sense-large
    beams: 4
    margin: 3.5
    stock_penalty: 1.5
    # Flan-T5 learned captions under the first prompt. This one suits a vocabulary list better.
    second_prompt: "Write a logical example sentence for a school dictionary. It must use all these words: {}."
