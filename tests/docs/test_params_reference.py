from ordo.params.schema import Params
from tests.docs.params_reference import PAGE, sections, with_reference


def test_the_reference_is_current():
    page = PAGE.read_text(encoding="utf-8")
    assert page == with_reference(page), "run `python -m tests.pipeline.renew params`"


def test_each_table_and_each_key_is_explained():
    unexplained = [title for title, introduction, _ in sections() if not introduction]
    for title, _, keys in sections():
        unexplained += [f"{title}: {key.name}" for key in keys if not key.meaning]
    assert unexplained == [], "give each a docstring in its settings class"


def test_the_reference_has_every_key_that_params_can_hold():
    schema = Params.model_json_schema()
    valid = {key for table in [schema, *schema["$defs"].values()] for key in table["properties"]}
    described = set()
    for title, _, keys in sections():
        names = [title.strip("`"), *(key.name for key in keys)]
        described |= {name.rpartition(".")[2] for name in names}
    assert len(valid) > 80
    assert valid - described == set()
