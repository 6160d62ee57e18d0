"""A run that was stopped goes on."""

from pathlib import Path

import pytest

from ordo.errors import OrdoError

DICE = """
import os, random, numpy, torch

def log(text):
    with open("calls.txt", "a") as file:
        print(text, file=file)

class Mine:
    def fit(self, train, valid):
        log("fit")
        self.bias = random.random() + numpy.random.rand() + torch.rand(1).item()
        if os.environ.get("UNPICKLABLE"):
            self.key = lambda: 0

    def order(self, items):
        log("order")
        if open("calls.txt").read().count("order") == int(os.environ.get("STOP_AT", 0)):
            raise KeyboardInterrupt
        return sorted(range(len(items)), key=lambda _: (self.bias + torch.rand(1).item()) % 1)
"""


def calls():
    made = Path("calls.txt").read_text().split()
    Path("calls.txt").unlink()
    return made.count("fit"), made.count("order")


def stop(bench, monkeypatch, at=30):
    monkeypatch.setenv("STOP_AT", str(at))
    with pytest.raises(KeyboardInterrupt):
        bench.run_class("orderings", "dice", DICE)
    monkeypatch.delenv("STOP_AT")
    calls()


@pytest.mark.parametrize(
    ("long_fit", "unpicklable", "fits"), [(60, "", 1), (0, "", 0), (0, "yes", 1)]
)
def test_a_stopped_run_asks_only_what_is_left_and_ends_as_a_whole_one(
    bench, monkeypatch, long_fit, unpicklable, fits
):
    monkeypatch.setattr("ordo.systems.run.LONG_FIT_SECONDS", long_fit)
    monkeypatch.setenv("UNPICKLABLE", unpicklable)
    whole = bench.run_class("orderings", "dice", DICE)
    assert calls() == (1, 46)
    stop(bench, monkeypatch)
    assert bench.run_class("orderings", "dice", DICE) == whole
    assert calls() == (fits, 46 - 29)
    assert not list(Path(".dvc/scratch/checkpoints").iterdir())


def test_an_answer_that_was_half_written_is_asked_again(bench, monkeypatch):
    whole = bench.run_class("orderings", "dice", DICE)
    calls()
    stop(bench, monkeypatch)
    (journal,) = Path(".dvc/scratch").rglob("test.jsonl")
    journal.write_bytes(journal.read_bytes()[:-9])
    stop(bench, monkeypatch, at=3)
    assert bench.run_class("orderings", "dice", DICE) == whole
    assert calls() == (1, 46 - 28 - 2)


@pytest.mark.parametrize(("more", "entry"), [("# An edit.", {}), ("", {"seed": 1})])
def test_no_answer_outlives_an_edit_to_the_code_or_the_entry(bench, monkeypatch, more, entry):
    stop(bench, monkeypatch)
    bench.run_class("orderings", "dice", DICE + more, **entry)
    assert calls() == (1, 46)


def test_settings_reach_the_class_and_an_unknown_one_is_named(bench):
    code = "class Mine:\n  def __init__(self, step): self.step = step\n"
    code += "  def order(self, items): return range(len(items))[::self.step]"
    taus = [
        bench.run_class("orderings", "mine", code, settings={"step": step})["test"]["tau"]
        for step in (1, -1)
    ]
    assert taus[0] == pytest.approx(-taus[1]) != 0
    with pytest.raises(OrdoError, match=r"the system mine, in Mine\(\): TypeError: .*'stepp'"):
        bench.run_class("orderings", "mine", code, settings={"stepp": 1})
