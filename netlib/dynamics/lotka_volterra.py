"""Generalised Lotka-Volterra populations (Eq. 15), at their coexistence equilibrium (Eq. 16)."""

import numpy as np
from scipy.sparse import eye_array
from scipy.sparse.linalg import cg, lgmres

from netlib.dynamics.model import Model, Span, Values
from netlib.dynamics.wiring import Wiring

LAMBDA_BAR = 1.0


def self_regulation(wiring: Wiring) -> float:
    return wiring.leading_eigenvalue + 1


def rate(x: Values, s: Values, D: float, c: Values) -> Values:
    return (x[0] * (LAMBDA_BAR - c[0] * x[0] + D * s[0]),)


def span(wiring: Wiring) -> Span:
    critical = self_regulation(wiring) / wiring.leading_eigenvalue
    return 0.05 * critical, critical - 0.5 / wiring.leading_eigenvalue


def coexistence(wiring: Wiring, values: np.ndarray) -> np.ndarray:
    c, growth = self_regulation(wiring), np.full(len(wiring.labels), LAMBDA_BAR)
    regulation, solve = c * eye_array(len(growth), format="csr"), cg if wiring.symmetric else lgmres
    states = [growth / c]
    for D in values:
        state, failed = solve(regulation - D * wiring.adjacency, growth, x0=states[-1], rtol=1e-9)
        if failed or not (state > 0).all():
            raise ValueError(
                f"gLV diverged at D = {D:g}: the species cannot coexist. Choose `values` nearer zero."
            )
        states.append(state)
    return np.array(states[1:])


GLV = Model("gLV", rate, constants={"c": self_regulation}, control="D", span=span, equilibrium=coexistence)
