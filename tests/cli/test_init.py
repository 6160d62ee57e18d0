"""`ordo init --model`. tests/pipeline/test_starts.py runs what it writes."""

import json
import shutil
from pathlib import Path

import pytest

from ordo.artifacts.cards import read_card
from ordo.artifacts.digests import file_sha256, path_digest
from ordo.params.checks import read_params
from ordo.params.yaml import read_yaml
from ordo.ready import find
from ordo.ready.find import READY
from tests.sources.conftest import COMMIT

WRITER = {
    "models": {"t5": {"path": "data/none", "hub": "lab/t5"}},
    "generators": {
        "w": {"sets": "x", "plan": "x", "model": "t5", "format": "commas", "tune": False}
    },
    "generations": {"writer": {"sets": "x", "plan": "x", "generator": "w", "beams": 7}},
}


@pytest.fixture
def init(ordo, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    card = {"format": 1, "run": "writer", "params": WRITER}
    monkeypatch.setattr(
        find, "READY", write("ready/writer@1/provenance.json", json.dumps(card)).parents[1]
    )
    write("mine.txt", "")

    def init(*arguments, status=0):
        said = ordo("init", "work", *arguments, status=status).err
        return said if status else read_params(tmp_path / "work/params.yaml")

    return init


def test_a_hub_encoder_is_pinned_and_its_middle_layers_are_read(
    server,
    python,
    encoders,
    write,
    tmp_path,
):
    model = shutil.copytree(encoders / "bert", tmp_path / "upstream")
    config = json.loads((model / "config.json").read_text()) | {"num_hidden_layers": 24}
    write("upstream/config.json", json.dumps(config))
    server.add_model("Lab/Big.BERT", model)
    arguments = "init", "work", "--documents", write("mine.txt", ""), "--model", "Lab/Big.BERT"
    said = python("-m", "ordo.cli.main", *arguments).communicate()[1]
    assert "Next:" in said
    params = read_params(tmp_path / "work/params.yaml")
    ((name, pin),) = params.models.items()
    assert (name, pin.hub, pin.revision) == ("big-bert", "Lab/Big.BERT", COMMIT)
    assert pin.sha256 == file_sha256(model / "model.safetensors")
    assert params.embeddings["sentences"].layers == [8, 12, 16]
    assert list(params.orderings) == ["crossread"]


def test_a_folder_and_a_file_from_outside_are_copied_and_tracked(
    init, encoders, write, tmp_path, monkeypatch
):
    monkeypatch.setattr("pathlib.Path.symlink_to", None)  # As on Windows, there are no links.
    write("mine.txt", "A.\tB.\n")
    params = init("--documents", "mine.txt", "--model", encoders / "bart")
    work = tmp_path / "work"
    assert path_digest(work / params.models["bart"].path) == path_digest(encoders / "bart")
    assert params.sources["documents"].path == "data/own/documents/mine.txt"
    copy = work / "data/own/documents/mine.txt"
    assert (copy.read_text(), copy.stat().st_nlink) == ("A.\tB.\n", 1)
    assert sorted(file.name for file in work.glob("data/own/*/*.dvc")) == [
        "bart.dvc",
        "mine.txt.dvc",
    ]
    assert params.embeddings["sentences"].layers == [1, 2]
    assert not (work / "data/demo").exists()


def test_a_file_in_the_workspace_is_tracked_where_it_lies(init, write, tmp_path):
    params = init("--concepts", write("work/sets.jsonl", "{}\n"))
    assert params.sources["concepts"].path == "sets.jsonl"
    assert (tmp_path / "work/sets.jsonl.dvc").is_file()


def test_a_run_is_named_after_its_pretrained_model(init, encoders):
    params = init("--concepts", "mine.txt", "--model", encoders / "bart")
    assert [*params.generators, *params.generations, *params.models] == ["bart"] * 3


def test_a_ready_writer_gets_an_adapter_and_is_scored_as_it_was_too(init):
    params = init("--concepts", "mine.txt", "--model", "writer")
    assert list(params.generations) == ["start", "writer"]
    assert [each.beams for each in params.generations.values()] == [7, 7]
    start, tuned = params.generators.values()
    assert (tuned.tune, tuned.lora.rank, tuned.format, start.tune) == (True, 8, "commas", False)
    assert params.plans[tuned.plan].strategy == "learned"
    assert list(params.models) == ["t5"]


def test_a_ready_pair_reader_keeps_how_it_reads_and_how_it_decodes(init, write):
    params = read_card(READY / "english-large@1/provenance.json")["params"]
    reading = {"series": 0.08, "both_ways": False}
    decoding = {"decoder": "consensus", "coherence": "judged", "false_alarms": 0.02}
    params["models"]["judge"] = {"path": "data/none", "hub": "lab/judge"}
    params["orderers"]["english-large"] |= reading
    params["orderings"]["english-large"] |= decoding | {"language_model": "judge"}
    card = {"format": 2, "run": "english-large", "params": params}
    write("ready/english-large@7/provenance.json", json.dumps(card))

    written = init("--documents", "mine.txt", "--model", "english-large")
    assert list(written.orderings) == ["reread", "start"]
    for ordering in written.orderings.values():
        orderer = written.orderers[ordering.orderer]
        assert orderer.start_from == "english-large@7"
        assert orderer.model_dump(include=set(reading)) == reading
        assert ordering.model_dump(include=set(decoding)) == decoding
        assert written.models[ordering.language_model].hub == "lab/judge"
    pinned = read_yaml(Path("work/params.yaml"))["orderings"]["start"]["language_model"]
    assert pinned.startswith("judge@sha256-")


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["--model", "writer"], "goes with one of"),
        (["--documents", "mine.txt", "--model", "writer"], "of the other track"),
        (["--documents", "mine.txt", "--model", "./gone"], "is no folder, ready model or"),
        (["--concepts", "mine.txt", "--model", "bert"], "bert is no encoder-decoder"),
    ],
)
def test_a_model_that_cannot_serve_gets_one_line(init, encoders, tmp_path, arguments, fault):
    (tmp_path / "bert").symlink_to(encoders / "bert")
    (line,) = init(*arguments, status=1).splitlines()
    assert fault in line
    assert not (tmp_path / "work").exists()
