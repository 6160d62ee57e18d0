"""The rows of Parquet and Arrow files, a batch at a time."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from ordo.errors import OrdoError
from ordo.reading.forms import PARQUET, Form
from ordo.reading.text import MAX_BYTES, File


def read_rows(file: File, form: Form) -> Iterator[dict[str, Any]]:
    import pyarrow as pa

    try:
        with file.bytes() as stream:
            size = 0
            for batch in _parquet(file, stream) if form is PARQUET else _arrow(stream):
                # Repeated values are stored once. A stream holds just one batch.
                size = batch.nbytes + (0 if file.on_bad else size)
                _limit(file, size)
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        fault = f"the {form.name} data is cut short or damaged"
        raise OrdoError(f"{file}: {fault}; save it again") from error


def count_rows(file: File) -> int:
    import pyarrow.parquet as pq

    with file.bytes() as stream:
        return pq.read_metadata(stream).num_rows


def _parquet(file: File, stream: BinaryIO) -> Iterator[Any]:
    import pyarrow.parquet as pq

    table = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    groups = [] if file.on_bad else table.metadata.to_dict()["row_groups"]
    chunks = [chunk for group in groups for chunk in group["columns"]]
    _limit(file, sum(max(c["total_uncompressed_size"], 8 * c["num_values"]) for c in chunks))
    yield from table.iter_batches(64, use_threads=False)


def _arrow(stream: BinaryIO) -> Iterator[Any]:
    """Hugging Face saves Arrow's streaming format, and Feather is its file format."""
    from pyarrow import ipc

    is_feather = stream.read(6) == b"ARROW1"
    stream.seek(0)
    if is_feather:
        table = ipc.open_file(stream)
        yield from map(table.get_batch, range(table.num_record_batches))
    else:
        yield from ipc.open_stream(stream)


def _limit(file: File, size: int) -> None:
    if size > MAX_BYTES:
        raise OrdoError(f"{file} unpacks to over {MAX_BYTES // 1_000_000} MB; split it")
