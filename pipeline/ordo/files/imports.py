"""Which of a project's source files a module imports, found without running it."""

import ast
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.util import resolve_name
from pathlib import Path


class Project:
    def __init__(self, packages: Mapping[str, Path]) -> None:
        """`packages` has the folder of each top-level package."""
        self.files: dict[str, Path] = {}
        for package, folder in packages.items():
            for file in sorted(folder.rglob("*.py")):
                name = ".".join([package, *file.relative_to(folder).with_suffix("").parts])
                self.files[name.removesuffix(".__init__")] = file

    @cached_property
    def imports(self) -> dict[str, set[str]]:
        """What each module imports when it runs, inside functions too, with the packages above."""
        return {
            module: {
                name.rsplit(".", cut)[0]
                for name in _names(tree, self._package(module))
                for cut in range(name.count(".") + 1)
            }.intersection(self.files)
            for module, tree in self._trees.items()
        }

    def code(self, module: str) -> list[Path]:
        """The files that can change what a module does. A bare docstring can change nothing."""
        found, waiting = set(), [module]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.imports[name]
        return [self.files[name] for name in sorted(found) if _has_code(self._trees[name])]

    @cached_property
    def _trees(self) -> dict[str, ast.Module]:
        return {name: ast.parse(file.read_bytes(), file) for name, file in self.files.items()}

    def _package(self, module: str) -> str:
        return module if self.files[module].stem == "__init__" else module.rpartition(".")[0]


def _names(tree: ast.AST, package: str) -> Iterator[str]:
    yield package
    nodes = [tree]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            nodes += node.orelse
        else:
            nodes += ast.iter_child_nodes(node)


def _has_code(tree: ast.Module) -> bool:
    return len(tree.body) > (ast.get_docstring(tree) is not None)
