import hashlib
import json
from fractions import Fraction

import pytest
from safetensors.numpy import load_file

from ordo.errors import OrdoError
from ordo.sources.models import fetch_model
from ordo.sources.settings import ModelSettings

KEPT = ["config.json", "merges.txt", "model.safetensors", "vocab.json"]


@pytest.fixture
def fetch(tmp_path):
    def fetch(path="data/none", **settings):
        folder = tmp_path / "out"
        folder.mkdir(exist_ok=True)
        fetch_model(ModelSettings(path=str(path), **settings), folder, tmp_path / "mirror")
        return contents(folder)

    return fetch


def contents(folder, names=None):
    names = names or [file.name for file in folder.iterdir()]
    return {name: (folder / name).read_bytes() for name in names}


def test_a_folder_gives_its_config_tokeniser_and_safe_weights_only(fetch, write_model, write):
    model = write_model("model")
    for name in ("pytorch_model.bin", "training_args.bin", "modeling.py"):
        write(f"model/{name}", "never opened")
    assert fetch(model) == contents(model, KEPT)


def test_the_one_model_inside_an_unpacked_archive_is_found(fetch, write_model, tmp_path):
    model = write_model("source/comet-atomic_2020_BART")
    assert fetch(tmp_path / "source") == contents(model, KEPT)
    write_model("source/another")
    with pytest.raises(OrdoError, match="but holds 2"):
        fetch(tmp_path / "source")


def test_the_mirror_gives_a_hub_model_and_its_checksum_is_checked(fetch, write_model, log):
    model = write_model("mirror/lab/tiny")
    sha256 = hashlib.sha256((model / "model.safetensors").read_bytes()).hexdigest()
    assert fetch(hub="lab/tiny", sha256=sha256) == contents(model, KEPT)
    assert not log.text
    fetch(hub="lab/tiny")
    assert f"sha256: {sha256}" in log.text
    with pytest.raises(OrdoError, match=f"have sha256 {sha256}, not 0+; .* get them again$"):
        fetch(hub="lab/tiny", sha256="0" * 64)


@pytest.mark.parametrize(
    ("missing", "fault"),
    [
        (["config.json"], "no config.json"),
        (["vocab.json", "merges.txt"], "no tokeniser files"),
        (["model.safetensors"], "neither model.safetensors nor pytorch_model.bin"),
    ],
)
def test_a_model_that_lacks_a_part_is_refused(fetch, write_model, missing, fault):
    model = write_model("mirror/tiny")
    for name in missing:
        (model / name).unlink()
    with pytest.raises(OrdoError, match=fault):
        fetch(hub="tiny")


def test_weights_that_are_cut_short_are_refused(fetch, write_model):
    weights = write_model("model") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-8])
    with pytest.raises(OrdoError, match=r"model\.safetensors is cut short"):
        fetch(weights.parent)


def test_every_shard_that_the_index_lists_must_be_there(fetch, write_model, write):
    model = write_model("model")
    first = (model / "model.safetensors").rename(model / "model-1.safetensors")
    index = {"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}}
    write("model/model.safetensors.index.json", json.dumps(index))
    with pytest.raises(OrdoError, match=r"lacks model-2\.safetensors"):
        fetch(model)
    write("model/model-2.safetensors", first.read_bytes())
    assert {*index["weight_map"].values(), "model.safetensors.index.json"} < fetch(model).keys()


def test_a_torch_checkpoint_becomes_safetensors_if_it_holds_no_object(
    fetch, write_model, tmp_path, log
):
    import torch

    model, tied = write_model("model"), torch.arange(6.0).reshape(2, 3)
    (model / "model.safetensors").unlink()
    torch.save({"in": tied, "out": tied.T}, model / "pytorch_model.bin")
    assert sorted(fetch(model)) == KEPT
    weights = load_file(tmp_path / "out/model.safetensors")
    assert weights["in"].tolist() == weights["out"].T.tolist() == [[0, 1, 2], [3, 4, 5]]
    torch.save({"in": tied, "config": {"layers": 2}, "step": 7}, model / "pytorch_model.bin")
    fetch(model)
    assert list(load_file(tmp_path / "out/model.safetensors")) == ["in"]
    assert "left out config, step" in log.text
    for content in ({"in": tied, "extra": Fraction(1, 2)}, {"model": {"in": tied}}, tied):
        torch.save(content, model / "pytorch_model.bin")
        with pytest.raises(OrdoError, match=r"Python objects|no table of tensors"):
            fetch(model)


def test_the_stage_downloads_a_hub_model_or_says_where_to_put_it(
    server, python, write_model, write, tmp_path
):
    model = write_model("upstream")
    server.add_model("lab/tiny", model)
    models = {name: {"path": "data/none", "hub": f"lab/{name}"} for name in ("tiny", "absent")}
    write("params.yaml", json.dumps({"models": models}))
    tiny, absent = (python("-m", "stages.fetch_model", name) for name in models)
    _, errors = tiny.communicate()
    assert tiny.returncode == 0, errors
    assert contents(tmp_path / "data/models/tiny") == contents(model, KEPT)
    message = absent.communicate()[1].splitlines()[-1]
    assert message.startswith(f"error: could not download {server.url}/lab/absent: ")
    assert message.endswith("put them in data/mirror/lab/absent and run again.")
    assert [folder.name for folder in (tmp_path / "data/models").iterdir()] == ["tiny"]


@pytest.mark.parametrize(("hub", "fault"), [(None, "give a path"), ("./m", "goes in `path`")])
def test_a_model_needs_a_folder_or_a_hub_name(hub, fault):
    with pytest.raises(OrdoError, match=fault):
        ModelSettings.parse({"path": "data/none", "hub": hub}, "params.yaml")
