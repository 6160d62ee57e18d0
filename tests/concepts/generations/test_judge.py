import pytest
import torch

from ordo.concepts.generations.judge import Judge
from ordo.concepts.generations.search import ranked
from ordo.concepts.generations.stored import Candidate
from ordo.errors import OrdoError

SENTENCES = ["A dog runs.", "A dog runs in the park.", "A dog sits.", "The cat runs.", "A"]


@torch.no_grad()
def test_sentences_read_as_a_tree_score_as_transformers_scores_each_alone(tiny_generator):
    judge = Judge(tiny_generator("gpt2")[0])
    found = judge([*SENTENCES, ""])
    assert found[""] == 0
    for sentence in SENTENCES:
        tokens = torch.tensor([[0, *judge.tokeniser.encode(sentence)]])
        loss = judge.model(tokens, labels=tokens).loss.item()
        assert found[sentence] == pytest.approx(-loss * (tokens.shape[1] - 1), rel=1e-4)


@pytest.mark.parametrize("name", ["t5", "bert"])
def test_only_a_causal_model_can_judge(tiny_generator, name):
    with pytest.raises(OrdoError, match="cannot judge"):
        Judge(tiny_generator(name)[0])


def test_an_opinion_outweighs_likelihood_but_not_coverage():
    scored = {"A dog.": -1, "Runs dog.": -2, "A dog runs.": -3}
    pool = [Candidate.of(["dog", "run"], text, [], score) for text, score in scored.items()]
    opinions = {"A dog.": -1.0, "Runs dog.": -9.0, "A dog runs.": -5.0}
    assert ranked(pool, 1.0) == [pool[1], pool[2], pool[0]]
    assert ranked(pool, 1.0, opinions=opinions) == pool[::-1]
