"""The sizes of stored embeddings, which a network must know before it reads any."""

from dataclasses import dataclass

from ordo.sentences.orderers.examples import Example


@dataclass(frozen=True)
class Shape:
    width: int
    relations: int
    """Nodes for each sentence: one for each of COMET's relations, and else one."""
    token_width: int
    """0 if no tokens were kept."""


def shapes_of(example: Example) -> dict[str, Shape]:
    return {
        node: Shape(
            width=each.vectors.shape[1],
            relations=max(len(each.vectors) // len(example.sentences), 1),
            token_width=each.token_states.shape[1],
        )
        for node, each in example.embeddings.items()
    }
