"""A model's folder is data: whatever it says, it runs no code and fetches nothing."""

import json
import shutil
import socket

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from ordo.errors import OrdoError
from ordo.training.pretrained import load_config, load_model, load_tokeniser

CODE = {"AutoConfig": "own.Own", "AutoModel": "own.Own", "AutoTokenizer": ["own.Own"] * 2}
KERNEL = "lab/kernel"


@pytest.fixture
def folder(encoders, tmp_path, monkeypatch):
    """A model beside its own code and a pickle, for a user who says yes to any question."""
    folder = shutil.copytree(encoders / "bert", tmp_path / "model")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    for name in ("adapter_model.bin", "pytorch_model.bin"):
        torch.save(load_file(folder / "model.safetensors"), folder / name)
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise RuntimeError("refused by the test")

    monkeypatch.setattr("builtins.input", lambda *_: "y")
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(torch, "load", refuse)
    yield folder
    assert not attempts
    assert not (tmp_path / "ran").exists()


def edit(path, **values):
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))


def states(folder):
    inputs = load_tokeniser(folder)("Mary baked a pie.", return_tensors="pt")
    return load_model(AutoModel, folder, load_config(folder))(**inputs).last_hidden_state


@pytest.mark.parametrize(
    ("file", "values"),
    [
        ("config.json", {"auto_map": CODE}),
        ("config.json", {"attn_implementation": KERNEL}),
        ("config.json", {"_attn_implementation": KERNEL}),
        ("config.json", {"_attn_implementation_internal": KERNEL}),
        ("config.json", {"transformers_weights": "adapter_model.bin"}),
        ("config.json", {"configuration_files": ["config.1.0.0.json"]}),
        ("tokenizer_config.json", {"auto_map": CODE}),
    ],
)
def test_a_known_architecture_loads_as_if_it_named_no_code(folder, encoders, file, values):
    edit(folder / "config.1.0.0.json", model_type="own", auto_map=CODE)
    edit(folder / file, **values)
    assert torch.equal(states(folder), states(encoders / "bert"))


@pytest.mark.parametrize(
    ("file", "values", "fault"),
    [
        ("config.json", {"model_type": "own", "auto_map": CODE}, "runs no code"),
        ("config.json", {"model_type": "timm_wrapper"}, "not for text"),
        ("config.json", {"encoder": {"model_type": "timm_backbone"}}, "not for text"),
        ("config.json", {"quantization_config": {"quant_method": "mxfp4"}}, "quantised"),
        ("tokenizer_config.json", {"tokenizer_class": "BertModel"}, "as its tokeniser"),
        ("adapter_config.json", {"base_model_name_or_path": "lab/other"}, "merge the adapter"),
        ("model.safetensors.index.json", {"weight_map": {"a": "a.bin"}}, "not safetensors"),
    ],
)
def test_a_model_that_needs_more_than_its_data_is_refused(folder, file, values, fault):
    edit(folder / file, **values)
    with pytest.raises(OrdoError, match=fault):
        states(folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("content", [None, "", "[]", "{}"])
def test_a_missing_or_damaged_file_is_an_ordo_error(folder, name, content):
    (folder / name).unlink() if content is None else (folder / name).write_text(content)
    with pytest.raises(OrdoError, match=r"^[^\n]*model[^\n]*$"):
        states(folder)


def test_attention_that_needs_no_gradient_asks_for_no_dropout(encoders, monkeypatch):
    """Apple's MPS refuses that. The tuned layer keeps its dropout."""
    from transformers import AutoModel

    from ordo.training.loop import training_mode

    model, calls = AutoModel.from_pretrained(encoders / "roberta").requires_grad_(False), []
    model.encoder.layer[-1].requires_grad_(True)

    def attend(queries, *_, dropout_p, **__):
        calls.append((queries.requires_grad, dropout_p))
        return queries

    monkeypatch.setattr("torch.nn.functional.scaled_dot_product_attention", attend)
    training_mode(model)
    model(torch.tensor([[0, 9, 2]]))
    assert calls == [(False, 0), (False, 0), (True, 0.1)]
