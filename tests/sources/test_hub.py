"""Each of the hub's refusals has its own advice, and the advice for damage works."""

import re
import shlex

import pytest

from tests.sources.conftest import Handler

_LOCATE = """
import sys
from pathlib import Path
from ordo.errors import OrdoError
from ordo.sources.models import locate_model
from ordo.sources.reach import reach_model
from ordo.sources.settings import ModelSettings

for name in sys.argv[1:]:
    model = ModelSettings(path="data/none", hub=f"lab/{name}", revision="main")
    print(reach_model(model, Path("mirror")).detail)
    try:
        print(locate_model(model, Path("mirror")))
    except OrdoError as error:
        print(error)
"""
REFUSALS = {
    "private": (401, "RepoNotFound", "is private, or does not exist. If it is private, run `hf"),
    "gated": (403, "GatedRepo", "is gated. Accept its terms at"),
    "moved": (404, "RevisionNotFound", "has no revision main"),
}


def test_each_refusal_has_its_own_advice(python, monkeypatch):
    def refuse(handler):
        status, code, _ = next(x for name, x in REFUSALS.items() if name in handler.path)
        handler.answer(status, {"X-Error-Code": code})

    monkeypatch.setattr(Handler, "do_GET", refuse)
    monkeypatch.setattr(Handler, "do_HEAD", refuse)
    lines = python("-c", _LOCATE, *REFUSALS).communicate()[0].splitlines()
    advice = [text for *_, text in REFUSALS.values() for _ in range(2)]
    assert [text in line for text, line in zip(advice, lines, strict=True)] == [True] * 6, lines


@pytest.mark.parametrize("name", ["model.safetensors", "vocab.json"])
def test_the_advice_for_a_damaged_cache_cures_it(server, python, write_model, tmp_path, name):
    whole = (write_model("upstream") / name).read_bytes()
    server.add_model("lab/tiny", tmp_path / "upstream")
    cached = tmp_path / python("-c", _LOCATE, "tiny").communicate()[0].splitlines()[-1] / name
    cached.write_bytes(whole[:-3])
    advice = re.search("run `hf (.*)`", python("-c", _LOCATE, "tiny").communicate()[0])[1]
    said = python("-m", "huggingface_hub.cli.hf", *shlex.split(advice)).communicate()
    assert cached.read_bytes() == whole, said
