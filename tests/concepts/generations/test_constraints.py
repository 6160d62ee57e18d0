import pytest

from ordo.concepts.generations.constraints import (
    AllConcepts,
    Ban,
    Capitalised,
    DifferentFrom,
    InTense,
    OneSentence,
    Prefix,
    WordCount,
)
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
    assert bool(Ban.parse(avoid).faults(text)) == broken


def test_a_banned_word_may_be_the_start_of_a_concept():
    ban = Ban.parse("car")
    assert ban.allows(Prefix("A red car", concepts=["carpet"]))
    assert not ban.allows(Prefix("A red car", ended=True, concepts=["carpet"]))
    assert not ban.allows(Prefix("A red car", concepts=["road"]))
    assert not ban.allows(Prefix("A car on a car", concepts=["carpet"]))


@pytest.mark.parametrize(
    ("constraint", "allowed", "refused"),
    [
        (Capitalised(), Prefix("A"), Prefix("a")),
        (OneSentence(), Prefix("It ran.", ended=True), Prefix("It ran", ended=True)),
        (OneSentence(), Prefix("Dr. Li", "Dr."), Prefix("It ran. He", "It ran.")),
        (AllConcepts(), Prefix("It", concepts=["dog"]), Prefix("It ran.", concepts=["dog"])),
        (InTense("past"), Prefix("A dog is"), Prefix("A dog is run")),
        (InTense("past"), Prefix("She ran."), Prefix("A dog running.")),
        (WordCount(fewest=4), Prefix("A dog ran"), Prefix("A dog ran.")),
        (WordCount(most=2), Prefix("A dog"), Prefix("A dog ran")),
        (WordCount(most=4).for_clause(2), Prefix("A dog"), Prefix("A dog ran")),
        (DifferentFrom(("A dog ran.",)), Prefix("The dogs run"), Prefix("The dogs run.")),
    ],
)
def test_a_constraint_refuses_a_prefix_only_once_it_cannot_be_met(constraint, allowed, refused):
    assert constraint.allows(allowed)
    assert not constraint.allows(refused)


@pytest.mark.parametrize("given", [[""], " ", ["dog", 7], 7, "."])
def test_what_is_no_word_is_refused(given):
    with pytest.raises(OrdoError, match="give words or phrases"):
        Ban.parse(given)
