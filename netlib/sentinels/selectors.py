"""The three ways to choose sentinels in Masuda et al., section 4.1.3. Each returns column positions."""

import numpy as np
from scipy.linalg import qr

from netlib.sentinels.pool import Pool

CONSTANT = 1e-9  # a node whose spread is below this share of the range has no correlation to speak of
PAPER_DRAW = 2026  # added to the seed, so that seed 0 draws the authors' random sentinels


def min_correlation(pool: Pool, count: int, seed: int) -> np.ndarray:
    """Start from the most variable node; add the one least correlated with those chosen so far."""
    spread = np.sqrt(pool.variances())
    chosen = [int(spread.argmax())]
    closest = np.where(spread > CONSTANT, 0.0, 2.0)  # constant nodes come last
    norms = np.maximum(spread, CONSTANT) * np.sqrt(pool.shape[0])
    while len(chosen) < count:
        latest = pool.columns(chosen[-1:])[:, 0]
        correlation = pool.project(latest - latest.mean()) / (norms * norms[chosen[-1]])
        closest = np.maximum(closest, np.abs(correlation))
        closest[chosen] = np.inf
        chosen.append(int(closest.argmin()))
    return np.sort(chosen)


def qr_pivots(pool: Pool, count: int, seed: int) -> np.ndarray:
    """The first pivots of a QR factorisation of the leading singular vectors."""
    singular_vectors = qr(pool.factors(count)[1].T, mode="economic")[0]
    return np.sort(qr(singular_vectors.T, mode="r", pivoting=True)[1][:count])


def random_nodes(pool: Pool, count: int, seed: int) -> np.ndarray:
    """A uniform draw without replacement."""
    return np.sort(np.random.default_rng(PAPER_DRAW + seed).choice(pool.shape[1], count, replace=False))


SELECTORS = {"mincorr": min_correlation, "qr": qr_pivots, "random": random_nodes}
