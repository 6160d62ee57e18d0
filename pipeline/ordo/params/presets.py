"""Write a preset over params.yaml, without losing anyone's edits."""

import re
from collections.abc import Sequence
from pathlib import Path

from ordo.artifacts.atomic import write_text
from ordo.artifacts.digests import digest
from ordo.errors import OrdoError
from ordo.params.anchors import separate_tables
from ordo.params.checks import check_params
from ordo.params.edits import assign, keep_only
from ordo.params.yaml import format_yaml, parse_yaml
from ordo.reading.text import read_lines

_STAMP = "# Edit freely: `ordo use` overwrites this file only while it matches the mark {}.\n"
_ANY_STAMP = re.compile(re.escape(_STAMP).replace(r"\{\}", "([0-9a-f]+)"))


def render_preset(preset: Path, only: Sequence[str] = (), assignments: Sequence[str] = ()) -> str:
    """The preset's text, checked. If it is changed, its anchors are written out."""
    text = _read(preset)
    values = parse_yaml(text, str(preset))
    if not isinstance(values, dict):
        raise OrdoError(f"{preset} is not a params file; start from one in presets/")
    for assignment in assignments:
        assign(values, assignment)
    params = check_params(values, f"{preset} with --set" if assignments else str(preset))
    if only:
        keep_only(values, params, only)
    if only or assignments:
        return format_yaml(values)
    return separate_tables(_ANY_STAMP.sub("", text, count=1))


def write_params(path: Path, text: str) -> None:
    write_text(path, _STAMP.format(_mark(text)) + text)


def has_edits(path: Path, presets: Sequence[Path]) -> bool:
    """Whether `path` holds anything that `write_params` did not write and no preset has."""
    if not path.exists():
        return False
    text = _read(path)
    stamp, body = _ANY_STAMP.match(text), _ANY_STAMP.sub("", text, count=1)
    if stamp and stamp[1] == _mark(body):
        return False
    others = (preset for preset in presets if not preset.samefile(path))
    return all(body != _ANY_STAMP.sub("", _read(preset), count=1) for preset in others)


def _mark(text: str) -> str:
    return digest(text)[:8]


def _read(path: Path) -> str:
    return "".join(f"{line}\n" for _, line in read_lines(path))
