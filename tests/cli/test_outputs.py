"""`--output`, with the stand-in that puts sentences in alphabetical order."""

import gzip

import pytest

from ordo.cli.main import main
from tests.cli.test_jobs import WHOLE, lines, orderer  # noqa: F401

COMMANDS = [["order"], ["coherence"], ["insert", "Hi."], ["generate", "--input"]]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("way", ["name", "link", "hard link", "partial"])
def test_the_output_may_not_be_the_input(ordo, write, tmp_path, command, way):
    path = write("out.partial" if way == "partial" else "in", WHOLE["a.jsonl"])
    out = path if way == "name" else tmp_path / "out"
    if "link" in way:
        (out.symlink_to if way == "link" else out.hardlink_to)(path)
    assert "would overwrite" in ordo(*command, path, "--output", out, status=1).err
    assert path.read_text() == WHOLE["a.jsonl"]


def test_the_output_may_not_be_redirected_to_stdin(write, monkeypatch, capsys):
    path = write("a.jsonl", WHOLE["a.jsonl"])
    monkeypatch.setattr("sys.argv", ["ordo", "order", "-", "--output", str(path)])
    with path.open() as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        with pytest.raises(SystemExit, match="1"):
            main()
    assert "would overwrite" in capsys.readouterr().err


def test_an_output_is_gzipped_by_its_name_and_a_dash_is_stdout(ordo, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = ["order", write("a.txt", WHOLE["a.txt"])]
    expected = ordo(*command).out
    assert ordo(*command, "--output", "-").out == expected
    ordo(*command, "--output", "o.txt.gz")
    assert gzip.decompress((tmp_path / "o.txt.gz").read_bytes()).decode() == expected
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "o.txt.gz", "weights"]


@pytest.mark.parametrize("name", ["o.txt", "o.txt.gz"])
def test_a_replaced_output_keeps_its_permissions(ordo, write, name):
    (out := write(name, "old")).chmod(0o640)
    ordo("order", write("a.txt", WHOLE["a.txt"]), "--output", out)
    assert out.read_bytes() != b"old"
    assert out.stat().st_mode & 0o777 == 0o640


def test_a_failed_write_gets_one_line_and_the_run_resumes(ordo, write, tmp_path):
    resource = pytest.importorskip("resource")
    command = ["order", write("a.txt", "".join(lines("a.txt", 300)))]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))
    try:
        err = ordo(*command, "--output", tmp_path / "out", status=1).err
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert err == "error: a file grew past the size that this system allows; see `ulimit -f`\n"
    ordo(*command, "--output", tmp_path / "out")
    assert (tmp_path / "out").read_text() == ordo(*command).out
