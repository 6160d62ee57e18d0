"""A word's part of speech and a sentence's tense, by rules of thumb on the words around it.

`text` is always a sentence's words in lower case, as `split_words` gives them.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from ordo.concepts.words.lexicon import readings, verb_forms

Tense = Literal["past", "present", "future"]


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _word_set("a an the")
_DETERMINERS = ARTICLES | _word_set(
    "my your his her its our their this these those some any no each every another several many "
    "two three four five 's"
)
_PREPOSITIONS = _word_set(
    "of in on at by for from with without into onto over under near through across around about "
    "behind between against along during before after above below inside outside towards toward"
)
_SUBJECTS = _word_set("i you he she it we they who someone somebody people")
_BEFORE_VERBS = _SUBJECTS | _word_set(
    "to will would can could may might must should do does did not"
)
_AUXILIARY_TENSES: dict[str, Tense] = {
    **dict.fromkeys(_word_set("was were had did"), "past"),
    **dict.fromkeys(_word_set("am is are has have do does can 'm 're 've"), "present"),
    **dict.fromkeys(_word_set("will shall 'll"), "future"),
}
_OTHER_FUNCTION_WORDS = _word_set(
    "and or but so if as than that then there here when while where which what why how because "
    "be been being me him us them all both one up down out off very just also too more most 'd"
)
_MODALS = _word_set("would could may might must should cannot")
_SUBORDINATORS = _word_set(
    "although though because unless if when while whereas whether until since"
)
FUNCTION_WORDS = _DETERMINERS.union(
    _PREPOSITIONS, _BEFORE_VERBS - {"people"}, _AUXILIARY_TENSES, _OTHER_FUNCTION_WORDS
)


def part_of_speech(text: Sequence[str], place: int) -> str | None:
    """Return the likelier of `noun` and `verb` for the word at `place`, or None if neither fits."""
    word = text[place]
    before = _word_at(text, place - 1)
    after = _word_at(text, place + 1)
    possible = readings(word).keys() & {"noun", "verb"}
    if before in _DETERMINERS:
        return "noun" if "noun" in possible else None
    if len(possible) < 2:
        return next(iter(possible), None)
    if before in _PREPOSITIONS:  # "by planting a tree", but "with plants"
        return "verb" if word.endswith("ing") and after in _DETERMINERS else "noun"
    if before in _BEFORE_VERBS or after in _DETERMINERS:
        return "verb"
    if word.endswith("ing") or not _is_regular_noun(word):
        return "verb"
    if before in ("and", "then"):  # "digs a hole and plants trees"
        earlier_parts = (part_of_speech(text, earlier) for earlier in range(place - 2, -1, -1))
        return "verb" if after.isalpha() and "verb" in earlier_parts else "noun"
    # It is the verb if it follows a subject that has no verb yet.
    if _follows_agreeing_subject(text, place) and find_tense(text[:place]) is None:
        return "verb"
    return "noun"


def _is_regular_noun(word: str) -> bool:
    """Return whether a word that may be a noun is that noun's lemma or its regular plural."""
    nouns = readings(word)["noun"]
    return any(word == noun + ending for noun in nouns for ending in ("", "s", "es"))


def _follows_agreeing_subject(text: Sequence[str], place: int) -> bool:
    """Return whether a noun or a name comes before a possible verb, and agrees in number."""
    word = text[place]
    before = _word_at(text, place - 1)
    before_readings = readings(before)
    if (
        not before
        or before in FUNCTION_WORDS
        or (before_readings and "noun" not in before_readings)
    ):
        return False
    singular_subject = before in before_readings.get("noun", [before])
    bare_verb = word in readings(word)["verb"]
    past_verb = not bare_verb and not word.endswith("s")
    return singular_subject != bare_verb or past_verb or "and" in text[:place]


def certain_part_of_speech(text: Sequence[str], span: range) -> str | None:
    """Return `noun` or `verb` for any word or phrase, if its neighbours leave little doubt."""
    phrase_start = span.start
    while phrase_start and _is_adjective(text[phrase_start - 1]):
        phrase_start -= 1
    word = text[span.start]
    possible = readings(word).keys()
    before = _word_at(text, span.start - 1)
    before_adjectives = _word_at(text, phrase_start - 1)
    after = _word_at(text, span.stop)

    if len(span) == 1 and "adj" in possible and after.isalpha() and after not in FUNCTION_WORDS:
        return None  # "a short skirt"
    follows_preposition = before_adjectives in _PREPOSITIONS and not word.endswith("ing")
    if before_adjectives in _DETERMINERS or follows_preposition:
        only_verb = "noun" not in possible and (word.endswith("ed") or possible == {"verb"})
        follows_is = before_adjectives == "'s" and after in ARTICLES  # "he's cutting a cake"
        return None if (only_verb and len(span) == 1) or follows_is else "noun"
    if before in _BEFORE_VERBS - {"to", "do", "does", "did"}:
        return "verb"
    if "verb" not in possible:
        # "A girl hair the brush" makes a verb of a noun.
        used_as_verb = after in ARTICLES or (not possible and word.endswith(("ed", "ing")))
        return None if used_as_verb or (possible and "noun" not in possible) else "noun"

    follows_verb = (
        phrase_start > 0
        and before_adjectives not in FUNCTION_WORDS
        and part_of_speech(text, phrase_start - 1) == "verb"
    )
    if part_of_speech(text, span.start) == "verb":
        may_be_place = "noun" in possible and before == "to" and not after.isalpha()  # "to bed"
        may_be_adjective = follows_verb and word.endswith("ed")  # "cooks scrambled eggs"
        return None if may_be_place or may_be_adjective else "verb"
    return "noun" if follows_verb or after in _AUXILIARY_TENSES or after == "of" else None


def _is_adjective(word: str) -> bool:
    return word not in FUNCTION_WORDS and "adj" in readings(word)


def find_tense(text: Sequence[str]) -> Tense | None:
    """Return the tense of the first finite verb. A caption such as "a dog running" has none."""
    return next(filter(None, (_tense_at(text, place) for place in range(len(text)))), None)


def _tense_at(text: Sequence[str], place: int) -> Tense | None:
    word = text[place]
    before = _word_at(text, place - 1)
    if before in _DETERMINERS or before == "to":
        return None
    if word in _AUXILIARY_TENSES:
        return _AUXILIARY_TENSES[word]
    if not before or word in FUNCTION_WORDS or part_of_speech(text, place) != "verb":
        return None
    lemma = readings(word)["verb"][0]
    forms = verb_forms(lemma)
    if not forms:
        return None
    # "She cut" is past, since the present would be "she cuts".
    singular_subject = before in ("he", "she") or before in readings(before).get("noun", ())
    if word in forms.past and (word != lemma or singular_subject):
        # "A street covered in snow" has no tense, and "Snow covered the street" has.
        is_active = before in _SUBJECTS or _word_at(text, place + 1) in _DETERMINERS
        return "past" if is_active or word not in forms.participle else None
    return "present" if word == lemma or word in forms.present else None


def has_main_clause(text: Sequence[str]) -> bool:
    """Return False for a caption such as "a dog running", or for "unless you fail to study"."""
    verbs = [place for place in range(len(text)) if _may_be_finite(text, place)]
    if verbs and text[0] in _SUBORDINATORS:
        return "," in text or any(second - first > 1 for first, second in pairwise(verbs))
    return bool(verbs)


def _may_be_finite(text: Sequence[str], place: int) -> bool:
    word = text[place]
    before = _word_at(text, place - 1)
    by_part = readings(word)
    if before in _DETERMINERS or before in _PREPOSITIONS or before == "to":
        return before in ("this", "these", "those") and word in _AUXILIARY_TENSES
    if word in _AUXILIARY_TENSES or word in _MODALS:
        return True
    if not by_part:
        return word.endswith("ed")
    if word in FUNCTION_WORDS or word.endswith("ing") or "verb" not in by_part:
        return False
    if not before:
        return word in by_part["verb"] and "noun" not in by_part  # It is a command.
    if part_of_speech(text, place) == "verb":
        return True
    # "A dog walks" and "dogs walk" agree, where "a dog walk" is two nouns.
    plural_subject = "noun" in readings(before) and before not in readings(before)["noun"]
    agrees = plural_subject != word.endswith("s") or "and" in text[:place]
    return agrees and _word_at(text, place + 1) not in ("of", ".")


def _word_at(text: Sequence[str], place: int) -> str:
    """Return the word at a place, or nothing beyond either end of the text."""
    return text[place] if 0 <= place < len(text) else ""
