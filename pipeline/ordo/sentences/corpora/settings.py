"""Which files make a corpus, and how it is split."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from ordo.artifacts.splits import Split
from ordo.sentences.documents.settings import MAX_SENTENCES, ReadingSettings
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
    """Which part is the test split."""
    of: int = Field(ge=2)
    """The number of parts. They differ in size by at most one document and its copies."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.fold > self.of:
            raise ValueError("fold", "is at most `of`")
        return self


class FileSettings(ReadingSettings):
    """Which files are read, and how their documents are split."""

    train: Member | None = None
    """A file, a folder or a pattern (`"**/199?"`) inside the source. By default, the file or
    folder named `train`, or else all that no other split names."""
    valid: Annotated[Member | int | float | None, FILE_OR_PART] = None
    """Files as for `train`, or a share (`0.05`) or a count (`500`) to hold out of training. By
    default, the file or folder named `valid`, `val`, `dev` or `validation` if there is a `train`
    too, or else `0.1`."""
    test: Annotated[Member | int | float | Fold | None, FILE_OR_PART] = None
    """As `valid`, or one part of a cross-validation, such as `{fold: 1, of: 5}`. By default, the
    file or folder named `test` if there is a `train` too, or else `0.1`."""
    max_sentences: int = Field(default=MAX_SENTENCES, ge=2, le=MAX_SENTENCES)
    """Documents with more sentences are left out."""
    articles: Collection | None = None
    """The layout of a public collection of whole articles. Ordo cuts each article into passages,
    and holds out whole articles."""
    join: PositiveInt = 1
    """With `articles`, neighbouring paragraphs are joined until they have this many sentences."""
    limit: dict[Split, PositiveInt] = Field(default_factory=dict)
    """The most documents that each split keeps, such as `{train: 5000}`. They are chosen by hash.
    """
    published: dict[Split, PositiveInt] = Field(default_factory=dict)
    """A paper's number of documents in each split. The results note any difference."""


class PartSettings(FileSettings):
    """One part of a corpus that mixes several kinds of text."""

    weight: PositiveFloat = 1.0
    """How much each of the part's documents counts in training."""
    outside: bool = False
    """Whether the part is outside data: all of it is trained on, none is scored, and the results
    say so."""


class CorpusSettings(FileSettings):
    """Documents from one source, split in three."""

    source: Name
    """The entry of `sources` that holds the files."""
    parts: dict[Name, PartSettings] = Field(default_factory=dict)
    """Files of several kinds, by name. Each part is read, split and scored by itself, and they
    are trained on together. The corpus's other keys, but for `source`, then go in each part."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key in FileSettings.model_fields if self.parts else ():
            if getattr(self, key) != getattr(FileSettings(), key):
                raise ValueError(key, "belongs in each of the parts")
        return self
