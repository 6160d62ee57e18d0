"""A corpus of several parts, which lie one after another, by name, in each split."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ordo.artifacts.splits import HELD_OUT, SPLITS, Split
from ordo.sentences.corpora.normalise import normalise
from ordo.sentences.corpora.prepare import Corpus, prepare_corpus
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.corpora.stored import Document


def prepare_mix(settings: CorpusSettings, source: Path) -> tuple[Corpus, dict[str, Any]]:
    """The corpus, and the number of documents that each part has in each split."""
    parts = {
        name: prepare_corpus(
            CorpusSettings(source=settings.source, **part.model_dump(exclude={"weight"})), source
        )
        for name, part in sorted(settings.parts.items())
    }
    reserved = {
        _key(x) for part in parts.values() for split in HELD_OUT for x in part.splits[split]
    }
    splits: dict[Split, list[Document]] = {split: [] for split in SPLITS}
    counts, dropped, notes = {}, {}, []
    for name, part in parts.items():
        weight, given = settings.parts[name].weight, part.splits["train"]
        train = [replace(each, weight=weight) for each in given if _key(each) not in reserved]
        kept = part.splits | {"train": train}
        for split in SPLITS:
            splits[split] += kept[split]
        counts[name] = {split: len(kept[split]) for split in SPLITS}
        lost = part.dropped | {"train: held out in another part": len(given) - len(train)}
        dropped |= {f"{name}: {reason}": count for reason, count in lost.items() if count}
        notes += (f"{name}: {note}" for note in part.notes)
    return Corpus(splits, dropped, notes), counts


def _key(document: Document) -> frozenset[str]:
    return frozenset(map(normalise, document.sentences))
