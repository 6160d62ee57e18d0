"""The sentence track run as a library, on the demo's text and tiny random encoders."""

from functools import cache
from types import SimpleNamespace

import pytest

NONE = dict.fromkeys(["sentence", "global"], "none")
STORED = {node: node for node in ("sentence", "past", "future", "global")}
ALONE = dict.fromkeys(STORED, "none")

EMBEDDINGS = {
    "sentence": {"node": "sentence", "model": "deberta", "pooling": "mean", "keep_tokens": True},
    "lower": {"node": "sentence", "model": "roberta", "layers": [1], "keep_tokens": True},
    "past": {"node": "past", "model": "bart", "pooling": "mean"},
    "future": {"node": "future", "model": "bart", "pooling": "mean"},
    "causes": {"node": "past", "model": "bart", "relations": ["isAfter", "xNeed"]},
    "global": {"node": "global", "model": "roberta", "pooling": "mean"},
}
EMBEDDINGS["held-out"] = EMBEDDINGS["sentence"] | {"held_out_only": True}
ORDERERS = {
    "stack": {"embeddings": STORED},
    "stack-tuned": {
        "embeddings": STORED | NONE | {"past": "causes"},
        "encoders": {"sentence": "deberta", "global": "roberta"},
        "tuning": {"layers": "all", "learning_rate": 1e-3, "pooling": "mean"},
        "sample_sentences": 4,
    },
    "stack-top": {
        "embeddings": STORED | {"sentence": "lower"},
        "encoders": NONE | {"sentence": "roberta"},
        "tuning": {"depth": 3, "layers": 2, "learning_rate": 1e-3, "pooling": "mean"},
        "sample_sentences": 4,
    },
    "crossread": {"method": "crossread", "embeddings": ALONE | {"sentence": "sentence"}},
    "spliced": {
        "method": "crossread",
        "embeddings": ALONE | {"sentence": "sentence"},
        "network": {"hidden": 16, "standardise": True, "splice": 0.5},
    },
    "reread": {
        "method": "reread",
        "embeddings": ALONE | {"sentence": "held-out"},
        "encoders": NONE | {"sentence": "albert"},
        "network": {"hidden": 16, "standardise": True, "splice": 0.5},
        "tuning": {"layers": 2, "learning_rate": 1e-3},
        "sample_pairs": 32,
    },
    "btsort": {
        "method": "btsort",
        "encoders": NONE | {"sentence": "bert"},
        "tuning": {"layers": 1, "depth": 2, "learning_rate": 1e-2, "pooling": "mean"},
    },
    "random": {"method": "random"},
}


@pytest.fixture(scope="session")
def track(tmp_path_factory, encoders, stories):
    from ordo.artifacts.cards import write_card
    from ordo.ready.pins import add_models
    from ordo.sentences.corpora.stored import Document, write_documents
    from ordo.sentences.embeddings.embed import embed_corpus
    from ordo.sentences.embeddings.settings import EmbeddingSettings
    from ordo.sentences.evaluation.evaluate import evaluate_orders
    from ordo.sentences.export import OrdererParts
    from ordo.sentences.orderers.score import score_pairs
    from ordo.sentences.orderers.settings import OrdererSettings
    from ordo.sentences.orderers.train import train_orderer
    from ordo.sentences.orderings.settings import OrderingSettings

    data = tmp_path_factory.mktemp("track")
    corpus = data / "corpus"
    splits = {"train": stories[:64], "valid": stories[64:80], "test": stories[80:100]}
    for split, documents in splits.items():
        write_documents(corpus, split, map(Document.shuffle, documents))
    counts = {key: len(each) for key, each in splits.items()}
    write_card(corpus / "counts.json", documents=counts, notes=[], parts={})
    for name, keys in EMBEDDINGS.items():
        made = EmbeddingSettings(corpus="corpus", **keys)
        folder = data / "embeddings" / name
        embed_corpus(made, corpus, encoders / made.model, data / "shards", folder)

    def artifact(table, name):
        return (encoders if table == "models" else data / table) / name

    def settings(name, **changes):
        network = {"hidden": 16, "standardise": True, "members": 1 + (name == "crossread")}
        defaults = {"corpus": "corpus", "method": "stack", "embeddings": ALONE, "encoders": NONE}
        defaults |= {"network": network, "training": {"epochs": 3, "learning_rate": 5e-3}}
        defaults |= {"start_from": str(run("spliced").export)} if name == "reread" else {}
        return OrdererSettings.parse(defaults | ORDERERS[name] | changes, "test")

    def inputs(chosen):
        used = chosen.embeddings.used().items()
        return corpus, {node: artifact("embeddings", name) for node, name in used}, encoders

    @cache
    def run(name):
        """Train, score, evaluate and export. Returns the evaluation and the export."""
        orderer, pairs, scores, export = (
            data / table / name for table in ("orderers", "pairs", "runs", "exports")
        )
        train_orderer(settings(name), *inputs(settings(name)), data / f"{name}.pt", orderer)
        score_pairs(orderer, *inputs(settings(name)), pairs)
        decoder = "best" if name in ("crossread", "spliced", "reread") else "topological"
        evaluate_orders(OrderingSettings(orderer=name, decoder=decoder), pairs, scores)
        parts = OrdererParts.of_run(scores, artifact)
        parts.export(export)
        add_models(export, parts.models)
        return SimpleNamespace(orderer=orderer, pairs=pairs, scores=scores, export=export)

    return SimpleNamespace(run=run, settings=settings, inputs=inputs, splits=splits)
