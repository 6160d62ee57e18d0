"""STaCK's decoder (section 3.4): a topological sort of the predicted pairs."""

import numpy as np

from ordo.permutations.scores import OrderScores


def topological_order(scores: OrderScores) -> list[int]:
    """Put i before j wherever p_ij > p_ji in the (n, n) scores (STaCK, section 3.4).

    The paper does not say what becomes of a cycle. Here its items stay together, sorted by
    their expected number of wins against each other.
    """
    import networkx as nx  # The ready models have another decoder, and start sooner without it.

    margins = scores.precedence - scores.precedence.T
    cycles = nx.condensation(nx.from_numpy_array(margins > 0, create_using=nx.DiGraph))
    members = {cycle: sorted(items) for cycle, items in cycles.nodes(data="members")}
    order = []
    for cycle in nx.lexicographical_topological_sort(cycles, key=lambda cycle: members[cycle][0]):
        items = members[cycle]
        wins = np.tanh(margins[np.ix_(items, items)] / 2).sum(1)
        order += [items[index] for index in np.argsort(-wins, kind="stable")]
    return order
