"""What a reader must know before comparing a run's scores with any others."""

from collections.abc import Iterator
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

from ordo.concepts.sets.settings import PartOfTest
from ordo.params.schema import Params
from ordo.params.slots import RUN_TABLES, Key
from ordo.report.published import COMMONGEN, CORPORA, DEV_SETS, TEST_SETS
from ordo.report.signatures import model_name
from ordo.sources.settings import NO_PATH

DEMO = "The demo data is small and model-written: it shows the pipeline, not its accuracy."
ORACLE = "oracle"

_MARKS = ("stand-in", "subset", "outside data", ORACLE, "predictions", "other model")
"""What the stages' own notes may begin with."""
_SOURCES = {
    Key("corpora", "nips"): "NeurIPS",
    Key("corpora", "aan"): "AAN",
    Key("corpora", "nsf"): "NSF",
    Key("corpora", "sind"): "SIND",
    Key("corpora", "roc"): "ROCStory",
    Key("corpora", "roc-small"): "ROCStory",
    Key("concept_sets", "commongen"): COMMONGEN,
}
"""By the table that reads a source, and the source's name in the presets."""


class Caveat(NamedTuple):
    mark: str
    """The word that it gets beside a run's name."""
    text: str


def caveats(params: Params, run: Key, scores: dict[str, Any]) -> list[Caveat]:
    found = [Caveat("demo", DEMO)] * is_demo(params, run)
    found += _borrowed(params, run)
    splits = list(_splits(params, params.dataset(run), scores["counts"]))
    if run.table == "systems.transfers":
        own = params.dataset(params.named_by(run)["ordering"]).name
        found.append(Caveat("transfer", f"Trained and selected on {own}, and only scored here."))
    # Of the systems, only a class learns from the training split.
    if run.table.startswith("systems.") and not getattr(params.entry(run), "class_", None):
        splits = [each for each in splits if each.mark != "subset"]
    found += splits
    found += (_stored(run, note) for note in scores["notes"])
    return list(dict.fromkeys(found))


def is_demo(params: Params, run: Key) -> bool:
    datasets = (key for key in params.needed_by([run]) if key.table in ("corpora", "concept_sets"))
    sources = (params.sources[params.entry(key).source] for key in datasets)
    return any(PurePosixPath(source.path).parts[:2] == ("data", "demo") for source in sources)


def paper_dataset(params: Params, dataset: Key) -> str | None:
    """Which of the papers' datasets, if any, a dataset of params.yaml is."""
    entry = params.entry(dataset)
    for name, counts in CORPORA.items():
        if dataset.table == "corpora" and entry.published == counts:
            return name
    # The name alone is not enough: users give such names to files of their own.
    if params.sources[entry.source].downloads:
        return _SOURCES.get(Key(dataset.table, entry.source))
    return None


def _borrowed(params: Params, run: Key) -> Iterator[Caveat]:
    for key in params.needed_by([run]):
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
            start = f"{key.table.removesuffix('s')} {PureWindowsPath(entry.start_from).name}"
            yield Caveat("outside data", f"Starts from the {start}, and so from its data.")
        if key.table == "sources" and entry.downloads and entry.path != NO_PATH:
            own = PureWindowsPath(entry.path).name  # It splits at either kind of slash.
            text = f"The source {key.name} is {own}, in place of the published files."
            yield Caveat("stand-in", text)


def _splits(params: Params, data: Key, counts: dict[str, int]) -> Iterator[Caveat]:
    name, test = paper_dataset(params, data), counts["test"]
    if name == COMMONGEN and test != TEST_SETS:
        ours = f"CommonGen's {test} dev sets" if test == DEV_SETS else f"{test:,} sets"
        if isinstance(params.entry(data).valid, PartOfTest):
            ours = f"{test:,} sets, the part of the test file that validation left alone"
        text = f"Ordo's figures are on {ours}; the paper's are on the {TEST_SETS:,} test sets."
        yield Caveat("split", text)
    if name not in CORPORA:
        return
    theirs = CORPORA[name]
    # A corpus that states the published counts has reported every difference itself.
    for split in (split for split in theirs if split not in params.entry(data).published):
        if (size := counts[split]) != theirs[split]:
            text = f"The {split} split has {size:,} documents; the paper's has {theirs[split]:,}."
            yield Caveat("split", text)
    if counts["train"] < 0.9 * theirs["train"]:
        share = counts["train"] / theirs["train"]
        yield Caveat("subset", f"Trained on {share:.0%} as many documents of {name} as the paper.")


def _stored(run: Key, note: str) -> Caveat:
    mark, _, text = note.partition(": ")
    if mark not in _MARKS:
        return Caveat("split" if RUN_TABLES[run.table] == "orderings" else "note", note)
    return Caveat(mark, text)
