#!/usr/bin/env python3
"""Load certified books three ways, and compare the values of their functions.

The ways are Pythia's own loader on the source alone, the same with certificates, and `--acl2`.
Wherever two of them give a call a value, they must agree. Then one token of the book is edited,
with its certificate left as it is, and the same calls are compared again.
Exit status: 1 on a difference or a crash, or if too few books could be compared.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from comparison import books, calls, edits
from comparison.ways import Crash, Pythia, Values
from sweep import certified_books

FUNCTIONS = 12


@dataclass
class Comparison:
    pythia: Pythia
    mirrors: books.Mirrors
    seed: int
    share: float
    counts: Counter[str] = field(default_factory=Counter)

    def calls_of(self, book: Path, export: Path) -> list[str]:
        """Calls of some of the book's functions. Those that are costly or open are left out."""
        saved = self.pythia.cached("calls", str(book), self.seed, Path(calls.__file__).read_text())
        if not saved.exists():
            random = Random(f"{self.seed} {book} calls")
            catalogue = self.pythia.values(["(catalogue)"], "--load", export)
            functions = calls.functions(catalogue.get("(catalogue)", "NIL"))
            chosen = random.sample(functions, min(len(functions), FUNCTIONS))
            goals = [calls.goals(function, random) for function in chosen]
            made = calls.calls(chosen, self.pythia.witnesses(export, goals), random)
            saved.write_text(json.dumps(list(self.pythia.values(made, "--load", export))))
        return list(json.loads(saved.read_text()))

    def compare(self, book: Path) -> None:
        pythia, mirrors, random = self.pythia, self.mirrors, Random(f"{self.seed} {book}")
        export = pythia.export(book)
        made = self.calls_of(book, export)
        if not made:
            self.counts["books passed over"] += 1
            return
        is_included, is_for_acl2 = random.random() < 0.5, random.random() < self.share
        title = f"{book}, {'included' if is_included else 'named'}"

        def own_ways(certified: Path) -> dict[str, Values]:
            folders = {"source": mirrors.bare, "certificates": certified}
            return {
                way: pythia.own_values(made, folder, book, is_included)
                for way, folder in folders.items()
            }

        before = own_ways(pythia.system) | {"ACL2": pythia.values(made, "--load", export)}
        self.judge("certified", title, before)

        text = books.read(pythia.system / book)
        edit = edits.choose(text, [name_of(call) for call in made], random)
        if edit is None:
            return
        with mirrors.edited(book, edit.apply(text)):
            after = own_ways(mirrors.certified)
            # ACL2 would refuse that edit, but here it reads the text without its local events.
            if not is_included and pythia.is_refused(mirrors.bare, book):
                self.counts["edits that clash with a local book"] += 1
                return
        # Only ACL2 can confirm a value that rests on a certificate.
        if is_for_acl2 or after["certificates"].keys() - after["source"].keys():
            after["ACL2"] = pythia.values(made, "--load", pythia.export(book, edit.apply(text)))
        self.judge("edited", f"{title}, {edit.describe(text)}", after)
        now = (pair for values in after.values() for pair in values.items())
        is_felt = any(before["ACL2"].get(call, value) != value for call, value in now)
        self.counts["edited: books in which the edit changed a value"] += is_felt

    def judge(self, stage: str, title: str, ways: dict[str, Values]) -> None:
        compared: set[str] = set()
        differing: dict[str, str] = {}
        for (one, ours), (other, theirs) in combinations(ways.items(), 2):
            shared = sorted(ours.keys() & theirs.keys(), key=lambda call: (len(call), call))
            compared.update(shared)
            self.counts[f"{stage}: books, {one} against {other}"] += bool(shared)
            self.counts[f"{stage}: calls, {one} against {other}"] += len(shared)
            for call in shared:
                if ours[call] != theirs[call]:
                    differing.setdefault(name_of(call), call)
        results = {(name_of(it), way[it]) for way in ways.values() for it in compared & way.keys()}
        variety = Counter(name for name, _ in results)
        self.counts[f"{stage}: books"] += bool(compared)
        self.counts[f"{stage}: functions"] += len(variety)
        self.counts[f"{stage}: functions with several values"] += sum(
            count > 1 for count in variety.values()
        )
        self.counts["differences"] += len(differing)
        for call in differing.values():
            print(f"DIFFERENCE in {title}\n  {call}")
            for way, values in ways.items():
                print(f"    {way}: {values.get(call, 'no value')[:300]}", flush=True)


def name_of(call: str) -> str:
    return call[1:-1].split()[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, help="the folder of ACL2's community books")
    parser.add_argument("--bin", type=Path, default="target/release/pythia")
    parser.add_argument("--count", type=int, default=300, help="books to compare")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="draw books whose paths hold this")
    parser.add_argument("--weight", type=float, default=1, help="most MB that a book may include")
    parser.add_argument("--cap", type=int, default=10, help="CPU seconds for each process")
    parser.add_argument("--share", type=float, default=1, help="least share of edits for ACL2")
    parser.add_argument("--cache", type=Path, help="a folder that keeps work for the next run")
    options = parser.parse_args()

    system = options.books.resolve()
    drawn = [book for book in certified_books(system) if options.only in str(book)]
    Random(options.seed).shuffle(drawn)
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        cache = (options.cache or scratch).resolve()
        cache.mkdir(parents=True, exist_ok=True)
        pythia = Pythia(options.bin, system, cache, scratch, options.cap)
        mirrors = books.Mirrors(system, cache / "mirrors")
        run = Comparison(pythia, mirrors, options.seed, options.share)
        for book in filter(books.defines_functions, drawn):
            if run.counts["certified: books"] == options.count:
                break
            if books.weight(book, system) > options.weight * 1e6:
                run.counts["books too heavy"] += 1
                continue
            try:
                run.compare(book.relative_to(system))
            except Crash as crash:
                print(f"CRASH on {book}: {crash}", flush=True)
                run.counts["crashes"] += 1
    counts = run.counts
    for name in sorted({*counts, "crashes", "differences"}):
        print(f"{counts[name]:7}  {name}")
    is_complete = counts["certified: books"] == options.count
    return 0 if is_complete and not counts["differences"] and not counts["crashes"] else 1


if __name__ == "__main__":
    sys.exit(main())
