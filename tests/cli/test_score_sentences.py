import json

import polars as pl
import pytest
import sacrebleu
from scipy.stats import ttest_rel

import ordo as api

SETS = ["fox jump fence", "cook stir soup", "rain fall roof"]
FIRST = ["A fox jumps over the fence.", "The cook stirs a hot soup.", "Rain falls on the roof."]
SECOND = ["By the fence, one fox jumped.", "To stir soup, you need a cook.", ""]
OWN = [{"concepts": x.split()[::-1], "sentence": y} for x, y in zip(SETS, FIRST, strict=True)]


@pytest.fixture
def score(ordo, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"sets": SETS, "first": FIRST, "second": SECOND}.items():
        write(name, "\n".join(lines) + "\n")

    def score(flags, status=0):
        out, err = ordo("score", "sentences", *flags.split(), "--no-java", "--json", status=status)
        return err if status else json.loads(out)

    return score


def lines(records):
    return "".join(json.dumps(each) + "\n" for each in records)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("out", lines(OWN)),
        ("out.json", json.dumps(FIRST)),
        ("out.csv", "id,prediction\n" + "".join(f"1,{x}\n" for x in FIRST)),
    ],
)
def test_predictions_may_be_records(score, write, name, text):
    write(name, text)
    assert score(f"{name} --concepts sets --references first")["bleu4"] == pytest.approx(100)


def test_predictions_for_other_sets_are_refused(score, write):
    write("out", lines(OWN[::-1]))
    assert "out:1 is for `roof" in score("out --concepts sets --references first", 1)


@pytest.mark.parametrize("sets", ["sets", "sets.jsonl"])
def test_every_file_of_references_counts(score, write, sets):
    write("sets.jsonl", lines(OWN))
    write("mixed", "\n".join([FIRST[0], SECOND[1], FIRST[2]]))
    command = f"mixed --concepts {sets} --references first --references"
    found = score(f"{command} second")
    assert found["bleu4"] == pytest.approx(100)
    signature = f"sets:3|nrefs:1-2|refs:5|case:mixed|tok:spacy-en|ordo:{api.__version__}"
    assert found["signature"] == signature
    write("short", FIRST[0])
    assert "short has 1" in score(f"{command} short", 1)


def test_systems_are_compared_alike_by_the_command_and_in_python(score, write):
    records = [
        {"id": f"s{n}", "concepts": x, "references": [] if n else [y], "target": y if n else "No."}
        for n, (x, y) in enumerate(zip(SETS, FIRST, strict=True))
    ]
    write("sets.jsonl", lines(records))
    found = score("first --concepts sets.jsonl --against second --rows rows.parquet")
    rows, other = pl.read_parquet("rows.parquet"), found["against"]["second"]
    assert rows["id"].to_list() == ["s0", "s1", "s2"] * 2
    assert rows["coverage"].to_list() == [100] * 5 + [0]
    assert found["intervals"]["bleu4"] == pytest.approx([100, 100])
    assert other["p"] == pytest.approx(ttest_rel(rows["cider"][:3], rows["cider"][3:]).pvalue)
    assert other["difference"] == pytest.approx(found["cider"] - other["cider"])
    scores = api.score_sentences(FIRST, SETS, FIRST, against={"x": SECOND})
    assert scores.means == {name: found[name] for name in scores.means}
    assert scores.against["x"].p == other["p"]


@pytest.mark.parametrize(
    ("concepts", "sentence", "other", "tokeniser"),
    [
        ("пёс ловит мяч", "Наш пёс ловит мяч в парке.", "Два кота спят дома.", "spacy-en"),
        ("कुत्ता गेंद", "कुत्ता बाग में गेंद पकड़ता है।", "बिल्ली घर पर सोती थी।", "spacy-en"),
        ("كلب كرة", "كلب صغير يمسك كرة حمراء.", "قطة تنام على السرير.", "spacy-en"),
        ("狗 公园", "小狗在公园里追球。", "猫咪喜欢睡觉。", "zh"),
        ("犬 ボール", "犬がボールを追いかける。", "猫はよく眠ります。", "char"),
        ("หมา ลูกบอล", "หมาวิ่งไล่ลูกบอล", "ฝนเย็น", "char"),
    ],
)
def test_any_script_scores_100_against_itself_and_0_against_other_words(
    concepts, sentence, other, tokeniser
):
    scores = api.score_sentences([sentence], [concepts], [sentence], against={"other": [other]})
    for name in ("bleu4", "rouge2", "rougeL", "coverage"):
        assert (scores.means[name], scores.against["other"].means[name]) == pytest.approx((100, 0))
    assert f"tok:{tokeniser}|" in scores.signature


def test_chinese_bleu_is_sacrebleus():
    ours = ["小狗在公园里追一个球。", "他有3只cats和两只狗。"]
    theirs = ["小狗在公园里追球。", "他有3只cats。"]
    expected = sacrebleu.corpus_bleu(ours, [theirs], tokenize="zh").score
    assert api.score_sentences(ours, ["狗", "他"], theirs).means["bleu4"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "top", "form"),
    [
        ("out.jsonl", "", '{{"id": "s{}", "prediction": "{}"}}\n'),
        ("out.csv", "id,prediction\n", "s{},{}\n"),
        ("out.txt", "", "s{}\t{}\n"),
        ("out.txt", "", "{}\t{}\n"),
    ],
)
def test_predictions_are_paired_by_their_ids(score, write, name, top, form):
    write("sets.jsonl", lines({"id": f"s{n}"} | record for n, record in enumerate(OWN)))
    write(name, top + "".join(form.format(n, FIRST[n]) for n in (2, 0, 1)))
    assert score(f"{name} --concepts sets.jsonl")["bleu4"] == pytest.approx(100)
    write(name, top + "".join(form.format(f"x{n}", FIRST[n]) for n in range(3)))
    assert "no prediction for the id 's0'" in score(f"{name} --concepts sets.jsonl", 1)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("out.tsv", "{concepts}\t{sentence}"),
        ("out.txt", "{n}\t{concepts}\t{sentence}\t-0.25"),
        ("out.csv", "{concepts},{sentence}"),
        ("out.csv", '"{sentence}"'),
        ("out.csv", "{sentence}"),
        ("out.txt", "{concepts} = {sentence}"),
        ("out.txt", "{n}. {concepts}: {sentence}"),
        ("out.txt", "<pad> {sentence}</s><pad>"),
        ("out.txt", "[CLS] {sentence} [SEP]"),
        ("out.txt", "{sentence}<|endoftext|>"),
    ],
)
def test_only_the_sentence_of_a_line_is_scored(score, write, name, form):
    rows = [form.format(n=n + 1, concepts=SETS[n], sentence=FIRST[n]) for n in range(3)]
    write(name, "\n".join(rows))
    found = score(f"{name} --concepts sets --references first")
    assert (found["bleu4"], found["rougeL"]) == pytest.approx((100, 100))


def test_columns_that_leave_the_prediction_in_doubt_are_refused(score, write):
    write("two", "".join(f"{x}\t{x}\n" for x in FIRST))
    assert "which column" in score("two --references first", 1)
    write("others", "".join(f"{x}\t{y}\n" for x, y in zip(SETS[::-1], FIRST, strict=True)))
    assert "others:1 is for `rain" in score("others --concepts sets --references first", 1)


def test_python_removes_special_tokens_and_names_them(log):
    scores = api.score_sentences([f"<s>{text}</s>" for text in FIRST], SETS, FIRST)
    assert scores.means["bleu4"] == pytest.approx(100)
    assert "<s> </s>" in log.text


@pytest.mark.parametrize("name", ["13a", "intl", "char", "none"])
def test_without_concepts_bleu_is_sacrebleus_with_its_tokeniser(score, write, name):
    ours = ["A fox jumps over the dog's fence.", "The cook stirs a (hot) soup…", FIRST[2]]
    write("ours", "\n".join(ours))
    found = score(f"ours --references first --tokenize {name}")
    assert found["bleu4"] == pytest.approx(
        sacrebleu.corpus_bleu(ours, [FIRST], tokenize=name).score
    )
    assert f"|tok:{name}|" in found["signature"]
    assert found["coverage"] is found["tau"] is None
    means = api.score_sentences(ours, references=FIRST, tokenize=name).means
    assert means == {metric: found[metric] for metric in means}


def test_an_unknown_tokeniser_and_missing_references_are_named(score):
    assert "choose none, zh, 13a" in score("first --references first --tokenize moses", 1)
    assert "give --references" in score("first", 1)
