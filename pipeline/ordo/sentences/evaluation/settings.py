"""How an orderer's pair scores are decoded."""

from pydantic import NonNegativeFloat

from ordo.sentences.orderers.decoders import Decoder
from ordo.settings import Name, Settings


class OrderingSettings(Settings):
    orderer: Name
    decoder: Decoder = "topological"
    adjacency_weight: NonNegativeFloat = 1.0
