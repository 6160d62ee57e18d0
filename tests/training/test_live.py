import csv
from dataclasses import replace

import pytest

from ordo.training.loop import train
from ordo.training.settings import TrainingSettings
from tests.training.test_loop import broken
from tests.training.toy import SETTINGS, toy_task


def fit(task, folder, **more):
    settings = TrainingSettings(**SETTINGS | more)
    return train(task, settings, folder / "checkpoint.pt", folder / "logs")


def rows(folder, name):
    with (folder / "logs" / f"{name}.tsv").open() as file:
        return [
            (int(row["step"]), float(row[name])) for row in csv.DictReader(file, delimiter="\t")
        ]


def test_the_logs_hold_the_curve(tmp_path):
    curve = fit(toy_task(), tmp_path)
    assert rows(tmp_path, "valid_loss") == [(point.step, point.valid) for point in curve.points]
    assert rows(tmp_path, "train_loss") == [(point.step, point.loss) for point in curve.points]


def test_rows_can_be_read_while_training_goes_on(tmp_path):
    task = toy_task()
    seen = []

    def validate():
        seen.append([step for step, _ in rows(tmp_path, "train_loss")])
        return task.validate()

    fit(replace(task, validate=validate), tmp_path)
    assert seen == [[4], [4, 8], [4, 8, 12]]


def test_a_resumed_run_logs_each_step_once(tmp_path, monkeypatch):
    monkeypatch.setenv("ORDO_CHECKPOINT_SECONDS", "0")
    fit(toy_task(), tmp_path / "unbroken")
    with pytest.raises(KeyboardInterrupt):
        fit(broken(toy_task(), 7), tmp_path)
    with (tmp_path / "logs/train_loss.tsv").open("a") as file:
        file.write("7\t0.5\n8")  # Rows that came after the last checkpoint.
    fit(toy_task(), tmp_path)
    for name in ("train_loss", "valid_loss"):
        assert rows(tmp_path, name) == rows(tmp_path / "unbroken", name)


def test_a_new_run_replaces_the_logs_of_the_last(tmp_path):
    fit(replace(toy_task(), pretrained=True), tmp_path)
    assert rows(tmp_path, "valid_loss")[0][0] == 0
    fit(replace(toy_task(), pretrained=True), tmp_path, epochs=1)
    assert [step for step, _ in rows(tmp_path, "valid_loss")] == [0, 4]
