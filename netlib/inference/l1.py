"""The exact minimum-L1 solution of many linear systems that share one matrix (basis pursuit).

The dual of  min |x|_1 with A x = b  is  max b.y with |A'y| <= 1.  The solver walks y uphill inside that
polytope, along the part of b that the faces it touches cannot explain, and lets go of a face whose
coefficient would change sign (the step of Lawson and Hanson's non-negative least squares). The residual
shrinks at every step, so the walk ends, and it ends on the exact optimum. A column in the span of those in
use is orthogonal to the residual and never enters, which is why collinear columns need no special case.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

ROUNDING = 1e-12  # relative size below which a residual, a slope or a coefficient is rounding error
BLOCK = 64  # rows solved between two reports of progress

# Reordered sums let the loops use SIMD; infinities keep their meaning.
compiled = njit(cache=True, fastmath={"reassoc", "contract", "nsz", "arcp"}, error_model="numpy")


def solve_rows(
    design: np.ndarray,
    targets: np.ndarray,
    free: np.ndarray | None = None,
    progress: Callable[[int], object] | None = None,
) -> np.ndarray:
    """Solve ``design @ x = target`` for each column of ``targets``: (M, P) and (M, R) give (R, P).

    Each row is the least-squares solution of smallest L1 norm: basis pursuit while the equations can be
    met, plain least squares once they determine x. ``free`` is an (R, P) mask of the coefficients that the
    norm leaves out. ``progress`` is called with the number of rows just finished.
    """
    design, targets = np.asarray(design, dtype=float), np.asarray(targets, dtype=float)
    if design.ndim != 2 or targets.ndim != 2 or len(design) != len(targets):
        raise ValueError(
            f"design {design.shape} and targets {targets.shape} must be tables with one row per experiment."
        )
    if not (np.isfinite(design).all() and np.isfinite(targets).all()):
        raise ValueError("design and targets must be finite: drop the experiments that hold NaN or inf.")
    report = progress or (lambda count: None)
    rows = np.zeros((targets.shape[1], design.shape[1]))
    if free is not None:
        for row, target, mask in zip(rows, targets.T, np.asarray(free, dtype=bool), strict=True):
            row[:] = _solve_with_free(design, target, mask)
            report(1)
        return _without_rounding(rows)
    # Orthonormal equations have the same solutions, with repeated experiments merged and no bad scaling.
    left, singular, equations = _nonzero_svd(design)
    sides = np.ascontiguousarray(targets.T @ left / singular)
    for start in range(0, len(rows), BLOCK):
        block = slice(start, start + BLOCK)
        if len(equations) in (0, design.shape[1]):
            rows[block] = sides[block] @ equations
        else:
            for row, side in zip(rows[block], sides[block], strict=True):
                _pursue(equations, side, row)
        report(len(rows[block]))
    return _without_rounding(rows)


def _without_rounding(rows: np.ndarray) -> np.ndarray:
    """Rounding errors become exact zeros, so that absent links tie in a ranking."""
    rows[np.abs(rows) < ROUNDING * np.abs(rows).max(axis=1, keepdims=True, initial=0)] = 0
    return rows


def _nonzero_svd(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    left, singular, right = np.linalg.svd(matrix, full_matrices=False)
    kept = singular > singular.max(initial=0) * max(matrix.shape) * np.finfo(float).eps
    return left[:, kept], singular[kept], np.ascontiguousarray(right[kept])


def _solve_with_free(design: np.ndarray, target: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Solve for the penalised coefficients in the directions that the free ones cannot reach."""
    left, singular, right = _nonzero_svd(design)
    side = target @ left / singular
    directions, strength, _ = np.linalg.svd(right[:, free])
    unreached = directions[:, np.count_nonzero(strength > ROUNDING) :].T
    row = np.zeros(len(free))
    row[~free] = solve_rows(unreached @ right[:, ~free], (unreached @ side)[:, None])[0]
    row[free] = np.linalg.lstsq(right[:, free], side - right @ row, rcond=ROUNDING)[0]
    return row


@compiled
def _pursue(equations: np.ndarray, side: np.ndarray, row: np.ndarray) -> None:
    """Write the minimum-L1 solution of ``equations @ row = side`` into ``row``."""
    size, unknowns = equations.shape
    # The signed columns in use are basis.T @ triangle.T, and side is basis.T @ rotated.
    basis, triangle, rotated = np.zeros((size, size)), np.zeros((size, size)), np.zeros(size)
    used, signs = np.zeros(size, np.int64), np.zeros(size)
    weights, trial, residual, column = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    height, slope, nearness = np.zeros(unknowns), np.zeros(unknowns), np.zeros(unknowns)  # A'y and A'r
    for i in range(size):
        basis[i, i], rotated[i] = 1.0, side[i]
    floor, count = ROUNDING * np.sqrt(np.dot(side, side)), 0
    for _ in range(200 * size):
        misfit = np.sqrt(np.dot(rotated[count:], rotated[count:]))
        if misfit <= floor:
            for i in range(count):
                row[used[i]] = signs[i] * weights[i]
            return
        np.dot(rotated[count:], basis[count:], residual)
        np.dot(residual, equations, slope)
        for j in range(unknowns):  # the inverse of the step at which y meets each face
            gap = max(1.0 - (height[j] if slope[j] > 0 else -height[j]), 1e-30)
            nearness[j] = abs(slope[j]) / gap if abs(slope[j]) > ROUNDING * misfit else 0.0
        entering, nearest = 0, 0.0
        for j in range(unknowns):
            if nearness[j] > nearest:
                entering, nearest = j, nearness[j]
        step = 1 / nearest
        for j in range(unknowns):
            height[j] += step * slope[j]
        used[count], signs[count], weights[count] = entering, 1.0 if slope[entering] > 0 else -1.0, 0.0
        for i in range(size):
            column[i] = signs[count] * equations[i, entering]
        _append(basis, triangle, rotated, column, count)
        count += 1
        while True:
            for i in range(count):
                trial[i] = rotated[i]
            for i in range(count - 1, -1, -1):
                value = trial[i] = trial[i] / triangle[i, i]
                for j in range(i):
                    trial[j] -= value * triangle[i, j]
            leaving, share = -1, 1.0
            for i in range(count):
                if trial[i] < 0 and weights[i] < share * (weights[i] - trial[i]):
                    leaving, share = i, weights[i] / (weights[i] - trial[i])
            for i in range(count):
                weights[i] = max(weights[i] + share * (trial[i] - weights[i]), 0.0)
            if leaving < 0:
                break
            count -= 1
            for i in range(leaving, count):
                used[i], signs[i], weights[i] = used[i + 1], signs[i + 1], weights[i + 1]
            _remove(basis, triangle, rotated, leaving, count)
    raise ValueError("The L1 solver did not finish: rescale the responses to comparable sizes.")


@compiled
def _append(
    basis: np.ndarray, triangle: np.ndarray, rotated: np.ndarray, column: np.ndarray, count: int
) -> None:
    """Add a column to the QR factors by one Householder reflection of the unused directions."""
    size, new = len(basis), triangle[count]
    np.dot(basis, column, new)
    mirror = new[count:]
    length = np.copysign(np.sqrt(np.dot(mirror, mirror)), mirror[0])
    mirror[0] += length
    image, along, scale = np.dot(mirror, basis[count:]), np.dot(mirror, rotated[count:]), length * mirror[0]
    for i in range(count, size):
        factor = new[i] / scale
        rotated[i] -= factor * along
        for j in range(size):
            basis[i, j] -= factor * image[j]
    new[count] = -length


@compiled
def _remove(basis: np.ndarray, triangle: np.ndarray, rotated: np.ndarray, leaving: int, count: int) -> None:
    """Take a column out of the QR factors by Givens rotations; ``count`` columns remain."""
    for i in range(leaving, count):
        source, target = triangle[i + 1], triangle[i]
        for j in range(i + 2):
            target[j] = source[j]
    for i in range(leaving, count):
        length = np.sqrt(triangle[i, i] ** 2 + triangle[i, i + 1] ** 2)
        cos, sin = triangle[i, i] / length, triangle[i, i + 1] / length
        for j in range(i, count):
            a, b = triangle[j, i], triangle[j, i + 1]
            triangle[j, i], triangle[j, i + 1] = cos * a + sin * b, cos * b - sin * a
        upper, lower = basis[i], basis[i + 1]
        for j in range(len(basis)):
            upper[j], lower[j] = cos * upper[j] + sin * lower[j], cos * lower[j] - sin * upper[j]
        a, b = rotated[i], rotated[i + 1]
        rotated[i], rotated[i + 1] = cos * a + sin * b, cos * b - sin * a
