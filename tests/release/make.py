"""Store what a release's own code makes, in the folder of its name. Never use later code.

    git worktree add ../release 33d72d6
    PYTHONPATH=../release/pipeline python -m tests.release.make

workspace.tar.xz holds a workspace in which the release ran params.yaml on the start of the demo
data and tiny random models, with its exports, its presets, and its answers to calls.py. Since
33d72d6, it has the workspaces that `ordo init --model` wrote, and ready.json has the answers of
the ready models.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir
from hashlib import sha256
from importlib import import_module
from itertools import islice
from pathlib import Path

import torch
import transformers

import ordo
from tests.concepts.tiny import save_bart, save_bert, save_gpt2
from tests.pipeline.forks import forked_python
from tests.release.ready_calls import QUESTIONS
from tests.release.server import ENVIRONMENT, chat_server

RELEASE = Path(ordo.__file__).resolve().parents[2]
COMMIT = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=RELEASE, text=True)[:7]
HERE = Path(__file__).resolve().parent / f"r{COMMIT}"
LEFT_OUT = {".git", "cache", "tmp", "scratch", "pipeline", "stages", "demo", "report.html"}

FILES = {
    "story.txt": "She ate it. It was good.\nMary baked a pie.\nNothing was left.\n",
    "table.csv": "id,a,b,c,order\nx1,She ate it.,Mary baked a pie.,It cooled.,1 2 0\n",
    "answers.jsonl": '{"sentences": ["She ate it.", "Mary baked.", "It cooled."], "x": [2, 0, 1]}',
    "sets.csv": "words,said\ndog ball throw,A girl throws a ball to a dog.\n",
    "bare.csv": "dog ball throw,A girl throws a ball to a dog.\n",
    "said.txt": "A boy throws a ball to a dog.\n",
}

calls = import_module(f"tests.release.{HERE.name}.calls")


def run(command, url=""):
    words = shlex.split(command.replace("URL", url))
    program = ["python", "-m", *["ordo.cli.main"] * (words[0] != "dvc"), *words]
    stdin = calls.STDIN.get(words[0], "")
    return subprocess.check_output(program, input=stdin, text=True)


def write_inputs(own):
    tokeniser = transformers.AutoTokenizer.from_pretrained(save_bart(own / "bart"))
    sizes = {"hidden_size": 8, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.RobertaConfig(
        vocab_size=len(tokeniser), num_hidden_layers=2, initializer_range=0.2, **sizes
    )
    torch.manual_seed(0)
    transformers.RobertaModel(config).save_pretrained(own / "roberta")
    tokeniser.save_pretrained(own / "roberta")
    shutil.copytree(own / "roberta", own / "mirror/lab/roberta")
    save_bert(own / "bert")
    save_gpt2(own / "gpt2")
    shutil.copytree(RELEASE / "data/demo/graph", own / "graph")
    for kind, suffix in (("documents", "tsv"), ("concepts", "jsonl")):
        (own / kind).mkdir()
        for split, count in (("train", 16), ("valid", 4), ("test", 4)):
            name = f"{kind}/{split}.{suffix}"
            with (RELEASE / "data/demo" / name).open() as lines:
                (own / name).write_text("".join(islice(lines, count)))
    with (RELEASE / "data/demo/documents/train.tsv").open() as lines:
        (own / "documents/more.tsv").write_text("".join(islice(lines, 16, 28)))
    sets = list(map(json.loads, (own / "concepts/test.jsonl").read_text().splitlines()))
    rows = [(each["concept_set"], sentence) for each in sets for sentence in each["scene"]]
    for name, lines in zip(("src.txt", "tgt.txt"), zip(*rows, strict=True), strict=True):
        (own / name).write_text("\n".join(lines))
    for name, text in FILES.items():
        (own / name).write_text(text)
    weights = sha256((own / "roberta/model.safetensors").read_bytes()).hexdigest()
    params = (HERE / "params.yaml").read_text().replace("ROBERTA_SHA256", weights)
    (own / "params.yaml").write_text(params)


def check_flags():
    """Each flag of the release's manual is called."""
    called = shlex.split(" ".join([*calls.COMMANDS, *calls.WORKSPACE_COMMANDS]))
    documented = re.findall(r"--[a-z-]{2,}\b", (RELEASE / "docs/commands.md").read_text())
    if missing := set(documented) - set(called):
        sys.exit(f"calls.py lacks {sorted(missing)}")


def make_workspace(url):
    run("init .")
    write_inputs(Path("own"))
    for command in calls.PREPARE:
        run(command, url)
    for made in ("results", "data/generators/chat", "data/generations/chat"):
        shutil.rmtree(made, ignore_errors=True)
    Path("dvc.lock").unlink(missing_ok=True)
    for command in ("use own/params.yaml", "dvc repro", *calls.EXPORTS):
        run(command)
    shutil.copytree(RELEASE / "presets", "presets")
    answers = {command: run(command, url) for command in calls.COMMANDS}
    Path("answers.json").write_text(json.dumps(answers | {"api": calls.call_api(url)}, indent=1))


def make_starts():
    """Of the one that runs, the artifacts are left out: they hold a whole pretrained model."""
    for name, arguments in calls.STARTS.items():
        run(f"init starts/{name} {arguments}")
    with chdir("starts/english"):
        run("dvc repro")
        for artifact in set(Path("data").iterdir()) - {Path("data/own")}:
            shutil.rmtree(artifact) if artifact.is_dir() else artifact.unlink()


def ask_ready_models():
    answers = {}
    for name, ask in QUESTIONS.items():
        answers[name] = ask((ordo.Generator if name == "writer" else ordo.Orderer).load(name))
    lines = (f" {json.dumps(name)}: {json.dumps(each)}" for name, each in answers.items())
    (HERE / "ready.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    check_flags()
    with (
        forked_python(hash_seed=1, code=RELEASE / "pipeline", quick=False) as environment,
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        chat_server() as url,
    ):
        os.environ.update(environment | ENVIRONMENT | {"HF_HUB_OFFLINE": "0"})
        make_workspace(url)
        del os.environ["ORDO_MIRROR"]
        if hasattr(calls, "STARTS"):
            make_starts()
            ask_ready_models()
        with tarfile.open(HERE / "workspace.tar.xz", "w:xz") as archive:
            archive.add(".", filter=_kept)


def _kept(member):
    member.uname = member.gname = ""
    return None if Path(member.name).name in LEFT_OUT else member


if __name__ == "__main__":
    main()
