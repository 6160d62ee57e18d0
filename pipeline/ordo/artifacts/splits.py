"""Where a dataset's splits come from: files of its source, or a part held out of training."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

Split = Literal["train", "valid", "test"]
SPLITS: tuple[Split, ...] = ("train", "valid", "test")
HELD_OUT: tuple[Split, ...] = ("valid", "test")


def hold_out(groups: Sequence[str], parts: dict[Split, int | float]) -> list[Split]:
    """Give each item a split, from its group's hex digest, so that a group stays together.

    A part that is a share keeps every item where it was as the data grows. A part that is a
    count takes whole groups, in the digests' order, as long as they fit.
    """
    sizes = Counter(groups)
    split_of: dict[str, Split] = {}
    for split, part in parts.items():
        # Test and validation draw on different digits, so each share is of the rest.
        digits = slice(0, 12) if split == "test" else slice(12, 24)
        room = part
        for group in sorted(sizes.keys() - split_of.keys(), key=lambda group: group[digits]):
            if isinstance(part, float):
                if int(group[digits], 16) < part * 16**12:
                    split_of[group] = split
            elif sizes[group] <= room:
                split_of[group] = split
                room -= sizes[group]
    return [split_of.get(group, "train") for group in groups]


def folds(groups: Sequence[str], count: int) -> list[int]:
    """Give each item a fold, from 1. The groups are dealt out in their digests' order."""
    fold_of = {group: 1 + place % count for place, group in enumerate(sorted(set(groups)))}
    return [fold_of[group] for group in groups]
