"""From a source's files to a stored corpus. A mix's parts lie one after another, by name."""

import logging
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import write_card
from ordo.artifacts.splits import HELD_OUT, SPLITS, Split
from ordo.errors import OrdoError
from ordo.sentences.corpora.normalise import normalise
from ordo.sentences.corpora.prepare import Corpus, prepare_corpus
from ordo.sentences.corpora.settings import CorpusSettings, PartSettings
from ordo.sentences.corpora.stored import Document, write_documents

_TELLING_WORDS = 10
"""A sentence this long does not come in two documents by chance."""

logger = logging.getLogger(__name__)


def build_corpus(settings: CorpusSettings, source: Path, folder: Path) -> None:
    corpus, parts = (
        prepare_mix(settings, source) if settings.parts else (prepare_corpus(settings, source), {})
    )
    for split, documents in corpus.splits.items():
        write_documents(folder, split, documents)
    counts = {split: len(documents) for split, documents in corpus.splits.items()}
    about = {"dropped": corpus.dropped, "notes": corpus.notes, "parts": parts}
    write_card(folder / "counts.json", documents=counts, **about)


def prepare_mix(settings: CorpusSettings, source: Path) -> tuple[Corpus, dict[str, Any]]:
    """The corpus, and the number of documents that each scored part has in each split."""
    parts = {
        name: _prepare(settings, part, source) for name, part in sorted(settings.parts.items())
    }
    held_out = {
        name: {key for split in HELD_OUT for each in part.splits[split] for key in _keys(each)}
        for name, part in parts.items()
    }
    splits: dict[Split, list[Document]] = {split: [] for split in SPLITS}
    dropped: dict[str, int] = {}
    counts, notes = {}, list[str]()
    for name, part in parts.items():
        reserved = set().union(*(keys for other, keys in held_out.items() if other != name))
        weight, given = settings.parts[name].weight, part.splits["train"]
        train = [replace(x, weight=weight) for x in given if reserved.isdisjoint(_keys(x))]
        kept = part.splits | {"train": train}
        for split in SPLITS:
            splits[split] += kept[split]
        if kept["test"]:
            counts[name] = {split: len(kept[split]) for split in SPLITS}
        else:
            notes.append(f"outside data: Also trained on {len(train):,} documents of {name}.")
        lost = part.dropped | {
            "train: overlaps what another part holds out": len(given) - len(train)
        }
        dropped |= {f"{name}: {reason}": count for reason, count in lost.items() if count}
        notes += (f"{name}: {note}" for note in part.notes)
    if not counts:
        raise OrdoError("every part is outside data, so none would be scored; give one a test")
    valid, test = (
        {_whole(each): name for name in counts for each in parts[name].splits[split]}
        for split in HELD_OUT
    )
    if shared := sum(test.get(key, name) != name for key, name in valid.items()):
        notes.append(f"Documents that are in one part's valid and another's test: {shared:,}.")
        logger.warning("%s", notes[-1])
    return Corpus(splits, dropped, notes), counts


def _prepare(settings: CorpusSettings, part: PartSettings, source: Path) -> Corpus:
    keys = part.model_dump(exclude={"weight", "outside"})
    for key in (key for key in HELD_OUT if part.outside and isinstance(keys[key], str)):
        logger.warning("%s is not read, as an outside part has no %s split", keys[key], key)
    keys |= {"valid": 1, "test": 1} if part.outside else {}
    corpus = prepare_corpus(
        CorpusSettings(source=settings.source, **keys), source, not part.outside
    )
    if not part.outside:
        return corpus
    everything = list(chain(*corpus.splits.values()))
    return replace(corpus, splits={"train": everything, "valid": [], "test": []})


def _keys(document: Document) -> set[str]:
    """What would show another document to be a copy or a version of this one."""
    sentences = map(normalise, document.sentences)
    return {_whole(document), *(x for x in sentences if x.count(" ") >= _TELLING_WORDS)}


def _whole(document: Document) -> str:
    return "".join(sorted(map(normalise, document.sentences)))
