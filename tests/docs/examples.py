"""Find a page's examples, and the marks that say how to run them.

docs/contributing.md describes the marks.
"""

import re
import subprocess
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

SHELL = ("sh", "bash", "shell", "console")
PYTHON = ("python", "py", "pycon")
DATA = ("", "text", "yaml", "json", "jsonl", "toml", "csv", "tsv", "markdown", "bibtex", "mermaid")

_MARK = re.compile(r"<!-- test: (.*?) -->", re.DOTALL)
_PLACE = re.compile(r"in an? (empty folder|clone|finished workspace)")
_LEFT_OUT = re.compile(r"(skip|slow)((?: `[^`]+`)*): (\S.*)")


@dataclass(frozen=True)
class Omission:
    slow: bool
    """If so, the slow tests run it after all."""
    commands: list[str]
    """How the commands start. With none, it is the whole example."""
    reason: str


@dataclass
class Example:
    line: int
    language: str
    text: str
    place: str | None = None
    """Where it starts, if not where the example before it ended."""
    omissions: list[Omission] = field(default_factory=list)

    def mark(self, text):
        if found := _PLACE.fullmatch(text):
            self.place = found[1]
        elif found := _LEFT_OUT.fullmatch(text):
            commands = re.findall("`(.+?)`", found[2])
            self.omissions.append(Omission(found[1] == "slow", commands, found[3]))
        else:
            raise ValueError(f"line {self.line}: `{text}` is no mark; see docs/contributing.md")


def find_examples(page):
    examples, marks = [], []
    for token in MarkdownIt().parse(page):
        language = token.info.partition(" ")[0]
        if token.type == "html_block":
            marks += _MARK.findall(token.content)
        elif token.type == "fence" and language in SHELL + PYTHON:
            examples.append(Example(token.map[0] + 1, language, token.content))
            while marks:
                examples[-1].mark(" ".join(marks.pop(0).split()))
        elif token.type == "fence" and language not in DATA:
            raise ValueError(f"line {token.map[0] + 1}: nothing runs `{language}`")
        elif marks:
            break
    if marks:
        raise ValueError(f"no example follows `{marks[0]}`")
    return examples


def commands(example):
    """Each command of a shell example, with the output that it shows, if any."""
    found, lines = [], example.text.splitlines(keepends=True)
    while lines:
        line = lines.pop(0)
        if example.language == "console" and not line.startswith("$ "):
            found[-1][1] += line
        elif line.strip():
            command = line.removeprefix("$ ")
            while lines and not _is_whole(command):
                command += lines.pop(0)
            found.append([command, ""])
    return found


def _is_whole(command):
    checked = subprocess.run(["bash", "-n"], input=command, capture_output=True, text=True)
    return not (checked.stderr or command.endswith("\\\n"))


def shows(shown, printed):
    """Whether the page shows what was printed.

    `...` stands for anything, and a decimal may be one out in its last place, as between machines.
    """
    shown, printed = (re.sub(r"(?m)[ \t]+$", "", each).strip() for each in (shown, printed))
    parts = re.split(r"(\.\.\.|\d+\.\d+)", shown)
    pattern = "".join(
        re.escape(part) if at % 2 == 0 else ".*?" if part == "..." else r"(\d+\.\d+)"
        for at, part in enumerate(parts)
    )
    numbers = [part for part in parts[1::2] if part != "..."]
    found = re.fullmatch(pattern, printed, re.DOTALL)
    return bool(found) and all(
        abs(float(ours) - float(theirs)) < 1.5 * 10 ** -min(len(theirs.partition(".")[2]), 4)
        for ours, theirs in zip(found.groups(), numbers, strict=True)
    )
