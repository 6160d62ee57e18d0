"""Make workspace.tar.xz with the code of the release, 4f382df. Never make it with later code.

    git worktree add ../release 4f382df
    PYTHONPATH=../release/pipeline python -m tests.release.make

It holds a workspace in which the release ran params.yaml on the start of the demo data and two
tiny random models, with its exports, its presets, and its answers to calls.py.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir
from itertools import islice
from pathlib import Path

import torch
import transformers

import ordo
from tests.concepts.tiny import save_bart
from tests.release.calls import COMMANDS, ORDERERS, STDIN, call_api

HERE = Path(__file__).resolve().parent
RELEASE = Path(ordo.__file__).resolve().parents[2]
LEFT_OUT = {".git", "cache", "tmp", "scratch", "pipeline", "stages", "demo", "report.html"}


def run(command, stdin=""):
    words = [sys.executable, "-m", *command.split()]
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def write_inputs(own):
    tokeniser = transformers.AutoTokenizer.from_pretrained(save_bart(own / "bart"))
    sizes = {"hidden_size": 8, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.RobertaConfig(
        vocab_size=len(tokeniser), num_hidden_layers=2, initializer_range=0.2, **sizes
    )
    torch.manual_seed(0)
    transformers.RobertaModel(config).save_pretrained(own / "roberta")
    tokeniser.save_pretrained(own / "roberta")
    shutil.copytree(RELEASE / "data/demo/graph", own / "graph")
    for kind, suffix in (("documents", "tsv"), ("concepts", "jsonl")):
        (own / kind).mkdir()
        for split, count in (("train", 16), ("valid", 4), ("test", 4)):
            name = f"{kind}/{split}.{suffix}"
            with (RELEASE / "data/demo" / name).open() as lines:
                (own / name).write_text("".join(islice(lines, count)))
    sets = list(map(json.loads, (own / "concepts/test.jsonl").read_text().splitlines()))
    rows = [(each["concept_set"], sentence) for each in sets for sentence in each["scene"]]
    for name, lines in zip(("src.txt", "tgt.txt"), zip(*rows, strict=True), strict=True):
        (own / name).write_text("\n".join(lines))


def main():
    os.environ.update(PYTHONPATH=str(RELEASE / "pipeline"), DVC_NO_ANALYTICS="1")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        run("ordo.cli.main init .")
        write_inputs(Path("own"))
        run(f"ordo.cli.main use {HERE / 'params.yaml'}")
        run("dvc repro")
        for name in (*ORDERERS, "bart"):
            run(f"ordo.cli.main export {name} exports/{name}")
        shutil.copytree(RELEASE / "presets", "presets")
        answers = {c: run(f"ordo.cli.main {c}", STDIN.get(c.split()[0], "")) for c in COMMANDS}
        Path("answers.json").write_text(json.dumps(answers | {"api": call_api()}, indent=1))
        with tarfile.open(HERE / "workspace.tar.xz", "w:xz") as archive:
            archive.add(".", filter=_kept)


def _kept(member):
    member.uname = member.gname = ""
    return None if Path(member.name).name in LEFT_OUT else member


if __name__ == "__main__":
    main()
