"""Learns what share of the work each tactic should get.

A tactic that needs c units alone, and has the share s, ends the search after c / s. So the mean
logarithm of the cost is least when the shares are each tactic's chance of being the winner, which
logistic regression estimates. The saved network scores a tactic by log(share) - log(units spent),
and always running the best score keeps the work in those proportions.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]

from ..process import Message
from .costs import REACH, Costs

Array = NDArray[np.float64]

# Features count units as 2 log(1 + units / 1000) / LOG_RANGE - 1.
LOG_RANGE = math.log1p(1e5)

# The moments of a search, in units, at which the shares are learned.
MOMENTS = [1_000 * 4**step for step in range(9)]

# The weight of the built-in shares, flattened, at each moment. It keeps every tactic alive, and so
# keeps scopes being covered when the conjecture is true, which no training problem is.
CAUTION = 0.15

# Past its built-in share of CREDIT units, a tactic's score falls 1 + DOUBT times as fast. So a long
# search drifts back towards the built-in shares, and a wrong guess cannot starve the right tactic.
CREDIT = 500_000
DOUBT = 2

# The mutants of one workload are much alike, so a file counts for at most so many searches.
FILE_WEIGHT = 6

REGULARISATION = 0.03
ROUNDS = 3


def train(all_costs: Sequence[Costs], greeting: Message) -> Message:
    """The policy, as `pythia check --policy` reads it."""
    # A saved policy is first asked after the opening enumeration.
    shares = dict(zip(greeting["actions"], greeting["shares"], strict=True))
    del shares["enumerate"]
    hard = [costs for costs in all_costs if not costs.is_easy]
    if not hard:
        raise ValueError("every problem falls to the opening enumeration, or to no tactic")
    tactics, prior = list(shares), np.array(list(shares.values())) / sum(shares.values())
    names = greeting["features"][: greeting["features"].index("units")]
    moments = [(costs, units) for costs in hard for units in MOMENTS]
    inputs = np.array([[*map(it.features.get, names), _scaled(units)] for it, units in moments])
    speeds = np.array([[1 / it.units.get(one, math.inf) for one in tactics] for it, _ in moments])
    may_end = np.array([[_may_end(it, units)] for it, units in moments])

    in_file = Counter(costs.file for costs in hard)
    counts = np.array([[min(1, FILE_WEIGHT / in_file[it.file])] for it, _ in moments])

    flattened = np.sqrt(prior) / np.sqrt(prior).sum()

    # Who wins depends on the shares, so the two are estimated in turn.
    model = LogisticRegression(C=REGULARISATION, max_iter=1000)
    predicted = np.tile(prior, (len(moments), 1))
    for _ in range(ROUNDS):
        wins = predicted * speeds
        chances = may_end * wins / wins.sum(axis=1, keepdims=True)
        weights = counts * (chances + CAUTION * flattened)
        labels = np.tile(np.arange(len(tactics)), len(moments))
        model.fit(np.repeat(inputs, len(tactics), axis=0), labels, sample_weight=weights.ravel())
        predicted = model.predict_proba(inputs)

    features = [*names, "units", *(f"spent:{tactic}" for tactic in tactics)]
    layers = _layers(model.coef_, model.intercept_, prior)
    return {"pythia-policy": 1, "features": features, "actions": tactics, "layers": layers}


def _may_end(costs: Costs, units: int) -> bool:
    """Shares are of all the work so far, so a search feels only those near its end."""
    is_soon_enough = units == MOMENTS[0] or units < REACH * costs.best
    return is_soon_enough and (units == MOMENTS[-1] or units >= costs.best)


def _layers(slopes: Array, intercepts: Array, prior: Array) -> list[Message]:
    """Three hidden units for each tactic: its logit, its units, and its units past its credit.

    The first two are lifted above 0, where the rectifier leaves them alone.
    """
    one, none = np.eye(len(prior)), np.zeros_like(slopes)
    lift = np.abs(slopes).sum(axis=1).max() - intercepts.min()
    credit = np.array([_scaled(CREDIT * share) for share in prior])
    hidden = np.block([[slopes, 0 * one], [none, one], [none, one]])
    biases = np.concatenate([intercepts + lift, np.ones_like(prior), -credit])
    scores = np.hstack([one, -LOG_RANGE / 2 * one, -DOUBT * LOG_RANGE / 2 * one])
    return [
        {"weights": (weights.round(3) + 0).tolist(), "biases": offsets.round(3).tolist()}
        for weights, offsets in [(hidden, biases), (scores, np.zeros_like(prior))]
    ]


def _scaled(units: float) -> float:
    return min(1.0, 2 * math.log1p(units / 1000) / LOG_RANGE - 1)
