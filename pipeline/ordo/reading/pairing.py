"""Pair a file's predictions with the items that they answer, by id where they have ids."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from ordo.errors import OrdoError
from ordo.reading.cells import key
from ordo.reading.records import Record

ID_NAMES = (
    "id", "gemid", "conceptsetid", "conceptsetidx", "setid", "docid", "documentid", "storyid",
    "exampleid", "customid", "uid", "uuid",
)  # fmt: skip


def id_of(record: Record) -> object:
    """Return a record's own id, or None."""
    values = dict(zip(map(key, record.names), record.values, strict=False))
    ids = (values[name] for name in ID_NAMES if values.get(name) not in (None, ""))
    return next(ids, record.key)


def pair_by_id(predicted: Sequence[object], gold: Sequence[object], file: object) -> list[int]:
    """For each gold id, return the index of its prediction. None stands for no id.

    Ids that only number the predictions give their places. Where either side has no ids, the
    predictions go by position. The two sides are equally long.
    """
    predicted_ids = [_spelling(name) for name in predicted]
    gold_ids = [_spelling(name) for name in gold]
    count = len(predicted_ids)
    numbers = [int(name) for name in predicted_ids if name.isdecimal()]
    # Rows that are not scored leave gaps among the numbers.
    are_row_numbers = len(set(numbers)) == count and max(numbers, default=0) <= 2 * count
    if are_row_numbers and set(predicted_ids).isdisjoint(gold_ids):
        return sorted(range(count), key=numbers.__getitem__)
    if not any(predicted_ids) or not any(gold_ids):
        return list(range(count))
    if missing := Counter(gold_ids) - Counter(predicted_ids):
        extra = Counter(predicted_ids) - Counter(gold_ids)
        raise OrdoError(
            f"{file} has no prediction for the id {next(iter(missing))!r:.60}, and one too many "
            f"for {next(iter(extra))!r:.60}; give the gold file's ids, or none"
        )
    indices_by_id: dict[str, deque[int]] = defaultdict(deque)
    for index, name in enumerate(predicted_ids):
        indices_by_id[name].append(index)
    return [indices_by_id[name].popleft() for name in gold_ids]


def _spelling(name: object) -> str:
    """Spell an id alike whether JSON, a table or pandas wrote it: 7, "7" and 7.0 are one."""
    return "" if name is None else str(name).strip().removesuffix(".0")
