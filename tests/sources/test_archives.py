import io
import random
import shutil
import stat
import tarfile
import zipfile
from types import SimpleNamespace

import pytest

from ordo.errors import OrdoError
from ordo.sources.archives import is_archive, unpack

ENDINGS = [".zip", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz"]


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    else:
        with tarfile.open(path, "w:" + path.suffix[1:].replace("tar", "")) as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return path


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.mark.parametrize("ending", ENDINGS)
def test_files_are_unpacked_without_litter(tmp_path, folder, ending):
    files = {"m/a.txt": b"A", "__MACOSX/m/._a.txt": b"", "m/.DS_Store": b""}
    unpack(pack(tmp_path / f"a{ending}", files), folder)
    assert sorted(folder.rglob("*")) == [folder / "m", folder / "m/a.txt"]
    assert (folder / "m/a.txt").read_bytes() == b"A"


def test_a_tar_that_ends_in_a_zip_is_still_a_tar(tmp_path, folder):
    inner = pack(tmp_path / "inner.zip", {"a.txt": b"A"}).read_bytes()
    unpack(pack(tmp_path / "a.tar", {"inner.zip": inner}), folder)
    assert (folder / "inner.zip").read_bytes() == inner


@pytest.mark.parametrize("ending", [".zip", ".tar"])
@pytest.mark.parametrize("name", ["../escaped", "m/../../escaped", "..\\escaped", "C:escaped", ""])
def test_a_path_outside_the_folder_is_refused(tmp_path, folder, ending, name):
    archive = pack(tmp_path / f"a{ending}", {name or str(tmp_path / "escaped"): b"A"})
    with pytest.raises(OrdoError, match="points outside the archive"):
        unpack(archive, folder)
    assert sorted(tmp_path.rglob("*")) == [archive, folder]


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_a_link_in_a_tar_is_refused(tmp_path, folder, kind):
    member = tarfile.TarInfo("link")
    member.type, member.linkname = kind, ".."
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(member)
    with pytest.raises(OrdoError, match="link is a link"):
        unpack(tmp_path / "a.tar", folder)
    assert not list(folder.iterdir())


def test_a_link_in_a_zip_is_refused(tmp_path, folder):
    member = zipfile.ZipInfo("link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    with pytest.raises(OrdoError, match="link is a link"):
        unpack(pack(tmp_path / "a.zip", {member: b".."}), folder)


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_archive_that_is_cut_short_says_so(tmp_path, folder, ending):
    archive = pack(tmp_path / f"a{ending}", {"a": random.Random(0).randbytes(50_000)})
    archive.write_bytes(archive.read_bytes()[:25_000])
    with pytest.raises(OrdoError, match="cut short"):
        unpack(archive, folder)


def test_one_name_for_a_file_and_a_folder_is_refused(tmp_path, folder):
    with pytest.raises(OrdoError, match="unpack it by hand"):
        unpack(pack(tmp_path / "a.zip", {"a": b"", "a/b": b""}), folder)


def test_a_file_larger_than_the_disk_is_refused_unwritten(tmp_path, folder, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=999))
    with pytest.raises(OrdoError, match="1,000 bytes, more than the disk has"):
        unpack(pack(tmp_path / "a.zip", {"a": bytes(1000)}), folder)
    assert not list(folder.iterdir())


def test_a_gzipped_file_is_not_an_archive():
    assert [is_archive(name) for name in ("A.ZIP", "a.tgz", "a.csv.gz")] == [True, True, False]
