"""Make the tables of docs/params.md from the settings classes.

`python -m tests.pipeline.renew params` writes them. A class's docstring introduces its table, and
the docstring under each field says what that key means.
"""

import ast
import inspect
import json
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

from ordo.params.schema import Params, ReportSettings, Systems
from ordo.params.slots import SLOTS
from ordo.sentences.orderers.settings import METHODS
from ordo.settings import Settings
from ordo.systems.settings import SystemSettings
from ordo.training.settings import TrainingSettings

PAGE = Path(__file__).parents[2] / "docs/params.md"
MARK = (
    "<!-- `python -m tests.pipeline.renew params` writes the rest, from the settings classes. -->"
)

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "text", list: "list"}
_BOUNDS = {"gt": "({}", "ge": "[{}", "lt": "{})", "le": "{}]"}


@dataclass(frozen=True)
class Key:
    name: str
    type: str
    default: str
    meaning: str


def with_reference(page):
    """Return the text of the page, with today's tables after its mark."""
    parts = [page.partition(MARK)[0] + MARK]
    for title, introduction, keys in sections():
        rows = [f"| `{key.name}` | {key.type} | {key.default} | {key.meaning} |" for key in keys]
        table = "\n".join(["| Key | Type | Default | Meaning |", "|---|---|---|---|", *rows])
        parts += [f"## {title}", introduction, table]
    return "\n\n".join(parts) + "\n"


def sections():
    """Yield each section's title, introduction and keys, in the order of params.yaml."""
    top_keys = [_key(Params, name) for name in ("format", "preset", "groups")]
    yield "Top-level keys", "Every other top-level key is one of the tables below.", top_keys
    for table in Params.model_fields:
        if table in SLOTS:
            kind = _entry_class(Params, table)
            keys = _orderer_keys(kind) if table == "orderers" else _keys(kind)
            yield f"`{table}`", _introduction(kind), keys
    yield "`training`", _introduction(TrainingSettings), _keys(TrainingSettings)
    yield "`systems`", _introduction(Systems), _keys(SystemSettings)
    for part in Systems.model_fields:
        kind = _entry_class(Systems, part)
        yield f"`systems.{part}`", _introduction(kind), _keys(kind, beyond=SystemSettings)
    yield "`report`", _introduction(ReportSettings), _keys(ReportSettings)


def _entry_class(owner, table):
    return get_args(owner.model_fields[table].annotation)[1]


def _introduction(kind):
    return inspect.cleandoc(kind.__doc__ or "")


def _orderer_keys(kind):
    """List the keys that all methods have, and then each method's own."""
    keys = _keys(kind)
    shared = {key.name for key in keys}
    for name, method in METHODS.items():
        for key in _keys(resolve_name(method.settings)):
            if key.name not in shared:
                keys.append(replace(key, meaning=f"Only for `{name}`. {key.meaning}"))
    return keys


def _keys(kind, beyond=Settings):
    """List a class's keys, the required ones first, each followed by those of its inner table.

    Keys that it shares with the class `beyond` are left out.
    """
    keys = []
    fields = sorted(kind.model_fields.items(), key=lambda item: not item[1].is_required())
    for name, field in fields:
        if issubclass(beyond, _declaring_class(kind, name)):
            continue
        key = _key(kind, name)
        if field.annotation is TrainingSettings:
            keys.append(replace(key, meaning="See [`training`](#training)."))
            continue
        keys.append(key)
        prefix = key.name + {dict: ".NAME.", list: "[]."}.get(get_origin(field.annotation), ".")
        for inner in _inner_classes(field.annotation):
            for inner_key in _keys(inner, beyond=kind):
                keys.append(replace(inner_key, name=prefix + inner_key.name))
    return keys


def _inner_classes(annotation):
    if _is_settings(annotation):
        return [annotation]
    return [kind for argument in get_args(annotation) for kind in _inner_classes(argument)]


def _is_settings(annotation):
    return inspect.isclass(annotation) and issubclass(annotation, Settings)


def _key(kind, name):
    field = kind.model_fields[name]
    meanings = (_docstrings(base).get(name) for base in kind.__mro__ if _is_settings(base))
    meaning = next(filter(None, meanings), "")
    types = ", ".join(dict.fromkeys(_types(field.annotation)))
    return Key(field.alias or name, types + _range(field), _default(field), meaning)


def _declaring_class(kind, name):
    return next(base for base in kind.__mro__ if name in inspect.get_annotations(base))


@cache
def _docstrings(kind):
    """Return the docstring under each of a class's own fields, as one line."""
    (definition,) = ast.parse(inspect.getsource(kind)).body
    return {
        field.target.id: " ".join(after.value.value.split()).replace("|", "\\|")
        for field, after in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def _types(annotation):
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if annotation is NoneType:
        return []
    if origin is Annotated:
        return _types(arguments[0])
    if origin is Literal:
        return [f"`{choice}`" for choice in arguments]
    if origin in (Union, UnionType):
        return [word for argument in arguments for word in _types(argument)]
    return [_TYPES.get(origin or annotation, "table")]


def _range(field):
    """Give the interval of a number that is bounded on both sides."""
    ends = [
        end.format(getattr(constraint, name))
        for name, end in _BOUNDS.items()
        for constraint in field.metadata
        if getattr(constraint, name, None) is not None
    ]
    return f" in {ends[0]}, {ends[1]}" if len(ends) == 2 else ""


def _default(field):
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    if default in (None, [], {}) or isinstance(default, Settings):
        return ""
    if isinstance(default, str):
        return f"`{default}`" if len(default) < 30 else f'"{default}"'
    return f"`{json.dumps(default)}`"
