"""Table 4's prompts, sent to an OpenAI-compatible server, with each reply kept on disk."""

import logging
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.digests import digest
from ordo.concepts.generations.stored import Candidate, Output
from ordo.concepts.generators.settings import EndpointSettings, messages, ordered_input
from ordo.errors import OrdoError

THINKING_TOKENS = 4000
"""What a reasoning model may spend on top of `max_tokens`, before it writes."""

# Some chat templates open the thought themselves, so that a reply holds only its end.
_THOUGHT = re.compile(r".*</think(?:ing)?>|\s*<think(?:ing)?>.*", re.DOTALL)
# OpenAI and Azure answer 400 with this, and no code, when reasoning takes all the tokens.
_OUT_OF_TOKENS = re.compile(r"could not finish the message|output limit was reached", re.IGNORECASE)

logger = logging.getLogger(__name__)


class Endpoint:
    critic = None

    def __init__(
        self,
        settings: EndpointSettings,
        shots: Sequence[tuple[Sequence[str], str]],
        max_tokens: int,
        replies: Path | None,
    ):
        self.settings, self.shots = settings, shots
        self.max_tokens, self.replies = max_tokens, replies
        self._refused: set[str] = set()
        self._thinks = False

    def write(self, orders: Sequence[Sequence[str]]) -> list[Output]:
        sentences = map(self._sentence, orders)
        pairs = zip(orders, sentences, strict=True)
        return [Output([Candidate.of(order, sentence, order)]) for order, sentence in pairs]

    def request(self, order: Sequence[str]) -> dict[str, Any]:
        request = {
            "model": self.settings.model,
            "max_tokens": self.max_tokens,
            "temperature": self.settings.temperature,
        }
        if self.settings.api == "completions":
            shown = "".join(f"{ordered_input(x, 'prompt')} {y}\n" for x, y in self.shots)
            return request | {"prompt": shown + ordered_input(order, "prompt"), "stop": "\n"}
        examples = [*self.shots, (order, "")]
        turns = [turn for x, y in examples for turn in messages(x, self.settings.ordered, y)]
        return request | {"messages": turns}

    def _sentence(self, order: Sequence[str]) -> str:
        """Only a reply that holds a whole sentence is kept."""
        request = self.request(order)
        path = self.replies and self.replies / f"{digest(self.settings.url, request)}.json"
        if path and path.is_file():
            kept = read_card(path)
            if sentence := find_sentence(kept["reply"], kept.get("finish_reason", "length")):
                return sentence
        reply, finish = self._ask(request)
        if finish == "length" and not _THOUGHT.sub("", reply).strip() and not self._thinks:
            self._allow_thinking()
            reply, finish = self._ask(request)
        if not (sentence := find_sentence(reply, finish)):
            fault = f"no sentence ({finish}); run again, or name another endpoint.model"
            if finish == "length":
                fault = "a reply that was cut off; raise the generation's max_tokens"
            raise OrdoError(f"for `{' '.join(order)}`, {self.settings.url} sent {fault}")
        if path:
            write_card(path, reply=reply, finish_reason=finish)
        return sentence

    def _allow_thinking(self) -> None:
        logger.warning(
            "%s reasons, so it gets %d more tokens", self.settings.model, THINKING_TOKENS
        )
        self._thinks = True

    def _ask(self, request: dict[str, Any]) -> tuple[str, str]:
        """The reply, and why it ended."""
        client, url = self._client, self.settings.url
        import openai

        sent = {key: value for key, value in request.items() if key not in self._refused}
        limit = "max_tokens" if "max_tokens" in sent else "max_completion_tokens"
        sent[limit] = self.max_tokens + THINKING_TOKENS * self._thinks
        try:
            if self.settings.api == "completions":
                choice = client.completions.create(**sent).choices[0]
                return choice.text or "", choice.finish_reason or "stop"
            choice = client.chat.completions.create(**sent).choices[0]
            return choice.message.content or "", choice.finish_reason or "stop"
        except openai.AuthenticationError:
            variable = self.settings.key_variable
            raise OrdoError(f"{url} refused the key; put a valid one in {variable}") from None
        except openai.APIConnectionError:
            raise OrdoError(f"no answer from {url}; start the server or correct the url") from None
        except openai.APIError as error:
            if isinstance(error, openai.BadRequestError) and _OUT_OF_TOKENS.search(error.message):
                return "", "length"
            # OpenAI's reasoning models take neither, and say so one at a time.
            unsupported = str(error.code).startswith("unsupported_") and "messages" in sent
            if unsupported and error.param in {"max_tokens", "temperature"} & sent.keys():
                logger.warning("%s takes no %s, so none is sent", self.settings.model, error.param)
                self._refused.add(error.param)
                return self._ask(request)
            cause = " ".join(error.message.split())[:200]
            raise OrdoError(
                f"{url} answered: {cause}; check endpoint.model, and run again"
            ) from None
        except (AttributeError, IndexError, TypeError):
            raise OrdoError(f"{url} sent no completion; such urls usually end in /v1") from None

    @cached_property
    def _client(self) -> Any:
        try:
            import openai
        except ModuleNotFoundError:
            raise OrdoError("an endpoint needs its client; run `pip install openai`") from None
        # Local servers take any key, and the client refuses to start with none.
        key = os.environ.get(self.settings.key_variable) or "none"
        return openai.OpenAI(
            base_url=self.settings.url, api_key=key, max_retries=self.settings.retries, timeout=120
        )


def find_sentence(reply: str, finish: str) -> str:
    """The first whole line past any thought and lead-in, out of its quotation marks."""
    lines = _THOUGHT.sub("", reply).split("\n")
    if finish in ("length", "content_filter") and not re.search(r'[.!?]"?\s*$', lines[-1]):
        lines.pop()
    line = next((line for line in map(str.strip, lines) if line and not line.endswith(":")), "")
    return line[1:-1] if line.count('"') == 2 and line[0] == line[-1] == '"' else line
