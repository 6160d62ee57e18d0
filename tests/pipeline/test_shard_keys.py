"""DVC reruns a stage whose code changed, and then the store must not serve its old shards."""

import pytest

from ordo.concepts import generate
from ordo.concepts.generation_settings import GenerationSettings
from ordo.files.yaml import read_yaml
from ordo.sentences import embed
from ordo.sentences.embeddings import EmbeddingSettings
from tests.pipeline.workspaces import ROOT, stage_code

OUTSIDE_SHARDS = (
    # They store what others compute, word errors, or are in the key by their effect.
    "stages/",
    "pipeline/ordo/__init__.py",
    "pipeline/ordo/errors.py",
    "pipeline/ordo/settings.py",
    "pipeline/ordo/files/",
    "pipeline/ordo/training/curves.py",
    "pipeline/ordo/training/settings.py",
    "pipeline/ordo/training/shards.py",
)
INPUTS = {
    # They make a shard's items or settings, which are in the key themselves.
    "embed": {"permutations/canonical.py", "training/devices.py"},
    "generate": {"concepts/generation_settings.py", "concepts/plans.py", "concepts/sets.py"},
}


@pytest.mark.parametrize("stage", INPUTS)
def test_a_shards_key_has_all_the_code_that_computes_it(warm, monkeypatch, tmp_path, stage):
    module, hashed = {"embed": embed, "generate": generate}[stage], set()
    monkeypatch.setattr(module, "file_sha256", hashed.add)
    monkeypatch.setattr(module, "write_shards", lambda *_: None)
    params, data = read_yaml(warm / "params.yaml"), warm / "data"
    if stage == "embed":
        settings = EmbeddingSettings(**params["embeddings"]["sentence"])
        embed.embed_corpus(settings, data / "corpora/tiny", data / "models/bart", *[tmp_path] * 2)
    else:
        settings = GenerationSettings(**params["generations"]["bart"])
        inputs = data / "generators/bart", data / "plans/example"
        generate.generate_sentences(settings, *inputs, *[tmp_path] * 3)
    rest = [path for path in stage_code(stage) if not path.startswith(OUTSIDE_SHARDS)]
    unkeyed = {path.removeprefix("pipeline/ordo/") for path in rest if ROOT / path not in hashed}
    assert unkeyed <= INPUTS[stage]
