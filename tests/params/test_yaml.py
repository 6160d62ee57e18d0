import pytest

from ordo.errors import OrdoError
from ordo.params.yaml import edit_yaml, format_yaml, parse_yaml, read_yaml
from ordo.settings import Name, Settings


class Run(Settings):
    corpus: Name
    learning_rate: float = 0.1
    epochs: int = 1


def test_yaml_is_read_as_version_1_2_from_any_encoding(write):
    path = write("params.yaml", "rate: 1e-6\r\nword: no\r\nname: Zoë".encode("utf-16"))
    assert read_yaml(path) == {"rate": 1e-6, "word": "no", "name": "Zoë"}


def test_editing_one_use_of_an_anchor_leaves_the_others():
    values = parse_yaml("a: &base {layers: [1]}\nb: {<<: *base, seed: 2}", "params.yaml")
    values["a"]["layers"].append(2)
    assert values["b"] == {"layers": [1], "seed": 2}


def test_written_yaml_reads_back_the_same():
    values = {"a": [1e-6, "1e-6", "no", "true", None, "**/x", "Zoë: 1"], "b": {}}
    assert parse_yaml(format_yaml(values), "params.yaml") == values


@pytest.mark.parametrize("text", ["a: 1\na: 2", "a:\n\tb: 1", "a: 1\nb: *gone", "a: 1\nb: c: d"])
def test_bad_yaml_is_one_line_that_names_the_line(text):
    with pytest.raises(OrdoError, match=r"^params\.yaml:2: not YAML: .*\Z"):
        parse_yaml(text, "params.yaml")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"corpus": "a", "epoch": 1}, ".epoch: unknown key; did you mean epochs?"),
        ({"corpus": "a", "zzz": 1}, ".zzz: unknown key; use corpus, learning_rate, epochs"),
        ({}, ".corpus: this key is required"),
        ({"corpus": "a", "epochs": "2"}, ".epochs: Input should be a valid integer (got '2')"),
        ({"corpus": "a", "epochs": True}, ".epochs: Input should be a valid integer (got True)"),
        (
            {"corpus": "a", "learning_rate": float("nan")},
            ".learning_rate: Input should be a finite",
        ),
        ({"corpus": "../a"}, ".corpus: a name takes only lower-case letters"),
        ({"corpus": "none"}, ".corpus: `none` is only for slots"),
        (None, ": should be a table of keys and values"),
    ],
)
def test_a_bad_setting_is_named_by_file_and_key(values, message):
    with pytest.raises(OrdoError) as error:
        Run.parse(values, "params.yaml", "runs", "mine")
    assert str(error.value).startswith(f"params.yaml: runs.mine{message}")


def test_a_url_in_braces_is_quoted_for_the_c_parser_that_dvc_may_use():
    text = 'a: {url: "http://127.0.0.1:8000/v1", model: small}\nb: http://127.0.0.1\n'
    assert edit_yaml(text, "test", lambda values: values.update(c=1)) == text + "c: 1\n"
