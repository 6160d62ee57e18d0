"""The committed sentences, beside the paper's, on the two thirds of dev that selected nothing."""

from pathlib import Path

import pytest

from ordo.concepts.evaluation.metrics import score_text
from ordo.concepts.sets.prepare import prepare_dataset
from ordo.concepts.sets.settings import ConceptSetSettings

PREDICTIONS = Path(__file__).parents[2] / "predictions"


@pytest.fixture(scope="module")
def score(shared_data, tmp_path_factory):
    source = tmp_path_factory.mktemp("commongen")
    dev = ["commongen.dev.src_alpha.txt", "commongen.dev.tgt.txt"]
    for name in dev:
        (source / name).write_bytes((shared_data / "mirror/commongen" / name).read_bytes())
    (source / "train.jsonl").write_text('{"concepts": "dog run", "scene": "A dog runs."}\n')
    keys = {"source": "s", "train": "train.jsonl", "valid": {"of_test": 0.3333}, "test": dev}
    sets = prepare_dataset(ConceptSetSettings.parse(keys, "test"), source).splits["test"]
    assert len(sets) == 684

    def scores(path):
        lines = [line.strip() for line in path.read_text().splitlines()]
        found = score_text(sets, [[lines[row] for row in each.rows] for each in sets]).scores
        return [round(found[name], 1) for name in ("bleu4", "cider", "coverage")]

    return scores


def test_the_documented_scores_are_those_of_the_sentences(score, shared_data):
    assert score(shared_data / "outputs/zhang2023-example-bart-large.txt") == [34.3, 17.5, 99.7]
    assert score(PREDICTIONS / "commongen-dev-writer.txt") == [33.3, 18.1, 100]
    assert score(PREDICTIONS / "commongen-dev-writer-large.txt") == [35.6, 18.2, 100]
