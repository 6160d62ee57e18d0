"""LoRA (Hu et al. 2021), through peft: a small trained change to a model that stays as it is."""

from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save_file

from ordo.concepts.generators.settings import LoraSettings
from ordo.errors import OrdoError

ADAPTER = "adapter.safetensors"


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


def save_adapter(model: Any, folder: Path) -> None:
    """In half precision, and with no path or code beside it."""
    from peft import get_peft_model_state_dict

    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    save_file({name: value.half().cpu() for name, value in weights.items()}, folder / ADAPTER)


def load_adapter(model: Any, folder: Path) -> None:
    """Fill the adapter that `model` has been given."""
    from peft import set_peft_model_state_dict

    result = set_peft_model_state_dict(model, load_file(folder / ADAPTER))
    if result.unexpected_keys or any("lora_" in key for key in result.missing_keys):
        raise OrdoError(f"{folder / ADAPTER} is for another model; export the generator again")
