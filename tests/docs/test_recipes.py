"""The recipes of docs/large-jobs.md, on a cluster and a server that are bound to loopback."""

import os
import socket
from threading import Thread

import polars as pl
import pytest
import requests

from ordo import Orderer
from tests.docs.examples import find_examples
from tests.pipeline.workspaces import ROOT
from tests.sentences.conftest import track  # noqa: F401

pytestmark = pytest.mark.xdist_group("sentences")


@pytest.fixture
def model(track):  # noqa: F811
    return track.run("crossread").export


def recipe(word):
    """Run the one example that has this word, and return the names that it defines."""
    examples = find_examples((ROOT / "docs/large-jobs.md").read_text(encoding="utf-8"))
    [text] = [example.text for example in examples if word in example.text]
    names = {"__name__": "recipe"}
    exec(text, names)
    return names


def test_dask_orders_a_dataset_and_each_worker_loads_the_model_once(model, stories, tmp_path):
    from dask.distributed import Client

    def count_loads():
        from unittest.mock import Mock

        import ordo

        ordo.Orderer.load = Mock(wraps=ordo.Orderer.load)

    def loads():
        import ordo

        return os.getpid(), ordo.Orderer.load.call_count

    source = tmp_path / "in"
    source.mkdir()
    documents = [sorted(story) for story in stories[:24]]
    for part in range(8):
        rows = {"id": range(3 * part, 3 * part + 3), "sentences": documents[3 * part :][:3]}
        pl.DataFrame(rows).write_parquet(source / f"{part}.parquet")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with Client(n_workers=2, threads_per_worker=1, **local) as client:
        client.run(count_loads)
        recipe("dask")["order_dataset"](client, source, tmp_path / "out", model)
        counts = dict(client.run(loads).values())
    assert len(counts.keys() - {os.getpid()}) == 2
    assert list(counts.values()) == [1, 1]
    ordered = pl.read_parquet(tmp_path / "out/*.parquet").sort("id")["ordered"].to_list()
    assert ordered == [answer.sentences for answer in Orderer.load(model).order_batch(documents)]


def test_the_service_orders_a_document_and_explains_a_bad_one(model, stories, monkeypatch):
    import uvicorn

    monkeypatch.setenv("MODEL", str(model))
    server = uvicorn.Server(uvicorn.Config(recipe("FastAPI")["app"], log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener, requests.Session() as session:
        session.trust_env = False
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/order"
        (thread := Thread(target=server.run, args=[[listener]])).start()
        try:
            good, bad = (
                session.post(url, json={"sentences": each}, timeout=120)
                for each in (stories[0], [])
            )
        finally:
            server.should_exit = True
            thread.join()
    assert good.json()["order"] == Orderer.load(model).order(stories[0]).order
    assert (bad.status_code, bad.json()["detail"][-5:]) == (422, "not 0")
