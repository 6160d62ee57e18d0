import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from ordo.concepts.critics.critic import Critic, SentenceEncoder
from ordo.concepts.critics.settings import CriticSettings, read_critic_card
from ordo.concepts.critics.train import LabelledSentence, auc, fit_head, read_labels, train_critic
from ordo.concepts.export import GeneratorParts
from ordo.concepts.generations.stored import read_rankings
from ordo.concepts.generator import Generator
from ordo.errors import OrdoError
from ordo.ready.pins import add_models
from tests.concepts.test_track import run
from tests.concepts.tiny import DEMO, ROOT, labelled_sentences

SENTENCES = ["A dog catches a ball in the park.", "She ran.", "The cat sleeps."]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.booleans(), st.integers(0, 1)), min_size=1))
def test_auc_is_the_share_of_pairs_in_the_right_order(rows):
    scores, sound, groups = map(np.array, zip(*rows, strict=True))
    for given_groups in (None, groups):
        pairs = [
            (np.sign(a - b) + 1) / 2
            for (a, good, x), (b, other, y) in product(rows, repeat=2)
            if good and not other and (given_groups is None or x == y)
        ]
        assert auc(scores, sound, given_groups) == pytest.approx(np.mean(pairs or 0.5), abs=1e-4)


def test_the_head_recovers_the_log_odds_that_made_the_labels():
    random, truth = np.random.default_rng(0), np.array([0.5, -0.25, 0.0])
    vectors = random.normal(1, 3, (3000, 3))
    sound = random.logistic(vectors @ truth + 0.4) > 0
    rows = [LabelledSentence(str(k // 4), "x", float(each)) for k, each in enumerate(sound)]
    weights, bias, _ = fit_head(vectors, rows)
    assert [*weights, bias] == pytest.approx([*truth, 0.4], abs=0.08)


def test_its_score_gains_nothing_from_a_set_that_it_has_seen():
    random = np.random.default_rng(0)
    vectors, sound = random.normal(size=(150, 200)).repeat(5, 0), random.random(150) < 0.5
    rows = [LabelledSentence(str(k // 5), "x", float(sound[k // 5])) for k in range(750)]
    assert fit_head(vectors, rows)[2]["auc"] < 0.65


@pytest.mark.parametrize("name", ["t5", "bart", "bert", "roberta", "gpt2"])
@torch.no_grad()
def test_a_vector_is_the_mean_state_of_its_sentence_alone(tiny_generator, name):
    folder, _ = tiny_generator(name)
    model, encoder = transformers.AutoModel.from_pretrained(folder), SentenceEncoder.load(folder)
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    alone = [model(torch.tensor([encoder.tokeniser.encode(x)]))[0][0].mean(0) for x in SENTENCES]
    assert encoder(SENTENCES) == pytest.approx(np.stack(alone), abs=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        'Label,Sentence,Concepts\r\nFine,"A dog, running, barks.",dog run\r\n\r\n',
        "\ufeffconcepts\tsentence\tlabel\tnote\ndog run\tA dog, running, barks. \tfine\n",
        '{"concepts": "dog run", "sentence": "A dog, running, barks.", "label": "fine"}\n',
    ],
)
def test_labels_are_read_as_people_save_them(write, text):
    path = write("labels.txt", text)
    assert list(read_labels(path)) == [("dog run", "A dog, running, barks.", 1.0)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (
            "concepts,sentence,label\ndog,A dog runs.,good\n",
            r"labels.csv:2: .* odd, doubtful, fine",
        ),
        ("concepts,sentence,label\ndog,A dog runs.\n", r"labels.csv:2: .* a label"),
        ("concepts,sentence\ndog,A dog runs.\n", "columns concepts, sentence, label"),
        ("concepts,sentence,label\ndog,A dog runs.,fine\n", "needs 5 concept sets"),
    ],
)
def test_bad_labels_are_named(write, text, fault):
    own = CriticSettings(model="m", path=str(write("labels.csv", text)))
    with pytest.raises(OrdoError, match=fault):
        train_critic(own, Path("no model is loaded"), Path("nothing is written"))


def test_the_shipped_labels_are_those_that_the_ready_critic_learned_from():
    rows = list(read_labels(ROOT / "data/written/sense.tsv"))
    card = read_critic_card(ROOT / "pipeline/ordo/ready/writer@2/critic")
    assert card.scores["sentences"] == len(rows)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, tiny_generator):
    """One generator, written from with no critic and with one that outweighs all else."""
    folder, slots = tmp_path_factory.mktemp("critic"), {"sets": "demo", "plan": "listed"}
    writing = slots | {"generator": "t5", "beams": 4, "max_tokens": 4}
    unused = {"walks": "none", "generation": "none"}
    params = {
        "concept_sets": {"demo": {"source": "demo", "train": "valid.jsonl", "valid": 1, "test": 6}},
        "plans": {"listed": {"sets": "demo", "strategy": "original", **unused}},
        "generators": {"t5": slots | {"model": "bart", "format": "commas", "tune": False}},
        "critics": {"sense": {"model": "bert", "path": "labels.tsv"}},
        "generations": {
            "plain": writing,
            "judged": writing | {"critic": "sense", "critic_weight": 1e6},
        },
    }
    (folder / "params.yaml").write_text(json.dumps(params))
    (folder / "labels.tsv").write_text(labelled_sentences())
    links = {"sources/demo": DEMO / "concepts"}
    links |= {f"models/{name}": tiny_generator(name)[0] for name in ("bart", "bert")}
    for name, target in links.items():
        (folder / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "data" / name).symlink_to(target)
    run(folder, ("prepare_concepts", "demo"), ("plan", "listed"), ("train_generator", "t5"))
    run(folder, ("train_critic", "sense"), ("generate", "plain"), ("generate", "judged"))
    for name in params["generations"]:
        parts = GeneratorParts.of_run(name, lambda *key: folder.joinpath("data", *key))
        parts.export(folder / name)
        add_models(folder / name, parts.models)
    return folder


def critic(workspace):
    return Critic(
        workspace / "data/critics/sense", SentenceEncoder.load(workspace / "data/models/bert")
    )


def test_the_critic_chooses_among_the_same_candidates(workspace):
    plain, judged = (
        read_rankings(workspace / "data/generations" / x, "test") for x in ("plain", "judged")
    )
    sense = critic(workspace)
    for before, after in zip(plain, judged, strict=True):
        fullest = max(each.coverage for each in before.candidates)
        rivals = [each.sentence for each in before.candidates if each.coverage == fullest]
        assert after.sentence in rivals
        assert sense([after.sentence]) == [max(sense(rivals))]
    assert [each.sentence for each in plain] != [each.sentence for each in judged]


def test_an_export_gives_the_sense_and_the_command_warns_of_a_low_one(workspace, ordo):
    found = Generator.load(workspace / "judged").generate("dog ball")
    assert found.sense == round(critic(workspace)([found.sentence])[0], 2) < 0.6
    done = ordo("generate", "dog", "ball", "--json", "--model", workspace / "judged")
    assert json.loads(done.out)["sense"] == found.sense
    assert f"set 1: the sentence may make no sense (its sense is {found.sense:.2f})" in done.err
    assert Generator.load(workspace / "plain").generate("dog ball").sense is None


def test_a_critic_is_taken_from_an_export_only_over_its_own_encoder(workspace, tmp_path):
    def take(export, model):
        own = CriticSettings(model="bert", path="data/none", start_from=str(workspace / export))
        train_critic(own, workspace / "data/models" / model, tmp_path)

    take("judged", "bert")
    assert read_critic_card(tmp_path) == read_critic_card(workspace / "data/critics/sense")
    with pytest.raises(OrdoError, match="reads with bert"):
        take("judged", "bart")
    with pytest.raises(OrdoError, match="has no critic"):
        take("plain", "bert")
