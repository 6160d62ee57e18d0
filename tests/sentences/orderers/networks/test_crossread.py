"""The padded, batched forms against loops over single tokens."""

from itertools import product

import pytest
import torch
from torch.nn.functional import cosine_similarity

from ordo.sentences.orderers.networks.crossread.matches import MATCH_FEATURES, TokenMatches
from ordo.sentences.orderers.networks.crossread.network import Attention

SIZES, LENGTHS = [3, 1, 2], [2, 5, 3, 4, 1, 6]
DOCUMENTS = [[0, 1, 2], [3], [4, 5]]
ROWS = torch.arange(sum(LENGTHS)).split(LENGTHS)


@pytest.fixture
def batch():
    torch.manual_seed(0)
    tokens, words = torch.randn(sum(LENGTHS), 6), torch.randint(5, (sum(LENGTHS),))
    return (
        tokens,
        words,
        TokenMatches(torch.zeros(len(LENGTHS), 1), tokens, words.numpy(), LENGTHS, SIZES),
    )


def test_a_token_echoes_only_in_the_other_sentences_of_its_document(batch):
    tokens, words, reading = batch
    expected = torch.zeros(len(LENGTHS), max(SIZES), MATCH_FEATURES, max(LENGTHS))
    for document in DOCUMENTS:
        for i, (j, other) in product(document, enumerate(document)):
            for place, row in enumerate(ROWS[i]):
                if i != other and words[row]:
                    nearest = cosine_similarity(tokens[row], tokens[ROWS[other]], dim=-1).max()
                    expected[i, j, 0, place] = float(words[row] in words[ROWS[other]])
                    expected[i, j, 1, place] = nearest.relu() ** 2
    assert expected[:, :, 0].any()
    torch.testing.assert_close(reading.blocks[0].features, expected.flatten(1, 2))


def test_each_token_attends_within_one_sentence_at_a_time(batch):
    tokens, _, reading = batch
    attention = Attention(6)
    found = reading.sentences_by_document.pad(attention(tokens, reading, reading.blocks[0]))
    queries, own = attention.reader(tokens).split([32, 6], dim=1)
    keys, values = attention.source(tokens).split([32, 6], dim=1)
    for number, document in enumerate(DOCUMENTS):
        for (i, mine), (j, theirs) in product(enumerate(document), repeat=2):
            heard, rows = [], ROWS[theirs]
            for row in ROWS[mine]:
                likeness = 8 * cosine_similarity(tokens[row], tokens[rows], dim=-1)
                weights = (likeness + keys[rows] @ queries[row] / 32**0.5).softmax(0)
                heard.append((own[row] + weights @ values[rows]).relu())
            torch.testing.assert_close(found[number, i, j], torch.stack(heard).amax(0))
