"""The one key of code: the source files that a module imports, found without running it."""

import ast
import re
import sys
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from ordo.artifacts.digests import file_sha256
from ordo.errors import OrdoError

_ENTRY_POINT = re.compile(r"([\w.]+):\w+")


def code_checksums(module: str) -> dict[Path, str]:
    """The checksum of each file of Ordo's, or of `module`'s package, that can change what it does.

    Imports inside functions count, and so does a table's "package.module:Name".
    """
    packages = {"ordo", module.partition(".")[0]}
    found: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found and name.partition(".")[0] in packages and (file := _file(name)):
            found[name] = file
            waiting += imports(name, file)
    files = (found[name] for name in sorted(found))
    return {file: file_sha256(file) for file in files if _has_code(_parse(file))}


@cache
def imports(module: str, file: Path) -> frozenset[str]:
    """The modules that a file names, each with the packages above it, and some that are none."""
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    names, nodes = [module], list[ast.AST]([_parse(file)])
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
    return frozenset(
        name.rsplit(".", cut)[0] for name in names for cut in range(name.count(".") + 1)
    )


def _file(module: str) -> Path | None:
    package, *parts = module.split(".")
    path = Path(sys.modules[package].__path__[0], *parts)
    return next(filter(Path.is_file, [path / "__init__.py", path.with_suffix(".py")]), None)


@cache
def _parse(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes(), file)
    except SyntaxError as error:
        raise OrdoError(f"{file}:{error.lineno}: {error.msg}; correct the code") from None


def _has_code(tree: ast.Module) -> bool:
    return len(tree.body) > (ast.get_docstring(tree) is not None)
