from ordo.concepts.generations.search import ranked
from ordo.concepts.generations.stored import Candidate


def test_an_opinion_outweighs_likelihood_but_not_coverage():
    scored = {"A dog.": -1, "Runs dog.": -2, "A dog runs.": -3}
    pool = [Candidate.of(["dog", "run"], text, [], score) for text, score in scored.items()]
    opinions = {"A dog.": -1.0, "Runs dog.": -9.0, "A dog runs.": -5.0}
    assert ranked(pool, 1.0) == [pool[1], pool[2], pool[0]]
    assert ranked(pool, 1.0, opinions=opinions) == pool[::-1]
