from functools import cache

import pytest

from ordo.concepts.generators.settings import GeneratorSettings

KINDS = {"bart": "seq2seq", "t5": "seq2seq", "gpt2": "causal", "bert": "bert-gen"}
KINDS |= {"roberta": "bert-gen", "bert-masked": "bert-gen-masked"}


@pytest.fixture(scope="session")
def tiny_generator(tmp_path_factory):
    """architecture, settings -> (a tiny pretrained model's folder, a generator's settings)."""
    from tests.concepts import tiny

    @cache
    def folder(name):
        return getattr(tiny, f"save_{name}")(tmp_path_factory.mktemp(name))

    def make(name, **more):
        slots = {"sets": "s", "plan": "p", "model": name, "kind": KINDS[name], "format": "spaces"}
        return folder(name.removesuffix("-masked")), GeneratorSettings.parse(slots | more, "test")

    return make
