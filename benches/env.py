#!/usr/bin/env python3
"""What `pythia env` adds to the time of `check`, and its memory over many episodes: env.py BINARY"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).parents[1] / "acl2-samples"
TRUE = [str(SAMPLES / "merge-repaired.lisp"), "--rlimit=5000000"]
TACTICS = ["narrow", "sample", "mutate", "narrow-cover", "relational-sample"]
REPEATS = 5
EPISODES = 10_000


class Env:
    def __init__(self, binary: str, arguments: list[str]) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen([binary, "env", *arguments], stdin=pipe, stdout=pipe, text=True)
        assert self.child.stdout
        self.actions = len(json.loads(self.child.stdout.readline())["actions"])

    def ask(self, **request: object) -> Any:
        assert self.child.stdout
        print(json.dumps(request), file=self.child.stdin, flush=True)
        return json.loads(self.child.stdout.readline())


def in_env(binary: str, tactic: str) -> float:
    started, env = time.perf_counter(), Env(binary, [*TRUE, "--max-steps=100000"])
    env.ask(op="reset")
    env.ask(op="step", action="enumerate")
    while not env.ask(op="step", action=tactic)["truncated"]:
        pass
    env.child.communicate()
    return time.perf_counter() - started


def in_check(binary: str, tactic: str) -> float:
    layers = [{"weights": [[]], "biases": [0]}]
    policy = {"pythia-policy": 1, "features": [], "actions": [tactic], "layers": layers}
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        print(json.dumps(policy), file=file, flush=True)
        started = time.perf_counter()
        command = [binary, "check", *TRUE, "--jobs=1", "--policy", file.name]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started


def memory(binary: str) -> None:
    files = ["merge.lisp", "merge-repaired.lisp", "homework-repaired.lisp"]
    env = Env(binary, [str(SAMPLES / file) for file in files])
    for episode in range(1, EPISODES + 1):
        env.ask(op="reset", seed=episode)
        for turn in range(3):
            env.ask(op="step", action=(episode + 4 * turn) % env.actions)
        if episode in (100, 1_000, 5_000, EPISODES):
            command = ["ps", "-o", "rss=", "-p", str(env.child.pid)]
            print(f"after {episode} episodes: {int(subprocess.check_output(command)) / 1024:.1f} MB")
    env.child.communicate()


def main(binary: str) -> None:
    for tactic in TACTICS:
        pairs = [(in_check(binary, tactic), in_env(binary, tactic)) for _ in range(REPEATS)]
        check, env = map(min, zip(*pairs, strict=True))
        print(f"{tactic:18} check {check:.3f} s, env {env:.3f} s: {env / check - 1:+.1%}")
    memory(binary)


if __name__ == "__main__":
    main(sys.argv[1])
