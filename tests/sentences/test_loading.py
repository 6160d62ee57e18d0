"""Loading a model in other people's processes: under a launcher, or from a pickle."""

import os
import pickle
import subprocess
import sys

import pytest

from ordo import Orderer

pytestmark = pytest.mark.xdist_group("sentences")

STORY = ["She ate it.", "Mary baked a pie.", "It was good."]
LAUNCHERS = {"PMI_SIZE": "4", "PMI_RANK": "0", "WORLD_SIZE": "2", "RANK": "0", "LOCAL_RANK": "0"}
PROGRAM = """
import sys, torch, ordo
print(ordo.Orderer.load(sys.argv[1]).order(sys.argv[2:]).order, torch.distributed.is_initialized())
"""


def test_a_model_joins_no_group_of_processes_under_a_launcher(track):
    model = track.run("crossread").export
    environment = os.environ | LAUNCHERS | {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": "29511"}
    command = [sys.executable, "-c", PROGRAM, model, *STORY]
    printed = subprocess.check_output(command, env=environment, text=True, timeout=300)
    assert printed == f"{Orderer.load(model).order(STORY).order} False\n"


def test_an_unpickled_model_loads_once_and_only_when_it_is_used(track, monkeypatch):
    orderer = Orderer.load(track.run("spliced").export)
    loads, load = [], Orderer.load
    monkeypatch.setattr(
        Orderer, "load", lambda name, **keys: loads.append(name) or load(name, **keys)
    )
    passed_on = pickle.dumps(pickle.loads(pickle.dumps(orderer)))
    assert loads == []
    for _ in range(2):
        assert pickle.loads(passed_on).order(STORY) == orderer.order(STORY)
    assert len(loads) == 1
