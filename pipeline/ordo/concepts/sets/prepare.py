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
    """The splits of some concept sets, and what was left out of them."""

    splits: dict[str, list[ConceptSet]]
    dropped: dict[str, int]
    """How many sets were left out, by reason."""


def prepare_dataset(settings: ConceptSetSettings, source: Path) -> Dataset:
    """Read a source's sets, and hold out of training each split that has no files."""
    splits: dict[str, list[ConceptSet]] = {split: [] for split in SPLITS}
    dropped: dict[str, int] = {}
    sizes: dict[Split, int | float] = {}
    requested: dict[Split, list[str] | int | float | PartOfTest | None]
    requested = {"train": settings.train, "test": settings.test, "valid": settings.valid}
    for split, request in requested.items():
        if isinstance(request, int | float):
            sizes[split] = request
        elif not isinstance(request, PartOfTest):
            splits[split], reasons = _read_split(settings, source, request)
            dropped |= {f"{split}: {reason}": count for reason, count in reasons.items()}
    if settings.submission:
        path = find_member(source, settings.submission)
        rows = read_concept_file(path, None, settings.columns[:1], settings.header)
        splits["submission"] = group_rows([Row(row.concepts, []) for row in rows])

    reserved = set(map(_concepts_key, splits["valid"] + splits["test"]))
    pool = [
        concept_set for concept_set in splits["train"] if _concepts_key(concept_set) not in reserved
    ]
    dropped["train: also in valid or test"] = len(splits["train"]) - len(pool)
    splits["train"] = []
    for concept_set, split in zip(pool, hold_out(_group_keys(pool), sizes), strict=True):
        splits[split].append(concept_set)
    if isinstance(settings.valid, PartOfTest):
        whole_test = splits["test"]
        splits["test"] = []
        drawn = hold_out(list(map(_concepts_key, whole_test)), {"valid": settings.valid.of_test})
        for concept_set, split in zip(whole_test, drawn, strict=True):
            splits["valid" if split == "valid" else "test"].append(concept_set)

    dropped = {reason: count for reason, count in dropped.items() if count}
    for reason, count in dropped.items():
        logger.warning("left out %d concept sets (%s)", count, reason)
    for split in requested:
        if not splits[split]:
            raise OrdoError(
                f"the source {source.name} leaves no {split} concept set; "
                "add sets, or change valid and test under concept_sets"
            )
        logger.info("%s: %d concept sets", split, len(splits[split]))
    # Mending comes last, so that a set's split depends on its concepts as they are published.
    return Dataset({split: mend_sets(sets) for split, sets in splits.items()}, dropped)


def group_rows(rows: Sequence[Row]) -> list[ConceptSet]:
    """Join the rows that list the same concepts in the same order, as CommonGen's scripts do."""
    sets: dict[tuple[str, ...], ConceptSet] = {}
    line = 0
    for row in rows:
        concepts = list(map(untagged, row.concepts))
        concept_set = sets.setdefault(tuple(map(plain, concepts)), ConceptSet(concepts, [], [], []))
        for reference in row.references:
            concept_set.references.append(reference)
            concept_set.orders.append(mentioned(concept_set.concepts, reference))
        line_count = max(len(row.references), 1)
        concept_set.rows.extend(range(line, line + line_count))
        line += line_count
    return list(sets.values())


def mend_sets(sets: Sequence[ConceptSet]) -> list[ConceptSet]:
    """Replace CommonGen's false lemmas, and find those sets' orders again."""
    result = []
    false_lemmas: set[str] = set()
    for concept_set in sets:
        concepts = mended(concept_set.concepts, concept_set.references)
        if concepts == concept_set.concepts:
            result.append(concept_set)
            continue
        orders = [mentioned(concepts, reference) for reference in concept_set.references]
        result.append(replace(concept_set, concepts=concepts, orders=orders))
        false_lemmas |= set(concept_set.concepts) - set(concepts)
    if false_lemmas:
        logger.info("mended the false lemmas %s", ", ".join(sorted(false_lemmas)))
    return result


def _read_split(
    settings: ConceptSetSettings, source: Path, names: list[str] | None
) -> tuple[list[ConceptSet], dict[str, int]]:
    """Return the sets in a split's files that have references, and how many don't, by reason."""
    path = find_member(source, names[0] if names else None)
    references = find_member(source, names[1]) if names and len(names) > 1 else None
    rows = read_concept_file(path, references, settings.columns, settings.header, derive=True)
    sets = group_rows([row for row in rows if row.concepts])
    with_references = [concept_set for concept_set in sets if concept_set.references]
    if not with_references:
        raise OrdoError(
            f"{path} has no reference sentences; add them, give [concepts file, "
            "references file], or name it under `submission`. If its lines are sentences, "
            "put a line `sentence` above them"
        )
    return with_references, {
        "a sentence of under two concepts": sum(not row.concepts for row in rows),
        "no reference": len(sets) - len(with_references),
    }


def _concepts_key(concept_set: ConceptSet) -> str:
    return digest(sorted(map(plain, concept_set.concepts)))


def _group_keys(sets: Sequence[ConceptSet]) -> list[str]:
    """Give each set a digest, shared by those that a sentence or their concepts link."""
    from networkx.utils import UnionFind

    keys = list(map(_concepts_key, sets))
    linked = UnionFind()
    first_key_by_sentence: dict[str, str] = {}
    for key, concept_set in zip(keys, sets, strict=True):
        for reference in concept_set.references:
            sentence = "".join(filter(str.isalnum, words(reference)))
            linked.union(key, first_key_by_sentence.setdefault(sentence, key))
    group_key: dict[str, str] = {}
    for group in linked.to_sets():
        group_key |= dict.fromkeys(group, min(group))
    return [group_key[key] for key in keys]
