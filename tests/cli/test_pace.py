"""A job of minutes names the quicker model, once. The clock and the orderer are stand-ins."""

from types import SimpleNamespace

import pytest

from ordo.cli.orderers import LazyOrderer
from ordo.sentences.orderings.decode import Ordering

ADVICE = "`--model english` is quicker"


class Slow:
    """It takes a second for each document, and its first call takes ten minutes to download."""

    seconds = 0

    def order_batch(self, documents, *_):
        self.seconds += len(documents) + (0 if self.seconds else 600)
        return [Ordering(document, [0, 1], 1.0, []) for document in documents]

    def check(self, sentences, threshold):
        self.order_batch([sentences])
        return []


@pytest.fixture(autouse=True)
def _stand_ins(monkeypatch, tmp_path, write):
    orderer = Slow()
    monkeypatch.setattr("ordo.cli.pace.time", SimpleNamespace(monotonic=lambda: orderer.seconds))
    monkeypatch.setattr(LazyOrderer, "parts", SimpleNamespace(files=[write("weights", "1")]))
    monkeypatch.setattr(LazyOrderer, "orderer", orderer)
    monkeypatch.chdir(tmp_path)


def stories(count):
    return "".join(f"Ann baked pie {n}. Zoe ate it.\n\n" for n in range(count))


@pytest.mark.parametrize("command", ["order", "check"])
@pytest.mark.parametrize(("count", "times"), [(1, 0), (50, 0), (400, 1)])
def test_only_a_long_job_is_advised_and_a_download_does_not_count(
    ordo, write, command, count, times
):
    assert ordo(command, write("a.md", stories(count))).err.count(ADVICE) == times


def test_the_advice_comes_early_in_a_file_whose_size_is_known(ordo, write):
    text = stories(24).replace("\n\n", "\n") + "\0\n" + stories(1000).replace("\n\n", "\n")
    assert ADVICE in ordo("order", write("a.txt", text), status=1).err


def test_a_model_that_the_user_named_is_not_questioned(ordo, write):
    assert ADVICE not in ordo("order", write("a.md", stories(400)), "--model", "english-large").err


def test_a_workspaces_own_model_is_not_questioned(workspace, ordo, write):
    ordo("use", "demo", "--set", "sources.demo-documents.path=mine")
    assert ADVICE not in ordo("order", write("a.md", stories(400))).err
