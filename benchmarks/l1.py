"""All rows of the minimum-L1 problem against a loop of HiGHS linear programs, on the same responses."""

import time

import numpy as np
from scipy.optimize import linprog

from netlib.inference.l1 import solve_rows
from netlib.inference.protocols import simulate

SAMPLED_ROWS = 40  # the loop solves this many, evenly spaced, and its time is scaled up to all rows


def highs_row(design: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The row as the difference of two non-negative vectors. Presolve only slows these dense problems."""
    both = np.hstack([design, -design])
    solution = linprog(np.ones(both.shape[1]), A_eq=both, b_eq=target, options={"presolve": False})
    return np.subtract(*np.split(solution.x, 2))


def compare(system: str, n_nodes: int, n_experiments: int) -> dict:
    data = simulate(system, n_experiments, n_nodes=n_nodes)
    design, targets = data.responses.to_numpy(), -data.drives.to_numpy()
    sampled = np.linspace(0, n_nodes - 1, SAMPLED_ROWS).astype(int)
    start = time.process_time()
    ours = solve_rows(design, targets)
    middle = time.process_time()
    theirs = np.array([highs_row(design, targets[:, row]) for row in sampled])
    end = time.process_time()
    return {
        "step": "L1 solution of all rows",
        "input": f"{system}, {n_nodes:,} units, {n_experiments} experiments",
        "peer": f"linprog (HiGHS) loop, extrapolated from {SAMPLED_ROWS} rows",
        "peer_seconds": (end - middle) * n_nodes / SAMPLED_ROWS,
        "seconds": middle - start,
        "agreement": f"coefficients differ by at most {np.abs(ours[sampled] - theirs).max():.0e}",
    }


def measure() -> list[dict]:
    warm_up = np.random.default_rng(0).random((2, 4))
    solve_rows(warm_up, warm_up)
    highs_row(warm_up, warm_up[:, 0])
    cases = ("linear", 200, 60), ("linear", 500, 80), ("linear", 1000, 100), ("goodwin", 200, 47)
    return [compare(*case) for case in cases]
