"""Stands for `ordo` on PATH, and hands the command to the Reader that started the shell."""

import json
import os
import socket
import sys

# Read first, so that the Reader is free to serve the command that writes to this one.
piped = sys.stdin.read() if {"-", "/dev/stdin"} & set(sys.argv) else ""
request = {"arguments": sys.argv[1:], "stdin": piped, "environment": dict(os.environ)}
with socket.socket(socket.AF_UNIX) as reader:
    reader.connect(os.environ["READER"])
    reader.sendall(json.dumps(request | {"folder": os.path.realpath(".")}).encode() + b"\n")
    status, out, err = json.load(reader.makefile())
print(err, end="", file=sys.stderr, flush=True)
print(out, end="")
sys.exit(status)
