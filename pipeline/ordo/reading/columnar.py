"""The rows of Parquet and Arrow files, a batch at a time."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from ordo.errors import OrdoError
from ordo.reading.forms import PARQUET, Form
from ordo.reading.text import MAX_BYTES, File


def read_rows(file: File, form: Form) -> Iterator[dict[str, Any]]:
    """Stream the rows of a Parquet or Arrow file as dicts."""
    import pyarrow as pa

    try:
        with file.bytes() as stream:
            batches = _parquet_batches(file, stream) if form is PARQUET else _arrow_batches(stream)
            bytes_held = 0
            for batch in batches:
                # A small file may unpack to far more. A streamed one holds one batch at a time.
                bytes_held = batch.nbytes if file.on_bad else bytes_held + batch.nbytes
                _limit(file, bytes_held)
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        fault = f"the {form.name} data is cut short or damaged"
        raise OrdoError(f"{file}: {fault}; save it again") from error


def count_rows(file: File) -> int:
    """Count the rows of a Parquet file, from its metadata."""
    import pyarrow.parquet as pq

    with file.bytes() as stream:
        return pq.read_metadata(stream).num_rows


def _parquet_batches(file: File, stream: BinaryIO) -> Iterator[Any]:
    import pyarrow.parquet as pq

    table = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    if not file.on_bad:  # The file will be held whole, so check its size before unpacking it.
        groups = table.metadata.to_dict()["row_groups"]
        chunks = (chunk for group in groups for chunk in group["columns"])
        sizes = (max(chunk["total_uncompressed_size"], 8 * chunk["num_values"]) for chunk in chunks)
        _limit(file, sum(sizes))
    yield from table.iter_batches(64, use_threads=False)


def _arrow_batches(stream: BinaryIO) -> Iterator[Any]:
    """Read Arrow's streaming format, which Hugging Face saves, or its file format, Feather."""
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
