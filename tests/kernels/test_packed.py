import copy

import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from ordo.kernels.packed import Packer, can_pack

needs_x86 = pytest.mark.skipif(not can_pack(torch.device("cpu")), reason="needs an x86 CPU")


def rounded(model):
    model = copy.deepcopy(model)
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.weight = torch.nn.Parameter(layer.weight.half().float())
    return model


def test_weights_are_not_packed_on_arm_whatever_torch_calls_its_engine(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    assert not can_pack(torch.device("cpu"))


@needs_x86
@pytest.mark.parametrize("rows", [3, 20])
@torch.no_grad()
def test_a_large_layer_is_rounded_from_the_first_set_and_packed_from_the_second(rows):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(600, 4001))
    states = torch.randn(2, rows, 600)
    expected = rounded(model)(states)
    assert not torch.allclose(model(states), expected, atol=1e-5)
    packer = Packer([model])
    for packed in (False, True, True):
        packer.expect(1)
        assert model[0].is_packed == packed
        assert torch.allclose(model(states), expected, atol=1e-5)


@needs_x86
@torch.no_grad()
def test_a_t5_with_a_shared_encoder_gives_the_logits_of_one_whose_weights_are_rounded():
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2}
    model = T5ForConditionalGeneration(T5Config(**sizes, feed_forward_proj="gated-gelu")).eval()
    inputs = {"input_ids": torch.tensor([[3, 4, 5]]), "decoder_input_ids": torch.tensor([[0, 6]])}
    expected = rounded(model)(**inputs).logits
    packer = Packer([model, model.get_encoder()])
    for _ in range(2):
        packer.expect(1)
        assert torch.allclose(model(**inputs).logits, expected, atol=1e-4)
