"""The committed sentences have the scores that the manual gives them."""

from itertools import combinations
from pathlib import Path

import polars as pl
import pytest

from ordo.concepts.critics.train import auc
from ordo.concepts.evaluation.metrics import score_text
from ordo.concepts.sets.prepare import prepare_dataset
from ordo.concepts.sets.settings import ConceptSetSettings

ROOT = Path(__file__).parents[2]
PREDICTIONS = ROOT / "predictions"


@pytest.fixture
def dev_sets(shared_data, tmp_path):
    dev = ["commongen.dev.src_alpha.txt", "commongen.dev.tgt.txt"]
    for name in dev:
        (tmp_path / name).write_bytes((shared_data / "mirror/commongen" / name).read_bytes())
    (tmp_path / "train.jsonl").write_text('{"concepts": "dog run", "scene": "A dog runs."}\n')
    keys = {"source": "s", "train": "train.jsonl", "valid": {"of_test": 0.3333}, "test": dev}
    return prepare_dataset(ConceptSetSettings.parse(keys, "test"), tmp_path).splits


def scores(path, sets):
    lines = [line.strip() for line in path.read_text().splitlines()]
    found = score_text(sets, [[lines[row] for row in each.rows] for each in sets]).scores
    return [round(found[name], 1) for name in ("bleu4", "cider", "coverage")]


def test_the_writers_beside_the_paper_on_the_sets_that_validation_left_alone(dev_sets, shared_data):
    sets = dev_sets["test"]
    assert len(sets) == 684
    paper = shared_data / "outputs/zhang2023-example-bart-large.txt"
    assert scores(paper, sets) == [34.3, 17.5, 99.6]
    assert scores(PREDICTIONS / "commongen-dev-writer.txt", sets) == [35.0, 18.0, 100]
    assert scores(PREDICTIONS / "commongen-dev-writer-large.txt", sets) == [39.0, 18.8, 100]


def test_the_manual_has_the_figures_of_the_blind_labels():
    labels = pl.read_csv(PREDICTIONS / "commongen-dev-labels.csv")
    systems = [labels.filter(system=name) for name in ("writer-large", "writer", "paper")]
    rows = {
        f"{label.capitalize()} in 100": [
            f"{100 * (x['label'] == label).mean():.0f}" for x in systems
        ]
        for label in ("odd", "fine")
    }
    rows["AUC of `sense`, for odd against the rest"] = [
        f"{auc(x['sense'].to_numpy(), (x['label'] != 'odd').to_numpy()):.2f}" for x in systems[:2]
    ]
    page = (ROOT / "docs/results-concepts.md").read_text(encoding="utf-8")
    for name, cells in rows.items():
        assert f"| {name} | {' | '.join(cells)} |" in page


def test_the_cpu_presets_generators_on_all_of_dev(dev_sets):
    sets = dev_sets["valid"] + dev_sets["test"]
    assert len(sets) == 993
    assert scores(PREDICTIONS / "commongen-dev-bert-gen.txt", sets) == [24.9, 13.8, 83.0]
    assert scores(PREDICTIONS / "commongen-dev.txt", sets) == [30.4, 16.6, 100]


@pytest.mark.parametrize("name", ["sentences.tsv", "sense.tsv"])
def test_no_written_set_shares_three_concepts_with_one_that_is_scored(dev_sets, name):
    def triples(sets):
        return {triple for each in sets for triple in combinations(sorted(each), 3)}

    rows = (ROOT / "data/written" / name).read_text().splitlines()
    lists = (ROOT / "benchmarks/school-lists.txt").read_text().splitlines()
    scored = [each.concepts for each in dev_sets["valid"] + dev_sets["test"]]
    ours = triples(row.split("\t")[0].split(", ") for row in rows)
    assert len(ours) > 1000
    assert not ours & triples([*scored, *(line.split(", ") for line in lists)])
