"""Learns what share of the work each tactic should get.

A tactic that needs c units alone, and has the share s, ends the search after c / s. So the mean
logarithm of the cost is least when the shares are each tactic's chance of being the winner, which
logistic regression estimates. The saved network scores a tactic by log(share) - log(units spent),
and always running the best score keeps the work in those proportions.
"""

import math
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from ..process import Message
from .costs import REACH, Costs

# Features count units as 2 log(1 + units / 1000) / LOG_RANGE - 1.
LOG_RANGE = math.log1p(1e5)

# The moments of a search, in units, at which the shares are learned.
MOMENTS = [4_000 * 4**step for step in range(8)]

# The weight of the built-in shares at each moment. It keeps every tactic alive, and so keeps scopes
# being covered when the conjecture is true, which no training problem is.
CAUTION = 0.15

REGULARISATION = 0.1
ROUNDS = 3


def train(all_costs: Sequence[Costs], greeting: Message) -> Message:
    """The policy, as `pythia check --policy` reads it."""
    # A saved policy is first asked after the opening enumeration.
    shares = dict(zip(greeting["actions"], greeting["shares"], strict=True))
    del shares["enumerate"]
    hard = [costs for costs in all_costs if "enumerate" not in costs.units]
    if not hard:
        raise ValueError("every problem falls to the opening enumeration, or to no tactic")
    tactics, prior = list(shares), np.array(list(shares.values())) / sum(shares.values())
    names = greeting["features"][: greeting["features"].index("units")]
    moments = [(costs, units) for costs in hard for units in MOMENTS]
    inputs = np.array([[*map(it.features.get, names), _scaled(units)] for it, units in moments])
    speeds = np.array([[1 / it.units.get(one, math.inf) for one in tactics] for it, _ in moments])
    is_open = np.array([[units == MOMENTS[0] or units < REACH * it.best] for it, units in moments])

    # Who wins depends on the shares, so the two are estimated in turn.
    model = LogisticRegression(C=REGULARISATION, max_iter=1000)
    predicted = np.tile(prior, (len(moments), 1))
    for _ in range(ROUNDS):
        wins = predicted * speeds
        weights = is_open * wins / wins.sum(axis=1, keepdims=True) + CAUTION * prior
        labels = np.tile(np.arange(len(tactics)), len(moments))
        model.fit(np.repeat(inputs, len(tactics), axis=0), labels, sample_weight=weights.ravel())
        predicted = model.predict_proba(inputs)

    weights = np.hstack([model.coef_, -LOG_RANGE / 2 * np.eye(len(tactics))])
    layer = {"weights": weights.round(3).tolist(), "biases": model.intercept_.round(3).tolist()}
    features = [*names, "units", *(f"spent:{tactic}" for tactic in tactics)]
    return {"pythia-policy": 1, "features": features, "actions": tactics, "layers": [layer]}


def _scaled(units: int) -> float:
    return min(1.0, 2 * math.log1p(units / 1000) / LOG_RANGE - 1)
