"""Where a graph's edges come from, and how it is walked."""

from pydantic import Field, NonNegativeInt, PositiveInt

from ordo.settings import Name, Settings
from ordo.sources.members import Member


class GraphSettings(Settings):
    """A graph of concepts: ConceptNet's file of assertions, or a CSV or TSV file of edges."""

    source: Name
    """The entry of `sources` that holds the file."""
    file: Member | None = None
    """The file within the source. By default, its only file."""
    language: str = Field(default="en", pattern=r"^[a-z]{2,3}$")
    """The language of the ConceptNet nodes to keep."""


class WalkSettings(Settings):
    """Random walks over a graph, which count how often one concept comes before another."""

    graph: Name
    """The entry of `graphs` to walk."""
    sets: Name
    """The entry of `concept_sets` whose training concepts the walks start from."""
    per_concept: PositiveInt = 2000
    """The number of walks from each training concept."""
    length: int = Field(default=5, ge=2, le=100)
    """The number of concepts on a walk, the first included."""
    directed: bool = False
    """Follow each edge only from its head to its tail."""
    seed: NonNegativeInt = 0
    """The seed of the walks."""
