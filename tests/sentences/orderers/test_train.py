import re
from contextlib import nullcontext
from itertools import permutations

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torch.utils._python_dispatch import TorchDispatchMode

from ordo.artifacts.cards import read_card
from ordo.errors import OrdoError
from ordo.sentences.embeddings.encoders import load_encoder
from ordo.sentences.orderers.examples import Example, ExamplesOnDisk, shapes_of, stream_examples
from ordo.sentences.orderers.networks.crossread import matches
from ordo.sentences.orderers.networks.logits import STRAY, pair_loss
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.stored import build_network
from ordo.sentences.orderers.train import augment, train_orderer
from ordo.training.curves import read_curve
from tests.sentences.conftest import ALONE, NONE

pytestmark = pytest.mark.xdist_group("sentences")


def examples(track, settings, count=3):
    corpus, embeddings, _ = track.inputs(settings)
    return list(stream_examples(corpus, embeddings, "train", tokens=True))[:count]


def network(track, encoders, name, /, **changes):
    settings = track.settings(name, **changes)
    batch = examples(track, settings)
    return build_network(settings, shapes_of(batch[0]), encoders), batch


@pytest.mark.parametrize("name", ["stack", "stack-tuned", "stack-top", "crossread"])
def test_training_lowers_the_loss_and_keeps_the_best_validation_tau(track, name):
    curve = read_curve(track.run(name).orderer)
    assert curve.points[-1].loss < curve.points[0].loss
    valid = read_card(track.run(name).scores / "scores.json")["valid"]["tau"]
    assert valid == pytest.approx(max(point.valid for point in curve.points))


@pytest.mark.parametrize(
    ("changes", "relations", "leaves"),
    [
        ({}, 4, [1, 2, 3]),
        ({"network": {"one_commonsense_relation": True}}, 3, [1, 1, 2]),
        ({"past": "none", "future": "none"}, 2, [1]),
        ({"global": "none"}, 3, [1, 2]),
        ({"past": "causes"}, 5, [1, 2, 3, 4]),
    ],
)
def test_each_ablation_has_its_graph(track, encoders, changes, relations, leaves):
    if "network" not in changes:
        slots = track.settings("stack").embeddings.model_dump(by_alias=True)
        changes = {"embeddings": slots | changes}
    stack, [example, *_] = network(track, encoders, "stack", **changes)
    size = len(example.sentences)
    graph = stack.graph([size], stack.nodes([example]))
    assert len(stack.rgcns[0].first.relations) == relations
    assert [each.relation for each in graph.leaves] == leaves
    assert all(len(each.vectors) == (1 if each.per_document else size) for each in graph.leaves)


@pytest.mark.parametrize(("layers", "tuned"), [(0, set()), (2, {"1", "2"}), ("all", {"", *"012"})])
@pytest.mark.parametrize("model", ["deberta", "roberta", "bart"])
def test_tuning_reaches_the_top_layers_alone(track, encoders, model, layers, tuned):
    changes = {"tuning": {"layers": layers}, "encoders": {"sentence": model, "global": "none"}}
    stack, batch = network(track, encoders, "stack-tuned", **changes)
    stack.train()(batch).precedence.square().sum().backward()
    named = stack.nodes.encoders.named_parameters()
    reached = [name for name, value in named if value.grad is not None]
    assert {"".join(re.findall(r"layers?\.(\d)", name)) for name in reached} == tuned


def test_tuning_all_layers_leaves_the_global_encoder_without_positions(track):
    names = load_file(track.run("stack-tuned").orderer / "weights.safetensors").keys()
    tables = {name.split(".")[-2] for name in names if ".global.model.embeddings" in name}
    assert "word_embeddings" in tables
    assert "position_embeddings" not in tables


def test_the_encoders_learn_at_their_own_rate(track, encoders, tmp_path):
    changes = {
        "tuning": {"layers": 1, "learning_rate": 1e-5},
        "training": {"epochs": 1, "batch_size": 64, "learning_rate": 1e-2},
    }
    settings = track.settings("stack-tuned", **changes)
    train_orderer(settings, *track.inputs(settings), tmp_path / "state.pt", tmp_path / "orderer")
    after = load_file(tmp_path / "orderer" / "weights.safetensors")
    before = network(track, encoders, "stack-tuned", **changes)[0].named_parameters()
    moves = {name: (after[name] - value).abs().max() for name, value in before if name in after}
    # Adam's first step moves a weight by its learning rate.
    for part, rate in (("nodes.encoders", 1e-5), ("rgcns", 1e-2)):
        largest = max(move.item() for name, move in moves.items() if name.startswith(part))
        assert largest == pytest.approx(rate, rel=0.02)


@pytest.mark.parametrize(("model", "message"), [("albert", "share weights"), ("bert", "has 3")])
def test_layers_that_cannot_be_tuned_are_refused(track, encoders, model, message):
    changes = {"tuning": {"layers": 4}, "encoders": {"sentence": model, "global": "none"}}
    with pytest.raises(OrdoError, match=message):
        network(track, encoders, "btsort", **changes)


@pytest.mark.parametrize("name", ["stack", "stack-tuned", "stack-top", "crossread", "spliced"])
def test_a_network_itself_gains_nothing_from_where_a_sentence_stands(track, encoders, name):
    built, [example, *_] = network(track, encoders, name)
    example = example.take(range(4))
    turns = list(map(list, permutations(range(4))))
    with torch.no_grad():
        logits = built([example.take(turn) for turn in turns])
    assert logits.precedence.abs().max() > 1e-3
    for scores in (each[0] for each in (logits.precedence, logits.adjacency) if each is not None):
        for turn, turned in zip(turns, scores, strict=True):
            torch.testing.assert_close(scores[0][turn][:, turn], turned, atol=1e-5, rtol=0)


def test_crossread_gives_the_same_scores_a_block_at_a_time(track, encoders, monkeypatch):
    built, batch = network(track, encoders, "spliced")
    whole = built(batch)
    monkeypatch.setattr(matches, "BLOCK_PAIRS", 40)
    with torch.no_grad():
        cut = built(batch)
    for name in ("precedence", "adjacency", "belonging"):
        torch.testing.assert_close(vars(cut)[name], vars(whole)[name], atol=1e-5, rtol=0)


@pytest.mark.parametrize(
    ("name", "most"), [("crossread", 4), ("stack", 7), ("stack-top", 8), ("btsort", 2)]
)
def test_a_step_sends_little_to_the_device_and_asks_it_nothing(
    track, encoders, monkeypatch, name, most
):
    """The meta device has no values, so that any wait for one would fail."""
    built, batch = network(track, encoders, name)
    batch, sent = [example.take(range(3)) for example in batch], []

    class Transfers(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments=(), options=None):
            result = operation(*arguments, **options or {})
            if operation is torch.ops.aten._to_copy.default and arguments[0].is_cpu:
                sent.append(result.is_meta)
            return result

    built.to("meta").train()
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())
    if name == "btsort":  # Transformers looks at its mask, which is not Ordo's to mend.
        built.encoder.forward = lambda input_ids, **_: [
            torch.empty(*input_ids.shape, 16, device="meta")
        ]
    with Transfers():
        pair_loss(built(batch), [[0, 1, 2]] * 3)
    assert 0 < sum(sent) <= most


def test_a_spliced_document_has_one_sentence_of_another(track, tmp_path):
    settings = track.settings("spliced")
    given = examples(track, settings, 6)
    spool, positions = ExamplesOnDisk(iter(given), tmp_path), list(range(len(given[2].sentences)))
    drawn = [augment(settings, spool, positions, 2, epoch) for epoch in range(200)]
    spliced = [(example, places) for example, places in drawn if STRAY in places]
    assert len(spliced) == pytest.approx(100, abs=20)
    vectors = {
        text: row
        for each in given
        for text, row in zip(each.sentences, each.embeddings["sentence"].vectors, strict=True)
    }
    for example, places in spliced:
        *kept, stray = example.sentences
        assert kept == [given[2].sentences[place] for place in places[:-1]]
        assert stray not in given[2].sentences
        found = example.embeddings["sentence"]
        np.testing.assert_equal(found.vectors, [vectors[text] for text in example.sentences])
        assert set(found.token_sentences) == set(positions)
    spool.close()


def test_training_starts_from_an_export_and_never_keeps_worse_weights(track, tmp_path):
    start = track.run("crossread")
    training = {"epochs": 1, "learning_rate": 0.5}
    for name, keys in (("ruined", training), ("untrained", {"epochs": 0})):
        settings = track.settings("crossread", start_from=str(start.export), training=keys)
        train_orderer(settings, *track.inputs(settings), tmp_path / "state.pt", tmp_path / name)
        points = read_curve(tmp_path / name).points
        valid = read_card(start.scores / "scores.json")["valid"]["tau"]
        assert (points[0].step, points[0].valid) == (0, pytest.approx(valid))
        chosen = max(points, key=lambda point: point.valid).step
        assert read_curve(tmp_path / name).selected == chosen
    ours, theirs = (x / "weights.safetensors" for x in (tmp_path / "untrained", start.orderer))
    assert ours.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize(
    ("start", "name", "changes", "message"),
    [
        ("crossread", "stack", {}, "needs method to be crossread, not stack"),
        ("crossread", "crossread", {"network": {"hidden": 8}}, "network.hidden to be 16, not 8"),
        ("stack", "stack", {"network": {"hidden": 16, "leaf_scale": 0.5}}, "leaf_scale to be 1.0"),
        (
            "btsort",
            "btsort",
            {"encoders": {"sentence": "roberta", "global": "none"}},
            "reads another encoder than roberta; use its bert",
        ),
    ],
)
def test_a_start_of_another_shape_is_refused(track, tmp_path, start, name, changes, message):
    settings = track.settings(name, start_from=str(track.run(start).export), **changes)
    with pytest.raises(OrdoError, match=message):
        train_orderer(settings, *track.inputs(settings), tmp_path / "state.pt", tmp_path / "out")


def test_btsort_classifies_each_pair_as_one_text(track, encoders):
    btsort, batch = network(track, encoders, "btsort", tuning={})
    inputs = btsort.tokeniser(*batch[1].sentences[0:3:2], return_tensors="pt")
    whole = load_encoder(encoders / "bert")(**inputs).last_hidden_state
    expected = btsort.classifier(whole[0, 0]).item()
    logits = btsort(batch).precedence[0, 1]
    assert (logits[0, 2].item(), -logits[2, 0].item()) == pytest.approx([expected] * 2, abs=1e-5)
    logits[0, 2].backward()
    assert btsort.encoder.embeddings.word_embeddings.weight.grad.any()


def test_a_spool_gives_back_its_examples_in_any_order(track, tmp_path):
    given = examples(track, track.settings("stack"), 5)
    spool = ExamplesOnDisk(iter(given), tmp_path)
    for index in (4, 0, 2):
        assert spool[index].sentences == given[index].sentences
        for node, embedding in given[index].embeddings.items():
            np.testing.assert_equal(vars(spool[index].embeddings[node]), vars(embedding))
    spool.close()


def test_embeddings_that_lack_a_shard_are_refused(track, tmp_path):
    corpus, _, _ = track.inputs(track.settings("stack"))
    with pytest.raises(OrdoError, match="lacks documents"):
        list(stream_examples(corpus, {"sentence": tmp_path}, "train"))


def test_an_excerpt_is_a_run_of_neighbours_with_their_true_places():
    settings = OrdererSettings.parse(
        {"corpus": "c", "method": "random", "embeddings": ALONE, "encoders": NONE, "excerpts": 0.5},
        "test",
    )
    positions, sizes = [3, 8, 0, 5, 1, 7, 2, 6, 4], set()
    for epoch in range(60):
        example, places = augment(settings, [Example(positions, {})], positions, 0, epoch)
        assert sorted(places) == list(range(len(places)))
        assert places == [each - min(example.sentences) for each in example.sentences]
        sizes.add(len(places))
    assert sizes == {4, 5, 6, 9}
