"""Decode stored pair scores, and measure the orders."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from tqdm import tqdm

from ordo.artifacts.atomic import new_folder
from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.splits import HELD_OUT
from ordo.permutations.kendall import gold_places
from ordo.reading.streams import batched
from ordo.sentences.corpora.stored import Document
from ordo.sentences.evaluation.measure import measure_orders, write_order_cases
from ordo.sentences.evaluation.metrics import summarise, tally
from ordo.sentences.evaluation.stored import OrderCase
from ordo.sentences.orderers import node_maps
from ordo.sentences.orderers.pairs import PairScores, Scored, read_pairs
from ordo.sentences.orderings.blend import Blend
from ordo.sentences.orderings.consensus import Consensus
from ordo.sentences.orderings.damage import gibberish
from ordo.sentences.orderings.decode import Decoder, Shortlist
from ordo.sentences.orderings.repairs import Checker, Paragraph
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.orderings.stored import DecoderFit, write_decoding
from ordo.training import curves

RERANKER_WEIGHTS = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.3)
_GIBBERISH_TEXTS = 40
_BATCH = 32

_Split = list[tuple[list[str], Shortlist]]
"""Each document in its gold order, and what the decoder made of it shuffled."""


def evaluate_orders(
    settings: OrderingSettings, pairs: Path, folder: Path, language_model: Path | None = None
) -> None:
    """Fit the decoder, its confidence and the checker on validation, and measure them on test."""
    decoder = Decoder(settings, language_model)
    corpus = read_card(pairs / "counts.json")
    stored = [read_pairs(pairs / f"{split}.parquet") for split in HELD_OUT]
    decoding = _fit_scores(settings, *stored[0])
    splits = [
        _decode(decoder, decoding, documents, scores, name)
        for (documents, scores), name in zip(stored, HELD_OUT, strict=True)
    ]
    valid_kinds, test_kinds = (
        _kinds(decoder, split, name, corpus) for split, name in zip(splits, HELD_OUT, strict=True)
    )
    checker = Checker.fit(list(valid_kinds.values()), settings.false_alarms)
    decoding = replace(_fit(decoder, decoding, splits[0]), checker=checker)
    valid, test = (list(_cases(split, decoding)) for split in splits)
    scores = measure_orders(valid, test, corpus)
    rates = {name: checker.rates(kind) for name, kind in test_kinds.items()}
    scores["check"] = _pooled(list(rates.values()), [len(kind) for kind in test_kinds.values()])
    for name, part in scores.get("parts", {}).items():
        part["check"] = rates[name]
    with new_folder(folder) as partial:
        write_card(partial / "scores.json", **scores)
        write_decoding(partial, decoding)
        write_order_cases(partial, test)
        for name in (curves.FILE, node_maps.FILE):
            if (pairs / name).exists():
                shutil.copyfile(pairs / name, partial / name)


def _fit_scores(
    settings: OrderingSettings, documents: list[Document], scores: list[PairScores]
) -> DecoderFit:
    """Weigh the network against any pair reader and, for a consensus, adjacency against both."""
    decoding = DecoderFit(settings, blend=Blend.fit(documents, scores))
    if settings.decoder != "consensus":
        return decoding
    batch = decoding.combined(list(map(_scored, documents, scores)))
    golds = [gold_places(document.gold, document.sentences) for document in documents]
    return replace(decoding, consensus=Consensus.fit(batch, golds))


def _decode(
    decoder: Decoder,
    decoding: DecoderFit,
    documents: list[Document],
    scores: list[PairScores],
    name: str,
) -> _Split:
    batches = list(batched(decoding.combined(list(map(_scored, documents, scores))), _BATCH))
    shortlists = chain.from_iterable(map(decoder.shortlists, tqdm(batches, name, delay=5)))
    return list(zip((document.gold for document in documents), shortlists, strict=True))


def _scored(document: Document, scores: PairScores) -> Scored:
    sentences = document.sentences
    return Scored(sentences, list(range(len(sentences))), sentences, scores)


def _kinds(
    decoder: Decoder, split: _Split, name: str, corpus: dict[str, Any]
) -> dict[str, list[Paragraph]]:
    """Group the documents, in their gold order, by their part of a mix. A plain corpus is one."""
    paragraphs = (
        decoder.paragraph(shortlist.scored, gold_places(gold, shortlist.scored.sentences))
        for gold, shortlist in split
    )
    counts = corpus.get("parts") or {"": {name: len(split)}}
    return {part: list(islice(paragraphs, count[name])) for part, count in counts.items()}


def _pooled(rates: list[dict[str, float]], counts: list[int]) -> dict[str, float]:
    return {name: round(fmean([kind[name] for kind in rates], counts), 2) for name in rates[0]}


def _fit(decoder: Decoder, decoding: DecoderFit, valid: _Split) -> DecoderFit:
    """Weigh any judge, and then calibrate the confidence."""

    def tau(candidate: DecoderFit) -> float:
        return summarise(tally([case.order for case in _cases(valid, candidate)]))["tau"]

    if decoding.settings.decoder == "rerank":
        weighted = [replace(decoding, opinion_weight=weight) for weight in RERANKER_WEIGHTS]
        decoding = max(weighted, key=tau)
    elif decoding.consensus and decoder.judge:
        decoding = replace(decoding, consensus=_fit_judge(decoder, decoding.consensus, valid))
    odds = [shortlist.log_odds(decoding, shortlist.ranked(decoding)[0]) for _, shortlist in valid]
    right = [case.order == sorted(case.order) for case in _cases(valid, decoding)]
    return decoding.calibrated(odds, right)


def _fit_judge(decoder: Decoder, consensus: Consensus, valid: _Split) -> Consensus:
    """Fit the judge's weight, and tell the documents from gibberish that is made of them."""
    cases = []
    for gold, shortlist in valid:
        true = gold_places(gold, shortlist.scored.sentences)
        if true in shortlist.orders:
            cases.append((shortlist.totals, shortlist.reading, shortlist.orders.index(true)))
    random = np.random.default_rng(0)
    sample = valid[:: len(valid) // _GIBBERISH_TEXTS + 1]
    spoiled = decoder.read([[" ".join(gibberish(gold[:3], random))] for gold, _ in sample])
    sound = [shortlist.reading for _, shortlist in valid]
    return consensus.with_judge(cases).with_sense(sound, spoiled)


def _cases(split: _Split, decoding: DecoderFit) -> Iterator[OrderCase]:
    for gold, shortlist in split:
        [answer] = shortlist.orderings(decoding)
        yield OrderCase.of(answer.sentences, gold, answer.confidence)
