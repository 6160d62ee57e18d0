"""OLD NAME: delete this file once cli/generate.py imports from `request`."""

from typing import Any

from ordo.concepts.generations import request

Request: Any = lambda count, keep_order, varied, style, ban: request.Request(  # noqa: E731
    count, keep_order, varied, style[0], style[1], style[2], ban
)
Wishes: Any = lambda *style: style  # noqa: E731
