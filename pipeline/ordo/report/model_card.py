"""What an exported model says of itself."""

from pathlib import Path
from typing import Any

from ordo.artifacts.atomic import write_text
from ordo.artifacts.cards import write_card
from ordo.params.schema import Params
from ordo.params.yaml import format_yaml
from ordo.ready.find import PROVENANCE
from ordo.report.caveats import is_demo
from ordo.report.runs import Run
from ordo.report.summary import score_table
from ordo.sources.settings import NO_PATH

NOTICE = "This model was trained on Ordo's small, model-written demo data, so expect little of it."
_CALLS = {
    "orderings": 'ordo.Orderer.load(path).order(["She ate it.", "Mary baked a pie."])',
    "generations": 'ordo.Generator.load(path).generate(["dog", "frisbee", "catch"])',
}


def write_model_card(params: Params, run: Run, folder: Path) -> None:
    entries: dict[str, dict[str, Any]] = {}
    for key in params.needed_by([run.key]):
        values = params.entry(key).model_dump(by_alias=True, exclude_none=True)
        entries.setdefault(key.table, {})[key.name] = values
    notice = NOTICE if is_demo(params, run.key) else None
    write_card(
        folder / PROVENANCE,
        run=run.key.name,
        notice=notice,
        signature=run.signature,
        notes=run.notes,
        scores=run.scores,
        params=entries,
    )
    made = [f"{name}: {words}" for name, words in (run.signature | {"counts": run.counts}).items()]
    used = [key for key in params.needed_by([run.key]) if key.table in ("sources", "models")]
    credits = [f"{key.name}: {credit}" for key in used if (credit := params.entry(key).credit)]
    parts = [
        _front_matter(entries),
        f"# {run.key.name}",
        notice,
        "An Ordo model. Pass this folder as `--model`, or load it in Python:",
        _fenced(_CALLS[run.key.table], "python"),
        "## Test scores",
        score_table([run], "github"),
        "## Data and models",
        _fenced("\n".join([*made, *run.notes]), "text"),
        "## Credit and terms",
        "The pretrained models and the data keep their own licences.",
        _fenced("\n".join(credits), "text") if credits else None,
        "## Params",
        _fenced(format_yaml(entries).strip(), "yaml"),
    ]
    write_text(folder / "README.md", "\n\n".join(filter(None, parts)) + "\n")


def _front_matter(entries: dict[str, dict[str, Any]]) -> str:
    """What Hugging Face reads of a card. It takes several base models for a merge, so name one."""
    about = {"library_name": "ordo", "license": "other", "license_name": "see-credit-and-terms"}
    readers = [*entries.get("generators", {}).values(), *entries.get("embeddings", {}).values()]
    readers.sort(key=lambda reader: reader.get("node", "sentence") != "sentence")
    tuned = [orderer["encoders"]["sentence"] for orderer in entries.get("orderers", {}).values()]
    names = [*tuned, *(reader["model"] for reader in readers)]
    models = entries.get("models", {})
    base = next((models[name] for name in names if name in models), None)
    if base and base["path"] == NO_PATH:
        about["base_model"] = base["hub"]
    return f"---\n{format_yaml(about)}---"


def _fenced(text: str, language: str) -> str:
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}{language}\n{text}\n{fence}"
