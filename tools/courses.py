#!/usr/bin/env python3
"""Run `pythia check` on a folder of ACL2s course files, and count the conjectures it serves.

A conjecture is served if it is refuted, or covered to a scope in which some input meets its
hypotheses. A file is finished unless it has a placeholder or a syntax error, or needs a missing
file. Exit status: 1 on a crash or a hang.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Line = dict[str, Any]
VERDICTS = ("counterexample", "none-in-scope", "unknown", "unsupported")
ORDINARY_STATUSES = (0, 1, 2, 3)
UNFINISHED = re.compile(
    r"is unfinished|is never closed|closes nothing|is closed too late|cannot find \S+\.lisp"
)


@dataclass
class Outcome:
    path: Path
    conjectures: list[Line]
    is_finished: bool
    failure: str | None


def is_conjecture(line: Line) -> bool:
    """An event that was not understood is none: most are raw Common Lisp."""
    is_event = re.fullmatch(r"EVENT-\d+", line.get("name") or "")
    return line.get("verdict") in VERDICTS and "kind" not in line and not is_event


def check(path: Path, binary: Path, rlimit: int, seconds: float) -> Outcome:
    flags = ["--format", "json", "--rlimit", str(rlimit), "--no-repair"]
    command = [str(binary), "check", str(path), *flags]
    try:
        run = subprocess.run(
            command, capture_output=True, text=True, timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired:
        return Outcome(path, [], False, "hang")
    lines: list[Line] = [json.loads(line) for line in run.stdout.splitlines()]
    conjectures = [line for line in lines if is_conjecture(line)]
    crashed = run.returncode not in ORDINARY_STATUSES or "panicked" in run.stderr
    is_finished = UNFINISHED.search(run.stdout + run.stderr) is None
    return Outcome(path, conjectures, is_finished, "crash" if crashed else None)


def is_served(line: Line) -> bool:
    return line["verdict"] in ("counterexample", "none-in-scope") and not line.get("vacuous")


def describe(line: Line) -> str:
    found = line.get("counterexamples")
    detail = found[0]["bindings"] if found else line.get("reason")
    return f"{line['file']}:{line['line']}: {line['name']}: {line['verdict']}: {detail}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--rlimit", type=int, default=1_000_000, help="for each conjecture")
    parser.add_argument("--hang", type=float, default=300, help="seconds for each file")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    paths = sorted(options.folder.rglob("*.lisp"))
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(
            pool.map(lambda path: check(path, options.binary, options.rlimit, options.hang), paths)
        )
    for outcome in outcomes:
        if outcome.failure:
            print(f"{outcome.path}: {outcome.failure}")
        for line in outcome.conjectures:
            if line["verdict"] == "counterexample" or (outcome.is_finished and not is_served(line)):
                print(describe(line))
    finished = [outcome for outcome in outcomes if outcome.is_finished]
    lines = [line for outcome in finished for line in outcome.conjectures]
    served = sum(map(is_served, lines))
    print(f"{len(outcomes)} files, {len(finished)} finished, with {len(lines)} conjectures")
    print(dict(Counter(line["verdict"] for line in lines).most_common()))
    print(f"served: {served} ({served / max(len(lines), 1):.1%})")
    return int(any(outcome.failure for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
