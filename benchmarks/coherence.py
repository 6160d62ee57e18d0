"""How well an orderer's coherence agrees with people's ratings, by Spearman's correlation.

python -m benchmarks.coherence FILE [--model NAME]

FILE is CoheSentia's JSON, or JSON lines with a `text`, its `coherence` and the `article` that it
sums up. There, as is usual for SummEval, summaries are ranked only within their article.
"""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import typer
from scipy.stats import spearmanr
from tqdm import tqdm

import ordo
from ordo.reading.text import read_lines

Rated = tuple[list[str], float]


def read_ratings(file: Path) -> list[list[Rated]]:
    """The groups of texts that are ranked against each other."""
    if file.suffix == ".json":
        stories = json.loads(file.read_bytes()).values()
        return [[(ordo.split(x["Text"]), x["HolisticData"]["consensus_score"]) for x in stories]]
    groups = defaultdict(list)
    for row in (json.loads(line) for _, line in read_lines(file)):
        groups[row["article"]].append((ordo.split(row["text"]), row["coherence"]))
    return list(groups.values())


def main(file: Path, model: str | None = None) -> None:
    orderer, groups = ordo.Orderer.load(model), read_ratings(file)
    print(f"{file.name}: {sum(map(len, groups)):,} texts in {len(groups)} groups")
    for name, measure in {"coherence": orderer.coherence, "fewest sentences": _brevity}.items():
        found = [
            spearmanr([measure(text) for text, _ in group], [rating for _, rating in group])[0]
            for group in tqdm(groups, leave=False)
        ]
        # A measure that ties a whole group says nothing about it.
        print(f"{name:18}{np.nan_to_num(found).mean():.3f}")


def _brevity(sentences: list[str]) -> int:
    return -len(sentences)


if __name__ == "__main__":
    typer.run(main)
