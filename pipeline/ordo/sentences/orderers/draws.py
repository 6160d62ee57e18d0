"""What a training document looks like in one epoch: sampled, shuffled afresh, or spliced."""

import numpy as np

from ordo.sentences.orderers.examples import Example, Spool
from ordo.sentences.orderers.networks.logits import STRAY
from ordo.sentences.orderers.settings import OrdererSettings

_NEARBY = 50
"""A stray sentence comes from a document this near, and so from the same part of a mix."""


def draw(
    settings: OrdererSettings, training: Spool, positions: list[int], index: int, epoch: int
) -> tuple[Example, list[int]]:
    """The example at `index` and its gold positions, as a function of the seed and the epoch."""
    example, random = training[index], np.random.default_rng([settings.training.seed, epoch, index])
    size = len(positions[: settings.sample_sentences])
    if size < len(positions) or settings.traits.one_way:
        chosen = random.permutation(len(positions))[:size].tolist()
        example = example.take(chosen)
        positions = np.take(positions, chosen).argsort().argsort().tolist()
    # Of two sentences, neither is the stray one.
    if size > 2 and len(training) > 1 and random.random() < settings.network.splice:
        nearby = range(max(index - _NEARBY, 0), min(index + _NEARBY, len(training)))
        other = training[random.choice([each for each in nearby if each != index])]
        kept = random.permutation(size)[1:].tolist()
        example = example.take(kept).join(other.take([int(random.integers(len(other.sentences)))]))
        positions = [positions[each] for each in kept] + [STRAY]
    return example, positions
