"""Markup that Ordo does not know stays in place, and no sentence crosses it."""

import random
import re
import tarfile
import textwrap
from itertools import product

import pytest

from benchmarks.reading import structure
from ordo.errors import OrdoError
from tests.sentences.documents.test_readers import read

A, B, C = STORY = ["Ada lit the stove.", "She fried an egg.", "She ate it at once."]
PAIRS = map("".join, product("{}[]<>%|^~=+:;@/\\!#&", repeat=2))
SIGNS = [pair for pair in PAIRS if pair not in ("[[", "~~")]  # Those are inline markup.
MIRROR = str.maketrans("{}[]<>", "}{][><")
CONTAINERS = [("", ""), ("> ", "> "), ("- ", "  "), ("[^n]: ", "    "), ("!!! tip\n    ", "    ")]


def turned(text, name="a.md"):
    file = read(text, name)
    return file.format([range(len(document))[::-1] for document in file.documents])


def invented_page(draws):
    """Make a page in an invented dialect. Each sentence has the number of its run of prose."""
    sign = draws.choice(SIGNS) * draws.randint(1, 2)
    closing = sign[::-1].translate(MIRROR)
    walls = [
        f"\n{sign} name {closing}\n",
        f"\n{sign}name A title\n",
        f"\n{sign}name{closing} Is it safe? It is.\n",
        f" {sign}Hide this. And this. This too. Also this.{closing} ",
        f" It has {sign}a part. And more. And then{closing} an end. ",
    ]
    runs = (
        " ".join(f"Step {step} of run {run} is done." for step in range(draws.randint(2, 4)))
        for run in range(4)
    )
    text = "".join(run + draws.choice(walls) for run in runs).strip()
    first, margin = draws.choice(CONTAINERS)
    return "# Title\n\nIt opens. It goes on.\n\n" + first + text.replace("\n", "\n" + margin) + "\n"


def test_no_sentence_crosses_invented_syntax_and_the_prose_between_is_still_read():
    draws = random.Random(0)
    moved = 0
    for _ in range(300):
        page = invented_page(draws)
        before, after = (
            text.partition("\n\n")[2].partition("\n\n")[2] for text in (page, turned(page))
        )
        assert re.sub(r"Step \d", "", " ".join(after.split())) == re.sub(
            r"Step \d", "", " ".join(before.split())
        ), page
        moved += after != before
    assert moved > 280


@pytest.mark.parametrize(
    "page",
    [
        "{{{{< hint info >}}}}\n{}\n{{{{< /hint >}}}}\n",
        "{{: .important }}\n{}\n",
        "{}\n{{: .important }}\n",
        "/// tip | Cast iron\n{}\n///\n",
        ":::note[Keep it dry. Always.]\n{}\n:::\n",
        "> [!tip]- Is it safe? It is.\n> {}\n",
        "> **Take care**\n> {}\n",
        "NOTE:\n{}\n",
        "Table: {}\n",
        "a. One is first. Two is next.\nb. Three is here. Four is last.\n\n{}\n\n```\n```\n",
        "(@) One is first. Two is next.\n\n{}\n",
        "Pan care\n: {}\n",
        '??? note "A title"\n    {}\n',
        '=== "First tab"\n    {}\n',
        "[^a]: {}\n[^b]: Just one.\n",
        "{} ^block-1\n",
        "{}\n\n$$ Y = 2x. X = 1. $$\n",
        "{}\n\n\\begin{{align}}\nOne. Two.\n\nThree. Four.\n\\end{{align}}\n",
        "{}\n\n\\[\nOne. Two.\n\\]\n",
        "{}\n$$\nOne. Two.\n$$\n",
        "## Code\n\n{}\n\nSee example.org/code.\n",
        "{}\n\n[code]\nOne. Two.\n[/code]\n",
        "---\n\nsummary: One. Two.\n\n---\n\n{}\n",
        "\n---\nsummary: One. Two.\n\nother: Three. Four.\n---\n\n{}\n",
        '+++\n\nsummary = "One. Two."\n+++\n{}\n',
        "{}\n\n{{% highlight text %}}\nOne. Two.\n\nThree. Four.\n{{% endhighlight %}}\n",
        "{}\n\n#+BEGIN_SRC text\nOne. Two.\n#+END_SRC\n",
        "import {{ Tab }} from './tab.js'\n\n{}\n",
        "{}\n\n<!-- ordo: ignore -->\n> One. Two.\n>\n> Three. Four.\n",
        "One. Two. <!-- ordo: ignore -->\n\n{}\n",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_prose_of_real_dialects_moves_and_nothing_else_does(page, ending):
    text, expected = (page.format(" ".join(x)).replace("\n", ending) for x in (STORY, STORY[::-1]))
    assert turned(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "{{ Name }} is\nsmall. it is red.\n",
        f"Cast iron\n{A} {B}\n",
        f"$$x = 1$$\n\nwhere x is small. {A}\n",
        f"{A} (It was late.\n\nIt was cold.) {B}\n",
        f"<!-- ordo: ignore-file -->\n\n# Eggs\n\n{A} {B}\n",
        f"{{% if a %}}\n- {A}\n{{% else %}}\n- {B}\n{{% endif %}}\n",
        f"- {A}\n{{% if a %}}\n- {B}\n{{% endif %}}\n",
        f"<!-- ordo: ignore -->\n1. {A}\n2. {B}\n",
    ],
)
def test_what_may_not_be_a_whole_sentence_stays(text):
    assert turned(text) == text


def test_a_comment_in_code_silences_nothing():
    assert read(f"`<!-- ordo: ignore-file -->`\n\n{A} {B}\n", "a.md").documents == [[A, B]]


def test_a_paragraph_that_would_parse_otherwise_is_left_and_named(log):
    text = f"{A} 1984. {B}\n"
    file = read(text, "a.md")
    [entry] = file.entries
    assert entry.holder.rewritten(["- One.", *entry.holder.texts[1:]], []) == text.strip()
    assert "a.md:1: left as it is" in log.text


def test_an_item_keeps_its_own_list_when_its_number_grows():
    assert turned(f"9. {B}\n   - Fork.\n10. {A}\n    - Match.\n") == (
        f"9. {A}\n   - Match.\n10. {B}\n    - Fork.\n"
    )


@pytest.mark.parametrize(("name", "margin"), [("a.txt", ""), ("a.md", ""), ("a.md", "> ")])
@pytest.mark.parametrize("width", [40, 72, 100])
def test_hard_wrapped_stories_are_read_whole_and_keep_their_width(stories, name, margin, width):
    def wrapped(story):
        lines = textwrap.wrap(" ".join(story), width - len(margin), break_on_hyphens=False)
        return "".join(f"{margin}{line}\n" for line in lines)

    plain = [story for story in stories[:60] if read(" ".join(story), "a.md").documents == [story]]
    text = "\n".join(map(wrapped, plain))
    assert len(plain) > 50
    assert read(text, name).documents == plain
    assert read(turned(text, name), name).documents == [story[::-1] for story in plain]
    assert max(map(len, turned(text, name).splitlines())) <= width
    for story in plain:
        if not all(line.endswith(".") for line in wrapped(story).splitlines()):
            assert read(wrapped(story), name).documents == [story]


@pytest.mark.parametrize("indent", ["", "    "])
def test_wrapped_paragraphs_need_no_blank_line_between_them(indent):
    stories = [[*STORY, "It was good."], [*STORY[::-1], "That was all for the day."]]
    text = "".join(textwrap.fill(" ".join(x), 29, initial_indent=indent) + "\n" for x in stories)
    assert read(text, "a.txt").documents == stories


def test_filling_starts_no_line_with_a_marker_and_breaks_no_code():
    text = "We ran `a b c d` twice - it\nfailed. Then we had 1 + 2 of\nthem to do.\n"
    assert (
        turned(text) == "Then we had 1 + 2 of them to\ndo. We ran `a b c d` twice -\nit failed.\n"
    )


@pytest.mark.parametrize(
    ("name", "text", "form"),
    [
        ("a.rst", f"{A} {B}", "reStructuredText"),
        ("a.TEX", f"{A} {B}", "LaTeX"),
        ("a.html", f"<p>{A} {B}</p>", "HTML"),
        ("stdin", f"<!DOCTYPE html>\n<p>{A} {B}</p>", "HTML"),
        ("stdin", f"% Notes\n\\documentclass{{article}}\n{A} {B}", "LaTeX"),
        ("a.txt", f"{A} {B}\n\n.. code:: python\n\n    x = 1\n", "reStructuredText"),
    ],
)
def test_markup_that_cannot_be_parsed_is_refused_by_name(name, text, form):
    with pytest.raises(OrdoError, match=f"{name} is {form}; convert it"):
        read(text, name)


def test_reversing_a_real_blog_changes_no_structure(shared_data):
    with tarfile.open(shared_data / "own/blog-18f.tar.gz") as archive:
        posts = [archive.extractfile(x).read().decode() for x in archive if x.name.endswith(".md")]
    pairs = [(post, turned(post)) for post in posts[::10]]
    assert all(structure(before) == structure(after) for before, after in pairs)
    assert sum(before != after for before, after in pairs) > 0.9 * len(pairs)
