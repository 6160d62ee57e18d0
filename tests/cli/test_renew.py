"""`ordo init .` in a workspace that exists."""

from ordo.params.yaml import read_yaml

MINE = """\
  tidy:
    cmd: python stages/tidy.py ${tidy.rate}  # My own.
    deps: [raw.txt]
    outs: [tidy.txt]
"""


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_workspace_that_is_up_to_date_is_left_as_it_is(workspace, ordo):
    before = contents(workspace)
    ordo("init", ".")
    assert contents(workspace) == before


def test_a_users_stages_tables_and_patterns_are_kept(workspace, ordo):
    shipped = read_yaml(workspace / "dvc.yaml")
    edit(workspace / "dvc.yaml", "stages:\n", f"metrics: [mine.json]\nstages:\n{MINE}")
    edit(workspace / "dvc.yaml", "vars:\n", "vars:\n  - other.yaml\n")
    edit(workspace / "dvc.yaml", "stages walk ${key}", "stages walk --old ${key}")
    edit(workspace / "params.yaml", "preset:", "tidy: {rate: 2}\npreset:")
    edit(workspace / ".gitignore", "/results/\n", "/notes/\n")
    params = (workspace / "params.yaml").read_text()
    ordo("init", ".")

    renewed = read_yaml(workspace / "dvc.yaml")
    assert renewed["stages"].pop("tidy")["outs"] == ["tidy.txt"]
    assert renewed == shipped | {"metrics": ["mine.json"], "vars": [*shipped["vars"], "other.yaml"]}
    assert "# My own." in (workspace / "dvc.yaml").read_text()
    assert "--old" in (workspace / "dvc.yaml.old").read_text()
    assert (workspace / "params.yaml").read_text() == params
    assert {"/notes/", "/results/"} <= set((workspace / ".gitignore").read_text().split())
    before = contents(workspace)
    ordo("init", ".")
    assert contents(workspace) == before


def test_a_users_stage_is_not_replaced_by_a_new_one_of_its_name(workspace, ordo):
    edit(workspace / "dvc.yaml", "python -m ordo.stages walk ${key}", "python walk.py")
    before = contents(workspace)
    assert "Ordo now has a stage walk too" in ordo("init", ".", status=1).err
    assert contents(workspace) == before


def test_old_params_are_migrated_with_their_comments_and_anchors(workspace, ordo):
    path = workspace / "params.yaml"
    values = read_yaml(path)
    edit(path, f"format: {values['format']}", "format: 1  # Mine.")
    edit(path, "    method: stack\n", "    method: stack\n    start_from: english\n")
    ordo("init", ".")
    values["orderers"]["stack"]["start_from"] = "english@1"
    assert read_yaml(path) == values | {"format": 2}
    assert "# Mine." in path.read_text()
    assert "start_from: english\n" in (workspace / "params.yaml.old").read_text()
