"""Runs `python -m MODULE` in a fork of a process that has imported the slow libraries.

Importing them takes ten times as long as a tiny stage. None of Ordo's code is imported here, so
a stage runs the files of its own workspace. fork_client.py is the `python` that calls this.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import socket
import sys
import traceback
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

import huggingface_hub.constants

LIBRARIES = """
    accelerate dvc.cli dvc.cli.parser dvc.repo.index dvc.repo.reproduce dvc.parsing networkx
    pyarrow.parquet pyarrow.compute pydantic.main requests rouge_score.rouge_scorer ruamel.yaml
    sacrebleu scipy.stats scmrepo.git spacy.lang.en torch._dynamo torch.distributed.run typer
    transformers.models.auto.modeling_auto transformers.models.auto.tokenization_auto
    transformers.models.bart.modeling_bart transformers.tokenization_utils_tokenizers
    transformers.models.bert.modeling_bert transformers.models.gpt2.modeling_gpt2
    transformers.models.roberta.modeling_roberta dulwich.porcelain dvc.cachemgr dvc.data_cloud
    dvc.repo.experiments dvc.repo.metrics dvc.repo.params dvc.repo.plots dvc.scm jinja2 leather
    peft pyparsing snowballstemmer tabulate tenacity
"""


def serve(address):
    gc.disable()  # No command lives long enough to need it.
    for name in LIBRARIES.split():
        importlib.import_module(name)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while True:
            with listener.accept()[0] as client:
                # DVC takes over a killed run's lock only once that process has been reaped.
                with suppress(ChildProcessError):
                    while os.waitpid(-1, os.WNOHANG)[0]:
                        pass
                if not os.fork():
                    try:
                        client.send(bytes([answer(client)]))
                    finally:
                        os._exit(0)


def answer(client):
    for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(stream, number)
    request = json.loads(client.makefile().readline())
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    huggingface_hub.constants.HF_HUB_OFFLINE = os.environ.get("HF_HUB_OFFLINE") == "1"
    sys.path[:1] = [request["folder"], *os.environ["PYTHONPATH"].split(os.pathsep)]
    sys.argv = request["arguments"]
    importlib.invalidate_caches()
    if sys.argv[0] == "dvc":
        os.environ["DVC_PROCESS"] = str(os.getpid())
    elif sys.argv[0].startswith(("stages.", "ordo.stages")):
        arrange_faults()
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    except SystemExit as end:
        return (end.code or 0) % 256
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


def arrange_faults():
    """The faults that a test asks for, each at an exact moment."""
    absent = os.environ.get("NOT_INSTALLED", "").split()
    for name in [*absent, *sys.modules]:
        if name.partition(".")[0] in absent:
            sys.modules[name] = None

    if kill := os.environ.get("KILL_BEFORE_SAVING"):
        pattern, count = kill.split("#")
        saved = []

        def kill_dvc_and_stage(event, arguments):
            if event == "os.rename" and fnmatch(str(arguments[1]), pattern):
                saved.append(arguments[1])
                if len(saved) == int(count):
                    if dvc := os.environ.get("DVC_PROCESS"):
                        os.kill(int(dvc), signal.SIGKILL)
                    os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(kill_dvc_and_stage)

    if full := os.environ.get("FULL_DISK_AT"):

        def send_to_full_device(event, arguments):
            if event == "open" and fnmatch(str(arguments[0]), full):
                Path(arguments[0]).symlink_to("/dev/full")

        sys.addaudithook(send_to_full_device)


if __name__ == "__main__":
    serve(*sys.argv[1:])
