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
    """Store a corpus's three splits in a folder, with their counts."""
    if settings.parts:
        corpus, part_counts = prepare_mix(settings, source)
    else:
        corpus = prepare_corpus(settings, source)
        part_counts = {}
    for split, documents in corpus.splits.items():
        write_documents(folder, split, documents)
    write_card(
        folder / "counts.json",
        documents={split: len(documents) for split, documents in corpus.splits.items()},
        dropped=corpus.dropped,
        notes=corpus.notes,
        parts=part_counts,
    )


def prepare_mix(settings: CorpusSettings, source: Path) -> tuple[Corpus, dict[str, Any]]:
    """Return a corpus of several parts, and how many documents each scored part has in each split.

    No part trains on a copy or a version of a document that another part holds out.
    """
    parts = {
        name: _prepare_part(settings, part, source) for name, part in sorted(settings.parts.items())
    }
    held_out_keys = {name: _held_out_keys(part) for name, part in parts.items()}
    splits: dict[Split, list[Document]] = {split: [] for split in SPLITS}
    dropped: dict[str, int] = {}
    notes: list[str] = []
    counts = {}
    for name, part in parts.items():
        reserved = set().union(*(keys for other, keys in held_out_keys.items() if other != name))
        train = [
            replace(document, weight=settings.parts[name].weight)
            for document in part.splits["train"]
            if reserved.isdisjoint(_overlap_keys(document))
        ]
        kept = part.splits | {"train": train}
        for split in SPLITS:
            splits[split] += kept[split]
        if kept["test"]:
            counts[name] = {split: len(kept[split]) for split in SPLITS}
        else:
            notes.append(f"outside data: Also trained on {len(train):,} documents of {name}.")
        overlapping = len(part.splits["train"]) - len(train)
        reasons = part.dropped | {"train: overlaps what another part holds out": overlapping}
        dropped |= {f"{name}: {reason}": count for reason, count in reasons.items() if count}
        notes += (f"{name}: {note}" for note in part.notes)
    if not counts:
        raise OrdoError("every part is outside data, so none would be scored; give one a test")
    if shared := _count_shared({name: parts[name] for name in counts}):
        notes.append(f"Documents that are in one part's valid and another's test: {shared:,}.")
        logger.warning("%s", notes[-1])
    return Corpus(splits, dropped, notes), counts


def _prepare_part(settings: CorpusSettings, part: PartSettings, source: Path) -> Corpus:
    values = part.model_dump(exclude={"weight", "outside"})
    values["source"] = settings.source
    if not part.outside:
        return prepare_corpus(CorpusSettings(**values), source)
    for split in HELD_OUT:
        if isinstance(values[split], str):
            logger.warning(
                "%s is not read, as an outside part has no %s split", values[split], split
            )
        values[split] = 1  # No split may be empty, so hold out one document and then put it back.
    corpus = prepare_corpus(CorpusSettings(**values), source, by_article=False)
    everything = list(chain.from_iterable(corpus.splits.values()))
    return replace(corpus, splits={"train": everything, "valid": [], "test": []})


def _held_out_keys(part: Corpus) -> set[str]:
    documents = chain.from_iterable(part.splits[split] for split in HELD_OUT)
    return set().union(*map(_overlap_keys, documents))


def _count_shared(parts: dict[str, Corpus]) -> int:
    """Count the documents that are in one part's validation split and in another's test split."""
    valid, test = (
        {_content(document): name for name in parts for document in parts[name].splits[split]}
        for split in HELD_OUT
    )
    return sum(test.get(content, name) != name for content, name in valid.items())


def _overlap_keys(document: Document) -> set[str]:
    """Return its content and its long sentences. A document that shares one is a version of it."""
    sentences = map(normalise, document.sentences)
    long_sentences = (sentence for sentence in sentences if sentence.count(" ") >= _TELLING_WORDS)
    return {_content(document), *long_sentences}


def _content(document: Document) -> str:
    return "".join(sorted(map(normalise, document.sentences)))
