import torch
from transformers import AutoModel

from ordo.kernels.deberta import fuse


def test_fused_layers_give_transformers_states_and_gradients(encoders):
    """Texts longer than the table of relative positions, with padding, and weights that matter."""
    results = []
    for fused in (False, True):
        model = AutoModel.from_pretrained(encoders / "deberta")
        torch.manual_seed(0)
        for value in model.parameters():
            torch.nn.init.normal_(value, std=0.3)
        for layer in model.encoder.layer:
            layer.attention.self.max_relative_positions = 5
        if fused:
            fuse(model)
        ids, mask = torch.randint(5, 99, (2, 9)), torch.arange(9) < torch.tensor([[9], [4]])
        states = model(ids, attention_mask=mask.long())[0][mask]
        states.sin().sum().backward()
        results.append((states, {name: value.grad for name, value in model.named_parameters()}))
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
