"""Kernel ridge regression of all nodes on sentinel readings: a linear plus a Laplace kernel."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.spatial.distance import cdist

from netlib.sentinels.snapshots import calm_weights

# Settings for sweeps, whose sentinels are scaled to [0, 1]; chosen on the dolphin, proximity and BA networks.
FLAT = 0.05  # a snapshot whose sentinels spread less than this has no shape to speak of
LENGTH, LINEAR = 5.0, 3.0
NUGGET, COPY_NUGGET, KNOWN_NUGGET = 0.01, 0.1, 1e-5
BYSTANDER = 50  # how much less the other sweeps weigh once the readings' own is known
POWERS = (1 / 3, 3)
SWEEP_LANDMARKS, NOISY_LANDMARKS, TABLE_LANDMARKS = 1000, 250, 200
NOISY_ROWS = 1800  # training rows are repeated, with fresh noise, up to this number


@dataclass(frozen=True)
class Features:
    """Snapshots as the kernels see them. The regression's target is (state - centre) / spread."""

    centre: np.ndarray
    spread: np.ndarray
    linear: np.ndarray
    place: np.ndarray  # for the Laplace kernel, in units of its length


def shapes(inputs: np.ndarray, noise: float = 0.0) -> Features:
    """Standardise each snapshot by its own sentinels: dynamics share shapes more than they share levels."""
    centre = inputs.mean(axis=1, keepdims=True)
    spread = np.sqrt(inputs.var(axis=1, keepdims=True) + FLAT**2 + (2 * noise) ** 2)
    shape = (inputs - centre) / (spread * np.sqrt(inputs.shape[1]))
    return Features(
        centre, spread, np.sqrt(LINEAR) * shape, np.hstack([shape, centre / 2, spread / 4]) / LENGTH
    )


def laplace(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.exp(-cdist(first, second))


def sentinel_span(inputs: np.ndarray) -> float:
    return float(np.ptp(inputs)) if np.ptp(inputs) > 1e-9 else 1.0


def by_sentinels(block: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Scale a block so that its sentinels span [0, 1], as a target's readings will."""
    return (block - inputs.min()) / sentinel_span(inputs)


class Regression:
    """Weighted ridge regression on Nyström features; with every row a landmark it is the exact kernel fit.

    `inputs` holds one or more noisy copies of the training rows' readings, one copy after the other.
    `origins` gives each row's block and its position there; the blocks' own rows come first.
    """

    def __init__(
        self,
        inputs: np.ndarray,
        states: np.ndarray,
        origins: np.ndarray,
        sweeps: bool,
        noise: float,
        n_landmarks: int,
    ) -> None:
        self.states, self.origins, self.sweeps, self.noise = states, origins, sweeps, noise
        self.mean, self.scale = inputs.mean(axis=0), inputs.std(axis=0).clip(1e-6)
        self.rows = np.arange(len(inputs)) % len(states)
        self.features = self.describe(inputs)
        chosen = np.linspace(0, len(states) - 1, min(n_landmarks, len(states))).astype(int)
        self.landmarks = self.features.place[chosen]
        self.weights = np.ones(len(inputs))
        self.penalty = np.ones(1 + inputs.shape[1] + len(chosen))

    @cached_property
    def root(self) -> np.ndarray:
        kernel = laplace(self.landmarks, self.landmarks)
        return cholesky(kernel + 1e-9 * np.eye(len(kernel)), lower=True)

    @cached_property
    def design(self) -> np.ndarray:
        return self.expand(self.features)

    def describe(self, inputs: np.ndarray) -> Features:
        if self.sweeps:
            return shapes(inputs, self.noise)
        scores, ones = (inputs - self.mean) / self.scale, np.ones((len(inputs), 1))
        return Features(
            0 * ones, ones, scores, scores / (2 * np.sqrt(scores.shape[1])) if self.mean.size else ones
        )

    def expand(self, features: Features) -> np.ndarray:
        kernel = solve_triangular(self.root, laplace(self.landmarks, features.place), lower=True).T
        return np.hstack([np.ones((len(kernel), 1)), features.linear, kernel])

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        features = self.describe(inputs)
        return self._estimate(
            features.centre, features.spread, self.expand(features), self._gram(), self.weights
        )

    def residuals(self, groups: np.ndarray) -> np.ndarray:
        """The errors on the first copy of each training row, from a fit without that row's group."""
        errors, gram = np.empty_like(self.states), self._gram()
        for group in np.unique(groups):
            rows, out = np.flatnonzero(groups == group), groups[self.rows] == group
            known = self.features.centre[rows], self.features.spread[rows], self.design[rows]
            errors[rows] = (
                self._estimate(*known, gram - self._gram(out), self.weights * ~out) - self.states[rows]
            )
        return errors

    def rows_of(self, blocks: Sequence[int]) -> np.ndarray:
        """The blocks' own rows, without the powers made from them."""
        own = np.unique(self.origins, axis=0, return_index=True)[1]
        return own[np.isin(self.origins[own, 0], blocks)]

    def _gram(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        weighted = self.design[rows] * np.sqrt(self.weights[rows, None])
        return weighted.T @ weighted

    def _estimate(
        self,
        centre: np.ndarray,
        spread: np.ndarray,
        design: np.ndarray,
        gram: np.ndarray,
        weights: np.ndarray,
    ) -> np.ndarray:
        solved = cho_solve(cho_factor(gram + np.diag(self.penalty)), design.T).T
        lever = self.design * (weights[:, None] / self.features.spread)
        by_row = lever.reshape(-1, len(self.states), lever.shape[1]).sum(axis=0)
        fitted = np.linalg.multi_dot([solved, by_row.T, self.states])
        return centre + spread * (fitted - solved @ (lever.T @ self.features.centre))


def _origins(blocks: Sequence[np.ndarray], parts: Iterable[tuple[int, slice]]) -> np.ndarray:
    return np.array([(index, row) for index, rows in parts for row in range(len(blocks[index]))[rows]])


def table_regression(
    blocks: Sequence[np.ndarray], sentinels: np.ndarray, penalties: Sequence[float]
) -> Regression:
    """For measurements. `penalties` weigh on the linear and the kernel part; infinity drops the latter."""
    linear, kernel = penalties
    states, origins = np.concatenate(blocks), _origins(blocks, enumerate([slice(None)] * len(blocks)))
    fit = Regression(
        states[:, sentinels], states, origins, False, 0.0, TABLE_LANDMARKS if kernel < np.inf else 0
    )
    fit.weights = calm_weights(states) / len(states)
    fit.penalty = np.repeat([1e-12, linear, kernel], [1, len(sentinels), len(fit.landmarks)])
    return fit


def sweep_regression(
    blocks: Sequence[np.ndarray], sentinels: np.ndarray, anchors: np.ndarray, noise: float, known: int | None
) -> Regression:
    """For sweeps, scaled by the nodes `anchors`. The rows of the block `known` are trusted to the letter.

    Powers of the sweeps join the pool, at less weight, as further plausible dynamics on the same network.
    """
    each = range(len(blocks))
    parts = [(index, slice(None), 1.0) for index in each]
    parts += [(i, slice((i + j) % 4, None, 4), power) for i in each for j, power in enumerate(POWERS)]
    states = np.concatenate(
        [by_sentinels(blocks[i][rows] ** p, blocks[i][:, anchors] ** p) for i, rows, p in parts]
    )
    origins = _origins(blocks, (part[:2] for part in parts))
    copies = 1 + NOISY_ROWS // len(states) if noise else 1
    inputs = np.random.default_rng(0).normal(np.tile(states[:, sentinels], (copies, 1)), noise)
    fit = Regression(inputs, states, origins, True, noise, NOISY_LANDMARKS if noise else SWEEP_LANDMARKS)
    own = np.arange(len(states)) < sum(map(len, blocks))
    nuggets = np.where(own, NUGGET, COPY_NUGGET)
    if known is not None:
        nuggets = np.where(own & (origins[:, 0] == known), KNOWN_NUGGET, BYSTANDER * nuggets)
    # A snapshot whose other nodes stray far from its sentinels says less about them.
    centre, spread = fit.features.centre[:, 0], fit.features.spread[:, 0]
    stray = (states.var(axis=1)[fit.rows] + (states.mean(axis=1)[fit.rows] - centre) ** 2) / spread**2
    fit.weights = 1 / (copies * stray.clip(1) * (nuggets[fit.rows] + (noise / spread) ** 2))
    return fit
