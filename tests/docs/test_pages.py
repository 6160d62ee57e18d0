"""Every command and Python example of the manual runs, and prints what is shown."""

import shutil
from pathlib import Path

import pytest

import ordo
import ordo.concepts.generator
import ordo.sentences.model
from tests.conftest import SLOW
from tests.docs.examples import find_examples
from tests.docs.places import make_place
from tests.docs.reader import new_reader
from tests.pipeline.workspaces import ROOT

pytestmark = pytest.mark.xdist_group("ready")


def pages():
    """Yield each page with something to run, and a skipped case for whatever a mark leaves out."""
    for page in sorted(ROOT.glob("docs/**/*.md")):
        name = page.relative_to(ROOT).as_posix()
        examples = find_examples(page.read_text(encoding="utf-8"))
        marks = []
        left_out_lines = set()
        for example in examples:
            for omission in example.omissions:
                if omission.slow and SLOW:
                    marks = [pytest.mark.slow("")]
                    continue
                if not omission.commands:
                    left_out_lines.add(example.line)
                place = f"{name}:{example.line}"
                what = " ".join(omission.commands) or "all"
                skip = pytest.mark.skip(f"{place}: {what}: {omission.reason}")
                yield pytest.param(name, [], id=place, marks=skip)
        if len(examples) > len(left_out_lines):
            yield pytest.param(name, examples, id=name, marks=marks)


@pytest.fixture(scope="module", autouse=True)
def _ready_models_load_once():
    loaded = {}

    def once(initialise):
        def reuse(self, *arguments, **options):
            key = repr((type(self), arguments, options))
            if key in loaded:
                vars(self).update(loaded[key])
            else:
                initialise(self, *arguments, **options)
                if str(Path(ordo.__file__).with_name("ready")) in key:
                    loaded[key] = dict(vars(self))

        return reuse

    with pytest.MonkeyPatch.context() as patch:
        for kind in (ordo.sentences.model.Model, ordo.concepts.generator.LoadedGenerator):
            patch.setattr(kind, "__init__", once(kind.__init__))
        yield


@pytest.fixture(autouse=True)
def _no_java(monkeypatch):
    """So that scores print alike on every machine. test_coco.py starts METEOR."""
    which = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name, *x, **y: None if name == "java" else which(name, *x, **y)
    )


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return tmp_path_factory.mktemp("docs") / "finished"


@pytest.mark.parametrize(("page", "examples"), list(pages()))
def test_a_pages_examples_run_in_turn(
    page, examples, downloadable, online_forks, finished, tmp_path
):
    downloadable("english-large", "writer", "writer-large")
    with new_reader(online_forks, SLOW) as reader:
        for example in examples:
            if example.place or example is examples[0]:
                folder = tmp_path / str(example.line) / "here"
                make_place(reader, example.place or "empty folder", folder, finished)
            try:
                reader.follow(example)
            except Exception as error:
                error.add_note(f"In the example at {page}:{example.line}")
                raise
    shutil.rmtree(tmp_path)  # A workspace holds its pretrained models.
