"""A wrong example fails, and a mark leaves out no more than it names."""

import pytest

from tests.docs.examples import find_examples, shows
from tests.docs.reader import new_reader


@pytest.fixture
def follow(forks, tmp_path):
    def follow(language, text, mark="", slow=False):
        with new_reader(forks, slow) as reader:
            reader.enter(tmp_path)
            page = f"<!-- test: {mark} -->\n" * bool(mark) + f"```{language}\n{text}\n```\n"
            (example,) = find_examples(page)
            reader.follow(example)
        return sorted(file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*"))

    return follow


@pytest.mark.parametrize(
    ("language", "text", "mark", "fault"),
    [
        ("sh", "ordo order missing.txt", "", "missing.txt"),
        ("sh", "false && true", "", "false"),
        ("sh", "ordo nothing | cat", "", "No such command"),
        ("sh", "ordo order - --colour", "skip `ordo order`: why", "No such option"),
        ("sh", "true", "skip `dvc repro`: why", "the example does not"),
        ("sh", "make test", "", "make cannot run in a test"),
        ("sh", "echo s3://bucket", "", "names a server"),
        ("console", "$ echo a\nb", "", "The page has"),
        ("pycon", ">>> 1 + 1\n3", "", "1 . 1"),
        ("python", "assert False, 'wrong'", "", "wrong"),
    ],
)
def test_a_wrong_example_fails(follow, language, text, mark, fault):
    with pytest.raises(AssertionError, match=fault):
        follow(language, text, mark)


def test_commands_span_lines_and_keep_their_folder_and_variables(follow):
    text = "$ mkdir a && cd a\n$ export X=b\n$ cat > $X <<END\nword\nEND\n$ cat b |\n  cat\nword"
    assert follow("console", text) == ["a", "a/b"]


def test_a_mark_leaves_out_what_it_names_and_the_slow_tests_run_what_is_slow(follow):
    text = "touch a && X=1 touch b && touch bb"
    assert follow("sh", text, "skip: why", slow=True) == []
    assert follow("sh", text, "slow `touch b`: why") == ["a", "bb"]
    assert follow("sh", text, "slow `touch b`: why", slow=True) == ["a", "b", "bb"]


@pytest.mark.parametrize(
    "page",
    ["<!-- test: skip -->\n```sh\n```", "<!-- test: skip: why -->\n\nText.", "```zsh\n```"],
)
def test_a_mark_with_no_reason_or_no_example_and_an_unknown_language_are_refused(page):
    with pytest.raises(ValueError, match=r"is no mark|no example follows|nothing runs"):
        find_examples(page)


@pytest.mark.parametrize(
    ("shown", "same"),
    [("tau 0.82\nend", True), ("tau 0.83\n...", True), ("tau 0.84\nend", False), ("tau", False)],
)
def test_output_may_differ_in_a_last_digit_and_where_it_is_cut(shown, same):
    assert shows(shown, "tau 0.82  \nend\n") == same
