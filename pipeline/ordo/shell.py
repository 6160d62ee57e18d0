"""Command lines and paths, where Windows differs from POSIX."""

import re
import shlex
import sys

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
