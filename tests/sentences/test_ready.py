"""The shipped orderers, with their real encoders, on model-written text that they never saw."""

import json
import os

import pytest

import ordo as api
from ordo.params.checks import read_params
from ordo.permutations.kendall import kendall_tau
from ordo.ready.find import READY
from ordo.sentences.embeddings.stored import read_settings
from ordo.sentences.orderers.settings import read_orderer_settings
from tests.conftest import DEMO

pytestmark = pytest.mark.xdist_group("ready")

STORY = [
    "Mary picked a basket of apples.",
    "She sliced them up and baked a pie.",
    "The pie came out golden, and she took it to the party.",
    "Everyone asked for a second slice.",
]


def load(name):
    try:
        return api.Orderer.load(name)
    except api.OrdoError as error:
        if "could not download" not in str(error):
            raise
        pytest.skip("its encoder cannot be downloaded")


@pytest.fixture(scope="module")
def english():
    return load(None)


@pytest.mark.parametrize("name", ["english", "multilingual"])
def test_the_ready_preset_has_the_recipe_of_what_is_shipped(name):
    params = read_params(DEMO.parents[1] / "presets/ready.yaml")
    assert read_orderer_settings(READY / name / "orderer") == params.orderers[name]
    assert read_settings(READY / name / "embeddings/sentence") == params.embeddings[name]


def test_the_ready_models_add_at_most_25_megabytes():
    assert sum(file.stat().st_size for file in READY.rglob("*") if file.is_file()) <= 25e6


def test_english_orders_stories_and_tells_them_from_shuffles_and_splices(english, stories):
    orders = [each.order for each in english.order_batch(stories[:30])]
    assert sum(kendall_tau(order, sorted(order)) for order in orders) / 30 > 0.7
    true = english.coherence(STORY)
    spliced = english.coherence([*STORY[:3], "The engine of his truck would not start."])
    assert (true > 0.5 > spliced, spliced.weakest_join) == (True, (2, 3))
    assert english.coherence(STORY[::-1]) < 0.2
    assert english.insert(STORY[2], STORY[:2] + STORY[3:]).sentences == STORY


def test_english_is_indifferent_to_case_and_tokenisation(english):
    tokenised = [each.lower().replace(".", " .").replace(",", " ,") for each in STORY]
    plain, other = english.order(STORY), english.order(tokenised)
    assert (other.order, other.confidence) == (
        plain.order,
        pytest.approx(plain.confidence, abs=1e-3),
    )


def test_in_an_empty_folder_the_command_uses_english(english, ordo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        json.loads(ordo("order", "-", "--json", stdin="\n".join(STORY[::-1])).out)["sentences"]
        == STORY
    )


@pytest.mark.skipif(
    not os.environ.get("ORDO_SLOW_TESTS"), reason="downloads 1.1 GB; set ORDO_SLOW_TESTS=1"
)
def test_multilingual_orders_russian_and_chinese_with_no_warning(caplog):
    russian = ["Маша купила яблоки.", "Она испекла из них пирог.", "В конце все были довольны."]  # noqa: RUF001
    chinese = ["小明买了一些苹果。", "他用这些苹果做了一个派。", "最后大家都很开心。"]
    found = load("multilingual").order_batch([russian, chinese])
    assert ([each.sentences for each in found], caplog.text) == ([russian, chinese], "")
