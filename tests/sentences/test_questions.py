"""Pins, alternatives, insertion and coherence, against brute force on an orderer's scores."""

import json
from itertools import pairwise, permutations

import numpy as np
import pytest

import ordo as api
from ordo.sentences.export import OrdererParts
from ordo.sentences.orderers.pairs import PairScores
from ordo.sentences.orderers.scorer import PairScorer
from ordo.sentences.orderings.coherence import joins, mean_join

pytestmark = pytest.mark.xdist_group("sentences")


@pytest.fixture(scope="module")
def orderer(track):
    return api.Orderer.load(track.run("spliced").export)


@pytest.fixture(scope="module")
def scorer(track):
    parts = OrdererParts.of_export(track.run("spliced").export)
    return PairScorer(parts.orderer, parts.embeddings, parts.models)


def order_score(scorer, document):
    """From an order of the input's indices to its log probability and its neighbours' scores."""
    [scored] = scorer.score([document])
    back, scores = np.argsort(scored.shuffle), scored.scores

    def total(order):
        rows = back[list(order)]
        pairs = np.triu(np.log(scores.probabilities[np.ix_(rows, rows)]), 1).sum()
        return pairs + sum(float(scores.adjacency[i, j]) for i, j in pairwise(rows))

    return total


@pytest.mark.parametrize(("first", "last"), [(None, None), (3, None), (None, 0), (4, 1)])
def test_pinned_orders_and_their_alternatives_are_those_of_brute_force(
    orderer, scorer, stories, first, last
):
    for story in stories[100:104]:
        document = [*story, *stories[0]][:5]
        total = order_score(scorer, document)
        allowed = [
            x for x in permutations(range(5)) if first in (None, x[0]) and last in (None, x[-1])
        ]
        found = orderer.alternatives(document, 30, first, last)
        expected = sorted(map(total, allowed), reverse=True)[:30]
        assert [total(each.order) for each in found] == pytest.approx(expected, abs=1e-5)
        assert len({tuple(each.order) for each in found} & set(allowed)) == len(expected)
        assert found[0] == orderer.order(document, first, last)
        chances = [each.confidence for each in found]
        assert chances == sorted(chances, reverse=True)
        assert sum(chances) <= 1.002


@pytest.mark.parametrize("method", ["stack", "btsort", "random"])
def test_any_orderer_answers_every_question(track, stories, method):
    orderer, story = api.Orderer.load(track.run(method).export), stories[100][:4]
    found = orderer.alternatives(story, 100)
    assert (found[0], len({tuple(each.order) for each in found})) == (orderer.order(story), 24)
    assert orderer.order(story, first=2, last=0).order[::3] == [2, 0]
    assert [index for index in orderer.insert("New.", story).order if index != 4] == [0, 1, 2, 3]
    assert len(orderer.coherence(story).joins) == 3


def test_a_long_document_has_pins_and_alternatives_too(orderer, stories):
    document = [sentence for story in stories[100:106] for sentence in story][:20]
    found = orderer.alternatives(document, 10, first=7, last=3)
    assert len({tuple(each.order) for each in found}) == 10
    assert {(each.order[0], each.order[-1]) for each in found} == {(7, 3)}


def test_copies_of_a_sentence_make_no_alternative(orderer):
    found = orderer.alternatives(["Ha.", "Oh.", "Ha."], 6)
    assert sorted(each.sentences.index("Oh.") for each in found) == [0, 1, 2]
    for first in (0, 2):
        assert orderer.order(["Ha.", "Oh.", "Ha."], first=first).order[0] == first


def test_a_pin_that_leaves_no_choice_is_certain(orderer):
    assert orderer.order(["A.", "B.", "C."], first=2, last=0).confidence == 1


@pytest.mark.parametrize(
    ("first", "last", "message"),
    [
        (2, None, "first is 2, but the sentences are 0 to 1"),
        (None, -1, "last is -1"),
        (1, 1, "both"),
    ],
)
def test_a_pin_that_cannot_hold_is_refused(orderer, first, last, message):
    with pytest.raises(api.OrdoError, match=message):
        orderer.order(["A.", "B."], first, last)


def test_an_insertion_is_the_best_of_all_places(orderer, scorer, stories):
    for new, *others in stories[100:110]:
        total, size = order_score(scorer, [*others, new]), len(others)
        orders = [[*range(place), size, *range(place, size)] for place in range(size + 1)]
        found = orderer.insert(new, others)
        assert found.order == max(orders, key=total)
        assert 1 / len(orders) <= found.confidence <= 1
    assert orderer.insert("Only.", []).sentences == ["Only."]


def test_coherence_falls_at_a_wrong_join_and_at_a_stray_sentence():
    gaps = np.subtract.outer(range(5), range(5)).T
    before, after = 4.0 * np.sign(gaps), np.where(gaps == 1, 5.0, -5.0)
    for adjacency in (after, None):
        scores = PairScores(before, adjacency)
        assert mean_join(joins(scores, [0, 1, 2, 3, 4])) > 0.95
        assert joins(scores, [3, 4, 0, 1, 2]).argmin() == 1
    stray = joins(PairScores(before, after, np.array([5.0, 5, 5, 5, -5])), [0, 1, 2, 3, 4])
    assert (stray.argmin(), mean_join(stray) < 0.4) == (3, True)


def test_coherence_is_a_number_that_names_its_weakest_join(orderer, stories):
    found = orderer.coherence(stories[100])
    assert found == pytest.approx(np.prod(found.joins) ** (1 / len(found.joins)), abs=1e-5)
    assert found.joins[found.weakest_join[0]] == min(found.joins)
    alone = orderer.coherence(["Only."])
    assert (alone, alone.weakest_join) == (1, None)


def test_the_commands_give_the_apis_answers_with_each_id_and_line(ordo, track, orderer, stories):
    story, model = stories[100], ["--model", track.run("spliced").export]
    given = "\n" + json.dumps({"id": "a7", "sentences": story}) + "\n"

    def ask(*arguments):
        record = json.loads(ordo(*arguments, "-", "--json", *model, stdin=given).out)
        assert (record["id"], record["line"]) == ("a7", 2)
        return record

    record, expected = (
        ask("order", "--count", 3, "--last", 0),
        orderer.alternatives(story, 3, last=0),
    )
    assert [x["order"] for x in (record, *record["alternatives"])] == [x.order for x in expected]
    assert ask("insert", "New.")["position"] == orderer.insert("New.", story).sentences.index(
        "New."
    )
    record, found = ask("coherence"), orderer.coherence(story)
    assert (record["coherence"], tuple(record["weakest_join"])) == (found, found.weakest_join)
    printed = ordo("order", "-", "-n", 3, "--last", 0, *model, stdin="\n".join(story)).out
    assert [each.splitlines() for each in printed.split("\n\n")] == [x.sentences for x in expected]
    refusal = ordo("order", "-", "--first", 99, *model, stdin=given, status=1).err
    assert refusal.startswith("error: stdin:2: first is 99")


def test_a_script_that_the_encoder_lacks_is_named_once(track, caplog):
    orderer = api.Orderer.load(track.run("crossread").export)
    orderer.order(["Zoë went to the café in Москва.", "She liked it."])
    assert not caplog.text
    orderer.order_batch([["Кошка спала весь день.", "Потом она поела."]] * 2)
    assert caplog.text.count("Cyrillic script") == caplog.text.count("`multilingual`") == 1


def test_split_gives_the_sentences_of_prose():
    assert api.split("Dr. Lee woke.  She ate!") == ["Dr. Lee woke.", "She ate!"]
