"""Streams, bad records and resuming, with stand-ins that put things in alphabetical order."""

import gc
import gzip
import io
import json
import os
from queue import Queue
from threading import Thread
from types import SimpleNamespace

import polars as pl
import pytest

from ordo.cli.main import main
from ordo.cli.orderers import LazyOrderer
from ordo.sentences.documents.entries import Entry
from ordo.sentences.orderings.decode import Ordering


def story(n):
    return [f"Zoe ate pie {n}.", f"Ann baked pie {n}."]


FORMS = {
    "a.jsonl": ("", lambda n, x: json.dumps({"id": n, "sentences": x}) + "\n"),
    "a.tsv": ("", lambda n, x: "\t".join(x) + "\n"),
    "a.csv": ("id,sentence1,sentence2\n", lambda n, x: f'{n},"{x[0][:-1]}, too.",{x[1]}\n'),
    "a.txt": ("", lambda n, x: " <eos> ".join(x) + "\n"),
    "prose.txt": ("", lambda n, x: " ".join(x) + "\n"),
    "lines.txt": ("", lambda n, x: "\n".join(x) + "\n\n"),
}


def lines(name, count):
    head, write = FORMS[name]
    return [head * (n == 0) + write(n, story(n)) for n in range(count)]


class Alphabet:
    """Its confidence is its batch's size, so that other batches give other bytes."""

    def __init__(self):
        self.asked, self.lives = 0, float("inf")

    def order_batch(self, documents, *_):
        self.asked += len(documents)
        if self.asked > self.lives:
            raise KeyboardInterrupt
        orders = [sorted(range(len(each)), key=each.__getitem__) for each in documents]
        return [
            Ordering(sorted(x), y, len(documents), [])
            for x, y in zip(documents, orders, strict=True)
        ]

    def insert(self, sentence, sentences):
        return self.order_batch([[*sentences, sentence]])[0]


@pytest.fixture(autouse=True)
def orderer(monkeypatch, write):
    monkeypatch.setattr(LazyOrderer, "parts", SimpleNamespace(files=[write("weights", "1")]))
    monkeypatch.setattr(LazyOrderer, "orderer", stand_in := Alphabet())
    return stand_in


@pytest.fixture
def converse(monkeypatch):
    """Write each text to an open pipe, and wait for an answer before the next."""

    def run(texts, *arguments):
        (read, written), answers, heard = os.pipe(), Queue(), []

        def talk():
            with os.fdopen(written, "wb", buffering=0) as pipe:
                for text in texts:
                    pipe.write(text.encode())
                    heard.append(answers.get(timeout=60))

        out = SimpleNamespace(write=lambda text: text and answers.put(text), flush=lambda: None)
        with monkeypatch.context() as patch, os.fdopen(read) as stdin:
            patch.setattr("ordo.reading.pipes.OPENING_SECONDS", 0.01)
            patch.setattr("sys.argv", ["ordo", *arguments])
            patch.setattr("sys.stdin", stdin)
            patch.setattr("sys.stdout", out)
            (thread := Thread(target=talk)).start()
            with pytest.raises(SystemExit, match="0"):
                main()
            thread.join()
        return heard

    return run


@pytest.mark.parametrize("name", FORMS)
def test_an_open_pipe_gets_each_answer_before_it_writes_the_next(converse, name):
    heard = converse(lines(name, 3), "order", "-", "--json")
    assert [json.loads(each)["sentences"][0] for each in heard] == [story(n)[1] for n in range(3)]


def test_an_answer_in_the_pipes_own_form_ends_its_line(converse):
    heard = converse(lines("a.jsonl", 2), "insert", "Zoe slept.", "-")
    assert heard == [FORMS["a.jsonl"][1](n, [*story(n), "Zoe slept."]) for n in range(2)]


@pytest.mark.parametrize("form", ["array", "gzip", "lines"])
def test_a_pipe_longer_than_its_opening_is_read_to_its_end(ordo, monkeypatch, tmp_path, form):
    monkeypatch.setattr("ordo.reading.pipes.OPENING_BYTES", 1)
    records = [{"id": n, "sentences": story(n)} for n in range(1000)]
    data = json.dumps(records, indent=1) if form == "array" else "".join(lines("a.jsonl", 1000))
    os.mkfifo(pipe := tmp_path / "pipe")
    packed = gzip.compress(data.encode()) if form == "gzip" else data.encode()
    Thread(target=pipe.write_bytes, args=[packed], daemon=True).start()
    out = ordo("order", pipe, "--json").out
    assert [json.loads(each)["id"] for each in out.splitlines()] == list(range(1000))


BAD = [
    ("a.jsonl", b'{"sentences": ["Cut\n'),
    ("a.jsonl", b'{"id": 1, "sentences": [1, 2]}\n'),
    ("a.jsonl", b'{"other": 1}\n'),
    ("a.jsonl", json.dumps({"id": 1, "sentences": ["Hi."] * 501}).encode() + b"\n"),
    ("a.jsonl", b"x" * 2_100_000 + b"\n"),
    ("a.tsv", b"A \0 byte.\tIn a row.\n"),
    ("a.csv", b'1,"Never closed.,Two.\n'),
    ("a.csv", b"1,One.,Two.,Three.\n"),
    ("a.txt", b"Hi. <eos> " * 501 + b"\n"),
]


@pytest.mark.parametrize("at", [3, 250])
@pytest.mark.parametrize(("name", "bad"), BAD, ids=range(len(BAD)))
def test_a_bad_record_loses_no_other_answer(ordo, write, name, bad, at):
    good = [each.encode() for each in lines(name, 260)]
    expected = ordo("order", write(name, b"".join(good))).out.splitlines()
    path, line = write(name, b"".join([*good[:at], bad, *good[at:]])), at + 1 + (name == "a.csv")
    out, err = ordo("order", path, status=1)
    assert out.splitlines() == expected[: line - 1]
    assert err.startswith(f"error: {path}:{line}: ")
    out, skipped = ordo("order", path, "--skip-bad")
    assert out.splitlines() == expected
    assert skipped == err.replace("error", "skipped", 1) + "Skipped 1 bad record.\n"


def test_a_broken_first_line_and_a_pin_out_of_range_are_skipped(ordo):
    text = '{"sentences": ["Cut"\n["Alone."]\n' + "".join(lines("a.jsonl", 2))
    out, err = ordo("order", "-", "--skip-bad", "--json", "--last", 1, stdin=text)
    assert [json.loads(each)["line"] for each in out.splitlines()] == [3, 4]
    assert [each.split(": ")[1] for each in err.splitlines()[:-1]] == ["stdin:1", "stdin:2"]


def table(count):
    return pl.DataFrame({"id": range(count), "sentences": list(map(story, range(count)))})


def parquet(count):
    table(count).write_parquet(data := io.BytesIO())
    return data.getvalue()


WHOLE = {name: "".join(lines(name, 70)) for name in FORMS} | {
    "a.parquet": parquet(70),
    "a.json": table(70).write_json(),
    "a.md": "# Pies\n\n" + "\n".join(lines("prose.txt", 70)),
    "rows.csv": table(70).explode("sentences").rename({"sentences": "sentence"}).write_csv(),
}


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("name", WHOLE)
def test_a_killed_run_resumes_to_the_same_bytes(ordo, write, orderer, tmp_path, name, flags):
    command, out = ["order", write(name, WHOLE[name]), "--skip-bad", *flags], tmp_path / "to/out"
    expected = ordo(*command).out
    orderer.asked, orderer.lives = 0, 30
    ordo(*command, "--output", out, status=130)
    assert not out.exists()
    with out.with_suffix(".partial").open("a") as partial:
        partial.write("half an ans")
    orderer.asked, orderer.lives = 0, 50
    assert ordo(*command, "--output", out).out == ""
    assert out.read_bytes().decode() == expected
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ("a.jsonl", "different input"),
        ("weights", "different model"),
        ("--json", "different set of flags"),
        ("out.partial", "was changed"),
        ("out.progress", "no sound out.progress"),
    ],
)
def test_a_run_does_not_resume_another(ordo, write, orderer, tmp_path, changed, said):
    command = ["order", write("a.jsonl", WHOLE["a.jsonl"]), "--output", tmp_path / "out"]
    orderer.lives = 30
    ordo(*command, status=130)
    if changed.startswith("--"):
        command.append(changed)
    else:
        write(changed, WHOLE["a.jsonl"].replace("pie 69", "tart"))
    before = (tmp_path / "out.partial").read_bytes()
    assert said in ordo(*command, status=1).err
    assert (tmp_path / "out.partial").read_bytes() == before
    assert not (tmp_path / "out").exists()


def test_skip_bad_takes_a_stopped_run_past_its_bad_record(ordo, tmp_path):
    text = WHOLE["a.jsonl"].replace('{"id": 30', "{", 1)
    command = ["order", "-", "--json", "--output", tmp_path / "out"]
    ordo(*command, stdin=text, status=1)
    assert "after 24 answers" in ordo(*command, "--skip-bad", stdin=text).err
    assert (tmp_path / "out").read_text() == ordo(*command[:3], "--skip-bad", stdin=text).out


def test_two_runs_do_not_write_one_file(ordo, tmp_path):
    from ordo.cli.outputs import open_output

    with open_output(tmp_path / "out", {}):
        err = ordo("order", "-", "--output", tmp_path / "out", stdin=WHOLE["a.tsv"], status=1).err
    assert "another run is writing" in err


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "lines.txt", "a.parquet"])
def test_a_stream_has_no_size_limit_and_holds_few_documents(
    ordo, write, orderer, monkeypatch, name
):
    def count_entries():
        return sum(type(item) is Entry for item in gc.get_objects())

    def order_batch(documents, *pins):
        if orderer.asked < 1200 <= orderer.asked + len(documents):
            held.append(count_entries() - left_by_other_tests)
        return Alphabet.order_batch(orderer, documents, *pins)

    gc.collect()
    left_by_other_tests = count_entries()
    held = []
    orderer.order_batch = order_batch
    monkeypatch.setattr("ordo.reading.text.MAX_BYTES", 1000)
    path = write(name, parquet(1500) if name == "a.parquet" else "".join(lines(name, 1500)))
    assert len(ordo("order", path, "--json").out.splitlines()) == 1500
    assert 128 <= held[0] <= 300


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_a_terminal_shows_a_bar_with_a_rate(write, monkeypatch, name):
    monkeypatch.setattr("sys.argv", ["ordo", "order", str(write(name, WHOLE[name]))])
    monkeypatch.setattr("sys.stderr", terminal := io.StringIO())
    terminal.isatty = lambda: True
    with pytest.raises(SystemExit, match="0"):
        main()
    assert "| 24/70 [" in terminal.getvalue()
    assert " lines/s" in terminal.getvalue()


def test_an_array_whose_records_are_all_skipped_is_still_json(ordo, write):
    out, err = ordo("order", write("a.json", WHOLE["a.json"]), "--last", 5, "--skip-bad")
    assert json.loads(out) == []
    assert err.endswith("Skipped 70 bad records.\n")
