import os
import socket
import subprocess
import sys
import threading
from contextlib import nullcontext
from dataclasses import asdict, replace
from itertools import count

import pytest
import torch

from ordo.errors import OrdoError
from tests.training.toy import SIZES, fit, toy_task, weights


@pytest.fixture(autouse=True)
def _full_precision(monkeypatch):
    """On a GPU, TF32 would hide the small differences that these tests look for."""
    monkeypatch.setattr("ordo.training.loop.tf32", nullcontext)


def scripted(task, scores, measure):
    """A task whose validations give `scores`, and the weights that each of them saw."""
    seen = []

    def validate():
        seen.append(weights(task))
        return scores[len(seen) - 1]

    return replace(task, validate=validate, measure=measure), seen


def broken(task, step):
    steps = count(1)

    def loss(*arguments):
        if next(steps) == step:
            raise KeyboardInterrupt
        return task.loss(*arguments)

    return replace(task, loss=loss)


def test_training_lowers_the_loss_and_records_each_validation(tmp_path):
    curve = fit(toy_task(), tmp_path, epochs=10, validations=2)
    assert [point.step for point in curve.points] == list(range(2, 41, 2))
    assert curve.points[-1].epoch == 10
    assert curve.points[-1].valid < curve.points[0].valid / 2


def test_a_step_is_adamw_on_the_mean_of_the_terms(tmp_path):
    task, by_hand = toy_task(), toy_task()
    curve = fit(task, tmp_path, batch_size=13, schedule="constant", clip=0.5, weight_decay=0.1)
    by_hand.model.to(next(task.model.parameters()).device)
    optimiser, losses = torch.optim.AdamW(by_hand.model.parameters(), 0.02, weight_decay=0.1), []
    for _ in range(3):
        optimiser.zero_grad()
        loss = by_hand.loss(by_hand.model, range(13), 0) / sum(SIZES)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(by_hand.model.parameters(), 0.5)
        optimiser.step()
        losses.append(loss.item())
    assert [point.loss for point in curve.points] == pytest.approx(losses, rel=1e-5)
    torch.testing.assert_close(weights(task), weights(by_hand))


@pytest.mark.parametrize("parts", [2, 3, 4])
def test_accumulation_equals_one_batch(tmp_path, parts):
    whole, cut = toy_task(), toy_task()
    fit(whole, tmp_path)
    fit(cut, tmp_path, accumulation=parts)
    torch.testing.assert_close(weights(cut), weights(whole))


@pytest.mark.parametrize("step", [2, 5, 7, 12])
def test_a_resumed_run_gives_the_same_weights_and_curve(tmp_path, monkeypatch, step):
    unbroken = toy_task(dropout=0.3)
    curve = fit(unbroken, tmp_path / "unbroken")
    monkeypatch.setenv("ORDO_CHECKPOINT_SECONDS", "0")
    with pytest.raises(KeyboardInterrupt):
        fit(broken(toy_task(dropout=0.3), step), tmp_path)
    resumed = toy_task(dropout=0.3)
    # It would break again if it took more than the steps that are left.
    assert fit(broken(resumed, 12 - step + 2), tmp_path) == curve
    assert torch.equal(weights(resumed), weights(unbroken))


def test_a_best_validation_from_before_the_break_is_still_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("ORDO_CHECKPOINT_SECONDS", "0")
    first, seen = scripted(toy_task(), [0.9], "tau")
    with pytest.raises(KeyboardInterrupt):
        fit(broken(first, 7), tmp_path)
    second, _ = scripted(toy_task(), [0.1, 0.2], "tau")
    assert fit(second, tmp_path).selected == 4
    assert torch.equal(weights(second), seen[0])


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_checkpoint_starts_training_again(tmp_path, monkeypatch, share):
    monkeypatch.setenv("ORDO_CHECKPOINT_SECONDS", "0")
    curve = fit(toy_task(), tmp_path)
    os.truncate(file := tmp_path / "checkpoint.pt", int(file.stat().st_size * share))
    assert fit(toy_task(), tmp_path) == curve


def test_a_checkpoint_with_zeroed_weights_starts_training_again(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("ORDO_CHECKPOINT_SECONDS", "0")
    curve = fit(toy_task(), tmp_path)
    layer = torch.load(file := tmp_path / "checkpoint.pt")["weights"]["0.weight"].numpy().tobytes()
    file.write_bytes(file.read_bytes().replace(layer, bytes(len(layer))))
    assert fit(toy_task(), tmp_path) == curve
    assert "is damaged" in caplog.text


@pytest.mark.parametrize(("measure", "best"), [("tau", 1), ("loss", 2)])
def test_the_weights_that_validated_best_are_kept(tmp_path, measure, best):
    task, seen = scripted(toy_task(), [0.5, 0.9, 0.1, 0.9], measure)
    assert fit(task, tmp_path, epochs=4).selected == 4 * (best + 1)
    assert torch.equal(weights(task), seen[best])


def test_a_pretrained_start_is_kept_unless_training_beats_it(tmp_path):
    task, seen = scripted(replace(toy_task(), pretrained=True), [0.9, 0.5, 0.9, 0.1], "tau")
    curve = fit(task, tmp_path)
    assert ([point.step for point in curve.points], curve.selected) == ([0, 4, 8, 12], 0)
    assert torch.equal(weights(task), seen[0])


def test_batches_are_prepared_off_the_main_thread_and_losses_read_seldom(tmp_path, monkeypatch):
    threads, reads, stack = set(), [], torch.stack

    def prepare(indices, epoch):
        threads.add(threading.current_thread())
        return indices

    monkeypatch.setattr(torch, "stack", lambda losses: reads.append(len(losses)) or stack(losses))
    fit(replace(toy_task(), prepare=prepare), tmp_path, batch_size=1, epochs=2, clip=None)
    assert reads == [13, 13]
    assert [each is threading.main_thread() for each in threads] == [False]


def test_patience_counts_validations_since_the_best(tmp_path):
    task, _ = scripted(toy_task(), [0.5, 0.4, 0.6, 0.6, 0.3, 0.9], "tau")
    curve = fit(task, tmp_path, epochs=6, patience=2)
    assert (len(curve.points), curve.selected) == (5, 12)


@pytest.mark.parametrize("value", ["nan", "inf"])
def test_a_loss_that_is_not_finite_stops_the_run_and_is_not_saved(tmp_path, monkeypatch, value):
    monkeypatch.setenv("ORDO_CHECKPOINT_SECONDS", "0")
    task = toy_task()
    bad = replace(task, loss=lambda *args: task.loss(*args) * (float(value) if args[2] else 1))
    with pytest.raises(OrdoError, match=f"training loss is {value} at step 5; lower the learning"):
        fit(bad, tmp_path)
    assert torch.load(tmp_path / "checkpoint.pt")["step"] == 4


def test_a_validation_that_is_not_finite_stops_the_run(tmp_path):
    with pytest.raises(OrdoError, match="validation tau is nan at step 4"):
        fit(scripted(toy_task(), [float("nan")], "tau")[0], tmp_path)


def test_named_parameters_take_their_own_rate_and_frozen_ones_stay(tmp_path):
    task = replace(toy_task(), rates={"0.": 1e-3})
    task.model[3].bias.requires_grad_(False)
    before = {name: value.clone() for name, value in task.model.state_dict().items()}
    fit(task, tmp_path, epochs=1, batch_size=13)
    moved = {
        k: (v.cpu() - before[k]).abs().max().item() for k, v in task.model.state_dict().items()
    }
    # Adam's first step is as long as its rate.
    rates = {"0.weight": 1e-3, "0.bias": 1e-3, "3.weight": 0.02, "3.bias": 0}
    assert moved == pytest.approx(rates, rel=1e-3)


def test_a_bad_checkpoint_interval_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ORDO_CHECKPOINT_SECONDS", "2m")
    with pytest.raises(OrdoError, match="ORDO_CHECKPOINT_SECONDS is '2m'; use a whole number"):
        fit(toy_task(), tmp_path)


def test_two_processes_match_one_even_when_a_batch_leaves_one_idle(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    shared = os.environ | {
        "ACCELERATE_USE_CPU": "true",
        "GLOO_SOCKET_IFNAME": socket.if_indextoname(1),
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port),
        "WORLD_SIZE": "2",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    command = [sys.executable, "-m", "tests.training.toy", tmp_path]
    ranks = [subprocess.Popen(command, env=shared | {"RANK": n, "LOCAL_RANK": n}) for n in "01"]
    try:
        assert [rank.wait(600) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
    alone = toy_task()
    points = asdict(fit(alone, tmp_path / "alone"))["points"]
    for rank in "01":
        their_weights, curve = torch.load(tmp_path / f"{rank}.pt")
        torch.testing.assert_close(their_weights, weights(alone))
        assert curve["points"] == [pytest.approx(point, rel=1e-5) for point in points]
