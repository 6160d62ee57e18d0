"""A second `ordo check` asks the model only about the paragraphs that changed."""

from types import SimpleNamespace

import pytest

from ordo import Finding
from ordo.cli import findings
from ordo.cli.orderers import LazyOrderer

SOUND, FAULTY = "Ann baked a pie. Zoe ate it.", "Zoe slept. Ann was tired."


@pytest.fixture
def asked(monkeypatch, write):
    """The first sentence of each paragraph that a stand-in for the orderer is asked about."""
    asked = []

    def check(sentences, threshold):
        asked.append(sentences[0])
        return [Finding(0, 1, 0.9)] if sentences[0] > sentences[1] else []

    monkeypatch.setattr(LazyOrderer, "parts", SimpleNamespace(files=[write("weights", "1")]))
    monkeypatch.setattr(LazyOrderer, "orderer", SimpleNamespace(check=check))
    return asked


def test_a_second_run_prints_the_same_and_needs_no_model(ordo, write, asked, monkeypatch):
    page = write("a.md", f"{SOUND}\n\n{FAULTY}\n")
    first = ordo("check", page, "--json", status=1)
    monkeypatch.setattr(LazyOrderer, "orderer", None)
    assert ordo("check", page, "--json", status=1) == first


def test_only_a_new_paragraph_is_read_and_an_old_finding_gets_its_new_line(ordo, write, asked):
    ordo("check", write("a.md", f"{SOUND}\n\n{FAULTY}\n"), status=1)
    page = write("b.md", f"Bo came. Cy left.\n\n{SOUND}\n\n{FAULTY}\n")
    assert ordo("check", page, status=1).out.startswith(f"{page}:5:1: ")
    assert asked == ["Ann baked a pie.", "Zoe slept.", "Bo came."]


def test_another_threshold_or_model_reads_again(ordo, write, asked):
    page = write("a.md", SOUND)
    ordo("check", page)
    ordo("check", page, "--threshold", 0)
    write("weights", "2")
    ordo("check", page)
    assert len(asked) == 3


def test_the_cache_holds_no_text_and_may_be_damaged(ordo, write, asked):
    page = write("a.md", FAULTY)
    first = ordo("check", page, status=1)
    [result] = findings.findings_folder().glob("*/*")
    assert "Zoe" not in f"{result} {result.read_text()}"
    for damage in ('[{"index": 0', '[{"other": 1}]'):
        result.write_text(damage)
        assert ordo("check", page, status=1) == first


def test_a_cache_that_cannot_be_written_stops_nothing(ordo, write, asked, monkeypatch):
    monkeypatch.setattr(findings, "findings_folder", lambda: write("file", "") / "findings")
    assert "reads better" in ordo("check", write("a.md", FAULTY), status=1).out
