"""A concept set from a plain sentence, as CommonGen's were made: its nouns and verbs."""

import re
import unicodedata

from ordo.concepts.words.alignment import split_words
from ordo.concepts.words.grammar import FUNCTION_WORDS, part_of_speech
from ordo.concepts.words.lexicon import readings
from ordo.permutations.canonical import canonical

_FEWEST, _MOST = 2, 5


def concepts_of(sentence: str) -> list[str]:
    """Up to five lemmas and names, in an order that hides the sentence's. Under two give none."""
    text = split_words(sentence)
    typed = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", sentence))
    # The capital that opens a sentence makes no name of a common word.
    names = {x.lower(): x for n, x in enumerate(typed) if n or not readings(x.lower())}
    found = set()
    for place, word in enumerate(text):
        if word in FUNCTION_WORDS or len(word) < 2 or not word.isalpha():
            continue
        if not names.get(word, word).islower() or not readings(word):
            found.add(names.get(word, word))
        elif part := part_of_speech(text, place):
            # "leaves" is also the plural of `leave`, but an irregular form is the likelier.
            found.add(min(readings(word)[part], key=lambda lemma: word == lemma + "s"))
    return canonical(sorted(found), sentence)[:_MOST] if len(found) >= _FEWEST else []
