"""The files of the shipped orderers. tests/ready/test_answers.py checks what they answer."""

import pytest

from ordo.params.presets import preset_params
from ordo.ready.find import READY, ready_models
from ordo.sentences.embeddings.stored import read_settings
from ordo.sentences.orderers.settings import read_orderer_settings
from ordo.sentences.orderings.stored import read_decoding
from tests.conftest import DEMO


@pytest.mark.parametrize("name", ["english", "english-large", "multilingual"])
def test_the_ready_preset_has_the_recipe_of_what_is_shipped(name):
    params = preset_params(DEMO.parents[1] / "presets/ready.yaml")
    shipped = ready_models()[name]
    assert read_orderer_settings(shipped / "orderer") == params.orderers[name]
    assert read_settings(shipped / "embeddings/sentence") == params.embeddings[name]
    assert read_decoding(shipped).settings == params.orderings[name]


def test_the_ready_models_add_at_most_60_megabytes():
    assert sum(file.stat().st_size for file in READY.rglob("*") if file.is_file()) <= 60e6
