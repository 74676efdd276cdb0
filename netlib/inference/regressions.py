"""The default method: turn experiments into unit-free regressions, and their posterior into a Jacobian."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation

from netlib.inference.alignment import Design
from netlib.inference.l1 import solve_rows
from netlib.inference.posterior import MOST_INPUTS, ROUNDS, Regressions, Start, infer

Report = Callable[[float], object]
FEWEST = 10  # values from which a median and a spread can stand for the noise
FAINT = 0.002  # a weight that accounts for less of its drive is rounding or noise


def from_drives(
    design: Design,
    deviations: pd.DataFrame | None,
    odds: np.ndarray,
    rng: np.random.Generator,
    report: Report,
) -> tuple[np.ndarray, np.ndarray]:
    """The Jacobian and the edges' probabilities, by regressing each node's drives on all responses."""
    order = _canonical_order(design)
    slots = design.slots[order]
    states, units = _unit_free(np.where(slots >= 0, design.responses.to_numpy()[:, slots], 0))
    drives, rates = _unit_free(design.drives[:, order])
    linear, width = states.transpose(1, 0, 2), slots.shape[1]
    # The intercept takes the baseline's error; the bends take the unit's own nonlinearity.
    bends = np.concatenate(
        [np.ones_like(linear[..., :1]), np.tanh(5 * linear), np.tanh(1.7 * linear), np.abs(linear)], axis=2
    )
    data = Regressions(
        columns=states.reshape(len(states), -1),
        sides=-drives.T.copy(),
        usable=np.repeat(drives.T.any(axis=1, keepdims=True), len(drives), axis=1),
        own=np.concatenate([linear, bends], axis=2),
        own_sizes=np.repeat([1.0, 0.02], [width, bends.shape[2]]),
        odds=np.repeat(odds[np.ix_(order, order)], width, axis=1) * (slots.ravel() >= 0),
        hints=np.zeros(odds.shape) if deviations is None else _hints(deviations, slots),
    )
    result = infer(data, rng, report, _clean_solution(data, width))
    slopes = np.linalg.solve(linear.mT @ linear + 1e-3 * np.eye(width), linear.mT @ bends)
    weights = result.weights.reshape(len(slots), *slots.shape)
    weights[np.diag_indices(len(slots))] = (
        result.own[:, :width] + (slopes @ result.own[:, width:, None])[..., 0]
    )
    return _restored(design, order, slots, weights * rates[:, None, None] / units, result.chances)


def _clean_solution(data: Regressions, width: int) -> Start | None:
    """The paper's solution, if it leaves no doubt. From nothing, the sampler can miss weights of odd size."""
    (n_rows, n_columns), active = data.columns.shape, data.usable.any(axis=1)
    weights = solve_rows(data.columns, data.sides.T)
    spare, errors = n_rows - np.linalg.matrix_rank(data.columns), np.zeros(weights.shape)
    if spare:
        misfit = np.sum((data.sides - weights @ data.columns.T) ** 2, axis=1) / spare
        errors = np.sqrt(np.outer(misfit, np.sum(np.linalg.pinv(data.columns) ** 2, axis=1)))
    weights[np.abs(weights) < np.maximum(FAINT, 3 * errors)] = 0
    nodes = np.arange(len(weights))
    own = np.zeros((len(nodes), len(data.own_sizes)))
    own[:, :width] = weights.reshape(len(nodes), -1, width)[nodes, nodes]
    counts = np.count_nonzero(weights, axis=1)
    weights *= data.odds > 0
    misfits = data.sides - weights @ data.columns.T - (data.own @ own[..., None])[..., 0]
    noise = np.sum(misfits**2, axis=1) / np.maximum(n_rows - counts, 1)
    sparse = n_rows > n_columns or np.median(counts[active]) <= 0.75 * n_rows
    if sparse and counts.max() < MOST_INPUTS and np.median(noise[active]) < 0.01:
        return Start(weights, own, noise)
    return None


def from_targets(
    design: Design, odds: np.ndarray, rng: np.random.Generator, report: Report
) -> tuple[np.ndarray, np.ndarray]:
    """The same for one perturbed node an experiment, with -1 on the Jacobian's diagonal.

    A node that is not the target only follows its inputs, so its response is regressed on the others'.
    """
    order = _canonical_order(design)
    slots = design.leading_columns()[order, None]
    states, units = _unit_free(design.responses.to_numpy()[:, slots[:, 0]])
    hit, odds = design.drives[:, order] != 0, odds[np.ix_(order, order)]
    columns, usable = states / np.sqrt(len(states)), ~hit.T & states.T.any(axis=1, keepdims=True)
    intercept = np.ones((*usable.shape, 1))
    data = Regressions(
        columns, columns.T.copy(), usable, intercept, np.array([1e-2]), odds, np.zeros(odds.shape)
    )
    result, scales = infer(data, rng, lambda step: report(step / 2)), np.ones(odds.shape)
    scores, spread = _z_scores(states, hit)
    # If that linear fit leaves the small responses unexplained, they are noise and mislead as regressors.
    if len(states) >= FEWEST and np.median(result.noise * len(states) / spread**2) > 0.25:
        data, scales = _denoised(data, scores, spread, hit)
        result = infer(data, rng, lambda step: report(step / 2))
    else:
        report(ROUNDS / 2)
    weights = result.weights * scales * units[:, None] / units - np.eye(len(order))
    # A node that was never perturbed may well be the effect of what it seems to cause.
    reverse = result.chances.T * ~hit.any(axis=0) * np.where(hit.any(axis=0), 0.9, 0.5)[:, None]
    return _restored(design, order, slots, weights[..., None], result.chances * (1 - reverse))


def _denoised(
    data: Regressions, scores: np.ndarray, spread: np.ndarray, hit: np.ndarray
) -> tuple[Regressions, np.ndarray]:
    """Regress z-scores on significant z-scores. Also return the factors that undo this change of units."""
    typical = np.median(scores[hit])
    if -15 < typical < 0:  # levels with a floor close below them: the noise grows as their square root
        skew = 0.5 / np.maximum(-scores.min(axis=0), 1)
        scores, factor = _z_scores(2 / skew * (np.sqrt(1 + skew * scores) - 1), hit)
        spread = spread * factor
    knee = max(
        6, np.median(np.abs(scores[hit])) * 0.8
    )  # responses that dwarf the perturbations are not linear
    scores = knee * np.arcsinh(scores / knee)
    signal = scores * np.where(hit, 1, _significance(scores, 2.5))
    reach = np.where(hit.any(axis=0), np.abs(signal * hit).max(axis=0), np.linalg.norm(signal, axis=0)).clip(
        min=1
    )
    moved = _significance(scores, 3).T @ hit / hit.sum(axis=0).clip(min=1)  # by the source's own perturbation
    columns, sides = 3 * signal / reach, scores.T.copy() / (2 * knee)
    data = replace(data, columns=columns, sides=sides, odds=data.odds * (1 + 10 * moved), caution=1.25)
    return data, 6 * knee * spread[:, None] / (reach * spread)


def _z_scores(states: np.ndarray, hit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Responses in standard deviations of each node's quiet experiments, and those deviations."""
    others = np.ma.array(states, mask=hit)
    centre = np.ma.median(others, axis=0)
    spread = 1.4826 * np.ma.median(abs(others - centre), axis=0)
    for _ in range(2):
        quiet = np.ma.masked_where(abs(others - centre) > 3 * spread, others)
        centre, spread = quiet.mean(axis=0), quiet.std(axis=0)
    spread = np.maximum(spread.filled(1), 1e-3)
    return (states - centre.filled(0)) / spread, spread


def _significance(scores: np.ndarray, threshold: float) -> np.ndarray:
    return -np.expm1(-((scores / threshold) ** 4) / 2)


def _hints(deviations: pd.DataFrame, slots: np.ndarray) -> np.ndarray:
    """Partial correlations of the variable that shows them best; zeros for units sampled apart."""
    n_nodes, distinct = len(slots), ~np.eye(len(slots), dtype=bool)
    best = np.zeros((n_nodes, n_nodes))
    spread = deviations.groupby(level=0, dropna=False).transform("std")
    values = (deviations / spread[spread > 0]).fillna(0).to_numpy()
    freedom = len(values) - deviations.index.get_level_values(0).nunique()
    if min(n_nodes, freedom) < FEWEST:
        return best
    for columns in slots.T:
        samples = _unit_free(values[:, columns] * (columns >= 0))[0]
        correlations = samples.T @ samples / len(samples)
        # For units sampled apart this is chi-squared over its degrees of freedom; allow five deviations.
        if freedom * np.mean(correlations[distinct] ** 2) < 1 + 10 / np.sqrt(distinct.sum()):
            continue
        precision = np.linalg.inv(correlations + 0.3 * np.eye(n_nodes))
        partial = -precision / np.sqrt(np.outer(np.diag(precision), np.diag(precision)))
        error = max(median_abs_deviation(partial[distinct], scale="normal"), 0.3 / np.sqrt(freedom))
        best = max(best, distinct * (partial - np.median(partial[distinct])) / error, key=np.linalg.norm)
    return best


def _unit_free(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Columns over their root mean squares, and those. Rounding makes the digits equal in any unit."""
    units = np.sqrt(np.mean(values**2, axis=0))
    units[units == 0] = 1
    return np.ascontiguousarray((values / units).astype(np.float32), dtype=float), units


def _canonical_order(design: Design) -> np.ndarray:
    """An order of the nodes that depends on neither their names, their positions nor their units."""
    peaks = np.sum(_unit_free(design.responses.to_numpy())[0] ** 4, axis=0)
    return np.argsort(np.bincount(design.owners, peaks), kind="stable")


def _restored(
    design: Design, order: np.ndarray, slots: np.ndarray, weights: np.ndarray, chances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (N, N, variables) and probabilities, back in the order of the caller's table."""
    jacobian, back = np.zeros((len(order), len(design.owners))), np.argsort(order)
    jacobian[:, slots[slots >= 0]] = weights[back][:, slots >= 0]
    return jacobian, chances[np.ix_(back, back)]
