"""Split folders of problems 70/30 by file; train a policy on one part, and evaluate it on the other.

The program is $PYTHIA, else `pythia` on the PATH.
"""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from ..process import Process, PythiaError
from . import output
from .costs import REACH, Costs, costs_in
from .evaluate import runs_of, table
from .split import split


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["split", "train", "evaluate"])
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--policy", type=Path, default="policy.json", help="to write, or to test")
    parser.add_argument("--seed", type=int, default=0, help="of the split")
    parser.add_argument("--seeds", type=int, default=2, help="searches of each problem")
    parser.add_argument("--rlimit", type=int, default=20_000_000, help="units for each search")
    return parser


def _all_costs(files: Sequence[Path], options: argparse.Namespace, reach: int) -> list[Costs]:
    def in_file(file: Path) -> list[Costs]:
        return costs_in(file, range(options.seeds), options.rlimit, reach)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [costs for found in pool.map(in_file, files) for costs in found]


def _run(options: argparse.Namespace) -> None:
    training, testing = split(options.folders, options.seed)
    if options.command == "split":
        for part, files in [("train", training), ("test", testing)]:
            print("".join(f"{part}\t{file}\n" for file in files), end="")
    elif options.command == "train":
        output.check(options.policy)
        from .train import train  # Only this needs scikit-learn.

        with closing(Process(training[:1], [], None)) as env:
            policy = train(_all_costs(training, options, REACH), env.greeting)
        output.write(options.policy, json.dumps(policy, separators=(",", ":")) + "\n")
    else:
        policies = {"learned": str(options.policy), "rounds": "rounds", "random": "random"}
        results = {
            name: runs_of(policy, testing, options.seeds, options.rlimit)
            for name, policy in policies.items()
        }
        print(table(results, _all_costs(testing, options, reach=1)))


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _run(_parser().parse_args(arguments))
    except (PythiaError, ValueError, OSError) as cause:
        print(f"error: {cause}", file=sys.stderr)
        return 2
    return 0
