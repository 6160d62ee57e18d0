"""`ordo init --concepts --model`, run to the end from tiny writers."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

from ordo.artifacts.cards import write_card
from ordo.concepts.export import GeneratorParts
from ordo.concepts.generations.settings import GenerationSettings
from ordo.concepts.generations.stored import read_rankings
from ordo.concepts.generators.examples import TrainingPair
from ordo.concepts.generators.settings import GeneratorSettings, read_generator_settings
from ordo.concepts.generators.train import finetune
from ordo.errors import OrdoError
from ordo.params.checks import read_params
from ordo.params.yaml import read_yaml
from ordo.ready.pins import add_models
from ordo.training.curves import read_curve
from tests.concepts.test_track import run
from tests.concepts.tiny import DEMO

SLOTS = {"sets": "concepts", "plan": "learned"}
BASE = SLOTS | {"model": "bart", "format": "commas"}
TRAINING = {"epochs": 1, "batch_size": 2, "learning_rate": 0.01}
GENERATORS = {
    "plain": BASE | {"tune": False},
    "adapted": BASE | {"lora": {"rank": 2, "modules": ["v_proj", "fc2"]}, "training": TRAINING},
}
WRITING = SLOTS | {"beams": 1, "max_tokens": 4}
UNUSED = {"walks": "none", "generation": "none"}
PARAMS = {
    "models": {"bart": {"path": "bart"}},
    "concept_sets": {"concepts": {"source": "concepts", "valid": 3, "test": 2}},
    "plans": {"learned": {"sets": "concepts", "strategy": "learned", **UNUSED}},
    "generators": GENERATORS,
    "generations": {name: WRITING | {"generator": name} for name in GENERATORS},
}
ADAPTER = Path("adapter.safetensors")


def train(folder, *names):
    run(folder, ("prepare_concepts", "concepts"), ("plan", "learned"))
    run(folder, *((stage, name) for name in names for stage in ("train_generator", "generate")))


@pytest.fixture(scope="module")
def exports(tmp_path_factory, tiny_generator):
    folder = tmp_path_factory.mktemp("exports")
    (source := folder / "data/sources/concepts").mkdir(parents=True)
    lines = (DEMO / "concepts/train.jsonl").read_text().splitlines(keepends=True)
    (source / "sets.jsonl").write_text("".join(lines[:20]))
    # Training can spoil only a model that knows something.
    model, settings = tiny_generator("bart", training={"epochs": 3, "learning_rate": 0.01})
    known = [
        TrainingPair(["x"], text) for line in lines[20:40] for text in json.loads(line)["scene"]
    ]
    network, _ = finetune(settings, model, known, known, folder / "checkpoint.pt")
    network.save(folder / "data/models/bart")
    (folder / "params.yaml").write_text(json.dumps(PARAMS))
    train(folder, *GENERATORS)
    # An export records every key that has a value, defaults included.
    recorded = PARAMS | {
        table: {
            name: kind(**keys).model_dump(exclude_none=True) for name, keys in PARAMS[table].items()
        }
        for table, kind in (("generators", GeneratorSettings), ("generations", GenerationSettings))
    }
    for name in GENERATORS:
        parts = GeneratorParts.of_run(name, lambda *key: folder.joinpath("data", *key))
        parts.export(folder / name)
        add_models(folder / name, parts.models)
        write_card(folder / name / "provenance.json", run=name, params=recorded)
    return folder


@pytest.fixture
def start(exports, ordo, tmp_path):
    def start(name, **training):
        work, sets = tmp_path / "work", exports / "data/sources/concepts/sets.jsonl"
        ordo("init", work, "--concepts", sets, "--model", exports / name)
        read_params(work / "params.yaml")
        params = json.loads(json.dumps(read_yaml(work / "params.yaml")))
        params["concept_sets"] = PARAMS["concept_sets"]
        params["generators"][name]["training"] |= {"epochs": 1} | training
        (work / "params.yaml").write_text(json.dumps(params))
        run(work, ("download", "concepts"), ("fetch_model", "bart"))
        train(work, "start", name)
        return work / "data"

    return start


def sentences(data, name):
    return [each.candidates for each in read_rankings(data / "generations" / name, "test")]


def test_a_writer_with_an_adapter_goes_on_from_it(start, exports):
    data, theirs = start("adapted"), exports / "adapted/generator"
    assert (data / "generators/start" / ADAPTER).read_bytes() == (theirs / ADAPTER).read_bytes()
    assert sentences(data, "start") == sentences(exports / "data", "adapted")
    untuned, tuned = read_curve(theirs).points
    first, _ = read_curve(data / "generators/adapted").points
    assert untuned.valid - 0.01 > first.valid == pytest.approx(tuned.valid, abs=1e-3)


def test_a_share_of_an_adapter_changes_each_weight_by_that_share(exports, tmp_path):
    settings = read_generator_settings(exports / "adapted/generator")
    known, changes = [TrainingPair(["dog"], "A dog runs.")] * 4, []
    for share in (1.0, 0.25):
        own = settings.model_copy(update={"adapter_share": share})
        network, _ = finetune(
            own, exports / "data/models/bart", known, known, tmp_path / f"{share}"
        )
        changes.append(network.model.model.decoder.layers[0].fc2.get_delta_weight("default"))
    assert changes[0].any()
    assert torch.allclose(changes[0] / 4, changes[1])


@pytest.mark.parametrize("name", GENERATORS)
def test_the_start_is_kept_if_training_does_not_beat_it(start, name):
    data = start(name, learning_rate=30.0)
    assert read_curve(data / "generators" / name).selected == 0
    assert sentences(data, name) == sentences(data, "start")


@pytest.mark.parametrize(
    ("name", "rank", "fault"),
    [("plain", 2, "has no adapter"), ("adapted", 3, "'rank': 2"), ("adapted", 2, "adapts bart")],
)
def test_an_adapter_that_does_not_fit_is_refused(exports, tmp_path, name, rank, fault):
    model = shutil.copytree(exports / "data/models/bart", tmp_path / "other")
    weights = load_file(model / "model.safetensors")
    save_file({key: torch.neg(x) for key, x in weights.items()}, model / "model.safetensors")
    theirs = read_generator_settings(exports / "adapted/generator")
    lora = theirs.lora.model_copy(update={"rank": rank})
    settings = theirs.model_copy(update={"start_from": str(exports / name), "lora": lora})
    examples = [TrainingPair(["dog"], "A dog.")]
    with pytest.raises(OrdoError, match=fault):
        finetune(settings, model, examples, examples, tmp_path / "checkpoint.pt")


def test_the_real_writer_large_starts_a_workspace(ordo, write, tmp_path):
    ordo("init", tmp_path / "w", "--concepts", write("mine.txt", ""), "--model", "writer-large")
    start, tuned = read_params(tmp_path / "w/params.yaml").generators.values()
    assert start.start_from == tuned.start_from == "writer-large@2"
    assert (start.training.epochs, tuned.lora.rank, tuned.examples.limit) == (0, 8, None)
