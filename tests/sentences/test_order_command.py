import json
import pickle
import shutil
from operator import length_hint

import pytest

from ordo import Orderer, OrdoError

pytestmark = pytest.mark.xdist_group("sentences")

STORY = ['She said, "yes".', "Mary baked a pie. 🥧", "Tom asked for a slice.", "Il l'a mangée."]


@pytest.fixture
def model(track):
    return track.run("crossread").export


@pytest.fixture
def expected(model):
    return Orderer.load(model).order(STORY)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("story.tsv", lambda story: "\t".join(story) + "\nAlone.\n"),
        ("story.txt", lambda story: "\n".join(story) + "\n\nAlone.\n"),
        (
            "story.jsonl",
            lambda story: json.dumps({"id": 7, "sentences": story}, ensure_ascii=False) + "\n",
        ),
    ],
)
def test_a_file_is_printed_in_its_own_form(ordo, model, expected, tmp_path, name, form):
    assert expected.sentences != STORY
    (tmp_path / name).write_text(form(STORY), encoding="utf-8")
    assert ordo("order", tmp_path / name, "--model", model).out == form(expected.sentences)


def test_json_has_the_order_the_sentences_and_the_confidence(ordo, model, expected):
    out, _ = ordo("order", "-", "--model", model, "--json", stdin="\n".join(STORY))
    keys = ("order", "sentences", "confidence")
    assert json.loads(out) == {key: getattr(expected, key) for key in keys} | {"line": 1}


def test_explain_shows_the_pairs_as_they_are_ordered(ordo, model, expected):
    out, _ = ordo("order", "-", "--model", model, "--explain", stdin="\n".join(STORY))
    first, *rest = expected.order
    row = ["1", "-", *(f"{expected.probabilities[first][other]:.2f}" for other in rest)]
    assert row in [line.split() for line in out.splitlines()]
    assert f"4. {expected.sentences[3]}" in out
    assert out.count(" before ") == 1 + len(expected.doubtful_pairs())


def test_a_stream_is_lazy_and_a_fault_names_its_document(model, expected):
    orderer, documents = Orderer.load(model, device="cpu"), iter([STORY] * 4 + [[], STORY])
    stream = orderer.order_stream(documents, batch_size=3)
    assert next(stream).order == expected.order
    assert length_hint(documents) == 3
    assert [next(stream).order for _ in range(3)] == [expected.order] * 3
    with pytest.raises(OrdoError, match=r"^document 5: "):
        next(stream)
    with pytest.raises(OrdoError, match=r"^document 2: "):
        orderer.order_batch([STORY, STORY[:2]], last=3)


def test_a_pickle_names_its_model_and_refuses_another(model, expected, tmp_path, monkeypatch):
    for name in "ab":
        shutil.copytree(model, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    same, changed = (pickle.dumps(Orderer.load(name)) for name in "ab")
    monkeypatch.chdir(model)
    assert pickle.loads(same).order(STORY) == expected
    with (tmp_path / "b/decoding.json").open("a") as card:
        card.write("\n")
    with pytest.raises(OrdoError, match="not the model that was pickled"):
        pickle.loads(changed).order(STORY)


def test_a_device_that_is_not_there_is_refused(ordo, model, tmp_path):
    flags = "--model", model, "--device", "cuda:99", "--output", tmp_path / "out"
    assert "no device 'cuda:99'" in ordo("coherence", "-", *flags, stdin="A.\nB.", status=1).err
    assert list(tmp_path.iterdir()) == []
