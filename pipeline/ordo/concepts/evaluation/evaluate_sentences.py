"""Score a run's sentences, and write them in CommonGen's line-by-line form."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.artifacts.splits import HELD_OUT
from ordo.concepts.evaluation.metrics import score_text
from ordo.concepts.evaluation.statistics import SplitScores, mean, tau
from ordo.concepts.evaluation.stored import Case, write_cases, write_scores
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import Ranking, read_generation_card, read_rankings
from ordo.concepts.sets.stored import WRITTEN, ConceptSet, read_sets
from ordo.concepts.words.alignment import completed, mentioned
from ordo.training.curves import read_curve, write_curve

Splits = Mapping[str, Sequence[ConceptSet]]
Sentences = Mapping[str, Sequence[Sequence[str]]]
"""For each split and set, a sentence for each of the set's rows."""

logger = logging.getLogger(__name__)


def score_generation(
    settings: GenerationSettings, sets_folder: Path, generation: Path, folder: Path
) -> None:
    """Store the run of one of Ordo's generators, whose plans and candidates are measured too."""
    sets = {split: read_sets(sets_folder, split) for split in WRITTEN}
    rankings = {split: read_rankings(generation, split) for split in WRITTEN}
    sentences = {
        split: [
            [ranking.sentence] * len(concept_set.rows)
            for concept_set, ranking in zip(sets[split], rankings[split], strict=True)
        ]
        for split in WRITTEN
    }
    scores = _score(sets, sentences, settings.coco)
    for split in HELD_OUT:
        _add_decoding_measures(scores[split], sets[split], rankings[split])
    card = read_generation_card(generation)
    plans = list(map(_plan, rankings["test"]))
    _store(folder, sets, sentences, scores, plans, oracle=card.oracle, notes=card.notes)
    curve = read_curve(generation)
    if curve:
        write_curve(folder, curve)


def score_written(
    sets: Splits, sentences: Sentences, coco: Sequence[str], notes: list[str], folder: Path
) -> None:
    """Store the run of any other system. `sentences` may have only the test split."""
    orders = [
        completed(mentioned(concept_set.concepts, lines[0]), concept_set.concepts)
        for concept_set, lines in zip(sets["test"], sentences["test"], strict=True)
    ]
    scores = _score(sets, sentences, coco)
    _store(folder, sets, sentences, scores, orders, oracle=False, notes=notes)


def are_one_file(valid: Sequence[ConceptSet], test: Sequence[ConceptSet]) -> bool:
    """Return whether the two splits are the two parts of one file."""
    rows = sorted(row for concept_set in [*valid, *test] for row in concept_set.rows)
    return rows == list(range(len(rows)))


def _score(sets: Splits, sentences: Sentences, coco: Sequence[str]) -> dict[str, SplitScores]:
    scores = {"test": score_text(sets["test"], sentences["test"], coco)}
    for name in scores["test"].reasons.keys() & coco:
        logger.warning("no %s: %s", name, scores["test"].reasons[name])
    if "valid" in sentences:
        scores["valid"] = score_text(sets["valid"], sentences["valid"])
    return scores


def _store(
    folder: Path,
    sets: Splits,
    sentences: Sentences,
    scores: Mapping[str, SplitScores],
    plans: Sequence[list[str]],
    **card_fields: object,
) -> None:
    test = scores["test"]
    write_scores(folder, scores.get("valid"), test, sets, **card_fields)
    taus = test.measures["tau"].per_set
    ciders = test.measures["cider"].per_set
    cases = (
        Case(concept_set.concepts, plan, lines[0], concept_set.references, set_tau, set_cider)
        for concept_set, plan, lines, set_tau, set_cider in zip(
            sets["test"], plans, sentences["test"], taus, ciders, strict=True
        )
    )
    write_cases(folder, cases)
    _write_line_files(folder, sets, sentences)


def _write_line_files(folder: Path, sets: Splits, sentences: Sentences) -> None:
    """Write a sentence for each line of the input files, as CommonGen's scripts take them."""
    files: dict[str, list[tuple[int, str]]] = {split: [] for split in sentences}
    for split in sentences:
        for concept_set, lines in zip(sets[split], sentences[split], strict=True):
            files[split] += zip(concept_set.rows, lines, strict=True)
    valid = files.pop("valid", None)
    if valid is not None and are_one_file(sets["valid"], sets["test"]):
        files["whole"] = valid + files["test"]
    for name, numbered in files.items():
        if numbered:
            write_text(folder / f"{name}.txt", "".join(f"{line}\n" for _, line in sorted(numbered)))


def _add_decoding_measures(
    scores: SplitScores, sets: Sequence[ConceptSet], rankings: Sequence[Ranking]
) -> None:
    free_coverages = [
        [_free_coverage(ranking)] * len(concept_set.references)
        for concept_set, ranking in zip(sets, rankings, strict=True)
    ]
    constrained = [[ranking.candidates[0].constrained] for ranking in rankings]
    scores.add(
        plan_tau=tau(sets, list(map(_plan, rankings))),
        free_coverage=mean(free_coverages, 100, "coverage before decoding under constraints"),
        constrained=mean(constrained, 100, "share of sets decoded under constraints"),
    )


def _plan(ranking: Ranking) -> list[str]:
    """Return the order that the generator was given or, if it was given the set, that it chose."""
    return ranking.candidates[0].plan or ranking.order


def _free_coverage(ranking: Ranking) -> float:
    free = (candidate for candidate in ranking.candidates if not candidate.constrained)
    return next((candidate.coverage for candidate in free), 0.0)
