"""What each stage makes of fixed inputs, in a form that a processor's rounding does not change.

The inputs are the artifacts of a stored workspace, so one stage's change does not reach the next.
An output's fingerprint is a digest of all but its floating-point numbers, and two sums of those.
"""

import json
import re
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from safetensors.numpy import load_file

from ordo.artifacts.digests import digest
from ordo.params.checks import read_params
from ordo.params.yaml import read_yaml
from ordo.workspace.install import renew_workspace
from tests.pipeline.forks import forked_python
from tests.pipeline.workspaces import ROOT, Workspace
from tests.release.stored import ENVIRONMENT, HERE, NARROW_VECTORS, unpack

RECORDED = HERE / "fingerprints.json"
TOLERANCE = 1e-3

_DECIMAL = re.compile(r"-?\d+\.\d+(?:e-?\d+)?")
_SORTER = """
class Sorter:
    def order(self, items):
        return sorted(range(len(items)), key=items.__getitem__)
"""


def stage_runs(workspace):
    """Yield the name, the entry, the command and the outputs of each stage of a workspace."""
    params = read_params(workspace / "params.yaml")
    for name, declaration in read_yaml(workspace / "dvc.yaml")["stages"].items():
        table = declaration.get("foreach", "").strip("${}")
        stage = declaration.get("do", declaration)
        outputs = [path for path in stage.get("outs", []) if not path.startswith("data/versions")]
        for key in params.table(table) if table else [""]:
            command, *paths = [
                text.replace("${key}", key).replace("${preset}", params.preset)
                for text in [stage["cmd"], *outputs]
            ]
            yield name, key, command.split(), [workspace / path for path in paths]


def run_aside(workspace, command, outputs, read):
    """Run a stage, read its outputs, and then put back those that were there."""
    earlier = {path: path.rename(f"{path}.earlier") for path in outputs if path.exists()}
    workspace.run(*command)
    made = list(map(read, outputs))
    for path, aside in earlier.items():
        if path.is_dir():
            shutil.rmtree(path)
        aside.replace(path)
    return made


def take_fingerprints(environment, folder):
    """For each stage, the fingerprint of each file that it makes."""
    workspace = Workspace(unpack("5683cbc", folder), environment | ENVIRONMENT)
    renew_workspace(folder)
    shutil.rmtree(folder / "results/tiny/runs/orderings/moved")  # Another stage makes it now.
    (workspace / "sorter.py").write_text(_SORTER)
    workspace.set("systems.plans={sorted: {sets: tiny, path: sorter.py, class: Sorter}}")

    def read(output):
        files = sorted(filter(Path.is_file, [output, *output.rglob("*")]))
        return {file.relative_to(folder).as_posix(): _fingerprint(file) for file in files}

    stages = {}
    for name, _, command, outputs in stage_runs(workspace):
        for files in run_aside(workspace, command, outputs, read) if outputs else []:
            stages.setdefault(name, {}).update(files)
    return stages


def moved_files(new, old):
    def same(name):
        exact = new[name][0] == old[name][0]
        return exact and np.allclose(new[name][1:], old[name][1:], TOLERANCE, TOLERANCE)

    both = new.keys() & old.keys()
    return sorted(name for name in new.keys() | old.keys() if name not in both or not same(name))


def renew():
    """Record today's outputs, and raise the revision of each stage whose output has moved."""
    with (
        forked_python(hash_seed=1, **NARROW_VECTORS) as environment,
        tempfile.TemporaryDirectory() as folder,
    ):
        stages = take_fingerprints(environment, Path(folder))
    recorded = json.loads(RECORDED.read_text()) if RECORDED.exists() else {}
    path = ROOT / "revisions.yaml"
    renewed = {}
    for name, revision in read_yaml(path).items():
        old = recorded.get(name)
        moved = moved_files(stages[name], old["files"]) if old else []
        if moved and old["revision"] == revision:
            revision += 1
            path.write_text(re.sub(rf"(?m)^{name}: \d+", f"{name}: {revision}", path.read_text()))
            print(f"{name} rises to revision {revision}: {', '.join(moved)}")
        files = stages[name] if moved or not old else old["files"]
        renewed[name] = {"revision": revision, "files": files}
    text = json.dumps(renewed, indent=1)
    RECORDED.write_text(re.sub(r"\[[^]]*]", lambda line: " ".join(line[0].split()), text) + "\n")


def _fingerprint(file):
    numbers = []

    def exact(value):
        if isinstance(value, float):
            numbers.append(value)
            return "float"
        if isinstance(value, dict):
            return {key: exact(item) for key, item in value.items()}
        return list(map(exact, value)) if isinstance(value, list) else value

    rest = digest(exact(_content(file)))[:12]
    # The first sum sees a change of size, and the second a change of order.
    values = np.nan_to_num(np.array(numbers or [0.0]))
    waves = np.cos(np.arange(len(values))) / np.sqrt(len(values))
    return [rest, round(float(np.abs(values).mean()), 5), round(float(values @ waves), 5)]


def _content(file):
    if file.name == "training.sha256":
        return file.read_text().split()[1::2]
    if file.name == "nodes.parquet":  # A map's last axes follow rounding errors.
        return pq.read_table(file).drop_columns("components").to_pylist()
    if file.suffix == ".parquet":
        return pq.read_table(file).to_pylist()
    if file.suffix == ".safetensors":  # Adam moves a bias with no gradient by rounding errors.
        return {
            name: [list(x.shape), float(np.abs(x).mean()) if x.ndim > 1 else None]
            for name, x in sorted(load_file(file).items())
        }
    if file.suffix == ".json":
        return json.loads(file.read_bytes())
    text = file.read_text(encoding="utf-8")
    return [_DECIMAL.sub("#", text), [float(number) for number in _DECIMAL.findall(text)]]
