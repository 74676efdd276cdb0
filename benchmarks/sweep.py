"""The equilibrium sweep against the fastest of SciPy's RK23, RK45 and LSODA on the paper's equations."""

import time

import networkx as nx
import numpy as np
from scipy.integrate import solve_ivp

import netlib as nl
from tests.paper_equations import INTEGRATED, paper_system, scipy_sweep

SAMPLE = slice(2, None, 9)  # SciPy solves 6 of the 51 values, evenly spread, and its time is scaled up
GRAPHS = {
    "scale-free, 1,000 nodes": lambda: nx.barabasi_albert_graph(1000, 2, seed=11),
    "random, 1,000 nodes": lambda: nl.load_network("random_1000", seed=11),
    "lattice, 1,024 nodes": lambda: nx.grid_2d_graph(32, 32),
    "dense, 300 nodes": lambda: nx.gnp_random_graph(300, 0.3, seed=11),
}


def scipy_seconds(graph: nx.Graph, name: str, states, method: str, patience: float) -> float:
    """The time for all 51 values, or infinity once the method is sure to take longer than `patience`."""
    rhs, initial, horizon, _ = paper_system(graph, name)
    values, start = states.index[SAMPLE][::-1], np.repeat(np.array(initial, float), len(graph))
    scale, spent = len(states) / len(values), 0.0

    def timed_rhs(t, y, value):
        if (spent + time.process_time() - began) * scale > patience:
            raise TimeoutError
        return rhs(t, y, value)

    for value in values:
        began = time.process_time()
        try:
            final = solve_ivp(timed_rhs, (0, horizon), start, method, [horizon], args=(value,), rtol=1e-4)
        except TimeoutError:
            return np.inf
        spent += time.process_time() - began
        start = final.y[:, -1] if nl.DYNAMICS[name].warm_start else start
    return spent * scale


def compare(graph: nx.Graph, name: str) -> dict:
    values = nl.sweep(graph, name).index  # compiles, and finds the range that both sides are given
    began = time.process_time()
    states = nl.sweep(graph, name, values)
    seconds, peers = time.process_time() - began, {}
    for method in "RK23", "RK45", "LSODA":
        peers[method] = scipy_seconds(graph, name, states, method, min(peers.values(), default=np.inf))
    best = min(peers, key=peers.__getitem__)
    checked = values[::-1][:2] if nl.DYNAMICS[name].warm_start else values[[17, 38]]
    tight = scipy_sweep(graph, name, checked, method="RK45", rtol=1e-7, atol=1e-10)
    error = np.abs(states.loc[checked].to_numpy() - tight).max() / np.ptp(states.to_numpy())
    return {"peer": f"solve_ivp, {best}", "peer_seconds": peers[best], "seconds": seconds, "error": error}


def measure() -> list[dict]:
    graphs = {label: make() for label, make in GRAPHS.items()}
    return [
        {"step": name, "input": label} | compare(graph, name)
        for label, graph in graphs.items()
        for name in INTEGRATED
    ]
