"""What a block of snapshots says of itself: its missing cells, its noise, and the curve that it may trace."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from netlib.sentinels.calibration import Affine

N_FOLDS = 5
FILL_RANK, FILL_ROUNDS = 20, 30
CURVATURE = 0.007  # scatter about a sweep's chords that needs no noise to explain it
DRIFT = 4  # how fast a sweep may leave its chord, with the distance from its nearest snapshot
FEWEST_ROWS = 6  # fewer snapshots cannot show that they are smooth


def fill_gaps(block: np.ndarray) -> np.ndarray:
    """Complete the NaN cells by iterated, shrunken PCA. An empty column takes its rows' means."""
    gaps = np.isnan(block)
    if not gaps.any():
        return block
    block = np.where(gaps.all(axis=0), np.nanmean(block, axis=1, keepdims=True), block)
    gaps, centre, scale = np.isnan(block), np.nanmean(block, axis=0), np.nanstd(block, axis=0)
    filled = np.where(gaps, 0, (block - centre) / np.where(scale > 0, scale, 1))
    rank = max(1, min(FILL_RANK, min(block.shape) // 2))
    axes = randomized_svd(filled, rank, random_state=0)[2]
    # Factors join by degrees, or a column that is mostly gaps would get its own, and keep its first guess.
    for used in np.geomspace(1, rank, FILL_ROUNDS).round().astype(int):
        centred = filled - (mean := filled.mean(axis=0))
        basis = np.linalg.qr(centred @ axes.T)[0]  # one step of subspace iteration a round is enough
        rotation, values, axes = np.linalg.svd(basis.T @ centred, full_matrices=False)
        noise = ((centred**2).sum() - values @ values) / max(1, min(block.shape) - rank)
        shrunk = (values - noise / values.clip(1e-12)).clip(0) * (np.arange(rank) < used)
        filled = np.where(gaps, mean + (basis @ rotation * shrunk) @ axes, filled)
    return np.where(gaps, (centre + scale * filled).clip(np.nanmin(block), np.nanmax(block)), block)


def _bends(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With rows in the order of their means: how far each is off its neighbours' chord, and that chord."""
    block = block[np.lexsort([*block.T[:8], block.mean(axis=1)])]
    level = block.mean(axis=1, keepdims=True)
    share = (level[1:-1] - level[:-2]) / (level[2:] - level[:-2]).clip(1e-12)
    chord = block[2:] - block[:-2]
    return (block[1:-1] - block[:-2] - share * chord) / np.sqrt(1 + share**2 + (1 - share) ** 2), chord


def is_curve(block: np.ndarray) -> bool:
    """Whether snapshots in [0, 1] trace one smooth curve, as a sweep does and measurements do not."""
    bends, chords = map(np.abs, _bends(block[:, :: 1 + block.shape[1] // 200]))
    moving = np.maximum(bends, chords) > 1e-5
    smooth = moving.any() and np.mean(bends[moving] < 0.06 * chords[moving]) > 0.25  # noise gives 0.05
    return bool(len(block) >= FEWEST_ROWS and smooth)


def noise_level(readings: np.ndarray) -> float:
    """The standard deviation of the scatter about a curve. A median ignores the jumps of bistable systems."""
    rows, columns = readings.shape
    if rows < FEWEST_ROWS or columns < 2:
        return 0.0
    # Sorting by the mean hides the noise along one of the columns' directions.
    return float(np.median(np.abs(_bends(readings)[0])) / 0.6745 * np.sqrt(columns / (columns - 1)))


def _at_levels(curve: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """The points of a sweep whose columns have these means."""
    curve = curve[curve.mean(axis=1).argsort()]
    return np.column_stack([np.interp(levels, curve.mean(axis=1), column) for column in curve.T])


def onto_curve(curve: np.ndarray, readings: np.ndarray) -> np.ndarray:
    """Draw readings that scatter towards a sweep, but less so in its gaps and past its ends."""
    levels = readings.mean(axis=1)
    offset = _at_levels(curve, levels) - readings
    offset -= offset.mean(axis=1, keepdims=True)
    scatter, gap = (offset**2).mean(axis=1), np.abs(levels[:, None] - curve.mean(axis=1)).min(axis=1)
    return readings + offset * (scatter / (scatter + CURVATURE**2 + (DRIFT * gap) ** 2))[:, None]


def align(curve: np.ndarray, readings: np.ndarray, scale: Affine) -> tuple[float, Affine]:
    """Iterate to the units in which a sweep passes closest to the readings; give the misfit and units."""
    best = np.inf, scale
    if len(readings) < FEWEST_ROWS or curve.shape[1] < 2:  # any curve fits so little
        return best
    for _ in range(8):
        along = _at_levels(curve, (readings.mean(axis=1) - scale.offset) / scale.gain)
        distances = np.sqrt(np.mean((scale(along) - readings) ** 2, axis=1))
        misfit, outlying = np.quantile(distances, (0.75, 0.9))
        if misfit < best[0] - 1e-9:
            best = float(misfit), scale
        close = distances <= outlying + 1e-9
        design = np.column_stack([along[close].ravel(), np.ones(along[close].size)])
        scale = Affine(*np.linalg.lstsq(design, readings[close].ravel())[0].tolist())
        if scale.gain < 0.1:
            break
    return best


def folds(block: np.ndarray, curve: bool) -> np.ndarray:
    """Each row's fold: interleaved along a curve, else in blocks, as neighbours in time are alike."""
    if curve:
        return block.mean(axis=1).argsort(kind="stable").argsort() % N_FOLDS
    return np.arange(len(block)) * min(N_FOLDS, len(block)) // len(block)


def calm_weights(block: np.ndarray) -> np.ndarray:
    """Row weights of mean one that keep extreme snapshots, such as epidemic peaks, from ruling a fit."""
    distance = ((block - block.mean(axis=0)) ** 2).mean(axis=1).clip(1e-12)
    weights = (distance / distance.mean() + 0.3) ** -0.5
    return weights / weights.mean()
