import shutil
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
import torch
from scipy.special import softmax
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

import ordo
from ordo.artifacts.cards import read_card, write_card
from ordo.sentences.evaluation.evaluate import evaluate_orders
from ordo.sentences.evaluation.stored import read_order_cases
from ordo.sentences.export import OrdererParts
from ordo.sentences.orderers.pairs import PairScores, Scored
from ordo.sentences.orderings.consensus import Consensus
from ordo.sentences.orderings.decode import Decoder
from ordo.sentences.orderings.judge import Judge
from ordo.sentences.orderings.settings import OrderingSettings
from ordo.sentences.orderings.stored import DecoderFit, read_decoding

pytestmark = pytest.mark.xdist_group("sentences")
RERANK = OrderingSettings(orderer="crossread", decoder="rerank", language_model="gpt")


@pytest.fixture(scope="module")
def gpt(encoders, tmp_path_factory):
    folder, tokeniser = (
        tmp_path_factory.mktemp("gpt"),
        AutoTokenizer.from_pretrained(encoders / "bert"),
    )
    torch.manual_seed(0)
    sizes = {"n_embd": 16, "n_layer": 1, "n_head": 2, "n_positions": 200, "initializer_range": 0.5}
    GPT2LMHeadModel(GPT2Config(vocab_size=len(tokeniser), **sizes)).save_pretrained(folder)
    tokeniser.save_pretrained(folder)
    return folder


def test_each_part_of_a_mix_is_scored_by_itself(track, tmp_path):
    pairs = shutil.copytree(track.run("crossread").pairs, tmp_path / "pairs")
    parts = {"a": {"valid": 4, "test": 5}, "b": {"valid": 12, "test": 15}}
    write_card(pairs / "counts.json", **read_card(pairs / "counts.json") | {"parts": parts})
    evaluate_orders(OrderingSettings(orderer="crossread"), pairs, tmp_path / "run")
    taus = [case.tau for case in read_order_cases(tmp_path / "run")]
    found = read_card(tmp_path / "run/scores.json")["parts"]
    expected = [sum(taus[:5]) / 5, sum(taus[5:]) / 15]
    assert [found[name]["test"]["tau"] for name in "ab"] == pytest.approx(expected)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_rerankers_weight_comes_from_validation_alone(track, gpt, tmp_path, monkeypatch, sign):
    """It knows the test documents' true orders. Of the validation ones it is right, or wrong."""
    known = {" ".join(each): 100 for each in track.splits["test"]}
    known |= {" ".join(each): 100 * sign for each in track.splits["valid"]}
    monkeypatch.setattr(Judge, "log_probabilities", lambda _, x: [known.get(t, 0) for t in x])
    run = track.run("crossread")
    evaluate_orders(RERANK, run.pairs, tmp_path / "run", gpt)
    before, after = (
        read_card(x / "scores.json")["test"]["pmr"] for x in (run.scores, tmp_path / "run")
    )
    assert (read_decoding(tmp_path / "run").opinion_weight > 0) == (after > before) == (sign > 0)


@pytest.mark.parametrize("decoder", ["rerank", "consensus"])
def test_a_judged_orderer_gives_the_pipelines_orders_for_any_permutation(
    track, gpt, tmp_path, monkeypatch, decoder
):
    monkeypatch.setattr("ordo.sentences.evaluation.evaluate.RERANKER_WEIGHTS", [1.0])
    monkeypatch.setattr(Consensus, "with_judge", lambda self, _: replace(self, judged=(1.0, 1.0)))
    run = track.run("crossread")
    evaluate_orders(
        RERANK.model_copy(update={"decoder": decoder}), run.pairs, tmp_path / "run", gpt
    )
    parts = OrdererParts.of_export(run.export)
    models = parts.models | {"gpt": gpt}
    orderer = ordo.Orderer(OrdererParts(tmp_path / "run", parts.orderer, parts.embeddings, models))
    cases = read_order_cases(tmp_path / "run")
    assert [x.order for x in cases] != [x.order for x in read_order_cases(run.scores)]
    expected = [[case.gold[index] for index in case.order] for case in cases]
    for step in (1, -1):
        found = orderer.order_batch(case.gold[::step] for case in cases)
        assert [x.sentences for x in found] == expected
        assert [x.confidence for x in found] == pytest.approx(
            [x.confidence for x in cases], abs=2e-3
        )
    story = next(case.gold for case in cases if len(case.gold) == 5)
    pinned = orderer.alternatives(story, 3, first=2, last=0)
    assert [(x.order[0], x.order[-1]) for x in pinned] == [(2, 0)] * 3
    assert orderer.order(story[:1]).confidence == orderer.order(story[:2], first=1).confidence == 1
    assert sorted(orderer.order(["", "Oh.", "so " * 300, *story, *story]).order) == [*range(13)]


def test_a_consensus_needs_no_judge_and_no_adjacency(track, tmp_path):
    run = track.run("stack")
    evaluate_orders(
        OrderingSettings(orderer="stack", decoder="consensus"), run.pairs, tmp_path / "a"
    )
    ours, sorted_topologically = (
        read_card(x / "scores.json")["test"] for x in (tmp_path / "a", run.scores)
    )
    assert ours["tau"] == pytest.approx(sorted_topologically["tau"], abs=0.1)


@torch.no_grad()
def test_the_judge_scores_each_order_as_the_model_does_that_text_alone(gpt):
    model, tokeniser = GPT2LMHeadModel.from_pretrained(gpt), AutoTokenizer.from_pretrained(gpt)

    def scores(text):
        ids = torch.tensor(
            [tokeniser.eos_token_id, *tokeniser.encode(text, add_special_tokens=False)]
        )
        return model(ids[None, :-1]).logits[0].log_softmax(-1).gather(1, ids[1:, None])[:, 0]

    sentences = ["She sliced them up and baked a pie for the party.", "Mary ran.", "It was good."]
    settings = RERANK.model_copy(update={"decoder": "consensus"})
    decoder = Decoder(settings, gpt)
    scored = Scored(sentences, [0, 1, 2], sentences, PairScores(np.zeros((3, 3)), None))
    [shortlist] = decoder.shortlists([scored])
    texts = [" ".join(sentences[index] for index in order) for order in shortlist.orders]
    assert sorted(texts) == sorted(map(" ".join, permutations(sentences)))
    read = len(shortlist.reading.log_probabilities)
    assert 3 <= read < 6  # All six orders would be the work of five readings.
    expected = [scores(text).sum().item() for text in texts[:read]]
    assert shortlist.reading.log_probabilities == pytest.approx(expected, abs=2e-3)
    assert shortlist.reading.fluency == pytest.approx(scores(texts[0]).mean().item(), abs=2e-3)
    whole = np.concatenate(decoder.judge.read_through(sentences))
    np.testing.assert_allclose(whole, scores(" ".join(sentences)), atol=1e-3)
    # Where the pair scores say nothing, a choice among orders is the judge's.
    decoding = DecoderFit(settings, consensus=Consensus(1.0, 1.0, judged=(1.0, 1.0)))
    chosen = decoder.choice(decoding, scored, shortlist.orders[:read])
    assert " ".join(chosen.sentences) == texts[np.argmax(expected)]
    assert chosen.confidence == pytest.approx(softmax(expected).max(), abs=2e-3)
