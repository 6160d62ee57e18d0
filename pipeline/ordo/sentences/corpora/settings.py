"""Which files make a corpus, and how it is split."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from ordo.artifacts.splits import Split
from ordo.sentences.documents.settings import MAX_SENTENCES, Reading
from ordo.settings import Name, Settings
from ordo.sources.members import FILE_OR_PART, Member

Collection = Literal[
    "wikiextractor",
    "gutenberg",
    "beeton",
    "wikinews",
    "ntrex",
    "state-of-the-union",
    "openstax",
    "squad",
    "paragraphs",
]


class Fold(Settings):
    """One of the parts of a cross-validation, counted from 1."""

    fold: PositiveInt
    of: int = Field(ge=2)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.fold > self.of:
            raise ValueError("fold", "is at most `of`")
        return self


class FileSettings(Reading):
    train: Member | None = None
    valid: Annotated[Member | int | float | None, FILE_OR_PART] = None
    test: Annotated[Member | int | float | Fold | None, FILE_OR_PART] = None
    max_sentences: int = Field(default=MAX_SENTENCES, ge=2, le=MAX_SENTENCES)
    """Longer documents are left out."""
    articles: Collection | None = None
    """The files hold whole articles in this layout, and an article is held out whole."""
    join: PositiveInt = 1
    """An article's neighbouring paragraphs are joined until they have this many sentences."""
    limit: dict[Split, PositiveInt] = Field(default_factory=dict)
    """The most documents that a split keeps."""
    published: dict[Split, PositiveInt] = Field(default_factory=dict)
    """The paper's number of documents in each split."""


class PartSettings(FileSettings):
    weight: PositiveFloat = 1.0
    """How much each of its documents counts in training."""
    outside: bool = False
    """All of it is trained on, none is scored, and the results say so."""


class CorpusSettings(FileSettings):
    source: Name
    parts: dict[Name, PartSettings] = Field(default_factory=dict)
    """Files of several kinds, each read, split and scored by itself, and trained on together."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key in FileSettings.model_fields if self.parts else ():
            if getattr(self, key) != getattr(FileSettings(), key):
                raise ValueError(key, "belongs in each of the parts")
        return self
