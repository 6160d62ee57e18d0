import json
from pathlib import Path

import pytest

from ordo.artifacts.cards import CHECKSUMS, write_checksums
from ordo.artifacts.digests import file_sha256, folder_checksums
from ordo.errors import OrdoError, loading
from ordo.ready import find
from ordo.ready.find import open_export, pretrained
from ordo.ready.pins import PINS, add_models
from ordo.sources.settings import ModelSettings
from tests.sources.conftest import COMMIT


@pytest.fixture
def export(write):
    write("export/provenance.json", '{"format": 1, "notice": null}')
    write("export/README.md", "A card.")
    folder = write("export/orderer/weights.safetensors", b"12345678").parents[1]
    write_checksums(folder)
    return folder


@pytest.fixture
def upstream(write_model, export):
    """A hub model, which the export pins."""
    folder = write_model("mirror/lab/tiny")
    sha256 = file_sha256(folder / "model.safetensors")
    model = ModelSettings(path="data/none", hub="lab/tiny", revision=COMMIT, sha256=sha256)
    add_models(export, {"tiny": folder}, {"tiny": model})
    return folder


@pytest.fixture
def call(python):
    def call(expression):
        head = "from ordo.ready.find import *\nfrom ordo.errors import plain_errors\n"
        printed, said = python(
            "-c", f"{head}with plain_errors(): print({expression})"
        ).communicate()
        return printed.strip(), said

    return call


def test_a_folder_comes_before_a_ready_name_and_none_is_the_default(export, write, monkeypatch):
    ready = write("ready/english-large@1/provenance.json", "{}").parent
    monkeypatch.setattr(find, "READY", ready.parent)
    monkeypatch.setenv("HOME", str(export.parent))
    monkeypatch.chdir(export.parent)
    assert open_export("~/export", "concepts") == export
    assert open_export("english-large", "sentences") == ready
    export.rename("english-large")
    assert open_export("english-large", "sentences") == Path("english-large")
    assert open_export(None, "sentences") == ready


def test_a_bare_name_is_the_newest_version(write, tmp_path, monkeypatch):
    first, _, newest = (write(f"ready/m@{n}/provenance.json", "{}").parent for n in (1, 2, 10))
    monkeypatch.setattr(find, "READY", first.parent)
    monkeypatch.chdir(tmp_path)
    assert (open_export("m", "sentences"), open_export("m@1", "sentences")) == (newest, first)
    with pytest.raises(OrdoError, match="m, m@1, m@10, m@2"):
        open_export("m@3", "sentences")


@pytest.mark.parametrize("name", ["", "typo", "./a/b", "a/b/c", "~nobody-has/m", Path("a/b"), 7])
def test_what_cannot_be_a_repository_is_not_asked_for(name, monkeypatch):
    monkeypatch.delattr(find, "download")
    with pytest.raises(OrdoError, match=r"not an exported model|a string or a path"):
        open_export(name, "sentences")


def test_a_changed_or_missing_file_is_refused_unless_the_export_has_no_checksums(export):
    (export / "README.md").write_text("A better card.")
    assert open_export(export, "sentences") == export
    weights = export / "orderer/weights.safetensors"
    weights.write_bytes(b"1234\0\0\0\0")
    with pytest.raises(OrdoError, match=r"weights\.safetensors is damaged"):
        open_export(export, "sentences")
    weights.unlink()
    with pytest.raises(OrdoError, match="lacks orderer/weights"):
        open_export(export, "sentences")
    (export / CHECKSUMS).unlink()
    assert open_export(export, "sentences") == export


def test_a_repository_gives_its_data_and_none_of_its_code(server, call, export, write, write_model):
    wanted = folder_checksums(export)
    write("export/models/m/modeling.py", "raise SystemExit")
    write("export/models/m/pytorch_model.bin", "a pickle")
    server.add_model("lab/orderer", export)
    for name in ("lab/orderer", f"lab/orderer@{COMMIT}"):
        folder, said = call(f"open_export('{name}', 'sentences')")
        assert folder, said
        assert folder_checksums(Path(folder)) == wanted

    server.add_model("lab/other", write_model("other"))
    assert "lab/other is not an exported model" in call("open_export('lab/other', 'concepts')")[1]
    assert not [path for _, path, _ in server.requests if "other" in path and "safet" in path]
    assert "no such folder either" in call("open_export('lab/absent', 'concepts')")[1]


def test_a_pinned_model_is_downloaded_once_and_checked(server, call, upstream):
    asked = "pretrained(Path('export'), 'tiny')"
    assert "FOLDER/lab/tiny and set ORDO_MIRROR=FOLDER" in call(asked)[1].splitlines()[-1]
    server.add_model("lab/tiny", upstream)
    folder, said = call(asked)
    assert "Downloading lab/tiny (0 MB)" in said
    assert folder_checksums(Path(folder)) == folder_checksums(upstream)
    server.requests.clear()
    assert (call(asked), server.requests) == ((folder, ""), [])
    Path(folder, "vocab.json").write_text("{}")
    assert "vocab.json is damaged" in call(asked)[1]


def test_the_mirror_supplies_a_pinned_model(export, upstream, monkeypatch):
    monkeypatch.setenv("ORDO_MIRROR", str(upstream.parents[1]))
    assert not (export / "models").exists()
    assert pretrained(export, "tiny") == upstream
    with pytest.raises(OrdoError, match="lacks models/other"):
        pretrained(export, "other")


@pytest.mark.parametrize("edit", [{"hub": "../../etc"}, {"files": {"../key": "0" * 64}}])
def test_a_pin_names_nothing_outside_its_repository(export, upstream, edit):
    card = json.loads((export / PINS).read_text())
    card["models"]["tiny"] |= edit
    (export / PINS).write_text(json.dumps(card))
    with pytest.raises(OrdoError, match="should match pattern"):
        pretrained(export, "tiny")


def test_a_model_that_cannot_be_had_again_is_copied(export, write_model, log):
    folder = write_model("own")
    add_models(export, {"own": folder}, {"own": ModelSettings(path="own")})
    assert folder_checksums(pretrained(export, "own")) == folder_checksums(folder)
    assert "Copying own whole" in log.text


@pytest.mark.parametrize("fault", [KeyError("shapes"), FileNotFoundError(2, "Not there", "a.json")])
def test_any_fault_in_loading_is_one_line_that_names_the_folder(fault):
    with pytest.raises(OrdoError, match=r"^could not load the model in m: .*get it again$"):  # noqa: SIM117
        with loading(Path("m")):
            raise fault
