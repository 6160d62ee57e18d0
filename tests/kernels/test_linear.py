import pytest
import torch

from ordo.kernels.linear import use_onednn_linear


@pytest.mark.parametrize("shape", [(1, 8), (3, 5, 8), (256, 8), (7, 75, 8)])
def test_a_onednn_layer_gives_the_same_product_and_still_learns(shape, monkeypatch):
    monkeypatch.setattr("ordo.kernels.linear._MKL_IS_SLOW", True)
    torch.manual_seed(0)
    layer, states = torch.nn.Linear(8, 5), torch.randn(shape)
    use_onednn_linear(layer)
    with torch.inference_mode():
        torch.testing.assert_close(layer(states), states @ layer.weight.T + layer.bias)
    layer(states).sum().backward()
    torch.testing.assert_close(layer.weight.grad[0], states.flatten(0, -2).sum(0))
