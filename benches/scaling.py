#!/usr/bin/env python3
"""How time and memory grow at ten times the usual size: scaling.py BINARY"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

# A file's text, and flags for `pythia check`.
Case = tuple[str, list[str]]

REV = "(defun rev (x) (if (endp x) nil (append (rev (cdr x)) (list (car x)))))"
SORTED = "(defun sortedp (x) (or (endp (cdr x)) (and (< (car x) (cadr x)) (sortedp (cdr x)))))"


def conjectures(count: int) -> Case:
    claims = (f"(defthm t{at} (equal (rev (cons {at} x)) (cons {at} x)))" for at in range(count))
    return "\n".join([REV, *claims]), []


def definitions(count: int) -> Case:
    chain = (f"(defun f{at + 1} (x) (if (consp x) (f{at} (cdr x)) (f{at} x)))" for at in range(count))
    return "\n".join(["(defun f0 (x) x)", *chain, f"(thm (equal (f{count} x) x))"]), []


def list_length(length: int) -> Case:
    return f"{SORTED} (thm (implies (and (integer-listp x) (sortedp x)) (< (len x) {length})))", []


def scope(conses: int) -> Case:
    claim = "(thm (implies (integer-listp x) (equal (rev (rev x)) x)))"
    return REV + claim, [f"--scope={conses}", "--bitwidth=4"]


def bit_width(bits: int) -> Case:
    claim = "(equal (+ x y) (+ (logxor x y) (* 2 (logand x y))))"
    return f"(thm (implies (and (natp x) (natp y)) {claim}))", ["--scope=0", f"--bitwidth={bits}"]


SIZES: dict[Callable[[int], Case], int] = {
    conjectures: 100,
    definitions: 100,
    list_length: 10,
    scope: 5,
    bit_width: 8,
}


def measure(binary: str, text: str, flags: list[str]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".lisp") as file:
        print(text, file=file, flush=True)
        command = [binary, "check", file.name, "--format=json", "--no-repair", "--timeout=30", *flags]
        started, child = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.PIPE)
        assert child.stdout
        verdicts = {json.loads(line)["verdict"] for line in child.stdout}
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    exit_status = os.waitstatus_to_exitcode(status)
    return f"{seconds:7.3f} s {usage.ru_maxrss // 1024:4} MB  {'/'.join(verdicts)}, exit {exit_status}"


if __name__ == "__main__":
    for make, usual in SIZES.items():
        for size in (usual, 10 * usual):
            print(f"{make.__name__:12} {size:5} {measure(sys.argv[1], *make(size))}")
