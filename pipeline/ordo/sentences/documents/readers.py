"""Read a file of documents, whichever form it has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, islice

from ordo.errors import OrdoError
from ordo.reading.forms import MARKDOWN, TEXT, form_of
from ordo.reading.records import read_records
from ordo.reading.spans import Span
from ordo.reading.text import File
from ordo.sentences.documents.entries import (
    DocumentFile,
    DocumentStream,
    Entry,
    Frame,
    Holder,
    NoRoomError,
)
from ordo.sentences.documents.markdown import read_markdown
from ordo.sentences.documents.passages import Passage
from ordo.sentences.documents.plain_text import has_a_document_a_line, read_text
from ordo.sentences.documents.records.readers import documents_in_records
from ordo.sentences.documents.records.roles import knows
from ordo.sentences.documents.releases import RELEASES, is_vist, read_vist
from ordo.sentences.documents.settings import ReadingSettings


def read_document_file(file: File, reading: ReadingSettings, guess: bool = True) -> DocumentFile:
    """Read all of a file's documents, as `open_documents` finds them."""
    return open_documents(file, reading, guess).read()


def open_documents(
    file: File, reading: ReadingSettings, guess: bool = True, questions: bool = True
) -> DocumentStream:
    """Open a file's documents. Where the form allows, each is read only when it is asked for.

    Without `guess`, a field is an answer only if its name says so outright, or `reading` does.
    Without `questions`, the text is no sheet of exercises, whatever its lists look like.
    """
    if reading.form in RELEASES:
        if reading.abbreviations:
            raise OrdoError(f"{file}: the form {reading.form} takes no abbreviations; remove them")
        released = enumerate(RELEASES[reading.form](file.whole()), 1)
        entries = (_released_entry(file, number, sentences) for number, sentences in released)
        return DocumentStream(file, TEXT, entries, ".tsv", is_exact=False)
    if reading.form == "one-document":
        as_lines = reading.model_copy(update={"form": "lines"})
        return _as_one(read_document_file(file.whole(), as_lines, guess))
    if is_vist(file):
        return documents_in_records(file, read_vist(file.whole()), reading, guess)
    form = form_of(file, knows, reading.header, reading.columns, reading.prose is not None)
    if reading.form == "markdown" or (form is MARKDOWN and reading.form != "lines"):
        return read_markdown(file.whole(), reading, questions)
    if form in (TEXT, MARKDOWN) and not has_a_document_a_line(file):
        return read_text(file, reading, questions)
    records = read_records(file, knows, reading.header, reading.columns, form)
    return documents_in_records(file, records, reading, guess)


def _released_entry(file: File, number: int, sentences: Sequence[str]) -> Entry:
    """Make an entry of a public corpus's document, which is written back as a row of TSV."""
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    spans = [(start, start + len(text)) for start, text in zip(starts, sentences, strict=False)]
    passage = Passage("\t".join(sentences), spans, gap="\t")
    return Entry(file, number, passage, [Frame("", (0, 0), "\n")])


@dataclass(frozen=True)
class _Joined(Holder):
    """The sentences of several entries, as one document. Records of one sentence move whole."""

    entries: Sequence[Entry]

    @cached_property
    def texts(self) -> list[str]:
        return [text for entry in self.entries for text in entry.holder.texts]

    def span(self, index: int) -> Span:
        for entry in self.entries:
            if index < len(entry.written):
                return entry.holder.span(index)
            index -= len(entry.written)
        raise IndexError(index)

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        if len(texts) > len(self.texts):
            raise NoRoomError(f"{self.entries[0].file}: one more sentence would need a record")
        entries = self.entries
        if all(len(entry.written) == 1 for entry in entries):
            entries = [entries[index] for index in order]
        remaining = iter(texts)
        bodies = []
        for entry in entries:
            size = len(entry.written)
            bodies += entry.holder.bodies(list(islice(remaining, size)), range(size), copy)
        return bodies


def _as_one(documents: DocumentFile) -> DocumentFile:
    """Join a file's documents into one. If each is a sentence with an id, the ids are labels."""
    entries = documents.entries
    if len(entries) < 2:
        return documents
    first = entries[0]
    holder = _Joined(entries)
    frames = list(chain.from_iterable(entry.frames for entry in entries))
    whole = Entry(
        first.file, first.line, holder, frames, documents.between, entries[-1].before_copy
    )
    ids = list(dict.fromkeys(str(entry.id) for entry in entries if entry.id is not None))
    if len(ids) == len(holder.texts):
        whole.labels = ids
    records = (whole if record is first else record for record in documents.records)
    kept = [record for record in records if record is whole or not record.written]
    return replace(documents, records=kept)
