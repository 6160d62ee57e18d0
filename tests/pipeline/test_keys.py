"""Each params key in turn: it reruns the stage that makes its entry if that stage reads it."""

import re
from contextlib import chdir
from copy import deepcopy
from typing import get_args

import pytest
from dvc.repo import Repo

from ordo.params.checks import read_params
from ordo.params.inputs import input_list
from ordo.params.schema import Params
from ordo.params.slots import SLOTS, Key
from ordo.params.yaml import read_yaml
from ordo.settings import Settings
from tests.pipeline.workspaces import ALWAYS, ROOT, stage_code

STAGES = {
    "sources": ["download"],
    "models": ["fetch_model"],
    "corpora": ["prepare_documents"],
    "embeddings": ["embed"],
    "orderers": ["train_orderer"],
    "orderings": ["evaluate_orders"],
    "concept_sets": ["prepare_concepts"],
    "graphs": ["prepare_conceptnet"],
    "walks": ["walk"],
    "plans": ["plan", "evaluate_plans"],
    "generators": ["train_generator"],
    "critics": ["train_critic"],
    "generations": ["generate", "evaluate_sentences"],
}
"""Those that an entry's keys start. The first makes the entry's artifact."""

COPIED_AGAIN = {"sources.credit", "models.credit"}
"""Read by the card alone. The stage gives the same files, so nothing after it runs."""


def keys(kind):
    for name, field in kind.model_fields.items():
        kinds = [field.annotation, *get_args(field.annotation)]
        inner = [each for each in kinds if isinstance(each, type) and issubclass(each, Settings)]
        yield (field.alias or name,)
        yield from ((name, *key) for each in inner for key in keys(each))


def entry_keys(table):
    return list(keys(get_args(Params.model_fields[table].annotation)[1]))


@pytest.fixture(scope="module")
def started(warm):
    """A function from changed params to the stages whose dependencies DVC finds changed."""
    with chdir(warm.root), Repo(config={"core": {"site_cache_dir": f"{warm.root}-site"}}) as repo:
        stages = [stage for stage in repo.index.stages if stage.name not in ALWAYS]
    params = read_params(warm / "params.yaml")

    def changed(dependency, values):
        path = dependency.def_path.split("/")
        if path[:2] == ["data", "inputs"]:
            listed = input_list(values, params, Key(*path[2:]))
            return listed != (warm / dependency.def_path).read_text()
        locked = dependency.hash_info.value if path == ["params.yaml"] else {}
        return any(values[key.split(".")[0]][key.split(".")[1]] != locked[key] for key in locked)

    return lambda values: {x.name for x in stages if any(changed(y, values) for y in x.deps)}


@pytest.mark.parametrize("table", [table for table in SLOTS if "." not in table])
def test_a_key_starts_the_stages_of_its_own_entry_that_read_it(warm, started, table):
    before = read_yaml(warm / "params.yaml")
    assert started(before) == set()
    name, (maker, *scorers) = next(iter(before[table])), STAGES[table]
    code = "".join((ROOT / path).read_text() for path in stage_code(maker))
    for *parents, last in entry_keys(table):
        place = (values := deepcopy(before))[table][name]
        for parent in parents:
            place[parent] = place[parent] if isinstance(place.get(parent), dict) else {}
            place = place[parent]
        place[last] = "changed"
        # Settings are read as attributes. A slot is read by dvc.yaml too.
        top = [*parents, last][0]
        read = re.search(rf"\.{top}\b", code) or f"{table}.{top}" in COPIED_AGAIN
        expected = [maker] * bool(read or top in SLOTS[table]) + scorers
        assert started(values) == {f"{stage}@{name}" for stage in expected}, (*parents, last)
