"""Make a run from an entry of `systems` that writes sentences."""

from functools import partial
from pathlib import Path

from ordo.artifacts.atomic import new_folder
from ordo.concepts.evaluation.evaluate_sentences import are_one_file, score_written
from ordo.concepts.evaluation.outside import read_predicted_sentences
from ordo.concepts.sets.stored import WRITTEN, read_sets
from ordo.concepts.systems.questions import as_writer, examples, questions
from ordo.concepts.systems.settings import GenerationSystem
from ordo.systems.answers import WRITE
from ordo.systems.run import OTHER_MODEL, PREDICTIONS, Task, build_class, run_system


def run_generation_system(
    settings: GenerationSystem, name: str, sets: Path, progress: Path, folder: Path
) -> None:
    splits = {split: read_sets(sets, split) for split in WRITTEN}
    path = Path(settings.path)
    if settings.class_ or settings.model or path.is_dir():
        if settings.class_:
            build = partial(build_class, settings, name)
            notes = []
        else:
            build = partial(_load, settings.model or path)
            notes = [OTHER_MODEL]
        asked = {split: questions(split_sets) for split, split_sets in splits.items()}
        task = Task(WRITE, "set", asked, lambda split: examples(read_sets(sets, split)))
        sentences = {}
        for split, answers in run_system(build, name, task, progress, settings.seed).items():
            sentences[split] = [
                [str(answer.sentence)] * len(concept_set.rows)
                for answer, concept_set in zip(answers, splits[split], strict=True)
            ]
    else:
        # Where both were drawn from one file, the predictions may be for all of it.
        held_out = splits["valid"] if are_one_file(splits["valid"], splits["test"]) else []
        sentences = {"test": read_predicted_sentences(path, splits["test"], held_out)}
        notes = [PREDICTIONS]
    with new_folder(folder) as new:
        score_written(splits, sentences, settings.coco, notes, new)


def _load(model: str | Path) -> object:
    from ordo.concepts.generator import Generator

    return as_writer(Generator.load(model))
