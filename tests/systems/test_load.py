import random
import sys

import pytest

from ordo.errors import OrdoError
from ordo.systems.load import load_class

HELPER = "VALUE = 7\n"


def mine(imports):
    return f"{imports}\nclass Mine:\n    value = VALUE\n"


@pytest.mark.parametrize(
    ("files", "path", "name"),
    [
        ({"my method.py": mine(HELPER)}, "my method.py", "Mine"),
        ({"code/a.py": mine("from b import VALUE"), "code/b.py": HELPER}, "code", "a.Mine"),
        ({"pkg/__init__.py": mine("from .b import VALUE"), "pkg/b.py": HELPER}, "pkg", "Mine"),
        (
            {
                "pkg/__init__.py": "",
                "pkg/a.py": mine("from pkg.b import VALUE"),
                "pkg/b.py": HELPER,
            },
            "pkg",
            "a.Mine",
        ),
    ],
    ids=["a file", "a folder", "a package", "a package's module"],
)
def test_a_class_is_found_and_its_folder_is_left_as_it_was(write, tmp_path, files, path, name):
    written = {write(file, text) for file, text in files.items()}
    assert load_class(tmp_path / path, name, "mine").value == 7
    assert {file for file in tmp_path.rglob("*") if file.is_file()} == written


def test_a_file_with_the_name_of_a_module_of_pythons_replaces_nothing(write):
    path = write("random.py", mine("import random\nVALUE = random.Random(0).random()"))
    assert load_class(path, "Mine", "mine").value == random.Random(0).random()
    assert sys.modules["random"] is random


def test_a_file_cannot_import_a_neighbour_that_dvc_would_not_watch(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sys.path.insert(0, str(tmp_path))  # As under `python -m`.
    write("neighbour.py", HELPER)
    with pytest.raises(OrdoError, match=r"imports neighbour, .* FOLDER:MODULE\.CLASS"):
        load_class(write("mine.py", mine("from neighbour import VALUE")), "Mine", "mine")


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("class Mind: pass", "no class Mine; did you mean Mind"),
        ("\nimport no_such_package", r"No module named 'no_such_package' \(at .*mine.py:2\)"),
        ("class Mine(:", r"SyntaxError: .*mine.py, line 1"),
    ],
)
def test_code_that_cannot_be_loaded_gets_one_line(write, code, fault):
    with pytest.raises(OrdoError, match=f"^the system mine, in loading .*{fault}"):
        load_class(write("mine.py", code), "Mine", "mine")
