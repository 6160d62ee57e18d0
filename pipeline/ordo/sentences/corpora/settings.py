"""Which files make a corpus, and how it is split."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from ordo.artifacts.splits import Split
from ordo.sentences.corpora.stored import MAX_SENTENCES
from ordo.settings import Name, Settings
from ordo.sources.members import FILE_OR_PART, Member

Form = Literal["auto", "lines", "prose", "aan", "nsf", "listed"]


class CorpusSettings(Settings):
    source: Name
    train: Member | None = None
    valid: Annotated[Member | int | float | None, FILE_OR_PART] = None
    test: Annotated[Member | int | float | None, FILE_OR_PART] = None
    form: Form = "auto"
    columns: list[str] = Field(default_factory=list)
    """The fields that hold the sentences, if their names don't tell."""
    max_sentences: int = Field(default=MAX_SENTENCES, ge=2, le=MAX_SENTENCES)
    """Longer documents are left out."""
    published: dict[Split, PositiveInt] = Field(default_factory=dict)
    """The paper's number of documents in each split."""
