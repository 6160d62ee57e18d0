import pytest

from ordo.concepts.sets.readers import read_concept_file
from ordo.errors import OrdoError

SETS = [["otter", "river", "swim"], ["clock", "tower", "chime"]]
TERMS = [["brisk"], ["give up"], ["ladle"]]
CARDS = [
    ("brisk", "very quick"),
    ("give up", "to stop trying"),
    ("ladle", "a deep spoon, for soup"),
]


def concepts(path, **options):
    return [row.concepts for row in read_concept_file(path, **options)]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.md", "# Our words\n\n## Unit 1\n{}\n\n---\n\n## Unit 2\n{}\n"),
        ("a.md", "**Unit 1**\n\n- [ ] {}\n\n**Unit 2:** {}\n"),
        ("a.md", "| Unit | Vocabulary |\n|---|---|\n| Unit 1 | {} |\n| Unit 2 | {} |\n"),
        ("a.txt", "Spelling\n========\nUse these:\n• {}\n• {}\n"),
        ("a.txt", "Spring term\n\nWeek 1\n{}\nWeek 2\n{}\n"),
        ("a.txt", "a) Animals: {}\nb) Monday - {}\n"),
        ("a.txt", "Animals\t{}\nTowns\t{}\n"),
        ("a.csv", "Week 1: {}\nWeek 2: {}\n"),
        ("a.md", "---\ntitle: Words\ntags: [a, b]\n---\n- {}\n- {}\n"),
        ("a.txt", "Name: ________\n{}\n{}\n"),
        ("a.txt", "Spring term,,\n{}\n{}\n"),
        ("a.csv", "Week 1,{}\nWeek 2,{}\n"),
        ("a.csv", 'Week,Words\nWeek 1,"{}"\nWeek 2,"{}"\n'),
    ],
)
def test_headings_bullets_and_labels_are_no_words(write, name, form):
    assert concepts(write(name, form.format(*map(", ".join, SETS)))) == SETS


@pytest.mark.parametrize("line", ["otter, river, and swim", "otter / river / swim"])
def test_what_joins_the_words_of_a_line_is_no_word(write, line):
    assert concepts(write("a.txt", line)) == SETS[:1]


def test_bold_and_parts_of_speech_are_no_part_of_a_word(write):
    assert concepts(write("a.md", "- **otter** (n.), river (n.), *swim* (v.)\n")) == SETS[:1]


@pytest.mark.parametrize(
    ("name", "top", "form"),
    [
        ("a.txt", "", "{}\t{}\n"),
        ("a.txt", "", "{1}\t{0}\n"),
        ("a.txt", "", "{} - {}\n"),
        ("a.txt", "Unit 4\n", "1. {}: {}\n"),
        ("a.csv", "", '{},"{}"\n'),
        ("a.csv", "Term,Definition\n", '{},"{}"\n'),
        ("a.md", "| Word | Meaning |\n|---|---|\n", "| **{}** | {} |\n"),
        ("a.txt", "#separator:tab\n#html:true\n#tags column:3\n", "<b>{}</b>&nbsp;\t{}\tunit4\n"),
        ("a.txt", "#separator:pipe\n#guid column:1\n#deck column:2\n", "x9|English|{}|{}\n"),
    ],
)
def test_a_flash_card_gives_its_term(write, name, top, form):
    assert concepts(write(name, top + "".join(form.format(*card) for card in CARDS))) == TERMS


@pytest.mark.parametrize("mark", ["\t", " - ", ",", " = "])
def test_a_column_is_chosen_by_its_number(write, mark):
    file = write("a.txt", f"nutria{mark}otter\nreloj{mark}clock\n")
    assert concepts(file, columns=["1"]) == [["nutria"], ["reloj"]]
    assert concepts(file, columns=["2"]) == [["otter"], ["clock"]]
    with pytest.raises(OrdoError, match=r"a\.txt:1: nothing in column 3"):
        concepts(file, columns=["3"])


@pytest.mark.parametrize(
    "line",
    [
        "Write a sentence for each of these.",
        "to stop trying",
        "nutria - otter",
        "brisk,very quick;hue,a colour",
    ],
)
def test_a_line_that_fits_nothing_is_refused_with_the_flags_that_settle_it(write, line):
    with pytest.raises(OrdoError, match=r"a\.txt:4: .*--columns.*--skip-bad"):
        concepts(write("a.txt", "otter, river\nclock, tower\nsun, moon\n" + line))


def test_a_heading_that_is_a_guess_is_named_and_can_be_made_a_set(write, log):
    file = write("a.txt", "Priya plant\notter, river\nclock, tower\n")
    assert len(concepts(file)) == 2
    assert "a.txt:1: `Priya plant` is read as a heading; if not, pass --no-header" in log.text
    assert concepts(file, header=False)[0] == ["Priya", "plant"]
