"""A ready or exported model's predictions on the test data, kept so that it answers only once."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.code import code_checksums
from ordo.artifacts.digests import digest, path_digest
from ordo.errors import OrdoError
from ordo.ready.find import local_export, ready_models


def model_folder(name: str) -> Path:
    if folder := local_export(name):
        return folder
    names = ", ".join(ready_models())
    raise OrdoError(f"report.others: {name} is not an exported folder or a ready model ({names})")


def model_orders(name: str, documents: list[list[str]], store: Path) -> list[list[str]]:
    def order(folder: Path, given: list[list[str]]) -> list[list[str]]:
        from ordo.sentences.orderer import Orderer

        return [each.sentences for each in Orderer.load(folder).order_batch(given)]

    # Sorted, so that the gold order does not reach the model.
    return _kept(order, "ordo.sentences.orderer", name, list(map(sorted, documents)), store)


def model_sentences(name: str, sets: list[list[str]], store: Path) -> list[str]:
    def write(folder: Path, given: list[list[str]]) -> list[str]:
        from ordo.concepts.generator import Generator

        return [each.sentence for each in Generator.load(folder).generate_batch(given)]

    return _kept(write, "ordo.concepts.generator", name, sets, store)


def _kept(
    answer: Callable[[Path, list[list[str]]], list[Any]],
    module: str,
    name: str,
    inputs: list[list[str]],
    store: Path,
) -> list[Any]:
    folder = model_folder(name)
    key = digest(path_digest(folder), list(code_checksums(module).values()), inputs)
    if not (path := store / f"{key}.json").exists():
        write_card(path, answers=answer(folder, inputs))
    return read_card(path)["answers"]
