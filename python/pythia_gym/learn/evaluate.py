"""Pits policies against each other with `pythia measure`."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from ..process import Message, PythiaError, program
from .costs import Costs
from .split import only_flags

# A problem's file and name, and the seed.
Key = tuple[Path, str, int]


def runs_of(policy: str, files: Sequence[Path], seeds: int, rlimit: int) -> dict[Key, Message]:
    runs = {}
    for file in files:
        only = only_flags(file)
        if only is None:
            continue
        flags = [f"--policy={policy}", f"--seeds={seeds}", f"--rlimit={rlimit}", "--format=json"]
        command = [program(None), "measure", *flags, *only, "--", str(file)]
        done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
        if done.returncode not in (0, 3):
            raise PythiaError(f"`pythia measure` failed on {file}")
        for line in map(json.loads, done.stdout.splitlines()):
            runs.update({(file, line["name"], run["seed"]): run for run in line["runs"]})
    return runs


def table(results: dict[str, dict[Key, Message]], all_costs: Sequence[Costs]) -> str:
    """Units leave out shrinking, and a run that ran out counts at its limit."""
    best = {(it.file, it.name, it.seed): max(1, it.best) for it in all_costs}
    easy = {(it.file, it.name, it.seed) for it in all_costs if it.is_easy}
    rows = [["policy", "solved", "units in all", "geometric mean", "over the best", "if hard"]]
    for name, runs in results.items():
        units = {key: max(1, run["units"] - run["shrinking"]) for key, run in runs.items()}
        solved = sum(run["outcome"] in ("counterexample", "covered") for run in runs.values())
        ratios = {key: units[key] / least for key, least in best.items()}
        hard = [ratio for key, ratio in ratios.items() if key not in easy]
        figures = [f"{sum(units.values()):,}", _mean(list(units.values()), ",.0f")]
        figures += [_mean(list(ratios.values()), ".2f"), _mean(hard, ".2f")]
        rows.append([name, f"{solved} of {len(runs)}", *figures])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def _mean(values: Sequence[float], form: str) -> str:
    return format(geometric_mean(values), form) if values else "-"
