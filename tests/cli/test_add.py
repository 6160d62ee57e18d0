from pathlib import Path

import pytest

from ordo.params.yaml import read_yaml
from ordo.ready.find import ready_models
from tests.systems.conftest import _imports_are_undone  # noqa: F401

CODE = """
class Both:
    def score(self, items): ...
    def write(self, concepts): ...

class Writer:
    def write(self, concepts): ...
"""
CORPUS = ("--name", "mine", "--corpus", "demo")
SETS = ("--name", "mine", "--sets", "demo")


@pytest.fixture
def added(workspace, ordo):
    """Run `ordo add`, and return the table `systems`."""
    Path("mine.py").write_text(CODE)

    def add(*arguments):
        ordo("add", *arguments)
        return read_yaml(workspace / "params.yaml")["systems"]

    return add


def test_a_class_is_appended_and_later_entries_keep_the_files_comments(added):
    before = Path("params.yaml").read_text() + "# Mine.\n"
    Path("params.yaml").write_text(before)
    entry = {"corpus": "demo", "path": "mine.py", "class": "Both"}
    assert added("mine.py:Both", *CORPUS) == {"orderings": {"mine": entry}}
    assert Path("params.yaml").read_text().startswith(before)
    own = read_yaml(Path("params.yaml"))
    systems = added("mine.py:Both", *SETS)
    assert list(systems) == ["orderings", "plans", "generations"]
    assert read_yaml(Path("params.yaml")) == own | {"systems": systems}
    assert "# Mine.\n" in Path("params.yaml").read_text()


def test_seeds_and_settings_are_written_and_paths_are_from_the_workspace(added, monkeypatch):
    monkeypatch.chdir("data")
    found = added("../mine.py:Writer", *SETS, "--seeds", 3, "--set", "settings.rate=1e-3")
    entry = {"sets": "demo", "path": "mine.py", "class": "Writer", "settings": {"rate": 0.001}}
    copies = {f"mine-seed{seed}": entry | {"seed": seed} for seed in (1, 2)}
    assert found == {"generations": {"mine": entry, **copies}}


def test_models_are_pinned_and_a_system_is_replaced_only_by_force(added, ordo):
    entry = {"corpus": "demo", "path": "data/none"}
    pinned = {"model": ready_models()["english"].name}
    assert added("english", *CORPUS) == {"orderings": {"mine": entry | pinned}}
    assert "--force" in ordo("add", "english@1", *CORPUS, status=1).err
    url = "http://127.0.0.1:9/v1"
    found = added(url, *CORPUS, "--force", "--set", "prompted.model=small")
    assert found == {"orderings": {"mine": entry | {"prompted": {"url": url, "model": "small"}}}}


def test_a_file_from_elsewhere_is_copied_and_tracked(added, write):
    found = added(write("theirs.txt", "dog ball\n"), *SETS, "--plan")
    assert found == {"plans": {"mine": {"sets": "demo", "path": "data/own/systems/theirs.txt"}}}
    assert Path("data/own/systems/theirs.txt").read_text() == "dog ball\n"
    assert Path("data/own/systems/theirs.txt.dvc").is_file()


def test_a_mistake_gets_one_line_and_changes_nothing(added, ordo, write):
    before = Path("params.yaml").read_bytes()
    theirs = write("theirs.txt", "0 1\n")
    for arguments, fault in [
        (["mine.py:Both", "--name", "mine"], "one of --corpus"),
        (["mine.py", *CORPUS], "as in mine.py:Mine"),
        (["nine.py:Both", *CORPUS], "nine.py does not exist"),
        (["mine.py:Boht", *CORPUS], "did you mean Both"),
        (["mine.py:Writer", *CORPUS], "needs a method called order or score"),
        ([".:mine.Both", *CORPUS], "a folder of its own"),
        (["mine.py:Both", "--name", "Mine", "--corpus", "demo"], "lower-case"),
        (["mine.py:Both", "--name", "stack", "--corpus", "demo"], "orderings.stack has that name"),
        ([theirs, "--name", "mine", "--corpus", "dem"], "did you mean demo"),
        ([theirs, *CORPUS, "--seeds", 2], "--seeds is for a class"),
        (["out/mine.txt", *CORPUS], "is no file"),
        ([theirs.parent, *CORPUS], "not an exported model"),
        (["writer", *CORPUS], "give it --sets"),
        (["stack", *CORPUS], "is its ordering's own"),
    ]:
        (line,) = ordo("add", *arguments, status=1).err.splitlines()
        assert fault in line
    assert Path("params.yaml").read_bytes() == before
    assert not Path("data/own").exists()
