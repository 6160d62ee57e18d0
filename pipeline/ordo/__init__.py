"""Ordo puts text in order. The names here are its whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ordo.errors import OrdoError

if TYPE_CHECKING:
    from ordo.concepts.evaluation.score import score_sentences
    from ordo.concepts.generator import Generator, Sentence
    from ordo.concepts.systems.score import score_generator, score_strategy
    from ordo.scores import Scores
    from ordo.sentences.documents.prose import split
    from ordo.sentences.evaluation.score import score_orders
    from ordo.sentences.orderer import Orderer
    from ordo.sentences.orderings.coherence import Coherence
    from ordo.sentences.orderings.decode import Ordering
    from ordo.sentences.orderings.repairs import Finding
    from ordo.sentences.systems.score import score_orderer
    from ordo.version import __version__ as __version__

__all__ = ["Coherence", "Generator", "Orderer", "Ordering", "OrdoError", "Sentence", "split"]
__all__ += ["Finding", "Scores", "score_orders", "score_sentences"]
__all__ += ["score_generator", "score_orderer", "score_strategy"]

_HOMES = dict.fromkeys(["Generator", "Sentence"], "ordo.concepts.generator")
_HOMES |= dict.fromkeys(["Coherence", "Finding", "Orderer", "Ordering"], "ordo.sentences.orderer")
_HOMES["Scores"] = "ordo.scores"
_HOMES["score_orders"] = "ordo.sentences.evaluation.score"
_HOMES["score_sentences"] = "ordo.concepts.evaluation.score"
_HOMES["score_orderer"] = "ordo.sentences.systems.score"
_HOMES |= dict.fromkeys(["score_generator", "score_strategy"], "ordo.concepts.systems.score")
_HOMES["__version__"] = "ordo.version"
_HOMES["split"] = "ordo.sentences.documents.prose"


def __getattr__(name: str) -> Any:
    # On first use, so that `ordo --help` and most stages start without torch.
    if name not in _HOMES:
        raise AttributeError(f"module 'ordo' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
