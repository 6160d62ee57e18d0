"""How often `ordo check` finds a fault in edited Markdown, where nearly every finding is false.

python -m benchmarks.false_alarms FOLDER [--paragraphs 300] [--model NAME]

It draws paragraphs of three sentences or more. A shorter one never gets a finding.
"""

import random
from pathlib import Path

import typer
from tqdm import tqdm

import ordo
from ordo.reading.text import File
from ordo.sentences.documents.readers import read_document_file
from ordo.sentences.documents.settings import ReadingSettings


def main(folder: Path, paragraphs: int = 300, model: str | None = None) -> None:
    paths = sorted(folder.rglob("*.md"))
    files = [read_document_file(File.at(path), ReadingSettings()) for path in paths]
    texts = [text for file in files for text in file.documents if len(text) > 2]
    sample = random.Random(0).sample(texts, min(paragraphs, len(texts)))
    orderer = ordo.Orderer.load(model)
    alarms = 0
    for text in tqdm(sample):
        for finding in orderer.check(text):
            alarms += 1
            tqdm.write(f"{finding}: {text[finding.index]}")
    print(f"{alarms} findings in {len(sample)} of {len(texts):,} paragraphs")


if __name__ == "__main__":
    typer.run(main)
