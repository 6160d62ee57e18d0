import pytest

from ordo.concepts.generations.constraints import closes, word_difference
from ordo.concepts.generations.decoding import cut_order, join_clauses
from ordo.concepts.generations.request import PLAIN, Request
from ordo.concepts.generations.stored import Candidate
from ordo.errors import OrdoError


@pytest.mark.parametrize(
    ("sentence", "tense"),
    [
        ("A dog catches a ball.", "present"),
        ("Two men are cooking.", "present"),
        ("The painted walls look new.", "present"),
        ("A dog caught a ball.", "past"),
        ("She cut the cake.", "past"),
        ("A man in a hat went to see a show.", "past"),
        ("A street covered in snow.", None),
        ("They won't go.", "future"),
        ("A dog running in a park.", None),
    ],
)
def test_a_sentence_has_the_tense_of_its_first_finite_verb(sentence, tense):
    met = [x for x in ("past", "present", "future") if not Request(tense=x).faults([], sentence)]
    assert met == ([tense] if tense else [])


@pytest.mark.parametrize(
    ("sentence", "tag"),
    [
        ("A man plants trees.", "V"),
        ("They want to plant.", "V"),
        ("A tree was planted.", "V"),
        ("She digs a hole and plants a tree.", "V"),
        ("He waters the plant.", "N"),
        ("A garden with plants.", "N"),
        ("He grows tomato plants.", "N"),
        ("Plants grow.", "N"),
    ],
)
def test_a_tag_is_met_only_by_that_part_of_speech(sentence, tag):
    assert [x for x in "NV" if not PLAIN.style_faults([f"plant_{x}"], sentence)] == [tag]


@pytest.mark.parametrize(
    ("concept", "sentence", "tags"),
    [
        ("plant", "A man plants trees.", "V"),
        ("plant", "He waters the plant.", "N"),
        ("plant", "A dog runs.", ""),
        ("pizza", "A man eats a pizza.", "N"),
        ("eat", "A man eats a pizza.", "V"),
        ("zorb", "A boy rolls in a zorb.", "N"),
        ("zorb", "They zorb down a hill.", "V"),
        ("ice cream", "A girl licks an ice cream.", "N"),
        ("give up", "She gave up.", "V"),
        ("Priya", "Priya runs.", "N"),
        ("hair", "A girl hair the brush.", ""),
        ("short", "She wears a short skirt.", ""),
        ("scramble", "She cooks scrambled eggs.", ""),
    ],
)
def test_a_tag_is_reported_unless_it_is_clearly_met(concept, sentence, tags):
    assert [x for x in "NV" if not PLAIN.faults([f"{concept}_{x}"], sentence)] == list(tags)


def test_a_draft_that_fails_is_restated_in_the_forms_that_are_wanted():
    assert Request(tense="past").inflected_plan(["dog", "catch"], "A dog catches it.") == [
        "dog",
        "was catching",
    ]
    assert Request(tense="past").inflected_plan(["throw", "ball"], "A boy throws a ball.") == [
        "boy",
        "threw",
        "ball",
    ]
    assert Request(tense="future").inflected_plan(["dog", "park"], "A dog in a park.") == [
        "dog",
        "will",
        "park",
    ]
    assert PLAIN.inflected_plan(["man", "plant_V"], "A man has a plant.") == ["man", "planting"]
    assert PLAIN.inflected_plan(["man", "plant_N"], "A man plants it.") == ["man", "the plant"]


@pytest.mark.parametrize(
    ("other", "count"),
    [("The dogs caught a ball!", 0), ("A boy and his dog catch it.", 4), ("A dog.", 2)],
)
def test_articles_and_inflections_make_no_difference(other, count):
    one = "A dog catches the ball."
    assert word_difference(one, other) == word_difference(other, one) == count


@pytest.mark.parametrize(
    "keys", [{"tense": "pluperfect"}, {"min_words": 0}, {"min_words": 9, "max_words": 5}]
)
def test_requests_that_cannot_be_met_are_refused(keys):
    with pytest.raises(OrdoError):
        Request(**keys)


def test_a_long_order_is_cut_evenly_and_its_clauses_make_one_sentence():
    assert list(map(len, cut_order(range(13), 6))) == [4, 4, 5]
    texts = ["A dog runs.", "The cat sits!", "Rose reads.", "Kofi sings."]
    pools = [[Candidate.of(["x"], text, [])] for text in texts]
    (whole,) = join_clauses(["dog", "cat", "Rose", "sing"], pools)
    assert whole.sentence == "A dog runs; the cat sits; Rose reads; Kofi sings."
    assert whole.coverage == 1


@pytest.mark.parametrize("text", ["She met Dr.", "It is 3.", "They left the U.S."])
def test_a_stop_after_a_title_a_number_or_an_initial_need_not_close_a_sentence(text):
    assert (closes(text), closes(text, ended=True), closes(f"{text} Li ran.")) == (
        False,
        True,
        True,
    )
