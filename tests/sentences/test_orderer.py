"""Invariant 1, from raw text to the decoded order, and the rest of the public `Orderer`."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import numpy as np
import pytest

import ordo
from ordo.sentences.evaluation.stored import read_order_cases

pytestmark = pytest.mark.xdist_group("sentences")
METHODS = ["stack", "stack-tuned", "stack-top", "crossread", "spliced", "btsort", "random"]


@pytest.fixture(scope="module", params=METHODS)
def run(request, track):
    return track.run(request.param)


@pytest.fixture(scope="module")
def orderer(run):
    return ordo.Orderer.load(run.export)


def test_every_permutation_gives_the_same_sentences(orderer, stories):
    orderings = orderer.order_batch(permutations(stories[200][:4]))
    assert len({(tuple(each.sentences), each.confidence) for each in orderings}) == 1


def test_the_rest_of_a_batch_of_mixed_lengths_changes_nothing(orderer, stories):
    documents = [*stories[100:112], stories[112][:1], stories[113] + stories[114] + stories[115]]
    assert len(set(map(len, documents))) > 4
    shuffle = random.Random(0).sample
    alone = [orderer.order(document) for document in documents]
    together = orderer.order_batch(documents)
    shuffled = orderer.order_batch(shuffle(each, len(each)) for each in documents[::-1])[::-1]
    for one, other, third in zip(alone, together, shuffled, strict=True):
        assert one.sentences == other.sentences == third.sentences
        np.testing.assert_allclose(one.probabilities, other.probabilities, atol=1e-3)


def test_sentences_that_tie_are_ordered_by_content(track):
    # The encoder's limit cuts off all that tells these apart.
    tied = [f"{'so ' * 200}{end}" for end in "abc"]
    for method in ("stack", "crossread"):
        orderings = ordo.Orderer.load(track.run(method).export).order_batch(permutations(tied))
        assert {x for each in orderings for row in each.probabilities for x in row} == {0.5}
        assert len({tuple(each.sentences) for each in orderings}) == 1


def test_threads_that_share_an_orderer_get_what_one_gets(orderer, stories):
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(orderer.order, stories[100:124]))
    assert shared == list(map(orderer.order, stories[100:124]))


def test_an_export_gives_the_pipelines_own_predictions(orderer, run):
    cases = read_order_cases(run.scores)
    orderings = orderer.order_batch(case.gold for case in cases)
    assert [each.order for each in orderings] == [case.order for case in cases]
    expected = [case.confidence for case in cases]
    assert [each.confidence for each in orderings] == pytest.approx(expected, abs=1e-3)


def test_any_text_comes_back_exactly(orderer):
    document = ["  Ha. ", "Ha.", "Ha.", "猫が寝た。", "🎉\u200d", "", "<s> [GEN] </s>", "ok " * 900]
    ordering = orderer.order(document)
    assert sorted(ordering.order) == list(range(len(document)))
    assert ordering.sentences == [document[index] for index in ordering.order]
    chances = np.array(ordering.probabilities)
    np.testing.assert_allclose(chances + chances.T, 1, atol=2e-4)


def test_one_sentence_is_certainly_in_order(orderer):
    assert orderer.order(["Only."]) == ordo.Ordering(["Only."], [0], 1.0, [[0.5]])
    assert orderer.order_batch([]) == []


@pytest.mark.parametrize("method", ["stack", "crossread"])
def test_two_hundred_sentences_are_ordered(track, stories, method):
    document = [sentence for story in stories for sentence in story][:200]
    ordering = ordo.Orderer.load(track.run(method).export).order(document)
    assert sorted(ordering.sentences) == sorted(document)


def test_doubtful_pairs_are_the_unlikely_ones_in_the_order():
    chances = [[0.5, 0.4, 0.1], [0.6, 0.5, 0.7], [0.9, 0.3, 0.5]]
    ordering = ordo.Ordering(list("cba"), [2, 1, 0], 0.1, chances)
    assert ordering.doubtful_pairs() == [(2, 1, 0.3), (1, 0, 0.6)]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("One. Two.", "list of strings"),
        ([1], "list of"),
        ([], "not 0"),
        (["a"] * 501, "not 501"),
        (None, "list of"),
        (["\udcff"], "half a character"),
    ],
)
def test_what_is_not_a_document_is_refused(track, document, message):
    with pytest.raises(ordo.OrdoError, match=message):
        ordo.Orderer.load(track.run("random").export).order(document)


def test_a_folder_that_is_no_model_is_refused(tmp_path):
    with pytest.raises(ordo.OrdoError, match="not an exported orderer"):
        ordo.Orderer.load(tmp_path)


def test_truncated_weights_are_named(track, tmp_path):
    shutil.copytree(track.run("crossread").export, tmp_path / "model")
    weights = tmp_path / "model" / "orderer" / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:-9])
    with pytest.raises(ordo.OrdoError, match=r"weights\.safetensors is cut short"):
        ordo.Orderer.load(tmp_path / "model")
