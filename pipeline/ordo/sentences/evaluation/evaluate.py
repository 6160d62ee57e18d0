"""Decode stored pair scores, and measure the orders."""

import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import new_folder, write_text
from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.splits import HELD_OUT
from ordo.artifacts.tables import write_records
from ordo.permutations.kendall import gold_places
from ordo.sentences.corpora.stored import Document
from ordo.sentences.evaluation import stored as cases
from ordo.sentences.evaluation.metrics import METRICS, intervals, summarise, tally
from ordo.sentences.orderers import node_maps
from ordo.sentences.orderers.pairs import PairScores, read_pairs
from ordo.sentences.orderings.candidates import Candidate, find_candidates, ranked, with_opinions
from ordo.sentences.orderings.confidence import Calibration, calibration_error, raw_log_odds
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.orderings.stored import Decoding, write_decoding
from ordo.training import curves

LONG = 10
"""STaCK's table 5 is of the documents with more sentences than this."""

_VARIANTS = {
    "tau, pmr, first, last": "means over documents of two or more sentences",
    "abs, lcs, dwin1": "pooled over sentences",
    "intervals": "95% percentile bootstrap over documents, 1,000 resamples",
}


_OPINION_WEIGHTS = (0.0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.3)


@dataclass(frozen=True)
class _Decoded:
    documents: list[Document]
    scores: list[PairScores]
    candidates: list[list[Candidate]]
    opinion_weight: float = 0.0

    @cached_property
    def orders(self) -> list[list[int]]:
        return [ranked(each, self.opinion_weight)[0].order for each in self.candidates]

    @cached_property
    def places(self) -> list[list[int]]:
        return [
            gold_places([document.sentences[index] for index in order], document.gold)
            for document, order in zip(self.documents, self.orders, strict=True)
        ]

    @property
    def right(self) -> list[bool]:
        return [places == sorted(places) for places in self.places]


def evaluate_orders(
    settings: OrderingSettings, pairs: Path, folder: Path, language_model: Path | None = None
) -> None:
    valid, test = (_decode(settings, pairs / f"{split}.parquet") for split in HELD_OUT)
    if settings.decoder == "rerank" and language_model:
        valid, test = _rerank(valid, test, language_model)
    calibration = Calibration.fit(list(map(raw_log_odds, valid.scores, valid.orders)), valid.right)
    confidences = list(map(calibration.confidence, test.scores, test.orders))
    tallies = tally(test.places)
    long = [len(places) > LONG for places in test.places]
    corpus = read_card(pairs / "counts.json")
    with new_folder(folder) as partial:
        write_card(
            partial / "scores.json",
            valid=summarise(tally(valid.places)),
            test=summarise(tallies),
            intervals=intervals(tallies),
            long=summarise(tallies[long]) if any(long) else None,
            calibration_error=calibration_error(confidences, test.right),
            counts=corpus["documents"] | {"long": sum(long)},
            variants=_VARIANTS,
            notes=corpus.get("notes", []),
            **_by_part(corpus.get("parts", {}), valid, test, confidences),
        )
        write_decoding(partial, Decoding(settings, calibration, valid.opinion_weight))
        gold = [document.gold for document in test.documents]
        taus = tallies[:, 0, METRICS.index("tau")].tolist()
        records = map(cases.OrderCase, gold, test.places, taus, confidences)
        write_records(partial / cases.FILE, cases.SCHEMA, records)
        lines = (" ".join(map(str, places)) + "\n" for places in test.places)
        write_text(partial / "orders.txt", "".join(lines))
        for name in (curves.FILE, node_maps.FILE):
            if (pairs / name).exists():
                shutil.copyfile(pairs / name, partial / name)


def _decode(settings: OrderingSettings, path: Path) -> _Decoded:
    documents, scores = read_pairs(path)
    pairs = zip(documents, scores, strict=True)
    return _Decoded(
        documents, scores, [find_candidates(x.sentences, y, settings) for x, y in pairs]
    )


def _rerank(valid: _Decoded, test: _Decoded, folder: Path) -> tuple[_Decoded, _Decoded]:
    """Add a language model's opinions, at the weight that gives the best validation tau."""
    from ordo.sentences.orderings.language_model import LanguageModel

    model = LanguageModel(folder)
    valid, test = (
        replace(
            x, candidates=with_opinions([d.sentences for d in x.documents], x.candidates, model)
        )
        for x in (valid, test)
    )
    tried = (replace(valid, opinion_weight=weight) for weight in _OPINION_WEIGHTS)
    valid = max(tried, key=lambda each: summarise(tally(each.places))["tau"])
    return valid, replace(test, opinion_weight=valid.opinion_weight)


def _by_part(
    counts: dict[str, dict[str, int]], valid: _Decoded, test: _Decoded, confidences: list[float]
) -> dict[str, Any]:
    """The scores of each part of a mixed corpus."""
    parts, right = {}, test.right
    first = dict.fromkeys(HELD_OUT, 0)
    for name, count in counts.items():
        chosen, scored = (slice(first[key], first[key] + count[key]) for key in HELD_OUT)
        first = {key: first[key] + count[key] for key in HELD_OUT}
        tallies = tally(test.places[scored])
        parts[name] = {
            "valid": summarise(tally(valid.places[chosen])),
            "test": summarise(tallies),
            "intervals": intervals(tallies),
            "calibration_error": calibration_error(confidences[scored], right[scored]),
            "counts": count,
        }
    return {"parts": parts} if parts else {}
