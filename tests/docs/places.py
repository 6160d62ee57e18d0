"""The folders that examples start in, and the files that they take a reader to have."""

import json
import shutil

from tests.conftest import DEMO
from tests.pipeline.workspaces import ROOT, TINY, write_own_data

_STORIES = (DEMO / "documents/train.tsv").read_text().splitlines(keepends=True)[:30]
_FEW = list(map(json.loads, (DEMO / "concepts/train.jsonl").read_text().splitlines()[:3]))

FILES = {
    "story.txt": "Mary picked a basket of apples.\nShe baked a pie.\nEveryone asked for more.\n",
    "predicted.tsv": "".join("\t".join(sorted(x.strip().split("\t"))) + "\n" for x in _STORIES),
    "predicted.txt": "".join(f"{each['scene'][-1]}\n" for each in _FEW),
    "my-preset.yaml": (ROOT / "presets/demo.yaml").read_text(),
    **dict.fromkeys(["stories.tsv", "gold.tsv"], "".join(_STORIES)),
    "dev.src.txt": "".join(f"{x['concept_set'].replace('#', ' ')}\n" for x in _FEW),
    "dev.tgt.txt": "".join(f"{x['scene'][0]}\n" for x in _FEW),
}
"""Model-written, and in every place. An example that reads another file adds it here."""

_CROSSREAD = (
    "{corpus: tiny, method: crossread, network: {hidden: 8}, training: {epochs: 1}, "
    "embeddings: {sentence: sentence, past: none, future: none, global: none}, "
    "encoders: {sentence: none, global: none}}"
)
_FINISH = f"""\
ordo use {TINY} --only sentences --only crossread --set embeddings.sentence.keep_tokens=true \\
    --set 'orderers.crossread={_CROSSREAD}' --set 'orderings.crossread={{orderer: crossread}}'
dvc repro
git add --all
git commit --quiet --message Results
"""


def make_place(reader, place, folder, finished):
    """Fill `folder` and enter it. `finished` keeps the finished workspace from page to page."""
    folder.mkdir(parents=True)
    if place == "finished workspace" and not finished.exists():
        make_place(reader, "workspace", finished, None)
        write_own_data(finished / "own")
        _run(reader, _FINISH)
    reader.enter(folder)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    if place == "finished workspace":
        shutil.copytree(finished, folder, symlinks=True, dirs_exist_ok=True)
    elif place != "empty folder":
        _run(reader, "ordo init .")
    if place == "clone":
        for name in ("benchmarks", "predictions", "presets"):
            (folder / name).symlink_to(ROOT / name)


def _run(reader, script):
    done = reader.shell(script)
    assert done.returncode == 0, done.stderr + done.stdout
