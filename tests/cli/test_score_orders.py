import json
import random

import polars as pl
import pytest
from scipy.stats import kendalltau, ttest_rel

import ordo as api


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.tsv").write_text("A.\tB.\tC.\nAlone.\nD.\tE.\n")
    return tmp_path / "gold.tsv"


EXPECTED = {"tau": 2 / 3, "pmr": 50, "first": 100, "last": 50, "abs": 60, "lcs": 80, "dwin1": 100}


def test_two_files_in_different_forms_are_compared(ordo, gold, tmp_path):
    (tmp_path / "mine.txt").write_text("A.\nC.\nB.\n\nAlone.\n\nD.\nE.\n")
    out, err = ordo("score", "orders", tmp_path / "mine.txt", gold, "--json")
    assert {name: json.loads(out)[name] for name in EXPECTED} == pytest.approx(EXPECTED)
    assert "one sentence, which are not scored: 1" in err
    assert ordo("score", "orders", tmp_path / "mine.txt", gold).out.split()[:2] == ["tau", "0.6667"]


def test_indices_score_the_same(ordo, gold, tmp_path):
    (tmp_path / "mine.txt").write_text("0 2 1\r\n0, 1\r\n\r\n", encoding="utf-8-sig")
    out, _ = ordo(
        "score", "orders", tmp_path / "mine.txt", gold, "--indices-into", "gold", "--json"
    )
    assert {name: json.loads(out)[name] for name in EXPECTED} == pytest.approx(EXPECTED)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("A.\tB.\tC.\n", [], "has 1 documents of two or more sentences"),
        ("A.\tB.\tC.\nD.\tF.\n", [], "gold.tsv:3 differ in 'F.'"),
        ("A.\tB.\tB.\tC.\nD.\tE.\n", [], "differ in 'B.'"),
        ("1 2 3\n0 1\n", ["--indices-into", "gold"], "mine.tsv:1: expected each of 0 to 2 once"),
    ],
)
def test_files_that_do_not_match_are_refused(ordo, gold, tmp_path, text, flags, message):
    (tmp_path / "mine.tsv").write_text(text)
    assert message in ordo("score", "orders", tmp_path / "mine.tsv", gold, *flags, status=1).err


def test_the_flags_for_reading_describe_the_gold_file(ordo, write):
    gold = write("gold.csv", "a,b,c,key\nC c.,A a.,B b.,2 0 1\n")
    predicted = write("mine.tsv", "A a.\tB b.\tC c.\n")
    assert "--answer" in ordo("score", "orders", predicted, gold, status=1).err
    flags = ["--columns", "a,b,c", "--header", "--json", "--answer"]
    for answer, tau in {"positions": 1, "order": -1 / 3}.items():
        out, _ = ordo("score", "orders", predicted, gold, *flags, answer)
        assert json.loads(out)["tau"] == pytest.approx(tau)
    assert "answer" in ordo("score", "orders", predicted, gold, *flags, "x", status=1).err


def tau(ordo, *arguments):
    return json.loads(ordo("score", "orders", *arguments, "--json").out)["tau"]


def lines(records):
    return "".join(json.dumps(each) + "\n" for each in records)


@pytest.fixture
def study(write, tmp_path, monkeypatch):
    """Shuffled documents with their answers, and a model's indices into them."""
    monkeypatch.chdir(tmp_path)
    draw, golds, shown, orders = random.Random(0), [], [], []
    for n in range(30):
        golds.append([f"Story {n} has part {part * 3}." for part in "vwxyz"])
        shown.append(draw.sample(golds[-1], 5))
        orders.append(list(map(shown[-1].index, golds[-1])))
    answers = [{"id": f"d{n}", "sentences": shown[n], "answer": orders[n]} for n in range(30)]
    write("answers.jsonl", lines(answers))
    for order in orders[::2]:
        draw.shuffle(order)
    texts = [[x[i] for i in order] for x, order in zip(shown, orders, strict=True)]
    for name, documents in {"gold": golds, "shown": shown, "text": texts}.items():
        write(f"{name}.tsv", "".join("\t".join(each) + "\n" for each in documents))
    write("indices.txt", lines(orders))
    pairs = zip(texts, golds, strict=True)
    taus = [kendalltau(list(map(y.index, x)), range(5)).statistic for x, y in pairs]
    return golds, shown, orders, texts, taus


def test_indices_mean_what_they_are_named(ordo, study, write):
    *_, orders, texts, taus = study
    right = pytest.approx(sum(taus) / 30)
    assert tau(ordo, "text.tsv", "answers.jsonl") == right
    assert tau(ordo, "indices.txt", "answers.jsonl", "--indices-into", "input") == right
    assert tau(ordo, "indices.txt", "gold.tsv", "--indices-into", "shown.tsv") == right
    write("model.jsonl", lines({"id": n, "order": x} for n, x in enumerate(orders)))
    assert tau(ordo, "model.jsonl", "answers.jsonl", "--indices-into", "input") == right
    write("from-1.txt", lines([index + 1 for index in order] for order in orders))
    assert tau(ordo, "from-1.txt", "answers.jsonl", "--indices-into", "input") == right
    write("letters.txt", "".join("".join("ABCDE"[i] for i in x) + "\n" for x in orders))
    assert tau(ordo, "letters.txt", "answers.jsonl") == right
    own = ({"order": orders[n], "sentences": texts[n], "confidence": 1} for n in range(30))
    assert tau(ordo, write("own", lines(own)), "answers.jsonl", "--answer", "order") == right

    as_gold = sum(kendalltau(order, range(5)).statistic for order in orders) / 30
    for gold in ("answers.jsonl", "gold.tsv"):
        assert tau(ordo, "indices.txt", gold, "--indices-into", "gold") == pytest.approx(as_gold)
        assert "--indices-into" in ordo("score", "orders", "indices.txt", gold, status=1).err
    unshuffled = ("score", "orders", "indices.txt", "gold.tsv", "--indices-into", "input")
    assert "in its true order" in ordo(*unshuffled, status=1).err


def test_systems_are_compared_alike_by_the_command_and_in_python(ordo, study):
    golds, shown, orders, _, taus = study
    command = ("score", "orders", "text.tsv", "answers.jsonl", "--against", "gold.tsv")
    found = json.loads(ordo(*command, "--rows", "rows.csv", "--json").out)
    p = ttest_rel(taus, [1] * 30).pvalue
    assert found["against"]["gold.tsv"]["p"] == pytest.approx(p)
    assert found["intervals"]["tau"][0] < found["tau"] < found["intervals"]["tau"][1]
    assert found["signature"] == f"docs:30|nrefs:1|tok:none|ordo:{api.__version__}"
    rows = pl.read_csv("rows.csv").filter(system="text.tsv")
    assert (rows["id"][3], rows["tau"].to_list()) == ("d3", pytest.approx(taus))
    assert f"{p:.3g}" in ordo(*command).out
    assert "would overwrite" in ordo(*command, "--rows", "gold.tsv", status=1).err

    scores = api.score_orders(orders, golds, indices_into=shown, against={"gold": golds})
    assert (scores.means["tau"], scores.intervals) == (found["tau"], found["intervals"])
    other = scores.against["gold"]
    assert (other.difference, other.p) == pytest.approx((found["tau"] - 1, p))


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([[1, 0]], "pass indices_into"),
        ([["A.", "C."]], "differ in 'C.'"),
        (["A. B."], "should be a list"),
        ([], "has 0 items"),
        ([[0.5, None]], "should be an Ordering"),
    ],
)
def test_python_refuses_what_it_cannot_match(predicted, message):
    with pytest.raises(api.OrdoError, match=message):
        api.score_orders(predicted, [["A.", "B."]])


@pytest.mark.parametrize(
    ("key", "answers"),
    [
        ("C A B", "C A B\nB A C\nC B A"),
        ("CAB", "Abe: cab\nBo\t(B)(A)(C)\nCy Lee C > B > A"),
        ("1. R-P-Q", 'name,answer\nAbe,RPQ\nBo,Q,P,R\nCy,"R, Q, P"'),
        ("3 1 2", "7,3,1,2\n8. 213\n9: 3 2 1"),
        ("iii i ii", "iii i ii\nii i iii\nIII II I"),
        ("CAB", '{"labels": ["C", "A", "B"]}\n{"answer": "bac"}\n{"labels": "C B A"}'),
    ],
)
def test_a_class_is_marked_against_one_key(ordo, write, key, answers):
    files = write("class.csv", answers), write("key.txt", key)
    rows = json.loads(ordo("score", "orders", *files, "--json").out)["rows"]
    assert [row["tau"] for row in rows] == pytest.approx([1, -1, 1 / 3])
    if "Abe" in answers:
        assert [row["id"] for row in rows][:2] == ["Abe", "Bo"]
        assert "\nAbe " in ordo("score", "orders", *files).out


def test_a_person_answers_several_questions_on_one_line_or_on_several(ordo, write):
    files = write("class.txt", "Ann,CAB,AB\nBo: B A C\nBo: B A\n"), write("key", "C A B\nB A\n")
    rows = json.loads(ordo("score", "orders", *files, "--json").out)["rows"]
    marks = [(row["id"], row["question"], row["tau"]) for row in rows]
    assert marks == [("Ann", 1, 1), ("Ann", 2, -1), ("Bo", 1, -1), ("Bo", 2, 1)]


@pytest.mark.parametrize(
    "answer", ["C A", "C A A", "A C A B", "C,A,B,C", "Bo: C A D", "Bo: A C A B"]
)
def test_an_answer_that_is_no_order_of_the_labels_is_named_and_scores_0(ordo, write, answer):
    files = write("class.txt", f"C A B\n{answer}\n"), write("key", "C A B\n")
    out, err = ordo("score", "orders", *files, "--json")
    assert "class.txt:2: expected each of A B C" in err
    assert [row["right"] for row in json.loads(out)["totals"]] == [1, 0]


def test_short_sentences_with_their_answer_in_a_last_column_are_no_key(ordo, write):
    gold = write("gold.tsv", "He fell.\tTom ran.\t1 0\nIt broke.\tAnn sat.\t1 0\n")
    mine = write("mine.tsv", "Tom ran.\tHe fell.\nAnn sat.\tIt broke.\n")
    assert tau(ordo, mine, gold, "--answer", "order") == 1


def test_an_exercise_is_marked_by_its_key_or_by_its_lines_in_order(ordo, write, tmp_path):
    text, key = write("text.txt", "Tom ran.\nHe fell.\nHe cried.\n"), tmp_path / "key"
    exercise = ordo("shuffle", text, "--key", key).out
    labelled = {line[0]: line for line in exercise.splitlines()}
    solved = write("solved.txt", "\n".join(map(labelled.get, key.read_text().split()[1:])))
    backwards = write("mine", key.read_text()[3:].strip()[::-1])
    for gold in (key, solved):
        assert (tau(ordo, key, gold), tau(ordo, backwards, gold)) == (1, -1)
    unsolved = write("exercise.txt", exercise)
    assert "give a key" in ordo("score", "orders", key, unsolved, status=1).err


@pytest.mark.parametrize(
    ("name", "top", "form"),
    [
        ("a.jsonl", "", '{{"id": "d{0}", "order": [{1}, {2}, {3}, {4}, {5}]}}'),
        ("a.jsonl", "", '{{"id": {0}, "order": [{1}, {2}, {3}, {4}, {5}]}}'),
        ("a.csv", "ID,answer_0,answer_1,answer_2,answer_3,answer_4\n", "d{},{},{},{},{},{}"),
        ("a.csv", "id,prediction\n", 'd{},"[{}, {}, {}, {}, {}]"'),
        ("a.tsv", "", "d{}\t{} {} {} {} {}"),
        ("a.tsv", "", "{}\t{} {} {} {} {}"),
        ("a.tsv", "", "d{}\t{:e} {:e} {:.1f} {:e} {:e}"),
    ],
)
def test_indices_are_paired_by_their_ids(ordo, study, write, name, top, form):
    _, _, orders, _, taus = study
    rows = [form.format(n, *order) for n, order in enumerate(orders)]
    random.Random(0).shuffle(rows)
    write(name, top + "\n".join(rows))
    found = tau(ordo, name, "answers.jsonl", "--indices-into", "input")
    assert found == pytest.approx(sum(taus) / 30)


def test_an_id_that_the_gold_file_lacks_is_named(ordo, study, write):
    write("a.jsonl", lines({"id": f"d{n + 1}", "order": x} for n, x in enumerate(study[2])))
    command = "score", "orders", "a.jsonl", "answers.jsonl", "--indices-into", "input"
    assert (
        "no prediction for the id 'd0', and one too many for 'd30'" in ordo(*command, status=1).err
    )


def test_documents_are_paired_by_their_sentences(ordo, study, write):
    *_, texts, taus = study
    write("a.jsonl", lines([*texts[::-1], ["One more.", "And another."]]))
    assert tau(ordo, "a.jsonl", "answers.jsonl") == pytest.approx(sum(taus) / 30)


def test_a_prediction_is_scored_and_not_the_answer_beside_it(ordo, study, write):
    golds, shown, orders, _, taus = study
    records = (
        {"sentences": x, "answer": list(map(x.index, gold)), "prediction": order}
        for gold, x, order in zip(golds, shown, orders, strict=True)
    )
    write("a.jsonl", lines(records))
    found = tau(ordo, "a.jsonl", "answers.jsonl", "--indices-into", "input")
    assert found == pytest.approx(sum(taus) / 30)


def test_true_positions_that_moved_with_their_sentences_are_no_prediction(ordo, study, write):
    golds, shown, orders, texts, taus = study
    for name, documents in {"test.jsonl": shown, "ordered.jsonl": texts}.items():
        pairs = zip(documents, golds, strict=True)
        write(name, lines({"sentences": x, "positions": list(map(y.index, x))} for x, y in pairs))
    assert tau(ordo, "ordered.jsonl", "test.jsonl") == pytest.approx(sum(taus) / 30)
    assert tau(ordo, "test.jsonl", "test.jsonl") == 1
    assert "--answer none" in ordo("score", "orders", "ordered.jsonl", "gold.tsv", status=1).err
    assert tau(ordo, "ordered.jsonl", "gold.tsv", "--answer", "none") == pytest.approx(
        sum(taus) / 30
    )
    write(
        "mine.jsonl",
        lines({"sentences": x, "order": y} for x, y in zip(shown, orders, strict=True)),
    )
    assert tau(ordo, "mine.jsonl", "gold.tsv") == pytest.approx(sum(taus) / 30)


def test_python_pairs_a_dict_by_its_keys():
    gold = [["A.", "B."], ["C.", "D."]]
    scores = api.score_orders({"y": ["D.", "C."], "x": gold[0]}, gold, ids=["x", "y"])
    assert scores.rows["tau"].to_list() == [1, -1]
    with pytest.raises(api.OrdoError, match="no prediction for the id 'y'"):
        api.score_orders({"x": gold[0]}, gold, ids=["x", "y"])


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2+3", "@SUM(A1)"])
def test_an_id_stays_text_in_a_spreadsheet(ordo, write, tmp_path, name):
    gold = write("gold.jsonl", lines([{"id": name, "sentences": ["Tom ran.", "He fell."]}]))
    for suffix in ("csv", "parquet"):
        ordo("score", "orders", gold, gold, "--rows", tmp_path / f"rows.{suffix}")
    assert pl.read_csv(tmp_path / "rows.csv")["id"][0] == f"'{name}"
    assert pl.read_parquet(tmp_path / "rows.parquet")["id"][0] == name
