import os
import shutil

import pytest

from ordo.concepts.evaluation.coco import coco_score, lacking

pytest.importorskip("pycocoevalcap")


@pytest.mark.skipif(not shutil.which("java"), reason="METEOR needs Java")
def test_meteor_is_computed_where_the_locale_has_a_decimal_comma(monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-Duser.language=de -Duser.country=DE")
    monkeypatch.delenv("_JAVA_OPTIONS", raising=False)
    assert coco_score("meteor", ["a dog runs"], [["a dog runs"]]) == pytest.approx(100)
    assert "_JAVA_OPTIONS" not in os.environ


@pytest.mark.parametrize(("version", "too_new"), [("1.8.0_412", False), ("17.0.15", True)])
def test_spice_names_the_java_that_it_needs(write, monkeypatch, version, too_new):
    java = write("java", f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
    java.chmod(0o755)
    monkeypatch.setenv("PATH", str(java.parent))
    assert lacking("meteor") is None
    assert ("Java 8" in (lacking("spice") or "")) == too_new
