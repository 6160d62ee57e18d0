"""A workspace that starts from an exported orderer, which DVC knows only by an optional key."""

import json

from ordo.artifacts.cards import write_checksums

ORDO = "python", "-m", "ordo.cli.main"


def test_an_export_is_tuned_beside_its_own_score_and_again_when_it_changes(workspace, tmp_path):
    workspace.lock_only("check|download@doc|fetch|prepare_doc")
    workspace.set(
        "embeddings.sentence.keep_tokens=true",
        "orderers.stack.method=crossread",
        "orderers.stack.embeddings.global=none",
        "orderings.stack.decoder=best",
    )
    workspace.repro("evaluate_orders@stack")
    workspace.run(*ORDO, "export", "stack", export := tmp_path / "export")

    outside = workspace.at(tmp_path)
    outside.run(*ORDO, "init", "own", "--documents", workspace / "own/documents", "--model", export)
    own = outside.at(tmp_path / "own")
    own.set(*(f"corpora.documents.{x}={x}.tsv" for x in ("train", "valid", "test")))
    own.repro()
    theirs = json.loads((export / "provenance.json").read_text())["scores"]["test"]
    ours = json.loads((own / "results/own/metrics.json").read_text())["orderings"]
    assert list(ours) == ["crossread", "start"]
    assert ours["start"]["test"] == theirs

    assert own.repro("train_orderer@start").work == set()
    copy = own / "data/own/start/export"
    (copy / "orderer/curve.json").unlink()
    write_checksums(copy)
    (error,) = own.repro("check_params", "--force", fails=True).errors
    assert "start_from: needs the pin of its model as it is now; write data/own/start/" in error
    own.ordo("init", ".")
    assert "train_orderer@start" in own.outdated()
    assert own.repro("train_orderer@start").work == {"train_orderer@start"}
