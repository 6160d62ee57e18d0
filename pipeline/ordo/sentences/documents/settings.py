"""How a file of documents is read."""

from typing import Literal

from pydantic import Field

from ordo.errors import OrdoError
from ordo.settings import Settings

MAX_SENTENCES = 500
"""In a document. The longest in the paper's corpora has 40."""

Form = Literal[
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
Meaning = Literal["order", "positions", "none"]
"""What an answer gives: the sentence at each place, each sentence's place, or nothing."""


class TooLongError(OrdoError):
    """A document has too many sentences, or a paragraph too many characters."""


def limit_sentences(count: int, place: str) -> None:
    if count > MAX_SENTENCES:
        raise TooLongError(
            f"{place}: a document of {count:,} sentences, "
            f"over the limit of {MAX_SENTENCES}; split it into several"
        )


class Reading(Settings):
    """What a file's content may leave open. Each key is a flag of the commands too."""

    form: Form = "auto"
    columns: list[str] = Field(default_factory=list)
    """The fields that hold the sentences, if their names don't tell."""
    header: bool | None = None
    answer: Meaning | None = None
    abbreviations: list[str] = Field(default_factory=list)
    """Words whose full stop ends no sentence, besides those that Ordo knows."""

    @property
    def prose(self) -> bool | None:
        """Whether text is running prose, if the form says."""
        return {"lines": False, "prose": True}.get(self.form)
