"""The default network inference against a loop of HiGHS linear programs for plain L1."""

import time

import numpy as np

import netlib as nl
from benchmarks.l1 import SAMPLED_ROWS, highs_row
from netlib.inference.protocols import simulate
from netlib.inference.scoring import score


def compare(n_nodes: int, n_experiments: int) -> dict:
    data = simulate("linear", n_experiments, n_nodes=n_nodes)
    start = time.process_time()
    network = nl.NetworkInference().fit(data.responses, data.drives)
    middle = time.process_time()
    for row in np.linspace(0, n_nodes - 1, SAMPLED_ROWS).astype(int):
        highs_row(data.responses.to_numpy(), -data.drives[row].to_numpy())
    end = time.process_time()
    plain = nl.NetworkInference("l1").fit(data.responses, data.drives)
    ours, theirs = (score(fitted.scores_, data.links).aupr for fitted in (network, plain))
    return {
        "step": "Default inference, with probabilities",
        "input": f"linear, {n_nodes:,} units, {n_experiments} experiments",
        "peer": f"linprog (HiGHS) loop for plain L1, extrapolated from {SAMPLED_ROWS} rows",
        "peer_seconds": (end - middle) * n_nodes / SAMPLED_ROWS,
        "seconds": middle - start,
        "agreement": f"AUPR {ours:.3f} against {theirs:.3f}",
    }


def measure() -> list[dict]:
    warm_up = np.random.default_rng(0).random((2, 4))
    nl.NetworkInference().fit(warm_up, warm_up)
    highs_row(warm_up, warm_up[:, 0])
    return [compare(300, 60), compare(1000, 100)]
