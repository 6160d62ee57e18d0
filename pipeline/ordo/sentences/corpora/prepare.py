"""Turn a source's files into a corpus: three splits of shuffled documents."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from ordo.artifacts.digests import digest
from ordo.artifacts.splits import HELD_OUT, SPLITS, Split, folds, hold_out
from ordo.errors import OrdoError
from ordo.reading.forms import MARKDOWN, form_named
from ordo.reading.text import File
from ordo.sentences.corpora.articles import read_passages
from ordo.sentences.corpora.settings import CorpusSettings, Fold
from ordo.sentences.corpora.stored import Document
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import ReadingSettings
from ordo.sources.members import find_members

SHARE = 0.1
"""What is held out of training for a split that has no files."""

logger = logging.getLogger(__name__)
_SPLIT_NAMES = {"train": "train|training", "valid": "valid|validation|val|dev", "test": "test"}
_NOTICE = re.compile(r"(readme|licen[cs]e|copying)(\..*)?|\..*", re.IGNORECASE)


@dataclass(frozen=True)
class Corpus:
    splits: dict[Split, list[Document]]
    dropped: dict[str, int]
    """How many documents, rows or files were left out, by reason."""
    notes: list[str]
    """What a reader should know before comparing scores on this corpus with the paper's."""


def prepare_corpus(settings: CorpusSettings, source: Path, by_article: bool = True) -> Corpus:
    given: dict[Split, str | int | float | Fold | None]
    given = {"train": settings.train, "valid": settings.valid, "test": settings.test}
    files, passed_over = assign_files(source, given, settings)
    dropped = Counter({"files not read": len(passed_over)})
    if passed_over:
        logger.warning("not read: %s", ", ".join(file.name for file in passed_over[:10]))

    splits: dict[Split, list[list[str]]] = {split: [] for split in SPLITS}
    read: dict[Split, int] = {}
    articles: dict[str, str] = {}
    for split in SPLITS:
        documents, lost = _read(files.get(split, []), settings, articles if by_article else {})
        # One sentence has no pair to learn from, and no tau.
        splits[split] = [each for each in documents if 1 < len(each) <= settings.max_sentences]
        lost["one sentence"] = sum(len(document) == 1 for document in documents)
        too_long = len(documents) - len(splits[split]) - lost["one sentence"]
        lost[f"over {settings.max_sentences} sentences"] = too_long
        dropped.update({f"{split}: {reason}": count for reason, count in lost.items()})
        read[split] = len(documents)

    valid, test = ({_key(document) for document in splits[split]} for split in HELD_OUT)
    reserved = valid | test
    pool = [(key, each) for each in splits["train"] if (key := _key(each)) not in reserved]
    dropped["train: also in valid or test"] = len(splits["train"]) - len(pool)
    # Test first, so that it stays the same whatever is asked of validation.
    parts = {split: _part(given[split]) for split in reversed(HELD_OUT) if split not in files}
    splits["train"] = []
    drawn = _draw([articles.get(key, key) for key, _ in pool], parts, settings.test)
    for (_, document), split in zip(pool, drawn, strict=True):
        splits[split].append(document)
    for split, most in settings.limit.items():
        dropped[f"{split}: over the limit"] = max(len(splits[split]) - most, 0)
        splits[split] = _sample(splits[split], most)

    for reason, count in (+dropped).items():
        logger.warning("left out %d (%s)", count, reason)
    for split, documents in splits.items():
        if not documents:
            raise OrdoError(_explain_empty(source, split, len(pool) if split in parts else None))
        logger.info("%s: %d documents", split, len(documents))
    notes = _compare(settings.published, splits, read, list(parts))
    if isinstance(settings.test, Fold):
        notes.append(f"The test split is fold {settings.test.fold} of {settings.test.of}.")
    if valid & test:
        notes.append(f"Documents that are in both valid and test: {len(valid & test):,}.")
    for note in notes:
        logger.warning("%s", note)
    shuffled = {split: list(map(Document.shuffle, splits[split])) for split in SPLITS}
    return Corpus(shuffled, dict(+dropped), notes)


def _read(
    files: list[Path], settings: CorpusSettings, articles: dict[str, str]
) -> tuple[list[list[str]], Counter[str]]:
    """As `read_files`. `articles` learns the digest of each passage's article, by its key."""
    if not (layout := settings.articles):
        return read_files(files, settings)
    passages = [x for path in files for x in read_passages(File.at(path), layout, settings.join)]
    articles |= {_key(sentences): digest(article) for article, sentences in passages}
    return [sentences for _, sentences in passages], Counter()


def _sample(documents: list[list[str]], count: int) -> list[list[str]]:
    """Chosen by digits of their keys that no split draws on, and left in their order."""
    chosen = sorted(range(len(documents)), key=lambda index: _key(documents[index])[24:])
    return [documents[index] for index in sorted(chosen[:count])]


def _part(given: object) -> int | float:
    return given if isinstance(given, int | float) else SHARE


def _draw(keys: list[str], parts: dict[Split, int | float], test: object) -> list[Split]:
    if not isinstance(test, Fold):
        return hold_out(keys, parts)
    tested = [fold == test.fold for fold in folds(keys, test.of)]
    rest = [key for key, taken in zip(keys, tested, strict=True) if not taken]
    drawn = iter(hold_out(rest, {"valid": parts["valid"]} if "valid" in parts else {}))
    return ["test" if taken else next(drawn) for taken in tested]


def _key(sentences: list[str]) -> str:
    """The same for documents that differ only in order, case, spacing or how accents are stored."""
    texts = (unicodedata.normalize("NFC", sentence).casefold() for sentence in sentences)
    return digest(sorted("".join(text.split()) for text in texts))


def _explain_empty(source: Path, split: Split, pool: int | None) -> str:
    if pool:
        return (
            f"the source {source.name} has too few documents ({pool}) to hold some out for "
            f"{split}; add documents, or set the corpus's {split} to a count, such as 1"
        )
    return (
        f"the source {source.name} leaves no {split} document of two or more sentences; check "
        "that tabs, cells or lines separate its sentences, and the corpus's form, valid and test"
    )


def _compare(
    published: dict[Split, int],
    splits: dict[Split, list[list[str]]],
    read: dict[Split, int],
    held_out: list[Split],
) -> list[str]:
    """Say how the splits differ from the paper's."""
    notes = []
    for split in (split for split in SPLITS if split in published):
        kept, theirs = len(splits[split]), published[split]
        if split in held_out:
            notes.append(
                f"The {split} split is {kept:,} documents held out at random, "
                f"not the paper's {theirs:,}."
            )
        elif kept != theirs == read[split]:
            notes.append(f"The {split} split keeps {kept:,} of the paper's {theirs:,} documents.")
        elif kept != theirs:
            notes.append(f"The {split} split has {kept:,} documents; the paper's has {theirs:,}.")
    return notes


def assign_files(
    source: Path, given: Mapping[Split, object], settings: CorpusSettings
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
        split: [file for file in files if len(files) == 1 or _holds_documents(file, settings)]
        for split, files in found.items()
    }
    return chosen, sorted(taken.difference(*chosen.values()))


def read_files(
    files: Sequence[Path], reading: ReadingSettings
) -> tuple[list[list[str]], Counter[str]]:
    """The documents of `files`, and how many rows or files gave none, by reason."""
    documents: list[list[str]] = []
    dropped: Counter[str] = Counter()
    for path in tqdm(files, desc="reading", unit="file", delay=2):
        file = read_document_file(File.at(path), reading)
        documents += file.documents
        dropped.update(file.dropped if file.dropped or file.entries else {"empty file": 1})
    return documents, dropped


def _is_named(file: Path, source: Path, split: Split) -> bool:
    pattern = rf"({_SPLIT_NAMES[split]})(-\d+-of-\d+.*|\..*)?"
    return any(re.fullmatch(pattern, part.lower()) for part in file.relative_to(source).parts)


def _holds_documents(file: Path, settings: CorpusSettings) -> bool:
    if settings.form == "nsf":
        return bool(re.fullmatch(r"a\d+\.txt", file.name))
    form = form_named(file)
    known = settings.articles is not None or bool(
        form and not form.refusal and form is not MARKDOWN
    )
    return settings.form == "listed" or (known and not _NOTICE.fullmatch(file.name))
