"""`dvc status` tells the truth, for each row of "What reruns when" and for random edits."""

import json
import random
import shutil

import pytest

from ordo.params.pins import add_pins
from ordo.params.presets import render_preset
from ordo.params.yaml import format_yaml, read_yaml
from tests.pipeline.workspaces import TINY

EVALUATE = {
    *("evaluate_orders@stack", "evaluate_sentences@bart"),
    *("evaluate_plans@example", "evaluate_plans@walked"),
}
ROWS = {
    "orderings.stack.decoder=best": {"evaluate_orders@stack"},
    "embeddings.sentence.layers=[1]": {"embed@sentence"},
    "orderers.stack.training.learning_rate=0.1": {"train_orderer@stack", "score_pairs@stack"},
    "generators.bart.training.learning_rate=0.1": {"train_generator@bart"},
    "generations.bart.coco=[spice]": {"generate@bart", "evaluate_sentences@bart"},
    "embeddings.global.stand_in_for=RoBERTa": {"embed@global"},
    "sources.graph.credit=Me": {"download@graph"},
    "orderers.stack.start_from=english@2": {"train_orderer@stack", "score_pairs@stack"},
    "orderings.new={orderer: stack}": {"evaluate_orders@new"},
    "orderings={}": set(),
    "preset=other": EVALUATE,
    "mine={rate: 1}": set(),
}


@pytest.fixture(scope="module")
def looked_at(warm, tmp_path_factory):
    """One copy for the tests that run nothing, and undo their edits."""
    return warm.copy(tmp_path_factory.mktemp("status") / "workspace")


@pytest.fixture
def edited(looked_at):
    yield looked_at
    looked_at.run("git", "checkout", "--quiet", "--", ".")


@pytest.mark.parametrize("change", ROWS)
def test_status_names_the_first_stage_after_an_edit_to_the_params(edited, change):
    edited.set(change)
    assert edited.outdated() == ROWS[change]


@pytest.mark.parametrize(
    ("file", "stage"),
    [
        ("own/documents/test.tsv", "download@documents"),
        ("own/bart/config.json", "fetch_model@bart"),
        ("own/sense.tsv", "train_critic@sense"),
    ],
)
def test_status_names_the_first_stage_after_an_edit_to_a_file(edited, file, stage):
    edited.append(file, "\n")
    assert edited.outdated() == {stage}


def test_status_names_a_stage_whose_language_model_has_another_pin(edited):
    def pinned(revision):
        edited.set(
            f"models.judge={{path: data/none, hub: lab/judge, revision: {revision}}}",
            "generations.bart.language_model=judge",
        )
        values = read_yaml(edited / "params.yaml")
        add_pins(values, edited.root)
        (edited / "params.yaml").write_text(format_yaml(values))
        return values["generations"]["bart"]["language_model"]

    assert pinned("a") != pinned("b")
    assert edited.outdated() == {"fetch_model@judge", "generate@bart", "evaluate_sentences@bart"}


def test_a_dry_run_shows_the_first_stage(edited):
    edited.set("embeddings.sentence.layers=[1]")
    assert edited.repro("--dry").work == {"embed@sentence"}


@pytest.fixture(scope="module")
def clone(warm, tmp_path_factory):
    """A workspace with its own code, as a clone has, and the sentence track. Never change it."""
    workspace = warm.copy(tmp_path_factory.mktemp("clone") / "clone").add_code()
    changes = ["orderers.stack.embeddings.global=none", "orderers.stack.training.epochs=1"]
    (workspace / "params.yaml").write_text(render_preset(TINY, ["sentences"], changes))
    (workspace / "dvc.lock").unlink()
    workspace.repro()
    return workspace


def test_in_a_clone_an_edit_outdates_the_stages_that_import_it_until_dvc_commit(clone, tmp_path):
    workspace = clone.copy(tmp_path / "clone")
    assert list((workspace / "stages").glob("__pycache__/*.pyc"))
    for file in ("cli/main.py", "report/summary.py", "concepts/generations/beam_search/beams.py"):
        workspace.append(f"pipeline/ordo/{file}", "# An edit.\n")
    assert workspace.outdated() == set()
    workspace.append("pipeline/ordo/sentences/orderers/train.py", "# An edit.\n")
    assert workspace.outdated() == {"train_orderer@stack", "score_pairs@stack"}
    workspace.dvc("commit", "--force", "train_orderer", "score_pairs", "report")
    assert workspace.repro().executed == set()


_DOUBLE_VECTORS = """
def write_embeddings(path, ids, embeddings, write=write_embeddings):
    write(path, ids, [Embedding(2 * each.vectors) for each in embeddings])
"""
EDITS = [
    lambda x: x.set("orderings.stack.decoder=best"),
    lambda x: x.set("embeddings.sentence.pooling=first"),
    lambda x: x.set("orderers.stack.training.seed=1"),
    lambda x: x.append("own/documents/test.tsv", "It rained.\tSo we stayed in.\n"),
    lambda x: x.append("pipeline/ordo/sentences/embeddings/stored.py", _DOUBLE_VECTORS),
    lambda x: x.append("pipeline/ordo/sentences/evaluation/evaluate.py", "LONG = 3\n"),
    # These change nothing that a stage reads.
    lambda x: (x / "own/documents/train.tsv").touch(),
    lambda x: x.append("own/concepts/test.jsonl", "\n"),
    lambda x: x.append("stages/walk.py", "# An edit.\n"),
]


def test_after_random_edits_status_is_clean_just_when_repro_does_nothing(clone, tmp_path):
    workspace = clone.copy(tmp_path / "clone")
    edits = random.Random(5).sample(EDITS, len(EDITS))
    verdicts = set()
    for start in range(0, len(edits), 2):
        for edit in edits[start : start + 2]:
            edit(workspace)
        outdated = json.loads(workspace.dvc("status", "--json").text)
        outcome = workspace.repro()
        assert bool(outdated) != ("Data and pipelines are up to date" in outcome.text)
        assert outcome.executed >= outdated.keys()
        verdicts.add(bool(outdated))
    assert verdicts == {True, False}

    made = ["data/embeddings/sentence", "data/orderers", "data/pairs", "results"]
    incremental = workspace.files(*made)
    assert incremental != clone.files(*made)
    for path in [*made, ".dvc/cache", ".dvc/scratch"]:
        shutil.rmtree(workspace / path)
    (workspace / "dvc.lock").unlink()
    workspace.repro()
    assert workspace.files(*made) == incremental
