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

Entries = dict[str, dict[str, Any]]
"""The entries that a run is made from, by table and name."""

NOTICE = "This model was trained on Ordo's small, model-written demo data, so expect little of it."
_CALLS = {
    "orderings": 'ordo.Orderer.load(path).order(["She ate it.", "Mary baked a pie."])',
    "generations": 'ordo.Generator.load(path).generate(["dog", "frisbee", "catch"])',
}


def write_model_card(params: Params, run: Run, folder: Path) -> None:
    """Describe an exported run twice: in provenance.json for Ordo, and in README.md for people."""
    entries: Entries = {}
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
    write_text(folder / "README.md", _readme(run, entries, notice))


def _readme(run: Run, entries: Entries, notice: str | None) -> str:
    description = [f"{part}: {words}" for part, words in run.signature.items()]
    description += [f"counts: {run.counts}", *run.notes]
    credits = [
        f"{name}: {entry['credit']}"
        for table in ("sources", "models")
        for name, entry in entries.get(table, {}).items()
        if entry.get("credit")
    ]
    paragraphs = [
        _front_matter(entries),
        f"# {run.key.name}",
        notice,
        "An Ordo model. Pass this folder as `--model`, or load it in Python:",
        _fenced(_CALLS[run.key.table], "python"),
        "## Test scores",
        score_table([run], "github"),
        "## Data and models",
        _fenced("\n".join(description), "text"),
        "## Credit and terms",
        "The pretrained models and the data keep their own licences.",
        _fenced("\n".join(credits), "text") if credits else None,
        "## Params",
        _fenced(format_yaml(entries).strip(), "yaml"),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _front_matter(entries: Entries) -> str:
    """Write the metadata that Hugging Face reads from a card."""
    metadata = {"library_name": "ordo", "license": "other", "license_name": "see-credit-and-terms"}
    base = _base_model(entries)
    if base and base["path"] == NO_PATH:
        metadata["base_model"] = base["hub"]
    return f"---\n{format_yaml(metadata)}---"


def _base_model(entries: Entries) -> dict[str, Any] | None:
    """Choose the one main pretrained model, since Hugging Face takes several for a merge.

    It is a tuned encoder, or else the generator's model, or else the sentences' encoder.
    """
    names = [orderer["encoders"]["sentence"] for orderer in entries.get("orderers", {}).values()]
    names += [generator["model"] for generator in entries.get("generators", {}).values()]
    embeddings = entries.get("embeddings", {}).values()
    sentences_first = sorted(embeddings, key=lambda embedding: embedding["node"] != "sentence")
    names += [embedding["model"] for embedding in sentences_first]
    models = entries.get("models", {})
    return next((models[name] for name in names if name in models), None)


def _fenced(text: str, language: str) -> str:
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}{language}\n{text}\n{fence}"
