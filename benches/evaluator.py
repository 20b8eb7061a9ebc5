#!/usr/bin/env python3
"""Times evaluator.lisp in Pythia and in ACL2. Usage: evaluator.py PATH-TO-PYTHIA"""

import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().with_suffix(".lisp")
WORKLOADS = ["sorting", "trees", "interpreter"]
RUNS = 20


def pythia_seconds(pythia: str, expressions: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    command = [pythia, "eval", "--load", str(SOURCE), *expressions]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return used() - before


def acl2_seconds(mode: str) -> list[float]:
    script = f'({mode}) (ld "{SOURCE.name}") (comp t)\n'
    for name in WORKLOADS:
        script += f"(time$ (list {f'({name})' * RUNS}))\n"
    with tempfile.TemporaryDirectory() as directory:
        shutil.copy(SOURCE, directory)
        output = subprocess.check_output(["acl2"], input=script, text=True, cwd=directory)
    if "ACL2 Error" in output:
        sys.exit(output)
    return [float(seconds) for seconds in re.findall(r"([\d.]+) seconds runtime", output)]


def main(pythia: str) -> None:
    loading = pythia_seconds(pythia, ["0"])
    times = zip(WORKLOADS, acl2_seconds("logic"), acl2_seconds("program"), strict=True)
    for name, logic, program in times:
        ours = pythia_seconds(pythia, [f"({name})"] * RUNS) - loading
        print(f"{name}: Pythia {ours:.2f} s, ACL2 {logic:.2f} s (logic), {program:.2f} s (program)")


if __name__ == "__main__":
    main(sys.argv[1])
