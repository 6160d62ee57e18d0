"""Load a model and its tokeniser from a folder, as data: none of its code, and no download."""

import json
import re
from pathlib import Path
from typing import Any

import torch

from ordo.errors import OrdoError, loading

_CODE_KEYS = re.compile(
    r"auto_map|custom_pipelines|configuration_files|transformers_weights|fusion_config"
    r"|_?(attn|experts)_implementation(_internal)?"
)
"""Keys of config.json that name code, a kernel on the hub, or another file to load."""

_TOKENISER_CLASS = re.compile(r"(?!Auto|Rag)\w*(Tokenizer(Fast)?|Backend)")
"""Transformers would call `from_pretrained` of any class of its own that a folder names."""


def quiet_transformers() -> Any:
    """Import Transformers on first use. It takes seconds, and stored embeddings don't need it."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def load_config(folder: Path) -> Any:
    kinds = quiet_transformers().CONFIG_MAPPING
    with loading(folder):
        values = json.loads((folder / "config.json").read_bytes(), object_hook=_without_code)
        if values["model_type"] not in kinds:
            raise OrdoError(
                f"{folder} is a {values['model_type']!r} model, which Transformers lacks, and Ordo "
                "runs no code from a model's folder; upgrade Transformers, or use another model"
            )
        _require_plain_text_model(folder, values)
        return kinds[values["model_type"]].from_dict(values, name_or_path=str(folder))


def _without_code(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if not _CODE_KEYS.fullmatch(key)}


def _require_plain_text_model(folder: Path, values: dict[str, Any]) -> None:
    """Vision backbones and quantisers fetch code and weights of their own."""
    auto = quiet_transformers().models.auto.modeling_auto
    tasks = ("MASKED_LM", "CAUSAL_LM", "SEQ_TO_SEQ_CAUSAL_LM", "TEXT_ENCODING")
    kind = values.get("model_type")
    is_for_text = any(kind in getattr(auto, f"MODEL_FOR_{task}_MAPPING_NAMES") for task in tasks)
    if kind in auto.CONFIG_MAPPING_NAMES and not is_for_text:
        raise OrdoError(f"{folder} has a {kind} model, which is not for text; use another")
    if values.get("quantization_config"):
        raise OrdoError(f"{folder} is a quantised model; use its plain weights")
    for value in values.values():
        if isinstance(value, dict):
            _require_plain_text_model(folder, value)


def load_tokeniser(folder: Path) -> Any:
    config = load_config(folder)
    with loading(folder):
        for described in (vars(config), _optional_json(folder / "tokenizer_config.json")):
            name = described.get("tokenizer_class")
            if name and not _TOKENISER_CLASS.fullmatch(name):
                raise OrdoError(f"{folder} names {name} as its tokeniser; save a real one there")
    # A user's "</s>" or "[SEP]" is text, not a command.
    tokeniser = _load(
        quiet_transformers().AutoTokenizer, folder, config=config, split_special_tokens=True
    )
    # With no vocabulary file, transformers makes a tokeniser of special tokens alone.
    if len(tokeniser) <= len(tokeniser.all_special_tokens) + 1:
        raise OrdoError(f"{folder} has no tokeniser; save one beside the model")
    return tokeniser


def load_model(auto_class: Any, folder: Path, config: Any) -> Any:
    """Load in float32, and refuse a model that would be left with random weights."""
    quiet_transformers()
    with loading(folder):
        shards = (
            _optional_json(folder / "model.safetensors.index.json").get("weight_map", {}).values()
        )
        if not all(name.endswith(".safetensors") for name in shards):
            raise OrdoError(f"{folder} lists weights that are not safetensors; get it again")
    # Transformers would follow it to another model, and to a pickle.
    if (folder / "adapter_config.json").exists():
        raise OrdoError(f"{folder} has an adapter_config.json; merge the adapter into the model")
    # With kernels, on a GPU, it would download code from the hub and run it.
    options = {"dtype": torch.float32, "use_safetensors": True, "use_kernels": False}
    model, report = _load(auto_class, folder, config=config, output_loading_info=True, **options)
    # Masked language models ship without the pooler, which nothing here uses.
    missing = sorted(key for key in report["missing_keys"] if "pooler" not in key)
    if missing:
        raise OrdoError(f"{folder} lacks {len(missing)} of its weights, such as {missing[0]}")
    return model


def max_tokens(tokeniser: Any, config: Any) -> int:
    """Return the length of the longest input that the model takes."""
    positions = getattr(config, "max_position_embeddings", None) or 512
    if tokeniser.model_max_length <= positions:
        return tokeniser.model_max_length
    return positions - 2  # RoBERTa and its kin keep two positions for padding.


def _load(kind: Any, folder: Path, **options: Any) -> Any:
    with loading(folder):
        return kind.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False, **options
        )


def _optional_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}
