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
"""This share is held out of training for a split that has no files."""

logger = logging.getLogger(__name__)
_SPLIT_NAMES = {"train": "train|training", "valid": "valid|validation|val|dev", "test": "test"}
_NOTICE = re.compile(r"(readme|licen[cs]e|copying)(\..*)?|\..*", re.IGNORECASE)


@dataclass(frozen=True)
class Corpus:
    """Three splits of documents, and what was left out of them."""

    splits: dict[Split, list[Document]]
    dropped: dict[str, int]
    """How many documents, rows or files were left out, by reason."""
    notes: list[str]
    """What a reader should know before comparing scores on this corpus with the paper's."""


def prepare_corpus(settings: CorpusSettings, source: Path, by_article: bool = True) -> Corpus:
    """Read a source's documents, and hold out of training each split that has no files.

    With `by_article`, the passages of one article all land in one split.
    """
    requested: dict[Split, str | int | float | Fold | None]
    requested = {"train": settings.train, "valid": settings.valid, "test": settings.test}
    files, passed_over = assign_files(source, requested, settings)
    dropped = Counter({"files not read": len(passed_over)})
    if passed_over:
        logger.warning("not read: %s", ", ".join(file.name for file in passed_over[:10]))

    splits: dict[Split, list[list[str]]] = {}
    counts_read: dict[Split, int] = {}
    article_by_key: dict[str, str] = {}
    for split in SPLITS:
        documents, reasons, articles = _read_split(files.get(split, []), settings)
        if by_article:
            article_by_key |= articles
        counts_read[split] = len(documents)
        most = settings.max_sentences
        # One sentence has no pair to learn from, and no tau.
        splits[split] = [document for document in documents if 1 < len(document) <= most]
        reasons["one sentence"] = sum(len(document) == 1 for document in documents)
        reasons[f"over {most} sentences"] = (
            len(documents) - len(splits[split]) - reasons["one sentence"]
        )
        dropped.update({f"{split}: {reason}": count for reason, count in reasons.items()})

    valid_keys = set(map(_content_key, splits["valid"]))
    test_keys = set(map(_content_key, splits["test"]))
    reserved = valid_keys | test_keys
    keyed = ((_content_key(document), document) for document in splits["train"])
    pool = [(key, document) for key, document in keyed if key not in reserved]
    dropped["train: also in valid or test"] = len(splits["train"]) - len(pool)

    # Test is drawn first, so that it stays the same whatever is asked of validation.
    sizes = {split: _size(requested[split]) for split in reversed(HELD_OUT) if split not in files}
    drawn = _draw_splits([article_by_key.get(key, key) for key, _ in pool], sizes, settings.test)
    splits["train"] = []
    for (_, document), split in zip(pool, drawn, strict=True):
        splits[split].append(document)
    for split, limit in settings.limit.items():
        dropped[f"{split}: over the limit"] = max(len(splits[split]) - limit, 0)
        splits[split] = _sample(splits[split], limit)

    reasons_left_out = {reason: count for reason, count in dropped.items() if count}
    for reason, count in reasons_left_out.items():
        logger.warning("left out %d (%s)", count, reason)
    for split, documents in splits.items():
        if not documents:
            raise OrdoError(_explain_empty(source, split, len(pool) if split in sizes else None))
        logger.info("%s: %d documents", split, len(documents))
    notes = _compare(settings.published, splits, counts_read, list(sizes))
    if isinstance(settings.test, Fold):
        notes.append(f"The test split is fold {settings.test.fold} of {settings.test.of}.")
    if in_both := valid_keys & test_keys:
        notes.append(f"Documents that are in both valid and test: {len(in_both):,}.")
    for note in notes:
        logger.warning("%s", note)
    shuffled = {split: list(map(Document.shuffle, splits[split])) for split in SPLITS}
    return Corpus(shuffled, reasons_left_out, notes)


def _read_split(
    files: list[Path], settings: CorpusSettings
) -> tuple[list[list[str]], Counter[str], dict[str, str]]:
    """Return what `read_files` does, and the digest of each passage's article by its key."""
    if not settings.articles:
        return *read_files(files, settings), {}
    passages = [
        passage
        for path in files
        for passage in read_passages(File.at(path), settings.articles, settings.join)
    ]
    articles = {_content_key(sentences): digest(article) for article, sentences in passages}
    return [sentences for _, sentences in passages], Counter(), articles


def _sample(documents: list[list[str]], count: int) -> list[list[str]]:
    """Choose documents by digits of their keys that no split draws on, and keep their order."""
    chosen = sorted(range(len(documents)), key=lambda index: _content_key(documents[index])[24:])
    return [documents[index] for index in sorted(chosen[:count])]


def _size(requested: object) -> int | float:
    return requested if isinstance(requested, int | float) else SHARE


def _draw_splits(keys: list[str], sizes: dict[Split, int | float], test: object) -> list[Split]:
    """Give each key its split. `sizes` has the count or the share of each that is held out."""
    if not isinstance(test, Fold):
        return hold_out(keys, sizes)
    are_tested = [fold == test.fold for fold in folds(keys, test.of)]
    rest = [key for key, is_tested in zip(keys, are_tested, strict=True) if not is_tested]
    drawn = iter(hold_out(rest, {"valid": sizes["valid"]} if "valid" in sizes else {}))
    return ["test" if is_tested else next(drawn) for is_tested in are_tested]


def _content_key(sentences: list[str]) -> str:
    """Make a key that ignores order, case, spacing and how accents are stored."""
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
    counts_read: dict[Split, int],
    held_out: list[Split],
) -> list[str]:
    """Say how the splits differ from the paper's."""
    notes = []
    for split in (split for split in SPLITS if split in published):
        kept = len(splits[split])
        expected = published[split]
        if split in held_out:
            notes.append(
                f"The {split} split is {kept:,} documents held out at random, "
                f"not the paper's {expected:,}."
            )
        elif kept != expected and counts_read[split] == expected:
            notes.append(f"The {split} split keeps {kept:,} of the paper's {expected:,} documents.")
        elif kept != expected:
            notes.append(f"The {split} split has {kept:,} documents; the paper's has {expected:,}.")
    return notes


def assign_files(
    source: Path, requested: Mapping[Split, object], settings: CorpusSettings
) -> tuple[dict[Split, list[Path]], list[Path]]:
    """Return the files of each split that has any, and those passed over without being asked to.

    Where the training files are not given, files and folders that are named for a split make
    that split. If none is named for training, all the others do.
    """
    files_by_split = {
        split: find_members(source, name)
        for split, name in requested.items()
        if isinstance(name, str)
    }
    considered = {file for files in files_by_split.values() for file in files}
    if "train" not in files_by_split:
        rest = [file for file in find_members(source, None) if file not in considered]
        considered.update(rest)
        named = {
            split: [file for file in rest if _is_named(file, source, split)] for split in SPLITS
        }
        if len(rest) > 1 and named["train"]:
            for split, files in named.items():
                if files and requested[split] is None:
                    files_by_split[split] = files
        else:
            files_by_split["train"] = rest
    # A file that stands alone is read whatever its name.
    chosen = {
        split: [file for file in files if len(files) == 1 or _holds_documents(file, settings)]
        for split, files in files_by_split.items()
    }
    return chosen, sorted(considered.difference(*chosen.values()))


def read_files(
    files: Sequence[Path], reading: ReadingSettings
) -> tuple[list[list[str]], Counter[str]]:
    """Return the documents of some files, and how many rows or files gave none, by reason."""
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
    if settings.form == "listed":
        return True
    form = form_named(file)
    has_known_form = form is not None and not form.refusal and form is not MARKDOWN
    return (has_known_form or settings.articles is not None) and not _NOTICE.fullmatch(file.name)
