"""What a user may ask of an order. It imports little, so that a slip is refused at once."""

from numbers import Integral

from ordo.errors import OrdoError

MAX_ORDERS = 1000


def check_pins(size: int, first: int | None, last: int | None) -> None:
    for name, index in (("first", first), ("last", last)):
        if index is not None and not (isinstance(index, Integral) and 0 <= index < size):
            raise OrdoError(f"{name} is {index!r:.20}, but the sentences are 0 to {size - 1}")
    if first is not None and first == last and size > 1:
        raise OrdoError(f"sentence {first} cannot be both first and last")
