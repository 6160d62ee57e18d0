"""Make a run from an entry of `systems` that orders sentences."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import new_folder
from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.splits import HELD_OUT
from ordo.sentences.corpora.stored import read_documents, read_shuffled
from ordo.sentences.evaluation.measure import measure_orders, write_order_cases
from ordo.sentences.evaluation.outside import GoldDocument, read_predicted_orders
from ordo.sentences.evaluation.stored import OrderCase
from ordo.sentences.export import OrdererParts
from ordo.sentences.systems.prompted import PromptedOrderer
from ordo.sentences.systems.settings import OrderingSystem
from ordo.systems.answers import ORDER, Answer, count_repairs
from ordo.systems.run import OTHER_MODEL, PREDICTIONS, Task, build_class, run_system
from ordo.systems.settings import Decoder

_OUTSIDE_DATA = "outside data:"
"""How a corpus's note on its training split starts. It holds only for what was trained there."""


def run_ordering_system(
    settings: OrderingSystem, name: str, corpus: Path, progress: Path, replies: Path, folder: Path
) -> None:
    """Write a system's run to `folder`.

    The folder `replies` keeps an endpoint's replies, and `progress` the answers so far.
    """
    path = Path(settings.path)
    if settings.class_:
        build = partial(build_class, settings, name)
        notes = _outside_data(corpus / "counts.json")
    elif settings.prompted:
        build = partial(PromptedOrderer, settings.prompted, replies)
        notes = []
    elif settings.model or path.is_dir():
        build = partial(_load, settings.model or path)
        notes = [OTHER_MODEL]
    else:
        _store(corpus, [], _read_file(path, settings, corpus), folder, [PREDICTIONS])
        return
    answers = run_system(build, name, _task(corpus, settings.decoder), progress, settings.seed)
    _store_answers(corpus, answers, folder, notes)


def run_transfer(
    parts: OrdererParts, name: str, corpus: Path, progress: Path, folder: Path
) -> None:
    """Score one run's model on another corpus. Nothing is fitted to that corpus."""
    from ordo.sentences.orderer import Orderer

    answers = run_system(partial(Orderer, parts), name, _task(corpus), progress)
    _store_answers(corpus, answers, folder, _outside_data(parts.run / "scores.json"))


def _outside_data(card: Path) -> list[str]:
    return [note for note in read_card(card)["notes"] if note.startswith(_OUTSIDE_DATA)]


def _load(model: str | Path) -> Any:
    from ordo.sentences.orderer import Orderer

    return Orderer.load(model)


def _task(corpus: Path, decoder: Decoder = "best") -> Task:
    def examples(split: str) -> list[list[str]]:
        return [document.gold for document in read_documents(corpus, split)]

    questions = {str(split): read_shuffled(corpus, split) for split in HELD_OUT}
    return Task(ORDER, "document", questions, examples, decoder)


def _read_file(path: Path, settings: OrderingSystem, corpus: Path) -> list[OrderCase]:
    gold = [
        GoldDocument(document.gold, document.sentences, place=f"{corpus / 'test.parquet'}:{row}")
        for row, document in enumerate(read_documents(corpus, "test"), 1)
    ]
    predicted = read_predicted_orders(path, gold, settings.indices_into)
    pairs = zip(predicted, gold, strict=True)
    return [OrderCase.of(order, document.sentences) for order, document in pairs]


def _store_answers(
    corpus: Path, answers: dict[str, list[Answer]], folder: Path, notes: Sequence[str]
) -> None:
    def cases(split: str) -> list[OrderCase]:
        pairs = zip(read_documents(corpus, split), answers[split], strict=True)
        return [
            OrderCase.of(answer.arranged(document.sentences), document.gold, answer.confidence)
            for document, answer in pairs
        ]

    _store(corpus, cases("valid"), cases("test"), folder, notes, **count_repairs(answers))


def _store(
    corpus: Path,
    valid: Sequence[OrderCase],
    test: Sequence[OrderCase],
    folder: Path,
    notes: Sequence[str],
    **more: object,
) -> None:
    scores = measure_orders(valid, test, read_card(corpus / "counts.json"))
    corpus_notes = [note for note in scores["notes"] if not note.startswith(_OUTSIDE_DATA)]
    scores["notes"] = [*corpus_notes, *notes]
    with new_folder(folder) as unfinished:
        write_card(unfinished / "scores.json", **scores, **more)
        write_order_cases(unfinished, test)
