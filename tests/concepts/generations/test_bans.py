import pytest

from ordo.concepts.generations.bans import Ban
from ordo.errors import OrdoError


@pytest.mark.parametrize(
    ("avoid", "text", "broken"),
    [
        ("man", "Two Men run.", True),
        ("men", "The man's hat.", True),
        ("throw", "She threw it.", True),
        ("build", "A building.", True),
        ("zorb", "They were zorbing.", True),
        ("ice cream", "Two ice-creams.", True),
        ("cat, dog", "A dog.", True),
        ("ice cream", "Cream on ice.", False),
        ("man", "A woman and a manager.", False),
        ("decorate", "A decoration.", False),
    ],
)
def test_a_word_is_banned_in_all_its_inflections_and_no_other_word_is(avoid, text, broken):
    assert bool(Ban.parse(avoid).broken(text)) == broken


def test_a_banned_word_may_be_the_start_of_a_concept():
    ban = Ban.parse("car")
    assert ban.allows("A red car", False, ["carpet"])
    assert not ban.allows("A red car", True, ["carpet"])
    assert not ban.allows("A red car", False, ["road"])
    assert not ban.allows("A car on a car", False, ["carpet"])


@pytest.mark.parametrize("given", [[""], " ", ["dog", 7], 7, "."])
def test_what_is_no_word_is_refused(given):
    with pytest.raises(OrdoError, match="give words or phrases"):
        Ban.parse(given)
