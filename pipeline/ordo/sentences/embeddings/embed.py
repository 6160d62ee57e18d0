"""Embed a corpus, shard by shard."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ordo.artifacts.digests import digest, path_digest
from ordo.artifacts.splits import HELD_OUT, SPLITS
from ordo.sentences.corpora.stored import document_id, read_shuffled
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.embeddings.stored import CARD, SCHEMA, write_embeddings
from ordo.training.devices import processes, uses_bf16
from ordo.training.settings import Precision
from ordo.training.shards import cut, write_shards

_NOT_IN_A_SHARD = {"corpus", "model", "held_out_only", "shard_documents", "stand_in_for"}


def embed_corpus(
    settings: EmbeddingSettings, corpus: Path, model: Path, store: Path, folder: Path
) -> None:
    @cache
    def encoder() -> NodeEncoder:
        return NodeEncoder(model, settings).to(processes().device)

    def write(shard: Sequence[tuple[Precision, list[str]]], path: Path) -> None:
        precisions, documents = zip(*shard, strict=True)
        embeddings = encoder().embed(documents, precisions[0])
        write_embeddings(path, list(map(document_id, documents)), embeddings)

    recipe = digest(
        settings.model_dump(exclude=_NOT_IN_A_SHARD),
        uses_bf16(settings.precision, processes().device),
        path_digest(model),
    )
    # A document that is scored must not depend on its batch, so only training may use bf16.
    splits = {}
    for split in HELD_OUT if settings.held_out_only else SPLITS:
        precision = settings.precision if split == "train" else "fp32"
        splits[split] = [(precision, sentences) for sentences in read_shuffled(corpus, split)]
    shards = cut(splits, settings.shard_documents)
    # Training depends on the card, so leave out the label: changing it must not retrain.
    card = settings.model_dump() | {"stand_in_for": None}
    write_shards(shards, write, SCHEMA, recipe, store, folder, {CARD: card})
