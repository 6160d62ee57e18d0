"""Renew what the tests hold the pipeline to, after a change to the code.

python -m tests.pipeline.renew code       # the lists of code in dvc.yaml
python -m tests.pipeline.renew revisions  # raise the revision of each stage whose output moved
python -m tests.pipeline.renew            # both
"""

import sys

from tests.pipeline.code import ROOT, with_code_lists


def renew_code():
    path = ROOT / "dvc.yaml"
    path.write_text(with_code_lists(path.read_text()))


def renew_revisions():
    from tests.release.fingerprints import renew

    renew()


if __name__ == "__main__":
    jobs = {"code": renew_code, "revisions": renew_revisions}
    for name in sys.argv[1:] or jobs:
        jobs[name]()
