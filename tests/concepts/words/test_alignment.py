import pytest

from ordo.concepts.words.alignment import covered, forms, mentioned
from ordo.concepts.words.lexicon import lemmas


@pytest.mark.parametrize(
    ("concepts", "sentence", "order"),
    [
        (
            ["dog", "catch", "frisbee"],
            "The Frisbee was caught by Dogs.",
            ["frisbee", "catch", "dog"],
        ),
        (
            ["ski", "skier", "mountain"],
            "Skier skis down the mountain",
            ["skier", "ski", "mountain"],
        ),
        (["child", "mouse"], "Mice scare the children's cat.", ["mouse", "child"]),
        (["leave", "leaf"], "Leaves fell as he left.", ["leaf", "leave"]),
        (["cat", "ball"], "A catalogue of balloons.", []),
        (["ice cream", "ice"], "Ice creams melt on ice.", ["ice cream", "ice"]),
        (["ice cream", "ice"], "She likes ice cream.", ["ice"]),
        (["pick up", "t-shirt"], "He picked up two T-shirts.", ["pick up", "t-shirt"]),
        (["decorate", "cake"], "A cake with decorations.", ["cake", "decorate"]),
        (["🐕", "café"], "A cafe\u0301 for my 🐕!", ["café", "🐕"]),
        (["dog"], "", []),
    ],
)
def test_concepts_are_found_in_any_inflection_in_the_sentences_order(concepts, sentence, order):
    assert mentioned(concepts, sentence) == order
    assert mentioned(concepts[::-1], sentence) == order


def test_only_inflections_count_for_coverage():
    assert covered(["decorate", "zorb", "cake"], "Zorbs eat cakes with decorations.") == [
        "zorb",
        "cake",
    ]


def test_forms_cover_irregular_verbs_phrases_and_unknown_words():
    assert set(forms("throw")) == {"throw", "throws", "threw", "thrown", "throwing"}
    assert {"picked up", "pick up"} <= set(forms("pick up"))
    assert forms("zorb") == ["zorb", "zorbs"]


def test_lemmas_match_lemminflects_own_interface():
    import lemminflect

    for word in ("leaves", "lying", "geese", "better", "was", "dove", "knives", "zorbs", "saw"):
        theirs = {lemma for found in lemminflect.getAllLemmas(word).values() for lemma in found}
        assert lemmas(word) == theirs | {word}
