#!/usr/bin/env python3
"""Run `pythia check` on certified books drawn at random, whose theorems ACL2 has proved.

A counterexample is therefore a bug in Pythia, unless the book states something false under
skip-proofs, in a test?, in :program mode, after a defaxiom or through an unsound trust tag. So is
a test, such as an assert-event, that Pythia says fails.
Exit status: 1 on a counterexample, a failed test, a crash or a hang.

With --acl2, books are drawn until enough are found in which Pythia's own loader leaves a theorem
unsupported or skips an event, and those are checked through `pythia check --acl2`.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

Line = dict[str, Any]
ORDINARY_STATUSES = (0, 1, 2, 3)
ERROR = re.compile(r"(?<=^error: )(?!.* no conjecture to check).*|panicked.*\n.*", re.MULTILINE)
WARNING = re.compile(r"(?<=^warning: ).*", re.MULTILINE)
TOKEN = re.compile(r'''#\|.*?\|#|;[^\n]*|"(?:\\.|[^"\\])*"|#\\.|\([^\s()";]*|\)''', re.DOTALL)
UNPROVED = ("skip-proofs", "test?")


@dataclass
class Run:
    """What Pythia said about one book. `status` is None if it ran out of time."""

    book: str
    status: int | None
    theorems: list[Line]
    failed_tests: list[Line]
    errors: list[str]
    warnings: list[str]


def certified_books(folder: Path) -> list[Path]:
    sources = (certificate.with_suffix(".lisp") for certificate in folder.rglob("*.cert"))
    return sorted(source for source in sources if source.is_file())


def check(book: Path, options: argparse.Namespace, *flags: str) -> Run:
    command = [options.bin, "check", str(book), "--format", "json", "--jobs", "1"]
    command += ["--system-books", str(options.books), *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            output, diagnostics = child.communicate(timeout=options.cap)
            status: int | None = child.returncode
        except subprocess.TimeoutExpired:
            child.terminate()  # Unlike SIGKILL, this lets Pythia end its ACL2.
            output, diagnostics = child.communicate()
            status = None
    lines = [json.loads(line) for line in output.split(b"\n")[:-1]]
    failed_tests = [line for line in lines if line.get("finding") == "check"]
    theorems = [line for line in lines if "verdict" in line]
    for line in theorems:
        if line["verdict"] == "counterexample" and is_unproved(book, line["line"], line["name"]):
            line["verdict"] = "unproved"
    said = diagnostics.decode(errors="replace")
    name = str(book.relative_to(options.books))
    return Run(name, status, theorems, failed_tests, ERROR.findall(said), WARNING.findall(said))


def is_unproved(book: Path, line: int, name: str) -> bool:
    """Whether a skip-proofs or a test? starts on this line, encloses it, or wraps this name."""
    text = book.read_text(encoding="latin-1").lower()
    # A theorem that a macro passes on, as in :prepwork, has the line of the macro's call.
    if re.search(rf"\(skip-proofs\s+\(defthmd?\s+{re.escape(name.lower())}\s", text):
        return True
    lines = text.split("\n")
    heads: list[str] = []
    for token in TOKEN.findall("\n".join(lines[: line - 1])):
        if token == ")":
            del heads[-1:]
        elif token.startswith("("):
            heads.append(token)
    heads += [token for token in TOKEN.findall(lines[line - 1]) if token.startswith("(")]
    return any(head[1:].split(":")[-1] in UNPROVED for head in heads)


def beyond_the_loader(books: list[Path], options: argparse.Namespace) -> Iterator[Path]:
    """The books that Pythia cannot fully read by itself."""
    for book in books:
        run = check(book, options, "--rlimit", "0", "--no-repair")
        is_unsupported = any(line["verdict"] == "unsupported" for line in run.theorems)
        if is_unsupported or any("skipped" in warning for warning in run.warnings):
            yield book


def cause(reason: str) -> str:
    """The reason without its places, so that like causes are counted together."""
    return re.sub(r"(the export of )?\S+:\d+:? ?", "", reason)[:150]


def outcome_of(line: Line) -> str:
    return "vacuous" if line.get("vacuous") else str(line["verdict"])


def share(part: int, whole: int) -> str:
    return f"{part} ({100 * part / max(whole, 1):.1f}%)"


def report(runs: list[Run], causes_shown: int) -> bool:
    """Prints the figures, and says whether all is well."""
    theorems = [(run.book, line) for run in runs for line in run.theorems]
    unsupported = [(book, line) for book, line in theorems if line["verdict"] == "unsupported"]
    refuted = [(book, line) for book, line in theorems if line["verdict"] == "counterexample"]
    failed = [(run.book, line) for run in runs for line in run.failed_tests]
    tested = sum(line.get("satisfying", 0) > 0 for _, line in theorems)
    hangs = [run for run in runs if run.status is None]
    crashes = [run for run in runs if run.status not in (None, *ORDINARY_STATUSES)]

    causes = Counter(cause(line["reason"]) for _, line in unsupported)
    example = {cause(line["reason"]): book for book, line in unsupported}
    for text, count in causes.most_common(causes_shown):
        print(f"unsupported {count:5}  {text}  [{example[text]}]")
    for run in runs:
        reasons = "".join(line.get("reason", "") for line in run.theorems)
        for error in [error for error in run.errors if error not in reasons][:1]:
            print(f"error in {run.book}: {error}")
        for warning in [warning for warning in run.warnings if "failed in ACL2" in warning][:1]:
            print(f"warning in {run.book}: {warning}")
    for book, line in theorems:
        if line["verdict"] == "unproved":
            print(f"false, and never proved: {book}:{line['line']} {line['name']}")
    for run in hangs:
        print(f"OUT OF TIME {run.book}, after {len(run.theorems)} theorems")
    for run in crashes:
        print(f"CRASH {run.book}: status {run.status} {run.errors}")
    for book, line in refuted:
        bindings = line["counterexamples"][0]["bindings"]
        print(f"COUNTEREXAMPLE {book}:{line['line']} {line['name']} {bindings}")
    for book, line in failed:
        print(f"FAILED TEST {book}:{line['line']} {line['message']} {line.get('values', '')}")

    total = len(theorems)
    print(f"{len(runs)} books, {len(crashes)} crashes, {len(hangs)} out of time, {total} theorems")
    print(f"searched {share(total - len(unsupported), total)}")
    print(f"tested on an input that met the hypotheses {share(tested, total)}")
    for outcome, count in sorted(Counter(outcome_of(line) for _, line in theorems).items()):
        print(f"  {outcome} {share(count, total)}")
    print(f"counterexamples {len(refuted)}")
    print(f"failed tests {len(failed)}")
    return not (hangs or crashes or refuted or failed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, help="the folder of ACL2's community books")
    parser.add_argument("--bin", default="target/release/pythia")
    parser.add_argument("--count", type=int, default=500, help="books to draw")
    parser.add_argument("--acl2", action="store_true", help="go through ACL2, where it is needed")
    parser.add_argument("--having", default="", help="only books whose text this pattern is in")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rlimit", type=int, default=2000, help="resource units for each theorem")
    parser.add_argument("--cap", type=float, default=120, help="seconds for each book")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="books at a time")
    parser.add_argument("--causes", type=int, default=20, help="causes of `unsupported` to show")
    parser.add_argument("--out", type=Path, help="write every result here as JSON")
    options = parser.parse_args()

    books = certified_books(options.books)
    having = re.compile(options.having, re.IGNORECASE)
    books = [book for book in books if having.search(book.read_text(encoding="latin-1"))]
    if not books:
        parser.error(f"there are no certified books in {options.books}")
    random.Random(options.seed).shuffle(books)
    drawn = islice(beyond_the_loader(books, options) if options.acl2 else books, options.count)
    flags = ["--rlimit", str(options.rlimit), *(["--acl2"] if options.acl2 else [])]
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(lambda book: check(book, options, *flags), drawn))
    if options.out:
        options.out.write_text(json.dumps([asdict(run) for run in runs]))
    return 0 if report(runs, options.causes) else 1


if __name__ == "__main__":
    sys.exit(main())
