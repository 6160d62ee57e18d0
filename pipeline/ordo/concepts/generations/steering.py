"""Sentences that meet a user's wishes: where the first search fails them, search again."""

from collections.abc import Sequence
from dataclasses import replace

from ordo.concepts.generations.decoding import Decoder
from ordo.concepts.generations.stored import Candidate
from ordo.concepts.generations.wishes import Wishes

_Order = Sequence[str]


def steer(
    decoder: Decoder, orders: Sequence[_Order], wishes: Wishes, varied: int = 0
) -> list[list[Candidate]]:
    """Each set's candidates, best first. With `varied`, up to that many that are far apart."""
    pools = [output.candidates for output in decoder.write(orders)]
    # A search that is steered writes from an order, since only an order shows a concept's form.
    longest = max(decoder.settings.max_tokens, 2 * (wishes.min_words or 0) + 8)
    changes = {"search": None, "input": "order", "guarantee": True, "max_tokens": longest}
    steered = replace(decoder, settings=decoder.settings.model_copy(update=changes))
    turn = 0
    while True:
        pairs = zip(orders, pools, strict=True)
        chosen = [_choose(*pair, wishes, varied, decoder.in_order) for pair in pairs]
        pending = [
            index
            for index, found in enumerate(chosen)
            if len(found) < varied or (not turn and wishes.unmet(orders[index], found[0].sentence))
        ]
        if not pending or turn > varied:
            return chosen
        plans, wanted = [], []
        for index in pending:
            order, draft = list(orders[index]), chosen[index][0].sentence
            if wishes.unmet(order, draft):
                wanted.append(wishes)
                order = order if decoder.in_order else chosen[index][0].order
            else:
                wanted.append(replace(wishes, unlike=tuple(x.sentence for x in chosen[index])))
                shift = 0 if decoder.in_order else (turn + 1) % len(order)
                order = order[-shift:] + order[:-shift]
            plans.append(wishes.restated(order, pools[index][0].sentence))
        for index, output in zip(pending, steered.write(plans, wanted), strict=True):
            pools[index] += [
                Candidate.of(orders[index], x.sentence, x.plan, x.log_probability, x.tokens)
                for x in output.candidates
                if all(x.sentence != other.sentence for other in pools[index])
            ]
        turn += 1


def _choose(
    order: _Order, pool: list[Candidate], wishes: Wishes, varied: int, in_order: bool
) -> list[Candidate]:
    """Those that are as good as the best in coverage, order and wishes."""
    faults = [
        (-x.coverage, in_order and x.order != list(order), len(wishes.unmet(order, x.sentence)))
        for x in pool
    ]
    least = min(faults, default=None)
    best = [each for each, fault in zip(pool, faults, strict=True) if fault == least]
    if not varied:
        return best
    apart: list[Candidate] = []
    for each in best:
        if Wishes(unlike=tuple(other.sentence for other in apart)).is_new(each.sentence):
            apart.append(each)
    return apart[:varied]
