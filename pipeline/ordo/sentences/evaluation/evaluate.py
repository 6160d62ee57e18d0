"""Decode stored pair scores, and measure the orders."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import new_folder
from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.splits import HELD_OUT
from ordo.permutations.kendall import gold_places
from ordo.sentences.corpora.stored import Document
from ordo.sentences.evaluation.measure import measure_orders, write_order_cases
from ordo.sentences.evaluation.metrics import summarise, tally
from ordo.sentences.evaluation.stored import OrderCase
from ordo.sentences.orderers import node_maps
from ordo.sentences.orderers.pairs import PairScores, Scored, read_pairs
from ordo.sentences.orderings.blend import Blend
from ordo.sentences.orderings.decode import Decoder, Shortlist
from ordo.sentences.orderings.repairs import Checker, Paragraph
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.orderings.stored import Decoding, raw_log_odds, write_decoding
from ordo.training import curves

_OPINION_WEIGHTS = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.3)

_Split = list[tuple[list[str], Shortlist]]
"""Each document in its gold order, and what the decoder made of it shuffled."""


def evaluate_orders(
    settings: OrderingSettings, pairs: Path, folder: Path, language_model: Path | None = None
) -> None:
    decoder, corpus = Decoder(settings, language_model), read_card(pairs / "counts.json")
    stored = [read_pairs(pairs / f"{split}.parquet") for split in HELD_OUT]
    decoding = Decoding(settings, blend=Blend.fit(*stored[0]))
    splits = [_decode(decoder, decoding, *each) for each in stored]
    valid_kinds, test_kinds = (_kinds(*each, corpus) for each in zip(splits, HELD_OUT, strict=True))
    checker = Checker.fit(list(valid_kinds.values()))
    decoding = replace(_fit(decoding, splits[0]), checker=checker)
    valid, test = (list(_cases(split, decoding)) for split in splits)
    scores = measure_orders(valid, test, corpus)
    scores["check"] = checker.rates([each for kind in test_kinds.values() for each in kind])
    for name, part in scores.get("parts", {}).items():
        part["check"] = checker.rates(test_kinds[name])
    with new_folder(folder) as partial:
        write_card(partial / "scores.json", **scores)
        write_decoding(partial, decoding)
        write_order_cases(partial, test)
        for name in (curves.FILE, node_maps.FILE):
            if (pairs / name).exists():
                shutil.copyfile(pairs / name, partial / name)


def _decode(
    decoder: Decoder, decoding: Decoding, documents: list[Document], scores: list[PairScores]
) -> _Split:
    texts = [document.sentences for document in documents]
    batch = [Scored(x, list(range(len(x))), x, y) for x, y in zip(texts, scores, strict=True)]
    found = decoder.shortlists(decoding.blended(batch))
    return list(zip((each.gold for each in documents), found, strict=True))


def _kinds(split: _Split, name: str, corpus: dict[str, Any]) -> dict[str, list[Paragraph]]:
    """Each part's documents in their gold order. A plain corpus is one part."""
    found = ((x.scored.scores, gold_places(gold, x.scored.sentences)) for gold, x in split)
    counts = corpus.get("parts") or {"": {name: len(split)}}
    return {part: list(islice(found, count[name])) for part, count in counts.items()}


def _fit(decoding: Decoding, valid: _Split) -> Decoding:
    """The language model's weight that gives the best tau, and then the calibration under it."""
    weights = _OPINION_WEIGHTS if decoding.settings.decoder == "rerank" else [0.0]
    raw = {weight: replace(decoding, opinion_weight=weight) for weight in weights}
    tried = {weight: [case.order for case in _cases(valid, raw[weight])] for weight in weights}
    weight = max(tried, key=lambda each: summarise(tally(tried[each]))["tau"])
    odds = [raw_log_odds(x.scored.scores, x.orders[x.ranked(weight)[0]]) for _, x in valid]
    right = [order == sorted(order) for order in tried[weight]]
    return raw[weight].calibrated(odds, right)


def _cases(split: _Split, decoding: Decoding) -> Iterator[OrderCase]:
    for gold, shortlist in split:
        [answer] = shortlist.orderings(decoding)
        yield OrderCase.of(answer.sentences, gold, answer.confidence)
