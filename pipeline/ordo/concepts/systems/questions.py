"""What a system sees of concept sets: shuffled concepts to answer, and examples to learn from."""

from collections.abc import Iterable, Sequence
from types import SimpleNamespace

from ordo.concepts.plans.plan import shuffled
from ordo.concepts.sets.stored import ConceptSet
from ordo.concepts.words.alignment import completed


class OrderedConcepts(list[str]):
    """A set's concepts in the order of one reference, which is its `sentence`."""

    def __init__(self, concepts: Iterable[str], sentence: str) -> None:
        super().__init__(concepts)
        self.sentence = sentence


def examples(sets: Sequence[ConceptSet]) -> list[OrderedConcepts]:
    return [
        OrderedConcepts(completed(order, shuffled(concept_set.concepts)), sentence)
        for concept_set in sets
        for order, sentence in zip(concept_set.orders, concept_set.references, strict=True)
    ]


def questions(sets: Sequence[ConceptSet]) -> list[list[str]]:
    return [shuffled(concept_set.concepts) for concept_set in sets]


def as_writer(system: object) -> object:
    """Give an `ordo.Generator` the protocol's name for writing. Other systems stay as they are."""
    generate = getattr(system, "generate_batch", None)
    is_ours = type(system).__module__.startswith("ordo.")
    return SimpleNamespace(write_batch=generate) if is_ours and generate else system
