import calendar
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

import ordo
from ordo.errors import OrdoError
from ordo.sentences.corpora.normalise import normalise
from ordo.sentences.corpora.stored import Document
from ordo.sentences.evaluation.stored import read_order_cases
from ordo.sentences.orderers.examples import shapes_of, stream_examples
from ordo.sentences.orderers.networks.reread.network import doubtful_pairs, reader_log_odds
from ordo.sentences.orderers.networks.reread.reader import PairReader, Relation
from ordo.sentences.orderers.networks.reread.task import draw_pair, draw_series_pair
from ordo.sentences.orderers.pairs import read_pairs
from ordo.sentences.orderers.stored import build_network, score_examples

pytestmark = pytest.mark.xdist_group("sentences")

PAIRS = [("A dog ran.", "It fell over the old gate."), ("It fell.", "A dog ran."), ("Go.", "No.")]


def test_an_untrained_reader_has_the_states_of_plain_albert(encoders):
    reader, plain = (
        PairReader(encoders / "albert", 2),
        AutoModel.from_pretrained(encoders / "albert"),
    )
    torch.nn.init.normal_(reader.classifier.weight, std=30)
    for pair, found in zip(PAIRS, reader(PAIRS), strict=True):
        inputs = reader.tokeniser([tuple(map(normalise, pair))], return_tensors="pt")
        expected = reader.classifier(plain(**inputs).pooler_output)[0].log_softmax(0)
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


def test_another_kind_of_encoder_is_refused(encoders):
    with pytest.raises(OrdoError, match="needs an ALBERT"):
        PairReader(encoders / "bert", 1)


def test_two_readings_that_agree_give_their_own_odds():
    read = torch.tensor([[0.5, 0.3, 0.04, 0.06, 0.1], [0.04, 0.06, 0.5, 0.3, 0.1]]).log()
    odds = [[0.8 / 0.1, 0.1 / 0.8], [0.5 / 0.5, 0.04 / 0.96]]
    torch.testing.assert_close(reader_log_odds(read).exp(), torch.tensor(odds))


def test_short_documents_are_read_whole_and_long_ones_where_they_are_in_doubt():
    def asked(size):
        gaps = (torch.arange(size) - torch.arange(size)[:, None]).float()
        return sorted(map(tuple, doubtful_pairs(gaps, torch.zeros(size, size))))

    assert asked(7) == list(combinations(range(7), 2))
    assert len(asked(100)) == 300
    assert {(i, j) for i, j in combinations(range(100), 2) if j - i <= 3} <= set(asked(100))


def test_a_training_pair_says_where_its_sentences_stand():
    documents = [Document.shuffle([f"{d} {place}" for place in range(5)]) for d in "abc"]
    seen = Counter()
    for seed in range(300):
        pair, relation = draw_pair(documents, 1, np.random.default_rng(seed))
        (ours, i), (theirs, j) = (each.split() for each in pair)
        gap = int(j) - int(i)
        name = {1: "NEXT", -1: "PREVIOUS"}.get(gap, "LATER" if gap > 0 else "EARLIER")
        assert relation.name == (name if ours == theirs else "ELSEWHERE")
        seen[relation] += 1
    assert seen.keys() == set(Relation)


def test_a_made_up_pair_is_labelled_as_the_calendar_has_it():
    documents = [Document.shuffle(["Ann ran.", "Bob sat."])]
    checked = Counter()
    for seed in range(400):
        pair, relation = draw_series_pair(documents, 0, np.random.default_rng(seed))
        for names in (calendar.day_name, calendar.month_name[1:]):
            places = [[k for k, name in enumerate(names) if name in text] for text in pair]
            if all(places) and not re.search(r"\d", "".join(pair)):
                gap = places[1][0] - places[0][0]
                expected = {1: "NEXT", -1: "PREVIOUS"}.get(gap, "LATER" if gap > 0 else "EARLIER")
                assert relation.name == expected
                checked[relation, "Ann" in pair[0]] += 1
    assert len(checked) == 8  # Each relation comes with either sentence first.


def test_reading_once_gives_the_readers_own_log_odds_for_the_pair_as_it_is_asked(track, encoders):
    corpus, embeddings, _ = track.inputs(track.settings("reread"))
    example = next(stream_examples(corpus, embeddings, "test", True))
    network = build_network(track.settings("reread", both_ways=False), shapes_of(example), encoders)
    torch.nn.init.normal_(network.reader.classifier.weight, std=30)
    [scores] = score_examples(network, [replace(example, asked=[[0, 1]])])
    with torch.no_grad():
        [chances] = network.reader([tuple(example.sentences[:2])]).exp().tolist()
    before = chances[Relation.NEXT] + chances[Relation.LATER]
    after = chances[Relation.PREVIOUS] + chances[Relation.EARLIER]
    assert scores.second[0, 0, 1] == pytest.approx(np.log(before / after), abs=1e-3)
    previous = chances[Relation.PREVIOUS]
    assert scores.second[1, 1, 0] == pytest.approx(np.log(previous / (1 - previous)), abs=1e-3)


def test_training_changes_the_reader_and_leaves_crossread_as_it_was(track):
    start, tuned = (
        load_file(track.run(name).orderer / "weights.safetensors") for name in ("spliced", "reread")
    )
    assert all(torch.equal(tuned[f"crossread.{name}"], value) for name, value in start.items())
    assert all(value.any() for name, value in tuned.items() if name.startswith("reader."))
    for ours, theirs in zip(
        *(read_pairs(track.run(name).pairs / "test.parquet")[1] for name in ("reread", "spliced")),
        strict=True,
    ):
        np.testing.assert_allclose(ours.precedence, theirs.precedence, atol=2e-4)
        np.testing.assert_array_equal(ours.second[0], -ours.second[0].T)


def test_the_training_split_is_not_embedded_for_the_reader(track):
    folder = track.inputs(track.settings("reread"))[1]["sentence"]
    assert {file.name.split("-")[0] for file in folder.glob("*.parquet")} == {"valid", "test"}


def test_the_export_answers_as_the_stage_did_in_any_order_of_the_input(track):
    orderer = ordo.Orderer.load(track.run("reread").export)
    cases = read_order_cases(track.run("reread").scores)[:5]
    for case, found in zip(cases, orderer.order_batch([x.gold[::-1] for x in cases]), strict=True):
        assert found.sentences == [case.gold[index] for index in case.order]
        assert found.confidence == pytest.approx(case.confidence, abs=1e-3)
    story = cases[0].gold
    assert orderer.order(story[:1]).order == orderer.insert(story[0], []).order == [0]
    assert [k for k in orderer.insert(story[0], story[1:3]).order if k != 2] == [0, 1]
    assert len(orderer.coherence(story).joins) == len(story) - 1
