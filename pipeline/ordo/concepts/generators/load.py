"""Load the kind of network that a generator's settings name, and its LoRA (Hu et al. 2021)."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import torch
import transformers
from safetensors.torch import load_file

from ordo.artifacts.cards import read_card
from ordo.concepts.generators.network import ADAPTER, SHORTLIST, Network
from ordo.concepts.generators.settings import GeneratorSettings, LoraSettings
from ordo.errors import OrdoError
from ordo.training.pretrained import load_config, load_model, load_tokeniser

_LORA_SCALE = 2
"""An adapter adds this multiple of the product of its two matrices to a layer's weights."""


def load_network(
    folder: Path, settings: GeneratorSettings, generator: Path | None = None
) -> Network:
    """Load a pretrained model, or what `Network.save` wrote.

    An adapter lies apart from the model, in the folder `generator`.
    """
    config = load_config(folder)
    tokeniser = load_tokeniser(folder)
    if settings.kind.removesuffix("-masked") != _kind_of(config):
        cure = f"set `kind: {_kind_of(config)}`"
        raise OrdoError(f"{folder} holds a {config.model_type} model; {cure}")
    if settings.dropout is not None:
        for name, value in config.to_dict().items():
            if ("dropout" in name or name.endswith("pdrop")) and isinstance(value, float):
                setattr(config, name, settings.dropout)
    if not config.is_encoder_decoder:
        config.is_decoder = True
    network_class = resolve_name(str(settings.traits.network))
    model = load_model(getattr(transformers, network_class.auto_class), folder, config)
    # Decoding is Ordo's own, and transformers refuses to save some models' inherited defaults.
    model.generation_config = transformers.GenerationConfig()
    if generator and settings.lora:
        _merge_adapter(model, generator / ADAPTER)
    network = network_class(model, tokeniser)
    shortlist = (generator or folder) / SHORTLIST
    if shortlist.is_file():
        network.restrict(read_card(shortlist)["tokens"])
    return network.eval()


def _kind_of(config: Any) -> str:
    if config.is_encoder_decoder:
        return "seq2seq"
    return "bert-gen" if hasattr(config, "type_vocab_size") else "causal"


@torch.no_grad()
def _merge_adapter(model: Any, path: Path) -> None:
    """Add a stored adapter to the model's weights. peft would take a second longer to do so."""
    matrices = load_file(path)
    layers = dict(model.named_modules())
    for name, down in matrices.items():
        # A layer's matrices are LAYER.lora_A.weight and LAYER.lora_B.weight, or for an embedding
        # LAYER.lora_embedding_A and LAYER.lora_embedding_B.
        layer_name, _, matrix_name = name.rpartition(".lora_")
        if "A" not in matrix_name or not layer_name:
            continue
        up = matrices[f"{layer_name}.lora_{matrix_name.replace('A', 'B')}"]
        change = _LORA_SCALE * (up.float() @ down.float())
        layer = layers.get(layer_name)
        if not isinstance(layer, torch.nn.Linear):
            change = change.T  # Embeddings and GPT-2's layers keep their weights transposed.
        if layer is None or layer.weight.shape != change.shape:
            raise OrdoError(f"{path} is for another model; export the generator again")
        layer.weight += change


def keeps_pretrained_encoder(network: Network, settings: GeneratorSettings, folder: Path) -> bool:
    """Return whether the network has an encoder that training left as it was."""
    if not (settings.shares_model and network.model.config.is_encoder_decoder):
        return False
    adapted = load_file(folder / ADAPTER) if settings.lora else {}
    return not any("encoder" in name.split(".") for name in adapted)


def add_adapter(model: Any, settings: LoraSettings) -> None:
    """Change `model` in place, so that only a new adapter trains."""
    import peft
    from transformers.pytorch_utils import Conv1D

    modules = settings.modules or "all-linear"
    transposed = any(isinstance(layer, Conv1D) for layer in model.modules())  # As in GPT-2.
    config = peft.LoraConfig(
        r=settings.rank,
        lora_alpha=_LORA_SCALE * settings.rank,
        target_modules=modules,
        fan_in_fan_out=transposed,
    )
    try:
        peft.LoraModel(model, config, "default")
    except ValueError:
        raise OrdoError(
            f"the model has no linear layer named {' or '.join(modules)}; correct lora.modules"
        ) from None


def load_adapter(model: Any, folder: Path) -> None:
    """Fill the adapter that `model` has been given."""
    from peft import set_peft_model_state_dict

    result = set_peft_model_state_dict(model, load_file(folder / ADAPTER))
    if result.unexpected_keys or any("lora_" in key for key in result.missing_keys):
        raise OrdoError(f"{folder / ADAPTER} is for another model; export the generator again")
