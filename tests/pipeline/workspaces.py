"""A workspace with the tiny preset, and the real `dvc` to run in it."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ordo.artifacts.digests import file_sha256
from ordo.params.presets import assign, render_preset
from ordo.params.yaml import format_yaml, read_yaml
from ordo.workspace.install import create_workspace

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
TINY = HERE / "tiny.yaml"

ALWAYS = {"check_params", "report"}
"""These follow all the params, so any change may rerun them."""


@dataclass(frozen=True)
class Outcome:
    status: int
    text: str

    @property
    def executed(self):
        return set(re.findall(r"Running stage '(.+)'", self.text))

    @property
    def work(self):
        return self.executed - ALWAYS

    @property
    def errors(self):
        return re.findall(r"\berror: (.*)", self.text)


@dataclass(frozen=True)
class Workspace:
    root: Path
    environment: dict[str, str]

    def __truediv__(self, path):
        return self.root / path

    def run(self, *command, fails=False, **environment):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.root,
            env=self.environment | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert fails is None or bool(done.returncode) == fails, done.stdout
        return Outcome(done.returncode, done.stdout)

    def dvc(self, *arguments, **options):
        return self.run("python", "-m", "dvc", *arguments, **options)

    def repro(self, *arguments, **options):
        return self.dvc("repro", *arguments, **options)

    def stage(self, stage, **options):
        """Run one stage's command with no DVC, which saves seconds where nothing is to decide."""
        module = "stages." if (self / "stages").is_dir() else "ordo.stages@"
        return self.run("python", "-m", *f"{module}{stage}".split("@"), **options)

    def ordo(self, *arguments, **options):
        return self.run("python", "-m", "ordo.cli.main", *arguments, **options)

    def clean(self):
        return self.ordo("clean")

    def outdated(self):
        """The stages whose own params or dependencies DVC finds changed."""
        return set(json.loads(self.dvc("status", "--json").text)) - ALWAYS

    def set(self, *assignments):
        values = read_yaml(self / "params.yaml")
        for assignment in assignments:
            assign(values, assignment)
        (self / "params.yaml").write_text(format_yaml(values))

    def append(self, path, text):
        (self / path).chmod(0o644)  # DVC's outputs are read-only.
        with (self / path).open("a") as file:
            file.write(text)

    def lock_only(self, pattern):
        """Drop other stages from dvc.lock. Rewriting it is most of what DVC spends on a stage."""
        head, *stages = re.split(r"(?m)^(?=  \w)", (self / "dvc.lock").read_text())
        kept = [stage for stage in stages if re.match(pattern, stage.strip())]
        (self / "dvc.lock").write_text("".join([head, *kept]))

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--allow-empty", "--message", "Results")

    def files(self, *paths):
        """The digest of each file at or under `paths`."""
        found = [file for path in paths for file in [self / path, *(self / path).rglob("*")]]
        files = {str(file.relative_to(self.root)): file for file in found if file.is_file()}
        assert files, f"nothing is at {paths}"
        return {name: file_sha256(file) for name, file in files.items()}

    def unfinished(self):
        return list(self.root.rglob("*.partial"))

    def at(self, root):
        return replace(self, root=root)

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return self.at(root)

    def clone(self, root, *options):
        self.run("git", "clone", "--quiet", *options, self.root, root)
        return self.at(root)

    def add_code(self):
        """Make it like a clone of this project, but for the ready models."""
        ignore = shutil.ignore_patterns("__pycache__", "*@*")
        for name in ("pipeline", "stages"):
            shutil.copytree(ROOT / name, self / name, ignore=ignore)
        shutil.copyfile(ROOT / "dvc.yaml", self / "dvc.yaml")
        return self


def write_own_data(folder):
    """What tiny.yaml names: the start of the demo data, and a model with random weights."""
    from tests.concepts.tiny import labelled_sentences, save_bart

    save_bart(folder / "bart")
    (folder / "sense.tsv").write_text(labelled_sentences())
    for kind, suffix in (("documents", "tsv"), ("concepts", "jsonl")):
        (folder / kind).mkdir()
        for split, count in (("train", 28), ("valid", 5), ("test", 7)):
            name = f"{kind}/{split}.{suffix}"
            with (ROOT / "data/demo" / name).open() as lines:
                (folder / name).write_text("".join(islice(lines, count)))


def new_workspace(root, environment):
    create_workspace(root)
    shutil.copytree(ROOT / "data/demo/graph", root / "data/demo/graph")
    write_own_data(root / "own")
    (root / "params.yaml").write_text(render_preset(TINY))
    return Workspace(root, environment)
