"""`python -m ordo.stages NAME ...` runs a stage in a workspace, which has no code of its own."""

import runpy
import sys

from ordo.workspace.template import TEMPLATE

if __name__ == "__main__":
    sys.path.insert(0, str(TEMPLATE))
    runpy.run_module(f"stages.{sys.argv.pop(1)}", run_name="__main__", alter_sys=True)
