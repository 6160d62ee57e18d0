"""STaCK's own keys. No torch."""

from typing import Literal, Self

from pydantic import PositiveFloat, model_validator

from ordo.sentences.orderers.settings import NetworkSettings, OrdererSettings
from ordo.settings import NONE


class StackNetworkSettings(NetworkSettings):
    shape_keys = (*NetworkSettings.shape_keys, "leaf_scale", "one_commonsense_relation")

    leaf_scale: PositiveFloat = 1.0
    """What the commonsense and global nodes are multiplied by."""
    one_commonsense_relation: bool = False
    backend: Literal["torch", "dgl", "auto"] = "torch"
    """What trains the RGCN. `auto` is DGL where it is installed and serves the device."""


class StackSettings(OrdererSettings):
    network: StackNetworkSettings = StackNetworkSettings()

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
