"""The fast row solver and the constrained one, against linear programs and exact recovery."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from netlib.inference.constrained import solve_constrained
from netlib.inference.l1 import solve_rows


def highs(design, target, cost=None):
    """The minimum-L1 least-squares solution."""
    cost = np.ones(design.shape[1]) if cost is None else cost
    fitted = design @ np.linalg.lstsq(design, target)[0]
    parts = linprog(np.tile(cost, 2), A_eq=np.hstack([design, -design]), b_eq=fitted).x
    return np.subtract(*np.split(parts, 2))


def assert_optimal(design, targets):
    for row, target in zip(solve_rows(design, targets), targets.T, strict=True):
        expected = highs(design, target)
        np.testing.assert_allclose(design @ row, design @ expected, atol=1e-7)
        assert np.abs(row).sum() == pytest.approx(np.abs(expected).sum(), rel=1e-7, abs=1e-9)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def sparse_problem(rng):
    design, truth = rng.normal(size=(20, 40)), np.zeros((1, 40))
    truth[0, :3] = 2, -1, 0.5
    return design, design @ truth.T, truth


def test_rows_equal_cvxpy(rng):
    design, targets = rng.normal(size=(30, 90)), rng.normal(size=(30, 4))
    rows = cp.Variable((90, 4))
    cp.Problem(cp.Minimize(cp.sum(cp.abs(rows))), [design @ rows == targets]).solve(solver=cp.HIGHS)
    np.testing.assert_allclose(solve_rows(design, targets), rows.value.T, atol=1e-9)


@pytest.mark.parametrize("unit", [1e-100, 1e-9, 1.0, 1e12])
def test_a_sparse_row_is_recovered_with_exact_zeros_in_any_units(sparse_problem, unit):
    design, targets, truth = sparse_problem
    np.testing.assert_allclose(solve_rows(design * unit, targets) * unit, truth, rtol=1e-10)
    np.testing.assert_allclose(solve_rows(design, targets * unit) / unit, truth, rtol=1e-10)


@pytest.mark.parametrize("n_experiments", [12, 30])
def test_least_squares_once_the_experiments_suffice(rng, n_experiments):
    design, targets = rng.normal(size=(n_experiments, 12)), rng.normal(size=(n_experiments, 5))
    np.testing.assert_allclose(solve_rows(design, targets), np.linalg.lstsq(design, targets)[0].T, atol=1e-10)


@pytest.mark.parametrize("shape", [(12, 30), (40, 16)])
def test_repeated_experiments_and_collinear_or_constant_columns(rng, shape):
    design = rng.normal(size=shape)
    design[:, 1], design[:, 2], design[:, 3] = design[:, 0], -2 * design[:, 4], design[:, 5] + design[:, 6]
    design[:, 7], design[:, 8] = 0, 3
    design[-3:] = design[:3]
    assert_optimal(design, rng.normal(size=(shape[0], 8)))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(1, 14), st.integers(1, 30), st.integers(0, 2**32 - 1), st.sampled_from([-1, 0]))
def test_small_integer_problems_full_of_ties(n_experiments, n_unknowns, seed, lowest):
    rng = np.random.default_rng(seed)
    design = rng.integers(lowest, 2, (n_experiments, n_unknowns)).astype(float)
    assert_optimal(design, rng.integers(-1, 2, (n_experiments, 2)).astype(float))


def test_free_coefficients_stay_out_of_the_norm(rng):
    design, targets = rng.normal(size=(15, 40)), rng.normal(size=(15, 5))
    free = rng.random((5, 40)) < 0.1
    for row, target, mask in zip(solve_rows(design, targets, free), targets.T, free, strict=True):
        np.testing.assert_allclose(row, highs(design, target, 1.0 - mask), atol=1e-8)


def test_free_coefficients_that_explain_everything_leave_the_rest_at_zero(sparse_problem):
    design, targets, truth = sparse_problem
    np.testing.assert_allclose(solve_rows(design, targets, truth != 0), truth, rtol=1e-10)


def test_progress_counts_every_row(rng):
    counts = []
    solve_rows(rng.normal(size=(3, 6)), rng.normal(size=(3, 150)), progress=counts.append)
    assert sum(counts) == 150 and len(counts) > 1


def test_bad_tables_are_refused():
    with pytest.raises(ValueError, match="one row per experiment"):
        solve_rows(np.ones((3, 4)), np.ones((2, 4)))
    with pytest.raises(ValueError, match="finite"):
        solve_rows(np.full((3, 4), np.nan), np.ones((3, 4)))


@pytest.mark.parametrize("shape", [(10, 25), (25, 10)])
def test_no_constraint_gives_the_fast_solvers_rows(rng, shape):
    design, targets = 1e-6 * rng.normal(size=shape), rng.normal(size=(shape[0], 3))
    np.testing.assert_allclose(solve_constrained(design, targets), solve_rows(design, targets), rtol=1e-6)


def test_known_and_excluded_edges(rng):
    design, targets = rng.normal(size=(10, 25)), rng.normal(size=(10, 1))
    known, excluded = np.arange(25)[None] < 2, np.arange(25)[None] >= 20
    rows = solve_constrained(design, targets, known=known, excluded=excluded)
    np.testing.assert_allclose(rows[:, :20], solve_rows(design[:, :20], targets, known[:, :20]), atol=1e-7)
    assert not rows[excluded].any()
    with pytest.raises(ValueError, match="'lexA' is both known and excluded"):
        solve_constrained(design, targets, known=known, excluded=known, names=["lexA"])


def test_signs_hold_even_where_they_forbid_an_exact_fit():
    rows = solve_constrained(np.eye(3), np.array([[1.0], [2.0], [-3.0]]), signs=np.array([[1, -1, 0]]))
    np.testing.assert_allclose(rows, [[1, 0, -3]], atol=1e-8)


def test_a_tolerance_soft_thresholds_an_orthonormal_design():
    # Thresholding at 0.5 leaves the residual (0.5, 0.5, 0.1, 0), whose root mean square is the tolerance.
    rows = solve_constrained(np.eye(4), np.array([[3], [-2], [0.1], [0]]), tolerance=np.sqrt(0.51 / 4))
    np.testing.assert_allclose(rows, [[2.5, -1.5, 0, 0]], atol=1e-3)
    assert np.count_nonzero(rows) == 2
