"""The links of an installed workspace, which git does not hold."""

import os
from contextlib import suppress
from pathlib import Path

from ordo import shell
from ordo.artifacts.atomic import copy, write_text
from ordo.cli.workspace import PACKAGE, TEMPLATE
from ordo.errors import OrdoError, plain_errors
from ordo.params.checks import read_params
from ordo.sources.settings import NO_PATH

CODE = {"pipeline/ordo": PACKAGE, "stages": TEMPLATE / "stages"}
"""Linked, so that upgrading the package reruns just the stages whose code changed."""

_STAGE = """\
# Git holds no links, so a clone or an experiment's copy makes its own. The output is only a mark.
stages:
  link:
    cmd: python -m ordo.cli.links
    wdir: ..
    outs:
      - pipeline/linked: {cache: false}
"""

_LOCK = """\
schema: '2.0'
stages:
  link:
    cmd: python -m ordo.cli.links
    outs:
    - path: pipeline/linked
      hash: md5
      md5: d41d8cd98f00b204e9800998ecf8427e
      size: 0
"""

_COPIES = (".dvc", "tmp", "exps")
"""Where DVC copies what git holds, for `dvc exp run --temp` and `--queue`."""


def link_code(folder: Path) -> None:
    for name, target in CODE.items():
        link = folder / name
        if link.is_symlink():
            link.unlink()
        elif link.exists():
            raise OrdoError(
                f"{link} is no link: this workspace has its own copy of the code; "
                f"to run the installed code, delete {' and '.join(CODE)}"
            )
        link.parent.mkdir(exist_ok=True)
        _link_or_copy(link, target)


def _link_or_copy(link: Path, target: Path) -> None:
    try:
        link.symlink_to(target, target.is_dir())
    except OSError:  # Windows, outside developer mode.
        copy(target, link, "__pycache__")


def link_data(folder: Path, source: str, path: Path) -> str:
    """A path to the user's file from the workspace, which an experiment's copy can have too.

    It is relative, since DVC keeps no run cache for a stage that depends on an absolute path.
    Where links are not allowed it leads to the file itself, and is absolute only to another drive.
    """
    root, target = folder.resolve(), path.resolve()
    # `dvc exp run -S` would take "${" for a variable.
    if not target.is_relative_to(root) or "${" in str(target.relative_to(root)):
        link = root / "data/own" / source / target.name.replace("${", "{")
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            link.unlink(missing_ok=True)
            link.symlink_to(Path(shell.relative(target, link.parent)), target.is_dir())
            target = link
    return shell.relative(target, root)


def add_link_stage(folder: Path) -> None:
    """As having run. Elsewhere it runs first, since check_params depends on its output's folder."""
    write_text(folder / "pipeline/dvc.yaml", _STAGE)
    write_text(folder / "pipeline/dvc.lock", _LOCK)
    write_text(folder / "pipeline/linked", "")
    write_text(folder / "pipeline/.gitignore", "/linked\n/recheck\n")


def _restore_links(here: Path) -> None:
    if not all((here / name).exists() for name in CODE):
        link_code(here)
    if copies := next((each for each in here.parents if each.parts[-3:] == _COPIES), None):
        _link_own_files(copies.parents[2], here)
    write_text(here / "pipeline/linked", "")


def _link_own_files(workspace: Path, here: Path) -> None:
    params = read_params(Path("params.yaml"))
    owned = (
        key
        for key in params.keys("sources", "models", "critics")
        if "path" not in params.named_by(key)
    )
    trained = params.keys("orderers", "generators", "critics")
    starts = (params.entry(key).start_from for key in trained)
    paths = (each.path for each in (*map(params.entry, owned), *params.report.others.values()))
    models = (each.model for each in params.report.others.values())
    for path in {"data/mirror", *paths, *filter(None, (*starts, *models))}:
        link, target = Path(os.path.normpath(here / path)), (workspace / path).resolve()
        if path == NO_PATH or link.exists() or not target.exists():
            continue
        if not link.is_relative_to(workspace / ".dvc/tmp"):
            raise OrdoError(f"an experiment cannot reach {path}; link to it from the workspace")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        _link_or_copy(link, target)


if __name__ == "__main__":
    with plain_errors():
        _restore_links(Path.cwd())
