"""What each tactic needs to solve a problem by itself. Tactics share nothing, so that tells what
any schedule would spend."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ..process import Process
from .split import only_flags

# A rival of the best tactic gets this many times its units, as long as that stays cheap.
REACH = 8
CHEAP = 1_000_000


@dataclass
class Costs:
    file: Path
    name: str
    seed: int
    features: dict[str, float]
    # For the tactics that solved it within reach of the best, without shrinking.
    units: dict[str, int]
    # Whether the opening enumeration solves it.
    is_easy: bool

    @property
    def best(self) -> int:
        return min(self.units.values())


def costs_in(file: Path, seeds: Sequence[int], rlimit: int, reach: int = REACH) -> list[Costs]:
    """For each seed, those of the file's problems that even turns solve within `rlimit`."""
    only = only_flags(file)
    if only is None:
        return []
    with closing(Process([file], [f"--rlimit={rlimit}", "--max-steps=1000000", *only], None)) as env:
        problems = range(len(env.greeting["problems"]))
        found = (_costs(env, file, at, seed, reach) for at in problems for seed in seeds)
        return [costs for costs in found if costs]


def _costs(env: Process, file: Path, problem: int, seed: int, reach: int) -> Costs | None:
    tactics = env.greeting["actions"]
    reply = env.ask("reset", problem=problem, seed=seed)
    features = dict(zip(env.greeting["features"], reply["observation"], strict=True))
    while not reply.get("terminated"):
        if reply.get("truncated"):
            return None
        info = reply["info"]
        available = (at for at, is_available in enumerate(info["available"]) if is_available)
        last = min(available, key=info["spent"].__getitem__)
        reply = env.ask("step", action=last)
    units = {tactics[last]: reply["info"]["spent"][last]}
    for at, tactic in enumerate(tactics):
        best = min(units.values())
        quota = max(1, best, min(reach * best, CHEAP))
        # Enumeration ends with its first quota, but could have had a longer one.
        has_more = reply["info"]["available"][at] or tactic == "enumerate"
        if at != last and has_more and reply["info"]["spent"][at] < quota:
            env.ask("reset", problem=problem, seed=seed)
            alone = env.ask("step", action=at, quota=quota)
            if alone["terminated"]:
                units[tactic] = alone["info"]["spent"][at]
    name = env.greeting["problems"][problem]["name"]
    return Costs(file, name, seed, features, units, is_easy=tactics[last] == "enumerate")
