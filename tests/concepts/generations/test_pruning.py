from ordo.concepts.generations.beam_search.pruning import Margin, ParaphraseFilter
from ordo.concepts.generations.constraints import Prefix


def prefix(text, log_probability):
    """Each word is a token, and a space at the end is the token that ends the output."""
    words = text.split(" ")
    before = " ".join(words[:-1])
    return Prefix(text.strip(), before, not words[-1], ["dog", "run"], words, log_probability)


def test_only_the_likeliest_wording_of_an_idea_goes_on():
    asked = [
        ("A man throws a", -1.0, True),
        ("The woman throws a", -1.5, False),
        ("A dog throws a", -2.0, True),
        ("A man catches a", -2.5, True),
        ("A man throws a ", -2.7, True),
        ("A young girl is throwing a", -3.0, False),
        ("A man is catching a", -2.4, True),
    ]
    paraphrases = ParaphraseFilter()
    for text, log_probability, allowed in asked:
        assert paraphrases.allows(prefix(text, log_probability)) == allowed, text


def test_a_margin_drops_only_what_is_far_behind_a_rival_with_as_many_concepts():
    asked = [
        ("A dog", -1.0, True),
        ("A cat", -2.5, True),
        ("The dog", -3.5, False),
        ("Dogs run", -4.0, True),
        ("A dog sits.", -1.5, True),
        ("A dog that", -4.0, True),
        ("Dogs run off.", -4.5, True),
        ("Dogs run off. ", -9.0, True),
        ("A dog that runs", -7.0, False),
    ]
    margin = Margin(2.0)
    for text, log_probability, allowed in asked:
        assert margin.allows(prefix(text, log_probability)) == allowed, text
