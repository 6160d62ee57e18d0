"""Follows a page as its reader would: commands in bash, and Python in one namespace.

`ordo` runs in this process, so that the examples share their imports and models. `dvc` and the
stages run in the fork server.
"""

import doctest
import io
import json
import os
import re
import select
import shlex
import socket
import subprocess
import sys
import tempfile
import traceback
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from ordo.cli.main import main
from tests.docs.examples import PYTHON, commands, shows

_REFUSED = ("make", "pip", "uv", "pytest", "hf", "curl", "wget", "sudo")
"""These would change this machine, reach another, or run the tests again."""

_SCRIPT = """\
source {home}/state
{stand_ins}
trap 'status=$?; {{ export -p; printf "cd %q\\n" "$PWD"; }} > {home}/state; exit $status' EXIT
set -e -o pipefail
{command}"""


class Reader:
    def __init__(self, home, listener, environment, slow):
        self.home, self.listener, self.slow, self.names = home, listener, slow, {}
        client = Path(__file__).with_name("ordo_client.py")
        programs = {
            "ordo": f'exec "{sys.executable}" -IS -X utf8 "{client}" "$@"',
            "dvc": 'exec python -m dvc "$@"',
            "python": f'[ "$1" = -m ] && exec "{environment["PYTHON_EXEC"]}" "$@"\n'
            f'exec "{sys.executable}" "$@"',
            **dict.fromkeys(_REFUSED, 'echo "${0##*/} cannot run in a test; mark it" >&2; exit 1'),
        }
        for name, text in programs.items():
            (home / name).write_text(f"#!/bin/sh\n{text}\n")
            (home / name).chmod(0o755)
        self.environment = environment | {
            "PATH": os.pathsep.join([str(home), environment["PATH"]]),
            "READER": listener.getsockname(),
        }

    def enter(self, folder):
        (self.home / "state").write_text(f"cd {shlex.quote(str(folder))}\n")

    def follow(self, example):
        omitted = [each for each in example.omissions if not (each.slow and self.slow)]
        if any(not each.commands for each in omitted):
            return
        assert "://" not in example.text, "an example that names a server needs a mark"
        if example.language in PYTHON:
            with chdir(self.shell("pwd").stdout.strip()):
                self._python(example)
            return
        starts = [start for each in omitted for start in each.commands]
        for start in starts:
            assert start in example.text, f"the mark names `{start}`, and the example does not"
        for command, shown in commands(example):
            done = self.shell(command, starts)
            said = f"$ {command}{done.stderr}{done.stdout}"
            if shown.strip() and not any(start in command for start in starts):
                # A page may show a failure, and may leave out the progress on stderr.
                options = [done.stdout, done.stderr + done.stdout]
                assert any(shows(shown, each) for each in options), f"{said}The page has:\n{shown}"
            else:
                assert done.returncode == 0, said

    def _python(self, example):
        if example.language != "pycon":
            exec(example.text, self.names)
            return
        for each in doctest.DocTestParser().get_examples(example.text):
            with redirect_stdout(printed := io.StringIO()):
                exec(compile(each.source, "<example>", "single"), self.names)
            assert shows(each.want, printed.getvalue()), f"{each.source}{printed.getvalue()}"

    def shell(self, command, omitted=()):
        """Run it where the last command ended, but for any part that starts as one of `omitted`."""
        script = _SCRIPT.format(home=self.home, stand_ins=_stand_ins(omitted), command=command)
        out, err = self.home / "out", self.home / "err"
        with out.open("w") as stdout, err.open("w") as stderr:
            streams = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": stderr}
            with subprocess.Popen(["bash", "-c", script], env=self.environment, **streams) as bash:
                while bash.poll() is None:
                    if select.select([self.listener], [], [], 0.01)[0]:
                        with self.listener.accept()[0] as client:
                            request = json.loads(client.makefile().readline())
                            client.sendall(json.dumps(_ordo(**request)).encode())
        printed = (each.read_text(encoding="utf-8") for each in (out, err))
        return subprocess.CompletedProcess(command, bash.returncode, *printed)


def _stand_ins(omitted):
    """A function for each program. With --help, `ordo` does nothing but check the flags."""
    lines = []
    for name in {start.split()[0] for start in omitted}:
        patterns = "|".join(f"{shlex.quote(f'{start} ')}*" for start in omitted)
        instead = 'command ordo "$@" --help > /dev/null' if name == "ordo" else "true"
        cases = f'{patterns}) {instead};; *) command {name} "$@";;'
        lines.append(f'{name}() {{ case "{name} $* " in {cases} esac; }}')
    return "\n".join(lines)


def _ordo(arguments, stdin, environment, folder):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with (
        chdir(folder),
        patch.dict(os.environ, environment, clear=True),
        patch("sys.argv", ["ordo", *arguments]),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as end:
            status = end.code or 0
        except Exception:
            status = 1
            traceback.print_exc()
    return status, out.getvalue(), re.sub(r"(?m)^\r.*\n?", "", err.getvalue())  # Progress bars.


@contextmanager
def new_reader(environment, slow=False):
    # Not under pytest's folder, since a socket's path has to be short.
    with (
        tempfile.TemporaryDirectory() as home,
        socket.create_server(f"{home}/socket", family=socket.AF_UNIX) as listener,
    ):
        yield Reader(Path(home), listener, environment, slow)
