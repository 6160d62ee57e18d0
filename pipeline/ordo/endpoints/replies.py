"""A model's reply, and the folder that keeps the replies that were paid for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.digests import digest

# Some chat templates open the thought themselves, so that a reply holds only its end.
_THOUGHT = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL)
_FAILURES = {"content_filter", "error", "abort", "refusal", "safety", "recitation"}


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str

    @property
    def answer(self) -> str:
        """The text without the model's reasoning."""
        return _THOUGHT.sub("", self.text).strip()

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == "length"

    @property
    def failed(self) -> bool:
        """Whether the server stopped it, so that no part of it can be trusted."""
        return self.finish_reason in _FAILURES


@dataclass(frozen=True)
class ReplyCache:
    """One file for each URL and request. Secret headers are in neither its name nor its text."""

    folder: Path
    url: str

    def find(self, request: Mapping[str, Any]) -> Iterator[Reply]:
        """Yield the reply to this request, and those that finished within a lower `max_tokens`."""
        limit = request["max_tokens"]
        for max_tokens in (limit, *range(1, limit)):
            path = self._path({**request, "max_tokens": max_tokens})
            if path.is_file():
                card = read_card(path)
                reply = Reply(card["reply"], card.get("finish_reason", "length"))
                if max_tokens == limit or not reply.cut_off:
                    yield reply

    def keep(self, request: Mapping[str, Any], reply: Reply) -> None:
        write_card(self._path(request), reply=reply.text, finish_reason=reply.finish_reason)

    def _path(self, request: Mapping[str, Any]) -> Path:
        return self.folder / f"{digest(self.url, request)}.json"
