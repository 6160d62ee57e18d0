"""The code that each stage imports, as a clone's dvc.yaml lists it."""

import ast
import re
from functools import cache
from pathlib import Path

from ordo.workspace.template import CODE

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "pipeline/ordo"

HARNESS = (
    *("stages.runner", "stages.store", "stages.workspace"),
    *("ordo.errors", "ordo.settings", "ordo.shell"),
)
"""These start a stage, check its params and word its errors. They change no output."""

_ENTRY_POINT = re.compile(r"([\w.]+):\w+")


_LOOSE_FOLDERS = {
    ROOT / "stages",
    PACKAGE,
    PACKAGE / "ready",
    PACKAGE / "sentences",
    PACKAGE / "concepts",
}
"""These are never listed whole. Beside their code they have models, or all the other folders."""


@cache
def imported_names(file):
    """Return the dotted names that a file imports, some of which are not modules.

    Imports inside functions count, and so does a table's "package.module:Name".
    """
    names = set()
    nodes = [ast.parse(file.read_bytes())]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Constant):
            names.update(_ENTRY_POINT.findall(str(node.value)))
        elif isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            nodes += node.orelse
        else:
            nodes += ast.iter_child_nodes(node)
    return names


def source_file(name):
    """Return the file of one of Ordo's modules, or None for any other name."""
    parts = name.split(".")
    top = {"ordo": ROOT / "pipeline", "stages": ROOT}.get(parts[0])
    file = top and top.joinpath(*parts).with_suffix(".py")
    return file if file and file.is_file() else None


def imported_files(module):
    """Return Ordo's source files that a module imports, directly or not, but for the harness."""
    files = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        file = source_file(name)
        if file and file not in files and name not in HARNESS:
            files.add(file)
            waiting += imported_names(file)
    return files


def code_list(stage):
    """List a stage's code. A folder stands for its files, unless only one or two are imported."""
    if stage == "report":  # It reads every kind of result, and is quick.
        return ["stages/report.py", "pipeline/ordo"]
    files = imported_files(f"stages.{stage}")
    folders = set()
    for folder in {file.parent for file in files} - _LOOSE_FOLDERS:
        imported = sum(file.parent == folder for file in files)
        modules = len(list(folder.glob("[!_]*.py")))
        if imported > 2 or imported > modules / 2:
            folders.add(folder)
    outermost = [path for path in files | folders if folders.isdisjoint(path.parents)]
    paths = [path.relative_to(ROOT).as_posix() for path in outermost]
    return sorted(paths, key=lambda path: (not path.startswith("stages/"), path))


def with_code_lists(text):
    """The text of dvc.yaml, with each stage's code at the end of its `deps`."""
    lines = [line for line in text.splitlines(True) if not line.lstrip(" -").startswith(CODE)]
    result = []
    for line in lines:
        if " -m stages." in line:
            stage = line.split("stages.")[1].split()[0]
        elif line.strip() == "outs:":
            indent = line.removesuffix("outs:\n")
            result += (f"{indent}  - {path}\n" for path in code_list(stage))
        result.append(line)
    return "".join(result)
