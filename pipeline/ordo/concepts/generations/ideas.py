"""Keep one wording of each idea in a search, so that its beams differ in who does what."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import inf

from ordo.concepts.generations.beams import Hypothesis, Rule
from ordo.concepts.generations.margins import Margin
from ordo.concepts.generations.stored import Candidate
from ordo.concepts.words.lexicon import lemmas

_ANYONE = "man woman person boy girl child kid lady guy he she they i we someone"
_IDLE = "a an the his her their its my some is are was were young little"
_SAME = dict.fromkeys(_ANYONE.split(), "someone") | dict.fromkeys(_IDLE.split(), "")


class OneWording:
    """For one search: refuses a hypothesis if a likelier one has said the same in other words.

    Its place in the beam goes to the next best. What `rule` refuses is refused too.
    """

    def __init__(self, text: Callable[[tuple[int, ...]], str], rule: Rule | None = None):
        self.text, self.rule = text, rule
        self.best: dict[tuple[str, ...], float] = {}

    def __call__(self, hypothesis: Hypothesis) -> bool:
        tokens, total = hypothesis
        if self.rule and not self.rule(hypothesis):
            return False
        if (text := self.text(tokens)) == self.text(tokens[:-1]):
            return True  # A space, or the end.
        *words, last = text.lower().split() or [""]
        # The last word may be unfinished.
        idea = *filter(None, map(_meaning, words)), last
        self.best[idea] = max(total, self.best.get(idea, total))
        return total == self.best[idea]


def merged(candidates: Iterable[Candidate], margin: Margin | None) -> list[Candidate]:
    """Each sentence once, at its likeliest. With a margin, only those within it of the best."""
    rising = sorted(candidates, key=lambda each: each.log_probability)
    floor = rising[-1].log_probability - margin.size if rising and margin else -inf
    near = (each for each in rising if each.log_probability > floor)
    return list({each.sentence: each for each in near}.values())


@lru_cache(1 << 14)
def _meaning(word: str) -> str:
    lemma = min(sorted(lemmas(word)), key=len)
    return _SAME.get(word, _SAME.get(lemma, lemma))
