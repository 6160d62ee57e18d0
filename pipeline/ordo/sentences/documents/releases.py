"""The forms in which public corpora are released. An empty list is a document that was lost."""

import re
from collections.abc import Iterator

from ordo.errors import OrdoError
from ordo.reading.cells import filled
from ordo.reading.records import Records, from_values, load_json
from ordo.reading.text import MAX_BYTES, MAX_LINE, File, read_lines
from ordo.sentences.documents.plain_text import read_blocks
from ordo.sentences.documents.prose import split_sentences

_VIST = re.compile(rb'\A\s*\{.*"annotations":\s*\[\s*\[\s*\{', re.DOTALL)
_ABSTRACT = re.compile(r"^Abstract *:", re.MULTILINE)
# Control bytes, and the marks that close some abstracts, such as `***//`.
_LITTER = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f]|(?:\*{3}|(?<!\S)(?:%%%|[*/\\]{2}))[*/\\%\s]*$|\*{3,}|%{3,}"
)


def read_aan(file: File) -> Iterator[list[str]]:
    """Read blocks of a title, its abstract and a blank line."""
    for block in read_blocks(file, file.exact_lines()):
        if lines := filled(line.text for line in block):
            yield split_sentences(" ".join(lines[1:]), f"{file}:{block[0].number}")


def read_nsf(file: File) -> Iterator[list[str]]:
    """Read one award of the UCI collection. Its fields are in Latin-1, with the abstract last."""
    with file.bytes() as stream:
        _fields, *abstract = _ABSTRACT.split(stream.read().decode("latin-1"), maxsplit=1)
    text = " ".join(_LITTER.sub("", "".join(abstract)).split())
    yield [] if text.casefold() == "not available" else split_sentences(text, str(file))


def read_listed(file: File) -> Iterator[list[str]]:
    """Read the files of `txt_tokenized/` that `split/NAME` lists (Logeswaran et al.)."""
    folder = file.path.parent.parent / "txt_tokenized"
    if not folder.is_dir():
        raise OrdoError(f"{folder} is missing; it should hold the files that {file} lists")
    files = {path.name: path for path in folder.iterdir()}
    for number, line in file.lines():
        if name := line.strip():
            # The NIPS lists give 1234 for a1234.txt.
            path = files.get(name) or files.get(f"a{name}.txt") or files.get(f"{name}.txt")
            if path is None:
                raise OrdoError(f"{file}:{number}: {name} is not in {folder}; put it there")
            yield filled(text for _, text in read_lines(path))


def read_discoeval_position(file: File) -> Iterator[list[str]]:
    """Read rows of a place, the sentence that was moved from it, and the others in order."""
    for place, (moved, *others) in _labelled_rows(file):
        yield [*others[:place], moved, *others[place:]]


def read_discoeval_coherence(file: File) -> Iterator[list[str]]:
    """Read the rows labelled 1. In the others, a sentence is from another document."""
    return (sentences for label, sentences in _labelled_rows(file) if label == 1)


def read_squad(file: File) -> Iterator[list[str]]:
    """Read the paragraphs of SQuAD or XQuAD, without their questions."""
    try:
        articles = load_json(file, MAX_BYTES)["data"]
        paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
        texts = [paragraph["context"].strip("\ufeff") for paragraph in paragraphs]
    except (AttributeError, KeyError, TypeError) as error:
        raise OrdoError(
            f"{file} is not SQuAD's JSON, with data, paragraphs and context; check its `form`"
        ) from error
    return (split_sentences(text, str(file)) for text in texts)


def is_vist(file: File) -> bool:
    """Tell VIST's story-in-sequence files, by their name or their first bytes."""
    with file.bytes() as stream:
        start = stream.read(MAX_LINE)
    return ".story-in-sequence." in file.path.name or bool(_VIST.search(start))


def read_vist(file: File) -> Records:
    """Gather VIST's stories. Each sentence is an annotation, in a list of its own."""
    stories: dict[str, list[tuple[int, str]]] = {}
    try:
        for (annotation,) in load_json(file, MAX_BYTES)["annotations"]:
            position = int(annotation["worker_arranged_photo_order"])
            story = stories.setdefault(annotation["story_id"], [])
            story.append((position, annotation["original_text"]))
        records = [
            {"story_id": name, "sentences": [text for _, text in sorted(story)]}
            for name, story in stories.items()
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise OrdoError(
            f"{file}: its annotations are not those of VIST's story-in-sequence files, with "
            "story_id, worker_arranged_photo_order and original_text"
        ) from error
    return from_values(file, records)


def _labelled_rows(file: File) -> Iterator[tuple[int, list[str]]]:
    for number, line in file.lines():
        if line.strip():
            label, *sentences = (cell.strip() for cell in line.strip().split("\t"))
            if label not in map(str, range(len(sentences))):
                raise OrdoError(
                    f"{file}:{number}: not a row of DiscoEval, with a number and then "
                    "sentences; check its `form`"
                )
            yield int(label), sentences


RELEASES = {
    "aan": read_aan,
    "nsf": read_nsf,
    "listed": read_listed,
    "discoeval-position": read_discoeval_position,
    "discoeval-coherence": read_discoeval_coherence,
    "squad": read_squad,
}
