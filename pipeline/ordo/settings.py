"""The base of every settings class: typed, frozen, and strict about keys and values."""

import difflib
import re
from collections.abc import Iterable
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from ordo.errors import OrdoError

NONE = "none"
"""What an unused slot names."""


def _check_name(name: str) -> str:
    # Names become folders and shell words. Lower case keeps them apart on any file system.
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
        raise ValueError("a name takes only lower-case letters, digits, - and _")
    return name


def _check_used(name: str) -> str:
    if name == NONE:
        raise ValueError(f"`{NONE}` is only for slots that may stay unused")
    return name


Slot = Annotated[str, AfterValidator(_check_name)]
"""The name of an entry in another table, or `none`."""

Name = Annotated[Slot, AfterValidator(_check_used)]
"""The name of an entry."""


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in values:
            if key not in known:
                raise ValueError(str(key), f"unknown key; {suggest(str(key), known)}")
        return values

    @classmethod
    def parse(cls, values: Any, origin: str, *keys: str) -> Self:
        """Validate `values`, found under `keys` in the file `origin`."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = (f"{origin}: {_describe(fault, keys)}" for fault in error.errors())
            raise OrdoError("\n".join(faults)) from None


def suggest(name: str, names: Iterable[str], otherwise: str = "") -> str:
    """Advise on an unknown name: offer the closest, or else say `otherwise`, or else list them."""
    known = [str(known_name) for known_name in names]
    close = difflib.get_close_matches(name, known, n=1)
    if close:
        return f"did you mean {close[0]}?"
    return otherwise or f"use {', '.join(known)}"


def _describe(fault: Any, parents: tuple[str, ...]) -> str:
    """Put one of pydantic's faults in words, after the dotted key that it is about.

    Ordo's validators raise ValueError(message), or ValueError(key, ..., message) to name a key.
    """
    keys = [*parents, *(str(key) for key in fault["loc"] if key != "[key]")]
    message = fault["msg"]
    if fault["type"] == "value_error":
        *inner_keys, message = fault["ctx"]["error"].args
        keys += inner_keys
    elif fault["type"] == "missing":
        message = "this key is required"
    elif fault["type"] in ("model_type", "dict_type"):
        message = "should be a table of keys and values (an empty one is {})"
    if not isinstance(fault["input"], dict):
        message += f" (got {fault['input']!r})"
    return f"{'.'.join(keys)}: {message}" if keys else message
