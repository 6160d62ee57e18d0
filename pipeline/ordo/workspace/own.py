"""A user's own files, which DVC tracks so that a colleague's pull brings them."""

import shutil
import subprocess
import sys
from pathlib import Path

from ordo.artifacts.atomic import copy, write_text
from ordo.errors import OrdoError

OWN = "data/own"


def own_path(workspace: Path, kind: str, origin: Path) -> str:
    """Return the path that a file or folder will have in the workspace.

    One that is already there keeps its path. Any other goes under data/own.
    """
    root = workspace.resolve()
    origin = origin.resolve()
    if origin.is_relative_to(root):
        inside = origin.relative_to(root).as_posix()
        # Git ignores the rest of data/, and DVC would take "${" for a variable.
        ignored = inside.startswith("data/") and not inside.startswith((f"{OWN}/", "data/demo/"))
        if not ignored and "${" not in inside:
            return inside
    return f"{OWN}/{kind}/{origin.name.replace('${', '{')}"


def bring_in(workspace: Path, kind: str, origin: Path) -> str:
    """Copy a file or folder into the workspace unless it is there, track it and return its path."""
    path = own_path(workspace, kind, origin)
    target = workspace / path
    if target.resolve() != origin.resolve():
        if target.exists():
            raise OrdoError(f"{target} would be overwritten; name that one, or rename yours")
        copy(origin, target, ".git")
    track(workspace, path)
    return path


def replace_links(workspace: Path) -> None:
    """Put a tracked copy in place of each link under data/own, which no colleague could follow."""
    for link in sorted((workspace / OWN).glob("*/*")):
        if link.is_symlink() and link.exists():
            partial = link.with_name(f"{link.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            copy(link.resolve(), partial, ".git")
            link.unlink()
            partial.rename(link)
            track(workspace, link.relative_to(workspace).as_posix())


def track(workspace: Path, path: str) -> None:
    """Have DVC track a path, unless git does."""
    if _in_git(workspace, path):
        return
    # A file that is a hard link into the cache is read-only, and an edit would damage both.
    config = workspace / ".dvc/config"
    write_text(config, config.read_text(encoding="utf-8").replace("hardlink,copy", "reflink,copy"))
    command = [sys.executable, "-m", "dvc", "add", "--", path]
    done = subprocess.run(command, cwd=workspace, capture_output=True, text=True, check=False)
    if done.returncode:
        reason = " ".join(done.stderr.split())
        raise OrdoError(f"`dvc add {path}` failed in {workspace}: {reason}")


def is_dvc_output(workspace: Path, path: Path) -> bool:
    """Whether DVC tracks a path or a folder above it, or a stage makes one. It need not exist."""
    from dvc.repo import Repo

    with Repo(str(workspace)) as repo:
        outputs = {Path(output.fs_path).resolve() for output in repo.index.outs}
    return any(path.resolve().is_relative_to(output) for output in outputs)


def _in_git(workspace: Path, path: str) -> bool:
    if not shutil.which("git"):
        return False
    command = ["git", "ls-files", "--", path]
    return bool(subprocess.run(command, cwd=workspace, capture_output=True, check=False).stdout)
