"""Run a program in a fresh process, on today's code and on the last release's."""

import compileall
import os
import resource
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.inputs import FOLDER
from ordo.artifacts.atomic import new_folder
from ordo.cli.workspace import TEMPLATE

RELEASE = "33d72d6"


@cache
def versions() -> list[Path]:
    """Today's library, and then the release's, each compiled as an install would be."""
    if not (path := FOLDER / RELEASE).exists():
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=TEMPLATE)
        with new_folder(path) as folder:
            subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    found = [root / "pipeline" for root in (TEMPLATE, path)]
    for each in found:
        compileall.compile_dir(each, quiet=1)
    return found


def run(library: Path, program: str, *arguments: str, stdin: str = "") -> tuple[str, float]:
    """What it printed, and its CPU-seconds. It runs outside any workspace."""
    before = _children()
    with tempfile.TemporaryDirectory() as empty:
        printed = subprocess.check_output(
            [sys.executable, "-c", program, *arguments],
            input=stdin,
            text=True,
            cwd=empty,
            env=os.environ | {"PYTHONPATH": str(library)},
        )
    return printed, _children() - before


def _children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
