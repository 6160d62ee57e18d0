"""ORDO_LAUNCHER shares a stage between two processes, which give what one process gives."""

import json
import re
import socket
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file

from ordo.sentences.orderers.pairs import read_pairs
from tests.pipeline.workspaces import Workspace


def launcher(shape="--nproc-per-node 2"):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    # This module is torchrun. It starts its workers with PYTHON_EXEC.
    return f"python -m torch.distributed.run {shape} --master-addr 127.0.0.1 --master-port {port}"


def launch(workspace, stage, command):
    loopback = socket.if_indextoname(1)
    return workspace.stage(stage, ORDO_LAUNCHER=command, GLOO_SOCKET_IFNAME=loopback)


def shares(outcome):
    return sorted(map(int, re.findall(r"(\d+) of \d+ shards to compute", outcome.text)))


@pytest.mark.parametrize(
    ("stage", "output", "each"),
    [("embed@sentence", "data/embeddings", [3, 3]), ("generate@bart", "data/generations", [2, 3])],
)
def test_two_processes_share_the_shards_and_make_the_same_bytes(
    warm, workspace, stage, output, each
):
    workspace.clean()
    workspace.run("rm", "-rf", f"{output}/{stage.split('@')[1]}")
    assert shares(launch(workspace, stage, launcher())) == each
    assert workspace.files(output) == warm.files(output)


def test_two_nodes_that_share_a_workspace_make_the_same_bytes(warm, workspace):
    node = launcher(shape="--nnodes 2 --node-rank $rank")
    (workspace / "both.sh").write_text(f'for rank in 0 1; do {node} "$@" & done; wait\n')
    workspace.clean()
    workspace.run("rm", "-rf", "data/embeddings/global")
    assert shares(launch(workspace, "embed@global", "sh both.sh")) == [3, 3]
    assert workspace.files("data/embeddings") == warm.files("data/embeddings")


def assert_trained_alike(workspace, folder, train_again):
    def take():
        points = json.loads((workspace / folder / "curve.json").read_text())["points"]
        weights = load_file(next((workspace / folder).glob("*.safetensors")))
        workspace.run("rm", "-rf", folder)
        workspace.clean()
        return points, weights

    points, weights = take()
    train_again()
    other_points, other_weights = take()
    assert other_points == [pytest.approx(point, abs=1e-4) for point in points]
    # Attention ignores its keys' bias, so Adam moves that by rounding errors alone.
    for name in (name for name in weights if not name.endswith("k_proj.bias")):
        assert other_weights[name] == pytest.approx(weights[name], abs=1e-3), name


def test_two_processes_train_the_same_generator(workspace):
    stage = "train_generator@bart"
    workspace.set("generators.bart.dropout=0.0", "generators.bart.training.learning_rate=1.0e-3")
    workspace.stage(stage)
    assert_trained_alike(
        workspace, "data/generators/bart", lambda: launch(workspace, stage, launcher())
    )


def test_two_real_interpreters_train_the_same_orderer(workspace):
    stage = "train_orderer@stack"
    real = Workspace(workspace.root, workspace.environment | {"PYTHON_EXEC": sys.executable})
    # A global node can shift all its sentences alike, which a pair's score ignores. Adam would
    # move those weights by rounding errors alone.
    workspace.set("orderers.stack.network.dropout=0.0", "orderers.stack.embeddings.global=none")
    workspace.stage(stage)
    assert_trained_alike(workspace, "data/orderers/stack", lambda: launch(real, stage, launcher()))


def test_two_processes_train_an_orderer_with_a_global_node_to_the_same_scores(workspace):
    """Its weights may differ, as above, but the scores of its pairs may not."""

    def scores():
        workspace.stage("score_pairs@stack")
        found = read_pairs(workspace / "data/pairs/stack/test.parquet")[1]
        workspace.run("rm", "-rf", "data/orderers/stack", "data/pairs/stack")
        return np.concatenate([each.precedence.ravel() for each in found])

    stage = "train_orderer@stack"
    workspace.set("orderers.stack.network.dropout=0.0")
    workspace.stage(stage)
    alone = scores()
    launch(workspace, stage, launcher())
    assert alone.std() > 0.05
    assert scores() == pytest.approx(alone, abs=1e-3)


def test_a_launcher_that_is_not_installed_is_named(workspace):
    outcome = workspace.stage("embed@sentence", fails=True, ORDO_LAUNCHER="no-such-launcher -n 2")
    assert outcome.errors == ["no-such-launcher: No such file or directory"]
