"""Store a workspace that a release's own code has run, in the folder of its commit.

    git worktree add ../release 5683cbc
    PYTHONPATH=../release/pipeline python -m tests.release.make

That folder must have the params.yaml to run. workspace.tar.xz gets the workspace, on the start of
the demo data and tiny random models, with an export of each run and the release's presets.
"""

import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from contextlib import chdir
from hashlib import sha256
from itertools import islice
from pathlib import Path

import torch
import transformers

import ordo
from ordo.params.yaml import read_yaml
from tests.concepts.tiny import labelled_sentences, save_bart, save_gpt2
from tests.pipeline.forks import forked_python
from tests.release.stored import ENVIRONMENT, NARROW_VECTORS

RELEASE = Path(ordo.__file__).resolve().parents[2]
COMMIT = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=RELEASE, text=True)[:7]
HERE = Path(__file__).resolve().parent / f"r{COMMIT}"
LEFT_OUT = {".git", "cache", "tmp", "scratch", "demo", "report.html"}


def run(command):
    words = command.split()
    module = [] if words[0] == "dvc" else ["ordo.cli.main"]
    subprocess.run(["python", "-m", *module, *words], check=True)


def write_models(own):
    tokeniser = transformers.AutoTokenizer.from_pretrained(save_bart(own / "bart"))
    sizes = {"hidden_size": 8, "intermediate_size": 16, "num_attention_heads": 2}
    sizes |= {"vocab_size": len(tokeniser), "num_hidden_layers": 2, "initializer_range": 0.2}
    configs = {
        "mirror/lab/roberta": transformers.RobertaConfig(**sizes),
        "albert": transformers.AlbertConfig(embedding_size=8, **sizes),
    }
    for name, config in configs.items():
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(own / name)
        tokeniser.save_pretrained(own / name)
    save_gpt2(own / "gpt2")


def write_data(own):
    shutil.copytree(RELEASE / "data/demo/graph", own / "graph")
    for kind, suffix in (("documents", "tsv"), ("concepts", "jsonl")):
        (own / kind).mkdir()
        for split, count in (("train", 16), ("valid", 4), ("test", 4)):
            name = f"{kind}/{split}.{suffix}"
            with (RELEASE / "data/demo" / name).open() as lines:
                (own / name).write_text("".join(islice(lines, count)))
    with (RELEASE / "data/demo/documents/train.tsv").open() as lines:
        (own / "documents/more.tsv").write_text("".join(islice(lines, 16, 28)))
    (own / "sense.tsv").write_text(labelled_sentences())
    stories = [line.split("\t") for line in (own / "documents/test.tsv").read_text().splitlines()]
    places = (" ".join(map(str, range(len(story)))) for story in stories)
    (own / "perfect.txt").write_text("\n".join(places))
    sets = map(json.loads, (own / "concepts/test.jsonl").read_text().splitlines())
    (own / "people.txt").write_text("\n".join(each["scene"][0] for each in sets))


def make_workspace():
    run("init .")
    write_models(Path("own"))
    write_data(Path("own"))
    weights = sha256(Path("own/mirror/lab/roberta/model.safetensors").read_bytes()).hexdigest()
    params = (HERE / "params.yaml").read_text().replace("ROBERTA_SHA256", weights)
    Path("own/params.yaml").write_text(params)
    # First the export that other entries start from.
    run("use own/params.yaml --only first --set report={}")
    run("dvc repro")
    run("export crossread own/start")
    run("use own/params.yaml")
    run("dvc repro")
    values = read_yaml(Path("params.yaml"))
    for name in [*values["orderings"], *values["generations"]]:
        run(f"export {name} exports/{name}")
    run("export crossread exports/slim --slim")
    shutil.copytree(RELEASE / "presets", "presets")


def main():
    with (
        forked_python(hash_seed=1, code=RELEASE / "pipeline", **NARROW_VECTORS) as environment,
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
    ):
        os.environ.update(environment | ENVIRONMENT)
        make_workspace()
        with tarfile.open(HERE / "workspace.tar.xz", "w:xz") as archive:
            archive.add(".", filter=_kept)


def _kept(member):
    member.uname = member.gname = ""
    return None if member.issym() or Path(member.name).name in LEFT_OUT else member


if __name__ == "__main__":
    main()
