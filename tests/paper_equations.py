"""The sentinel paper's equations for SciPy, written apart from netlib's models. The benchmark times them."""

import networkx as nx
import numpy as np
from scipy.integrate import solve_ivp

import netlib as nl
from netlib.dynamics.wiring import Wiring

INTEGRATED = [name for name in nl.DYNAMICS if name != "gLV"]


def paper_system(graph, name, weight=None):
    """The right-hand side f(t, y, p), the initial value of each variable, the horizon and the observable."""
    A = nx.to_scipy_sparse_array(graph, weight=weight, dtype=float).T.tocsr()
    N, k_in, k_out = len(graph), A.sum(axis=1), A.sum(axis=0)
    walk, leaves = (A / np.where(k_out > 0, k_out, 1)).tocsr(), 1.0 * (k_out > 0)
    own = next(iter(nl.DYNAMICS[name].node_constants(Wiring.of(graph), seed=0)), None)
    edges = A.tocoo()
    D_I = 1.0 if name.endswith("1") else 0.2
    hill = {"EUT1": 8, "EUT2": 2, "VEG1": 4, "VEG2": 1}.get(name)

    def sir(t, y, beta):
        new = beta * y[:N] * (A @ y[N:])
        return np.concatenate([-new, new - y[N:]])

    def msis(t, y, beta):
        S, Z = y[:N], y[N:]
        net = beta * S * Z - Z
        return np.concatenate([-net + walk @ S - leaves * S, net + D_I * (walk @ Z - leaves * Z)])

    def msir(t, y, beta):
        S, Z = y[:N], y[N : 2 * N]
        new = beta * S * Z
        return np.concatenate([-new + walk @ S - leaves * S, new - Z + D_I * (walk @ Z - leaves * Z), Z])

    def mut(t, x, D):
        mine, theirs = x[edges.row], x[edges.col]
        gain = np.bincount(edges.row, edges.data * mine * theirs / (5 + 0.9 * mine + 0.1 * theirs), N)
        return 0.1 + x * (1 - x / 5) * (x - 1) + D * gain

    def diffusion(x):
        return 0.05 * (A @ x - k_in * x)

    def eut(t, x, alpha):
        power = x**hill
        return alpha - own * x + power / (power + 1) + diffusion(x)

    def veg(t, x, E_o):
        return 0.5 * x * (1 - x * (1 + (E_o * 0.2 / (0.2 + x) / own) ** hill)) + diffusion(x)

    def whole(y):
        return y

    return {
        "SIS": (lambda t, x, beta: -x + beta * (1 - x) * (A @ x), [0.9], 200, whole),
        "SIR": (sir, [0.999, 0.001], 400, lambda y: 1 - y[:N] - y[N:]),
        "MSIS": (msis, [0.9, 0.1], 100, lambda y: y[N:]),
        "MSIR": (msir, [0.999, 0.001, 0], 100, lambda y: y[2 * N :]),
        "DW": (lambda t, x, D: -(x - 1) * (x - 3) * (x - 5) + D * (A @ x), [1], 200, whole),
        "MUT": (mut, [0.001], 200, whole),
        "GEN": (lambda t, x, D: -x + D * (A @ (x**2 / (1 + x**2))), [2], 200, whole),
        "WC": (lambda t, x, D: -x + D * (A @ (1 / (1 + np.exp(3 - x)))), [0.1], 200, whole),
        "NM": (
            lambda t, x, c: own * x * (1 - x / 10) - c * x**2 / (x**2 + 1) + diffusion(x),
            [8],
            200,
            whole,
        ),
        "EUT": (eut, [0.5], 200, whole),
        "VEG": (veg, [0.6], 200, whole),
    }[name.rstrip("12")]


def scipy_sweep(graph, name, values, t_max=None, weight=None, method="DOP853", rtol=1e-8, atol=1e-11):
    rhs, initial, horizon, observe = paper_system(graph, name, weight)
    start, end, states = np.repeat(np.array(initial, float), len(graph)), t_max or horizon, {}
    for value in sorted(values, reverse=True):
        solution = solve_ivp(rhs, (0, end), start, method, t_eval=[end], args=(value,), rtol=rtol, atol=atol)
        states[value] = observe(solution.y[:, -1])
        if name.startswith("MSIS"):
            start = solution.y[:, -1]
    return np.array([states[value] for value in values])
