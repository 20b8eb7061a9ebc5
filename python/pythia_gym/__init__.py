"""Pythia's search as a Gymnasium environment, registered as `Pythia-v0`."""

import gymnasium

from .env import PythiaEnv
from .process import PythiaError

__all__ = ["PythiaEnv", "PythiaError"]

gymnasium.register(id="Pythia-v0", entry_point="pythia_gym:PythiaEnv")
