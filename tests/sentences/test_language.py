"""Which texts the default orderer takes for English. The texts are model-written."""

from itertools import permutations

import pytest

from ordo.sentences.model import is_english

ENGLISH = [
    ["She ate it.", "Mary baked a pie."],
    ["Yes.", "No."],
    ["Preheat oven.", "Mix flour, sugar.", "Bake 20 min."],
    ["José María Aznar met Gerhard Schröder in São Paulo.", "They ate coq au vin."],
    ["THE TRAIN LEFT AT NOON.", "NOBODY WAS ON IT."],
    ["1.", "2.", "3."],
    [""],
]
OTHER = [
    ["María compró manzanas en el mercado.", "Con ellas hizo un pastel."],
    ["Der Zug kam zu spät.", "Deshalb verpasste sie den Anfang."],
    ["Il pleuvait ce matin.", "Elle a pris son parapluie."],
    ["Маша купила яблоки.", "Она испекла из них пирог."],
    ["小明买了一些苹果。", "他用这些苹果做了一个派。"],
    ["De trein had vertraging.", "Daarom kwam ze te laat op haar werk."],
]


@pytest.mark.parametrize("sentences", ENGLISH)
def test_english_and_text_of_no_language_stay_with_the_english_model(sentences):
    assert is_english(sentences)


@pytest.mark.parametrize("sentences", OTHER)
def test_two_short_sentences_show_another_language(sentences):
    assert not is_english(sentences)


def test_every_demo_story_is_english(stories):
    assert all(map(is_english, stories))


def test_the_order_of_a_long_text_in_two_languages_does_not_choose_the_model():
    sentences = [" ".join(ENGLISH[0] * 90), " ".join(OTHER[0] * 60), "Fin."]
    assert len({is_english(order) for order in permutations(sentences)}) == 1
