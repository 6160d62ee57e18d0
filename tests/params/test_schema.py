import re
from pathlib import Path

import pytest

from ordo.errors import OrdoError
from ordo.params.checks import check_params
from ordo.params.presets import assign, read_preset
from ordo.params.slots import SLOTS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("orderers.stack.training.epoch=3", "orderers.stack.training.epoch: unknown key; did you"),
        ("orderers.stack.training.epochs=-1", "orderers.stack.training.epochs: Input should be g"),
        ("orderers.stack.training.epochs='3'", "epochs: Input should be a valid integer (got '3')"),
        ("orderers.stack.training.learning_rate=.nan", "learning_rate: Input should be a finite"),
        ("orderers.stack.encoders={sentence: none}", "encoders.global: this key is required"),
        ("orderers.stack.encoders.global=minilm", "encoders.global: has an embedding too"),
        ("orderers.stack.method=btsort", "orderers.stack: btsort takes encoders.sentence"),
        (
            "orderers.stack.corpus=demos",
            "orderers.stack.corpus: corpora has no demos; did you mean",
        ),
        ("orderers.stack.embeddings.past=future", "embeddings.past: future holds future nodes"),
        ("orderings.stack.decoder=greedy", "decoder: Input should be 'topological'"),
        ("orderings.A b={orderer: stack}", "orderings.A b: a name takes only lower-case"),
        ("orderings.none={orderer: stack}", "`none` is only for slots"),
        ("embeddings.sentence.relations=[xNeed]", "relations: is only for past and future"),
        ("generations.t5-small.input=set", "set generators.t5-small.examples.unordered above 0"),
        ("walks=", "walks: should be a table of keys and values (an empty one is {})"),
        ("format=3", "format: is 3, but this Ordo reads 2; upgrade Ordo"),
        (
            "plans.learned={sets: demo, strategy: generated, walks: none, generation: t5-small}",
            "these entries are made from each other",
        ),
    ],
)
def test_a_bad_key_or_value_is_refused_by_name(change, message):
    values = read_preset(ROOT / "presets" / "demo.yaml")
    assign(values, change)
    with pytest.raises(OrdoError, match=f"^params.yaml: .*{re.escape(message)}"):
        check_params(values, "params.yaml")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("orderers.stack.tuning.layers=all", "set tuning.layers from 1 to below tuning.depth"),
        ("orderers.stack.tuning.layers=0", "set tuning.layers from 1 to below tuning.depth"),
        ("orderers.stack.tuning={layers: 3}", "set tuning.layers from 1 to below tuning.depth"),
        ("orderers.stack.tuning={layers: 2, depth: 7}", "set embeddings.sentence.layers to [5]"),
        ("embeddings.sentence.model=roberta-base", "roberta-base, not the tuned roberta-large"),
        ("embeddings.sentence.keep_tokens=false", "set embeddings.sentence.keep_tokens to true"),
    ],
)
def test_tuning_over_stored_states_must_start_where_they_end(change, message):
    values = read_preset(ROOT / "presets" / "cpu-tuned.yaml")
    assign(values, change)
    with pytest.raises(OrdoError, match=re.escape(message)):
        check_params(values, "params.yaml")


def test_only_reread_does_without_the_training_splits_embeddings():
    values = read_preset(ROOT / "presets" / "ready.yaml")
    assert check_params(values, "params.yaml").embeddings["english-large"].held_out_only
    assign(values, "embeddings.english.held_out_only=true")
    with pytest.raises(OrdoError, match="english has no training split"):
        check_params(values, "params.yaml")


def test_every_table_may_be_empty():
    tables = {name: {} for name in SLOTS if "." not in name}
    assert check_params({"format": 2, "preset": "p"} | tables, "p").keys() == []


def test_a_table_of_the_users_own_is_ignored():
    values = read_preset(ROOT / "presets" / "demo.yaml")
    own = {"clean": {"lower_case": True}, "seed": 3}
    assert check_params(values | own, "p") == check_params(values, "p")
