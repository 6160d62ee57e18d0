"""One clone pushes, and a fresh one elsewhere computes nothing that the first has."""

import pytest

from tests.pipeline.workspaces import Workspace

CREDENTIALS = {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy"}


@pytest.fixture(scope="module")
def s3():
    """The address of an S3 server on loopback, with a bucket named team."""
    import requests
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    with requests.Session() as session:
        session.trust_env = False
        session.put(f"{endpoint}/team", timeout=60).raise_for_status()
    yield endpoint
    server.stop()


@pytest.fixture(scope="module", params=["directory", "s3"])
def remote(request):
    return request.param


@pytest.fixture(scope="module")
def pusher(warm, remote, request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(remote)
    environment = warm.environment | CREDENTIALS | {"no_proxy": "127.0.0.1"}
    first = Workspace(warm.root, environment).copy(folder / "first")
    if remote == "s3":
        first.dvc("remote", "add", "--default", "team", "s3://team/ordo")
        first.dvc("remote", "modify", "team", "endpointurl", request.getfixturevalue("s3"))
    else:
        first.dvc("remote", "add", "--default", "team", folder / "remote")
    first.commit()
    first.dvc("push", "--run-cache")
    return first


def test_with_the_lock_a_clone_gets_all_results_and_executes_nothing(pusher, tmp_path):
    second = pusher.clone(tmp_path / "second")
    assert not (second / "results").exists()
    second.dvc("pull")
    assert second.repro().executed == set()
    assert second.files("data", "results") == pusher.files("data", "results")


def test_without_the_lock_a_clone_gets_the_results_and_executes_nothing(pusher, remote, tmp_path):
    # Restoring each stage takes a second, so the whole pipeline comes through one kind of remote.
    target = {"directory": "report", "s3": "embed@sentence"}[remote]
    made = {"directory": ["data", "results"], "s3": ["data/embeddings/sentence"]}[remote]
    second = pusher.clone(tmp_path / "second")
    (second / "dvc.lock").unlink()
    assert second.repro("--pull", target).executed == set()
    assert second.files(*made) == pusher.files(*made)


def test_a_teammate_who_changes_a_parameter_computes_only_what_it_affects(pusher, tmp_path):
    second = pusher.clone(tmp_path / "second")
    second.lock_only("check|download|prepare_concept|walk")
    second.set("walks.tiny.length=3")
    assert second.repro("--pull", "walk@tiny").work == {"walk@tiny"}
    assert second.files("data/walks/tiny") != pusher.files("data/walks/tiny")
