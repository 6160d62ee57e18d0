import json
import os

import pytest

from ordo.artifacts.cards import verify_checksums, write_card, write_checksums
from ordo.artifacts.digests import file_sha256
from ordo.errors import OrdoError
from ordo.ready import verified


def test_a_large_file_is_read_again_only_after_a_change(write, tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(verified, "_LARGE", 1)
    monkeypatch.setattr(verified, "file_sha256", lambda x: read.append(x) or file_sha256(x))
    file = write("model/weights", "right")
    checksums, before = {"weights": file_sha256(file)}, file.stat()
    verified.verify_once(file.parent, checksums)  # Too new to be remembered.
    monkeypatch.setattr(verified, "_SETTLED_SECONDS", -1)
    for _ in range(3):
        verified.verify_once(file.parent, checksums)
    assert read == [file, file]
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_text("wrong")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(OrdoError, match="damaged or was changed"):
        verified.verify_once(file.parent, checksums)


def test_a_ready_model_is_exported_whole_outside_a_workspace(ordo, write, tmp_path, monkeypatch):
    from ordo.ready.find import pretrained

    files = {"weights": file_sha256(write("mirror/owner/base/weights", "123"))}
    write("mirror/owner/base/unpinned", "")
    ready = write("ready/small@1/provenance.json", "{}").parent
    pin = {"hub": "owner/base", "revision": None, "megabytes": 0, "files": files}
    write_card(ready / "models.json", models={"base": pin})
    write_checksums(ready)
    monkeypatch.setattr("ordo.ready.find.READY", ready.parent)
    monkeypatch.setenv("ORDO_MIRROR", str(tmp_path / "mirror"))
    monkeypatch.chdir(tmp_path)
    ordo("export", "small", "whole")
    verify_checksums(whole := tmp_path / "whole")
    listed = json.loads((whole / "checksums.json").read_text())["files"]
    assert list(listed) == ["models/base/weights", "provenance.json"]
    assert pretrained(whole, "base") == whole / "models/base"
    assert "not empty" in ordo("export", "small", "whole", status=1).err
