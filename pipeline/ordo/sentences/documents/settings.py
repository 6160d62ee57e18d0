"""How a file of documents is read."""

from typing import Literal, Self

from pydantic import Field

from ordo.errors import OrdoError
from ordo.settings import Settings

MAX_SENTENCES = 500
"""The most sentences in a document. The longest in the paper's corpora has 40."""

FormName = Literal[
    "auto",
    "lines",
    "prose",
    "markdown",
    "one-document",
    "aan",
    "nsf",
    "listed",
    "discoeval-position",
    "discoeval-coherence",
    "squad",
]
AnswerKind = Literal["order", "positions", "none"]
"""What an answer gives: the sentence at each place, each sentence's place, or nothing."""


class TooLongError(OrdoError):
    """A document has too many sentences, or a paragraph too many characters."""


def limit_sentences(count: int, place: str) -> None:
    """Refuse a document of too many sentences."""
    if count > MAX_SENTENCES:
        raise TooLongError(
            f"{place}: a document of {count:,} sentences, "
            f"over the limit of {MAX_SENTENCES}; split it into several"
        )


class ReadingSettings(Settings):
    """How to read a file, where its content leaves that open. Each key is a command's flag too."""

    form: FormName = "auto"
    """The files' form. `auto` tells it from the extension and the content. `lines` is a sentence
    a line, `prose` is running text, `markdown` is Markdown, and `one-document` makes one document
    of all a file's lines or records. The others are the forms of public corpora."""
    columns: list[str] = Field(default_factory=list)
    """The fields to read, by name or by number from 1: one that holds a list or prose, or several
    with a sentence each. By default, their names and contents tell."""
    header: bool | None = None
    """Whether a table starts with a row of names. With `false`, every row is data. By default,
    the first rows tell."""
    answer: AnswerKind | None = None
    """What the indices in a record's answer mean: the sentence at each place (`order`), or each
    sentence's place (`positions`). `none` ignores the answer. By default, the field's name tells.
    """
    abbreviations: list[str] = Field(default_factory=list)
    """Words whose full stop ends no sentence, besides those that Ordo knows. A public corpus's
    form takes none."""

    def as_it_stands(self) -> Self:
        """Return settings that ignore any answer in a file, unless the user has asked for it."""
        return self.model_copy(update={"answer": self.answer or "none"})

    @property
    def prose(self) -> bool | None:
        """Whether text is running prose, if the form says."""
        return {"lines": False, "prose": True}.get(self.form)
