# A small prompted model on 50 of ROC's test stories. docs/systems.md says how to serve it.
format: 2
preset: prompted

corpora:
  roc-50: {source: roc-small, train: valid.tsv, valid: 5, test: test.tsv, limit: {test: 50}}

orderers:
  random: {corpus: roc-50, method: random}

orderings:
  random: {orderer: random}

systems:
  orderings:
    smollm2:
      corpus: roc-50
      stand_in_for: a large language model
      prompted:
        url: http://127.0.0.1:8000/v1
        model: HuggingFaceTB/SmolLM2-135M-Instruct
        shots: 2
        max_tokens: 24
    english: {corpus: roc-50, model: english@2}
