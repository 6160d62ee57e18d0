"""Table 4's prompts, sent to a language model behind an endpoint, and the sentence in its reply."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it import MarkdownIt

from ordo.concepts.generations.request import PLAIN, Request
from ordo.concepts.generations.stored import Candidate, Ranking
from ordo.concepts.generators.settings import EndpointSettings, messages, ordered_input
from ordo.concepts.words.alignment import covered
from ordo.endpoints.client import Client, UnusableReply
from ordo.endpoints.replies import Reply
from ordo.errors import OrdoError

_LEAD_IN = re.compile(
    r"^((sure|sure thing|certainly|of course|okay|ok|absolutely|got it)[!.]+(\s+|$))?"
    r"((sentence|answer|output|example):\s+"
    # A longer label is one only if a new sentence starts after it.
    r"|[^:]*\b(sentence|here is|here.s|here you go)\b[^:]*:\s+(?-i:(?=[A-Z\"“])))?",
    re.IGNORECASE,
)
_APOLOGY = re.compile(
    r"(sorry|unfortunately|as an ai|i.m (sorry|afraid|unable|not able)"
    r"|i (apologi[sz]e|can.?not|can.t|won.t|will not|must decline|am (sorry|unable|not able)))\b",
    re.IGNORECASE,
)
_ABOUT_THE_TASK = re.compile(
    r"\b(sentences?|concepts?|requests?|these words|assist|help (you|with)|here you go)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?][\"”']?$")
_QUOTED = re.compile(r'["“]([^"“”]*)["”]')


class EndpointWriter:
    """`shots` are the examples that the model is shown first: an order, and its sentence."""

    critic = None

    def __init__(
        self,
        settings: EndpointSettings,
        shots: Sequence[tuple[Sequence[str], str]],
        max_tokens: int,
        replies: Path | None,
    ):
        self.settings = settings
        self.shots = shots
        self.max_tokens = max_tokens
        self._client = Client(settings, replies)

    def write(self, orders: Sequence[Sequence[str]], request: Request = PLAIN) -> list[Ranking]:
        """Return one sentence for each set."""
        if request != Request(request.count, request.keep_order):
            raise OrdoError(
                "an endpoint takes no tense, length, variety or words to avoid; use a local model"
            )
        return [Ranking([Candidate.of(order, self._sentence(order), order)]) for order in orders]

    def _sentence(self, order: Sequence[str]) -> str:
        read = partial(find_sentence, concepts=order)
        try:
            return self._client.ask(self._prompt(order), self.max_tokens, read)
        except UnusableReply as error:
            raise OrdoError(f"for `{' '.join(order)}`, {error}") from None

    def _prompt(self, order: Sequence[str]) -> dict[str, Any]:
        if self.settings.api == "completions":
            shown = [f"{ordered_input(shot, 'prompt')} {answer}\n" for shot, answer in self.shots]
            return {"prompt": "".join(shown) + ordered_input(order, "prompt"), "stop": "\n"}
        turns = []
        for concepts, answer in [*self.shots, (order, "")]:
            turns += messages(concepts, self.settings.ordered, answer)
        return {"messages": turns}


class _Line(NamedTuple):
    text: str
    emphasised: bool
    """Whether all of it is a heading, bold or italic."""


def find_sentence(reply: Reply, concepts: Sequence[str]) -> str | None:
    """Return the first line that reads as the answer, past any greeting, heading or lead-in.

    A line with more of the concepts does not beat an earlier one, which would flatter the model.
    """
    lines = list(_plain_lines(reply.answer))
    if lines and _is_refusal(lines[0].text, concepts):
        return None
    if reply.cut_off:
        lines = [line for line in lines if _SENTENCE_END.search(line.text)]

    def faults(line: _Line) -> tuple[bool, ...]:
        no_concept = not covered(concepts, line.text)
        heading = line.emphasised and not line.text.endswith(".")
        no_end = not _SENTENCE_END.search(line.text)
        return no_concept, _is_about_the_task(line.text, concepts), heading, no_end

    best = min(lines, key=faults, default=None)
    if best is None:
        return None
    no_concept, about_the_task, heading, _ = faults(best)
    if no_concept and (about_the_task or heading or reply.cut_off):
        return None
    return best.text


def _plain_lines(markdown: str) -> Iterator[_Line]:
    """Yield each line with words in it, without its markup, lead-in and quotation marks."""
    for line in _rendered_lines(markdown):
        text = _LEAD_IN.sub("", line.text.strip())
        quoted = _QUOTED.fullmatch(text)
        if re.search(r"\w", text) and not text.endswith(":"):
            yield line._replace(text=quoted[1].strip() if quoted else text)


def _rendered_lines(markdown: str) -> Iterator[_Line]:
    """Read line by line, so that a fence or a rule leaves no text and what it holds stays."""
    parser = MarkdownIt("commonmark", {"html": False})
    for line in markdown.splitlines():
        blocks = parser.parse(line.strip())
        spans = [span for block in blocks for span in block.children or ()]
        shown = [span for span in spans if span.type != "text" or span.content]
        if shown:
            wrapped = shown[0].nesting == 1 and shown[-1].nesting == -1
            yield _Line("".join(span.content for span in shown), wrapped or line.startswith("#"))


def _is_about_the_task(text: str, concepts: Sequence[str]) -> bool:
    """Return whether it has a word such as `sentence` that is not one of the concepts."""
    return any(not covered(concepts, match[0]) for match in _ABOUT_THE_TASK.finditer(text))


def _is_refusal(text: str, concepts: Sequence[str]) -> bool:
    """`I can't throw the ball.` is an answer if those are its concepts."""
    few_concepts = 2 * len(covered(concepts, text)) <= len(concepts)
    return bool(_APOLOGY.match(text)) and (few_concepts or _is_about_the_task(text, concepts))
