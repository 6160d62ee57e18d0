"""Score every pair of sentences in the held-out documents with a trained orderer."""

import shutil
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

import torch
from torch import nn
from tqdm import tqdm

from ordo.artifacts.atomic import new_folder
from ordo.artifacts.splits import HELD_OUT
from ordo.artifacts.tables import write_records
from ordo.sentences.corpora.stored import Document, read_documents
from ordo.sentences.orderers import node_maps
from ordo.sentences.orderers.examples import Example, stream_examples
from ordo.sentences.orderers.pairs import write_pairs
from ordo.sentences.orderers.settings import read_orderer_settings
from ordo.sentences.orderers.stored import load_network, score_examples
from ordo.training import curves

_MAPPED_DOCUMENTS = 150


def score_pairs(
    orderer: Path, corpus: Path, embeddings: Mapping[str, Path], models: Path, folder: Path
) -> None:
    """Write the scores and all else that `evaluate_orders` needs, so that it loads no network."""
    settings = read_orderer_settings(orderer)
    network = load_network(orderer, settings.encoders.folders(models))
    tokens = settings.reads_tokens
    with new_folder(folder) as partial:
        for split in HELD_OUT:
            documents = read_documents(corpus, split)
            examples = tqdm(
                stream_examples(corpus, embeddings, split, tokens), split, len(documents)
            )
            write_pairs(partial / f"{split}.parquet", documents, score_examples(network, examples))
        test = stream_examples(corpus, embeddings, "test", tokens)
        nodes = _map_nodes(network, test, read_documents(corpus, "test"))
        write_records(partial / node_maps.FILE, node_maps.SCHEMA, nodes)
        for file in (corpus / "counts.json", orderer / curves.FILE):
            if file.exists():
                shutil.copyfile(file, partial / file.name)


@torch.no_grad()
def _map_nodes(
    network: nn.Module, examples: Iterator[Example], documents: list[Document]
) -> Iterator[node_maps.MappedNode]:
    states: dict[str, list[torch.Tensor]] = {}
    for example in islice(examples, _MAPPED_DOCUMENTS):
        for kind, rows in network([example]).states.items():
            states.setdefault(kind, []).append(rows.cpu())
        if not states:
            return
    places = [
        (position, len(document.positions))
        for document in documents
        for position in document.positions
    ]
    for kind, blocks in states.items():
        # Long documents make many rows, and the work grows with the cube of their number.
        components = node_maps.principal_components(torch.cat(blocks)[:1000].numpy())
        for place, point in zip(places, components, strict=False):
            yield node_maps.MappedNode(kind, *place, point)
