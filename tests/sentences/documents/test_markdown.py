import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.sentences.documents.test_readers import read

ROOT = Path(__file__).parents[3]
SENTENCES = [
    "It rained all day.",
    "We read *one book. Then another* in bed.",
    "[It was long. It was dull.](https://example.org/a.B)",
    "She ran `a. B` twice.",
    "**Nobody came to the door that day. Nobody rang.**",
    "He saw <b>a cat. A dog</b> too.",
    "They used [the map. The old one][map] again.",
    "Zoë paid 3 &amp; left.[^1]",
    "_It was late._",
]
CONTAINERS = ["{}", "> {}", "- {}", "1. > {}", "- [ ] {}", "> [!NOTE]\n> {}"]
OTHERS = [
    "# One. Two.",
    "```\nOne. Two.\n\nThree. Four.\n```",
    "| A | B |\n|---|---|\n| One. Two. | Three. |",
    "<div>\nOne. Two.\n</div>",
    "$$\nOne. Two.\n$$",
]


@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=4),
            *map(st.sampled_from, (CONTAINERS, [" ", "  ", "\n", "  \n", "\\\n"], OTHERS)),
        ),
        min_size=2,
        max_size=3,
    ),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
)
def test_only_whole_sentences_of_prose_move(parts, ending, mark):
    def page(step):
        blocks = ["---\ntitle: One. Two.\n---", "[map]: https://example.org"]
        for sentences, container, gap, other in parts:
            margin = "> " if container.startswith(">") else ""
            blocks += (
                container.format(gap.replace("\n", f"\n{margin}").join(sentences[::step])),
                other,
            )
        return mark + "\n\n".join(blocks).replace("\n", ending)

    file = read(page(1), "a.md")
    assert list(map(len, file.documents)) == [len(sentences) for sentences, *_ in parts]
    assert file.format([range(len(each))[::-1] for each in file.documents]) == page(-1)


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda x: x.name
)
def test_shuffling_ordos_own_docs_keeps_their_structure_and_markup(path):
    def parts(text):
        tokens = MarkdownIt("commonmark").enable("table").parse(text)
        blocks = [(x.type, x.content if x.type != "inline" else sorted(x.content)) for x in tokens]
        marks = (x for t in tokens for x in t.children or [] if x.type not in ("text", "softbreak"))
        inline = Counter((x.type, x.content, str(x.attrs)) for x in marks)
        return [(kind, [x for x in content if x.strip()]) for kind, content in blocks], inline

    text = path.read_bytes().decode()
    file, draws = read(text, path.name), random.Random(0)
    assert file.format([range(len(each)) for each in file.documents]) == text
    shuffled = file.format([draws.sample(range(len(x)), len(x)) for x in file.documents])
    assert shuffled != text
    assert parts(shuffled) == parts(text)
    assert sorted(shuffled.split()) == sorted(text.split())


def test_a_model_reads_no_markup_and_what_leads_in_or_out_stays():
    file = read("**Note.** See [it](a.md). Use `b`. Then run:\n\n    c\n", "a.md")
    assert file.documents == [["See it.", "Use b."]]
    assert file.format([[1, 0]]) == "**Note.** Use `b`. See [it](a.md). Then run:\n\n    c\n"


def test_stray_marks_are_not_made_to_pair_up():
    assert read("It costs 5* now. He gave it *a try.\n", "a.md").documents == []


def test_a_file_that_is_one_list_is_ordered_as_a_list():
    form = "---\r\na: 1\r\n---\r\n# Tea\r\n\r\nDo this:\r\n\r\n1. {}\r\n2. {}\r\n"
    items = "Pour it. Wait.\r\n   Drink.", "Boil it."
    assert read(form.format(*items), "a.md").format([[1, 0]]) == form.format(*items[::-1])
    assert len(read(form.format(*items), "a.md", form="prose").documents) == 2
