import pytest


@pytest.mark.parametrize(
    ("name", "flags"), [("o.parquet", []), ("o.csv", ["--json"]), ("o.jsonl", [])]
)
def test_an_output_of_another_form_is_refused_before_a_model_loads(ordo, write, name, flags):
    words = write("words.txt", "dog, ball\n")
    output = words.with_name(name)
    command = "generate", "--input", words, "--output", output, "--model", "./missing", *flags
    assert "cannot be written as" in ordo(*command, status=1).err
    assert not output.exists()
