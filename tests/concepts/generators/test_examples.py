import pytest

from ordo.concepts.generators.examples import TrainingPair, tidy, training_examples
from ordo.concepts.generators.settings import ExampleSettings, ordered_input, unordered_input

ROWS = [TrainingPair([f"a{n}", f"b{n}"], f"{'Tt'[n % 2]}he a{n} b{n}") for n in range(400)]


def test_the_formats_are_table_5s():
    order = ["skier", "ski", "mountain"]
    assert ordered_input(order, "spaces") == "skier ski mountain"
    assert ordered_input(order, "commas") == "skier, ski, mountain"
    unordered, ordered, rest = ordered_input(order, "token").split(" [ORDERING]")
    assert (sorted(unordered.split()), ordered.split(), rest) == (sorted(order), order, "")


@pytest.mark.parametrize("form", ["spaces", "commas", "token", "prompt"])
def test_a_set_is_shown_the_same_in_any_order(form):
    assert unordered_input(["a", "b", "c"], form) == unordered_input(["c", "a", "b"], form)


def test_by_default_every_row_is_kept_as_it_is():
    assert training_examples(ROWS, ExampleSettings(), 0) == ROWS


def test_every_plan_draws_the_same_sentences():
    turned = [TrainingPair(row.order[::-1], row.sentence) for row in ROWS]
    first, second = (training_examples(x, ExampleSettings(limit=50), 0) for x in (ROWS, turned))
    assert len(first) == 50
    assert [each.sentence for each in first] == [each.sentence for each in second]


def test_whole_sentences_are_drawn_more_often_by_their_weight():
    drawn = training_examples(ROWS, ExampleSettings(limit=60, sentence_weight=9.0), 0)
    assert 48 <= sum(each.sentence[0] == "T" for each in drawn) < 60


@pytest.mark.parametrize(
    ("caption", "sentence"),
    [
        ("dog 's ball , on grass .", "Dog's ball, on grass."),
        ("a .22 rifle", "A .22 rifle."),
        ("Is it?", "Is it?"),
    ],
)
def test_a_caption_is_tidied_into_a_sentence(caption, sentence):
    assert tidy(caption) == sentence
