from dataclasses import replace

import pytest

from ordo.concepts.generations.decoding import ProposeAndRank
from ordo.concepts.generations.proposers import WhereDoubted, merged
from ordo.concepts.generations.ranking import Ranker, WeightedScorer
from ordo.concepts.generations.request import Request
from ordo.concepts.generations.search import Query
from ordo.concepts.generations.stored import Candidate
from ordo.errors import OrdoError
from tests.concepts.generations.test_decoding import generation, local_writer

IDEAS = {"ideas": True, "tidy": True, "guarantee": True}
DOUBTING = IDEAS | {"critic": "sense"}


@pytest.fixture
def inputs_shown(monkeypatch):
    """Record the texts of each call to a writer's network."""

    def record(writer):
        shown, sources = [], writer.network.sources
        monkeypatch.setattr(writer.network, "sources", lambda x: shown.append(x) or sources(x))
        return shown

    return record


def test_two_searches_give_each_sentence_once_and_none_beyond_the_margin():
    found = [("A dog runs.", -3), ("Dogs run.", -5), ("A dog runs.", -1), ("Dogs ran.", -2)]
    pool = [Candidate.of(["dog"], text, [], total) for text, total in found]

    def kept(margin):
        return {each.sentence: each.log_probability for each in merged(pool, margin)}

    assert kept(None) == {"A dog runs.": -1, "Dogs ran.": -2, "Dogs run.": -5}
    assert kept(3.0) == {"A dog runs.": -1, "Dogs ran.": -2}


def test_a_set_is_searched_from_its_reverse_too_unless_its_order_is_to_be_kept(
    tiny_generator, inputs_shown
):
    writer = local_writer(tiny_generator, "t5", **IDEAS)
    shown = inputs_shown(writer)
    assert writer.write([["dog", "throw", "cat"]])[0].candidates[0].coverage == 1
    assert shown[0] == ["dog throw cat", "cat throw dog"]
    shown.clear()
    [kept] = writer.write([["dog", "throw", "cat"]], Request(keep_order=True))
    assert (shown[0], kept.order) == (["dog throw cat"], ["dog", "throw", "cat"])


def test_a_writer_shows_its_second_prompt_when_its_critic_is_in_doubt(tiny_generator, inputs_shown):
    writer = local_writer(tiny_generator, "t5", second_prompt="again: {}", **DOUBTING)
    shown = inputs_shown(writer)
    replace(writer, critic=lambda sentences: [0.5] * len(sentences)).write([["dog"]])
    assert shown[:2] == [["dog"], ["again: dog"]]


def test_a_second_proposer_is_asked_only_for_doubted_sets_and_may_win():
    senses = {"Dogs run.": 0.9, "Cats bark.": 0.7, "Cats fear a bark.": 0.95, "Cows fly.": 0.5}
    senses["Flies cow."] = 0.1

    def critic(sentences):
        return [senses[sentence] for sentence in sentences]

    def proposing(**sentences):
        return lambda pools: [
            [Candidate.of(pool.order, sentences[pool.order[0]], pool.order, -1)] for pool in pools
        ]

    first = proposing(dog="Dogs run.", cat="Cats bark.", cow="Cows fly.")
    second = proposing(cat="Cats fear a bark.", cow="Flies cow.")
    decode = ProposeAndRank(
        [first, WhereDoubted(critic, second)], Ranker([WeightedScorer(1, critic)])
    )
    rankings = decode([Query(["dog"]), Query(["cat"]), Query(["cow"])])
    assert [[candidate.sentence for candidate in ranking] for ranking in rankings] == [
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
