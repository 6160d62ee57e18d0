"""The environments that the tests' commands run in."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent


def plain_environment(home):
    """The tests' own Python, and nothing of the user's settings for Ordo, DVC, git or S3."""
    foreign = ("ORDO_", "DVC_", "GIT_", "AWS_", "PYTHON", "ACCELERATE_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n")
    return kept | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "SHELL": "/bin/sh",
        "COLUMNS": "200",
        "CUDA_VISIBLE_DEVICES": "",
        "ACCELERATE_USE_CPU": "true",
        "OMP_NUM_THREADS": "1",
        "HF_HUB_OFFLINE": "1",
        "DVC_NO_ANALYTICS": "1",
        "DVC_GLOBAL_CONFIG_DIR": str(home / "dvc-global"),
        "DVC_SYSTEM_CONFIG_DIR": str(home / "dvc-system"),
        "DVC_SITE_CACHE_DIR": str(home / "dvc-site"),
        "GIT_CONFIG_GLOBAL": str(home / "gitconfig"),
        "AWS_EC2_METADATA_DISABLED": "true",
    }


@contextmanager
def forked_python(hash_seed, code=HERE.parents[1] / "pipeline", **variables):
    """Yield an environment whose `python` is a fork server's client."""
    # Not under pytest's folder, since a socket's path has to be short.
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        environment = plain_environment(home) | variables | {"PYTHONHASHSEED": str(hash_seed)}
        environment["PYTHONPATH"] = str(code)
        client = home / "python"
        client.write_text(f'#!/bin/sh\nexec "{sys.executable}" -IS "{HERE}/fork_client.py" "$@"\n')
        client.chmod(0o755)
        command = [sys.executable, HERE / "fork_server.py", home / "socket"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout.readline() == b"ready\n"
                yield environment | {
                    "PATH": os.pathsep.join([name, environment["PATH"]]),
                    "FORK_SERVER": str(home / "socket"),
                    "PYTHON_EXEC": str(client),
                }
            finally:
                server.kill()
