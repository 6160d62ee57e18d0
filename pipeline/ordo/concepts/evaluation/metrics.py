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
from ordo.concepts.evaluation.statistics import METRICS, Measure, Scores, mean, tau
from ordo.concepts.evaluation.tokens import AnyScript, is_english, tokeniser_for
from ordo.concepts.sets.stored import ConceptSet
from ordo.concepts.words.alignment import completed, covered, mentioned

COCO = {"meteor": "METEOR 1.5|coco-caption", "spice": "SPICE 1.0|coco-caption"}

_PROTOCOL = "case kept|first prediction of a set against all its references"


def score_text(
    sets: Sequence[ConceptSet],
    predictions: Sequence[Sequence[str]],
    coco: Sequence[str] = (),
    tokenize: str | None = None,
) -> Scores:
    """`predictions` has, for each set, a sentence for each of its references."""
    tokenised = tokeniser_for([text for each in sets for text in each.references], tokenize)
    tokens = f"{tokenised.description}|{_PROTOCOL}"
    first = [tokenised(group[0]) for group in predictions]
    references = [[tokenised(text) for text in each.references] for each in sets]
    pairs = list(zip(sets, predictions, strict=True))
    measures = _bleu(first, references, tokens) | _rouge(pairs)
    measures["cider"] = mean([[x] for x in cider(first, references)], 10, f"CIDEr-D|{tokens}")
    has_concepts = all(each.concepts for each in sets)
    measures |= _concept_measures(pairs) if has_concepts else {}
    found = Scores(dict.fromkeys(METRICS)).add(**measures)
    scores, reasons = found.scores, found.reasons
    reasons |= {name: "not asked for" for name in COCO if name not in coco}
    for name in coco:
        try:
            scores[name] = coco_score(name, first, references)
            found.variants[name] = f"{COCO[name]}|{tokens}"
        except UnavailableError as error:
            reasons[name] = str(error)
    if not has_concepts:
        reasons |= dict.fromkeys(["coverage", "tau"], "needs the concepts")
    elif not found.measures["tau"].statistics[:, 1].any():
        scores["tau"], reasons["tau"] = None, "no reference has two of its concepts"
    if len(sets) == 1:
        scores["cider"], reasons["cider"] = None, "its weights need more than one concept set"
    return found


def _concept_measures(pairs: Sequence[tuple[ConceptSet, Sequence[str]]]) -> dict[str, Measure]:
    shares = [[len(covered(x.concepts, y)) / len(x.concepts) for y in group] for x, group in pairs]
    variant = "LemmInflect lemmas|Snowball stems for unlisted words|mean over lines"
    orders = [completed(mentioned(x.concepts, group[0]), x.concepts) for x, group in pairs]
    return {"coverage": mean(shares, 100, variant), "tau": tau([x for x, _ in pairs], orders)}


def _bleu(
    predictions: Sequence[str], references: Sequence[Sequence[str]], tokens: str
) -> dict[str, Measure]:
    counter = BLEU(tokenize="none", force=True, effective_order=True)
    counted = (counter.sentence_score(*pair) for pair in zip(predictions, references, strict=True))
    statistics = np.array([[*x.counts, *x.totals, x.sys_len, x.ref_len] for x in counted], float)

    def combine(n: int, sums: Statistics) -> float:
        counts = sums.astype(int).tolist()
        return BLEU.compute_bleu(
            counts[:n], counts[4 : 4 + n], *counts[8:], max_ngram_order=n
        ).score

    variant = f"corpus BLEU|no smoothing|{tokens}"
    return {f"bleu{n}": Measure(statistics, partial(combine, n), variant) for n in (3, 4)}


def _rouge(pairs: Sequence[tuple[ConceptSet, Sequence[str]]]) -> dict[str, Measure]:
    names = ["rouge2", "rougeL"]
    english = RougeScorer(names, use_stemmer=True)
    other = RougeScorer(names, tokenizer=AnyScript(use_stemmer=True))

    def score(reference: str, prediction: str) -> Any:
        return (english if is_english(reference) else other).score(reference, prediction)

    lines = [list(map(score, each.references, group)) for each, group in pairs]
    variant = "rouge-score F|stemmed|each line against its own reference"
    return {
        name: mean([[line[name].fmeasure for line in group] for group in lines], 100, variant)
        for name in names
    }
