"""The public `score_orders`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

from ordo.errors import OrdoError
from ordo.permutations.kendall import gold_places
from ordo.scores import Scores, as_items, compared, named_systems, predictions_for, signature, table
from ordo.sentences.evaluation.metrics import METRICS, Tallies, intervals, summarise, tally


def score_orders(
    predicted: Iterable[Any],
    gold: Iterable[Sequence[str]],
    *,
    against: Mapping[str, Iterable[Any]] | None = None,
    indices_into: Iterable[Sequence[str]] | None = None,
    ids: Iterable[object] | None = None,
) -> Scores:
    """Score predicted orders with STaCK's metrics. Documents of one sentence are left out.

    A prediction is a list of sentences or an `Ordering`. It may be a list of indices, from 0, if
    `indices_into` gives the documents that they index: the model's shuffled input, or `gold`.
    A dict of predictions is paired with `ids` by its keys.
    """
    golds = as_documents(gold, "gold")
    count = len(golds)
    inputs = None if indices_into is None else as_documents(indices_into, "indices_into", count)
    names = range(count) if ids is None else as_items(ids, "ids", count)
    scored = [index for index, document in enumerate(golds) if len(document) > 1]
    if not scored:
        raise OrdoError("gold has no document of two or more sentences")

    def score(name: str, system: object) -> Scores:
        predictions = predictions_for(system, name, names)
        places = [
            _places(predictions[index], golds[index], inputs and inputs[index], f"{name}[{index}]")
            for index in scored
        ]
        return score_places(places, [names[index] for index in scored])

    others = {name: score(name, system) for name, system in named_systems(against).items()}
    return compared(score("predicted", predicted), others, "tau")


def score_places(places: Sequence[list[int]], ids: Sequence[object], **more: list[Any]) -> Scores:
    """Score each document's `gold_places`. `more` has columns to put after the id."""
    return score_tallies(tally(places), ids, **more)


def score_tallies(tallies: Tallies, ids: Sequence[object], **more: list[Any]) -> Scores:
    """Score each document's row of `tally`. `more` has columns to put after the id."""
    summaries = [summarise(row[None]) for row in tallies]
    columns = {name: [summary[name] for summary in summaries] for name in METRICS}
    sizes = tallies[:, 1, METRICS.index("abs")].astype(int).tolist()
    rows = table(ids, **more, sentences=sizes, **columns)
    signed = signature(docs=len(tallies), nrefs=1, tok="none")
    return Scores({**summarise(tallies)}, intervals(tallies), rows, signed)


def odd_sentence(predicted: Sequence[str], gold: Sequence[str]) -> str | None:
    """Return a sentence that the two documents don't have equally often, if there is one."""
    extra = Counter(predicted) - Counter(gold)
    missing = Counter(gold) - Counter(predicted)
    return next(iter([*extra, *missing]), None)


def as_documents(given: object, what: str, count: int | None = None) -> list[list[str]]:
    """Check that the argument named `what` is a list of lists of sentences, and strip them."""
    items = enumerate(as_items(given, what, count))
    documents = [as_items(document, f"{what}[{index}]") for index, document in items]
    if not all(isinstance(sentence, str) for document in documents for sentence in document):
        raise OrdoError(f"each document of {what} should be a list of strings")
    return [[sentence.strip() for sentence in document] for document in documents]


def _places(given: object, gold: list[str], shown: Sequence[Any] | None, place: str) -> list[int]:
    """Return the gold place of each sentence of a prediction. Any indices point into `shown`."""
    order = as_items(getattr(given, "sentences", given), place)
    if order and all(isinstance(item, Integral) for item in order):
        if shown is None:
            raise OrdoError(
                f"{place} has indices; pass indices_into=, with the documents that they index: "
                "the model's shuffled input, or gold"
            )
        if sorted(order) != list(range(len(shown))):
            raise OrdoError(f"{place}: expected each of 0 to {len(shown) - 1} once")
        order = [shown[index] for index in order]
    if not all(isinstance(item, str) for item in order):
        raise OrdoError(f"{place} should be an Ordering, or a list of sentences or of integers")
    order = [sentence.strip() for sentence in order]
    odd = odd_sentence(order, gold)
    if odd is not None:
        raise OrdoError(f"{place} and its gold document differ in {odd[:60]!r}")
    return gold_places(order, gold)
