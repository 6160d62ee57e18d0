"""Words for the metrics, in any script. English gets those of CommonGen's official scripts."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from rouge_score.tokenizers import DefaultTokenizer
from sacrebleu.tokenizers.tokenizer_char import TokenizerChar
from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

from ordo.concepts.words.alignment import HAN, UNSPACED

_UNSPACED = re.compile(f"[{UNSPACED}]")
_NOT_HAN = re.compile(f"(?![{HAN}])[{UNSPACED}]")


class Tokeniser(NamedTuple):
    name: str
    description: str
    split: Callable[[str], str]

    def __call__(self, text: str) -> str:
        return " ".join(self.split(text).split())


def tokeniser_for(references: Sequence[str]) -> Tokeniser:
    """The references choose, so that every system gets the same one."""
    half = len(references) / 2
    if sum(bool(_NOT_HAN.search(text)) for text in references) > half:
        return Tokeniser("char", "sacrebleu's char tokens", TokenizerChar())
    if sum(bool(_UNSPACED.search(text)) for text in references) > half:
        return Tokeniser("zh", "sacrebleu's zh tokens", TokenizerZh())
    return Tokeniser("spacy-en", "spaCy English tokens", tokenised)


def tokenised(text: str) -> str:
    return " ".join(token.text for token in _spacy()(_spaced(text)) if not token.is_space)


class AnyScript(DefaultTokenizer):
    """For rouge-score, whose own tokeniser drops every letter but a to z."""

    def tokenize(self, text: str) -> list[str]:
        normal = unicodedata.normalize("NFC", text).casefold()
        kept = "".join(x if unicodedata.category(x)[0] in "LMN" else " " for x in normal)
        tokens: list[str] = []
        for word in _spaced(kept).split():
            tokens += super().tokenize(word) if word.isascii() else [word]
        return tokens


def is_english(text: str) -> bool:
    """Whether rouge-score sees all its letters."""
    return all(each.isascii() for each in text if each.isalpha())


def _spaced(text: str) -> str:
    return _UNSPACED.sub(r" \g<0> ", text)


@cache
def _spacy() -> Any:
    import spacy

    return spacy.blank("en").tokenizer
