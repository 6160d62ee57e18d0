"""Table 4's prompts, sent to an OpenAI-compatible server, with each reply kept on disk."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.digests import digest
from ordo.concepts.generations.stored import Candidate, Output
from ordo.concepts.generators.formats import PROMPT, ordered_input
from ordo.concepts.generators.settings import EndpointSettings
from ordo.errors import OrdoError

ORDERED_PROMPT = (
    "Given a concept list: [{}], please generate a sentence that aligns the ordering of the "
    "concepts:"
)


class Endpoint:
    def __init__(
        self,
        settings: EndpointSettings,
        shots: Sequence[tuple[Sequence[str], str]],
        max_tokens: int,
        replies: Path | None,
    ):
        self.settings, self.shots = settings, shots
        self.max_tokens, self.replies = max_tokens, replies

    def write(self, orders: Sequence[Sequence[str]]) -> list[Output]:
        sentences = (first_line(self._reply(self.request(order))) for order in orders)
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
        messages = []
        for concepts, sentence in self.shots:
            messages += [self._question(concepts), {"role": "assistant", "content": sentence}]
        return request | {"messages": [*messages, self._question(order)]}

    def _question(self, order: Sequence[str]) -> dict[str, str]:
        listed = ", ".join(order)
        text = ORDERED_PROMPT.format(listed) if self.settings.ordered else f"{PROMPT} {listed}"
        return {"role": "user", "content": text}

    def _reply(self, request: dict[str, Any]) -> str:
        if self.replies is None:
            return self._ask(request)
        path = self.replies / f"{digest(self.settings.url, request)}.json"
        if not path.is_file():
            write_card(path, reply=self._ask(request))
        return read_card(path)["reply"]

    def _ask(self, request: dict[str, Any]) -> str:
        client, url = self._client, self.settings.url
        import openai

        try:
            if self.settings.api == "completions":
                return client.completions.create(**request).choices[0].text or ""
            return client.chat.completions.create(**request).choices[0].message.content or ""
        except openai.AuthenticationError:
            variable = self.settings.key_variable
            raise OrdoError(f"{url} refused the key; put a valid one in {variable}") from None
        except openai.APIConnectionError:
            raise OrdoError(f"no answer from {url}; start the server or correct the url") from None
        except openai.APIError as error:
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
            raise OrdoError("an endpoint needs the OpenAI client; install ordo[llm]") from None
        # Local servers take any key, and the client refuses to start with none.
        key = os.environ.get(self.settings.key_variable) or "none"
        return openai.OpenAI(
            base_url=self.settings.url, api_key=key, max_retries=self.settings.retries, timeout=120
        )


def first_line(reply: str) -> str:
    """The sentence in a chat model's reply: past any lead-in, and out of its quotation marks."""
    lines = [line.strip() for line in reply.splitlines() if line.strip()]
    line = next((line for line in lines if not line.endswith(":")), lines[0] if lines else "")
    return line[1:-1] if line.count('"') == 2 and line[0] == line[-1] == '"' else line
