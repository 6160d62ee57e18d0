"""The `paper` preset: its tables, and each kind of entry in it, with tiny models and data."""

import json
from graphlib import TopologicalSorter

import pytest

from ordo.params.checks import read_params
from ordo.params.presets import render_preset
from ordo.params.yaml import parse_yaml, read_yaml
from tests.concepts import tiny
from tests.pipeline.workspaces import ROOT, new_workspace

PAPER = ROOT / "presets/paper.yaml"
RUNS = [
    *("nips-stack", "nips-no-commonsense", "nips-one-relation", "nips-no-global", "nips-albert"),
    *("nips-more-relations", "nips-crossread"),
    *("aan-btsort", "nsf-btsort", "sind-btsort", "roc-btsort"),
    *("bert-gen-original", "bert-gen-example-random", "t5-base-probabilistic"),
    *("t5-base-example-random", "bart-large-commas", "bart-large-example-oracle"),
    *("gpt2-original", "best"),
]


def kinds(params):
    """What sets entries apart, but for their numbers and for which entries they name."""
    found = set()
    for key in params.keys("corpora", "embeddings", "orderers", "plans", "generators"):
        entry, slots = params.entry(key).model_dump(by_alias=True), params.named_by(key)
        words = {k: v for k, v in entry.items() if isinstance(v, str | list) and k not in slots}
        found.add((key.table, str(words), str(sorted(slots))))
    return found | {(bool(x.search), x.guarantee) for x in params.generations.values()}


@pytest.mark.parametrize(
    ("table", "count", "one"),
    [
        ("stack-2", 5 * 4, "nsf-btsort"),
        ("stack-3", 5 * 2, "roc-no-commonsense"),
        ("stack-ablations", 6, "nips-albert"),
        ("concepts-1", 5 * 5, "bart-large-example-random"),
        ("concepts-2", 10 + 5, "bart-large-example-oracle"),  # And those that make its orders.
        ("concepts-4", 2 + 1, "gpt2-example"),
        ("concepts-6", 3 + 1, "bart-large-commas"),
    ],
)
def test_one_table_can_be_kept(table, count, one):
    values = parse_yaml(render_preset(PAPER, [table]), table)
    runs = [*values["orderings"], *values["generations"]]
    assert (len(runs), one in runs) == (count, True)


def write_sources(own, stories):
    """Each source, in the form that it is published in."""
    marked, tabbed = ([gap.join(story) for story in stories] for gap in (" <eos> ", "\t"))
    parts = slice(0, 8), slice(8, 11), slice(11, 14)
    names = {
        "nips/{}.lower": (marked, "train val test"),
        "sind/{}.tsv": (marked, "train dev test"),
        "roc/{}.tsv": (tabbed, "train valid test"),
    }
    files = {
        name.format(split): lines[part]
        for name, (lines, splits) in names.items()
        for split, part in zip(splits.split(), parts, strict=True)
    }
    files["aan/acl.txt"] = [f"A title\n{' '.join(story)}\n" for story in stories[:30]]
    for n, year in enumerate([1990, 1991, 1999, 2000, 2001, 2003]):
        files[f"nsf/Part1/awards_{year}/a{n}.txt"] = ["Abstract    :", *stories[n]]
    for split, source, target in [
        ("train", "src.txt", "tgt.txt"),
        ("test", "commongen.dev.src_alpha.txt", "commongen.dev.tgt.txt"),
    ]:
        sets = list(map(json.loads, (own / f"concepts/{split}.jsonl").read_text().splitlines()))
        files[f"commongen/{source}"] = [each["concept_set"].replace("#", " ") for each in sets]
        files[f"commongen/{target}"] = [each["scene"][0] for each in sets]
    files["commongen/commongen.test.src_alpha.txt"] = ["dog ball throw"]
    for name, lines in files.items():
        (own / name).parent.mkdir(parents=True, exist_ok=True)
        (own / name).write_text("\n".join(lines), encoding="utf-8")


def commands(workspace, params):
    """dvc.yaml's, in an order that works. With so many stages, DVC takes longer than they do."""
    stages = read_yaml(workspace / "dvc.yaml")["stages"]
    found = [stages["check_params"]["cmd"]]
    needs = {key: params.named_by(key).values() for key in params.keys()}  # noqa: SIM118
    for key in TopologicalSorter(needs).static_order():
        own = (each for each in stages.values() if each.get("foreach") == f"${{{key.table}}}")
        found += (each["do"]["cmd"].replace("${key}", key.name) for each in own)
    return [each.replace("${preset}", "paper") for each in [*found, stages["report"]["cmd"]]]


@pytest.mark.pipeline
def test_every_kind_of_entry_runs(tmp_path, encoders, stories, forks):
    own = tmp_path / "own"
    corpora = ("nips", "aan", "nsf", "sind", "roc", "commongen")
    sources = {name: own / name for name in corpora}
    sources |= {"comet": encoders / "bart", "conceptnet": "data/demo/graph"}
    models = {f"{name}-*": encoders / name for name in ("deberta", "roberta", "bert", "albert")}
    models |= {"bart-*": own / "bart", "t5-*": tiny.save_t5(tmp_path / "t5")}
    models |= {"bert-base": tiny.save_bert(tmp_path / "b"), "gpt2": tiny.save_gpt2(tmp_path / "g")}
    changes = [
        *(f"sources.{name}.path={path}" for name, path in sources.items()),
        *(f"models.{name}={{path: {path}}}" for name, path in models.items()),
        *("embeddings.*-tokens.layers=[1, 2]", "orderers.*-crossread.network.members=1"),
        *("orderers.*.training.epochs=1", "generators.*.training.epochs=1"),
        *("concept_sets.commongen.valid=3", "walks.commongen.per_concept=10"),
        *("generations.*.coco=[]", "generations.*.max_tokens=6"),
    ]
    workspace = new_workspace(tmp_path, forks)
    write_sources(own, stories)
    (workspace / "params.yaml").write_text(render_preset(PAPER, RUNS, changes))
    (workspace / "all.yaml").write_text(render_preset(PAPER, [], changes))
    params = read_params(workspace / "params.yaml")
    assert kinds(params) == kinds(read_params(workspace / "all.yaml"))
    for command in commands(workspace, params):
        workspace.run(*command.split())
    scores = json.loads((workspace / "results/paper/metrics.json").read_text())
    assert {*scores["orderings"], *scores["generations"]} >= set(RUNS)
    assert scores["generations"]["best"]["test"]["coverage"] == 100
