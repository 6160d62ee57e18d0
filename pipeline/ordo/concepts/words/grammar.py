"""A word's part of speech and a sentence's tense, by rule of thumb from the words around."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from ordo.concepts.words.lexicon import readings, verb

Tense = Literal["past", "present", "future"]


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _listed("a an the")
_DETERMINERS = ARTICLES | _listed(
    "my your his her its our their this these those some any no each every another several many "
    "two three four five 's"
)
_PREPOSITIONS = _listed(
    "of in on at by for from with without into onto over under near through across around about "
    "behind between against along during before after above below inside outside towards toward"
)
_SUBJECTS = _listed("i you he she it we they who someone somebody people")
_BEFORE_VERBS = _SUBJECTS | _listed("to will would can could may might must should do does did not")
_TENSES: dict[str, Tense] = {
    **dict.fromkeys(_listed("was were had did"), "past"),
    **dict.fromkeys(_listed("am is are has have do does can 'm 're 've"), "present"),
    **dict.fromkeys(_listed("will shall 'll"), "future"),
}
_OTHERS = _listed(
    "and or but so if as than that then there here when while where which what why how because "
    "be been being me him us them all both one up down out off very just also too more most 'd"
)
_MODALS = _listed("would could may might must should cannot")
_SUBORDINATORS = _listed("although though because unless if when while whereas whether until since")
FUNCTION_WORDS = _DETERMINERS | _PREPOSITIONS | _BEFORE_VERBS - {"people"} | {*_TENSES, *_OTHERS}


def part_of_speech(text: Sequence[str], place: int) -> str | None:
    """`noun` or `verb`, if the word at `place` may be either. The words are in lower case."""
    word, before = text[place], text[place - 1] if place else ""
    parts = readings(word).keys() & {"noun", "verb"}
    if len(parts) < 2 and before not in _DETERMINERS:
        return next(iter(parts), None)
    if before in _DETERMINERS:
        return "noun" if "noun" in parts else None
    after = text[place + 1] if place + 1 < len(text) else ""
    if before in _PREPOSITIONS:
        return "verb" if word.endswith("ing") and after in _DETERMINERS else "noun"
    if (
        before in _BEFORE_VERBS
        or after in _DETERMINERS
        or word
        not in readings(word)["noun"]
        + [lemma + ending for lemma in readings(word)["noun"] for ending in ("s", "es")]
    ):
        return "verb"
    if word.endswith("ing"):
        return "verb"
    if before in ("and", "then"):
        earlier = (part_of_speech(text, at) for at in range(place - 2, -1, -1))
        return "verb" if after.isalpha() and "verb" in earlier else "noun"
    # After its subject, in a clause with no verb yet, it is the verb if their numbers agree.
    subject = place > 0 and before not in FUNCTION_WORDS and "noun" in readings(before)
    subject |= place > 0 and not readings(before) and before not in FUNCTION_WORDS
    singular = before in readings(before).get("noun", [before])
    agrees = singular != (word in readings(word)["verb"]) or "and" in text[:place]
    agrees |= not word.endswith("s") and word not in readings(word)["verb"]
    return "verb" if subject and agrees and tense(text[:place]) is None else "noun"


def clear_part(text: Sequence[str], span: range) -> str | None:
    """`noun` or `verb`, for any word or phrase, but only if its neighbours leave little doubt."""
    start = opening = span.start
    while opening and _is_adjective(text[opening - 1]):
        opening -= 1
    word, parts = text[start], readings(text[start]).keys()
    before, lead = (text[place - 1] if place else "" for place in (start, opening))
    after = text[span.stop] if span.stop < len(text) else ""
    if len(span) == 1 and "adj" in parts and after not in FUNCTION_WORDS and after.isalpha():
        return None  # "a short skirt"
    if lead in _DETERMINERS or (lead in _PREPOSITIONS and not word.endswith("ing")):
        verbal = "noun" not in parts and (word.endswith("ed") or parts == {"verb"})
        return (
            None if (verbal and len(span) == 1) or (lead == "'s" and after in ARTICLES) else "noun"
        )
    if before in _BEFORE_VERBS - {"to", "do", "does", "did"}:
        return "verb"
    if "verb" not in parts:
        # "A girl hair the brush" makes a verb of a noun.
        acts = after in ARTICLES or (not parts and word.endswith(("ed", "ing")))
        return None if acts or (parts and "noun" not in parts) else "noun"
    follows_verb = lead not in {"", *FUNCTION_WORDS} and part_of_speech(text, opening - 1) == "verb"
    if part_of_speech(text, start) == "verb":
        # As in "goes to bed" and "cooks scrambled eggs".
        place = "noun" in parts and before == "to" and not after.isalpha()
        return None if place or (follows_verb and word.endswith("ed")) else "verb"
    return "noun" if follows_verb or after in _TENSES or after == "of" else None


def _is_adjective(word: str) -> bool:
    return word not in FUNCTION_WORDS and "adj" in readings(word)


def tense(text: Sequence[str]) -> Tense | None:
    """That of the first finite verb. A caption such as "a dog running" has none."""
    for place, word in enumerate(text):
        before = text[place - 1] if place else ""
        if before in _DETERMINERS or before == "to":
            continue
        if word in _TENSES:
            return _TENSES[word]
        if place and word not in FUNCTION_WORDS and part_of_speech(text, place) == "verb":
            lemma = readings(word)["verb"][0]
            if forms := verb(lemma):
                singular = before in ("he", "she") or before in readings(before).get("noun", ())
                if word in forms.past and (word != lemma or singular):
                    # "A street covered in snow" has no tense, and "Snow covered the street" has.
                    acts = before in _SUBJECTS or _DETERMINERS & {*text[place + 1 : place + 2]}
                    if word not in forms.participle or acts:
                        return "past"
                    continue
                if word == lemma or word in forms.present:
                    return "present"
    return None


def has_main_clause(text: Sequence[str]) -> bool:
    """Not so for a caption such as "a dog running", or for "unless you fail to study"."""
    verbs = [place for place in range(len(text)) if _may_be_finite(text, place)]
    if text and text[0] in _SUBORDINATORS:
        return any(b - a > 1 for a, b in pairwise(verbs)) or ("," in text and bool(verbs))
    return bool(verbs)


def _may_be_finite(text: Sequence[str], place: int) -> bool:
    word, before = text[place], text[place - 1] if place else ""
    if before in _DETERMINERS | _PREPOSITIONS | {"to"}:
        return before in ("this", "these", "those") and word in _TENSES
    if word in _TENSES or word in _MODALS:
        return True
    if word in FUNCTION_WORDS or word.endswith("ing") or "verb" not in readings(word):
        return not readings(word) and word.endswith("ed")
    if not place:
        return word in readings(word)["verb"] and "noun" not in readings(word)  # A command.
    after = text[place + 1] if place + 1 < len(text) else ""
    plural = "noun" in readings(before) and before not in readings(before)["noun"]
    # "A dog walks" and "dogs walk" agree, where "a dog walk" is two nouns.
    agrees = plural != word.endswith("s") or "and" in text[:place]
    return part_of_speech(text, place) == "verb" or (agrees and after not in ("of", "."))
