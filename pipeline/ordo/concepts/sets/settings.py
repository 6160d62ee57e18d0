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


class ConceptSetSettings(Settings):
    source: Name
    train: Files | None = None
    valid: Annotated[Files | int | float | PartOfTest, FILE_OR_PART] = 0.1
    test: Annotated[Files | int | float, FILE_OR_PART] = 0.1
    submission: Member | None = None
    columns: list[str] = Field(default_factory=list)
    """The field of concepts and those of references, if their names don't tell."""
    header: bool | None = None
