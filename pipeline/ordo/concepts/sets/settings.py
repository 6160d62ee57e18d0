"""Which files make a dataset of concept sets, and how it is split."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ordo.settings import Name, Settings
from ordo.sources.members import FILE_OR_PART, Member


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Files = Annotated[list[Member], BeforeValidator(_listed), Field(min_length=1, max_length=2)]
"""One file, or a file of concepts and a file of references that go line by line."""


class PartOfTest(Settings):
    """For data whose training sets are unlike its test sets, as CommonGen's are."""

    of_test: float = Field(gt=0, lt=1)
    """The share of the test file that becomes the validation split. It is drawn by hash."""


class ConceptSetSettings(Settings):
    """Concept sets from one source, split in three.

    Sets that share a sentence, or have the same concepts, are held out together.
    """

    source: Name
    """The entry of `sources` that holds the files."""
    train: Files | None = None
    """A file of the source, or `[concepts file, references file]`, which go line by line. By
    default, the source's only file."""
    valid: Annotated[Files | int | float | PartOfTest, FILE_OR_PART] = 0.1
    """Files as for `train`, or a count or a share of its sets to hold out. A share keeps each set
    in its split as the file grows, unless a new set links two groups. `{of_test: 0.3333}` takes a
    share of the test file instead."""
    test: Annotated[Files | int | float, FILE_OR_PART] = 0.1
    """Files as for `train`, or a count or a share of its sets to hold out."""
    submission: Member | None = None
    """A file of sets without references. Its sentences go to `submission.txt`, a line for each
    input line. If you have its references, name it as `test` instead."""
    columns: list[str] = Field(default_factory=list)
    """The field of concepts and then those of references, by name or by number from 1. By
    default, their names and contents tell."""
    header: bool | None = None
    """Whether a table starts with a row of names. With `false`, every row is data. By default,
    the first rows tell."""
