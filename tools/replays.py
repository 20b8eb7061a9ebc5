#!/usr/bin/env python3
"""Run `pythia check` on a suite, and have ACL2 check the replay of each counterexample.

The suite has `expected.json`. Each file is loaded into ACL2 without its conjectures.
Exit status: 1 if a true conjecture is refuted.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Line = dict[str, Any]
CONJECTURE = re.compile(r"^\(defthm\s+(\S+).*?(?=^\(|\Z)", re.MULTILINE | re.DOTALL)


def check(file: Path, options: argparse.Namespace) -> list[Line]:
    command = [options.bin, "check", str(file), "--format", "json", "--no-repair"]
    command += ["--timeout", str(options.timeout), *(["--acl2"] if options.through_acl2 else [])]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return [line for line in map(json.loads, output.splitlines()) if "verdict" in line]


def accepted(file: Path, names: set[str], lines: list[Line], acl2: str) -> set[str]:
    """The names of the lines whose replays ACL2 accepts."""
    definitions = CONJECTURE.sub(lambda it: "" if it[1].upper() in names else it[0], file.read_text())
    script = [definitions]
    for line in lines:
        replay = f"(with-prover-step-limit 20000000 {line['replay']})"
        script.append(f'(er-progn {replay} (value (cw "~%ACCEPTED ~s0~%" "{line["name"]}")))')
    said = subprocess.run(
        [acl2], input="\n".join(script), capture_output=True, text=True, cwd=file.parent, check=False
    ).stdout
    return set(re.findall(r"^ACCEPTED\s+(\S+)", said, re.MULTILINE))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--bin", default="target/release/pythia")
    parser.add_argument("--acl2", default="acl2", help="the ACL2 that checks the replays")
    parser.add_argument("--through-acl2", action="store_true", help="load the files with --acl2")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each conjecture")
    parser.add_argument("--file", action="append", help="only these files of the suite")
    options = parser.parse_args()

    results: list[tuple[str, Line, bool]] = []
    for name, truths in json.loads((options.suite / "expected.json").read_text()).items():
        if options.file and name not in options.file:
            continue
        lines = [line for line in check(options.suite / name, options) if line["name"] in truths]
        replayed = [line for line in lines if "replay" in line]
        proved = accepted(options.suite / name, set(truths), replayed, options.acl2)
        for line in lines:
            truth, is_proved = truths[line["name"]]["truth"], line["name"] in proved
            results.append((truth, line, is_proved))
            detail = line.get("scope") or line.get("reason") or ("" if is_proved else "REJECTED")
            print(f"{line['name']:34} {truth:5} {line['verdict']:14}", line.get("seconds"), detail)

    false = [(line, is_proved) for truth, line, is_proved in results if truth == "false"]
    true = [line for truth, line, _ in results if truth == "true"]
    refuted = [(line, is_proved) for line, is_proved in false if line["outcome"] == "false"]
    wrong = sum(line["outcome"] == "false" for line in true)
    covered = sum(line["outcome"] == "none-in-scope" and "vacuous" not in line for line in true)
    print(f"refuted {len(refuted)} of {len(false)}")
    print(f"within 1 s {sum(line['seconds'] <= 1 for line, _ in refuted)}")
    print(f"replays accepted {sum(is_proved for _, is_proved in refuted)}")
    print(f"covered {covered} of {len(true)} true, and refuted {wrong}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
