"""Load the kind of network that a generator's settings name."""

from pathlib import Path

import transformers

from ordo.concepts.generator_settings import GeneratorSettings
from ordo.concepts.networks.base import SHORTLIST, Network
from ordo.concepts.networks.causal import BertGen, Causal
from ordo.concepts.networks.seq2seq import Seq2Seq
from ordo.errors import OrdoError
from ordo.files.cards import read_card
from ordo.training.pretrained import load_config, load_model, load_tokeniser


def load_network(folder: Path, settings: GeneratorSettings) -> Network:
    """A pretrained model, or one that `Network.save` wrote."""
    config, tokeniser = load_config(folder), load_tokeniser(folder)
    fitting = "seq2seq" if config.is_encoder_decoder else "causal"
    if fitting == "causal" and hasattr(config, "type_vocab_size"):
        fitting = "bert-gen"
    if settings.kind != fitting:
        raise OrdoError(f"{folder} holds a {config.model_type} model; set `kind: {fitting}`")
    if settings.dropout is not None:
        for name, value in config.to_dict().items():
            if ("dropout" in name or name.endswith("pdrop")) and isinstance(value, float):
                setattr(config, name, settings.dropout)
    network: Network
    if settings.kind == "seq2seq":
        network = Seq2Seq(load_model(transformers.AutoModelForSeq2SeqLM, folder, config), tokeniser)
    else:
        config.is_decoder = True
        model = load_model(transformers.AutoModelForCausalLM, folder, config)
        network = (BertGen if settings.kind == "bert-gen" else Causal)(model, tokeniser)
    # Decoding is Ordo's own, and transformers refuses to save some models' inherited defaults.
    network.model.generation_config = transformers.GenerationConfig()
    if (folder / SHORTLIST).is_file():
        network.restrict(read_card(folder / SHORTLIST)["tokens"])
    return network.eval()
