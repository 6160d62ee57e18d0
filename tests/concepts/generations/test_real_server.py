"""The stages against `transformers serve` and a small instruct model, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

from ordo.concepts.generations.stored import read_rankings
from tests.concepts.test_track import PLAN, run

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

pytestmark = pytest.mark.slow("downloads 270 MB")


@pytest.fixture
def served(monkeypatch):
    from huggingface_hub import snapshot_download

    pytest.importorskip("fastapi", reason="needs transformers[serving]")
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", folder]
    command += ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    with subprocess.Popen(command, env=os.environ | {"HF_HUB_OFFLINE": "1"}) as server:
        try:
            while server.poll() is None:
                try:
                    requests.get(f"http://127.0.0.1:{port}/health", timeout=60)
                    break
                except requests.ConnectionError:
                    time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1", folder
        finally:
            server.kill()


def test_a_served_model_writes_sentences_about_the_concepts(served, tmp_path):
    source = tmp_path / "data/sources/sets"
    source.mkdir(parents=True)
    (source / "train.tsv").write_text("cat sleep\tA cat sleeps.\nboy ride\tA boy rides a bike.\n")
    (source / "valid.tsv").write_text("bird sing\tA bird sings.\n")
    (source / "test.tsv").write_text("dog ball\tA dog has a ball.\n")
    endpoint = {"url": served[0], "model": served[1], "key_variable": "NO_KEY", "shots": 2}
    slots = {"sets": "demo", "plan": "original"}
    splits = {split: f"{split}.tsv" for split in ("train", "valid", "test")}
    params = {
        "concept_sets": {"demo": {"source": "sets", **splits}},
        "plans": {"original": PLAN | {"strategy": "original"}},
        "generators": {"chat": slots | {"model": "none", "kind": "endpoint", "endpoint": endpoint}},
        "generations": {"chat": slots | {"generator": "chat", "max_tokens": 80}},
    }
    (tmp_path / "params.yaml").write_text(json.dumps(params))
    (tmp_path / "data/models").mkdir()
    (tmp_path / "data/models/none").touch()
    steps = [("prepare_concepts", "demo"), ("plan", "original"), ("train_generator", "chat")]
    run(tmp_path, *steps, ("generate", "chat"))
    (output,) = read_rankings(tmp_path / "data/generations/chat", "test")
    assert output.candidates[0].coverage > 0, output.sentence
    assert len(list((tmp_path / ".dvc/scratch/replies").iterdir())) == 2
