"""Load the kind of network that a generator's settings name, and its LoRA (Hu et al. 2021)."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import transformers
from safetensors.torch import load_file

from ordo.artifacts.cards import read_card
from ordo.concepts.generators.network import ADAPTER, SHORTLIST, Network
from ordo.concepts.generators.settings import GeneratorSettings, LoraSettings
from ordo.errors import OrdoError
from ordo.training.pretrained import load_config, load_model, load_tokeniser


def load_network(folder: Path, settings: GeneratorSettings, own: Path | None = None) -> Network:
    """A pretrained model, or what `Network.save` wrote. An adapter lies apart, in `own`."""
    config, tokeniser = load_config(folder), load_tokeniser(folder)
    fitting = "seq2seq" if config.is_encoder_decoder else "causal"
    if fitting == "causal" and hasattr(config, "type_vocab_size"):
        fitting = "bert-gen"
    if settings.kind.removesuffix("-masked") != fitting:
        raise OrdoError(f"{folder} holds a {config.model_type} model; set `kind: {fitting}`")
    if settings.dropout is not None:
        for name, value in config.to_dict().items():
            if ("dropout" in name or name.endswith("pdrop")) and isinstance(value, float):
                setattr(config, name, settings.dropout)
    kind = resolve_name(str(settings.traits.network))
    if not config.is_encoder_decoder:
        config.is_decoder = True
    network = kind(load_model(getattr(transformers, kind.auto_class), folder, config), tokeniser)
    # Decoding is Ordo's own, and transformers refuses to save some models' inherited defaults.
    network.model.generation_config = transformers.GenerationConfig()
    if own and settings.lora:
        handle = add_adapter(network.model, settings.lora)
        load_adapter(network.model, own)
        # merge_and_unload would warn of Flan-T5's untied embeddings, which no adapter touches.
        handle.merge_adapter()
        handle.unload()
    if (shortlist := (own or folder) / SHORTLIST).is_file():
        network.restrict(read_card(shortlist)["tokens"])
    return network.eval()


def pretrained_encoder(network: Network, settings: GeneratorSettings, own: Path) -> Any:
    """The network's encoder, if it has one that training left as it was. Otherwise None."""
    if not (settings.shares_model and network.model.config.is_encoder_decoder):
        return None
    adapted = load_file(own / ADAPTER) if settings.lora else {}
    if any("encoder" in name.split(".") for name in adapted):
        return None
    return network.model.get_encoder()


def add_adapter(model: Any, settings: LoraSettings) -> Any:
    """Change `model` in place, so that only its adapter trains. Returns peft's handle on it."""
    import peft
    from transformers.pytorch_utils import Conv1D

    modules = settings.modules or "all-linear"
    transposed = any(isinstance(each, Conv1D) for each in model.modules())  # As in GPT-2.
    config = peft.LoraConfig(
        r=settings.rank,
        lora_alpha=2 * settings.rank,
        target_modules=modules,
        fan_in_fan_out=transposed,
    )
    try:
        return peft.LoraModel(model, config, "default")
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
