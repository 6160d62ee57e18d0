"""The public `Generator`, over a tiny model that has learned a few sentences under an adapter."""

import json
import pickle
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import pytest

from ordo.concepts.export import GeneratorParts
from ordo.concepts.generations.stored import read_rankings
from ordo.concepts.generator import Generator
from ordo.concepts.generators.examples import TrainingPair
from ordo.concepts.sets.stored import read_sets
from ordo.errors import OrdoError
from ordo.ready.pins import add_models
from tests.concepts.test_track import run
from tests.endpoints.mock import server  # noqa: F401

SENTENCES = {
    "dog catch ball": [
        *["A dog catches a ball."] * 3,
        "A dog catches a ball in the big park by the water.",
        "The girl and her little dog catch the ball.",
    ],
    "dog was catching ball": ["A dog was catching a ball."],
    "man plant tree": ["A man has a plant and a tree."] * 2,
    "man planting tree": ["A man is planting a tree."],
    "Priya run": ["A girl and priya run."],
}
SLOTS = {"sets": "s", "plan": "given"}
GENERATOR = SLOTS | {"model": "bart", "format": "spaces", "dropout": 0.0}
WRITING = SLOTS | {"beams": 4, "max_tokens": 24, "guarantee": True, "length_penalty": 0.0}
FAR = {"url": "https://stranger.invalid/v1", "model": "m", "key_variable": "A_SECRET"}
PARAMS = {
    "models": {"gpt2": {"path": "data/models/gpt2"}},
    "concept_sets": {"s": {"source": "s", **{x: f"{x}.jsonl" for x in ("train", "valid", "test")}}},
    "plans": {
        "given": {"sets": "s", "walks": "none", "generation": "none", "strategy": "original"}
    },
    "generators": {
        "whole": GENERATOR | {"shortlist": True, "training": {"epochs": 1, "batch_size": 4}},
        "adapted": GENERATOR | {"model": "learned", "lora": {}, "training": {"epochs": 1}},
        "untrained": GENERATOR | {"model": "learned", "tune": False},
        "far": SLOTS | {"model": "none", "kind": "endpoint", "endpoint": FAR},
    },
    "generations": {
        "whole": WRITING | {"generator": "whole", "max_tokens": 6},
        "adapted": WRITING | {"generator": "adapted", "language_model": "gpt2"},
        "untrained": WRITING | {"generator": "untrained", "tidy": True, "clause_concepts": 3},
        "plain": WRITING | {"generator": "untrained", "guarantee": False, "beams": 8},
    },
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, tiny_generator):
    from ordo.concepts.generators.train import finetune

    folder = tmp_path_factory.mktemp("workspace")
    for name in ("bart", "gpt2"):
        shutil.copytree(tiny_generator(name)[0], folder / "data/models" / name)
    training = {"epochs": 4, "batch_size": 12, "learning_rate": 0.01, "schedule": "linear"}
    model, settings = tiny_generator("bart", training=training, dropout=0.0)
    examples = [TrainingPair(x.split(), y) for x, found in SENTENCES.items() for y in found]
    network, _ = finetune(settings, model, examples * 40, examples, folder / "checkpoint.pt")
    network.save(folder / "data/models/learned")
    (sets := folder / "data/sources/s").mkdir(parents=True)
    rows = {
        "train": SENTENCES,
        "valid": {"man run": ["A dog."]},
        "test": {"dog ball": ["A ball."]},
    }
    for split, found in rows.items():
        lines = (json.dumps({"concepts": x, "references": y}) for x, y in found.items())
        (sets / f"{split}.jsonl").write_text("\n".join(lines))
    (folder / "params.yaml").write_text(json.dumps(PARAMS))
    run(folder, ("prepare_concepts", "s"), ("plan", "given"))
    for name, settings in PARAMS["generations"].items():
        run(folder, ("train_generator", settings["generator"]), ("generate", name))
        parts = GeneratorParts.of_run(name, lambda *key: folder.joinpath("data", *key))
        parts.export(folder / name)
        add_models(folder / name, parts.models)
    run(folder, ("train_generator", "far"))
    replace(parts, generator=folder / "data/generators/far").export(folder / "far")
    return folder


@pytest.fixture(scope="module")
def writer(workspace):
    return Generator.load(workspace / "untrained")


@pytest.mark.parametrize(("name", "own"), [("adapted", ["adapter.safetensors"]), ("untrained", [])])
def test_pretrained_weights_are_stored_once_and_an_export_writes_the_same(workspace, name, own):
    assert [x.name for x in (workspace / name / "generator").glob("*.safetensors")] == own
    (held_out,) = read_sets(workspace / "data/concept_sets/s", "test")
    (output,) = read_rankings(workspace / "data/generations" / name, "test")
    assert Generator.load(workspace / name).generate(held_out.concepts).sentence == output.sentence


def test_a_tense_a_length_and_a_tag_change_the_sentence(writer):
    assert writer.generate("dog catch ball").sentence == "A dog catches a ball."
    assert writer.generate("dog catch ball", tense="past").sentence == "A dog was catching a ball."
    assert len(writer.generate("dog catch ball", min_words=11).sentence.split()) >= 11
    assert len(writer.generate("man plant tree", max_words=7).sentence.split()) <= 7
    assert writer.generate("man plant_N tree").sentence == "A man has a plant and a tree."
    found = writer.generate("man plant_V tree")
    assert (found.sentence, found.concepts) == (
        "A man is planting a tree.",
        ["man", "plant", "tree"],
    )


def test_a_tag_that_fails_is_reported_in_python_and_for_each_sentence_of_the_command(
    writer, ordo, workspace, caplog
):
    writer.generate("man plant_V tree_N")
    assert not caplog.messages
    sentence = writer.generate("dog catch_V ball Priya_V", keep_order=True).sentence
    assert caplog.messages == [f"the sentence {sentence!r} may lack `Priya` as a verb"]
    found = ordo("generate", "dog catch_N ball", "-n", "2", "--model", workspace / "untrained")
    assert found.err.splitlines() == [
        f"set 1: {which} lacks `catch` as a noun" for which in ("the sentence", "sentence 2")
    ]


@pytest.mark.parametrize("name", ["untrained", "adapted"])
def test_an_avoided_word_is_in_no_sentence(workspace, name):
    writer = Generator.load(workspace / name)
    assert "girl" in writer.generate("Priya run").sentence
    for each in writer.suggest("Priya run", 3, avoid=["girls", "man"]):
        assert each.coverage == 100
        assert not re.search(r"\b(girls?|m[ae]n)\b", each.sentence, re.IGNORECASE)


def test_a_ban_that_leaves_no_sentence_is_broken_with_a_warning(ordo, workspace, monkeypatch):
    monkeypatch.setattr("ordo.concepts.generations.constraints.Ban.allows", lambda *_: False)
    found = ordo("generate", "Priya", "run", "--avoid", "girl", "--model", workspace / "untrained")
    assert found.out == "A girl and Priya run.\n"
    assert found.err == "set 1: the sentence has `girl`, which it was to avoid\n"


def test_avoiding_a_concept_is_an_error_that_names_its_set(writer, ordo, workspace):
    with pytest.raises(OrdoError, match="set 2: avoiding `ran` bans the concept `run`"):
        writer.generate_batch(["dog", "Priya run_V"], avoid="ran")
    flags = "--model", workspace / "untrained", "--avoid", "dogs", "--avoid", "girl", "--skip-bad"
    found = ordo("generate", "--input", "-", *flags, stdin="dog ball\nPriya run\n")
    assert "skipped: stdin:1: avoiding `dogs` bans the concept `dog`" in found.err
    assert ("Priya" in found.out, "girl" in found.out) == (True, False)


def test_a_name_keeps_its_capital(writer):
    assert writer.generate("Priya run").sentence == "A girl and Priya run."


def test_varied_sentences_differ_in_three_words_and_each_covers_the_set(writer):
    found = writer.suggest("dog catch ball", 3, varied=True)
    assert [each.coverage for each in found] == [100] * 3
    texts = [set(re.findall(r"\w+", x.sentence.lower())) - {"a", "an", "the"} for x in found]
    assert all(len(one ^ other) >= 3 for one, other in combinations(texts, 2))


def test_a_long_list_becomes_clauses(writer):
    found = writer.generate("dog catch ball man plant tree")
    assert found.sentence == "A dog catches a ball; a man has a plant and a tree."


def test_threads_that_share_a_generator_get_what_each_would_alone(workspace):
    generator = Generator.load(workspace / "whole")
    sets = ["zebra quiz", "jump kiwi", "oxygen", "fog wharf"] * 2
    alone = list(map(generator.generate, sets))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(generator.generate, sets)) == alone


def test_a_path_may_start_at_home(workspace, monkeypatch):
    monkeypatch.setenv("HOME", str(workspace))
    assert Generator.load("~/untrained").generate("dog").coverage == 100


@pytest.mark.parametrize("named", [{}, {"endpoint": FAR["url"]}, {"key_variable": "A_SECRET"}])
def test_an_exported_endpoint_needs_its_url_and_its_key_variable_named(workspace, named):
    with pytest.raises(OrdoError, match=f"--endpoint {FAR['url']} --key-variable A_SECRET"):
        Generator.load(workspace / "far", **named)


def test_an_exported_endpoint_uses_only_what_was_named(workspace, server):  # noqa: F811
    generator = Generator.load(workspace / "far", endpoint=server.url, key_variable="TEST_KEY")
    assert generator.generate("dog_N").sentence == "A dog runs."
    assert [request.headers["Authorization"] for request in server.seen] == [
        "Bearer not-a-real-key"
    ]
    with pytest.raises(OrdoError, match="takes no tense"):
        generator.generate("dog", tense="past")


def test_a_missing_adapter_is_an_error_in_one_line(workspace, tmp_path):
    copy = shutil.copytree(workspace / "adapted", tmp_path / "copy")
    (copy / "generator/adapter.safetensors").unlink()
    with pytest.raises(OrdoError, match=r"adapter\.safetensors"):
        Generator.load(copy)


def test_plain_beam_search_gives_the_stages_sentence_though_another_covers_more(workspace):
    (output,) = read_rankings(workspace / "data/generations/plain", "valid")
    assert output.candidates[0].coverage < max(each.coverage for each in output.candidates)
    assert Generator.load(workspace / "plain").generate("man run").sentence == output.sentence


def test_a_pickled_generator_streams_lazily(writer):
    sets = iter(["dog catch ball", "Priya run", [7], "dog"])
    stream = pickle.loads(pickle.dumps(writer)).generate_stream(sets, batch_size=3)
    assert [next(stream).sentence, next(stream).sentence] == [
        "A dog catches a ball.",
        "A girl and Priya run.",
    ]
    with pytest.raises(OrdoError, match=r"^concept set 3: "):
        next(stream)
    assert list(sets) == ["dog"]


def test_generate_keeps_ids_and_lines_and_skips_bad_sets(ordo, workspace, tmp_path):
    long = [f"{'zq' * 45}{letter}" for letter in "abcdefghijklmnopqrst"]
    records = [{"id": "a", "concepts": "dog catch ball"}, {"concepts": []}, {"concepts": long}]
    text = "\n".join(map(json.dumps, [*records, {"concepts": "Priya run"}]))
    flags = "--model", workspace / "untrained", "--json", "--skip-bad", "--output", tmp_path / "out"
    err = ordo("generate", "--input", "-", *flags, "--device", "cpu", stdin=text).err
    found = list(map(json.loads, (tmp_path / "out").read_text().splitlines()))
    assert [(x["sentence"], x["line"], x.get("id")) for x in found] == [
        ("A dog catches a ball.", 1, "a"),
        ("A girl and Priya run.", 4, None),
    ]
    assert re.findall(r"skipped: stdin:(\d)", err) == ["2", "3"]
    assert err.endswith("Skipped 2 bad records.\n")
