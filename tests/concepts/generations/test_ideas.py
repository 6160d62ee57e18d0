from dataclasses import replace

import pytest

from ordo.concepts.generations.beams import Hypothesis
from ordo.concepts.generations.decoding import Decoder
from ordo.concepts.generations.ideas import OneWording, merged
from ordo.concepts.generations.margins import Margin
from ordo.concepts.generations.stored import Candidate
from ordo.errors import OrdoError
from tests.concepts.generations.test_decoding import decoder, generation

DOUBTING = {"ideas": True, "tidy": True, "guarantee": True, "critic": "sense"}


def spelled(words):
    return " ".join(words).strip()


def test_only_the_likeliest_wording_of_an_idea_goes_on():
    rule = OneWording(spelled, lambda each: "cat" not in each.tokens)
    asked = [
        ("A man throws a", -1.0, True),
        ("The woman throws a", -1.5, False),
        ("A dog throws a", -2.0, True),
        ("A man catches a", -2.5, True),
        ("A cat catches a", -2.6, False),
        ("A man throws a ", -2.7, True),
        ("A young girl is throwing a", -3.0, False),
        ("A man is catching a", -2.4, True),
    ]
    found = [rule(Hypothesis(tuple(text.split(" ")), total)) for text, total, _ in asked]
    assert found == [kept for *_, kept in asked]


def test_two_searches_give_each_sentence_once_and_none_beyond_the_margin():
    found = [("A dog runs.", -3), ("Dogs run.", -5), ("A dog runs.", -1), ("Dogs ran.", -2)]
    pool = [Candidate.of(["dog"], text, [], total) for text, total in found]

    def kept(margin):
        return {each.sentence: each.log_probability for each in merged(pool, margin)}

    assert kept(None) == {"A dog runs.": -1, "Dogs ran.": -2, "Dogs run.": -5}
    assert kept(Margin(3.0, ["dog"], spelled, "")) == {"A dog runs.": -1, "Dogs ran.": -2}


def test_a_set_is_searched_from_its_reverse_too_unless_its_order_is_to_be_kept(
    tiny_generator, monkeypatch
):
    writer = decoder(tiny_generator, "t5", ideas=True, tidy=True, guarantee=True)
    shown, sources = [], writer.network.sources
    monkeypatch.setattr(writer.network, "sources", lambda x: shown.append(x) or sources(x))
    assert writer.write([["dog", "throw", "cat"]])[0].candidates[0].coverage == 1
    assert shown[0] == ["dog throw cat", "cat throw dog"]
    shown.clear()
    [kept] = replace(writer, in_order=True).write([["dog", "throw", "cat"]])
    assert (shown[0], kept.order) == (["dog throw cat"], ["dog", "throw", "cat"])


def test_a_second_prompt_is_searched_only_for_doubted_sets_and_may_win(tiny_generator, monkeypatch):
    senses = {"Dogs run.": 0.9, "Cats bark.": 0.7, "Cats fear a bark.": 0.95, "Cows fly.": 0.5}
    senses["Flies cow."] = 0.1
    first = {"dog": "Dogs run.", "cat": "Cats bark.", "cow": "Cows fly."}
    answers = {"{}": first, "again: {}": {"cat": "Cats fear a bark.", "cow": "Flies cow."}}

    def ideas(self, orders, wanted):
        return [[Candidate.of(x, answers[self.generator.prompt][x[0]], x, -1)] for x in orders]

    monkeypatch.setattr(Decoder, "_ideas", ideas)
    writer = decoder(tiny_generator, "t5", second_prompt="again: {}", **DOUBTING)
    writer = replace(writer, critic=lambda sentences: [senses[each] for each in sentences])
    found = writer.write([["dog"], ["cat"], ["cow"]])
    assert [[x.sentence for x in each.candidates] for each in found] == [
        ["Dogs run."],
        ["Cats fear a bark.", "Cats bark."],
        ["Cows fly.", "Flies cow."],
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"second_prompt": "Write:"}, "where the concepts go"),
        ({"critic": "none"}, "needs ideas and a critic"),
        ({"ideas": False}, "needs ideas and a critic"),
    ],
)
def test_a_second_prompt_that_could_not_work_is_refused(change, message):
    with pytest.raises(OrdoError, match=message):
        generation(**DOUBTING | {"second_prompt": "{}"} | change)


def test_a_stock_opening_wins_only_by_more_than_its_penalty(tiny_generator):
    found = [("A man runs.", -1), ("A manager runs.", -2), ("The man runs.", -0.5)]
    pool = [Candidate.of(["run"], text, [], total) for text, total in found]
    for penalty, best in ((1.4, "The man runs."), (1.6, "A manager runs.")):
        [ranked] = decoder(tiny_generator, "t5", stock_penalty=penalty)._rank([["run"]], [pool])
        assert ranked[0].sentence == best
