"""Which model a command uses when none is named."""

import pytest

from ordo.cli import runs
from ordo.errors import OrdoError


@pytest.fixture
def chosen(monkeypatch):
    """The folder of the model that a track's commands would load, without its downloads."""
    for parts in (runs.OrdererParts, runs.GeneratorParts):
        monkeypatch.setattr(parts, "of_export", lambda folder: folder.name)
    return lambda track: runs.find_parts(None, track)


@pytest.mark.parametrize("track", ["sentences", "concepts"])
@pytest.mark.parametrize("only", [[], ["--only", "sentences"]], ids=["whole", "one track"])
def test_the_demos_params_give_the_ready_model(workspace, ordo, chosen, monkeypatch, track, only):
    ordo("use", "demo", *only)
    before_repro = chosen(track)
    for run in ("orderings/stack", "generations/t5-small"):
        (workspace / "results/demo/runs" / run).mkdir(parents=True)
    after_repro = chosen(track)
    monkeypatch.chdir(workspace.parent)
    assert before_repro == after_repro == chosen(track)
    assert before_repro.startswith({"sentences": "english", "concepts": "writer"}[track])


def test_a_workspace_that_has_not_run_names_both_cures(workspace, ordo, chosen):
    ordo("use", "demo", "--set", "sources.demo-documents.path=mine")
    with pytest.raises(OrdoError, match=r"stack has not been run; run `dvc repro`, or .* --model"):
        chosen("sentences")
    assert chosen("concepts").startswith("writer")
