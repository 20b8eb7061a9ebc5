#!/usr/bin/env python3
"""How time and memory grow at ten times the usual size: scaling.py BINARY [AXIS]..."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

# The text of each file by its path, and arguments for `pythia check`.
Case = tuple[dict[str, str], list[str]]

REV = "(defun rev (x) (if (endp x) nil (append (rev (cdr x)) (list (car x)))))"
SORTED = "(defun sortedp (x) (or (endp (cdr x)) (and (< (car x) (cadr x)) (sortedp (cdr x)))))"


def one_file(text: str, *flags: str) -> Case:
    return {"file.lisp": text}, ["file.lisp", *flags]


def search(text: str, *flags: str) -> Case:
    return one_file(text, "--no-repair", "--timeout=30", *flags)


def each(template: str, count: int) -> str:
    return " ".join(template.format(at=at, triple=3 * at) for at in range(count))


def conjectures(count: int) -> Case:
    claims = (f"(defthm t{at} (equal (rev (cons {at} x)) (cons {at} x)))" for at in range(count))
    return search("\n".join([REV, *claims]))


def definitions(count: int) -> Case:
    chain = (f"(defun f{at + 1} (x) (if (consp x) (f{at} (cdr x)) (f{at} x)))" for at in range(count))
    return search("\n".join(["(defun f0 (x) x)", *chain, f"(thm (equal (f{count} x) x))"]))


def list_length(length: int) -> Case:
    claim = f"(thm (implies (and (integer-listp x) (sortedp x)) (< (len x) {length})))"
    return search(SORTED + claim)


def scope(conses: int) -> Case:
    claim = "(thm (implies (integer-listp x) (equal (rev (rev x)) x)))"
    return search(REV + claim, f"--scope={conses}", "--bitwidth=4")


def bit_width(bits: int) -> Case:
    claim = "(equal (+ x y) (+ (logxor x y) (* 2 (logand x y))))"
    text = f"(thm (implies (and (natp x) (natp y)) {claim}))"
    return search(text, "--scope=0", f"--bitwidth={bits}")


def record_fields(count: int) -> Case:
    record = f"(defdata r (record {each('(f{at} . nat)', count)}))"
    return one_file(f"{record} (property (x :r) (<= (r-f0 x) (r-f{count - 1} x)))")


def variables(count: int) -> Case:
    types, total = each("(natp x{at})", count), each("x{at}", count)
    return one_file(f"(thm (implies (and {types}) (<= 0 (+ {total}))))", "--timeout=0.2")


def case_clauses(count: int) -> Case:
    function = f"(defun f (x) (case x {each('({at} {triple})', count)} (otherwise 0)))"
    return one_file(f"{function} (thm (< (f x) {3 * count - 3}))")


def typos(count: int) -> Case:
    return one_file(each("(defun fun{at} (x) (helper{at} x))\n(thm (fun{at} x))\n", count))


def submissions(count: int) -> Case:
    """Every other one is wrong."""
    answer = "(definec dbl (n :nat) :nat (+ n n {}))"
    files = {f"class/s{at}.lisp": answer.format(at % 2) for at in range(count)}
    files["course.lisp"] = "(property dbl-ok (n :nat) (== (dbl n) (* 2 n)))"
    outputs = ["--junit=marks.xml", "--report=marks.html"]
    return files, ["class", "--against=course.lisp", "--rlimit=5000", "--no-repair", *outputs]


SIZES: dict[Callable[[int], Case], int] = {
    conjectures: 100,
    definitions: 100,
    list_length: 10,
    scope: 5,
    bit_width: 8,
    record_fields: 30,
    variables: 200,
    case_clauses: 300,
    typos: 300,
    submissions: 100,
}


def measure(binary: Path, files: dict[str, str], arguments: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text + "\n")
        command = [str(binary), "check", "--format=json", *arguments]
        started = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert child.stdout
        verdicts = sorted({json.loads(line).get("verdict") for line in child.stdout} - {None})
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    exit_status = os.waitstatus_to_exitcode(status)
    return f"{seconds:7.3f} s {usage.ru_maxrss // 1024:4} MB  {'/'.join(verdicts)}, exit {exit_status}"


if __name__ == "__main__":
    binary, axes = Path(sys.argv[1]).resolve(), sys.argv[2:]
    by_name = {make.__name__: make for make in SIZES}
    if unknown := set(axes) - set(by_name):
        sys.exit(f"no axis {', '.join(sorted(unknown))}; there are {', '.join(by_name)}")
    for name in axes or by_name:
        make = by_name[name]
        for size in (SIZES[make], 10 * SIZES[make]):
            print(f"{name:13} {size:5} {measure(binary, *make(size))}", flush=True)
