import gzip
import hashlib
import io
import json
import random
import socket
import subprocess
import time
import zipfile

import pytest

from ordo.errors import OrdoError
from ordo.sources import transfers
from ordo.sources.gather import gather
from ordo.sources.settings import SourceSettings

CONTENT = random.Random(0).randbytes(400_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()
PART = 2 << 16


@pytest.fixture
def get(tmp_path):
    """Gather a source, and give its files by name."""

    def get(url=None, path="data/none", **checksum):
        folder = tmp_path / "source"
        folder.mkdir(exist_ok=True)
        downloads = [{"url": url, **checksum}] if url else []
        source = SourceSettings.parse({"path": str(path), "downloads": downloads}, "params.yaml")
        gather("stories", source, folder, tmp_path / "mirror", tmp_path / "scratch")
        files = (file for file in folder.rglob("*") if file.is_file())
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}

    return get


def ranges(server):
    return [wanted for _, _, wanted in server.requests]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_pinned_file_arrives_and_leaves_no_scratch(server, get, tmp_path):
    assert get(server.add("a.bin", CONTENT), sha256=SHA256) == {"a.bin": CONTENT}
    assert not (tmp_path / "scratch").exists()


def test_a_git_blob_pins_a_file_as_git_hashes_it(server, get):
    git = subprocess.run(["git", "hash-object", "--stdin"], input=CONTENT, capture_output=True)
    blob = git.stdout.decode().strip()
    assert get(server.add("a.bin", CONTENT), git_blob=blob) == {"a.bin": CONTENT}
    with pytest.raises(OrdoError, match=f"not {blob}"):
        get(server.add("b.bin", b"other"), git_blob=blob)


def test_a_wrong_checksum_is_refused_and_its_bytes_are_not_resumed(server, get, tmp_path):
    url = server.add("a.bin", CONTENT[:-1] + b"?")
    with pytest.raises(OrdoError, match=f"{url} has checksum [0-9a-f]{{64}}, not {SHA256}"):
        get(url, sha256=SHA256)
    assert not list((tmp_path / "source").iterdir())
    assert get(server.add("a.bin", CONTENT), sha256=SHA256) == {"a.bin": CONTENT}
    assert ranges(server) == [None, None]


def test_an_unpinned_file_prints_the_checksum_to_pin(server, get, log):
    get(server.add("a.bin", CONTENT))
    assert f"sha256: {SHA256}" in log.text


def test_redirects_are_followed(server, get):
    url = server.add("a.bin", server.add("elsewhere.bin", CONTENT))
    assert get(url, sha256=SHA256) == {"a.bin": CONTENT}


def test_gzip_is_kept_as_sent_even_if_the_server_calls_it_an_encoding(server, get):
    content = gzip.compress(b"edges")
    server.headers["Content-Encoding"] = "gzip"
    url = server.add("a.csv.gz", content)
    assert get(url, sha256=hashlib.sha256(content).hexdigest()) == {"a.csv.gz": content}


def test_passing_faults_are_retried(server, get):
    server.faults = [503, 429, 500]
    assert get(server.add("a.bin", CONTENT), sha256=SHA256) == {"a.bin": CONTENT}
    assert len(server.requests) == 4


@pytest.mark.parametrize(("status", "tries"), [(404, 1), (403, 1), (503, transfers.ATTEMPTS)])
def test_a_failure_names_the_url_and_a_place_that_then_works(
    server, get, tmp_path, write, status, tries
):
    url, by_hand = server.add("a.bin", CONTENT), tmp_path / "mirror/stories/a.bin"
    server.faults = [status] * 20
    with pytest.raises(OrdoError) as error:
        get(url, sha256=SHA256)
    assert f"could not download {url}: HTTP {status}" in str(error.value)
    assert f"put it at {by_hand}" in str(error.value)
    write(by_hand, CONTENT)
    assert get(url, sha256=SHA256) == {"a.bin": CONTENT}
    assert len(server.requests) == tries


@pytest.mark.usefixtures("server")
def test_a_refused_connection_is_one_line(get):
    with socket.socket() as deaf:  # Bound, so that nothing else has the port, and not listening.
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(OrdoError, match=r"^could not download \S+: no connection\. Get .*\.$"):
            get(f"http://127.0.0.1:{deaf.getsockname()[1]}/a.bin")


def test_a_cut_connection_goes_on_where_it_stopped(server, get):
    server.faults = [("cut", PART), ("cut", PART)]
    assert get(server.add("a.bin", CONTENT), sha256=SHA256) == {"a.bin": CONTENT}
    assert ranges(server) == [None, f"bytes={PART}-", f"bytes={2 * PART}-"]


def test_a_download_goes_on_for_as_long_as_each_try_gets_further(server, get):
    server.faults = [("cut", 1000), 503] * 3 * transfers.ATTEMPTS
    assert get(server.add("a.bin", CONTENT), sha256=SHA256) == {"a.bin": CONTENT}
    server.ranges, server.faults = False, [("cut", PART)] * 99
    server.requests.clear()
    with pytest.raises(OrdoError, match="it broke off"):
        get(server.add("b.bin", CONTENT))
    assert len(server.requests) == 1 + transfers.ATTEMPTS


def test_a_server_that_ignores_ranges_starts_the_file_again(server, get):
    server.ranges, server.faults = False, [("cut", PART)]
    assert get(server.add("a.bin", CONTENT)) == {"a.bin": CONTENT}
    assert ranges(server) == [None, f"bytes={PART}-"]


def test_a_file_that_changed_since_the_cut_is_not_spliced(server, get):
    server.faults = [("cut", PART), 404]
    with pytest.raises(OrdoError):
        get(server.add("a.bin", CONTENT))
    assert get(server.add("a.bin", CONTENT[::-1])) == {"a.bin": CONTENT[::-1]}


@pytest.mark.parametrize(("left", "requests"), [(CONTENT, 1), (CONTENT + b"?", 2)], ids=["", "+"])
def test_a_whole_file_is_kept_and_a_longer_one_replaced(server, write, left, requests):
    path = write("a.bin", left)
    transfers.transfer(server.add("a.bin", CONTENT), path)
    assert (path.read_bytes(), len(server.requests)) == (CONTENT, requests)


def test_a_killed_stage_leaves_no_output_and_resumes(server, python, write, tmp_path):
    download = {"url": server.add("a.bin", CONTENT), "sha256": SHA256}
    params = {"sources": {"stories": {"path": "data/none", "downloads": [download]}}}
    write("params.yaml", json.dumps(params))
    server.faults = [("stall", PART)]
    with python("-m", "stages.download", "stories") as stage:
        while PART not in [file.stat().st_size for file in tmp_path.rglob("a.bin")]:
            assert stage.poll() is None, stage.stderr.read()
            time.sleep(0.02)
        stage.kill()
    assert not (tmp_path / "data/sources/stories").exists()

    _, errors = python("-m", "stages.download", "stories").communicate()
    assert [file.name for file in (tmp_path / "data/sources").iterdir()] == ["stories"], errors
    assert (tmp_path / "data/sources/stories/a.bin").read_bytes() == CONTENT
    assert ranges(server) == [None, f"bytes={PART}-"]


def test_the_mirror_gives_a_pinned_file_under_any_name(server, get, write):
    write("mirror/other/a.bin", b"a namesake")
    write("mirror/deep/down/renamed", CONTENT)
    assert get(f"{server.url}/a.bin", sha256=SHA256) == {"a.bin": CONTENT}
    assert not server.requests


def test_the_mirror_gives_an_unpinned_file_by_name_unless_it_has_two(server, get, write):
    write("mirror/one/a.bin", CONTENT)
    assert get(f"{server.url}/a.bin") == {"a.bin": CONTENT}
    write("mirror/two/a.bin", b"a namesake")
    with pytest.raises(OrdoError, match=r"several a\.bin; move the right one to .*stories/a\.bin"):
        get(f"{server.url}/a.bin")
    assert not server.requests


def test_a_wrong_file_in_the_mirror_is_reported_and_not_used(server, get, write, log):
    write("mirror/stories/a.bin", b"wrong")
    assert get(server.add("a.bin", CONTENT), sha256=SHA256) == {"a.bin": CONTENT}
    assert "another checksum" in log.text


@pytest.mark.parametrize(
    "page",
    [
        b"<html>Sign in</html>",
        b"\r\n<!DOCTYPE html>\n<p>",
        b'<?xml v?>\n<!-- a --><HTML lang="en">',
    ],
)
def test_a_web_page_is_not_taken_for_unpinned_data(server, get, page):
    with pytest.raises(OrdoError, match="gave a web page in place of the file"):
        get(server.add("a.tsv", page))
    assert get(server.add("a.tsv", b"<b>Tags</b>\t<html> is one."))
    assert get(server.add("a.tsv", page), sha256=hashlib.sha256(page).hexdigest())


def test_text_served_in_place_of_an_archive_is_not_kept(server, get):
    with pytest.raises(OrdoError, match="not an archive"):
        get(server.add("a.zip", b"Sign in"))
    assert get(server.add("a.zip", zipped({"m/a.txt": "A."}))) == {"m/a.txt": b"A."}
    assert ranges(server) == [None, None]


def test_an_own_path_takes_the_place_of_the_downloads(server, get, write):
    assert get(f"{server.url}/a.bin", path=write("mine.tsv", "A.")) == {"mine.tsv": b"A."}
    assert not server.requests


def test_an_own_folder_keeps_its_shape_and_loses_its_litter(get, write, tmp_path):
    write("own/train/part.zip", zipped({"a.txt": "A."}))
    write("own/test/part.zip", zipped({"a.txt": "B."}))
    write("own/.DS_Store", "")
    write("own/.git/HEAD", "")
    assert get(path=tmp_path / "own") == {"train/a.txt": b"A.", "test/a.txt": b"B."}


def test_a_link_gives_its_file_and_one_to_a_folder_is_refused(get, write, tmp_path):
    write("own/a.txt", "A.")
    (tmp_path / "own/b.txt").symlink_to(write("elsewhere/b.txt", "B."))
    assert get(path=tmp_path / "own") == {"a.txt": b"A.", "b.txt": b"B."}
    (tmp_path / "own/more").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(OrdoError, match="own/more is a link to a folder"):
        get(path=tmp_path / "own")


def test_a_missing_own_path_is_named(get, tmp_path):
    with pytest.raises(OrdoError, match=r"gone\.tsv does not exist"):
        get(path=tmp_path / "gone.tsv")


@pytest.mark.parametrize(
    ("downloads", "fault"),
    [
        ([], "give a path"),
        ([{"url": "file:///a.tsv"}], "downloads.0.url"),
        ([{"url": "https://example.org/a", "sha256": "abc"}], "downloads.0.sha256"),
        ([{"url": "https://example.org/a"}, {"url": "https://example.org/b/a"}], "same file name"),
    ],
)
def test_a_bad_source_is_refused_by_key(downloads, fault):
    with pytest.raises(OrdoError, match=fault):
        SourceSettings.parse({"path": "data/none", "downloads": downloads}, "params.yaml")
