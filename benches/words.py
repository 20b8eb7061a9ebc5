#!/usr/bin/env python3
"""Pythia and Bitwuzla side by side on `benches/words`, on one core: words.py BINARY [FLAG]...

It needs `pip install bitwuzla`. The flags go to `pythia check`. Each has 10 s for a conjecture.
Times leave out starting up: Python's for Bitwuzla, and loading the file for Pythia.
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

SUITE = Path(__file__).parent / "words"
LIMIT = 10

SOLVE = """
import bitwuzla, sys, time
start = time.perf_counter()
parser = bitwuzla.Parser(bitwuzla.TermManager(), bitwuzla.Options())
parser.parse(sys.argv[1], True)
print(parser.bitwuzla().check_sat(), time.perf_counter() - start)
"""


def bitwuzla(file: Path, name: str, is_false: bool) -> float | None:
    twin = SUITE / "smt" / f"{file.stem}--{name.lower()}.smt2"
    try:
        output = subprocess.check_output([sys.executable, "-c", SOLVE, twin], text=True, timeout=LIMIT)
    except subprocess.TimeoutExpired:
        return None
    answer, seconds = output.split()[-2:]
    if answer != ("sat" if is_false else "unsat"):
        sys.exit(f"Bitwuzla says {answer} of {name}")
    return float(seconds)


def pythia(command: list[str], file: Path, name: str, is_false: bool) -> float | None:
    flags = [f"--only={name}", f"--timeout={LIMIT}", "--jobs=1", "--no-repair", "--format=json"]
    output = subprocess.run([*command, file, *flags], stdout=subprocess.PIPE, check=False).stdout
    line = json.loads(output.splitlines()[0])
    is_refuted = line["verdict"] == "counterexample"
    if not is_refuted and not (line.get("scope") or {}).get("complete"):
        return None
    if is_refuted != is_false:
        sys.exit(f"Pythia says {line['verdict']} of {name}")
    return float(line["seconds"])


def main() -> None:
    binary, *flags = sys.argv[1:]
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    results: dict[bool, list[tuple[float | None, float | None]]] = {True: [], False: []}
    for file, cases in json.loads((SUITE / "expected.json").read_text()).items():
        for name, case in cases.items():
            problem = (SUITE / file, name, case["truth"] == "false")
            pair = (pythia([binary, "check", *flags], *problem), bitwuzla(*problem))
            results[problem[2]].append(pair)
            times = "".join("       -" if it is None else f"{it:8.3f}" for it in pair)
            print(f"{name:46}{case['truth']:6}{times}", flush=True)
    for is_false, pairs in results.items():
        own, peer = (sum(it is not None for it in times) for times in zip(*pairs, strict=True))
        ratios = [theirs / ours for ours, theirs in pairs if ours and theirs]
        print(
            f"of {len(pairs)} {str(not is_false).lower()} ones: Pythia {own}, Bitwuzla {peer}; on the",
            f"{len(ratios)} that both settle, Pythia is {statistics.geometric_mean(ratios):.1f} times as fast",
        )


if __name__ == "__main__":
    main()
