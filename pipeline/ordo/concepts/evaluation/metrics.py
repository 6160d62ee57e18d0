"""CommonGen's text metrics under its official protocol, on the papers' scales."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU

from ordo.bootstrap import Statistics
from ordo.concepts.evaluation.cider import cider
from ordo.concepts.evaluation.coco import UnavailableError, coco_score
from ordo.concepts.evaluation.statistics import METRICS, Measure, SplitScores, mean, tau
from ordo.concepts.evaluation.tokens import AnyScriptTokeniser, is_english, tokeniser_for
from ordo.concepts.sets.stored import ConceptSet
from ordo.concepts.words.alignment import completed, covered, mentioned

COCO = {"meteor": "METEOR 1.5|coco-caption", "spice": "SPICE 1.0|coco-caption"}

_PROTOCOL = "case kept|first prediction of a set against all its references"


def score_text(
    sets: Sequence[ConceptSet],
    predictions: Sequence[Sequence[str]],
    coco: Sequence[str] = (),
    tokenize: str | None = None,
) -> SplitScores:
    """Compute Table 1's metrics. `predictions` has a sentence for each reference of each set."""
    all_references = [text for concept_set in sets for text in concept_set.references]
    tokenised = tokeniser_for(all_references, tokenize)
    protocol = f"{tokenised.description}|{_PROTOCOL}"
    firsts = [tokenised(lines[0]) for lines in predictions]
    references = [[tokenised(text) for text in concept_set.references] for concept_set in sets]
    ciders = [[score] for score in cider(firsts, references)]

    result = SplitScores(dict.fromkeys(METRICS))
    result.add(**_bleu(firsts, references, protocol), **_rouge(sets, predictions))
    result.add(cider=mean(ciders, 10, f"CIDEr-D|{protocol}"))
    has_concepts = all(concept_set.concepts for concept_set in sets)
    if has_concepts:
        result.add(**_concept_measures(sets, predictions))
    for name in COCO:
        if name not in coco:
            result.withhold(name, "not asked for")
    for name in coco:
        try:
            result.scores[name] = coco_score(name, firsts, references)
            result.variants[name] = f"{COCO[name]}|{protocol}"
        except UnavailableError as error:
            result.withhold(name, str(error))
    if not has_concepts:
        result.withhold("coverage", "needs the concepts")
        result.withhold("tau", "needs the concepts")
    elif not any(len(order) > 1 for concept_set in sets for order in concept_set.orders):
        result.withhold("tau", "no reference has two of its concepts")
    if len(sets) == 1:
        result.withhold("cider", "its weights need more than one concept set")
    return result


def _concept_measures(
    sets: Sequence[ConceptSet], predictions: Sequence[Sequence[str]]
) -> dict[str, Measure]:
    coverages = []
    orders = []
    for concept_set, lines in zip(sets, predictions, strict=True):
        concepts = concept_set.concepts
        coverages.append([len(covered(concepts, line)) / len(concepts) for line in lines])
        orders.append(completed(mentioned(concepts, lines[0]), concepts))
    variant = "LemmInflect lemmas|Snowball stems for unlisted words|mean over lines"
    return {"coverage": mean(coverages, 100, variant), "tau": tau(sets, orders)}


def _bleu(
    predictions: Sequence[str], references: Sequence[Sequence[str]], protocol: str
) -> dict[str, Measure]:
    counter = BLEU(tokenize="none", force=True, effective_order=True)
    rows = []
    for prediction, texts in zip(predictions, references, strict=True):
        counted = counter.sentence_score(prediction, texts)
        rows.append([*counted.counts, *counted.totals, counted.sys_len, counted.ref_len])
    statistics = np.array(rows, float)

    def corpus_bleu(n: int, sums: Statistics) -> float:
        *ngram_sums, length, reference_length = sums.astype(int).tolist()
        matches = ngram_sums[:n]
        totals = ngram_sums[4 : 4 + n]
        return BLEU.compute_bleu(matches, totals, length, reference_length, max_ngram_order=n).score

    variant = f"corpus BLEU|no smoothing|{protocol}"
    return {f"bleu{n}": Measure(statistics, partial(corpus_bleu, n), variant) for n in (3, 4)}


def _rouge(sets: Sequence[ConceptSet], predictions: Sequence[Sequence[str]]) -> dict[str, Measure]:
    names = ["rouge2", "rougeL"]
    english = RougeScorer(names, use_stemmer=True)
    any_script = RougeScorer(names, tokenizer=AnyScriptTokeniser(use_stemmer=True))

    def score(reference: str, prediction: str) -> Any:
        return (english if is_english(reference) else any_script).score(reference, prediction)

    by_set = [
        list(map(score, concept_set.references, lines))
        for concept_set, lines in zip(sets, predictions, strict=True)
    ]
    variant = "rouge-score F|stemmed|each line against its own reference"
    return {
        name: mean([[line[name].fmeasure for line in lines] for lines in by_set], 100, variant)
        for name in names
    }
