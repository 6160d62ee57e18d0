import errno
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ordo.artifacts.atomic import new_file, new_folder, write_text
from ordo.artifacts.digests import digest, path_digest
from ordo.errors import explain

FULL = Path("/dev/full")


def fail_midway(writer, path):
    with writer(path) as partial:
        (partial / "half" if partial.is_dir() else partial).write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    with new_file(path := tmp_path / "deep/a.txt") as partial:
        partial.write_text("whole")
        assert not path.exists()
    assert [file.read_text() for file in path.parent.iterdir()] == ["whole"]


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    with new_file(tmp_path / "a") as outer, new_file(tmp_path / "a") as inner:
        outer.write_text("last")
        inner.write_text("first")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["last"]


@pytest.mark.parametrize(("writer", "old"), [(new_file, "a"), (new_folder, "a/old")])
def test_a_full_disk_leaves_the_old_output_and_nothing_else(tmp_path, write, writer, old):
    old = write(old, "old")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(OSError, match="No space left") as error:
        fail_midway(writer, tmp_path / "a")
    assert explain(error.value).startswith("the disk is full")
    assert (sorted(tmp_path.rglob("*")), old.read_text()) == (before, "old")


@pytest.mark.skipif(not FULL.exists(), reason="this system has no /dev/full")
def test_a_full_disk_is_recognised_as_pyarrow_reports_it(tmp_path):
    def write_to_full_disk():
        with new_file(tmp_path / "a.parquet") as partial:
            partial.symlink_to(FULL)
            pq.write_table(pa.table({"a": [1]}), partial)

    with pytest.raises(OSError, match="No space left") as error:
        write_to_full_disk()
    assert explain(error.value).startswith("the disk is full")
    assert not list(tmp_path.iterdir())


def test_a_folder_keeps_nothing_of_the_old_one_or_of_a_killed_try(tmp_path, write):
    write("a/old", "")
    write("a.partial/killed", "")
    with new_folder(tmp_path / "a") as partial:
        (partial / "new").touch()
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "a", tmp_path / "a/new"]


def test_text_is_written_as_utf8_with_line_feeds(tmp_path):
    write_text(tmp_path / "a", "é\n")
    assert (tmp_path / "a").read_bytes() == b"\xc3\xa9\n"


def test_a_folders_digest_follows_names_and_content_but_not_its_place(write):
    files = [("a/x", "1"), ("b/x", "1"), ("c/x", "2"), ("d/y", "1")]
    a, b, c, d = (path_digest(write(name, text).parent) for name, text in files)
    assert a == b
    assert len({a, c, d}) == 3


def test_a_digest_ignores_the_order_of_keys_but_not_the_borders_of_values():
    assert digest({"a": 1, "b": 2}) == digest({"b": 2, "a": 1})
    assert digest("ab", "c") != digest("a", "bc")


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755])
def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path, write, mode):
    (path := write("a", "old")).chmod(mode)
    (link := tmp_path / "link").symlink_to(path)
    with new_file(link) as partial:
        partial.write_text("new")
        assert partial.stat().st_mode & 0o077 == 0
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", mode)
