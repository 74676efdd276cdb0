"""The coefficients of the two embedded methods that the integrator steps with."""

from typing import NamedTuple

import numpy as np


class Tableau(NamedTuple):
    """Stage i solves `(I / (gamma h) - J) u_i = f(y + point[i] @ u) + carry[i] @ u / h`.

    The last row of `point` gives the new state. The error estimate `error @ u` goes as h to the `order`.
    """

    gamma: float
    point: np.ndarray
    carry: np.ndarray
    error: np.ndarray
    order: int


def _tableau(alpha: list[list[float]], gammas: np.ndarray, embedded: list[float], order: int) -> Tableau:
    """In the variables of Hairer and Wanner (Solving ODEs II, IV.7), no stage multiplies by the Jacobian."""
    inverse, rows = np.tril(np.linalg.inv(gammas)), _padded(alpha, len(embedded))
    return Tableau(
        gammas[0, 0], rows @ inverse, np.tril(-inverse, -1), (rows[-1] - embedded) @ inverse, order
    )


def _padded(rows: list[list[float]], width: int) -> np.ndarray:
    return np.array([row + [0.0] * (width - len(row)) for row in rows])


_G = 0.435866521508459
_LAST = [0.24212380706095346, -1.2232505839045147]

# Rang and Angermann, BIT 45:761 (2005). A W-method: it keeps its third order with any J.
ROS34PW2 = _tableau(
    [[], [2 * _G], [0.84457060015369423, -0.11299064236484185], [0, 0, 1], [*_LAST, 1.5452602553351020, _G]],
    _padded(
        [
            [_G],
            [-2 * _G, _G],
            [-0.90338057013044082, 0.054180672388095326, _G],
            [*_LAST, 0.54526025533510214, _G],
        ],
        4,
    ),
    [0.37810903145369372, -0.096042292212423178, 0.5, _G / 2],
    order=3,
)

# Cash and Karp, ACM Trans. Math. Softw. 16:201 (1990). Explicit, of fifth order: J is zero.
CASH_KARP = _tableau(
    [
        [],
        [1 / 5],
        [3 / 40, 9 / 40],
        [3 / 10, -9 / 10, 6 / 5],
        [-11 / 54, 5 / 2, -70 / 27, 35 / 27],
        [1631 / 55296, 175 / 512, 575 / 13824, 44275 / 110592, 253 / 4096],
        [37 / 378, 0, 250 / 621, 125 / 594, 0, 512 / 1771],
    ],
    np.eye(6),
    [2825 / 27648, 0, 18575 / 48384, 13525 / 55296, 277 / 14336, 1 / 4],
    order=5,
)
