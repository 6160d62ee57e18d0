import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from ordo.artifacts.cards import read_card
from ordo.report.model_card import PROVENANCE, write_model_card


@pytest.mark.parametrize(
    ("key", "metric", "tables"),
    [
        ("orderings.plain", "pmr", "corpora embeddings orderers orderings"),
        ("generations.from-learned", "bleu4", "concept_sets plans generators generations"),
    ],
)
def test_a_card_holds_the_runs_scores_and_only_its_params(study, tmp_path, key, metric, tables):
    run = study.run(key)
    write_model_card(study.params, run, tmp_path)
    card, text = read_card(tmp_path / PROVENANCE), (tmp_path / "README.md").read_text()
    assert list(card["params"]) == ["sources", "models", *tables.split()]
    assert list(card["params"][run.key.table]) == [run.key.name]
    assert (card["scores"], card["notice"]) == (run.scores, None)
    assert f"{run.scores['test'][metric]:.1f}" in text
    assert f"{run.scores['counts']['test']} test" in text
    assert all(note in text for note in run.notes)


def test_a_model_of_the_demo_data_says_so(draft, tmp_path):
    draft.values["sources"]["mine"]["path"] = "data/demo/documents"
    write_model_card(draft.params, draft.run("orderings.mine"), tmp_path)
    notice = read_card(tmp_path / PROVENANCE)["notice"]
    assert "demo data" in notice
    assert notice in (tmp_path / "README.md").read_text()


def test_a_users_text_cannot_end_its_code_block(draft, tmp_path):
    draft.values["embeddings"]["mine"]["stand_in_for"] = "a\n```\n<b>bold</b>"
    write_model_card(draft.params, draft.run("orderings.mine"), tmp_path)
    html = MarkdownIt().render((tmp_path / "README.md").read_text())
    assert "&lt;b&gt;bold" in html
    assert "<b>" not in html


@pytest.mark.parametrize("key", ["orderings.plain", "generations.from-learned"])
def test_the_hub_reads_a_licence_and_one_base_model(draft, tmp_path, key):
    for name in draft.values["models"]:
        draft.values["models"][name] = {"path": "data/none", "hub": f"owner/{name}"}
    write_model_card(draft.params, draft.run(key), tmp_path)
    about = ModelCard.load(tmp_path / "README.md").data
    assert about.license == "other"
    assert about.base_model in {f"owner/{name}" for name in draft.values["models"]}
