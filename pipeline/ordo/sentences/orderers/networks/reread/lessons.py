"""What the pair reader learns from: two sentences, and how they stand in their document."""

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
from ordo.training.loop import Task

Lesson = tuple[tuple[str, str], Relation]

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
) -> Task:
    seed, count = settings.training.seed, settings.sample_pairs or len(documents)
    training = _spread(documents, count)
    validation = [
        draw_lesson(held_out, index, np.random.default_rng(number))
        for number, index in enumerate(_spread(held_out, _VALIDATION_PAIRS))
    ]

    def prepare(batch: Sequence[int], epoch: int) -> list[Lesson]:
        lessons = []
        for number in batch:
            random = np.random.default_rng([seed, epoch, number])
            made_up = settings.series and random.random() < settings.series
            draw = draw_series_lesson if made_up else draw_lesson
            lessons.append(draw(documents, training[number], random))
        return lessons

    def validate() -> float:
        losses = shared_map(lambda batch: _loss(reader, batch).item(), chunks(validation, 64))
        return sum(losses) / len(validation)

    return Task(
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


def draw_lesson(documents: Sequence[Document], index: int, random: np.random.Generator) -> Lesson:
    gold = documents[index].gold
    i, j = sorted(random.choice(len(gold), 2, replace=False))
    j = i + 1 if random.random() < _NEIGHBOURS else j
    pair, relation = (gold[i], gold[j]), Relation.NEXT if j == i + 1 else Relation.LATER
    nearby = [*documents[max(index - _NEARBY, 0) : index], *documents[index + 1 : index + _NEARBY]]
    if nearby and random.random() < _ELSEWHERE:
        others = nearby[random.integers(len(nearby))].sentences
        pair, relation = (gold[i], others[random.integers(len(others))]), Relation.ELSEWHERE
    return _either_way(pair, relation, random)


def draw_series_lesson(
    documents: Sequence[Document], index: int, random: np.random.Generator
) -> Lesson:
    """Mark the document's two shortest sentences, taken in a random order, as terms of a series."""
    shortest = sorted(documents[index].sentences, key=len)[:2]
    earlier, later = (shortest[place] for place in random.permutation(2))
    pair, gap = mark_as_series(earlier, later, random)
    return _either_way(pair, Relation.NEXT if gap == 1 else Relation.LATER, random)


def _either_way(pair: tuple[str, str], relation: Relation, random: np.random.Generator) -> Lesson:
    return (pair, relation) if random.random() < 0.5 else (pair[::-1], SWAPPED[relation])


def _spread(documents: Sequence[Document], count: int) -> list[int]:
    """Indices at even steps of weight, so that as few as can be come twice."""
    ends = np.cumsum([document.weight for document in documents])
    return np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count).tolist()


def _loss(reader: nn.Module, lessons: Sequence[Lesson], _: int = 0) -> Tensor:
    pairs, relations = zip(*lessons, strict=True)
    read = reader(pairs)
    return nll_loss(read, torch.tensor(relations, device=read.device), reduction="sum")
