import csv
import hashlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest

from ordo.errors import OrdoError
from ordo.sentences.corpora.prepare import prepare_corpus, read_files
from ordo.sentences.corpora.settings import CorpusSettings
from ordo.sentences.corpora.stored import read_documents
from ordo.sentences.documents.settings import ReadingSettings

ROOT = Path(__file__).parents[3]
SHARED = ROOT.parent / "shared/data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")
ONE_EACH = {"valid": 1, "test": 1}


def stories(start, stop):
    return [[f"Day {day} began.", f"Day {day} ended."] for day in range(start, stop)]


def tsv(documents):
    return "".join("\t".join(document) + "\n" for document in documents)


def fill(source, files):
    for name, content in files.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return source


def prepare(source, **settings):
    return prepare_corpus(
        CorpusSettings.parse({"source": "mine", **settings}, "params.yaml"), source
    )


def gold(corpus):
    return {split: [each.gold for each in documents] for split, documents in corpus.splits.items()}


def everything(corpus):
    return sorted(document for documents in gold(corpus).values() for document in documents)


def test_one_file_is_split_in_three_and_stays_so_as_it_grows(tmp_path):
    small = prepare(fill(tmp_path, {"mine.data": tsv(stories(0, 300))}))
    assert everything(small) == sorted(stories(0, 300))
    assert [len(each) for each in small.splits.values()] == pytest.approx([243, 27, 30], abs=15)
    grown = prepare(fill(tmp_path, {"mine.data": tsv(stories(0, 400))}))
    for split, documents in small.splits.items():
        assert grown.splits[split][: len(documents)] == documents


def test_copies_of_a_document_land_in_one_split(tmp_path):
    copies = [[second.upper(), first.replace(" ", "  ")] for first, second in stories(0, 99)]
    corpus = prepare(fill(tmp_path, {"a.tsv": tsv(stories(0, 99) + copies)}))
    for documents in gold(corpus).values():
        days = [document[0].split()[1] for document in documents]
        assert {days.count(day) for day in days} == {2}


def test_the_folds_of_a_cross_validation_test_each_document_once(tmp_path):
    fill(tmp_path, {"a.tsv": tsv(stories(0, 23))})
    corpora = [prepare(tmp_path, valid=3, test={"fold": n, "of": 5}) for n in range(1, 6)]
    tests = [gold(each)["test"] for each in corpora]
    assert sorted(document for test in tests for document in test) == sorted(stories(0, 23))
    assert sorted(map(len, tests)) == [4, 4, 5, 5, 5]
    for corpus in corpora:
        assert (everything(corpus), len(corpus.splits["valid"])) == (sorted(stories(0, 23)), 3)
    assert corpora[1].notes == ["The test split is fold 2 of 5."]


def test_all_that_is_left_out_is_counted_by_reason(tmp_path):
    long, copy = ["A a.", "B b.", "C c."], ["IT SHUT.", "The cafe\u0301 opened."]
    files = {
        "a.tsv": "Stories\n" + tsv([*stories(0, 3), ["Alone."], long, copy, *stories(3, 4)]),
        "b.jsonl": '{"sentences": []}\n{"sentences": ["The café opened.", "It shut."]}\n',
        "c.tsv": tsv([*stories(3, 5), ["Alone."]]),
    }
    names = {"train": "a.tsv", "valid": "b.jsonl", "test": "c.tsv"}
    corpus = prepare(fill(tmp_path, files), **names, max_sentences=2)
    assert gold(corpus)["train"] == stories(0, 3)
    assert corpus.dropped == {
        "train: title row": 1,
        "train: one sentence": 1,
        "train: over 2 sentences": 1,
        "train: also in valid or test": 2,
        "valid: no text": 1,
        "test: one sentence": 1,
    }


def test_a_folder_of_mixed_files_is_pooled_and_the_rest_counted(tmp_path):
    files = {f"texts/{day}.txt": " ".join(story) for day, story in enumerate(stories(0, 4))}
    files |= {"test.tsv": tsv(stories(4, 6)), "train-ride.txt": "\n".join(stories(6, 7)[0])}
    files |= {"empty.txt": "", "README.txt": "Read this. Do.", "cover.png": b"\x89PNG\0"}
    corpus = prepare(fill(tmp_path, files), **ONE_EACH)
    assert everything(corpus) == stories(0, 7)
    assert corpus.dropped == {"files not read": 2, "train: empty file": 1}


@pytest.mark.parametrize(
    "names",
    [
        ["train.tsv", "valid.tsv", "test.tsv"],
        ["Training/a.tsv", "dev/a.tsv", "Test/a.tsv"],
        [f"data/{split}-00000-of-00001.tsv" for split in ("train", "validation", "test")],
    ],
)
def test_files_named_for_the_splits_are_the_splits(tmp_path, names):
    parts = [stories(0, 2), stories(2, 4), stories(4, 6)]
    files = {name: tsv(part) for name, part in zip(names, parts, strict=True)}
    corpus = prepare(fill(tmp_path, files | {"all.tsv": tsv(stories(0, 9))}))
    assert (list(gold(corpus).values()), corpus.dropped) == (parts, {"files not read": 1})


def test_training_takes_the_files_that_no_other_split_names(tmp_path):
    files = {"a.tsv": tsv(stories(0, 2)), "b.tsv": tsv(stories(2, 4)), "c.tsv": tsv(stories(4, 6))}
    corpus = prepare(fill(tmp_path, files), test="b.tsv", valid=1)
    assert gold(corpus)["test"] == stories(2, 4)
    assert (everything(corpus), corpus.dropped) == (stories(0, 6), {})


def test_notes_say_how_each_split_differs_from_the_papers(tmp_path):
    files = {"train.tsv": tsv(stories(0, 5)), "test.tsv": tsv([*stories(5, 7), ["Alone."]])}
    published = {"train": 1200, "valid": 2, "test": 3}
    assert prepare(fill(tmp_path, files), valid=2, published=published).notes == [
        "The train split has 3 documents; the paper's has 1,200.",
        "The valid split is 2 documents held out at random, not the paper's 2.",
        "The test split keeps 2 of the paper's 3 documents.",
    ]
    assert prepare(tmp_path, valid=2, published={"train": 3, "test": 2}).notes == []


def test_a_document_in_both_valid_and_test_is_noted(tmp_path):
    parts = {"train": stories(0, 2), "valid": stories(2, 4), "test": stories(3, 5)}
    corpus = prepare(fill(tmp_path, {f"{name}.tsv": tsv(part) for name, part in parts.items()}))
    assert corpus.notes == ["Documents that are in both valid and test: 1."]


@pytest.mark.parametrize(
    ("text", "settings", "fault"),
    [
        ("One.\nTwo.\n", {}, "no train document of two or more sentences"),
        (
            tsv(stories(0, 3)),
            {"valid": 0.001},
            r"too few documents \(3\) to hold some out for valid",
        ),
        ("", {"test": "b.tsv"}, "has no file b.tsv; it holds a.tsv"),
        ("", {"valid": 1.5}, "valid: should be a file of the source, a count, or a share"),
        ("", {"test": 0}, "test: should be a file of the source, a count, or a share"),
        ("", {"test": {"fold": 6, "of": 5}}, "test: {fold: 1, of: 5}"),
        ("", {"train": "../a.tsv"}, "train: should name a file inside the source"),
        ("", {"published": {"dev": 1}}, "published.dev"),
    ],
)
def test_a_corpus_that_cannot_be_made_says_why(tmp_path, text, settings, fault):
    with pytest.raises(OrdoError, match=fault):
        prepare(fill(tmp_path, {"a.tsv": text}), **settings)


def test_aan_gives_abstracts_without_their_titles(tmp_path):
    text = "".join(f"A title. In two parts\n{' '.join(story)}\n\n" for story in stories(0, 3))
    corpus = prepare(fill(tmp_path, {"acl.txt": text + "Title alone\n"}), form="aan", **ONE_EACH)
    assert (everything(corpus), corpus.dropped) == (stories(0, 3), {"train: no text": 1})


def test_nsf_awards_are_split_by_year_and_cleaned(tmp_path):
    def award(abstract):
        return f"Title       : Abstract: Art\r\nAbstract    :\r\n    {abstract}\r\n".encode(
            "latin-1"
        )

    files = {
        "Part1/awards_1990/awd_1990_00/a9000001.txt": award(
            "Café \x1ain\x1a  \r\n   situ. It works."
        ),
        "Part1/awards_1990/awd_1990_00/a9000002.txt": award("Not Available"),
        "Part1/awards_1990/awd_1990_00/a9000003.txt": b"",
        "Part1/awards_1990/awd_1990_00/links.html": b"<html>",
        "Part3/awards_2000/awd_2000_00/a0000001.txt": award("We drill. We count.\r\n    ***//"),
        "Part3/awards_2003/awd_2003_00/a0300001.txt": award("We dive. We film. *** \\\\"),
    }
    years = {"train": "**/awards_199?", "valid": "**/awards_2000", "test": "**/awards_200[1-3]"}
    corpus = prepare(fill(tmp_path, files), form="nsf", **years)
    assert gold(corpus) == {
        "train": [["Café in situ.", "It works."]],
        "valid": [["We drill.", "We count."]],
        "test": [["We dive.", "We film."]],
    }
    assert corpus.dropped == {"files not read": 1, "train: no text": 2}


@pytest.mark.parametrize("file", ["a{}.txt", "{}"])
def test_the_on_request_layout_follows_its_lists(tmp_path, file):
    lists = {"2013le_papers": "2\n0\n", "2014_papers": "1\n", "2015_papers": "3"}
    files = {f"nips/split/{name}": text for name, text in lists.items()}
    texts = stories(0, 5)
    files |= {f"nips/txt_tokenized/{file.format(i)}": "\n".join(t) for i, t in enumerate(texts)}
    names = {s: f"**/split/{n}" for s, n in zip(["train", "valid", "test"], lists, strict=True)}
    corpus = prepare(fill(tmp_path, files), form="listed", **names)
    assert list(gold(corpus).values()) == [[texts[2], texts[0]], [texts[1]], [texts[3]]]
    with pytest.raises(OrdoError, match="2014_papers:2: 9 is not in"):
        prepare(fill(tmp_path, {"nips/split/2014_papers": "1\n9\n"}), form="listed", **names)


SQUAD = {"data": [{"paragraphs": [{"context": "\ufeffIt rose. It set.", "qas": []}] * 2}]}


@pytest.mark.parametrize(
    ("form", "text", "documents"),
    [
        ("discoeval-position", "2\tC .\tA .\tB .\n0\tD .\tE .\n", ["A . B . C .", "D . E ."]),
        ("discoeval-coherence", "0\tA .\tX .\n1\tA .\tB .\n", ["A . B ."]),
        ("squad", json.dumps(SQUAD), ["It rose. It set."] * 2),
    ],
)
def test_a_public_release_gives_its_true_documents(write, form, text, documents):
    found, _ = read_files([write("a.txt", text)], ReadingSettings(form=form))
    assert [" ".join(each) for each in found] == documents
    assert min(map(len, found)) == 2
    with pytest.raises(OrdoError, match="check its `form`"):
        read_files([write("a.txt", '{"It": "rose."}')], ReadingSettings(form=form))


def test_vist_stories_are_gathered_and_sorted_from_one_long_line(tmp_path):
    def vist(documents):
        annotations = [
            [{"story_id": story[0], "worker_arranged_photo_order": p, "original_text": story[p]}]
            for p in (1, 0)
            for story in documents
        ]
        return json.dumps({"info": "x" * 1_000_001, "annotations": annotations})

    parts = {"train": stories(0, 2), "val": stories(2, 4), "test": stories(4, 6)}
    files = {f"sis/{name}.story-in-sequence.json": vist(part) for name, part in parts.items()}
    assert list(gold(prepare(fill(tmp_path, files))).values()) == list(parts.values())


def test_the_stage_stores_the_splits_and_reports_counts_in_both_places(tmp_path):
    corpus = {"source": "mine", **ONE_EACH, "published": {"train": 9}}
    files = {"params.yaml": json.dumps({"corpora": {"own": corpus}})}
    fill(tmp_path, files | {"data/sources/mine/a.tsv": tsv([*stories(0, 5), ["Alone."]])})
    command = [sys.executable, "-m", "stages.prepare_documents", "own"]
    env = os.environ | {"PYTHONPATH": str(ROOT), "ORDO_LOG": "warning"}
    stage = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    note = "The train split has 3 documents; the paper's has 9."
    assert stage.stderr.splitlines() == ["left out 1 (train: one sentence)", note]
    folder = tmp_path / "data/corpora/own"
    assert json.loads((folder / "counts.json").read_bytes()) == {
        "format": 2,
        "documents": {"train": 3, "valid": 1, "test": 1},
        "dropped": {"train: one sentence": 1},
        "notes": [note],
        "parts": {},
    }
    stored = [d.gold for split in ("train", "valid", "test") for d in read_documents(folder, split)]
    assert sorted(stored) == stories(0, 5)


@needs_shared
def test_nips_is_its_three_files():
    names = {"train": "train.lower", "valid": "val.lower", "test": "test.lower"}
    found = gold(prepare(SHARED / "mirror/nips", **names))
    assert [len(documents) for documents in found.values()] == [2427, 408, 377]
    for split, name in names.items():
        rows = (SHARED / "mirror/nips" / name).read_text(encoding="utf-8").splitlines()
        assert [" <eos> ".join(each) for each in found[split]] == [row.strip() for row in rows]


@needs_shared
def test_roc_small_is_what_the_csv_module_reads_and_its_split_never_moves():
    found = gold(prepare(SHARED / "mirror/roc", train="valid.tsv", valid=816, test="test.tsv"))
    assert [len(documents) for documents in found.values()] == [9000, 816, 9816]
    with (SHARED / "mirror/roc/test.tsv").open(encoding="utf-8", newline="") as file:
        assert found["test"] == [[s.strip() for s in row] for row in csv.reader(file, "excel-tab")]
    # Reported scores rest on this very split.
    assert hashlib.sha256(tsv(found["valid"]).encode()).hexdigest()[:16] == "3fb185845340c27e"


@needs_shared
def test_samples_of_the_raw_releases_are_read():
    awards, dropped = read_files(
        sorted((SHARED / "formats/nsf").iterdir()), ReadingSettings(form="nsf")
    )
    assert ([len(award) for award in awards], dropped) == ([4, 1, 5], {"no text": 1})
    assert "a sonar system and in situ observations" in awards[2][3]
    for name, sizes in {
        "formats/rocstories.csv": [5],
        "formats/vist-sis.json": [1, 1],
        "mirror/sind/dev.tsv": [5] * 4990,
    }.items():
        assert list(map(len, read_files([SHARED / name], ReadingSettings())[0])) == sizes


def test_a_folder_that_hugging_face_saved_is_a_corpus_with_its_splits(tmp_path):
    def arrow(documents):
        table = pa.table({"sentences": documents})
        with pa.ipc.new_stream(data := io.BytesIO(), table.schema) as writer:
            writer.write_table(table)
        return data.getvalue()

    shards = {"train": [stories(0, 4), stories(4, 8)], "validation": [stories(8, 9)]}
    shards["test"] = [stories(9, 11)]
    files = {"dataset_dict.json": json.dumps({"splits": list(shards)})}
    for split, parts in shards.items():
        named = {f"data-{n:05}-of-{len(parts):05}.arrow": part for n, part in enumerate(parts)}
        files |= {f"{split}/{name}": arrow(part) for name, part in named.items()}
        files[f"{split}/state.json"] = json.dumps({"_data_files": [{"filename": x} for x in named]})
        files[f"{split}/dataset_info.json"] = '{"description": "Days. And nights."}'
        files[f"{split}/cache-0a1b.arrow"] = arrow(stories(20, 22))
    corpus = prepare(fill(tmp_path, files))
    assert gold(corpus) == {"train": stories(0, 8), "valid": stories(8, 9), "test": stories(9, 11)}
    assert corpus.dropped == {}
