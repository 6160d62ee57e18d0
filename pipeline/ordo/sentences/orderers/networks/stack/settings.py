"""STaCK's own keys. No torch."""

from typing import Literal, Self

from pydantic import PositiveFloat, model_validator

from ordo.sentences.orderers.settings import NetworkSettings, OrdererSettings
from ordo.settings import NONE


class StackNetworkSettings(NetworkSettings):
    shape_keys = (*NetworkSettings.shape_keys, "leaf_scale", "one_commonsense_relation")

    leaf_scale: PositiveFloat = 1.0
    """What the commonsense and global nodes are multiplied by. Standardised, they do better at
    0.1."""
    one_commonsense_relation: bool = False
    """The paper's ablation in which past and future edges share a relation."""
    backend: Literal["torch", "dgl", "auto"] = "torch"
    """What trains the RGCN. The two agree to 1e-5. `auto` is DGL where it can run: on the CPU, with
    Python 3.11, outside Windows."""


class StackSettings(OrdererSettings):
    network: StackNetworkSettings = StackNetworkSettings()
    """The network above the encoders."""

    @property
    def tunes_stored(self) -> bool:
        return NONE not in (self.embeddings.sentence, self.encoders.sentence)

    @model_validator(mode="after")
    def _check_tuning(self) -> Self:
        layers = self.tuning.layers
        if self.tunes_stored and (layers == "all" or not 0 < layers < (self.tuning.depth or 0)):
            cure = "set one of them to none, or set tuning.layers from 1 to below tuning.depth"
            raise ValueError("encoders", "sentence", f"has an embedding too; {cure}")
        return self
