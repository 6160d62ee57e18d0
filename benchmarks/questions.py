"""How well an orderer answers each question, on a file of documents in their true order.

python -m benchmarks.questions FILE [--model NAME] [--order-only] [--discoeval]

With `--discoeval`, FILE is DiscoEval's DC/wiki/valid.txt. The true passages are those that the
`ready` preset holds out for test, and as many spliced ones are drawn.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer
from scipy.stats import mannwhitneyu
from tqdm import tqdm

from ordo import Orderer
from ordo.cli.documents import read_documents
from ordo.permutations.canonical import canonical_order
from ordo.permutations.kendall import gold_places, kendall_tau
from ordo.sentences.corpora.prepare import prepare_corpus
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.evaluation.metrics import calibration_error
from ordo.sentences.orderers.pairs import Scored
from ordo.training.batches import chunks


def answers(orderer: Orderer, documents: list[list[str]], order_only: bool) -> Iterator[dict]:
    """Each document is embedded once: a splice borrows from its neighbour in the batch."""
    draw, score = random.Random(0), orderer._model.scorer.score
    for batch in tqdm(chunks(documents, 128)):
        spliced = [list(each) for each in batch]
        for number, document in enumerate(spliced):
            document[draw.randrange(len(document))] = draw.choice(batch[number - 1])
        scored = score(batch if order_only else batch + spliced)
        for gold, true, odd in zip(batch, scored, scored[-len(batch) :], strict=False):
            orderer._model.scorer.score = _remembered([true, odd])
            found = orderer.order(gold)
            places = gold_places(found.sentences, gold)
            row = {"tau": kendall_tau(places, range(len(gold))), "confidence": found.confidence}
            row["right"] = found.sentences == gold
            if not order_only:
                others, shuffled = list(gold), list(gold)
                taken = others.pop(draw.randrange(len(gold)))
                while shuffled == gold:
                    draw.shuffle(shuffled)
                row["inserted right"] = orderer.insert(taken, others).sentences == gold
                row["beats a shuffle"] = orderer.coherence(gold) > orderer.coherence(shuffled)
                row["beats a splice"] = orderer.coherence(gold) > orderer.coherence(odd.given)
            yield row


def _remembered(known: list[Scored]):
    """A scorer for any permutation of these documents, whose scores no permutation changes."""
    by_content = {tuple(each.sentences): each.scores for each in known}

    def score(documents: list[list[str]], asked: object = None) -> list[Scored]:
        shuffle = canonical_order(given := documents[0])
        sentences = [given[index] for index in shuffle]
        return [Scored(given, shuffle, sentences, by_content[tuple(sentences)])]

    return score


def tell_splices(orderer: Orderer, file: Path) -> None:
    with tempfile.TemporaryDirectory() as source:
        (Path(source) / "valid.txt").write_bytes(file.read_bytes())
        settings = CorpusSettings(source="s", form="discoeval-coherence", valid=300, test=400)
        splits = prepare_corpus(settings, Path(source)).splits
    rows = (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines())
    false = random.Random(0).sample([row[1:] for row in rows if row[0] == "0"], 500)
    true = [each.gold for each in splits["valid"][:100] + splits["test"]]
    high, low = (np.array([orderer.coherence(x) for x in tqdm(each)]) for each in (true, false))

    def accuracy(part: slice, threshold: float) -> float:
        return ((high[part] > threshold).mean() + (low[part] <= threshold).mean()) / 2

    threshold = max(np.arange(0, 1, 0.01), key=lambda each: accuracy(slice(100), each))
    area = mannwhitneyu(high[100:], low[100:]).statistic / 400**2
    print(f"threshold {threshold:.2f}, chosen on 100 passages of each kind")
    print(f"accuracy {accuracy(slice(100, None), threshold):.3f} and AUC {area:.3f} on 400 of each")


def main(
    file: Path, model: str | None = None, order_only: bool = False, discoeval: bool = False
) -> None:
    orderer = Orderer.load(model)
    if discoeval:
        return tell_splices(orderer, file)
    documents = [each for each in read_documents(file).documents if len(set(each)) > 1]
    rows = list(answers(orderer, documents, order_only))
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    print(f"{file.name}: {len(rows):,} documents")
    for name, values in columns.items():
        print(f"{name:18}{np.mean(values):.3f} ± {1.96 * np.std(values) / len(rows) ** 0.5:.3f}")
    print(f"calibration error {calibration_error(columns['confidence'], columns['right']):.3f}")
    return None


if __name__ == "__main__":
    typer.run(main)
