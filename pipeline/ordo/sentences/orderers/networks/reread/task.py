"""The pair reader's training task: two sentences, and how they stand in their document."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import nll_loss

from ordo.sentences.corpora.stored import Document
from ordo.sentences.orderers.networks.reread.reader import SWAPPED, PairReader, Relation
from ordo.sentences.orderers.networks.reread.series import mark_as_series
from ordo.sentences.orderers.networks.reread.settings import RereadSettings
from ordo.training.batches import chunks
from ordo.training.devices import shared_map
from ordo.training.loop import TrainingTask

LabelledPair = tuple[tuple[str, str], Relation]

_ELSEWHERE = 0.08
_NEARBY = 5
"""A sentence from elsewhere comes from a document this near: often from the same article."""
_NEIGHBOURS = 0.25
"""The share of pairs that are made to be neighbours. The rest are any two sentences."""
_VALIDATION_PAIRS = 256


def reading_task(
    settings: RereadSettings,
    reader: PairReader,
    documents: Sequence[Document],
    held_out: Sequence[Document],
) -> TrainingTask:
    count = settings.sample_pairs or len(documents)
    training = _sample_evenly(documents, count)

    def draw(source: Sequence[Document], index: int, seed: list[int]) -> LabelledPair:
        random = np.random.default_rng(seed)
        made_up = settings.series and random.random() < settings.series
        return (draw_series_pair if made_up else draw_pair)(source, index, random)

    # Validation has made-up pairs too, or it would select weights that have not learned them.
    validation = [
        draw(held_out, index, [number])
        for number, index in enumerate(_sample_evenly(held_out, _VALIDATION_PAIRS))
    ]

    def prepare(batch: Sequence[int], epoch: int) -> list[LabelledPair]:
        seed = settings.training.seed
        return [draw(documents, training[number], [seed, epoch, number]) for number in batch]

    def validate() -> float:
        losses = shared_map(lambda batch: _loss(reader, batch).item(), chunks(validation, 64))
        return sum(losses) / len(validation)

    return TrainingTask(
        reader,
        _loss,
        terms=[1] * count,
        sizes=[int(np.mean(list(map(len, documents[index].sentences)))) for index in training],
        validate=validate,
        measure="loss",
        rates={"encoder.": settings.tuning.learning_rate},
        prepare=prepare,
        pretrained=bool(reader.classifier.weight.any()),
    )


def draw_pair(
    documents: Sequence[Document], index: int, random: np.random.Generator
) -> LabelledPair:
    """Draw two sentences of a document, or one of them and one of a document nearby."""
    gold = documents[index].gold
    i, j = sorted(random.choice(len(gold), 2, replace=False))
    if random.random() < _NEIGHBOURS:
        j = i + 1
    pair = (gold[i], gold[j])
    relation = Relation.NEXT if j == i + 1 else Relation.LATER
    nearby = [*documents[max(index - _NEARBY, 0) : index], *documents[index + 1 : index + _NEARBY]]
    if nearby and random.random() < _ELSEWHERE:
        others = nearby[random.integers(len(nearby))].sentences
        pair = (gold[i], others[random.integers(len(others))])
        relation = Relation.ELSEWHERE
    return _either_way(pair, relation, random)


def draw_series_pair(
    documents: Sequence[Document], index: int, random: np.random.Generator
) -> LabelledPair:
    """Mark the document's two shortest sentences, taken in a random order, as terms of a series."""
    shortest = sorted(documents[index].sentences, key=len)[:2]
    earlier, later = (shortest[place] for place in random.permutation(2))
    pair, gap = mark_as_series(earlier, later, random)
    return _either_way(pair, Relation.NEXT if gap == 1 else Relation.LATER, random)


def _either_way(
    pair: tuple[str, str], relation: Relation, random: np.random.Generator
) -> LabelledPair:
    return (pair, relation) if random.random() < 0.5 else (pair[::-1], SWAPPED[relation])


def _sample_evenly(documents: Sequence[Document], count: int) -> list[int]:
    """Pick `count` indices in proportion to the documents' weights, with the fewest repeats."""
    ends = np.cumsum([document.weight for document in documents])
    return np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count).tolist()


def _loss(reader: nn.Module, labelled: Sequence[LabelledPair], _: int = 0) -> Tensor:
    pairs, relations = zip(*labelled, strict=True)
    predicted = reader(pairs)
    return nll_loss(predicted, torch.tensor(relations, device=predicted.device), reduction="sum")
