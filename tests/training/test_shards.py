import errno
import os

import pyarrow as pa
import pytest

from ordo.artifacts.tables import declare, read_table, write_table
from ordo.training.shards import cut, write_shards

SCHEMA = declare("squares", 1, square=pa.int64())


@pytest.fixture
def square(tmp_path):
    """Write the squares of 0 to `count` in shards of 100. Returns the numbers it had to square."""

    def square(count, recipe="squares", broken_at=None):
        done = []

        def write(numbers, path):
            if broken_at in numbers:
                raise KeyboardInterrupt
            done.extend(numbers)
            write_table(path, SCHEMA, {"square": [number**2 for number in numbers]})

        shards = cut({"train": list(range(count))}, 100)
        write_shards(shards, write, SCHEMA, recipe, tmp_path / "store", tmp_path / "out")
        tables = [read_table(file, SCHEMA) for file in sorted((tmp_path / "out").glob("*.parquet"))]
        assert pa.concat_tables(tables)["square"].to_pylist() == [n**2 for n in range(count)]
        return done

    return square


def test_splits_are_cut_apart_and_an_empty_one_has_no_shard():
    assert cut({"train": "abc", "valid": "", "test": "d"}, 2) == {
        "train-00000.parquet": "ab",
        "train-00001.parquet": "c",
        "test-00000.parquet": "d",
    }


def test_one_percent_more_computes_only_the_last_shard_and_the_new_one(square):
    assert square(2990) == list(range(2990))
    assert square(3020) == list(range(2900, 3020))


def test_going_back_computes_nothing_and_leaves_no_later_shard(square):
    square(150)
    square(350)
    assert square(150) == []


def test_another_recipe_shares_no_shard(square):
    square(150)
    assert square(150, recipe="another") == list(range(150))


def test_a_broken_run_leaves_no_folder_and_goes_on_from_its_last_shard(square, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        square(350, broken_at=250)
    assert not (tmp_path / "out").exists()
    assert square(350) == list(range(200, 350))


def test_a_truncated_shard_is_computed_again(square, tmp_path):
    square(250)
    os.truncate(tmp_path / "out/train-00001.parquet", 100)  # A hard link into the store.
    assert square(250) == list(range(100, 200))


def test_shards_are_copied_where_they_cannot_be_linked(square, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    square(150)
    assert [file.stat().st_nlink for file in (tmp_path / "out").glob("*.parquet")] == [1, 1]
