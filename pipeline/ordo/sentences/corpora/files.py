"""Which files of a source make each split of a corpus, and the documents in them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from tqdm import tqdm

from ordo.artifacts.splits import SPLITS, Split
from ordo.reading.records import EXTENSIONS
from ordo.reading.text import File, extension
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import Form, Reading
from ordo.sources.members import find_members

_SPLIT_NAMES = {"train": "train|training", "valid": "valid|validation|val|dev", "test": "test"}
_NOTICE = re.compile(r"(readme|licen[cs]e|copying)(\..*)?|\..*", re.IGNORECASE)


def assign_files(
    source: Path, given: Mapping[Split, object], form: Form
) -> tuple[dict[Split, list[Path]], list[Path]]:
    """The files of each split that has any, and those passed over without being asked to.

    Where the training files are not given, files and folders that are named for a split make
    that split. If none is named for training, all the others do.
    """
    named = {split: name for split, name in given.items() if isinstance(name, str)}
    found = {split: find_members(source, name) for split, name in named.items()}
    taken = {file for files in found.values() for file in files}
    if "train" not in found:
        rest = [file for file in find_members(source, None) if file not in taken]
        called = {split: [f for f in rest if _is_named(f, source, split)] for split in SPLITS}
        found |= {s: files for s, files in called.items() if files and given[s] is None}
        if len(rest) == 1 or not called["train"]:
            found = {split: found[split] for split in named}
            found["train"] = rest
        taken.update(rest)
    # A file that stands alone is read whatever its name.
    chosen = {
        split: [file for file in files if len(files) == 1 or _holds_documents(file, form)]
        for split, files in found.items()
    }
    return chosen, sorted(taken.difference(*chosen.values()))


def read_files(files: Sequence[Path], reading: Reading) -> tuple[list[list[str]], Counter[str]]:
    """The documents of `files`, and how many rows or files gave none, by reason."""
    documents: list[list[str]] = []
    dropped: Counter[str] = Counter()
    for path in tqdm(files, desc="reading", unit="file", delay=2):
        file = read_document_file(File.at(path), reading)
        documents += file.documents
        dropped.update(file.dropped if file.records else {"empty file": 1})
    return documents, dropped


def _is_named(file: Path, source: Path, split: Split) -> bool:
    pattern = rf"({_SPLIT_NAMES[split]})(-\d+-of-\d+.*|\..*)?"
    return any(re.fullmatch(pattern, part.lower()) for part in file.relative_to(source).parts)


def _holds_documents(file: Path, form: Form) -> bool:
    if form == "nsf":
        return bool(re.fullmatch(r"a\d+\.txt", file.name))
    return form == "listed" or (extension(file) in EXTENSIONS and not _NOTICE.fullmatch(file.name))
