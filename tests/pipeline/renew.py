"""Renew the files that are made from the code. A test fails when one of them is out of date.

python -m tests.pipeline.renew code       # the lists of code in dvc.yaml
python -m tests.pipeline.renew params     # the tables of docs/params.md
python -m tests.pipeline.renew revisions  # raise the revision of each stage whose output moved
python -m tests.pipeline.renew            # all three
"""

import sys

from tests.pipeline.code import ROOT, with_code_lists


def renew_code():
    path = ROOT / "dvc.yaml"
    path.write_text(with_code_lists(path.read_text()))


def renew_params():
    from tests.docs.params_reference import PAGE, with_reference

    PAGE.write_text(with_reference(PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def renew_revisions():
    from tests.release.fingerprints import renew

    renew()


if __name__ == "__main__":
    jobs = {"code": renew_code, "params": renew_params, "revisions": renew_revisions}
    for name in sys.argv[1:] or jobs:
        jobs[name]()
