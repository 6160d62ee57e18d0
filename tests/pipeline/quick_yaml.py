"""Spares the fork server's DVC its YAML parser, which takes most of its time in a tiny pipeline.

DVC parses params.yaml again for each stage, and reads and writes all of dvc.lock after each, in
pure Python. Here it parses any text once, and libyaml handles the lock. test_installed.py runs
DVC as it is.
"""

import hashlib
import json
import os
import pickle
import re
from contextlib import contextmanager
from pathlib import Path

import yaml
from dvc import dvcfile
from dvc.utils import strictyaml
from dvc.utils.serialize import _yaml

# YAML 1.2, which DVC reads, takes 1e-06 for a number.
for _kind in (yaml.CSafeLoader, yaml.CSafeDumper):
    _kind.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"-?\d+e[-+]?\d+$"), None)


def install(store):
    """`store` is a folder that the forks share."""
    their_parse, their_modify = _yaml.parse_yaml, dvcfile.modify_yaml

    def parse(text, path, typ="safe"):
        if typ != "safe":
            return their_parse(text, path, typ)
        if Path(path).name == "dvc.lock":
            return yaml.load(text, yaml.CSafeLoader) or {}
        parsed = store / hashlib.sha256(text.encode()).hexdigest()
        if not parsed.exists():
            own = store / str(os.getpid())
            own.write_bytes(pickle.dumps(their_parse(text, path)))
            own.replace(parsed)
        return pickle.loads(parsed.read_bytes())

    @contextmanager
    def modify_lock(path):
        lock = parse(path.read_text(), path) if path.exists() else {}
        yield lock
        plain = json.loads(json.dumps(lock))
        path.write_text(yaml.dump(plain, Dumper=yaml.CSafeDumper, sort_keys=False))

    def modify(path, fs=None):
        return modify_lock(Path(path)) if Path(path).name == "dvc.lock" else their_modify(path, fs)

    _yaml.parse_yaml = strictyaml.parse_yaml = parse
    dvcfile.modify_yaml = modify
