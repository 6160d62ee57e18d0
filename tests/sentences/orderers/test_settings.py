import pytest

from ordo.errors import OrdoError
from ordo.sentences.orderers.settings import OrdererSettings

ENTRY = {
    "corpus": "mine",
    "embeddings": {"sentence": "words", "past": "none", "future": "none", "global": "none"},
    "encoders": {"sentence": "none", "global": "none"},
    "network": {"hidden": 8, "leaf_scale": 0.5},
}


def parse(**keys):
    return OrdererSettings.parse(ENTRY | keys, "params.yaml", "orderers", "mine")


def test_an_entry_keeps_its_own_methods_keys_and_no_others():
    stack = parse(method="stack", sample_pairs=3).model_dump()
    crossread = parse(method="crossread").model_dump()
    assert (stack["network"]["leaf_scale"], crossread["network"]["hidden"]) == (0.5, 8)
    assert "sample_pairs" not in stack
    assert "leaf_scale" not in crossread["network"]


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"method": "mine:Mine"}, "method: is 'mine:Mine'; use stack, .* `ordo add`"),
        ({"method": "stack", "network": {"leaf_scale": -1}}, "network.leaf_scale: Input should"),
        ({"method": "stack", "network": {"leaf_scal": 1}}, "network.leaf_scal: .* mean leaf_scale"),
    ],
)
def test_a_fault_is_named_by_its_whole_key(keys, fault):
    with pytest.raises(OrdoError, match=f"^params.yaml: orderers.mine.{fault}"):
        parse(**keys)
