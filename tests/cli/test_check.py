"""`ordo check` on files and folders, with a stand-in that wants sentences in alphabetical order."""

import gzip
import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from ordo import Finding
from ordo.cli.orderers import LazyOrderer
from ordo.sentences.documents.settings import MAX_SENTENCES

RIGHT, WRONG = "Ann baked a pié. Zoe ate it.", "Zoe ate it. Ann baked a pié."


class Alphabet:
    def check(self, sentences, threshold):
        return [Finding(0, 1, 0.9)] if sentences[0] > sentences[1] else []


@pytest.fixture(autouse=True)
def _stand_in(monkeypatch, tmp_path):
    monkeypatch.setattr(LazyOrderer, "orderer", Alphabet())
    monkeypatch.chdir(tmp_path)


def named(out):
    return [line.partition(":")[0] for line in out.splitlines()]


def test_a_folder_is_its_markdown_less_what_is_hidden_or_excluded(ordo, write):
    passed_over = [".git/e.md", "node_modules/f.md", "g.txt"]
    for name in ["a.md", "b/c.mdx", "b/old/d.md", "b/NEWS.md", *passed_over]:
        write(f"docs/{name}", WRONG)
    everything = ["docs/a.md", "docs/b/NEWS.md", "docs/b/c.mdx", "docs/b/old/d.md"]
    assert named(ordo("check", "docs", status=1).out) == everything
    flags = "--exclude", "old", "--exclude", "docs/**/NEWS.md", "--exclude", "b/*.mdx"
    assert named(ordo("check", "docs", *flags, status=1).out) == ["docs/a.md"]
    assert ordo("check", "docs/b/old/d.md", *flags).out == ""


@pytest.mark.parametrize(
    ("name", "form", "encoding"),
    [
        ("a.md", "\ufeff# Pie\r\n\r\n> {}\r\n\r\n{{% end %}}", "utf-8"),
        ("a.txt", "\n{}\n\n\n", "cp1252"),
        ("a.txt", "{}\r\n", "utf-16"),
        ("a.csv", 'id,text\r\n"007","{}"\r\n', "utf-8"),
        ("a.jsonl.gz", '{{"n":1e400,"text":"{}"}}\n', "utf-8"),
    ],
)
def test_write_moves_the_sentence_and_keeps_every_other_byte(ordo, write, name, form, encoding):
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith("gz") else (bytes, bytes)
    path = write(name, pack(form.format(WRONG).encode(encoding)))
    path.chmod(0o640)
    record = json.loads(ordo("check", name, name, "--write", "--json").out)
    assert form.format(WRONG)[record["start"] : record["end"]] == "Zoe ate it."
    assert unpack(path.read_bytes()) == form.format(RIGHT).encode(encoding)
    assert (path.stat().st_mode & 0o777, list(Path().iterdir())) == (0o640, [Path(name)])
    written = path.stat()
    assert ordo("check", name, "--write").out == ""
    assert path.stat().st_ino == written.st_ino


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_diff_is_a_patch_that_git_applies(ordo, write):
    paths = write("a.md", f"# Pie\n\n{WRONG}"), write("b/c.md", f"{WRONG}\r\n\r\nEnd.\r\n")
    before = [path.read_bytes() for path in paths]
    out, err = ordo("check", ".", "--diff", status=1)
    assert ([path.read_bytes() for path in paths], named(err)) == (before, ["a.md", "b/c.md"])
    subprocess.run(["git", "apply", "-p0"], input=out.encode(), check=True, capture_output=True)
    after = [text.replace(WRONG.encode(), RIGHT.encode()) for text in before]
    assert [path.read_bytes() for path in paths] == after


def test_what_is_too_long_is_named_and_kept_and_the_rest_is_checked(ordo, write):
    long = "It rained. " * (MAX_SENTENCES + 1)
    write("a.md", f"{long}\n\n{WRONG}\n")
    write("b.md", "- A fix is in.\n" * (MAX_SENTENCES + 1))
    write("c.txt", f"{long}\n\n{WRONG}\n")
    out, err = ordo("check", "a.md", "b.md", "c.txt", "--write")
    assert named(out) == ["a.md", "c.txt"]
    assert all(f"not checked: {name}:1: " in err for name in ("a.md", "b.md", "c.txt"))
    assert Path("a.md").read_text() == Path("c.txt").read_text() == f"{long}\n\n{RIGHT}\n"


def test_a_file_or_record_that_cannot_be_read_fails_the_run_but_stops_no_other(ordo, write):
    write("a.rst", WRONG)
    path = write("b.jsonl", f'{{"text": 7}}\n{{"text": "{WRONG}"}}\n')
    _, err = ordo("check", "a.rst", "none.md", "b.jsonl", "--write", status=1)
    assert [line.split()[1] for line in err.splitlines()] == ["a.rst", "none.md:", "b.jsonl:1:"]
    assert path.read_text() == f'{{"text": 7}}\n{{"text": "{RIGHT}"}}\n'


def test_write_leaves_a_pipe_and_a_file_that_may_be_code(ordo, write):
    assert "no file that --write" in ordo("check", "-", "--write", stdin=WRONG, status=1).err
    path = write("a.py", "y = 1\nx = y\n")
    assert "may be no prose" in ordo("check", path, "--write", status=1).err
    assert path.read_text() == "y = 1\nx = y\n"


def test_write_does_not_undo_an_edit_made_meanwhile(ordo, write, monkeypatch):
    path = write("a.md", WRONG)
    monkeypatch.setattr(Alphabet, "check", lambda *_: write("a.md", "New.") and [Finding(0, 1, 1)])
    assert "changed while it was checked" in ordo("check", path, "--write", status=1).err
    assert path.read_text() == "New."


def test_no_sentence_leaves_its_paragraph_and_no_answer_is_guessed(ordo):
    fields = [{"text": "Zoe ate it.\n\nAnn baked it."}, {"text": "Zoe ate it. Ann baked it"}]
    fields.append({"sentences": ["Ann baked it.", "Zoe ate it."], "labels": [1, 0]})
    fields.append({"sentences": ["Ann baked it.", "Zoe ate it."], "answer": [1, 0]})
    assert ordo("check", "-", stdin="\n".join(map(json.dumps, fields))).out == ""


def test_a_list_of_names_is_no_prose(ordo, write):
    write("AUTHORS.md", "# Authors\n\n- Zoe\n- Ann\n")
    write("requirements.txt", "torch\nnumpy\n")
    assert ordo("check", ".", "requirements.txt").out == ""


def test_the_hook_in_the_guide_and_the_repositorys_own_run_this_command():
    root = Path(__file__).parents[2]
    guide = (root / "docs/guides/check-and-order.md").read_text(encoding="utf-8")
    [hook] = yaml.safe_load(guide.split("```yaml\n")[1].split("```")[0])["repos"][0]["hooks"]
    [own] = yaml.safe_load((root / ".pre-commit-hooks.yaml").read_text())
    assert (hook["language"], hook["entry"], hook["types"]) == (
        "system",
        own["entry"],
        own["types"],
    )
