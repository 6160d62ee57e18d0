import math
import random

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from ordo.errors import OrdoError
from ordo.training.language_model import LanguageModel

SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "initializer_range": 0.3}
HEADS = {"num_attention_heads": 2, "max_position_embeddings": 128}
LLAMA = HEADS | {"num_key_value_heads": 2, "intermediate_size": 32}
NEO = HEADS | {"attention_types": [[["global", "local"], 1]]}
MODELS = {
    "gpt2": HEADS,
    "llama": LLAMA,
    "mistral": LLAMA | {"sliding_window": 12},
    "gpt_neo": NEO | {"window_size": 24},
    "lfm2": LLAMA | {"layer_types": ["conv", "full_attention"]},
    "bloom": {"n_head": 2},
    "mpt": {"n_heads": 2},
    "mamba": {"state_size": 4},
}
IN_TREES = {"gpt2", "llama", "mistral", "gpt_neo"}


@pytest.fixture
def load(encoders, tmp_path):
    def load(name, *start):
        tokeniser = AutoTokenizer.from_pretrained(encoders / "bert")
        config = AutoConfig.for_model(name, vocab_size=len(tokeniser), **SIZES | MODELS[name])
        torch.manual_seed(0)
        AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
        tokeniser.save_pretrained(tmp_path)
        return LanguageModel(tmp_path, *start)

    return load


@torch.no_grad()
def alone(model, start, text):
    ids = torch.tensor([[start, *model.tokeniser.encode(text, add_special_tokens=False)]])
    ids = ids[:, : model.longest]
    return -model.model(ids, labels=ids, use_cache=False).loss.item() * (ids.shape[1] - 1)


@pytest.mark.parametrize("name", MODELS)
def test_texts_read_together_score_as_transformers_scores_each_alone(load, name):
    model, draw = load(name, "bos_token"), random.Random(0)
    words = ["the", "dog", "ran", "home"]
    texts = [" ".join(draw.choices(words, k=draw.choice([1, 3, 6, 20]))) for _ in range(20)]
    expected = [alone(model, 0, text) for text in texts]
    assert model.of_beginnings([*texts, ""]) == pytest.approx([*expected, 0], abs=1e-3)
    assert bool(model.tree_nodes) == (name in IN_TREES)


def test_a_text_that_is_too_long_is_cut_or_gets_no_score(load):
    model, texts = load("gpt2"), ["Oh.", "so " * 300]
    expected = [alone(model, 2, text) for text in texts]
    assert model.of_beginnings(texts) == pytest.approx(expected, abs=1e-3)
    assert model(texts) == pytest.approx([expected[0], math.nan], abs=1e-3, nan_ok=True)
    assert model([]) == []


@pytest.mark.parametrize("name", ["roberta", "bart"])
def test_a_model_that_sees_ahead_is_refused(encoders, name):
    with pytest.raises(OrdoError, match="cannot judge"):
        LanguageModel(encoders / name)
