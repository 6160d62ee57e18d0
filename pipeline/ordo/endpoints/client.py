"""Ask a model for an answer, and pay for each reply once."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from ordo.endpoints.credentials import mask
from ordo.endpoints.replies import Reply, ReplyCache
from ordo.endpoints.server import Server
from ordo.endpoints.settings import ServerSettings
from ordo.errors import OrdoError

THINKING_TOKENS = 4000
"""What a reasoning model may spend on top of `max_tokens`, before it writes."""

Answer = TypeVar("Answer")

logger = logging.getLogger(__name__)


class UnusableReply(OrdoError):
    """The server answered, but with nothing that the caller can use."""


class Client:
    def __init__(self, settings: ServerSettings, replies: Path | None):
        """Replies are kept in the folder `replies`, if there is one."""
        self.settings = settings
        self._server = Server(settings)
        self._cache = ReplyCache(replies, settings.url) if replies else None
        self._thinking_tokens = 0

    def ask(
        self, prompt: Mapping[str, Any], max_tokens: int, read: Callable[[Reply], Answer | None]
    ) -> Answer:
        """Return what `read` finds in the reply to `prompt`, which holds `messages` or a `prompt`.

        A reply in which `read` finds nothing is not kept, so the next run asks again.
        """
        request = {
            "model": self.settings.model,
            "max_tokens": max_tokens,
            "temperature": self.settings.temperature,
            **prompt,
        }
        for reply in self._cache.find(request) if self._cache else ():
            answer = None if reply.failed else read(reply)
            if answer is not None:
                return answer
        reply = self._complete(request)
        answer = None if reply.failed else read(reply)
        if answer is None:
            raise UnusableReply(f"{self.settings.masked_url} sent {self._describe(reply)}")
        if self._cache:
            self._cache.keep(request, reply)
        return answer

    def _complete(self, request: dict[str, Any]) -> Reply:
        """Ask again with more room if the model spends all its tokens on reasoning."""
        max_tokens = request["max_tokens"] + self._thinking_tokens
        reply = self._server.complete(request | {"max_tokens": max_tokens})
        if reply.cut_off and not reply.answer and not self._thinking_tokens:
            model = self.settings.model
            logger.warning("%s reasons, so it gets %d more tokens", model, THINKING_TOKENS)
            self._thinking_tokens = THINKING_TOKENS
            return self._complete(request)
        return reply

    def _describe(self, reply: Reply) -> str:
        if reply.cut_off:
            return "a reply that was cut off; raise max_tokens"
        start = mask(reply.answer, self.settings)[:80]
        reason = mask(reply.finish_reason, self.settings)[:20]
        return f"no answer ({reason}: {start!r}); run again, or name another model"
