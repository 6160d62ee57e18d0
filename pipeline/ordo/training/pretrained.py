"""Load a model and its tokeniser from a folder, offline."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError

from ordo.errors import OrdoError


def quiet_transformers() -> Any:
    """The library, imported on first use: it takes seconds, and stored embeddings don't need it."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def load_config(folder: Path) -> Any:
    return _load(quiet_transformers().AutoConfig, folder)


def load_tokeniser(folder: Path) -> Any:
    # A user's "</s>" or "[SEP]" is text, not a command.
    tokeniser = _load(quiet_transformers().AutoTokenizer, folder, split_special_tokens=True)
    # With no vocabulary file, transformers makes a tokeniser of special tokens alone.
    if len(tokeniser) <= len(tokeniser.all_special_tokens) + 1:
        raise OrdoError(f"{folder} has no tokeniser; save one beside the model")
    return tokeniser


def load_model(auto_class: Any, folder: Path, config: Any) -> Any:
    """Load in float32, and refuse a model that would be left with random weights."""
    quiet_transformers()
    # With kernels, on a GPU, it would download code from the hub and run it.
    options = {"dtype": torch.float32, "use_safetensors": True, "use_kernels": False}
    model, loading = _load(auto_class, folder, config=config, output_loading_info=True, **options)
    # Masked language models ship without the pooler, which nothing here uses.
    if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise OrdoError(f"{folder} lacks {len(missing)} of its weights, such as {missing[0]}")
    return model


def max_tokens(tokeniser: Any, config: Any) -> int:
    """The longest input that the model takes."""
    positions = getattr(config, "max_position_embeddings", None) or 512
    if tokeniser.model_max_length <= positions:
        return tokeniser.model_max_length
    return positions - 2  # RoBERTa and its kin keep two positions for padding.


def _load(kind: Any, folder: Path, **options: Any) -> Any:
    try:
        return kind.from_pretrained(folder, local_files_only=True, **options)
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).splitlines()[0]
        raise OrdoError(f"could not load the model in {folder}: {cause}") from error
