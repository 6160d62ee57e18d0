import json
import shutil

import numpy as np
import pytest
import torch
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer

from ordo.errors import OrdoError
from ordo.sentences.embeddings.encoders import NodeEncoder
from ordo.sentences.embeddings.node_inputs import NodeTokeniser
from ordo.sentences.embeddings.settings import EmbeddingSettings
from ordo.sentences.embeddings.stored import read_embeddings, write_embeddings

ARCHITECTURES = ("roberta", "bert", "albert", "deberta", "deberta-v2", "bart")


def encoder(folder, node="sentence", **settings):
    return NodeEncoder(folder, EmbeddingSettings(corpus="c", model="m", node=node, **settings))


@torch.no_grad()
def plain_states(folder, text):
    """Each layer's (tokens, width) for one text, straight from transformers."""
    model = AutoModel.from_pretrained(folder)
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    ids = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt").input_ids
    return [layer[0].numpy() for layer in model(ids, output_hidden_states=True).hidden_states]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_sentence_node_is_the_last_state_of_the_first_token(encoders, stories, name):
    vectors = encoder(encoders / name).embed(stories[:5])[3].vectors
    expected = plain_states(encoders / name, stories[3][1])[-1][0]
    np.testing.assert_allclose(vectors[1], expected, atol=1e-5)


def test_layers_are_pooled_and_joined_and_the_top_one_keeps_its_tokens(encoders, stories):
    settings = {"layers": [1, 2], "pooling": "mean", "keep_tokens": True}
    embedding = encoder(encoders / "roberta", **settings).embed(stories[:5])[0]
    states = plain_states(encoders / "roberta", stories[0][2])
    joined = np.concatenate([states[1].mean(0), states[2].mean(0)])
    np.testing.assert_allclose(embedding.vectors[2], joined, atol=1e-5)
    tokens = embedding.token_states[embedding.token_sentences == 2]
    np.testing.assert_allclose(tokens, states[2], atol=2e-3)


@pytest.mark.parametrize(
    ("node", "relations", "prompts"),
    [
        ("past", None, ["isAfter"]),
        ("future", None, ["isBefore"]),
        ("past", ["isAfter", "xNeed"], ["isAfter", "xNeed"]),
    ],
)
def test_a_commonsense_node_is_the_encoders_state_for_the_prompt(
    encoders, node, relations, prompts
):
    [embedding] = encoder(encoders / "bart", node, relations=relations).embed([["He ran.", "Oh!"]])
    texts = [f"{text}{prompt}[GEN]" for text in ("He ran.", "Oh!") for prompt in prompts]
    expected = [plain_states(encoders / "bart", text)[-1][0] for text in texts]
    np.testing.assert_allclose(embedding.vectors, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("added", "pieces"),
    [
        (["isAfter", "[GEN]"], ["isAfter", "[GEN]"]),
        (["isAfter"], ["isAfter", "[GEN]"]),
        ([], [" isAfter [GEN]"]),
    ],
)
def test_no_space_stands_beside_a_token_that_comet_added(stories, added, pieces):
    """Transformers 3.0, which trained COMET, cut a text at its added tokens and stripped it."""
    trained = ByteLevelBPETokenizer()
    trained.train_from_iterator(stories, vocab_size=300, show_progress=False)
    tokeniser = Tokenizer.from_str(trained.to_str())
    tokeniser.add_tokens(added)
    expected = [token for piece in ["He ran.", *pieces] for token in tokeniser.encode(piece).ids]
    settings = EmbeddingSettings(corpus="c", model="m", node="past")
    assert NodeTokeniser(tokeniser, settings, 100)([["He ran."]]) == [[tuple(expected)]]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_the_global_encoder_has_no_positions(encoders, name):
    inputs = [(0, 10, 20, 30, 2), (0, 30, 10, 20, 2)]

    def gap(node):
        one, other = encoder(encoders / name, node)(inputs)
        return (one - other).abs().max()

    assert gap("global") < 1e-6 < gap("sentence")


def test_the_global_node_ignores_the_order_even_of_a_document_that_must_be_cut(encoders, stories):
    long = [sentence for story in stories[:8] for sentence in story]
    node = encoder(encoders / "roberta", "global")
    [[tokens]] = node.tokenise([long])
    assert len(tokens) == 128
    assert node.tokenise([long[::-1]]) == [[tokens]]


def test_a_long_sentence_is_cut_with_a_warning_and_keeps_its_prompt(encoders, caplog):
    node = encoder(encoders / "bart", "future")
    [[long, short]] = node.tokenise([["word " * 500, "word"]])
    assert (len(long), long[-3:]) == (128, short[-3:])
    assert "1 inputs were shortened" in caplog.text


def test_special_tokens_in_a_users_text_are_text(encoders):
    [[tokens]] = encoder(encoders / "roberta").tokenise([["a </s> b <pad> c"]])
    assert (tokens.count(2), tokens.count(1)) == (1, 0)


def test_a_word_is_the_same_at_the_start_of_a_sentence(encoders):
    [embedding] = encoder(encoders / "roberta", keep_tokens=True).embed([["The", " the", " a"]])
    start, inside, other = embedding.token_words.reshape(3, 3).tolist()
    assert start == inside != other
    assert start[0] == start[2] == 0


def test_a_layer_that_the_model_lacks_is_named(encoders):
    with pytest.raises(OrdoError, match=r"layer 4 .* has 3"):
        encoder(encoders / "bert", layers=[4])


@pytest.mark.parametrize("keep_tokens", [True, False])
def test_embeddings_come_back_from_parquet_as_they_went(encoders, stories, tmp_path, keep_tokens):
    written = encoder(encoders / "bert", keep_tokens=keep_tokens).embed(stories[:3])
    write_embeddings(tmp_path / "test-00000.parquet", list("abc"), written)
    read = dict(read_embeddings(tmp_path, "test", tokens=True))
    assert list(read) == list("abc")
    for ours, theirs in zip(written, read.values(), strict=True):
        assert all(
            array.tolist() == vars(theirs)[key].tolist() for key, array in vars(ours).items()
        )


@pytest.fixture
def published(encoders, tmp_path):
    """A tiny model in the form that RoBERTa is published in."""
    keys = {"max_position_embeddings": 514, "initializer_range": 0.5}
    torch.manual_seed(0)
    model = AutoModelForMaskedLM.from_config(
        AutoConfig.from_pretrained(encoders / "roberta", **keys)
    )
    for name, weights in model.named_parameters():
        if name.endswith("bias") or "Norm" in name:
            torch.nn.init.normal_(weights)
    model.save_pretrained(tmp_path)
    shutil.copy(encoders / "roberta/tokenizer.json", tmp_path)
    (tmp_path / "tokenizer_config.json").write_text('{"model_max_length": 512}')
    return tmp_path


@pytest.mark.parametrize("onednn", [False, True])
@pytest.mark.parametrize("layers", [None, [1, 2]])
def test_a_published_roberta_gives_what_transformers_gives(
    published, stories, layers, onednn, monkeypatch
):
    monkeypatch.setattr("ordo.kernels.linear._MKL_IS_SLOW", onednn)
    keys = {"layers": layers, "pooling": "mean", "keep_tokens": True}
    settings = EmbeddingSettings(corpus="c", model="m", node="sentence", **keys)
    own, theirs = (NodeEncoder(published, settings, tuned) for tuned in (False, True))
    assert (type(own.model).__name__, type(theirs.model).__name__) == ("Roberta", "RobertaModel")
    documents = [*stories[:5], ["a <pad> b </s>", "word " * 600, "Ünï 字"]]
    for found, expected in zip(own.embed(documents), theirs.embed(documents), strict=True):
        np.testing.assert_allclose(found.vectors, expected.vectors, atol=1e-4)
        np.testing.assert_allclose(found.token_states, expected.token_states, atol=1e-2)
        assert found.token_words.tolist() == expected.token_words.tolist()


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("config.json", {"hidden_act": "relu"}),
        ("config.json", {"is_decoder": True}),
        ("tokenizer_config.json", {"add_prefix_space": True}),
    ],
)
def test_any_other_roberta_is_left_to_transformers(published, file, change):
    (published / file).write_text(json.dumps(json.loads((published / file).read_text()) | change))
    assert type(encoder(published).model).__name__ == "RobertaModel"


def test_a_published_roberta_that_is_cut_short_is_named(published):
    weights = published / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(OrdoError, match=r"could not load the model in .* get it again"):
        encoder(published)
