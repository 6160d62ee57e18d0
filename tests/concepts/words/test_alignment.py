import pytest

from ordo.concepts.words.alignment import covered, forms, mentioned, with_capitals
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
    assert "singing" not in forms("singe")
    assert forms("zorb") == ["zorb", "zorbs"]


def test_lemmas_match_lemminflects_own_interface():
    import lemminflect

    for word in ("leaves", "lying", "geese", "better", "was", "dove", "knives", "zorbs", "saw"):
        theirs = {lemma for found in lemminflect.getAllLemmas(word).values() for lemma in found}
        assert lemmas(word) == theirs | {word}


@pytest.mark.parametrize(
    ("concept", "sentence", "counts"),
    [
        ("singe", "A choir is singing.", False),
        ("singe", "He is singeing it.", True),
        ("sle", "A dog pulls a sled.", False),
        ("specie", "A rare species.", False),
        ("cop", "She is coping.", False),
        ("skydive", "They went skydiving.", True),
        ("accessory", "Two accessories.", True),
        ("jean", "Blue jeans.", True),
        ("new", "The news.", False),
        ("star", "He is staring.", False),
        ("dye", "The tree is dying.", False),
        ("princes", "A princess.", False),
        ("win", "He won't go.", False),
        ("win", "He won\u2019t go.", False),
        ("win", "He won.", True),
        ("grind", "It lies on the ground.", False),
        ("grind", "He ground the beans.", True),
        ("build", "A building.", False),
        ("paint", "A painted wall.", True),
        ("don", "I don't.", False),
        ("do", "He doesn't.", True),
        ("haven", "We haven't.", False),
        ("won't", "He won't go.", True),
        ("person", "Two people.", True),
        ("ice cream", "An ice-cream.", True),
        ("ice-cream", "Two ice creams.", True),
        ("ice cream", "Ice - cream.", False),
        ("Priya", "It is priya's.", True),
        ("plant_V", "She planted it.", True),
    ],
)
def test_lookalikes_contractions_plurals_and_hyphens(concept, sentence, counts):
    assert covered([concept], sentence) == [concept] * counts


def test_a_name_is_not_inflected_and_gets_its_capitals_back():
    assert forms("UNESCO") == ["UNESCO"]
    names = ["Priya", "UNESCO", "I", "New York", "visit"]
    mended = with_capitals("Visiting unesco's office in new york, priya and i sit.", names)
    assert mended == "Visiting UNESCO's office in New York, Priya and I sit."
    assert with_capitals("Rose holds a rose.", ["Rose"]) == "Rose holds a rose."
