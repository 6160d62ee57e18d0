"""Which model a command uses when none is named."""

import json
from types import SimpleNamespace

import pytest

from ordo import Coherence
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
    assert before_repro.startswith(
        {"sentences": "english-large@", "concepts": "writer-large@"}[track]
    )


def test_a_workspace_that_has_not_run_names_both_cures(workspace, ordo, chosen):
    ordo("use", "demo", "--set", "sources.demo-documents.path=mine")
    with pytest.raises(OrdoError, match=r"stack has not been run; run `dvc repro`, or .* --model"):
        chosen("sentences")
    assert chosen("concepts").startswith("writer")


def test_with_no_model_named_each_document_goes_to_the_default_for_its_language(
    ordo, write, monkeypatch, tmp_path
):
    def model(folder_name, device):
        name = folder_name.partition("@")[0]
        score = Coherence({"english-large": 1.0, "multilingual": 0.0}[name])
        score.joins = []
        return SimpleNamespace(coherence=lambda sentences: score)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runs.OrdererParts, "of_export", lambda folder: folder.name)
    monkeypatch.setattr("ordo.sentences.model.Model", model)
    english = "Mary picked a basket of apples. She sliced them up and baked a pie.\n"
    spanish = "María recogió una cesta de manzanas. Después las cortó y horneó una tarta.\n"
    out, err = ordo("coherence", write("a.txt", english + spanish * 2), "--json")
    assert [json.loads(line)["coherence"] for line in out.splitlines()] == [1, 0, 0]
    assert err.count("`multilingual` reads it") == 1
