"""The Gymnasium side: spaces, seeding and rendering."""

import os
from collections.abc import Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces

from .process import Message, Path, Process

NODE_KINDS = ["variable", "constant", "if", "or", "let", "primitive", "built-in", "call"]

# An edge is 0 if it leads to a function's body, else 1 + the argument's position, up to this.
LAST_EDGE = 15

MAX_TEXT = 1_000_000


class PythiaEnv(gymnasium.Env[Any, np.int64]):
    """An action applies one tactic for one quota. `flags` are those of `pythia env`.

    `reset` draws a problem and a seed, unless its options give a `problem` (an index or a name)
    or a `seed`.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        files: Path | Sequence[Path],
        observe: Literal["features", "graph", "text"] = "features",
        flags: Sequence[str] = (),
        binary: Path | None = None,
        render_mode: str | None = None,
    ) -> None:
        files = [files] if isinstance(files, str | os.PathLike) else files
        self._process = Process(files, ["--observe", observe, *flags], binary)
        self._observe = observe
        self.render_mode = render_mode
        self.tactics: list[str] = self._process.greeting["actions"]
        self.features: list[str] = self._process.greeting["features"]
        self.problems: list[Message] = self._process.greeting["problems"]
        self.action_space = spaces.Discrete(len(self.tactics))
        if observe == "features":
            self.observation_space = spaces.Box(-1, 1, (len(self.features),), np.float32)
        elif observe == "graph":
            nodes, edges = spaces.Discrete(len(NODE_KINDS)), spaces.Discrete(LAST_EDGE + 1)
            self.observation_space = spaces.Graph(nodes, edges)
        else:
            self.observation_space = spaces.Text(MAX_TEXT, charset="".join(map(chr, range(256))))

    def reset(
        self, *, seed: int | None = None, options: Message | None = None
    ) -> tuple[Any, Message]:
        super().reset(seed=seed)
        drawn = {
            "problem": int(self.np_random.integers(len(self.problems))),
            "seed": int(self.np_random.integers(2**32)),
        }
        chosen = {key: (options or {}).get(key, value) for key, value in drawn.items()}
        plain = {key: it if isinstance(it, str) else int(it) for key, it in chosen.items()}
        return self._observation(self._process.ask("reset", **plain))

    def step(self, action: np.int64 | int) -> tuple[Any, float, bool, bool, Message]:
        reply = self._process.ask("step", action=int(action))
        observation, info = self._observation(reply)
        return observation, reply["reward"], reply["terminated"], reply["truncated"], info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        text = self._process.ask("render")["text"]
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        self._process.close()

    def _observation(self, reply: Message) -> tuple[Any, Message]:
        seen, info = reply["observation"], reply["info"]
        info["action_mask"] = np.array(info.pop("available"), np.int8)
        if self.render_mode == "human":
            self.render()
        if self._observe == "features":
            return np.array(seen, np.float32), info
        if self._observe == "text":
            return seen[:MAX_TEXT], info
        info["labels"] = [node["label"] for node in seen["nodes"]]
        kinds = np.array([NODE_KINDS.index(node["kind"]) for node in seen["nodes"]], np.int64)
        edges = np.array(seen["edges"], np.int64).reshape(-1, 3)
        positions = np.minimum(edges[:, 2] + 1, LAST_EDGE)
        return spaces.GraphInstance(kinds, positions, edges[:, :2]), info
