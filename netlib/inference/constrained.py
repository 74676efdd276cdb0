"""The minimum-L1 rows under what the user already knows, stated in cvxpy."""

from collections.abc import Callable, Sequence
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.optimize import lsq_linear

from netlib.errors import listed

SOLVER_ACCURACY = 1e-7  # relative size below which an interior-point solver's coefficient is zero


def solve_constrained(
    design: np.ndarray,
    targets: np.ndarray,
    *,
    signs: np.ndarray | None = None,
    known: np.ndarray | None = None,
    excluded: np.ndarray | None = None,
    tolerance: float = 0.0,
    progress: Callable[[int], object] | None = None,
    names: Sequence[Any] | None = None,
) -> np.ndarray:
    """Like `solve_rows`, (M, P) and (M, R) give (R, P); `signs`, `known` and `excluded` are (R, P) too.

    A coefficient with sign 1 or -1 has that sign or is zero, an `excluded` one is zero, and a `known` one
    stays out of the norm. A row may miss its equations by `tolerance`, as a root mean square in the units of
    `targets`. Where the constraints allow no fit that close, the row is the sparsest of their best fits.
    `names` label the rows in errors.
    """
    if not 0 <= tolerance < np.inf:
        raise ValueError(f"The tolerance must be a finite number, zero or more, not {tolerance}.")
    shape = targets.shape[1], design.shape[1]
    signs, known, excluded = (np.broadcast_to(0 if a is None else a, shape) for a in (signs, known, excluded))
    if len(clashes := np.flatnonzero(np.logical_and(known, excluded).any(axis=1))):
        where = listed(names[row] if names is not None else row for row in clashes.tolist())
        raise ValueError(f"An edge into {where} is both known and excluded. Drop one of the two.")
    rows = np.zeros(shape)
    for i, target in enumerate(targets.T):
        allowed = excluded[i] == 0
        # The solver's tolerances are absolute, so the problem is put in units where everything is near 1.
        scale, size = np.abs(design[:, allowed]).max(initial=0), np.linalg.norm(target)
        if scale > 0 and size > 0:
            slack = tolerance * np.sqrt(len(target)) / size
            row = _solve(
                design[:, allowed] / scale, target / size, signs[i, allowed], known[i, allowed], slack
            )
            rows[i, allowed] = row * size / scale
        if progress:
            progress(1)
    return rows


def _solve(
    matrix: np.ndarray, side: np.ndarray, signs: np.ndarray, known: np.ndarray, slack: float
) -> np.ndarray:
    bounds = np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf)
    closest = matrix @ lsq_linear(matrix, side, bounds, method="bvls", tol=1e-13, max_iter=50 * len(signs)).x
    row = cp.Variable(len(signs), bounds=list(bounds))
    if np.linalg.norm(closest - side) + SOLVER_ACCURACY < slack:
        fit = cp.norm2(matrix @ row - side) <= slack
    else:
        fit = matrix @ row == closest  # all best fits share their fitted values
    problem = cp.Problem(cp.Minimize(cp.norm1(cp.multiply(known == 0, row))), [fit])
    problem.solve(solver=cp.HIGHS if problem.is_qp() else cp.CLARABEL)
    if row.value is None:
        raise ValueError(f"The constrained problem is {problem.status}. Raise the tolerance.")
    values = np.clip(row.value, *bounds)
    return np.where(np.abs(values) > SOLVER_ACCURACY * max(np.abs(values).max(), 1), values, 0.0)
