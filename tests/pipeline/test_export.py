"""`ordo export`, in a workspace that DVC has run."""

import shutil
from contextlib import suppress

import pytest

from ordo import Generator, Orderer, OrdoError
from ordo.artifacts.cards import CHECKSUMS
from ordo.concepts.evaluation.stored import read_cases
from ordo.sentences.evaluation.stored import read_order_cases


def export(workspace, *arguments, **options):
    return workspace.run("python", "-m", "ordo.cli.main", "export", *arguments, **options)


def test_exports_give_the_pipelines_predictions_once_the_workspace_is_gone(workspace, tmp_path):
    workspace.set("generations.bart.plan=walked")
    (error,) = export(workspace, "bart", tmp_path / "bart", fails=True).errors
    assert error.endswith("is out of date; run `dvc repro evaluate_sentences@bart` first")
    workspace.repro("evaluate_sentences@bart")
    workspace.set("generations.bart.beams=3")
    assert "out of date" in export(workspace, "bart", tmp_path / "bart", fails=True).errors[0]
    workspace.set("generations.bart.beams=2")
    for run in ("stack", "bart"):
        export(workspace, run, tmp_path / run)
        assert "tiny" in (tmp_path / run / "README.md").read_text()
    runs = workspace / "results/tiny/runs"
    ordered = read_order_cases(runs / "orderings/stack")
    written = read_cases(runs / "generations/bart")
    shutil.rmtree(workspace.root)

    orderings = Orderer.load(tmp_path / "stack").order_batch(each.gold for each in ordered)
    assert [each.order for each in orderings] == [each.order for each in ordered]
    sentences = Generator.load(tmp_path / "bart").generate_batch(each.concepts for each in written)
    assert [each.sentence for each in sentences] == [each.sentence for each in written]


def test_an_export_that_lacks_a_file_or_has_half_of_one_is_refused(workspace, tmp_path):
    workspace.set("generations.bart.plan=walked")
    workspace.repro("evaluate_sentences@bart")
    for run, kind in (("stack", Orderer), ("bart", Generator)):
        export(workspace, run, folder := tmp_path / run)
        files = [file for file in folder.rglob("*.*") if file.name not in ("README.md", CHECKSUMS)]
        assert len(files) > 8
        for file in files:
            whole = file.read_bytes()
            file.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
            with pytest.raises(OrdoError, match=f"{file.name} is damaged"):
                kind.load(folder)
            file.write_bytes(whole)
        # As the first exports were. A file may be needless, but its lack is never a traceback.
        (folder / CHECKSUMS).unlink()
        kind.load(folder)
        for file in files:
            aside = file.rename(tmp_path / "aside")
            with suppress(OrdoError):
                kind.load(folder)
            aside.rename(file)


def test_a_model_is_not_exported_while_only_its_first_stages_are_up_to_date(workspace):
    workspace.set("corpora.tiny.valid=test.tsv", "corpora.tiny.test=valid.tsv")
    workspace.repro("prepare_documents@tiny")
    (error,) = export(workspace, "stack", "model", fails=True).errors
    assert error.startswith("data/corpora/tiny has changed since score_pairs@stack ran")


@pytest.mark.parametrize(
    ("run", "folder", "message"),
    [
        ("stak", "model", "stak does not name one run; use stack, bart"),
        ("stack", "own", "own is not empty"),
        ("bart", "model", "bart takes its orders from the references"),
    ],
)
def test_a_refused_export_names_the_cause_and_writes_nothing(workspace, run, folder, message):
    before = workspace.files("own")
    (error,) = export(workspace, run, folder, fails=True).errors
    assert message in error
    assert workspace.files("own") == before
    assert not (workspace / "model").exists()
    assert not workspace.unfinished()
