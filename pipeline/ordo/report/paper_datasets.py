"""Which of the papers' datasets, if any, a dataset of params.yaml is."""

from ordo.params.schema import Params
from ordo.params.slots import Key
from ordo.report.tables.published import COMMONGEN, CORPORA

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


def paper_dataset(params: Params, dataset: Key) -> str | None:
    entry = params.entry(dataset)
    for name, counts in CORPORA.items():
        if dataset.table == "corpora" and entry.published == counts:
            return name
    # The name alone is not enough: users give such names to files of their own.
    if params.sources[entry.source].downloads:
        return _SOURCES.get(Key(dataset.table, entry.source))
    return None
