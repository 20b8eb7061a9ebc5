"""A running `pythia env`, and its protocol."""

import contextlib
import json
import os
import subprocess
from collections.abc import Sequence
from typing import Any

PROTOCOL_VERSION = 1

Message = dict[str, Any]
Path = str | os.PathLike[str]


class PythiaError(RuntimeError):
    """Pythia is missing, has ended, or has refused a request."""


def program(binary: Path | None) -> str:
    return os.fspath(binary or os.environ.get("PYTHIA") or "pythia")


class Process:
    def __init__(self, files: Sequence[Path], flags: Sequence[str], binary: Path | None) -> None:
        command = [program(binary), "env", *flags, "--", *(os.fspath(it) for it in files)]
        try:
            self._child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
            )
        except OSError as cause:
            raise PythiaError(f"cannot run {command[0]}: {cause}; set PYTHIA to its path") from None
        self.greeting = self._receive()
        if self.greeting.get("pythia-env") != PROTOCOL_VERSION:
            self.close()
            raise PythiaError(f"{command[0]} does not speak version {PROTOCOL_VERSION} of `env`")

    def ask(self, op: str, **arguments: object) -> Message:
        assert self._child.stdin
        if self._child.stdin.closed:
            raise PythiaError("the environment is closed")
        # If it has ended, reading says how.
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps({"op": op, **arguments}), file=self._child.stdin, flush=True)
        reply = self._receive()
        if "error" in reply:
            raise PythiaError(reply["error"])
        return reply

    def close(self) -> None:
        self._child.kill()
        self._child.wait()
        for stream in filter(None, [self._child.stdin, self._child.stdout]):
            with contextlib.suppress(BrokenPipeError):
                stream.close()

    def _receive(self) -> Message:
        assert self._child.stdout
        line = self._child.stdout.readline()
        if not line:
            status = self._child.wait()
            self.close()
            raise PythiaError(f"pythia ended with status {status}; its standard error says why")
        message: Message = json.loads(line)
        return message
