"""The table of orderers. A new one is a module and a line here. No torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    network: str
    """Its class, from examples to `Logits`. It may have `fit` and `tokenise`, as STaCK's does."""
    slots: tuple[str, ...] | None = None
    """The slots that it takes, and no others. None: any, with one for the sentences."""
    tokens: bool = False
    """Whether it reads the tokens' states."""
    one_way: bool = False
    """It reads a pair one way round, so each epoch shuffles afresh. It has no members."""
    trained: bool = True


METHODS = {
    "stack": Method("ordo.sentences.orderers.networks.stack.network:Stack"),
    "crossread": Method(
        "ordo.sentences.orderers.networks.crossread.network:Crossread",
        ("embeddings.sentence",),
        tokens=True,
    ),
    "btsort": Method(
        "ordo.sentences.orderers.networks.btsort:BTSort", ("encoders.sentence",), one_way=True
    ),
    "random": Method("ordo.sentences.orderers.networks.chance:Chance", (), trained=False),
}
