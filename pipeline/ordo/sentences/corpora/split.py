"""The public `ordo.split`."""

from ordo.errors import OrdoError
from ordo.sentences.corpora.prose import split_sentences


def split(text: str) -> list[str]:
    """The sentences of running prose, in its own characters, as `ordo order --prose` finds them."""
    if not isinstance(text, str):
        raise OrdoError(f"split takes one string, not {type(text).__name__}")
    return split_sentences(text)
