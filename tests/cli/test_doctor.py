import os
import sys
from pathlib import Path

import pytest

from ordo.params.slots import SLOTS


@pytest.fixture
def doctor(workspace, ordo, encoders, monkeypatch):
    """Run it on the demo, with models from folders, so that no host is asked."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("ORDO_MIRROR", raising=False)

    def run(*changes, status=0):
        changes = [f"models.*.path={encoders / 'bert'}", *changes]
        ordo("use", "demo", *(word for change in changes for word in ("--set", change)))
        lines = ordo("doctor", status=status).out.splitlines()
        return {line[8:].split(":")[0]: line for line in lines}

    return run


def test_a_sound_workspace_passes(doctor):
    checks = doctor()
    assert {"params", "python", "disk", "device", "DGL", "models.minilm"} <= checks.keys()
    assert sum(name.split(".")[0] in SLOTS for name in checks) == 5
    assert not [line for line in checks.values() if line.startswith("fault")]


def test_each_fault_is_named(doctor, monkeypatch, workspace):
    monkeypatch.setenv("PATH", str(workspace))
    changes = ["sources.demo-graph.path=gone.csv", "models.minilm.path=data/demo"]
    checks = doctor(*changes, "generations.*.coco=[meteor]", status=1)
    faults = {name for name, line in checks.items() if line.startswith("fault")}
    assert faults == {"python", "sources.demo-graph", "models.minilm"}
    assert "null; it needs Java" in checks["METEOR"]


def test_dgl_is_a_fault_only_where_it_is_demanded(doctor, monkeypatch):
    monkeypatch.setitem(sys.modules, "dgl", None)
    assert doctor()["DGL"].startswith("ok")
    assert doctor("orderers.stack.network.backend=dgl", status=1)["DGL"].startswith("fault")
