"""`make bench`: each hot path beside its peer, on real text."""

import logging
from pathlib import Path
from typing import Annotated

import torch
import typer

from benchmarks import decoding, embedding, generator, orderer, ready, repro, walks, writer
from benchmarks.figures import report
from benchmarks.inputs import Inputs
from ordo.errors import OrdoError, plain_errors

BENCHMARKS = {
    "embedding": embedding.embedding,
    "ready": ready.ready,
    "default": ready.default,
    "bulk": ready.bulk,
    "writer": writer.calls,
    "writer-bulk": writer.bulk,
    "beams": writer.beams,
    "rgcn": orderer.rgcn,
    "epoch": orderer.epoch,
    "generator": generator.training,
    "decoding": decoding.decoding,
    "walks": walks.walks,
    "repro": repro.repro,
}


def main(
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(BENCHMARKS))] = None,
    graph: Annotated[
        Path | None, typer.Option(help="An edge list, in place of ConceptNet's 500 MB.")
    ] = None,
) -> None:
    """Print a row for each figure. The status is 1 if one misses its target."""
    if unknown := set(names or ()) - set(BENCHMARKS):
        raise OrdoError(f"{min(unknown)} is no benchmark; use {', '.join(BENCHMARKS)}")
    logging.getLogger("ordo").setLevel(logging.ERROR)
    print(f"torch {torch.__version__}, threads: {torch.get_num_threads()}")
    inputs = Inputs(graph)
    report(figure for name in names or BENCHMARKS for figure in BENCHMARKS[name](inputs))


if __name__ == "__main__":
    with plain_errors():
        typer.run(main)
