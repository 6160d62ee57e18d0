from collections import Counter

import pytest

from ordo.concepts.sets.commongen import FALSE_LEMMAS, mended
from ordo.concepts.sets.prepare import prepare_dataset
from ordo.concepts.sets.settings import ConceptSetSettings
from ordo.concepts.words.alignment import covered


@pytest.mark.parametrize(
    ("concepts", "references", "found"),
    [
        ("singe choir", ["He singed the choir.", "A choir is singing."], "sing choir"),
        ("singe hair", ["She singed her hair while singing."], "singe hair"),
        ("singe specie", [], "singe specie"),
        ("singe sing", ["A choir is singing."], "singe sing"),
        ("sle_N Sle christma", [], "sled_N Sle christmas"),
        ("jean jacket", ["A jean jacket."], "jean jacket"),
    ],
)
def test_a_lemma_is_mended_where_it_is_false(concepts, references, found):
    assert mended(concepts.split(), references) == found.split()


def test_a_dataset_is_mended_and_its_orders_have_the_true_word(write, tmp_path):
    for split in ("train", "valid", "test"):
        write(f"{split}.txt", f"concepts\treference\nsle {split} singe\tSinging on a sled.\n")
    keys = {"source": "s"} | {split: f"{split}.txt" for split in ("train", "valid", "test")}
    (found,) = prepare_dataset(ConceptSetSettings.parse(keys, "test"), tmp_path).splits["test"]
    assert (found.concepts, found.orders) == (["sled", "test", "sing"], [["sing", "sled"]])


def test_the_table_has_all_of_commongens_false_lemmas_and_no_more(shared_data):
    """A false lemma is a concept that most of its own references lack."""
    rows, lacking, changed = Counter(), Counter(), set()
    for pair in ("train.{}.txt", "src", "tgt"), ("commongen.dev.{}.txt", "src_alpha", "tgt"):
        files = (shared_data / "mirror/commongen" / pair[0].format(side) for side in pair[1:])
        for line, sentence in zip(*(x.read_text().splitlines() for x in files), strict=True):
            concepts = mended(line.split(), [sentence])
            changed |= set(line.split()) - set(concepts)
            rows.update(concepts)
            if absent := [each for each in concepts if each not in sentence.split()]:
                lacking.update(set(absent) - set(covered(absent, sentence)))
    assert changed == FALSE_LEMMAS.keys()
    # LemmInflect has "striped" only as an adjective, and "enrolled" under `enroll`.
    # Six sets have `specie` beside `species`.
    left = {each for each in lacking if lacking[each] > rows[each] / 2}
    assert left == {"stripe", "enrol", "specie"}
