"""What a network reads: a document's shuffled sentences, with their stored embeddings."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ordo.errors import OrdoError
from ordo.sentences.corpora.stored import document_id, read_shuffled
from ordo.sentences.embeddings.stored import Embedding, read_embeddings


@dataclass(frozen=True)
class Example:
    """It has no field for the gold order, so no network can see that."""

    sentences: list[str]
    embeddings: Mapping[str, Embedding]
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """What a network's `tokenise` made of the sentences, for the encoders that it tunes."""
    asked: Sequence[Sequence[int]] | None = None
    """The pairs for a pair reader to read, if not those that are in doubt."""

    def take(self, chosen: Sequence[int]) -> "Example":
        """Make the example that has only the chosen sentences, in the chosen order."""
        new_index = np.full(len(self.sentences), -1, np.int32)
        new_index[chosen] = np.arange(len(chosen))

        def cut(whole: Embedding) -> Embedding:
            by_sentence = whole.vectors.reshape(len(new_index), -1, whole.vectors.shape[1])
            token_sentences = new_index[whole.token_sentences]
            dropped = np.count_nonzero(token_sentences < 0)
            kept = np.argsort(token_sentences, kind="stable")[dropped:]
            return Embedding(
                np.concatenate(by_sentence[chosen]),
                whole.token_states[kept],
                token_sentences[kept],
                whole.token_words[kept],
            )

        return Example(
            [self.sentences[index] for index in chosen],
            {
                node: embedding if node == "global" else cut(embedding)
                for node, embedding in self.embeddings.items()
            },
        )

    def join(self, other: "Example") -> "Example":
        """Append another example's sentences. The result has only sentence nodes."""
        first = self.embeddings["sentence"]
        second = other.embeddings["sentence"]
        joined = Embedding(
            np.concatenate([first.vectors, second.vectors]),
            np.concatenate([first.token_states, second.token_states]),
            np.concatenate([first.token_sentences, second.token_sentences + len(self.sentences)]),
            np.concatenate([first.token_words, second.token_words]),
        )
        return Example(self.sentences + other.sentences, {"sentence": joined})


@dataclass(frozen=True)
class Shape:
    """The sizes of a stored embedding, which a network must know before it reads any."""

    width: int
    relations: int
    """Nodes for each sentence: one for each of COMET's relations, and else one."""
    token_width: int
    """0 if no tokens were kept."""


def shapes_of(example: Example) -> dict[str, Shape]:
    return {
        node: Shape(
            width=embedding.vectors.shape[1],
            relations=max(len(embedding.vectors) // len(example.sentences), 1),
            token_width=embedding.token_states.shape[1],
        )
        for node, embedding in example.embeddings.items()
    }


def stream_examples(
    corpus: Path, embeddings: Mapping[str, Path], split: str, tokens: bool = False
) -> Iterator[Example]:
    streams = {node: read_embeddings(folder, split, tokens) for node, folder in embeddings.items()}
    for sentences in read_shuffled(corpus, split):
        wanted = document_id(sentences)
        by_node = {}
        for node, stream in streams.items():
            key, embedding = next(stream, (None, None))
            if key != wanted or embedding is None:
                raise OrdoError(
                    f"{embeddings[node]} lacks documents of {corpus}; delete it and run `dvc repro`"
                )
            by_node[node] = embedding
        yield Example(sentences, by_node)


class ExamplesOnDisk:
    """A list of examples whose vectors are in a temporary file, so that memory stays flat."""

    def __init__(self, examples: Iterator[Example], scratch: Path) -> None:
        scratch.mkdir(parents=True, exist_ok=True)
        # The system deletes this file however the process ends.
        self._file = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115
        self._index = [self._write(example) for example in examples]

    def __len__(self) -> int:
        return len(self._index)

    def __getitem__(self, index: int) -> Example:
        sentences, offset, layouts = self._index[index]
        self._file.seek(offset)
        embeddings = {}
        for node, layout in layouts.items():
            arrays = [np.empty(shape, dtype) for shape, dtype in layout]
            for array in arrays:
                self._file.readinto(array.reshape(-1).data)
            embeddings[node] = Embedding(*arrays)
        return Example(sentences, embeddings)

    def close(self) -> None:
        self._file.close()

    def _write(self, example: Example) -> tuple[list[str], int, dict[str, list[Any]]]:
        offset = self._file.seek(0, os.SEEK_END)
        layouts = {}
        for node, embedding in example.embeddings.items():
            arrays = vars(embedding).values()
            self._file.writelines(array.tobytes() for array in arrays)
            layouts[node] = [(array.shape, array.dtype) for array in arrays]
        return example.sentences, offset, layouts
