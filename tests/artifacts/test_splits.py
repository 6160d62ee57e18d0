from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ordo.artifacts.digests import digest
from ordo.artifacts.splits import hold_out
from ordo.errors import OrdoError
from ordo.sources.members import find_member, find_members

quick = settings(max_examples=50, derandomize=True, deadline=None, database=None)
groups = st.lists(st.integers(0, 40).map(digest), max_size=60)
shares, counts = st.floats(0.01, 0.99), st.integers(1, 20)


@quick
@given(groups, groups, shares, shares)
def test_a_share_keeps_every_item_where_it_was_as_the_data_grows(old, new, test, valid):
    parts = {"test": test, "valid": valid}
    assert hold_out(old + new, parts)[: len(old)] == hold_out(old, parts)


@quick
@given(groups, shares | counts, shares | counts)
def test_a_group_has_one_split_whatever_the_order_of_the_items(items, test, valid):
    parts = {"test": test, "valid": valid}
    forward = set(zip(items, hold_out(items, parts), strict=True))
    assert forward == set(zip(items[::-1], hold_out(items[::-1], parts), strict=True))
    assert len(forward) == len(set(items))


@quick
@given(groups, counts, counts)
def test_a_count_is_never_passed_and_is_met_by_single_items(items, test, valid):
    parts = {"test": test, "valid": valid}
    grouped = Counter(hold_out(items, parts))
    assert grouped["test"] <= test
    assert grouped["valid"] <= valid
    single = Counter(hold_out([digest(index) for index in range(50)], parts))
    assert single == {"test": test, "valid": valid, "train": 50 - test - valid}


def test_validation_is_a_share_of_what_test_leaves():
    found = Counter(hold_out([digest(i) for i in range(10_000)], {"test": 0.2, "valid": 0.1}))
    assert found == pytest.approx({"test": 2000, "valid": 800, "train": 7200}, abs=130)


def test_members_are_named_by_file_folder_or_pattern(write, tmp_path):
    a, b, c = (write(name, "") for name in ("x/1990/a [1].txt", "x/1991/b.txt", "y/2000/c.txt"))
    assert find_members(tmp_path, "x/1990/a [1].txt") == [a]
    assert find_members(tmp_path, "x") == find_members(tmp_path, "**/199?") == [a, b]
    assert find_members(tmp_path, None) == [a, b, c]


@pytest.mark.parametrize("find", [find_member, find_members])
@pytest.mark.parametrize("name", ["b.tsv", "a**"])
def test_a_missing_member_lists_what_there_is(write, tmp_path, find, name):
    write("stories/c.tsv", "")
    with pytest.raises(OrdoError, match=r"the source stories has no file .*; it holds c\.tsv"):
        find(tmp_path / "stories", name)


def test_a_sources_only_file_needs_no_name(write, tmp_path):
    only = write("a.tsv", "")
    assert find_member(tmp_path, None) == only
    write("b.tsv", "")
    with pytest.raises(OrdoError, match="should hold one file"):
        find_member(tmp_path, None)
