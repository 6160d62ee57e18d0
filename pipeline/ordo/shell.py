"""Command lines and paths, where Windows differs from POSIX."""

import re
import shlex
import sys

WINDOWS = sys.platform == "win32"


def join(*words: object) -> str:
    """Quote the words of a command, for the user to paste."""
    if not WINDOWS:
        return shlex.join(map(str, words))
    return " ".join(_quote_for_windows(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """Use double quotation marks, since cmd takes no others."""
    if re.fullmatch(r"[\w:./\\-]+", word):
        return word
    # Between them, PowerShell would still run `$(...)`, so a backtick goes before the `$`.
    escaped = re.sub(r"`|\$(?=\()", r"`\g<0>", word).replace('"', '""')
    return f'"{escaped}"'


def split(command: str) -> list[str]:
    """Split a command into its words. On Windows, a backslash is part of a path."""
    if not WINDOWS:
        return shlex.split(command)
    return [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', command)]
