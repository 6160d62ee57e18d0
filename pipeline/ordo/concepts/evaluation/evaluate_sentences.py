"""Score a generation's sentences, and write them in CommonGen's line-by-line form."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.concepts.evaluation.metrics import score_text
from ordo.concepts.evaluation.statistics import Scores, mean, tau
from ordo.concepts.evaluation.stored import Case, write_cases, write_scores
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import Output, read_generation_card, read_outputs
from ordo.concepts.sets.stored import WRITTEN, ConceptSet, read_sets
from ordo.training.curves import read_curve, write_curve

logger = logging.getLogger(__name__)


def score_generation(
    settings: GenerationSettings, sets_folder: Path, generation: Path, folder: Path
) -> None:
    sets = {split: read_sets(sets_folder, split) for split in WRITTEN}
    outputs = {split: read_outputs(generation, split) for split in WRITTEN}
    valid = _score(sets["valid"], outputs["valid"], [])
    test = _score(sets["test"], outputs["test"], settings.coco)
    for name in test.reasons.keys() & settings.coco:
        logger.warning("no %s: %s", name, test.reasons[name])
    card = read_generation_card(generation)
    write_scores(folder, valid, test, sets, oracle=card.oracle, notes=card.notes)
    per_set = (test.measures[name].per_set for name in ("tau", "cider"))
    scored = zip(sets["test"], outputs["test"], *per_set, strict=True)
    cases = (Case(x.concepts, _plan(y), y.sentence, x.references, *both) for x, y, *both in scored)
    write_cases(folder, cases)
    lines = {split: _lines(sets[split], outputs[split]) for split in WRITTEN}
    files = {split: lines[split] for split in ("test", "submission")}
    both = sorted(lines["valid"] + lines["test"])
    if [row for row, _ in both] == list(range(len(both))):  # They are the two parts of one file.
        files["whole"] = both
    for name, found in files.items():
        if found:
            write_text(folder / f"{name}.txt", "".join(f"{line}\n" for _, line in found))
    if curve := read_curve(generation):
        write_curve(folder, curve)


def _lines(sets: Sequence[ConceptSet], outputs: Sequence[Output]) -> list[tuple[int, str]]:
    pairs = zip(sets, outputs, strict=True)
    return sorted((row, output.sentence) for each, output in pairs for row in each.rows)


def _score(sets: Sequence[ConceptSet], outputs: Sequence[Output], coco: Sequence[str]) -> Scores:
    lines = [[output] * len(each.references) for each, output in zip(sets, outputs, strict=True)]
    text = score_text(sets, [[output.sentence for output in group] for group in lines], coco)
    free = [list(map(_free_coverage, group)) for group in lines]
    constrained = [[output.candidates[0].constrained] for output in outputs]
    return text.add(
        plan_tau=tau(sets, list(map(_plan, outputs))),
        free_coverage=mean(free, 100, "coverage before decoding under constraints"),
        constrained=mean(constrained, 100, "share of sets decoded under constraints"),
    )


def _plan(output: Output) -> list[str]:
    return output.candidates[0].plan or output.order


def _free_coverage(output: Output) -> float:
    return next((each.coverage for each in output.candidates if not each.constrained), 0.0)
