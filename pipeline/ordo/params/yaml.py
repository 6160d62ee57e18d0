"""YAML 1.2, as DVC reads it: `1e-6` is a number and `no` is a word."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.emitter import RoundTripEmitter
from ruamel.yaml.error import YAMLError

from ordo.errors import OrdoError


def read_yaml(path: Path) -> Any:
    return parse_yaml(path.read_bytes(), str(path))


def parse_yaml(text: str | bytes, origin: str) -> Any:
    """Return plain data, in which no two places share an object, even through an anchor."""
    try:
        return _unshare(YAML(typ="safe", pure=True).load(text))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{origin}:{mark.line + 1}" if mark else origin
        raise OrdoError(f"{place}: not YAML: {getattr(error, 'problem', error)}") from None


class _Emitter(RoundTripEmitter):
    """Quotes a URL or the like inside braces, where DVC cannot read it bare on some machines.

    DVC parses with ruamel.yaml.clib if that is installed, which refuses a `:` or `?` there.
    """

    def choose_scalar_style(self) -> Any:
        style = super().choose_scalar_style()
        if not style and self.flow_level and re.search(r"[:?]", self.event.value):
            return '"'
        return style


def format_yaml(values: Any) -> str:
    text = io.StringIO()
    writer = YAML()
    writer.Emitter = _Emitter
    writer.width = 1000
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(values, text)
    return text.getvalue()


def edit_yaml(text: str, origin: str, edit: Callable[[Any], None]) -> str:
    """Let `edit` change the text's values in place, and return the new text.

    Comments and anchors stay, unless an anchor would carry the edit to another place.
    """
    plain = parse_yaml(text, origin)
    commented = YAML().load(text)
    edit(plain)
    edit(commented)
    edited = format_yaml(commented)
    return edited if parse_yaml(edited, origin) == plain else format_yaml(plain)


def _unshare(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unshare(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_unshare(item) for item in value]
    return value
