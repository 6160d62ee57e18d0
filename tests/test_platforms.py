"""What Ordo says and does on machines that the tests don't run on, which they imitate."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import ordo as package
from ordo import shell

ROOT = Path(__file__).parents[1]


def test_the_version_is_the_same_everywhere(ordo):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert (package.__version__, ordo("--version").out) == (version, f"ordo {version}\n")


def test_nothing_tells_a_user_to_install_a_package_named_ordo():
    """That name on the public index is someone else's."""
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("pipeline/**/*.py")]
    files += ROOT.glob("pipeline/**/*.md")
    named = re.compile(r"ordo\[|install ['\"]?ordo\b")
    assert [file for file in files if named.search(file.read_text())] == []


@pytest.mark.parametrize(
    ("version", "mac", "machine", "fault"),
    [
        ((3, 15, 0), "", "x86_64", "this is Python"),
        ((3, 10, 9), "", "x86_64", "this is Python"),
        ((3, 12, 0), "14.5", "x86_64", "for Intel Macs"),
        ((3, 12, 0), "13.1", "arm64", "this is macOS 13.1"),
        ((3, 14, 1), "15.0", "arm64", None),
    ],
)
def test_make_refuses_a_python_without_wheels_at_once(write, version, mac, machine, fault):
    python = write(
        "python",
        f"#!{sys.executable}\nimport platform, sys\n"
        f"platform.mac_ver, platform.machine = lambda: [{mac!r}], lambda: {machine!r}\n"
        f"sys.version_info = {version}\n"
        "exec(sys.argv[2]) if sys.argv[1] == '-c' else sys.exit('went on')\n",
    )
    python.chmod(0o755)
    write("pyproject.toml", ""), write("constraints.txt", "")
    command = ["make", "-f", ROOT / "Makefile", f"PYTHON={python}", ".venv/installed"]
    said = subprocess.run(command, cwd=python.parent, capture_output=True, text=True).stderr
    assert (fault or "went on") in said
    assert ("went on" in said) == (fault is None)


def test_windows_commands_have_double_quotes_and_keep_backslashes(monkeypatch):
    monkeypatch.setattr(shell, "WINDOWS", True)
    words = ["C:\\Program Files\\run.exe", "--log", "D:\\logs", "Tom's&Ann's"]
    line = shell.join(*words)
    assert line == '"C:\\Program Files\\run.exe" --log D:\\logs "Tom\'s&Ann\'s"'
    assert shell.split(line) == words
