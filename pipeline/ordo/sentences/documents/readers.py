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
    Documents,
    Entry,
    Frame,
    Holder,
    NoRoomError,
)
from ordo.sentences.documents.lines import has_a_document_a_line, read_text
from ordo.sentences.documents.markdown import read_markdown
from ordo.sentences.documents.passages import Passage
from ordo.sentences.documents.recorded import in_records
from ordo.sentences.documents.releases import RELEASES, is_vist, read_vist
from ordo.sentences.documents.roles import knows
from ordo.sentences.documents.settings import Reading


def read_document_file(file: File, reading: Reading, guess: bool = True) -> DocumentFile:
    return open_documents(file, reading, guess).read()


def open_documents(
    file: File, reading: Reading, guess: bool = True, questions: bool = True
) -> Documents:
    """Where the form allows, a record is read only when it is asked for.

    Without `guess`, a field is an answer only if its name says so outright, or `reading` does.
    Without `questions`, the text is no sheet of exercises, whatever its lists look like.
    """
    if reading.form in RELEASES:
        if reading.abbreviations:
            raise OrdoError(f"{file}: the form {reading.form} takes no abbreviations; remove them")
        released = enumerate(RELEASES[reading.form](file.whole()), 1)
        entries = (_as_row(file, number, sentences) for number, sentences in released)
        return Documents(file, TEXT, entries, ".tsv", is_exact=False)
    if reading.form == "one-document":
        as_lines = reading.model_copy(update={"form": "lines"})
        return _as_one(read_document_file(file.whole(), as_lines, guess))
    if is_vist(file):
        return in_records(file, read_vist(file.whole()), reading, guess)
    form = form_of(file, knows, reading.header, reading.columns, reading.prose is not None)
    if reading.form == "markdown" or (form is MARKDOWN and reading.form != "lines"):
        return read_markdown(file.whole(), reading, questions)
    if form in (TEXT, MARKDOWN) and not has_a_document_a_line(file):
        return read_text(file, reading, questions)
    records = read_records(file, knows, reading.header, reading.columns, form)
    return in_records(file, records, reading, guess)


def _as_row(file: File, number: int, sentences: Sequence[str]) -> Entry:
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    spans = [(start, start + len(text)) for start, text in zip(starts, sentences, strict=False)]
    passage = Passage("\t".join(sentences), spans, gap="\t")
    return Entry(file, number, passage, [Frame("", (0, 0), "\n")])


@dataclass(frozen=True)
class _Joined(Holder):
    """The sentences of several documents. Records of one sentence move whole."""

    parts: Sequence[Entry]

    @cached_property
    def texts(self) -> list[str]:
        return [text for part in self.parts for text in part.holder.texts]

    def span(self, index: int) -> Span:
        places = [(part.holder, own) for part in self.parts for own in range(len(part.written))]
        holder, own = places[index]
        return holder.span(own)

    def bodies(self, texts: Sequence[str], order: Sequence[int], copy: int) -> list[str]:
        if len(texts) > len(self.texts):
            raise NoRoomError(f"{self.parts[0].file}: one more sentence would need a record")
        move_whole = all(len(part.written) == 1 for part in self.parts)
        left = iter(texts)
        bodies = []
        for part in [self.parts[index] for index in order] if move_whole else self.parts:
            size = len(part.written)
            bodies += part.holder.bodies(list(islice(left, size)), range(size), copy)
        return bodies


def _as_one(documents: DocumentFile) -> DocumentFile:
    parts = documents.entries
    if len(parts) < 2:
        return documents
    ids = {str(part.id): None for part in parts if part.id is not None}
    holder = _Joined(parts)
    frames = list(chain.from_iterable(part.frames for part in parts))
    labels = list(ids) if len(ids) == len(holder.texts) else []
    first, last = parts[0], parts[-1]
    whole = Entry(first.file, first.line, holder, frames, documents.between, last.apart)
    whole.labels = labels or whole.labels
    others = (record for record in documents.records if record is first or not record.written)
    return replace(documents, records=[whole if x is first else x for x in others])
