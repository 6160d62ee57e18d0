import pytest

from ordo.artifacts.cards import read_card
from ordo.ready.find import PROVENANCE, open_export


@pytest.mark.parametrize(
    ("name", "rounded"), [("writer", False), ("writer-large", False), ("writer-large@1", True)]
)
def test_what_a_card_says_of_its_making_is_in_its_data(name, rounded):
    folder = open_export(name, "concepts")
    data, card = read_card(folder / PROVENANCE), (folder / "README.md").read_text()
    said = card.partition("## Data and models")[2].partition("## Credit")[0].splitlines()
    words = [line for line in said if line and not line.startswith(("```", "counts: "))]
    assert words == [*(f"{key}: {x}" for key, x in data["signature"].items()), *data["notes"]]
    assert any("7 bits" in note for note in data["notes"]) == rounded
