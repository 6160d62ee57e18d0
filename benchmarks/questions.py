"""How well an orderer answers each question, on a file of documents in their true order.

python -m benchmarks.questions FILE [--model NAME] [--order-only]
"""

import random
from pathlib import Path

import numpy as np
import typer
from tqdm import tqdm

from ordo import Orderer
from ordo.cli.documents import read_documents
from ordo.permutations.kendall import gold_places, kendall_tau
from ordo.sentences.evaluation.metrics import calibration_error


def other_questions(
    orderer: Orderer, gold: list[str], donor: list[str], draw: random.Random
) -> dict[str, bool]:
    """Put back a removed sentence, and tell the text from its shuffle and from a splice."""
    others = list(gold)
    removed = others.pop(draw.randrange(len(gold)))
    shuffled = list(gold)
    while shuffled == gold:
        draw.shuffle(shuffled)
    spliced = list(gold)
    spliced[draw.randrange(len(gold))] = draw.choice(donor)
    coherence = orderer.coherence(gold)
    return {
        "inserted right": orderer.insert(removed, others).sentences == gold,
        "beats a shuffle": coherence > orderer.coherence(shuffled),
        "beats a splice": coherence > orderer.coherence(spliced),
    }


def main(file: Path, model: str | None = None, order_only: bool = False) -> None:
    orderer = Orderer.load(model)
    documents = [text for text in read_documents(file).documents if len(set(text)) > 1]
    draw = random.Random(0)
    rows = []
    answers = orderer.order_stream(documents)
    for number, (gold, answer) in enumerate(zip(tqdm(documents), answers, strict=True)):
        row = {
            "tau": kendall_tau(gold_places(answer.sentences, gold), range(len(gold))),
            "confidence": answer.confidence,
            "right": answer.sentences == gold,
        }
        if not order_only:
            row |= other_questions(orderer, gold, documents[number - 1], draw)
        rows.append(row)
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    print(f"{file.name}: {len(rows):,} documents")
    for name, values in columns.items():
        print(f"{name:18}{np.mean(values):.3f} ± {1.96 * np.std(values) / len(rows) ** 0.5:.3f}")
    print(f"calibration error {calibration_error(columns['confidence'], columns['right']):.3f}")


if __name__ == "__main__":
    typer.run(main)
