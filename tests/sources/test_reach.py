import hashlib
import json
import shutil

from ordo.sources.reach import Reach, reach_model, reach_source
from ordo.sources.settings import Download, ModelSettings, SourceSettings

ASK_HUB = """
import json, pathlib
from ordo.sources.settings import ModelSettings
from ordo.sources.reach import reach_model
for name in ("served", "cached", "absent"):
    model = ModelSettings(path="data/none", hub=f"lab/{name}")
    print(json.dumps(vars(reach_model(model, pathlib.Path("mirror")))))
"""


def source(*urls, **checksum):
    return SourceSettings(path="data/none", downloads=[Download(url=u, **checksum) for u in urls])


def test_each_download_is_asked_for_its_size_and_not_fetched(server, tmp_path):
    moved, gone = server.add("a.bin", server.add("real.bin", bytes(1234))), f"{server.url}/b.bin"
    found, lost = reach_source("stories", source(moved, gone), tmp_path)
    assert found == Reach(True, f"from {moved}", 1234)
    assert not lost.ok
    assert f"{gone}: HTTP 404" in lost.detail
    assert str(tmp_path / "stories/b.bin") in lost.detail
    assert {method for method, _, _ in server.requests} == {"HEAD"}


def test_a_server_that_refuses_head_is_reached_without_waiting_for_the_body(server, tmp_path):
    server.head, server.faults = False, [None, ("stall", 10)]
    url = server.add("a.bin", bytes(1234))
    assert reach_source("stories", source(url), tmp_path) == [Reach(True, f"from {url}", 1234)]


def test_a_mirrored_file_needs_no_server_if_its_checksum_is_right(server, write, tmp_path):
    file, url = write("mirror/renamed", "A"), f"{server.url}/a.bin"
    pinned = source(url, sha256=hashlib.sha256(b"A").hexdigest())
    assert reach_source("stories", pinned, tmp_path / "mirror") == [Reach(True, f"at {file}", 0)]
    assert not server.requests
    file.write_text("B")
    assert not reach_source("stories", pinned, tmp_path / "mirror")[0].ok


def test_an_own_path_is_reached_once_it_exists(write, tmp_path):
    own = SourceSettings(path=str(tmp_path / "mine.tsv"))
    assert not reach_source("mine", own, tmp_path)[0].ok
    write("mine.tsv", "A.")
    assert reach_source("mine", own, tmp_path)[0].ok


def test_a_local_model_is_reached_only_while_it_is_whole(write_model, tmp_path):
    folder, mirror = write_model("mirror/lab/tiny"), tmp_path / "mirror"
    models = [ModelSettings(path=str(folder)), ModelSettings(path="data/none", hub="lab/tiny")]
    assert [reach_model(model, mirror) for model in models] == [Reach(True, f"at {folder}")] * 2
    (folder / "model.safetensors").unlink()
    for model in models:
        reach = reach_model(model, mirror)
        assert (reach.ok, "neither model.safetensors" in reach.detail) == (False, True)


def test_a_hub_model_is_looked_for_in_the_cache_and_then_asked_for(
    server, python, write_model, write
):
    server.add_model("lab/served", model := write_model("upstream"))
    cache = write("hub-cache/hub/models--lab--cached/refs/main", "1" * 40).parent.parent
    snapshot = shutil.copytree(model, cache / "snapshots" / ("1" * 40))
    output, errors = python("-c", ASK_HUB).communicate()
    assert output, errors
    served, cached, absent = (Reach(**json.loads(line)) for line in output.splitlines())
    assert served == Reach(True, f"from {server.url}/lab/served", None)
    assert cached == Reach(True, f"at {snapshot}", 0)
    assert not absent.ok
    assert absent.detail.endswith("put them in mirror/lab/absent.")
    asked = [(method, path) for method, path, _ in server.requests if "/lab/" in path]
    assert asked == [("HEAD", f"/lab/{n}/resolve/main/config.json") for n in ("served", "absent")]
