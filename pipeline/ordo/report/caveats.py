"""What a reader must know before comparing a run's scores with any others."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ordo.concepts.sets.settings import PartOfTest
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, Key
from ordo.report.published import COMMONGEN, CORPORA, DEV_SETS, TEST_SETS
from ordo.report.signatures import last_part, model_name
from ordo.sources.settings import NO_PATH

DEMO = "The demo data is small and model-written: it shows the pipeline, not its accuracy."
ORACLE = "oracle"

_MARKS = ("stand-in", "subset", "outside data", ORACLE, "predictions", "other model")
"""The marks that a stage's own note may begin with."""
_PAPER_DATASETS = {
    Key("corpora", "nips"): "NeurIPS",
    Key("corpora", "aan"): "AAN",
    Key("corpora", "nsf"): "NSF",
    Key("corpora", "sind"): "SIND",
    Key("corpora", "roc"): "ROCStory",
    Key("corpora", "roc-small"): "ROCStory",
    Key("concept_sets", "commongen"): COMMONGEN,
}
"""The papers' name for each public dataset, by its table and its source's name in the presets."""


class Caveat(NamedTuple):
    mark: str
    """The word that it gets beside a run's name."""
    text: str


def caveats(params: Params, run: Key, scores: dict[str, Any]) -> list[Caveat]:
    """List a run's caveats: those that its params imply, and those that its stages noted."""
    result = []
    if is_demo(params, run):
        result.append(Caveat("demo", DEMO))
    for key in params.needed_by([run]):
        result += _entry_caveats(params, key)
    if run.table == "systems.transfers":
        home = params.dataset(params.named_by(run)["ordering"]).name
        result.append(Caveat("transfer", f"Trained and selected on {home}, and only scored here."))
    dataset = params.dataset(run)
    result += _split_caveats(params, dataset, scores["counts"])
    # Of the systems, only a class learns from the training split.
    if not run.table.startswith("systems.") or getattr(params.entry(run), "class_", None):
        result += _subset_caveats(params, dataset, scores["counts"])
    result += [_from_note(run, note) for note in scores["notes"]]
    return list(dict.fromkeys(result))


def marked_oracle(name: str, is_oracle: bool) -> str:
    """Return a run's name, with a mark after it if the run is an oracle."""
    return f"{name} ({ORACLE})" if is_oracle else name


def is_demo(params: Params, run: Key) -> bool:
    """Whether any of a run's documents or concept sets are the demo's."""
    datasets = [key for key in params.needed_by([run]) if key.table in ("corpora", "concept_sets")]
    sources = [params.sources[params.entry(key).source] for key in datasets]
    return any(PurePosixPath(source.path).is_relative_to("data/demo") for source in sources)


def paper_dataset(params: Params, dataset: Key) -> str | None:
    """Return the papers' name for a dataset of params.yaml, if it is one of theirs."""
    entry = params.entry(dataset)
    for name, counts in CORPORA.items():
        if dataset.table == "corpora" and entry.published == counts:
            return name
    # The name alone is not enough: users give such names to files of their own.
    if params.sources[entry.source].downloads:
        return _PAPER_DATASETS.get(Key(dataset.table, entry.source))
    return None


def _entry_caveats(params: Params, key: Key) -> Iterator[Caveat]:
    """Yield what an entry implies for each run that is made from it: stand-ins and outside data."""
    entry = params.entry(key)
    if key.table == "embeddings" and entry.stand_in_for:
        model = model_name(params, entry.model)
        yield Caveat("stand-in", f"{model} stands in for {entry.stand_in_for}.")
    if key.table == "generators" and entry.stand_in_for:
        model = entry.endpoint.model if entry.endpoint else entry.model
        yield Caveat("stand-in", f"{model} for {entry.stand_in_for}")
    if key.table.startswith("systems.") and getattr(entry, "stand_in_for", None):
        prompted = getattr(entry, "prompted", None)
        model = prompted.model if prompted else key.name
        yield Caveat("stand-in", f"{model} stands in for {entry.stand_in_for}.")
    if key.table == "models" and (entry.hub or "").startswith("google/flan-"):
        yield Caveat("outside data", "Flan's own training included CommonGen's train split.")
    if key.table in ("orderers", "generators") and entry.start_from:
        start = f"{key.table.removesuffix('s')} {last_part(entry.start_from)}"
        yield Caveat("outside data", f"Starts from the {start}, and so from its data.")
    if key.table == "sources" and entry.downloads and entry.path != NO_PATH:
        text = f"The source {key.name} is {last_part(entry.path)}, in place of the published files."
        yield Caveat("stand-in", text)


def _split_caveats(params: Params, dataset: Key, counts: dict[str, int]) -> Iterator[Caveat]:
    """Yield how the sizes of the splits differ from the paper's."""
    name = paper_dataset(params, dataset)
    entry = params.entry(dataset)
    if name == COMMONGEN and counts["test"] != TEST_SETS:
        if isinstance(entry.valid, PartOfTest):
            sets = f"{counts['test']:,} sets, the part of the test file that validation left alone"
        elif counts["test"] == DEV_SETS:
            sets = f"CommonGen's {DEV_SETS} dev sets"
        else:
            sets = f"{counts['test']:,} sets"
        text = f"Ordo's figures are on {sets}; the paper's are on the {TEST_SETS:,} test sets."
        yield Caveat("split", text)
    for split, paper_size in CORPORA.get(name or "", {}).items():
        # A corpus that states a published size has noted any difference itself.
        if split not in entry.published and counts[split] != paper_size:
            sizes = f"{counts[split]:,} documents; the paper's has {paper_size:,}"
            yield Caveat("split", f"The {split} split has {sizes}.")


def _subset_caveats(params: Params, dataset: Key, counts: dict[str, int]) -> Iterator[Caveat]:
    """Yield a caveat if a corpus has under 90% as many training documents as the paper's."""
    name = paper_dataset(params, dataset)
    if name in CORPORA:
        share = counts["train"] / CORPORA[name]["train"]
        if share < 0.9:
            text = f"Trained on {share:.0%} as many documents of {name} as the paper."
            yield Caveat("subset", text)


def _from_note(run: Key, note: str) -> Caveat:
    """Read a stage's note, which is "mark: text" or plain text."""
    mark, _, text = note.partition(": ")
    if mark in _MARKS:
        return Caveat(mark, text)
    return Caveat("split" if RUN_TABLES[run.table] == "orderings" else "note", note)
