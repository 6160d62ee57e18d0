"""Turn a source's files into concept sets, split so that no sentence is on both sides."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ordo.artifacts.digests import digest
from ordo.artifacts.splits import Split, hold_out
from ordo.concepts.sets.commongen import mended
from ordo.concepts.sets.parsing import Row
from ordo.concepts.sets.readers import read_concept_file
from ordo.concepts.sets.settings import ConceptSetSettings, PartOfTest
from ordo.concepts.sets.stored import SPLITS, ConceptSet
from ordo.concepts.words.alignment import mentioned, words
from ordo.concepts.words.lexicon import plain, untagged
from ordo.errors import OrdoError
from ordo.sources.members import find_member

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Dataset:
    splits: dict[str, list[ConceptSet]]
    dropped: dict[str, int]
    """How many sets were left out, by reason."""


def prepare_dataset(settings: ConceptSetSettings, source: Path) -> Dataset:
    splits: dict[str, list[ConceptSet]] = {split: [] for split in SPLITS}
    dropped = {}
    parts: dict[Split, int | float] = {}
    given: dict[Split, list[str] | int | float | PartOfTest | None]
    given = {"train": settings.train, "test": settings.test, "valid": settings.valid}
    for split, files in given.items():
        if isinstance(files, int | float):
            parts[split] = files
        if isinstance(files, int | float | PartOfTest):
            continue
        paths = [find_member(source, name) for name in files or [None]]  # type: ignore[list-item]
        references = paths[1] if len(paths) > 1 else None
        rows = read_concept_file(paths[0], references, settings.columns, settings.header, True)
        dropped[f"{split}: a sentence of under two concepts"] = sum(not x.concepts for x in rows)
        sets = group_rows([row for row in rows if row.concepts])
        splits[split] = [each for each in sets if each.references]
        dropped[f"{split}: no reference"] = len(sets) - len(splits[split])
        if not splits[split]:
            raise OrdoError(
                f"{paths[0]} has no reference sentences; add them, give [concepts file, "
                "references file], or name it under `submission`. If its lines are sentences, "
                "put a line `sentence` above them"
            )
    if settings.submission:
        rows = read_concept_file(
            find_member(source, settings.submission), None, settings.columns[:1], settings.header
        )
        splits["submission"] = group_rows([Row(row.concepts, []) for row in rows])

    reserved = set(map(_key, splits["valid"] + splits["test"]))
    pool = [each for each in splits["train"] if _key(each) not in reserved]
    dropped["train: also in valid or test"] = len(splits["train"]) - len(pool)
    splits["train"] = []
    for each, split in zip(pool, hold_out(_groups(pool), parts), strict=True):
        splits[split].append(each)
    if isinstance(settings.valid, PartOfTest):
        whole, splits["test"] = splits["test"], []
        drawn = hold_out(list(map(_key, whole)), {"valid": settings.valid.of_test})
        for each, split in zip(whole, drawn, strict=True):
            splits["valid" if split == "valid" else "test"].append(each)

    dropped = {reason: count for reason, count in dropped.items() if count}
    for reason, count in dropped.items():
        logger.warning("left out %d concept sets (%s)", count, reason)
    for split in given:
        if not splits[split]:
            raise OrdoError(
                f"the source {source.name} leaves no {split} concept set; "
                "add sets, or change valid and test under concept_sets"
            )
        logger.info("%s: %d concept sets", split, len(splits[split]))
    # Last, so that a set's split depends on its concepts as they are published.
    return Dataset({split: mend_sets(sets) for split, sets in splits.items()}, dropped)


def group_rows(rows: Sequence[Row]) -> list[ConceptSet]:
    """Join the rows that list the same concepts in the same order, as CommonGen's scripts do."""
    sets: dict[tuple[str, ...], ConceptSet] = {}
    line = 0
    for row in rows:
        concepts = list(map(untagged, row.concepts))
        found = sets.setdefault(tuple(map(plain, concepts)), ConceptSet(concepts, [], [], []))
        found.references.extend(row.references)
        found.orders.extend(mentioned(found.concepts, sentence) for sentence in row.references)
        found.rows.extend(range(line, line := line + max(len(row.references), 1)))
    return list(sets.values())


def mend_sets(sets: Sequence[ConceptSet]) -> list[ConceptSet]:
    found, changed = list(sets), set[str]()
    for place, each in enumerate(sets):
        if (concepts := mended(each.concepts, each.references)) != each.concepts:
            orders = [mentioned(concepts, sentence) for sentence in each.references]
            found[place] = replace(each, concepts=concepts, orders=orders)
            changed |= {*each.concepts} - {*concepts}
    if changed:
        logger.info("mended the false lemmas %s", ", ".join(sorted(changed)))
    return found


def _key(concept_set: ConceptSet) -> str:
    return digest(sorted(map(plain, concept_set.concepts)))


def _groups(sets: Sequence[ConceptSet]) -> list[str]:
    """A digest for each set, shared by those that a sentence or their concepts link."""
    from networkx.utils import UnionFind

    keys = list(map(_key, sets))
    linked = UnionFind()
    first_with: dict[str, str] = {}
    for key, each in zip(keys, sets, strict=True):
        for sentence in each.references:
            text = "".join(filter(str.isalnum, words(sentence)))
            linked.union(key, first_with.setdefault(text, key))
    names = {key: name for group in linked.to_sets() for name in [min(group)] for key in group}
    return [names[key] for key in keys]
