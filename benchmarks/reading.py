"""How much of a folder of Markdown Ordo reads, and whether moving it all changes any structure.

    python benchmarks/reading.py FOLDER

Every run of sentences is reversed. Plain CommonMark, with tables, then parses each file before and
after. Prose is counted as the words that it finds in paragraphs, and in no link's target or tag.
It also times the readers on inputs of two sizes, and loads no model.
"""

import argparse
import logging
import re
import time
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ordo.reading.text import File
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import ReadingSettings

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FRONT_MATTER = re.compile(r"(?s)\A\s*---.*?\n---")
TAG = re.compile(r"(?s)\{%.*?%\}|\{\{.*?\}\}")
WORD = re.compile(r"\S*\w\S*")


def structure(text: str) -> list[object]:
    """List the blocks in order, each paragraph with its markup and its words in any order."""
    blocks: list[object] = [FRONT_MATTER.findall(text), re.findall(r"\{%.*?%\}", text)]
    for token in PARSER.parse(text):
        markup = Counter(
            (child.type, str(child.attrs), *child.content.split())
            for child in token.children or []
            if child.type not in ("text", "softbreak")
        )
        content = sorted(token.content.split()) if token.type == "inline" else token.content
        blocks.append((token.type, token.level, content, markup))
    return blocks


def count_prose(text: str) -> int:
    tokens = PARSER.parse(TAG.sub("", FRONT_MATTER.sub("", text)))
    paragraphs = (token for above, token in pairwise(tokens) if above.type == "paragraph_open")
    return sum(len(WORD.findall(visible_text(paragraph))) for paragraph in paragraphs)


def visible_text(paragraph: Token) -> str:
    pieces = []
    for child in paragraph.children or []:
        if child.type in ("text", "code_inline"):
            pieces.append(child.content)
        elif child.type.endswith("break"):
            pieces.append("\n")
    return "".join(pieces)


def measure(folder: Path) -> None:
    counts = Counter[str]()
    for path in sorted(folder.rglob("*.md*")):
        file = read_document_file(File.at(path), ReadingSettings())
        text = file.file.exact
        reversed_text = file.format([range(len(document))[::-1] for document in file.documents])
        counts["files"] += 1
        counts["words of prose"] += count_prose(text)
        for document in file.documents:
            words = len(WORD.findall(" ".join(document)))
            counts["words read"] += words
            if len(document) > 1:
                counts["words read in runs of two or more sentences"] += words
        if structure(reversed_text) != structure(text):
            counts["files whose structure changed"] += 1
            print(f"changed: {path}")
    counts["files whose structure changed"] += 0
    for name, count in counts.items():
        share = f" ({count / counts['words of prose']:.1%})" if "read" in name else ""
        print(f"{name}: {count:,}{share}")


def wide_table(size: int) -> str:
    names = ",".join(f"note_{number}" for number in range(size))
    return f"text,{names}\n" + f"She ate it. Mary baked a pie.{',7' * size}\n" * 5


def long_emphasis(size: int) -> str:
    return f"It began. *{' '.join(['She ate the pie.'] * size)}* It ended.\n"


def seconds(name: str, make: Callable[[int], str], size: int) -> float:
    content = make(size).encode()
    start = time.process_time()
    file = read_document_file(File(Path(name), content), ReadingSettings())
    file.format([range(len(document))[::-1] for document in file.documents])
    return time.process_time() - start


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    logging.basicConfig(format="%(message)s")
    measure(arguments.parse_args().folder)
    for name, make, size in (("a.csv", wide_table, 2000), ("a.md", long_emphasis, 400)):
        small, large = (min(seconds(name, make, n) for _ in range(3)) for n in (size, 10 * size))
        print(f"{make.__name__}: {small:.3f} s at {size:,}, and {large:.3f} s at {10 * size:,}")


if __name__ == "__main__":
    main()
