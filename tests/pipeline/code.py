"""The code that each stage imports, as a clone's dvc.yaml lists it."""

import ast
import re
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from ordo.workspace.template import CODE

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "pipeline/ordo"

HARNESS = ("stages.workspace", "ordo", "ordo.errors", "ordo.settings", "ordo.shell")
"""These start a stage, check its params and word its errors. They change no output."""

_ENTRY_POINT = re.compile(r"([\w.]+):\w+")


@cache
def imports(module, file):
    """The modules that a file names, each with the packages above it, and some that are none.

    Imports inside functions count, and so does a table's "package.module:Name".
    """
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    names = [module]
    nodes = [ast.parse(file.read_bytes())]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Import):
            names += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            names += (f"{source}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant):
            names += _ENTRY_POINT.findall(str(node.value))
        elif isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            nodes += node.orelse
        else:
            nodes += ast.iter_child_nodes(node)
    return {name.rsplit(".", cut)[0] for name in names for cut in range(name.count(".") + 1)}


def imported_files(module, leave_out=HARNESS):
    """Ordo's source files that a module imports, directly or not."""
    found = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        top = ROOT / "pipeline" if name.split(".")[0] == "ordo" else ROOT
        file = top.joinpath(*name.split(".")).with_suffix(".py")
        ours = name.split(".")[0] in ("ordo", "stages") and file.is_file()
        if ours and name not in found and name not in leave_out:
            found[name] = file
            waiting += imports(name, file)
    return set(found.values())


def code_list(stage):
    """A folder stands for its files, unless the stage imports only one or two of them."""
    if stage == "report":  # It reads every kind of result, and is quick.
        return ["stages/report.py", "pipeline/ordo"]
    files = imported_files(f"stages.{stage}")
    # Beside their code, these folders have models, or all the other folders.
    loose = {
        ROOT / "stages",
        PACKAGE,
        PACKAGE / "ready",
        PACKAGE / "sentences",
        PACKAGE / "concepts",
    }
    folders = set()
    for folder in {file.parent for file in files} - loose:
        used = sum(file.parent == folder for file in files)
        if used > 2 or 2 * used > len(list(folder.glob("[!_]*.py"))):
            folders.add(folder)
    listed = (path for path in files | folders if folders.isdisjoint(path.parents))
    paths = [path.relative_to(ROOT).as_posix() for path in listed]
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
