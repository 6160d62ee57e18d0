import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from ordo.errors import OrdoError
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.orderers.networks.stack import nodes
from ordo.sentences.orderers.networks.stack.nodes import TopLayers, pack
from ordo.sentences.orderers.settings import TuningSettings


def encoder(folder, **keys):
    return NodeEncoder(folder, EmbeddingSettings(corpus="c", model="m", node="sentence", **keys))


@pytest.mark.parametrize("tokens", [1, 1024])
@pytest.mark.parametrize("pooling", ["first", "mean"])
@pytest.mark.parametrize("model", ["bert", "deberta", "roberta"])
def test_the_top_layers_over_stored_states_are_the_whole_encoder(
    encoders, stories, monkeypatch, model, pooling, tokens
):
    monkeypatch.setattr(nodes, "batch_tokens", lambda: tokens)
    documents = [*stories[:3], ["Yes.", " ".join(stories[3]), "No."]]
    stored = encoder(encoders / model, layers=[1], keep_tokens=True).embed(documents)
    top = TopLayers(encoders / model, TuningSettings(depth=3, layers=2, pooling=pooling)).eval()
    whole = encoder(encoders / model, layers=[3], pooling=pooling)
    ours, theirs = top(stored), whole([x for each in whole.tokenise(documents) for x in each])
    torch.testing.assert_close(ours, theirs, atol=3e-3, rtol=0)  # The states are kept in fp16.

    weights = torch.randn(ours.shape, generator=torch.Generator().manual_seed(0))
    ((ours + theirs) * weights).sum().backward()
    assert all(("layer." in name) == x.requires_grad for name, x in top.named_parameters())
    pairs = (each.layer[-2:].parameters() for each in (top.encoder, whole.model.encoder))
    for mine, other in zip(*pairs, strict=True):
        scale = other.grad.abs().max()
        torch.testing.assert_close(mine.grad, other.grad, atol=1e-5 + 0.01 * scale, rtol=0)


def test_an_encoder_whose_layers_need_more_than_states_is_refused(encoders):
    with pytest.raises(OrdoError, match=r"not bart; set embeddings\.sentence to none"):
        TopLayers(encoders / "bart", TuningSettings(depth=3, layers=1))


@given(st.lists(st.integers(1, 40), min_size=1, max_size=60))
def test_each_text_is_packed_whole_and_no_two_rows_would_fit_in_one(lengths):
    starts, owners = pack(np.array(lengths))
    for text, (start, length) in enumerate(zip(starts, lengths, strict=True)):
        row, column = divmod(start, owners.shape[1])
        assert np.argwhere(owners == text).tolist() == [[row, column + k] for k in range(length)]
    used = np.sort((owners >= 0).sum(1))
    assert len(used) == 1 or used[:2].sum() > max(lengths)
