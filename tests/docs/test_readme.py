"""The README, from top to bottom, in a fresh clone and with nothing patched.

The virtual environments borrow this one's packages, so that nothing but Ordo is installed again.
"""

import doctest
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.docs.examples import commands, find_examples, shows
from tests.pipeline.forks import plain_environment
from tests.pipeline.workspaces import ROOT

NOT_RUN = ("uv pip install", "make test")
"""The other way to install, and these tests."""


def fresh_clone(folder):
    """Clone the repository, and bring over what has not been committed yet."""
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file() and name != "dvc.lock":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)


def borrowing_environment(folder, *more_paths):
    venv.create(folder)
    [packages] = folder.glob("lib/*/site-packages")
    paths = [*more_paths, sysconfig.get_path("purelib")]
    (packages / "borrowed.pth").write_text("".join(f"{path}\n" for path in paths))


def add_program(environment, name, module):
    path = environment / "bin" / name
    path.write_text(f'#!/bin/sh\nexec "{environment}/bin/python" -m {module} "$@"\n')
    path.chmod(0o755)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs the git repository")
@pytest.mark.skipif(sys.platform == "win32", reason="needs make and bash")
@pytest.mark.xdist_group("readme")
def test_the_readme_works_as_printed_in_a_fresh_clone(downloadable, tmp_path):
    downloadable("english-large", "writer-large")
    clone, own = tmp_path / "ordo", tmp_path / "environment"
    fresh_clone(clone)
    borrowing_environment(own)
    add_program(own, "pip", "pip")
    add_program(own, "dvc", "dvc")
    # What `make` would build.
    borrowing_environment(clone / ".venv", clone / "pipeline")
    add_program(clone / ".venv", "dvc", "dvc")
    add_program(clone / ".venv", "ordo", "ordo.cli.main")
    (clone / ".venv/installed").touch()
    environment = plain_environment(tmp_path) | {
        "PATH": os.pathsep.join([str(own / "bin"), os.defpath]),
        "HF_HUB_OFFLINE": os.environ.get("HF_HUB_OFFLINE", "0"),
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads 0 as "do not isolate".
    }

    def run(*command, stdin=""):
        options = {"cwd": clone, "env": environment, "capture_output": True, "text": True}
        done = subprocess.run(command, input=stdin, check=False, **options)
        assert done.returncode == 0, f"{command}\n{done.stderr}{done.stdout}"
        return done.stdout

    def follow(example):
        if example.language == "pycon":
            assert doctest.DocTestParser().get_examples(example.text)
            (tmp_path / "example.txt").write_text(example.text)
            run("python", "-m", "doctest", tmp_path / "example.txt")
            return
        for command, shown in commands(example):
            if not command.startswith(NOT_RUN):
                printed = run("bash", "-e", "-o", "pipefail", "-c", command)
                assert not shown or shows(shown, printed), f"{command}{printed}"

    examples = find_examples((ROOT / "README.md").read_text(encoding="utf-8"))
    install, *rest = examples
    follow(install)
    # The ready models must answer before the demo has run, and also once it has its toy models.
    follow(next(example for example in rest if "ordo order" in example.text))
    for example in rest:
        follow(example)
    assert (clone / "results/demo/report.html").is_file()
    shutil.rmtree(tmp_path)
