"""Parquet tables with a declared schema and a format version."""

import os
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from ordo.artifacts.atomic import new_file
from ordo.artifacts.migrations import migrate
from ordo.errors import OrdoError

Record = TypeVar("Record")

_FIXED_OPTIONS = {
    "version": "2.6",
    "data_page_version": "1.0",
    "row_group_size": 16_384,
    "compression": "zstd",
    "write_statistics": False,
    "write_page_checksum": True,
}
"""pyarrow's defaults change from version to version, and other bytes would rerun later stages."""
_WRITER = b"ordo"


def declare(kind: str, version: int, **columns: pa.DataType) -> pa.Schema:
    """Make the schema of a kind of table. A `version` above 1 needs its steps in migrations.py."""
    return pa.schema(columns, metadata={"ordo.kind": kind, "ordo.format": str(version)})


def write_table(path: Path, schema: pa.Schema, columns: dict[str, Any]) -> None:
    """Write a table whose bytes don't depend on pyarrow's version."""
    table = pa.table(columns, schema=schema)
    # Vectors never repeat, and looking for repeats would take most of the time to write them.
    has_vectors = any("float" in str(column_type) for column_type in schema.types)
    with new_file(path) as partial:
        pq.write_table(table, partial, use_dictionary=not has_vectors, **_FIXED_OPTIONS)
        _rename_writer(partial)


def _rename_writer(path: Path) -> None:
    """Take pyarrow's version out of the footer's `created_by`, for which it has no option."""
    created_by = pq.read_metadata(path).created_by.encode()
    with path.open("r+b") as file:
        # A file ends with its footer, the footer's length in four bytes, and a mark of four.
        file.seek(-8, os.SEEK_END)
        length = int.from_bytes(file.read(4), "little")
        start = file.seek(-8 - length, os.SEEK_END)
        # In the footer, a short string comes after a byte that gives its length.
        old_field = bytes([len(created_by)]) + created_by
        new_field = bytes([len(_WRITER)]) + _WRITER
        before, _, after = file.read(length).rpartition(old_field)
        footer = before + new_field + after
        file.seek(start)
        file.write(footer + len(footer).to_bytes(4, "little") + b"PAR1")
        file.truncate()


def read_table(path: Path, schema: pa.Schema, columns: list[str] | None = None) -> pa.Table:
    """Read a table of the schema's kind, check its pages, and migrate it to the current format."""
    try:
        with path.open("rb") as file:
            table = pq.ParquetFile(file, page_checksum_verification=True).read(columns)
    except (FileNotFoundError, PermissionError, MemoryError):
        raise
    except (pa.ArrowException, OSError) as error:
        raise damaged(path) from error
    metadata = table.schema.metadata or {}
    kind = schema.metadata[b"ordo.kind"]
    if metadata.get(b"ordo.kind") != kind:
        raise OrdoError(f"{path} is not an Ordo table of {kind.decode()}")
    return migrate(kind.decode(), int(metadata[b"ordo.format"]), table, path)


def write_records(path: Path, schema: pa.Schema, records: Iterable[Any]) -> None:
    """Write dataclasses whose fields are the schema's columns."""
    rows = [asdict(record) for record in records]
    write_table(path, schema, {name: [row[name] for row in rows] for name in schema.names})


def read_records(path: Path, schema: pa.Schema, record: type[Record]) -> list[Record]:
    """Read each row as a dataclass whose fields are the schema's columns."""
    return [record(**row) for row in read_table(path, schema).to_pylist()]


def damaged(path: Path) -> OrdoError:
    """Return the error for an artifact that cannot be read."""
    return OrdoError(
        f"{path} is cut short or damaged; get it again or, in a workspace, run "
        "`chmod -R u+w .dvc/cache/files && dvc repro`"
    )
