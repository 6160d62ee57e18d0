"""Load a command's orderer when it is first needed, and ask it about each document of a job."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ordo.cli.jobs import Job, Layout
from ordo.cli.quick_start import without_garbage_collection
from ordo.errors import OrdoError
from ordo.reading.spans import to_json
from ordo.sentences.documents.entries import DocumentStream, Entry

if TYPE_CHECKING:
    from ordo.sentences.export import OrdererParts
    from ordo.sentences.orderer import Orderer

Prepared = TypeVar("Prepared")


@dataclass
class LazyOrderer:
    """The orderer that a command names. It is found and loaded when it is first needed."""

    name: str | None
    device: str | None = None

    @cached_property
    def parts(self) -> "OrdererParts | None":
        """Where its parts lie, or None for the default, which depends on each text's language."""
        with without_garbage_collection():
            from ordo.cli.runs import find_parts, uses_default

            if self.name is None and uses_default("sentences"):
                return None
            return find_parts(self.name, "sentences")

    @property
    def files(self) -> list[Path]:
        """The files and folders that its answers depend on."""
        from ordo.ready.find import DEFAULTS, OTHER_LANGUAGES, ready_export

        if self.parts:
            return self.parts.files
        return [ready_export(DEFAULTS["sentences"]), ready_export(OTHER_LANGUAGES)]

    @cached_property
    def orderer(self) -> "Orderer":
        for handler in logging.getLogger("ordo").handlers:
            handler.addFilter(_OnlyOnce())
        parts = self.parts
        with without_garbage_collection():
            from ordo.sentences.orderer import Orderer

            return Orderer(parts, self.device)


class _OnlyOnce(logging.Filter):
    """It drops the orderer's repeated warnings, since a command calls that for each document."""

    def __init__(self) -> None:
        super().__init__()
        self._messages: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name != "ordo.sentences.orderer":
            return True
        is_new = record.getMessage() not in self._messages
        self._messages.add(record.getMessage())
        return is_new


def json_line(entry: Entry, **answer: Any) -> str:
    """Write an answer with its document's line and any id, which join it to the input."""
    answer["line"] = entry.line
    if entry.id is not None:
        answer["id"] = entry.id
    return to_json(answer) + "\n"


def answer_documents(
    job: Job,
    documents: DocumentStream,
    model: LazyOrderer,
    prepare: Callable[[Entry], Prepared],
    answer: Callable[[list[tuple[Entry, Prepared]]], Iterable[list[str]]],
    layout: Layout | None,
    largest_batch: int = 1,
) -> None:
    """Run a job over some documents.

    `prepare` sees each document before any model does, and may refuse it as a bad record. `answer`
    takes a batch, and gives one or more texts for each document. With no `layout`, those texts
    replace the documents in the file's own text.
    """

    def tasks() -> Iterator[tuple[int, tuple[Entry, Any]]]:
        for entry in documents.records:
            if not entry.written:
                if layout is None:
                    yield entry.line, (entry, None)
                continue
            try:
                prepared = prepare(entry)
            except OrdoError as error:
                documents.file.bad(OrdoError(f"{entry.place}: {error}"))
                continue
            yield entry.line, (entry, prepared)

    def texts(batch: list[tuple[Entry, Any]]) -> Iterator[str]:
        with_sentences = [(entry, prepared) for entry, prepared in batch if entry.written]
        answers = iter(answer(with_sentences) if with_sentences else [])
        for entry, _ in batch:
            yield from next(answers) if entry.written else [entry.render([])]

    file_layout = Layout(documents.head, documents.between, documents.tail, documents.extension)
    job.run(tasks(), texts, lambda: model.files, layout or file_layout, largest_batch)
