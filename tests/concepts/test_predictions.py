"""The committed sentences have the scores that the manual gives them."""

from pathlib import Path

import pytest

from ordo.concepts.evaluation.metrics import score_text
from ordo.concepts.sets.prepare import prepare_dataset
from ordo.concepts.sets.settings import ConceptSetSettings

PREDICTIONS = Path(__file__).parents[2] / "predictions"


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
    assert scores(PREDICTIONS / "commongen-dev-writer.txt", sets) == [33.3, 18.0, 100]
    assert scores(PREDICTIONS / "commongen-dev-writer-large.txt", sets) == [35.6, 18.2, 100]


def test_bert_gen_on_all_of_dev(dev_sets):
    sets = dev_sets["valid"] + dev_sets["test"]
    assert len(sets) == 993
    assert scores(PREDICTIONS / "commongen-dev-bert-gen.txt", sets) == [24.9, 13.8, 83.0]
