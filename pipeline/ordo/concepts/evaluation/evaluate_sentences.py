"""Score a run's sentences, and write them in CommonGen's line-by-line form."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.artifacts.splits import HELD_OUT
from ordo.concepts.evaluation.metrics import score_text
from ordo.concepts.evaluation.statistics import Scores, mean, tau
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
    outputs = {split: read_rankings(generation, split) for split in WRITTEN}
    sentences = {}
    for split in WRITTEN:
        pairs = zip(sets[split], outputs[split], strict=True)
        sentences[split] = [[output.sentence] * len(one.rows) for one, output in pairs]
    scores = _score(sets, sentences, settings.coco)
    for split in HELD_OUT:
        _add_decoding(scores[split], sets[split], outputs[split])
    card = read_generation_card(generation)
    plans = list(map(_plan, outputs["test"]))
    _store(folder, sets, sentences, scores, plans, oracle=card.oracle, notes=card.notes)
    if curve := read_curve(generation):
        write_curve(folder, curve)


def score_written(
    sets: Splits, sentences: Sentences, coco: Sequence[str], notes: list[str], folder: Path
) -> None:
    """Store the run of any other system. `sentences` may have only the test split."""
    pairs = zip(sets["test"], sentences["test"], strict=True)
    orders = [completed(mentioned(one.concepts, lines[0]), one.concepts) for one, lines in pairs]
    scores = _score(sets, sentences, coco)
    _store(folder, sets, sentences, scores, orders, oracle=False, notes=notes)


def are_one_file(valid: Sequence[ConceptSet], test: Sequence[ConceptSet]) -> bool:
    """Whether the two splits are the two parts of one file."""
    rows = sorted(row for concept_set in [*valid, *test] for row in concept_set.rows)
    return rows == list(range(len(rows)))


def _score(sets: Splits, sentences: Sentences, coco: Sequence[str]) -> dict[str, Scores]:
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
    scores: Mapping[str, Scores],
    plans: Sequence[list[str]],
    **said: object,
) -> None:
    test = scores["test"]
    write_scores(folder, scores.get("valid"), test, sets, **said)
    per_set = (test.measures[name].per_set for name in ("tau", "cider"))
    scored = zip(sets["test"], plans, sentences["test"], *per_set, strict=True)
    cases = (
        Case(one.concepts, plan, written[0], one.references, *both)
        for one, plan, written, *both in scored
    )
    write_cases(folder, cases)
    lines = {split: _lines(sets[split], sentences[split]) for split in sentences}
    files = {split: lines[split] for split in lines if split != "valid"}
    if "valid" in lines and are_one_file(sets["valid"], sets["test"]):
        files["whole"] = sorted(lines["valid"] + lines["test"])
    for name, found in files.items():
        if found:
            write_text(folder / f"{name}.txt", "".join(f"{line}\n" for _, line in found))


def _lines(sets: Sequence[ConceptSet], sentences: Sequence[Sequence[str]]) -> list[tuple[int, str]]:
    pairs = zip(sets, sentences, strict=True)
    return sorted(line for one, written in pairs for line in zip(one.rows, written, strict=True))


def _add_decoding(scores: Scores, sets: Sequence[ConceptSet], outputs: Sequence[Ranking]) -> None:
    pairs = zip(sets, outputs, strict=True)
    free = [[_free_coverage(output)] * len(one.references) for one, output in pairs]
    constrained = [[output.candidates[0].constrained] for output in outputs]
    scores.add(
        plan_tau=tau(sets, list(map(_plan, outputs))),
        free_coverage=mean(free, 100, "coverage before decoding under constraints"),
        constrained=mean(constrained, 100, "share of sets decoded under constraints"),
    )


def _plan(output: Ranking) -> list[str]:
    return output.candidates[0].plan or output.order


def _free_coverage(output: Ranking) -> float:
    return next((each.coverage for each in output.candidates if not each.constrained), 0.0)
