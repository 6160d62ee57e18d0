import pytest
from pydantic import BaseModel

from ordo.params.slots import Key
from ordo.report.signatures import signature

ORDERING = Key("orderings", "stack")
GENERATION = Key("generations", "from-learned")


def test_an_ordering_names_its_data_nodes_training_and_decoder(draft):
    draft.values["embeddings"]["past"] |= {"layers": [6, 8], "relations": ["xNeed", "isAfter"]}
    draft.values["orderers"]["stack"]["network"] = {"members": 3, "one_commonsense_relation": True}
    draft.values["orderers"]["stack"]["encoders"]["global"] = "small"
    draft.values["orderers"]["stack"]["tuning"] = {"layers": 2, "depth": 8}
    assert signature(draft.params, ORDERING) == {
        "data": "nips (train train.lower, test test.lower)",
        "method": "stack, tuning (layers 2, depth 8), "
        "network (members 3, one_commonsense_relation)",
        "sentence": "lab/small, frozen",
        "past": "lab/small, frozen, layers 6 + 8, relations xNeed + isAfter",
        "future": "lab/small, frozen",
        "global encoder": "lab/small, tuned",
        "training": "epochs 10, batch_size 8, learning_rate 0.0001, seed 0",
        "decoder": "topological",
    }


def test_a_generation_names_its_training_order_and_its_test_order(draft):
    draft.values["models"]["small"]["revision"] = "0123456789abcdef"
    draft.values["generators"]["bart"] |= {"format": "commas", "lora": {}, "adapter_share": 0.5}
    draft.values["generations"]["from-learned"] |= {"tidy": True, "stock_penalty": 2.0}
    assert signature(draft.params, GENERATION) == {
        "data": "commongen (test dev.src.txt + dev.tgt.txt)",
        "model": "lab/small@0123456, format commas, lora, adapter_share 0.5",
        "training order": "example",
        "training": "epochs 10, batch_size 8, learning_rate 0.0001, seed 0",
        "test order": "learned",
        "decoder": "4 beams, guarantee, stock_penalty 2.0, tidy",
    }


def variations(settings):
    """Copies with one number or flag changed, at any depth, and the name of its key."""
    for key, value in settings:
        if isinstance(value, BaseModel):
            changes = [(f"{key}.{name}", inner) for name, inner in variations(value)]
        elif isinstance(value, int | float):
            changes = [(key, not value if isinstance(value, bool) else value + 1)]
        else:
            changes = []
        for name, change in changes:
            yield name, settings.model_copy(update={key: change})


@pytest.mark.parametrize("run", [ORDERING, GENERATION], ids=str)
def test_every_number_and_flag_that_a_run_is_made_from_moves_its_signature(study, run):
    params = study.params
    before = signature(params, run)
    tried = 0
    for key in params.needed_by([run]):
        for name, changed in variations(params.entry(key)):
            table = getattr(params, key.table) | {key.name: changed}
            assert signature(params.model_copy(update={key.table: table}), run) != before, name
            tried += 1
    assert tried > 25


def test_a_generated_order_names_the_run_that_wrote_it(draft):
    draft.values["plans"]["learned"] |= {"strategy": "generated", "generation": "bart_random"}
    found = signature(draft.params, GENERATION)["test order"]
    assert found.startswith("generated (generation bart_random (generator bart_random (plan random")


def test_an_endpoint_is_named_by_its_model_and_prompt_and_not_its_address(study, markup):
    found = study.run("generations.hosted").signature
    assert all(words in found["model"] for words in (markup, "shots 3", "ordered"))
    assert "127.0.0.1" not in str(found)
    assert "training" not in found


def test_a_local_model_is_not_passed_off_as_the_hubs(draft):
    draft.values["models"]["small"] |= {"path": "my-models/tuned", "revision": "0123456"}
    assert signature(draft.params, GENERATION)["model"] == "small"


def test_a_folder_of_the_users_machine_is_not_named(draft):
    draft.values["orderers"]["stack"]["start_from"] = "/home/ada/exports/tuned"
    assert signature(draft.params, ORDERING)["method"] == "stack, start_from tuned"


def test_lower_precision_is_named(draft):
    draft.values["embeddings"]["past"]["precision"] = "bf16"
    draft.values["orderers"]["stack"]["training"] = {"precision": "auto"}
    found = signature(draft.params, ORDERING)
    assert found["past"].endswith("precision bf16")
    assert found["training"].endswith("seed 0, precision auto")


def test_an_untuned_generator_claims_no_training_and_names_its_judge(draft):
    draft.values["generators"]["bart"] |= {"tune": False, "format": "commas"}
    draft.values["generations"]["from-learned"]["language_model"] = "small"
    made = signature(draft.params, GENERATION)
    assert made["training"] == "none"
    assert "training order" not in made
    assert made["decoder"].endswith("language_model lab/small")
