"""The default selector: search, within the user's constraints, for the sentinels that serve best."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import kmeans_plusplus
from sklearn.utils.extmath import randomized_svd

from netlib.errors import listed
from netlib.sentinels.labels import positions_of
from netlib.sentinels.regression import NUGGET, POWERS, laplace, shapes
from netlib.sentinels.snapshots import calm_weights

RANK = 128  # factors kept; the rest of a node's variance counts as its own noise
CANDIDATES, TRIALS = 48, 600  # of the search on sweeps
SEARCH_ROWS, SEARCH_SWEEPS = 130, 20
POOL_NOISE, SINGLE_NOISE = 0.01, 0.05  # on the readings in the search; a lone sweep leaves room for more


@dataclass(frozen=True)
class Constraints:
    """Which sets of column positions may be sentinels."""

    counts: range
    required: list[int]
    allowed: np.ndarray
    costs: np.ndarray
    budget: float

    @classmethod
    def of(
        cls, nodes: pd.Index, reporting: np.ndarray, count: int, settings: Mapping[str, Any]
    ) -> "Constraints":
        """Check the estimator's `settings`. Only a `count` that the user did not ask for gives way."""
        required = list(dict.fromkeys(positions_of(settings["required"], nodes, "required")))
        allowed = reporting > 0
        allowed[positions_of(settings["forbidden"], nodes, "forbidden")] = False
        if barred := nodes[required][~allowed[required]].tolist():
            raise ValueError(f"The required nodes {listed(barred)} are forbidden or have no data. Drop them.")
        if settings["costs"] is not None and settings["budget"] is None:
            raise ValueError("`costs` have no effect without a `budget`. Give both.")
        costs = _costs(settings["costs"], nodes, allowed)
        budget = np.inf if settings["budget"] is None else settings["budget"] * (1 + 1e-12)
        optional = np.setdiff1d(np.flatnonzero(allowed), required)
        bills = np.cumsum([0, *costs[required], *np.sort(costs[optional])])  # the least that each count costs
        fewest = settings["n_sentinels"] or max(1, len(required))
        if not len(required) <= fewest <= allowed.sum():
            raise ValueError(
                f"{fewest} sentinels cannot be chosen with {len(required)} required nodes and "
                f"{allowed.sum()} that are allowed and have data. "
                "Change n_sentinels, `required` or `forbidden`."
            )
        if bills[fewest] > budget:
            raise ValueError(
                f"The cheapest {fewest} sentinels cost {bills[fewest]:g}. Raise the budget of {budget:g}."
            )
        most = min(max(count, fewest), int((bills <= budget).sum()) - 1)
        return cls(range(most if np.isinf(budget) else fewest, most + 1), required, allowed, costs, budget)

    def additions(self, chosen: Sequence[int], count: int) -> np.ndarray:
        """A mask of the nodes that can join `chosen` and leave the money to reach `count` sentinels."""
        free = self.allowed.copy()
        free[list(chosen)] = False
        later = count - len(chosen) - 1
        cheapest = np.sort(np.partition(self.costs[free], later)[: later + 1])
        bill = self.costs[list(chosen)].sum() + cheapest[:-1].sum() + np.maximum(self.costs, cheapest[-1])
        return free & (bill <= self.budget)


def _costs(given: Any, nodes: pd.Index, allowed: np.ndarray) -> np.ndarray:
    costs = np.full(len(nodes), np.nan)
    if isinstance(given, Mapping | pd.Series):
        costs[positions_of(given.keys(), nodes, "costs")] = list(dict(given).values())
    elif np.size(given) in (1, len(nodes)):
        costs[:] = 1 if given is None else given
    if bad := nodes[allowed & ~(costs >= 0)].tolist():
        raise ValueError(f"`costs` has no value of at least 0 for {listed(bad)}. Give each allowed node one.")
    return costs


def place(
    blocks: Sequence[np.ndarray], sweeps: bool, reporting: np.ndarray, constraints: Constraints, seed: int
) -> np.ndarray:
    """Choose sentinels for blocks scaled to [0, 1]. `reporting` is each node's share of cells with data."""
    noise = POOL_NOISE if len(blocks) > 1 else SINGLE_NOISE
    if sweeps:
        blocks = _thinned(blocks)
    states = np.concatenate(blocks)
    linear = _LinearGains(states, np.ones(len(states)) if sweeps else calm_weights(states), reporting, seed)
    # Under a budget, gain for money and gain alone each win on some inputs.
    prices = (
        [1.0] if np.isinf(constraints.budget) else [1.0, constraints.costs + 1e-9 * (constraints.budget or 1)]
    )
    sets = [linear.search(constraints, count, price) for count in constraints.counts for price in prices]
    if not sweeps:
        return np.sort(max(sets, key=linear.explained))
    jitter = np.random.default_rng(seed).normal(0, noise, (len(states), constraints.counts[-1]))
    loss = _transfer_loss(states, len(blocks), reporting, jitter)
    chosen = min(sets, key=loss)
    allowed = np.flatnonzero(constraints.allowed)
    typical = kmeans_plusplus(
        linear.loadings[:16, allowed].T, min(CANDIDATES, len(allowed)), random_state=seed
    )[1]
    candidates = np.union1d(allowed[typical], chosen)
    slots = list(range(len(constraints.required), len(chosen)))
    for slot in (2 * slots)[: max(len(slots), TRIALS // CANDIDATES)]:
        open_nodes = constraints.additions(chosen[:slot] + chosen[slot + 1 :], len(chosen))
        trials = [
            [*chosen[:slot], int(node), *chosen[slot + 1 :]] for node in candidates[open_nodes[candidates]]
        ]
        chosen = min([chosen, *trials], key=loss)
    return np.sort(chosen)


class _LinearGains:
    """The variance that a linear decoder explains, in a factor model, so that nothing is N by N."""

    def __init__(self, states: np.ndarray, weights: np.ndarray, reporting: np.ndarray, seed: int) -> None:
        centred = (states - weights @ states / len(states)) * np.sqrt(weights[:, None])
        _, values, axes = randomized_svd(centred, min(RANK, *centred.shape), n_iter=2, random_state=seed)
        self.loadings, self.energy, self.reporting = values[:, None] * axes, values**2, reporting
        variance = (centred**2).sum(axis=0)
        self.own = (variance - (self.loadings**2).sum(axis=0)).clip(0) + 1e-9 * variance.max() + 1e-30

    def gains(self, chosen: list[int], nodes: list[int] | slice = slice(None)) -> np.ndarray:
        """What each node would explain beyond `chosen`, less for a node that often fails to report."""
        known, loadings, own = self.loadings[:, chosen], self.loadings[:, nodes], self.own[nodes]
        left = (
            loadings
            - known @ np.linalg.solve(known.T @ known + np.diag(self.own[chosen]), known.T) @ loadings
        )
        shared = (left * loadings).sum(axis=0).clip(0)
        explained = (self.energy @ left**2 + own * (own + 2 * shared)) / (shared + own)
        return explained * self.reporting[nodes] ** 2

    def explained(self, chosen: list[int]) -> float:
        return sum(self.gains(chosen[:k], [node])[0] for k, node in enumerate(chosen))

    def search(self, constraints: Constraints, count: int, price: np.ndarray | float) -> list[int]:
        """Add nodes greedily; then, twice over, replace each by the best node given the others."""

        def best(others: list[int], price: np.ndarray | float) -> int:
            return int(
                np.where(constraints.additions(others, count), self.gains(others) / price, -1).argmax()
            )

        chosen = list(constraints.required)
        while len(chosen) < count:
            chosen.append(best(chosen, price))
        for slot in 2 * list(range(len(constraints.required), count)):
            chosen[slot] = best(chosen[:slot] + chosen[slot + 1 :], 1.0)
        return chosen


def _thinned(blocks: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Equally many rows along each sweep. Powers stand in for other dynamics where the pool has few."""
    blocks = blocks[:: 1 + (len(blocks) - 1) // SEARCH_SWEEPS]
    powers = (1, *POWERS) if len(blocks) < 3 else (1,)
    size = min(max(SEARCH_ROWS // (len(blocks) * len(powers)), 10), 24, *map(len, blocks))
    picks = (np.arange(size) + 0.5) / size
    thinned = [block[block.mean(axis=1).argsort()[(picks * len(block)).astype(int)]] for block in blocks]
    return [block**power for block in thinned for power in powers]


def _transfer_loss(
    states: np.ndarray, n_blocks: int, reporting: np.ndarray, jitter: np.ndarray
) -> Callable[[list[int]], float]:
    """The decoder's error on a left-out sweep and on a left-out snapshot, both in closed form."""
    means = states.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh((states - means) @ (states - means).T / states.shape[1])
    factors = (vectors * np.sqrt(values.clip(0)))[:, -48:]  # the same distances between rows as `states`
    size, each = len(states) // n_blocks, np.arange(n_blocks)

    def loss(chosen: list[int]) -> float:
        inputs = (states[:, chosen] + jitter[:, : len(chosen)]).reshape(n_blocks, -1)
        low, span = (np.repeat(f(inputs, axis=1), size)[:, None] for f in (np.min, np.ptp))
        inputs = inputs.reshape(len(states), -1)
        features = shapes((inputs - low) / span.clip(1e-9))
        spread = (features.spread * span.clip(1e-9)).reshape(n_blocks, size, 1)
        targets = np.hstack([means - inputs.mean(axis=1, keepdims=True), factors]) / spread.reshape(-1, 1)
        kernel = 1 + features.linear @ features.linear.T + laplace(features.place, features.place)
        inverse = np.linalg.inv(kernel + NUGGET * np.eye(len(states)))
        dual = (inverse @ targets).reshape(n_blocks, size, -1)
        new_sweep = np.linalg.inv(inverse.reshape(n_blocks, size, n_blocks, size)[each, :, each]) @ dual
        new_row = dual / inverse.diagonal().reshape(n_blocks, size, 1)
        errors = [np.sqrt(((spread * error) ** 2).sum(axis=(1, 2))).mean() for error in (new_sweep, new_row)]
        return float(np.average(errors, weights=(0.7, 0.3)) / reporting[chosen].prod())

    return loss
