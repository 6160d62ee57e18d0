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
    try:
        return quiet_transformers().AutoConfig.from_pretrained(folder, local_files_only=True)
    except (OSError, ValueError) as error:
        raise _unreadable(folder, error) from error


def load_tokeniser(folder: Path) -> Any:
    try:
        # A user's "</s>" or "[SEP]" is text, not a command.
        tokeniser = quiet_transformers().AutoTokenizer.from_pretrained(
            folder, local_files_only=True, split_special_tokens=True
        )
    except (OSError, ValueError) as error:
        raise _unreadable(folder, error) from error
    # With no vocabulary file, transformers makes a tokeniser of special tokens alone.
    if len(tokeniser) <= len(tokeniser.all_special_tokens) + 1:
        raise OrdoError(f"{folder} has no tokeniser; save one beside the model")
    return tokeniser


def load_model(auto_class: Any, folder: Path, config: Any) -> Any:
    """Load in float32, and refuse a model that would be left with random weights."""
    quiet_transformers()
    try:
        model, loading = auto_class.from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            local_files_only=True,
            use_safetensors=True,
            use_kernels=False,  # Or, on a GPU, it would download code from the hub and run it.
            output_loading_info=True,
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise _unreadable(folder, error) from error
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


def _unreadable(folder: Path, error: Exception) -> OrdoError:
    return OrdoError(f"could not load the model in {folder}: {str(error).splitlines()[0]}")
