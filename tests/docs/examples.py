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

_DECIMAL = r"\d+\.\d+"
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
        place = _PLACE.fullmatch(text)
        left_out = _LEFT_OUT.fullmatch(text)
        if place:
            self.place = place[1]
        elif left_out:
            kind, quoted_commands, reason = left_out.groups()
            starts = re.findall("`(.+?)`", quoted_commands)
            self.omissions.append(Omission(kind == "slow", starts, reason))
        else:
            raise ValueError(f"line {self.line}: `{text}` is no mark; see docs/contributing.md")


def find_examples(page):
    examples = []
    marks = []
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
    """List each command of a shell example, with the output that it shows, if any."""
    pairs = []
    lines = example.text.splitlines(keepends=True)
    while lines:
        line = lines.pop(0)
        if example.language == "console" and not line.startswith("$ "):
            pairs[-1][1] += line
        elif line.strip():
            command = line.removeprefix("$ ")
            while lines and not _is_whole(command):
                command += lines.pop(0)
            pairs.append([command, ""])
    return pairs


def _is_whole(command):
    checked = subprocess.run(["bash", "-n"], input=command, capture_output=True, text=True)
    return not (checked.stderr or command.endswith("\\\n"))


def shows(shown, printed):
    """Whether the page shows what was printed.

    `...` stands for anything, and a decimal may be one out in its last place, as between machines.
    """
    pattern = ""
    decimals = []
    for part in re.split(rf"(\.\.\.|{_DECIMAL})", _trimmed(shown)):
        if part == "...":
            pattern += ".*?"
        elif re.fullmatch(_DECIMAL, part):
            pattern += f"({_DECIMAL})"
            decimals.append(part)
        else:
            pattern += re.escape(part)
    match = re.fullmatch(pattern, _trimmed(printed), re.DOTALL)
    return match is not None and all(map(_is_close, decimals, match.groups()))


def _trimmed(text):
    return re.sub(r"(?m)[ \t]+$", "", text).strip()


def _is_close(shown, printed):
    places = min(len(shown.partition(".")[2]), 4)
    return abs(float(printed) - float(shown)) < 1.5 * 10**-places
