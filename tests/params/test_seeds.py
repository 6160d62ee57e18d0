import pytest

from ordo.errors import OrdoError
from ordo.params.checks import check_params
from ordo.params.presets import render_preset
from ordo.params.yaml import parse_yaml
from ordo.report.signatures import recipe
from ordo.workspace.template import presets


def seeded(preset, only, count, *changes):
    text = render_preset(presets()[preset], only, changes, seeds=count)
    return check_params(parse_yaml(text, preset), preset)


@pytest.mark.parametrize(("count", "seeds"), [(2, [0, 1, 2]), (3, [0, 1, 2]), (5, [0, 1, 2, 3, 4])])
def test_no_seed_that_the_preset_has_is_run_twice(count, seeds):
    params = seeded("cpu-study", ["nips-stack", "nips-stack-seed?"], count)
    orderers = [params.orderers[each.orderer] for each in params.orderings.values()]
    assert sorted(each.training.seed for each in orderers) == seeds


@pytest.mark.parametrize(("own", "seeds"), [(1, [1, 0, 2]), (42, [42, 0, 1])])
def test_an_entrys_own_seed_is_one_of_them(own, seeds):
    params = seeded("demo", ["stack"], 3, f"orderers.stack.training.seed={own}")
    assert [each.training.seed for each in params.orderers.values()] == seeds


def test_a_repeat_follows_its_seed_through_both_passes_and_shares_a_row():
    params = seeded("cpu-study", ["example-planned"], 2)
    second = params.generations["example-planned-seed1"]
    first = params.generations[params.plans[second.plan].generation]
    assert [params.generators[each.generator].training.seed for each in (first, second)] == [1, 1]
    recipes = {key.name: recipe(params, key) for key in params.keys("generations")}
    assert recipes["example-planned"] == recipes["example-planned-seed1"]
    assert len(recipes) == 4


def test_only_what_depends_on_chance_is_repeated():
    params = seeded("demo", ["random", "learned"], 2)
    assert list(params.plans) == ["random", "learned", "random-seed1"]


def test_a_system_is_repeated_if_it_takes_a_seed():
    systems = {
        "mine": "{corpus: demo, path: mine.py, class: Mine}",
        "llm": "{corpus: demo, prompted: {url: 'http://127.0.0.1:9/v1', model: m}}",
        "file": "{corpus: demo, path: orders.txt}",
    }
    changes = [f"systems.orderings.{x}={y}" for x, y in systems.items()]
    entries = seeded("demo", list(systems), 2, *changes).systems.orderings
    assert list(entries) == [*systems, "mine-seed1", "llm-seed1"]
    assert (entries["mine-seed1"].seed, entries["llm-seed1"].prompted.seed) == (1, 1)


def test_an_entry_that_has_a_copys_name_is_not_replaced():
    other = "orderings.stack-seed1={orderer: stack, decoder: best}"
    with pytest.raises(OrdoError, match=r"orderings\.stack-seed1 is not a seed of stack"):
        seeded("demo", [], 2, other)
