"""Embed a corpus, shard by shard."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ordo.artifacts.code import code_checksums
from ordo.artifacts.digests import digest, path_digest
from ordo.artifacts.splits import SPLITS
from ordo.sentences.corpora.stored import document_id, read_shuffled
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.embeddings.stored import CARD, SCHEMA, write_embeddings
from ordo.training.devices import processes, uses_bf16
from ordo.training.shards import cut, write_shards


def embed_corpus(
    settings: EmbeddingSettings, corpus: Path, model: Path, store: Path, folder: Path
) -> None:
    @cache
    def encoder() -> NodeEncoder:
        return NodeEncoder(model, settings).to(processes().device)

    def write(documents: Sequence[list[str]], path: Path) -> None:
        write_embeddings(path, list(map(document_id, documents)), encoder().embed(documents))

    recipe = digest(
        settings.model_dump(exclude={"corpus", "model", "shard_documents", "stand_in_for"}),
        uses_bf16(settings.precision, processes().device),
        path_digest(model),
        list(code_checksums(__name__).values()),
    )
    splits = {split: read_shuffled(corpus, split) for split in SPLITS}
    shards = cut(splits, settings.shard_documents)
    write_shards(shards, write, SCHEMA, recipe, store, folder, {CARD: settings.model_dump()})
