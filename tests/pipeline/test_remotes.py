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


def pushed(warm, folder, url, endpoint=None):
    """Return a copy of the workspace that has committed, and pushed to a new remote."""
    environment = warm.environment | CREDENTIALS | {"no_proxy": "127.0.0.1"}
    workspace = Workspace(warm.root, environment).copy(folder / "first")
    workspace.dvc("remote", "add", "--default", "team", url)
    if endpoint:
        workspace.dvc("remote", "modify", "team", "endpointurl", endpoint)
    workspace.commit()
    workspace.dvc("push", "--run-cache")
    return workspace


@pytest.fixture(scope="module")
def pusher(warm, s3, tmp_path_factory):
    """test_colleague.py makes the checks with a lock on a remote that is a folder."""
    return pushed(warm, tmp_path_factory.mktemp("s3"), "s3://team/ordo", s3)


def test_with_the_lock_a_clone_gets_all_results_and_executes_nothing(pusher, tmp_path):
    second = pusher.clone(tmp_path / "second")
    assert not (second / "results").exists()
    second.dvc("pull")
    assert second.repro().executed == set()
    assert second.files("data", "results") == pusher.files("data", "results")


def assert_pulled_without_the_lock(pusher, folder, target, *outputs):
    second = pusher.clone(folder)
    (second / "dvc.lock").unlink()
    assert second.repro("--pull", target).executed == set()
    assert second.files(*outputs) == pusher.files(*outputs)


def test_without_the_lock_a_clone_gets_all_results_from_a_folder(warm, tmp_path):
    pusher = pushed(warm, tmp_path, tmp_path / "remote")
    assert_pulled_without_the_lock(pusher, tmp_path / "second", "report", "data", "results")


def test_without_the_lock_a_clone_gets_a_result_from_s3(pusher, tmp_path):
    """Restoring a stage takes a second, so the whole pipeline comes only from the folder."""
    output = "data/embeddings/sentence"
    assert_pulled_without_the_lock(pusher, tmp_path / "second", "embed@sentence", output)


def test_a_teammate_who_changes_a_parameter_computes_only_what_it_affects(pusher, tmp_path):
    second = pusher.clone(tmp_path / "second")
    second.lock_only("check|download|prepare_concept|walk")
    second.set("walks.tiny.length=3")
    assert second.repro("--pull", "walk@tiny").work == {"walk@tiny"}
    assert second.files("data/walks/tiny") != pusher.files("data/walks/tiny")
