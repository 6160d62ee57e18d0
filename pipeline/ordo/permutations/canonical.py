"""An order that depends on content alone."""

import hashlib
from collections.abc import Sequence


def canonical_order(items: Sequence[str], salt: str = "") -> list[int]:
    """Return the indices of `items` in a random-looking order that any permutation shares.

    Models and decoders see items in this order, so a tie that breaks on an index breaks on
    content. Sorting the text itself would not do: its first letter says something about where
    a sentence belongs.
    """
    keys = [hashlib.sha256(f"{salt}\0{item}".encode()).digest() for item in items]
    return sorted(range(len(items)), key=keys.__getitem__)


def canonical(items: Sequence[str], salt: str = "") -> list[str]:
    return [items[index] for index in canonical_order(items, salt)]
