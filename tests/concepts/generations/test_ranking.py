from ordo.concepts.generations.ranking import Ranker, WeightedScorer, ranked, stock_opening_scores
from ordo.concepts.generations.stored import Candidate


def test_a_bonus_outweighs_likelihood_but_not_coverage():
    scored = {"A dog.": -1, "Runs dog.": -2, "A dog runs.": -3}
    pool = [Candidate.of(["dog", "run"], text, [], score) for text, score in scored.items()]
    bonuses = {"A dog.": -1.0, "Runs dog.": -9.0, "A dog runs.": -5.0}
    assert ranked(pool, 1.0) == [pool[1], pool[2], pool[0]]
    assert ranked(pool, 1.0, bonuses=bonuses) == pool[::-1]


def test_a_stock_opening_wins_only_by_more_than_its_penalty():
    scored = {"A man runs.": -1, "A manager runs.": -2, "The man runs.": -0.5}
    pool = [Candidate.of(["run"], text, [], total) for text, total in scored.items()]
    for penalty, best in ((1.4, "The man runs."), (1.6, "A manager runs.")):
        [ranking] = Ranker([WeightedScorer(penalty, stock_opening_scores)])([pool])
        assert ranking[0].sentence == best


def test_scorers_add_up_by_their_weights_and_read_only_what_could_win():
    read = []

    def shortness(sentences):
        read.extend(sentences)
        return [-len(sentence.split()) for sentence in sentences]

    texts = ["A dog.", "A man runs.", "A big old cat runs.", "A tall girl runs."]
    pool = [Candidate.of(["run"], text, [], -1) for text in texts]
    ranker = Ranker([WeightedScorer(1, shortness), WeightedScorer(1.5, stock_opening_scores)])
    ranking, alone = ranker([pool, pool[1:2]])
    assert ranking == [pool[3], pool[1], pool[2], pool[0]]  # -4, -4.5, -5, and no `run`.
    assert (alone, read) == (pool[1:2], texts[1:])
