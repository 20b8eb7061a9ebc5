#!/usr/bin/env python3
"""Check ACL2's own defining equations as conjectures about Pythia's functions.

The subjects are the prelude's functions and macros, and the functions that Pythia's own defstobj,
std, fty and defdata make of the events in tests/data. ACL2 is $ACL2, else `acl2`.
Exit status: 1 on a counterexample, or if an equation could not be checked.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests/data"
ACL2 = os.environ.get("ACL2", "acl2")
# The translator knows these by itself.
CORE = """not null implies atom endp eq eql = /= mv-nth hide force case-split double-rewrite
    hard-error illegal"""
SUBJECT = re.compile(r"\(\S*TEST\? \(\S*PROG2\$ (?:'|\(QUOTE )([^\s)]+)")


@dataclass
class Group:
    """Events that both programs load. Only ACL2 needs the `real_books`."""

    events: list[str]
    books: tuple[str, ...] = ()
    real_books: tuple[str, ...] = ()
    since_8_6: tuple[str, ...] = ()
    forms: str | None = None
    # Only where macros choose their expansions by what ACL2 can prove.
    needs_proofs: bool = False


GROUPS = {
    "prelude": Group(
        ["built-in-events.lisp"], real_books=("projects/apply/top",), forms="built-in-forms.lisp"
    ),
    "stobjs": Group(["stobj-fields.lisp"], since_8_6=("stobj-fields-8.6.lisp",)),
    "libraries": Group(
        ["library/definitions.lisp"],
        books=("std/util/top", "centaur/fty/top", "kestrel/fty/defsubtype", "std/testing/must-fail"),
        needs_proofs=True,
    ),
    "more-types": Group(
        ["library/more-types.lisp"],
        books=("centaur/fty/bitstruct", "kestrel/fty/defbytelist", "kestrel/fty/deflist-of-len"),
    ),
    "defdata": Group(["defdata/events.lisp"], real_books=("acl2s/defdata/top",)),
}


def run_acl2(script: str) -> str:
    environment = {**os.environ, "ACL2_CUSTOMIZATION": "NONE"}
    done = subprocess.run(
        [ACL2], input=script, capture_output=True, encoding="latin-1", env=environment, check=True
    )
    return done.stdout


def acl2_version() -> str:
    found = re.search(r"ACL2 Version (\d+\.\d+)", run_acl2(""))
    if not found:
        sys.exit(f"{ACL2} does not name its version")
    return found[1]


def prelude_functions(version: str) -> list[str]:
    files = sorted((ROOT / "src/load/prelude").glob("*.lisp"))
    # These refuse some arguments, and are tested by tests/data/macro-helpers.lisp.
    files = [it for it in files if it.stem != "macro-helpers"]
    ours = [it for it in files if not it.stem.startswith("version-") or it.stem.endswith(version)]
    text = "".join(it.read_text() for it in ours)
    return CORE.split() + re.findall(r"^\(defun ([^%\s]\S*)", text, re.MULTILINE)


def included(books: tuple[str, ...]) -> str:
    return "".join(f'(include-book "{book}" :dir :system :ttags :all)\n' for book in books)


def equations(group: Group, version: str, folder: Path) -> tuple[str, list[str]]:
    """What Pythia is to load, and the conjectures."""
    names = group.events + list(group.since_8_6 if version != "8.5" else ())
    events = "".join((DATA / name).read_text() for name in names)
    forms = (DATA / group.forms).read_text() if group.forms else ""
    script, written = folder / "script.lsp", folder / "written.lsp"
    script.write_text(f"""
        {included(group.books + group.real_books)}
        (ld "{ROOT}/tools/equations.lsp")
        (defconst *eqn-prelude* '({" ".join(prelude_functions(version))}))
        (defconst *eqn-forms* '({forms}))
        (set-ignore-ok t)
        (deflabel eqn-start)
        (set-ld-skip-proofsp {"nil" if group.needs_proofs else "t"} state)
        {events}
        (acl2::eqn-write "{written}" acl2::*eqn-prelude* {"t" if forms else "nil"}
                         acl2::*eqn-forms* state)
    """)
    output = run_acl2(f'(ld "{script}" :ld-error-action :error)')
    if not written.exists() or ":WRITTEN" not in output:
        sys.exit(f"ACL2 failed: {output[-2000:]}")
    text = written.read_text(encoding="latin-1")
    definitions, *conjectures = re.split(r"\n(?=\(\S*TEST\?\s)", text)
    return included(group.books) + events + definitions + "\n", conjectures


def compare(name: str, version: str, options: argparse.Namespace) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        text, conjectures = equations(GROUPS[name], version, Path(folder))
        if options.only:
            wanted = re.compile(options.only)
            conjectures = [it for it in conjectures if wanted.search(SUBJECT.findall(it)[0])]
        if options.sample is not None and options.sample < len(conjectures):
            conjectures = random.Random(options.seed).sample(conjectures, options.sample)
        by_line = {}
        for conjecture in conjectures:
            by_line[text.count("\n") + 1] = " ".join(conjecture.split())
            text += conjecture + "\n"
        file = (options.keep or Path(folder)) / f"{name}-{version}.lsp"
        file.write_text(text, encoding="latin-1")
        command = [options.bin, "check", str(file), "--format", "json", "--no-repair"]
        command += ["--rlimit", str(options.rlimit), "--seed", str(options.seed), "--jobs", "1"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    results = {it["line"]: it for it in map(json.loads, done.stdout.splitlines()) if "verdict" in it}
    counts: Counter[str] = Counter()
    for line, conjecture in by_line.items():
        result = results.get(line, {"verdict": "unsupported", "reason": done.stderr[-300:]})
        subject = SUBJECT.findall(conjecture)[0]
        shown = conjecture[:160] if subject == "FORM" else subject
        if result["verdict"] == "counterexample":
            outcome = "different"
            print(f"{name}: {shown} differs at {result['counterexamples'][0]['bindings']}")
        elif result["verdict"] != "unsupported":
            outcome = "alike"
        elif name != "prelude" and re.search(f"function {re.escape(subject)}([ ;]|$)", result["reason"]):
            outcome = "not generated"
        else:
            outcome = "unchecked"
            print(f"{name}: {shown} is unchecked: {result['reason']}")
        counts[outcome] += 1
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", default=str(ROOT / "target/release/pythia"))
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--rlimit", type=int, default=200_000, help="units for each equation")
    parser.add_argument("--sample", type=int, help="only this many equations of each group")
    parser.add_argument("--only", help="only the functions whose names match this expression")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the conjectures")
    options = parser.parse_args()
    version, is_clean = acl2_version(), True
    for name in options.groups:
        counts = compare(name, version, options)
        summary = ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()))
        print(f"ACL2 {version}, {name}: {summary}", flush=True)
        is_clean &= counts["alike"] > 0 and not counts["different"] + counts["unchecked"]
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
