"""Parquet tables with a declared schema and a format version."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from ordo.artifacts.atomic import new_file
from ordo.errors import OrdoError

Record = TypeVar("Record")


def declare(kind: str, version: int, **columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns, metadata={"ordo.kind": kind, "ordo.format": str(version)})


def write_table(path: Path, schema: pa.Schema, columns: dict[str, Any]) -> None:
    table = pa.table(columns, schema=schema)
    # Vectors never repeat, and looking for repeats and ranges takes four fifths of their writing.
    repeats = not any("float" in str(kind) for kind in schema.types)
    options = {"use_dictionary": repeats, "write_statistics": repeats}
    with new_file(path) as partial:
        pq.write_table(table, partial, compression="zstd", write_page_checksum=True, **options)


def read_table(path: Path, schema: pa.Schema, columns: list[str] | None = None) -> pa.Table:
    try:
        with path.open("rb") as file:
            table = pq.ParquetFile(file, page_checksum_verification=True).read(columns)
    except (FileNotFoundError, PermissionError, MemoryError):
        raise
    except (pa.ArrowException, OSError) as error:
        raise damaged(path) from error
    found, wanted = table.schema.metadata or {}, schema.metadata
    if found.get(b"ordo.kind") != wanted[b"ordo.kind"]:
        raise OrdoError(f"{path} is not an Ordo table of {wanted[b'ordo.kind'].decode()}")
    check_format(path, int(found[b"ordo.format"]), int(wanted[b"ordo.format"]))
    return table


def write_records(path: Path, schema: pa.Schema, records: Iterable[Any]) -> None:
    """Write dataclasses whose fields are the schema's columns."""
    rows = [asdict(record) for record in records]
    write_table(path, schema, {name: [row[name] for row in rows] for name in schema.names})


def read_records(path: Path, schema: pa.Schema, record: type[Record]) -> list[Record]:
    return [record(**row) for row in read_table(path, schema).to_pylist()]


def check_format(path: Path, found: int, known: int) -> None:
    if found != known:
        raise OrdoError(f"{path} has format {found}, but this Ordo reads {known}; upgrade Ordo")


def damaged(path: Path) -> OrdoError:
    return OrdoError(
        f"{path} is cut short or damaged; get it again or, in a workspace, run "
        "`chmod -R u+w .dvc/cache/files && dvc repro`"
    )
