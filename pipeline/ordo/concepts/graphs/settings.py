"""Where a graph's edges come from, and how it is walked."""

from pydantic import Field, NonNegativeInt, PositiveInt

from ordo.settings import Name, Settings
from ordo.sources.members import Member


class GraphSettings(Settings):
    source: Name
    file: Member | None = None
    language: str = Field(default="en", pattern=r"^[a-z]{2,3}$")


class WalkSettings(Settings):
    graph: Name
    sets: Name
    per_concept: PositiveInt = 2000
    length: int = Field(default=5, ge=2, le=100)
    """Concepts on a path, the first included."""
    directed: bool = False
    seed: NonNegativeInt = 0
