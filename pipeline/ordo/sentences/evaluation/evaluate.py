"""Decode stored pair scores, and measure the orders."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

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
from ordo.sentences.orderings.consensus import Consensus
from ordo.sentences.orderings.decode import Decoder, Shortlist
from ordo.sentences.orderings.repairs import Checker, Paragraph
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.orderings.stored import DecoderFit, write_decoding
from ordo.training import curves

RERANKER_WEIGHTS = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.3)

_Split = list[tuple[list[str], Shortlist]]
"""Each document in its gold order, and what the decoder made of it shuffled."""


def evaluate_orders(
    settings: OrderingSettings, pairs: Path, folder: Path, language_model: Path | None = None
) -> None:
    """Fit the decoder, its confidence and the checker on validation, and measure them on test."""
    decoder = Decoder(settings, language_model)
    corpus = read_card(pairs / "counts.json")
    stored = [read_pairs(pairs / f"{split}.parquet") for split in HELD_OUT]
    decoding, batches = _combine(decoder, DecoderFit(settings, blend=Blend.fit(*stored[0])), stored)
    splits = [
        list(zip((document.gold for document in documents), decoder.shortlists(batch), strict=True))
        for (documents, _), batch in zip(stored, batches, strict=True)
    ]
    valid_kinds, test_kinds = (
        _kinds(decoder, split, name, corpus) for split, name in zip(splits, HELD_OUT, strict=True)
    )
    checker = Checker.fit(list(valid_kinds.values()), settings.false_alarms)
    decoding = replace(_fit(decoding, splits[0]), checker=checker)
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


def _combine(
    decoder: Decoder, decoding: DecoderFit, stored: list[tuple[list[Document], list[PairScores]]]
) -> tuple[DecoderFit, list[list[Scored]]]:
    """Fit any consensus on the validation split, and give both splits their final scores."""
    valid, test = (list(map(_scored, *split)) for split in stored)
    valid = decoding.blended(valid)
    if decoding.settings.decoder == "consensus":
        judgements = [decoder.judge_scores(scored) for scored in tqdm(valid, "valid", delay=5)]
        golds = [gold_places(document.gold, document.sentences) for document in stored[0][0]]
        consensus = Consensus.fit(valid, golds, judgements)
        if decoder.judge:
            fluencies = [judged.fluency for judged in judgements if judged]
            consensus = consensus.with_sense(decoder.judge, valid, fluencies)
        decoding = replace(decoding, consensus=consensus)
        valid = list(map(consensus.combine, valid, judgements))
    test = [decoder.combined(decoding, [scored])[0] for scored in tqdm(test, "test", delay=5)]
    return decoding, [valid, test]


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


def _fit(decoding: DecoderFit, valid: _Split) -> DecoderFit:
    """Choose the reranker's weight that gives the best tau, and then calibrate the confidence."""

    def tau(candidate: DecoderFit) -> float:
        return summarise(tally([case.order for case in _cases(valid, candidate)]))["tau"]

    if decoding.settings.decoder == "rerank":
        weighted = [replace(decoding, opinion_weight=weight) for weight in RERANKER_WEIGHTS]
        decoding = max(weighted, key=tau)
    odds = [shortlist.log_odds(decoding, shortlist.ranked(decoding)[0]) for _, shortlist in valid]
    right = [case.order == sorted(case.order) for case in _cases(valid, decoding)]
    return decoding.calibrated(odds, right)


def _cases(split: _Split, decoding: DecoderFit) -> Iterator[OrderCase]:
    for gold, shortlist in split:
        [answer] = shortlist.orderings(decoding)
        yield OrderCase.of(answer.sentences, gold, answer.confidence)
