"""Node embeddings: what to compute, and how they are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ordo.artifacts.cards import read_card
from ordo.artifacts.tables import declare, read_table, write_table
from ordo.sentences.embeddings.settings import EmbeddingSettings

CARD = "embedding.json"
SCHEMA = declare(
    "embeddings",
    1,
    document=pa.string(),
    vectors=pa.list_(pa.list_(pa.float32())),
    token_states=pa.list_(pa.list_(pa.float16())),
    token_sentences=pa.list_(pa.int32()),
    token_words=pa.list_(pa.uint32()),
)


@dataclass(frozen=True)
class Embedding:
    """One document's nodes of one kind. It has no tokens unless `keep_tokens` is set."""

    vectors: NDArray[np.float32]
    """(nodes, width): a row for each sentence and relation, or one for the global node."""
    token_states: NDArray[np.float16] = field(default_factory=lambda: np.empty((0, 0), np.float16))
    """(tokens, the encoder's width): the highest layer that was asked for."""
    token_sentences: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    """(tokens,): the sentence that each belongs to."""
    token_words: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))
    """(tokens,): equal where the text is, whatever its case. 0 for special tokens."""


def write_embeddings(path: Path, ids: Sequence[str], embeddings: Sequence[Embedding]) -> None:
    columns = {
        name: _nest([getattr(embedding, name) for embedding in embeddings])
        for name in SCHEMA.names[1:]
    }
    write_table(path, SCHEMA, {"document": ids, **columns})


def read_embeddings(folder: Path, split: str, tokens: bool) -> Iterator[tuple[str, Embedding]]:
    """Stream (document id, embedding), holding one shard at a time. Tokens are most of its size."""
    names = SCHEMA.names if tokens else SCHEMA.names[:2]
    for path in sorted(folder.glob(f"{split}-*.parquet")):
        table = read_table(path, SCHEMA, names)
        columns = [_unnest(table[name].combine_chunks()) for name in names[1:]]
        yield from zip(table["document"].to_pylist(), map(Embedding, *columns), strict=True)


def read_settings(folder: Path) -> EmbeddingSettings:
    """Read the settings that the embeddings in `folder` were made with."""
    return EmbeddingSettings.parse(read_card(folder / CARD), str(folder / CARD))


def _nest(arrays: Sequence[NDArray[Any]]) -> pa.ListArray:
    joined = np.concatenate(arrays)
    values = pa.array(joined.ravel())
    if joined.ndim == 2:
        values = pa.ListArray.from_arrays(np.arange(len(joined) + 1) * joined.shape[1], values)
    return pa.ListArray.from_arrays(np.cumsum([0, *map(len, arrays)]), values)


def _unnest(column: pa.ListArray) -> list[NDArray[Any]]:
    values = column.flatten()
    if pa.types.is_list(values.type):
        joined = values.flatten().to_numpy().reshape(len(values), -1 if len(values) else 0)
    else:
        joined = values.to_numpy()
    return np.split(joined, column.offsets.to_numpy()[1:-1])
