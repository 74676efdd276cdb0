"""Edge probabilities from N sparse regressions that learn their prior from one another.

Row i reads  sides[i] = own[i] @ a_i + columns @ w_i + noise.  Most of w_i is zero, and the rest is normal
about +size or -size. Gibbs sweeps over the supports alternate with updates of all that the rows share
(stochastic EM), so nothing is set for the network at hand.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, softmax

from netlib.inference.gibbs import Prior, Rows, sweep

ROUNDS = 100
COLD = 15  # rounds for which the typical noise is held low; from a high start, EM takes edges for noise
BURN_IN = 40
REHEAT_EVERY, HEAT = 6, 10.0  # a chance fit melts at this multiple of the noise's variance; a true one stays
DOUBT = 0.03  # share of those hot sweeps in the result: it orders the sure edges by what they withstand
MOST_INPUTS = 100
VARIANCES = np.geomspace(1e-8, 3, 57)  # of the noise, for sides of size one


@dataclass(frozen=True)
class Regressions:
    """The rows' data, free of units. Each of the N nodes has P / N columns."""

    columns: np.ndarray  # (M, P)
    sides: np.ndarray  # (N, M)
    usable: np.ndarray  # (N, M) the experiments that enter each row
    own: np.ndarray  # (N, M, B) the terms that each row always has
    own_sizes: np.ndarray  # (B,) first guesses at their coefficients' sizes
    odds: np.ndarray  # (N, P) factors on the prior odds
    hints: np.ndarray  # (N, N) partial correlations in standard errors, or zeros
    caution: float = 1.0  # factor on the noise's variance, where its tails are heavier than normal


@dataclass(frozen=True)
class Start:
    """A solution that is already sparse and fits well."""

    weights: np.ndarray  # (N, P)
    own: np.ndarray  # (N, B)
    noise: np.ndarray  # (N,) variances


@dataclass(frozen=True)
class Posterior:
    chances: np.ndarray  # (N, N)
    weights: np.ndarray  # (N, P) means
    own: np.ndarray  # (N, B) means
    noise: np.ndarray  # (N,) variances


def infer(
    data: Regressions, rng: np.random.Generator, report: Callable[[int], object], start: Start | None = None
) -> Posterior:
    """Sample the posterior. `report` is told of each step towards `ROUNDS`."""
    chain, n_nodes = _Chain(data, rng), len(data.sides)
    if start is not None:
        chain.start_from(start)
    chances, own = np.zeros((n_nodes, n_nodes)), np.zeros((n_nodes, len(data.own_sizes)))
    weights, leanings = np.zeros(data.odds.shape), np.zeros(data.odds.shape)
    progress = done = kept = 0
    while progress < ROUNDS:
        before = chain.signs != 0
        if done % REHEAT_EVERY == 0:
            melted = chain.sweep(HEAT)[0]
            chain.sweep(np.sqrt(HEAT))
        chance, leaning = chain.sweep(1.0)
        own_now, weights_now = chain.learn(progress if start is None else ROUNDS)
        if progress >= BURN_IN:
            chance += DOUBT * (melted - chance)
            for total, part in (chances, chance), (leanings, leaning), (own, own_now), (weights, weights_now):
                total += part
            kept += 1
        settled = np.count_nonzero(before != (chain.signs != 0)) < 0.1 * before.sum() and n_nodes > 20
        step = min(3 if settled else 1, ROUNDS - progress)
        progress, done = progress + step, done + 1
        report(step)
    weights = np.where(weights != 0, weights, leanings * chain.size[chain.kinds])  # for edges never drawn
    return Posterior(np.minimum(chances / kept, 1), weights / kept, own / kept, chain.noise)


class _Chain:
    """The supports, each row's noise, and the prior that the rows share."""

    def __init__(self, data: Regressions, rng: np.random.Generator) -> None:
        self.data, self.rng = data, rng
        n_nodes, n_columns = data.odds.shape
        width = n_columns // n_nodes
        self.kinds = np.arange(n_columns) % width  # which of its node's variables a column is
        self.signs, self.moves = np.zeros((n_nodes, n_columns), np.int8), np.full(n_nodes, 50)
        self.noise = np.full(n_nodes, 0.1)
        self.own_mean, self.own_spread = np.zeros(len(data.own_sizes)), data.own_sizes**2
        self.size, self.spread = np.full(width, 0.2), np.full(width, 0.01 + 4 / n_nodes**3)
        self.noise_law, self.degree_law = (np.log(0.05**2), 1.0), (np.log(4), 0.6)
        self.appeal, self.mutual, self.gain = np.full((2, n_columns), 50 / width), 1.0, 0.0

    def start_from(self, start: Start) -> None:
        active = self.data.usable.any(axis=1)
        self.signs, self.noise = np.sign(start.weights).astype(np.int8), start.noise.clip(min=VARIANCES[0])
        self.noise_law = np.median(np.log(self.noise[active])), 1.0
        self.own_mean = start.own[active].mean(axis=0)
        self.own_spread = np.mean(start.own[active] ** 2, axis=0) + np.median(self.noise[active])
        if self.signs.any():
            self.size[:] = np.sqrt(np.mean(start.weights[self.signs != 0] ** 2) / 2)
            self.spread = self.size**2

    def sweep(self, heat: float) -> tuple[np.ndarray, np.ndarray]:
        data, n_columns = self.data, len(self.kinds)
        trust = data.usable / (heat * data.caution * self.noise[:, None])
        terms = data.own * np.sqrt(self.own_spread)
        trusted = terms.mT * trust[:, None]
        own = np.linalg.inv(np.linalg.cholesky(trusted @ terms + np.eye(terms.shape[2]))) @ trusted
        sides = data.sides - data.own @ self.own_mean
        rows = Rows(data.columns, trust, own, trust * sides - np.sum(own @ sides[..., None] * own, axis=1))
        degrees = np.log1p(np.arange(min(n_columns, MOST_INPUTS + 1)))
        degree = np.exp(_log_student(degrees, *self.degree_law) - degrees)
        slab = self.size[self.kinds], self.spread[self.kinds]
        prior = Prior(degree, *slab, self.appeal, data.odds, self.mutual, data.hints, self.gain)
        chances, leanings = np.zeros(data.hints.shape), np.zeros(data.odds.shape)
        sweep(rows, prior, self.signs, self.moves, self.rng, chances, leanings)
        return chances, leanings

    def learn(self, progress: int) -> tuple[np.ndarray, np.ndarray]:
        """Draw the noise and update the prior. Return the mean own coefficients and weights."""
        data, (n_nodes, _, n_own) = self.data, self.data.own.shape
        most = np.count_nonzero(self.signs, axis=1).max()
        inputs = np.argsort(self.signs == 0, axis=1, kind="stable")[:, :most]  # padded with absent ones
        signs, kinds = np.take_along_axis(self.signs, inputs, axis=1), self.kinds[inputs]
        terms = np.concatenate([data.own, data.columns.T[inputs].mT * signs[:, None]], axis=2)
        terms *= data.usable[..., None]
        mean = np.hstack([np.tile(self.own_mean, (n_nodes, 1)), self.size[kinds]])
        width = np.sqrt(np.hstack([np.tile(self.own_spread, (n_nodes, 1)), self.spread[kinds]]))
        misfit = data.sides * data.usable - (terms @ mean[..., None])[..., 0]
        # In the eigenvectors of each row's Gram matrix, every noise level costs one division.
        terms *= width[:, None]
        strengths, axes = np.linalg.eigh(terms.mT @ terms)
        strengths, pulls = strengths.clip(min=0), (misfit[:, None] @ terms @ axes)[:, 0]
        self._learn_noise(strengths, pulls, np.sum(misfit**2, axis=1), progress >= COLD)
        inverse = 1 / (strengths + self.noise[:, None])
        shift = (axes @ (pulls * inverse)[..., None])[..., 0] * width
        determined = axes * (strengths * inverse)[:, None] @ axes.mT  # how far data, not prior, fix each term
        self._learn_own(shift[:, :n_own], determined[:, :n_own, :n_own])
        members = np.where(signs != 0, kinds, -1)
        self._learn_slab(members, shift[:, n_own:], np.einsum("nii->ni", determined)[:, n_own:], progress)
        self._learn_wiring()
        weights = np.zeros(self.signs.shape)
        np.put_along_axis(weights, inputs, (mean + shift)[:, n_own:] * signs, axis=1)
        return (mean + shift)[:, :n_own], weights

    def _learn_noise(self, strengths: np.ndarray, pulls: np.ndarray, misfit: np.ndarray, free: bool) -> None:
        levels = VARIANCES * (VARIANCES[1] / VARIANCES[0]) ** self.rng.uniform(-0.5, 0.5)
        total, counts = strengths[..., None] + levels, self.data.usable.sum(axis=1)
        left = (misfit[:, None] - np.sum(pulls[..., None] ** 2 / total, axis=1)).clip(min=0)
        cost = left / levels + np.log(total / levels).sum(axis=1) + np.outer(counts, np.log(levels))
        odds = _log_student(np.log(levels), *self.noise_law) - cost / 2
        self.noise = levels[np.argmax(odds + self.rng.gumbel(size=odds.shape), axis=1)]
        if free:
            shares = softmax(odds[counts > 0], axis=1).sum(axis=0)
            self.noise_law = _refit_student(np.log(levels), shares, *self.noise_law, least=0.12)

    def _learn_own(self, shift: np.ndarray, determined: np.ndarray) -> None:
        """Half a Newton step for the mean, and half a step of MacKay's rule for the variances."""
        width, anchor = np.sqrt(self.own_spread), self.data.own_sizes**-2.0
        curvature = determined.sum(axis=0) / np.outer(width, width) + np.diag(anchor)
        slope = shift.sum(axis=0) / self.own_spread - self.own_mean * anchor
        self.own_mean = self.own_mean + np.linalg.solve(curvature, slope) / 2
        scatter = np.sum(shift**2, axis=0) + self.own_spread / 2 + 1e-7
        self.own_spread = width * np.sqrt(scatter / (np.einsum("nii->i", determined) + 0.5))

    def _learn_slab(
        self, members: np.ndarray, shift: np.ndarray, determined: np.ndarray, progress: int
    ) -> None:
        # Weights too small to measure would turn any pair into an edge.
        least = 4 * np.median(self.noise) / max(np.mean(np.sum(self.data.columns**2, axis=0)), 1)
        for kind, (size, spread) in enumerate(zip(self.size, self.spread, strict=True)):
            shifts, count = shift[members == kind], determined[members == kind].sum() + 2
            size = max(size + (shifts.sum() + 2 * (0.15 - size)) / count / 2, 1e-6)
            spread = np.sqrt(spread * (np.sum(shifts**2) + 0.08) / count)
            variation = np.clip(np.sqrt(spread) / size, 0.25, 0.4 if progress < 2 * COLD else 1.0)
            self.size[kind] = np.sqrt(max(size**2 + spread, least) / (1 + variation**2))
            self.spread[kind] = (variation * self.size[kind]) ** 2

    def _learn_wiring(self) -> None:
        """The numbers of inputs, the hubs and their signs, mutual edges, and what the hints are worth."""
        n_nodes, active = len(self.signs), self.data.usable.any(axis=1)
        degrees = np.log1p([3, *np.count_nonzero(self.signs[active], axis=1)])
        self.degree_law = _refit_student(degrees, np.ones(len(degrees)), *self.degree_law, least=0.08)
        outputs = np.stack([np.sum(self.signs > 0, axis=0), np.sum(self.signs < 0, axis=0)])
        shares = outputs.reshape(2, n_nodes, -1).sum(axis=1) + 1.0
        evenness = np.geomspace(0.4, 300, 16)  # of a Pólya urn: low where a few sources send most edges
        appeals = evenness[:, None, None] * (shares / shares.sum())[:, self.kinds]
        odds = np.sum(gammaln(appeals + outputs) - gammaln(appeals), axis=(1, 2))
        odds += gammaln(evenness * n_nodes) - gammaln(evenness * n_nodes + outputs.sum())
        self.appeal = appeals[np.argmax(odds + self.rng.gumbel(size=len(odds)))].copy()
        edges = np.sign(self.signs.reshape(n_nodes, n_nodes, -1).sum(axis=2))
        count, pairs = np.count_nonzero(edges), n_nodes * (n_nodes - 1)
        density = (count + 1) / (pairs + 2)
        mutual = np.count_nonzero(edges * edges.T) - 3 * np.sqrt(2 * count * density + 1)  # beyond chance
        mutual = max(mutual, count * density)
        with_reverse, without = (
            (mutual + density) / (count + 1),
            (count - mutual + density) / (pairs - count + 1),
        )
        self.mutual = float(max(with_reverse / (1 - with_reverse) * (1 - without) / without, 1))
        both = edges + edges.T
        self.gain = float(np.sum(both * self.data.hints) / (np.sum(both**2) + 1))


def _log_student(values: np.ndarray, centre: float, width: float) -> np.ndarray:
    """Student's t with three degrees of freedom, up to a constant: its tails let a few rows differ widely."""
    return -2 * np.log1p(((values - centre) / width) ** 2 / 3)


def _refit_student(
    values: np.ndarray, counts: np.ndarray, centre: float, width: float, least: float
) -> tuple[float, float]:
    """One EM step for that law's centre and width; few values keep it wide."""
    weights = counts * 4 / (3 + ((values - centre) / width) ** 2)
    centre = weights @ values / weights.sum()
    return centre, np.sqrt((weights @ (values - centre) ** 2 + 1) / counts.sum() + least**2)
