import json
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ordo.artifacts.cards import read_card, write_card
from ordo.artifacts.tables import declare, read_records, read_table, write_records, write_table
from ordo.errors import OrdoError

COLUMNS = {"text": pa.string(), "order": pa.list_(pa.int32())}
SCHEMA = declare("orders", 1, **COLUMNS)


@dataclass
class Record:
    text: str
    order: list[int]


RECORDS = [Record(f"Zoë {index} 😀", list(range(index % 5))) for index in range(300)]


@pytest.fixture
def table(tmp_path):
    write_records(tmp_path / "a.parquet", SCHEMA, RECORDS)
    return tmp_path / "a.parquet"


@pytest.mark.parametrize("records", [RECORDS, []], ids=["some", "none"])
def test_records_come_back_and_the_same_records_give_the_same_bytes(tmp_path, records):
    first, second = tmp_path / "a.parquet", tmp_path / "deep/b.parquet"
    write_records(first, SCHEMA, records)
    write_records(second, SCHEMA, records)
    assert read_records(first, SCHEMA, Record) == records
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("kept", [0, 4, 500, -1])
def test_a_table_that_is_cut_short_is_refused_with_the_cure(table, kept):
    table.write_bytes(table.read_bytes()[:kept])
    with pytest.raises(OrdoError, match=r"a\.parquet is cut short or damaged; get it again"):
        read_table(table, SCHEMA)


def test_a_flipped_bit_in_the_data_is_noticed(table):
    content = bytearray(table.read_bytes())
    content[200] ^= 1
    table.write_bytes(content)
    with pytest.raises(OrdoError, match="damaged"):
        read_table(table, SCHEMA)


def test_a_table_does_not_say_which_pyarrow_wrote_it(table):
    assert pa.__version__.encode() not in table.read_bytes()
    assert pq.read_metadata(table).created_by == "ordo"


def test_a_table_of_a_later_format_or_another_kind_is_refused(table):
    later = table.with_name("later.parquet")
    schema = declare("orders", 2, **COLUMNS)
    write_table(later, schema, read_table(table, SCHEMA).to_pydict())
    with pytest.raises(OrdoError, match="has format 2, but this Ordo reads 1"):
        read_table(later, SCHEMA)
    with pytest.raises(OrdoError, match="not an Ordo table of plans"):
        read_table(table, declare("plans", 1, **COLUMNS))
    pq.write_table(pa.table({"text": ["A."]}), table)
    with pytest.raises(OrdoError, match="not an Ordo table of orders"):
        read_table(table, SCHEMA)


def test_a_card_is_plain_json_with_a_format(tmp_path):
    write_card(card := tmp_path / "card.json", name="Zoë", tau=0.5)
    assert json.loads(card.read_bytes()) == {"format": 1, "name": "Zoë", "tau": 0.5}
    assert read_card(card) == {"name": "Zoë", "tau": 0.5}


def test_a_card_never_holds_nan(tmp_path):
    with pytest.raises(ValueError, match="JSON compliant"):
        write_card(tmp_path / "card.json", tau=float("nan"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["", '{"format": 1, "ta', "{}", "[]", "7"])
def test_a_damaged_card_is_refused(write, text):
    with pytest.raises(OrdoError, match="cut short or damaged"):
        read_card(write("card.json", text))


def test_a_card_of_a_later_format_asks_for_an_upgrade(write):
    with pytest.raises(OrdoError, match=r"has format 2.*upgrade Ordo"):
        read_card(write("card.json", '{"format": 2}'))
