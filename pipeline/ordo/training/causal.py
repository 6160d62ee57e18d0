"""Load a causal language model that gives its opinion of texts."""

from pathlib import Path
from typing import Any

from ordo.errors import OrdoError
from ordo.training.pretrained import load_config, load_model, load_tokeniser, quiet_transformers


def load_causal(folder: Path, start: str) -> tuple[Any, Any, int]:
    """The model, its tokeniser, and the token that `start` names, such as `bos_token`.

    Transformers would load BERT too, which sees the token that it is asked to predict.
    """
    config, tokeniser = load_config(folder), load_tokeniser(folder)
    kind, token = quiet_transformers().AutoModelForCausalLM, getattr(tokeniser, f"{start}_id")
    if config.is_encoder_decoder or hasattr(config, "type_vocab_size") or token is None:
        raise OrdoError(f"{folder} cannot judge; name a language model such as GPT-2")
    return load_model(kind, folder, config).eval(), tokeniser, token
