"""Build a system, fit it and collect its answers, so that a run that was stopped goes on."""

import json
import logging
import pickle
import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ordo.artifacts.atomic import new_file
from ordo.artifacts.digests import digest
from ordo.systems.answers import Answer, Asker, blaming
from ordo.systems.load import load_class
from ordo.systems.settings import Decoder, SystemSettings

LONG_FIT_SECONDS = 60.0
"""A system that took longer to fit is kept until its run ends."""

PREDICTIONS = "predictions: Scored from a file that Ordo did not make."
OTHER_MODEL = "other model: Trained elsewhere, perhaps on this data. Its card says on what."
"""The notes that go with a run of predictions, and with one of a ready or exported model."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    """All that a system is asked in one run."""

    methods: Sequence[str]
    """The names of the methods that can answer."""
    item: str
    """What one question is called in messages: a document or a set."""
    questions: Mapping[str, Sequence[Sequence[str]]]
    """For each split, the shuffled items of each question."""
    examples: Callable[[str], Sequence[Sequence[str]]]
    """Reads the examples of `train` or `valid`, for a system that has `fit`."""
    decoder: Decoder = "best"


def build_class(settings: SystemSettings, name: str) -> Any:
    """Import an entry's class, and call it with the entry's `settings`."""
    system_class = load_class(Path(settings.path), str(settings.class_), name)
    with blaming(name, f"in {settings.class_}()"):
        return system_class(**settings.settings)


def run_system(
    build: Callable[[], Any], name: str, task: Task, progress: Path, seed: int = 0
) -> dict[str, list[Answer]]:
    """Return each split's answers.

    The folder `progress` gets each answer as it comes. The caller names it after all that decides
    the answers, and removes it when the run is stored.
    """
    _seed(seed)
    asker = Asker(build(), name, task.methods, task.decoder)
    if asker.trainable:
        _fit(asker, task, progress / "fitted.pickle")
    progress.mkdir(parents=True, exist_ok=True)
    return {
        split: _answer(asker, task, split, progress / f"{split}.jsonl", seed)
        for split in task.questions
    }


def _fit(asker: Asker, task: Task, kept: Path) -> None:
    """Fit the system, or take it from the file `kept` if a stopped run left it there."""
    # This machine's own stage wrote the pickle, in a folder that DVC never shares.
    if kept.exists():
        logger.info("%s was fitted before this run stopped", asker.name)
        asker.system = pickle.loads(kept.read_bytes())
        return
    train = task.examples("train")
    valid = task.examples("valid")
    start = time.monotonic()
    asker.fit(train, valid)
    if time.monotonic() - start < LONG_FIT_SECONDS:
        return
    try:
        with new_file(kept) as partial, partial.open("wb") as file:
            pickle.dump(asker.system, file)
    except Exception as error:  # An object can refuse with any type of error.
        logger.warning("if this run stops, %s is fitted again: %s", asker.name, error)


def _answer(asker: Asker, task: Task, split: str, journal: Path, seed: int) -> list[Answer]:
    """Collect a split's answers: those in the journal, and then the rest, which are added to it."""
    questions = task.questions[split]
    batches = asker.batches(len(questions))
    # A line is a batch. The last is cut short if the run was killed while writing it.
    lines = journal.read_bytes().split(b"\n")[:-1] if journal.exists() else []
    answers = [Answer(**fields) for line in lines for fields in json.loads(line)]
    bar = tqdm(desc=split, total=len(questions), initial=len(answers), disable=not questions)
    with journal.open("ab") as file, bar:
        file.truncate(sum(len(line) + 1 for line in lines))
        for batch in batches[len(lines) :]:
            # Each batch has its own seed, so the answers don't depend on where a run was stopped.
            _seed(int(digest(seed, split, batch.start)[:8], 16))
            new_answers = asker.ask(questions, batch, f"{split} {task.item}")
            file.write(json.dumps([asdict(answer) for answer in new_answers]).encode() + b"\n")
            file.flush()
            answers += new_answers
            bar.update(len(new_answers))
    return answers


def _seed(seed: int) -> None:
    """Seed torch too, since the system may import it later."""
    import torch

    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    torch.manual_seed(seed)
