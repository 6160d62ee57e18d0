"""`dvc repro` on the demo: from cold, with nothing to do, and after a change of decoder."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, race, seconds
from benchmarks.inputs import Inputs

_ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    "DVC_NO_ANALYTICS": "1",
}


@contextmanager
def demo_workspace() -> Iterator[tuple[Path, Callable[..., None]]]:
    """A new workspace, and a way to run a command in it."""
    with tempfile.TemporaryDirectory() as folder:

        def run(*command: str) -> None:
            done = subprocess.run(
                command, cwd=folder, env=_ENVIRONMENT, capture_output=True, text=True, check=False
            )
            if done.returncode:
                sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")

        run("ordo", "init", ".")
        yield Path(folder), run


def repro(inputs: Inputs) -> Iterator[Figure]:
    for name in inputs.demo.models:
        inputs.model(name)  # Downloads are not timed.
    with demo_workspace() as (_, run):
        again = partial(run, "dvc", "repro")
        cold = seconds(again)
        yield Figure("dvc repro, from cold", cold, "s", most=300)
        yield Figure("dvc repro, with nothing to do", race(again, rounds=3)[0], "s", most=5)
        run("ordo", "use", "demo", "--set", "orderings.stack.decoder=best")
        changed = seconds(again)
        name, detail = "dvc repro after a decoder change, share of cold", f"{changed:.1f} s"
        yield Figure(name, 100 * changed / cold, "%", detail, most=10)
