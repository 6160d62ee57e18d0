"""The grammar alone, on lines of text. The sentences are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordo.reading.text import lines_of
from ordo.sentences.documents.exercises.grammar import Exercise, find_exercises

STORY = ["Ada lit the stove.", "She fried an egg.", "She ate it at once."]
ITEMS = "A. {}\nB. {}\nC. {}\n".format(*STORY)
OPENING, CLOSING = "It was dawn.", "Then she left."


def parse(text):
    pieces = list(find_exercises(lines_of(text)))
    lines = [line for x in pieces for line in (x.lines if isinstance(x, Exercise) else x)]
    assert "".join(line.source for line in lines) == text
    return [x for x in pieces if isinstance(x, Exercise) and (x.items or x.fault)]


def sentences(exercise):
    return [item.sentence for item in exercise.items]


LABELS = st.sampled_from(["A B C", "P Q R", "a b c", "1 2 3", "i ii iii", "I II III"]).map(
    str.split
)
MARKERS = ["{}. ", "{}) ", "({}) ", "[{}] ", "{} : ", "{} - ", "{}:\t", "**{}.** ", "**{}**: "]
NUMBERS = ["{}. Arrange the sentences.\n", "Q{}.\n", "### Question {}\n", "**Exercise {}:** "]
OPTIONS = [
    "(a) {} (b) {}\n",
    "A. {}\nB. {}\n",
    "① {}\n② {}\n",
    "Pick the right order.\n1) {}\n2) {}\n",
]


@st.composite
def questions(draw, number):
    """A question's text, and what it says."""
    labels, marker = draw(LABELS), draw(st.sampled_from(MARKERS))
    gap = draw(st.sampled_from(["\n", "\n\n"]))
    is_framed = labels[0].isalpha() and draw(st.booleans())
    items = [marker.format(label) + text for label, text in zip(labels, STORY, strict=True)]
    lines = [f"S1: {OPENING}", *items, f"S6: {CLOSING}"] if is_framed else items
    orders = draw(st.lists(st.permutations(range(3)), min_size=2, max_size=2))
    joint = draw(st.sampled_from([" ", "-", ", "] + [""] * (len(labels[1]) == 1)))
    written = [joint.join(labels[index] for index in order) for order in orders]
    text = draw(st.sampled_from(NUMBERS)).format(number) + gap.join(lines) + gap
    text += draw(st.sampled_from(OPTIONS)).format(*written)
    answer = draw(st.sampled_from([None, orders[1]]))
    text += f"Answer: {written[1]}\n" if answer else ""
    given = ([OPENING], [CLOSING]) if is_framed else ([], [])
    return text, (str(number), labels, *given, list(map(list, orders)), answer and list(answer))


@given(st.tuples(*map(questions, [1, 2, 3, 4])), st.sampled_from(["", "\n"]), st.booleans())
def test_every_question_of_a_bank_is_read_whole(bank, gap, windows):
    text = "Practice paper\n\n" + gap.join(text for text, _ in bank)
    text = text.replace("\n", "\r\n") if windows else text
    exercises = parse(text)
    assert [
        (
            x.number,
            [i.label for i in x.items],
            x.before,
            x.after,
            [o.order for o in x.options],
            x.answer,
        )
        for x in exercises
    ] == [meaning for _, meaning in bank]
    for exercise in exercises:
        assert not exercise.fault
        assert [text[item.marker[1] : item.span[1]] for item in exercise.items] == STORY


@given(
    st.lists(st.sampled_from([*ITEMS.splitlines(), *STORY, *OPTIONS, "", "  1. x", "Q1", "Ans."]))
)
def test_any_lines_come_out_once_and_in_turn(lines):
    parse("\n".join(lines))


@pytest.mark.parametrize(
    "form",
    [
        "Ⓐ {}\nⒷ {}\nⒸ {}",
        "①{}\n②{}\n③{}",
        "(A)\n{}\n\n(B)\n{}\n\n(C)\n{}",
        "- **P:** {}\n- **Q:** {}\n- **R:** {}",
        "**P: {}**\n**Q: {}**\n**R: {}**",
        "Question 3: 1. {}\n2. {}\n3. {}",
        "4. Arrange the sentences.\n   a) {}\n   b) {}\n   c) {}",
        "Arrange the sentences: (I) {} (II) {} (III) {}",
        "Number the sentences in order.\n___ {}\n___ {}\n___ {}",
        "1. {}\n2. {}\n3. {}\n6) Answer: 231",
    ],
)
def test_the_items_are_the_sentences_alone(form):
    assert list(map(sentences, parse(form.format(*STORY)))) == [STORY]


def test_a_wrapped_item_is_one_sentence():
    text = "A. Ada lit the stove, as she did on every cold\nSunday, and\nsat down.\nB. She ate."
    expected = ["Ada lit the stove, as she did on every cold Sunday, and sat down.", "She ate."]
    assert list(map(sentences, parse(text))) == [expected]


@pytest.mark.parametrize(
    ("form", "after"),
    [
        ("S1: {0}\nS6: {1}\n{2}", [CLOSING]),
        ("1. {0}\n{2}6. {1}\n", [CLOSING]),
        ("{0}\n{2}{1}\n(1) BCA (2) CAB\n", [CLOSING]),
        ("9. Put the sentences in order.\n\n{0}\n\n{2}\n① (B) - (A) - (C)\n", []),
    ],
)
def test_given_text_is_told_from_instructions_and_from_the_next_question(form, after):
    question = form.format(OPENING, CLOSING, ITEMS)
    exercises = parse(f"{question}\n{question}")
    assert [(x.before, sentences(x), x.after) for x in exercises] == [([OPENING], STORY, after)] * 2


@pytest.mark.parametrize(
    "answer",
    ["Answer: b", "Ans. (b)", "**Answer:** Option B", "Correct answer: CAB", "Key: b) CAB"],
)
def test_an_answer_names_an_option_or_gives_the_order(answer):
    explanation = "Explanation: She must cook first.\nOnly then can she eat.\n"
    [exercise] = parse(f"{ITEMS}(a) BCA (b) CAB\n(c) None of these\n{answer}\n{explanation}")
    assert (exercise.answer, exercise.fault) == ([2, 0, 1], None)
    assert [option.order for option in exercise.options] == [[1, 2, 0], [2, 0, 1], None]


def test_directions_hold_for_the_questions_below_them():
    odd = f"Directions: Find the sentence that doesn't fit.\n\n1.\n{ITEMS}\n2.\n{ITEMS}Answer: C\n"
    exercises = parse(f"{odd}\n3. Arrange them.\n{ITEMS}")
    assert [(x.asks_odd_one, x.odd_one) for x in exercises] == [
        (True, None),
        (True, 2),
        (False, None),
    ]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{ITEMS}(1) BCA\n\nMy cat is asleep.\n", 6),
        (f"My cat is asleep.\n\nQ1. Arrange them.\n{ITEMS}", 1),
        (
            "Arrange them.\nA. Ada sat.\nB. She ate.\nMy cat sleeps.\nC. She left.\nD. It fell.",
            4,
        ),
        ("P> Ada sat.\nQ> She ate.\nR> She left.\n(a) PQR\n(b) RQP\n", 1),
        ("Q1. Arrange them.\n1. Ada sat.\n2. She ate.\n4. She left.\n", 2),
    ],
)
def test_a_line_that_fits_nothing_is_named(text, line):
    [fault] = [exercise.fault for exercise in parse(text) if exercise.fault]
    assert fault.startswith(f"{line}: `")
    assert "--skip-bad" in fault


@pytest.mark.parametrize(
    "text",
    [
        "A: Hello there.\nB: Good day.\nA: Are you well?\nB: Yes, thanks.\n",
        "We did three things. (1) We sat. (2) We ate. (3) We left.\n",
        "A. Lincoln spoke last.\nB. Wade opened the meeting.\n",
    ],
)
def test_prose_with_labels_in_it_is_no_exercise(text):
    assert list(find_exercises(lines_of(text))) == [lines_of(text)]


def test_a_list_among_paragraphs_asks_nothing():
    prose = "It was dawn. Ada woke.\n\n" * 300
    [exercise] = parse(f"{prose}Do this, in order:\n1. Sit.\n   - Be still.\n2. Eat.\n\n{prose}")
    assert (len(exercise.items), exercise.is_question, exercise.fault) == (2, False, None)


def test_an_essay_with_a_quiz_at_its_end_keeps_its_paragraphs():
    essay = "It was dawn. Ada woke.\n\n" * 5
    [exercise] = parse(f"{essay}Q1. Arrange them.\n{ITEMS}(1) BCA (2) CAB\n")
    assert (sentences(exercise), exercise.before) == (STORY, [])
