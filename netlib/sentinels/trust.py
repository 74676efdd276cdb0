"""How far to trust a regression, from its cross-validated errors: intervals, and a novelty flag."""

import numpy as np
from scipy.spatial import KDTree

from netlib.sentinels.regression import Regression

NEIGHBOURS = 40
END = 0.2  # the share of a sweep that is held out to see how errors grow past an end


def half_widths(
    fit: Regression,
    groups: np.ndarray,
    sources: list[int],
    counted: np.ndarray,
    readings: np.ndarray,
    level: float,
    smooth: bool,
) -> np.ndarray:
    """Normalised conformal intervals, set on the cells `counted` of the blocks `sources`.

    The expected error grows with the distance to the training data, and follows the node's errors on similar
    snapshots. One factor then makes the intervals cover the share `level` of the cross-validated errors.
    """
    rows = fit.rows_of(sources)
    errors, places, groups = np.abs(fit.residuals(groups)[rows]), fit.features.place[rows], groups[rows]
    apart = _apart(places, groups)
    power, floor = 1.5 if smooth else 0.5, 0.05 * apart.mean() + 1e-9
    relative = errors / (fit.features.spread[rows] * (apart[:, None] + floor) ** power)
    blended = (relative + relative.mean(axis=1, keepdims=True)) / 2 + 1e-12
    for group in np.unique(groups):
        out = groups == group
        relative[out] /= _local_mean(places[~out], blended[~out], places[out])
    new = fit.describe(readings)
    size = new.spread * (KDTree(places).query(new.place)[0][:, None] + floor) ** power
    factor = np.quantile(relative[counted] if counted.any() else relative, level)
    return factor * size * _local_mean(places, blended, new.place)


def past_the_ends(fit: Regression, source: int, readings: np.ndarray, level: float) -> np.ndarray:
    """Further half-widths for readings beyond a sweep, from the errors of extrapolating to its own ends.

    Errors between training rows say nothing of these. The width grows in proportion to the overshoot.
    """
    rows, widths = fit.rows_of([source]), np.zeros((len(readings), fit.states.shape[1]))
    for direction in -1, 1:
        heights = direction * fit.features.centre[rows, 0]
        overshoot = (direction * readings.mean(axis=1) - heights.max()).clip(0)
        if overshoot.any() and np.ptp(heights):
            limit = min(np.quantile(heights, 1 - END), heights.max() - END**2 * np.ptp(heights))
            end = heights > limit
            held = (fit.origins[:, 0] == source) & np.isin(fit.origins[:, 1], fit.origins[rows[end], 1])
            errors = np.abs(fit.residuals(held)[rows[end]])
            slopes = errors.sum(axis=0) / (heights[end] - heights[~end].max()).sum()
            widths += overshoot[:, None] * (slopes + np.quantile(slopes, level))
    return widths


def far(
    fit: Regression, groups: np.ndarray, sources: list[int], readings: np.ndarray, share: float
) -> np.ndarray:
    """Whether each reading is farther from the training rows than that share of them is from other folds."""
    rows = fit.rows_of(sources)
    limit = np.quantile(_apart(fit.features.place[rows], groups[rows]), share)
    return KDTree(fit.features.place[rows]).query(fit.describe(readings).place)[0] > limit + 1e-9


def _apart(places: np.ndarray, groups: np.ndarray) -> np.ndarray:
    distances = np.empty(len(places))
    for group in np.unique(groups):
        distances[groups == group] = KDTree(places[groups != group]).query(places[groups == group])[0]
    return distances


def _local_mean(places: np.ndarray, values: np.ndarray, queries: np.ndarray) -> np.ndarray:
    nearest = KDTree(places).query(queries, range(1, min(NEIGHBOURS, len(places)) + 1))[1]
    return np.asarray(sum(values[column] for column in nearest.T)) / nearest.shape[1]
