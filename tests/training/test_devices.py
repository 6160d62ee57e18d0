"""Real architectures on each device. These need no network, DVC, DGL or Polars.

Each test runs on the CPU too, so that it is itself checked where there is no GPU.
"""

import numpy as np
import pytest
import torch
from accelerate.state import AcceleratorState

from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.writer import LocalWriter
from ordo.concepts.generators.examples import TrainingPair
from ordo.concepts.generators.settings import GeneratorSettings
from ordo.concepts.generators.train import finetune
from ordo.sentences.corpora.stored import Document, write_documents
from ordo.sentences.embeddings.embed import embed_corpus
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.embeddings.stored import read_embeddings
from ordo.sentences.orderers.settings import OrdererSettings
from ordo.sentences.orderers.train import train_orderer
from ordo.training.curves import read_curve
from ordo.training.devices import processes
from tests.concepts import tiny
from tests.conftest import ARCHITECTURES

NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

DOCUMENTS = [
    Document.shuffle([f"First the {name} woke.", f"Then the {name} ate.", f"At last {name} slept."])
    for name in ("dog", "cat", "girl", "cook", "bird", "king", "frog", "baby")
]
EXAMPLES = [
    TrainingPair(["dog", "throw"], "The dog throws a ball."),
    TrainingPair(["cat", "sleep"], "A cat sleeps."),
]


@pytest.fixture(autouse=True, params=["cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
def device(request, monkeypatch):
    monkeypatch.setenv("ACCELERATE_USE_CPU", str(request.param == "cpu"))
    AcceleratorState._reset_state(reset_partial_state=True)
    assert processes().device.type == request.param
    yield request.param
    AcceleratorState._reset_state(reset_partial_state=True)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    tiny.save_bart(folder / "bart")
    tiny.save_bert(folder / "bert")
    return folder


@pytest.fixture
def corpus(tmp_path):
    for split in ("train", "valid", "test"):
        write_documents(tmp_path / "corpus", split, DOCUMENTS)
    return tmp_path / "corpus"


@pytest.fixture
def tuned(models, tmp_path):
    def tuned(**training):
        slots = {"sets": "s", "plan": "p", "model": "bart", "format": "spaces", "dropout": 0.0}
        training = {"epochs": 3, "batch_size": 2, "learning_rate": 1e-2} | training
        settings = GeneratorSettings.parse(slots | {"training": training}, "test")
        return settings, *finetune(settings, models / "bart", EXAMPLES, EXAMPLES, tmp_path / "c.pt")

    return tuned


@pytest.mark.parametrize(("precision", "least", "most"), [("fp32", 0, 1e-4), ("bf16", 1e-4, 0.1)])
def test_embeddings_match_those_of_the_cpu_in_fp32(
    models, corpus, tmp_path, precision, least, most
):
    keys = {"corpus": "c", "model": "bert", "node": "sentence", "pooling": "mean"}
    settings = EmbeddingSettings(**keys, precision=precision)
    embed_corpus(settings, corpus, models / "bert", tmp_path / "store", tmp_path / "out")
    found, scored = (
        [each.vectors for _, each in read_embeddings(tmp_path / "out", split, tokens=False)]
        for split in ("train", "test")
    )
    exact = NodeEncoder(models / "bert", EmbeddingSettings(**keys))
    wanted = [each.vectors for each in exact.embed([each.sentences for each in DOCUMENTS])]
    assert least <= np.abs(np.subtract(found, wanted)).max() < most
    np.testing.assert_allclose(scored, wanted, atol=1e-4)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_each_architecture_embeds_in_bf16_with_no_kernel_from_the_hub(encoders, device, name):
    def embedded(precision):
        settings = EmbeddingSettings(corpus="c", model=name, node="sentence")
        encoder = NodeEncoder(encoders / name, settings).to(device)
        assert not encoder.model.use_kernels
        return encoder.embed([["A dog woke up.", "It ate."]], precision)[0].vectors

    assert 0 < np.abs(embedded("bf16") - embedded("fp32")).max() < 0.1


def test_crossread_learns_in_bf16(models, corpus, tmp_path):
    keys = {"corpus": "c", "model": "bert", "node": "sentence", "keep_tokens": True}
    stored = {"sentence": tmp_path / "tokens"}
    embed_corpus(EmbeddingSettings(**keys), corpus, models / "bert", tmp_path, stored["sentence"])
    values = {
        "corpus": "c",
        "method": "crossread",
        "embeddings": dict.fromkeys(("past", "future", "global"), "none") | {"sentence": "tokens"},
        "encoders": {"sentence": "none", "global": "none"},
        "network": {"hidden": 16},
        "training": {"epochs": 12, "learning_rate": 1e-2, "precision": "bf16"},
    }
    settings = OrdererSettings.parse(values, "test")
    train_orderer(settings, corpus, stored, models, tmp_path / "c.pt", tmp_path / "out")
    assert max(point.valid for point in read_curve(tmp_path / "out").points) == 1


@pytest.mark.parametrize("method", ["stack", "btsort"])
def test_a_tuned_orderer_learns_in_bf16_with_accumulation_and_checkpointing(
    models, corpus, tmp_path, method
):
    saving = {"precision": "bf16", "accumulation": 2, "gradient_checkpointing": True}
    values = {
        "corpus": "c",
        "method": method,
        "embeddings": dict.fromkeys(("sentence", "past", "future", "global"), "none"),
        "encoders": {"sentence": "bert", "global": "bert" if method == "stack" else "none"},
        "tuning": {"learning_rate": 3e-3, "pooling": "mean"},
        "network": {"hidden": 8},
        "training": {"epochs": 12, "learning_rate": 1e-2, **saving},
    }
    settings = OrdererSettings.parse(values, "test")
    train_orderer(settings, corpus, {}, models, tmp_path / "c.pt", tmp_path / "out")
    points = read_curve(tmp_path / "out").points
    assert min(point.loss for point in points) < 0.97 * points[0].loss
    assert max(point.valid for point in points) > 0.5


@pytest.mark.parametrize("saving", [{"accumulation": 2}, {"gradient_checkpointing": True}])
def test_saving_memory_changes_no_result(tuned, saving):
    plain, thrifty = ([point.valid for point in tuned(**each)[2].points] for each in ({}, saving))
    assert thrifty == pytest.approx(plain, rel=1e-3)


def test_gradient_checkpointing_keeps_less_for_the_backward_pass(tuned):
    def kept(**training):
        sizes = []

        def count(tensor):
            sizes.append(tensor.numel())
            return tensor

        with torch.autograd.graph.saved_tensors_hooks(count, lambda tensor: tensor):
            tuned(epochs=1, **training)
        return sum(sizes)

    assert kept(gradient_checkpointing=True) < 0.8 * kept()


def test_a_generator_learns_and_writes_in_bf16_with_its_weights_in_fp32(tuned, device):
    settings, network, _ = tuned(epochs=25, precision="bf16")
    assert {(p.device.type, p.dtype) for p in network.parameters()} == {(device, torch.float32)}
    generation = GenerationSettings(sets="s", generator="g", plan="p", guarantee=True)
    written = LocalWriter(network, settings, generation).write([each.order for each in EXAMPLES])
    assert [each.sentence for each in written] == [each.sentence for each in EXAMPLES]
