"""The paper's selectors and ridge decoder against the usual few lines of numpy, SciPy and scikit-learn."""

import time

import numpy as np
from scipy.linalg import qr
from sklearn.linear_model import Ridge

import netlib as nl
from netlib.dynamics.catalogue import TRANSFERABLE


def by_qr(states: np.ndarray, count: int) -> list[int]:
    return qr(np.linalg.svd(states, full_matrices=False)[2][:count], pivoting=True)[2][:count].tolist()


def by_correlation(states: np.ndarray, count: int) -> list[int]:
    correlation, chosen = np.abs(np.corrcoef(states.T)), [int(states.var(axis=0).argmax())]
    while len(chosen) < count:
        chosen.append(int(correlation[chosen].max(axis=0).argmin()))
    return chosen


def compare(network: str, selector: str, choose, peer: str) -> dict:
    pool = nl.library(nl.load_network(network, seed=11), TRANSFERABLE)
    start = time.process_time()
    model = nl.SentinelModel(selector=selector, decoder="ridge").fit(pool)
    middle = time.process_time()
    states = np.concatenate([(x - x.min()) / np.ptp(x) for x in map(np.asarray, pool.values())])
    chosen = sorted(choose(states, len(model.sentinels_)))
    weights = Ridge(model.alpha, fit_intercept=False).fit(states[:, chosen], states).coef_.T
    end = time.process_time()
    shared, gap = len(set(chosen) & set(model.sentinels_)), np.abs(weights - model.decoder_.weights).max()
    return {
        "step": f"Fit with {selector} and ridge, C11 pool",
        "input": network,
        "peer": f"{peer}, then scikit-learn's Ridge",
        "peer_seconds": end - middle,
        "seconds": middle - start,
        "agreement": f"{shared} of {len(chosen)} sentinels the same; weights differ by at most {gap:.0e}",
    }


def measure() -> list[dict]:
    peers = ("qr", by_qr, "SVD and pivoted QR"), ("mincorr", by_correlation, "numpy.corrcoef")
    compare("karate", *peers[0])
    return [compare(network, *peer) for network in ("clustered_500", "scale_free_10000") for peer in peers]
