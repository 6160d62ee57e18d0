"""Command lines and paths, where Windows differs from POSIX."""

import os
import re
import shlex
import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"


def join(*words: object) -> str:
    """A command for the user to paste. Windows' cmd takes only double quotation marks."""
    if not WINDOWS:
        return shlex.join(map(str, words))
    # Between those, PowerShell would still run `$(...)`, so a backtick goes before the `$`.
    escaped = (re.sub(r"`|\$(?=\()", r"`\g<0>", str(word)).replace('"', '""') for word in words)
    return " ".join(x if re.fullmatch(r"[\w:./\\-]+", x) else f'"{x}"' for x in escaped)


def split(command: str) -> list[str]:
    """The words of a command. On Windows, a backslash is part of a path."""
    if not WINDOWS:
        return shlex.split(command)
    return [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', command)]


def relative(path: Path, start: Path = Path()) -> str:
    """The path from `start`, with forward slashes. To another drive, there is only a whole one."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return path.absolute().as_posix()
