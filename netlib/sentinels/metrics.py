"""The split and the two measures of Masuda et al., sections 4.1 and 4.7."""

import numpy as np
from numpy.typing import ArrayLike


def held_out(n_rows: int, seed: int = 0, block: int | None = None) -> np.ndarray:
    """A mask of the fifth of the rows kept for testing: a random fifth, or the `block`-th one (0 to 4)."""
    rows, size = np.arange(n_rows), n_rows // 5
    if size == 0:
        raise ValueError(f"{n_rows} snapshots are too few to hold out a fifth. Give at least 5.")
    if block is None:
        return np.isin(rows, np.random.default_rng(seed).permutation(n_rows)[:size])
    if block not in range(5):
        raise ValueError(f"block={block!r} is no fifth of the sweep. Choose 0 (the lowest) to 4.")
    return np.isin(rows, round(block * (n_rows - size) / 4) + np.arange(size))


def nrmse(estimate: ArrayLike, truth: ArrayLike, rows: np.ndarray | slice = slice(None)) -> float:
    """The error on `rows`, in percent of the range of all of `truth` (Eqs. 31 and 32). Goes by position."""
    truth = np.asarray(truth)
    if not (span := np.ptp(truth)) > 0:
        raise ValueError("The true states are constant or hold NaN, so they have no range to measure by.")
    errors = (np.asarray(estimate)[rows] - truth[rows]).ravel(order="K")
    return float(100 * np.sqrt(errors @ errors / errors.size) / span)


def baseline_nrmse(readings: ArrayLike, truth: ArrayLike, rows: np.ndarray | slice = slice(None)) -> float:
    """The n-RMSE of giving every node the mean of the sentinels' readings (Eq. 33)."""
    return nrmse(np.mean(np.asarray(readings), axis=1, keepdims=True), truth, rows)
