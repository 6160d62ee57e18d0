"""Words for the metrics, in any script. English gets those of CommonGen's official scripts."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from rouge_score.tokenizers import DefaultTokenizer
from sacrebleu.metrics import BLEU

from ordo.concepts.words.alignment import HAN, UNSPACED
from ordo.errors import OrdoError

_UNSPACED = re.compile(f"[{UNSPACED}]")
_NOT_HAN = re.compile(f"(?![{HAN}])[{UNSPACED}]")


class Tokeniser(NamedTuple):
    name: str
    description: str
    split: Callable[[str], str]

    def __call__(self, text: str) -> str:
        return " ".join(self.split(text).split())


def tokeniser_for(references: Sequence[str], name: str | None = None) -> Tokeniser:
    """Unless one of sacrebleu's is named, the references choose: every system gets the same one."""
    if name is not None:
        return _sacrebleu_tokeniser(name)
    half = len(references) / 2
    if sum(bool(_NOT_HAN.search(text)) for text in references) > half:
        return _sacrebleu_tokeniser("char")
    if sum(bool(_UNSPACED.search(text)) for text in references) > half:
        return _sacrebleu_tokeniser("zh")
    return Tokeniser("spacy-en", "spaCy English tokens", _spacy_tokens)


def _sacrebleu_tokeniser(name: str) -> Tokeniser:
    if name not in BLEU.TOKENIZERS:
        raise OrdoError(f"no tokeniser is named {name!r:.40}; choose {', '.join(BLEU.TOKENIZERS)}")
    try:
        split = BLEU(tokenize=name).tokenizer
    except (ImportError, RuntimeError, OSError) as error:  # Some need an extra, or a download.
        cause = " ".join(str(error).split())
        raise OrdoError(f"sacrebleu's tokeniser {name} cannot run: {cause}") from None
    return Tokeniser(split.signature(), f"sacrebleu's {name} tokens", split)


def _spacy_tokens(text: str) -> str:
    return " ".join(token.text for token in _spacy()(_spaced(text)) if not token.is_space)


class AnyScriptTokeniser(DefaultTokenizer):
    """A tokeniser for rouge-score, whose own drops every letter but a to z."""

    def tokenize(self, text: str) -> list[str]:
        normal = unicodedata.normalize("NFC", text).casefold()
        kept = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in normal)
        tokens: list[str] = []
        for word in _spaced(kept).split():
            tokens += super().tokenize(word) if word.isascii() else [word]
        return tokens


def is_english(text: str) -> bool:
    """Return whether rouge-score's own tokeniser keeps all the text's letters."""
    return all(char.isascii() for char in text if char.isalpha())


def _spaced(text: str) -> str:
    """Put spaces around each character of a script that has none between its words."""
    return _UNSPACED.sub(r" \g<0> ", text)


@cache
def _spacy() -> Any:
    import spacy

    return spacy.blank("en").tokenizer
