import pytest

from ordo.concepts.sets.parsing import concepts_of
from ordo.concepts.words.lexicon import cased, plain, tag


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("Dog Ball Catch_V", "dog ball catch_V"),
        ("DOG RUN", "dog run"),
        ("Priya Walk Dog UNESCO I Run Park", "Priya walk dog UNESCO I run park"),
        ("Priya London", "Priya London"),
        ("Rose walk", "Rose walk"),
    ],
)
def test_only_names_keep_their_capitals(typed, kept):
    assert cased(typed.split()) == kept.split()


def test_a_tag_is_no_part_of_the_word():
    assert [tag(each) for each in ("plant_V", "plant_N", "plant")] == ["verb", "noun", None]
    assert plain("Plant_V") == "plant"


@pytest.mark.parametrize(
    ("sentence", "concepts"),
    [
        ("The dogs caught two balls.", "ball catch dog"),
        ("Priya won't plant the trees in London.", "London Priya plant tree"),
        ("She saw the leaves.", "leaf see"),
        ("It is.", ""),
    ],
)
def test_a_sentence_gives_its_nouns_verbs_and_names(sentence, concepts):
    assert sorted(concepts_of(sentence)) == concepts.split()


def test_a_long_sentence_gives_five_concepts():
    assert len(concepts_of("A boy, a girl, a dog and a cat chase a ball in a park by a lake.")) == 5
