"""Decode stored pair scores, and measure the orders."""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from ordo.artifacts.atomic import new_folder, write_text
from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.tables import write_records
from ordo.sentences.corpora.stored import Document, gold_places
from ordo.sentences.evaluation import stored as cases
from ordo.sentences.evaluation.confidence import Calibration, calibration_error, raw_log_odds
from ordo.sentences.evaluation.metrics import METRICS, intervals, summarise, tally
from ordo.sentences.evaluation.settings import OrderingSettings
from ordo.sentences.orderers import node_maps
from ordo.sentences.orderers.decoders import decode
from ordo.sentences.orderers.pairs import PairScores, read_pairs
from ordo.training import curves

DECODING = "decoding.json"
LONG = 10
"""STaCK's table 5 is of the documents with more sentences than this."""

_VARIANTS = {
    "tau, pmr, first, last": "means over documents of two or more sentences",
    "abs, lcs, dwin1": "pooled over sentences",
    "intervals": "95% percentile bootstrap over documents, 1,000 resamples",
}


@dataclass(frozen=True)
class _Decoded:
    documents: list[Document]
    scores: list[PairScores]
    orders: list[list[int]]
    places: list[list[int]]

    @property
    def right(self) -> list[bool]:
        return [places == sorted(places) for places in self.places]


def evaluate_orders(settings: OrderingSettings, pairs: Path, folder: Path) -> None:
    valid, test = (_decode(settings, pairs / f"{split}.parquet") for split in ("valid", "test"))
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
        )
        write_card(partial / DECODING, settings=settings.model_dump(), **asdict(calibration))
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
    orders = [decode(each, settings.decoder, settings.adjacency_weight) for each in scores]
    places = [
        gold_places([document.sentences[index] for index in order], document.gold)
        for document, order in zip(documents, orders, strict=True)
    ]
    return _Decoded(documents, scores, orders, places)
