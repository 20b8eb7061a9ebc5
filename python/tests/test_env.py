import os
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pythia_gym import PythiaEnv, PythiaError

ROOT = Path(__file__).parents[2]
MERGE = ROOT / "acl2-samples" / "merge.lisp"


@pytest.mark.parametrize("observe", ["features", "graph", "text"])
def test_gymnasiums_checker_passes(observe):
    files = [MERGE, ROOT / "acl2-samples" / "rev-rev.lisp"]
    with gymnasium.make("Pythia-v0", files=files, observe=observe) as env:
        check_env(env.unwrapped)


def test_a_counterexample_ends_the_episode_with_its_reward():
    with PythiaEnv(MERGE, flags=["--reward-success=5"], render_mode="ansi") as env:
        env.reset(options={"problem": "merge-keeps-length"})
        _, reward, terminated, truncated, info = env.step(env.tactics.index("enumerate"))
        assert (reward, terminated, truncated) == (5, True, False)
        assert info["bindings"] == {"X": "(0)", "Y": "(0)"}
        assert "solved 1 of 1" in env.render()
        with pytest.raises(PythiaError, match="send a reset"):
            env.step(0)


def test_faults_are_explained():
    with pytest.raises(PythiaError, match="cannot run"):
        PythiaEnv(MERGE, binary=ROOT / "absent")
    with pytest.raises(PythiaError, match="status 2"):
        PythiaEnv(ROOT / "absent.lisp")


def test_the_example_runs():
    command = [sys.executable, ROOT / "python" / "examples" / "random_agent.py", MERGE]
    said = subprocess.run(command, env=os.environ, capture_output=True, text=True, check=True)
    assert "solved 10 of 10" in said.stdout
