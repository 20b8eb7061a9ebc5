"""Runs Pythia: to export a book through ACL2, to find inputs, and to evaluate calls."""

import hashlib
import json
import re
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .edits import without_local_events
from .forms import Form, parse

CATALOGUE = Path(__file__).with_name("catalogue.lsp")
VALUE = re.compile(r"^\(:CALL (\d+) (.*?) :END\)$", re.MULTILINE | re.DOTALL)
UNITS_FOR_A_CALL = 10_000
UNITS_FOR_A_GOAL = 3000
Values = dict[str, str]


class Crash(Exception):
    pass


@dataclass
class Pythia:
    binary: Path
    system: Path
    cache: Path
    scratch: Path
    cap: int

    def run(self, *arguments: str | Path) -> str:
        """Its output. The cap is on CPU time, so that a busy machine draws the same books."""
        done = subprocess.run(
            [self.binary, *arguments],
            capture_output=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (self.cap, self.cap)),
        )
        if done.returncode not in (0, 1, 2, 3, -9):
            raise Crash(f"status {done.returncode}: {done.stderr.decode(errors='replace')[-300:]}")
        return done.stdout.decode("latin-1")

    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).write_bytes(text.encode("latin-1"))
        return self.scratch / name

    def cached(self, suffix: str, *key: object) -> Path:
        digest = hashlib.sha256(repr((CATALOGUE.read_text(), key)).encode()).hexdigest()
        return self.cache / f"{digest[:20]}.{suffix}"

    def export(self, book: Path, edited: str | None = None) -> Path:
        """It is empty if ACL2 did not get far. ACL2 reads an edited text without its expansions."""
        export = self.cached("export", str(book), edited)
        if export.exists():
            return export
        original = self.system / book
        if edited is None:
            loaded = self.write("include.lsp", f'(include-book "{original.with_suffix("")}")')
        else:
            text = f'(set-cbd "{original.parent}/")\n{without_local_events(edited)}'
            loaded = self.write("edited.lisp", text)
            loaded.with_suffix(".cert").write_bytes(original.with_suffix(".cert").read_bytes())
        depth = int(edited is None)
        last = self.write("last.lsp", f'(in-package "ACL2") (ld (catalogue-commands {depth} (w state)))')
        self.run(
            *("check", last, "--acl2", "--load", CATALOGUE, "--load", loaded),
            *("--save-export", export, "--rlimit", "0", "--no-repair", "--jobs", "1"),
        )
        export.touch()
        return export

    def values(self, calls: list[str], *loading: str | Path) -> Values:
        """The printed value of each call that has one."""
        numbered = (f"(list :call {index} {call} :end)" for index, call in enumerate(calls))
        package = self.write("package.lsp", '(in-package "ACL2")')
        flags = (*loading, "--load", package, "--rlimit", str(UNITS_FOR_A_CALL))
        output = self.run("eval", *flags, *numbered)
        return {calls[int(index)]: value for index, value in VALUE.findall(output)}

    def own_values(self, calls: list[str], system: Path, book: Path, is_included: bool) -> Values:
        """By Pythia's own loader, which reads a book that is included otherwise than one named."""
        loaded = system / book
        if is_included:
            loaded = self.write("include.lsp", f'(include-book "{loaded.with_suffix("")}")')
        return self.values(calls, "--system-books", system, "--load", loaded)

    def is_refused(self, system: Path, book: Path) -> bool:
        """Whether the book defines a name otherwise than one that it includes, perhaps locally."""
        command = [self.binary, "eval", "--system-books", system, "--load", system / book, "t"]
        done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
        return b"is already defined differently" in done.stderr

    def witnesses(self, export: Path, goals: list[list[str]]) -> list[list[dict[str, Form]]]:
        """The counterexamples to each group of conjectures."""
        lines = [(n, goal) for n, each in enumerate(goals) for goal in each if "\n" not in goal]
        text = '(in-package "ACL2")' + "\n".join(goal for _, goal in lines)
        output = self.run(
            *("check", self.write("goals.lsp", text), "--load", export, "--format", "json"),
            *("--engine", "concrete", "--rlimit", str(UNITS_FOR_A_GOAL), "--no-repair"),
            *("--jobs", "1"),
        )
        found: list[list[dict[str, Form]]] = [[] for _ in goals]
        for line in map(json.loads, output.split("\n")[:-1]):
            for example in line.get("counterexamples", []):
                witness = {name: parse(value) for name, value in example["bindings"].items()}
                found[lines[line["line"] - 1][0]].append(witness)
        return found
