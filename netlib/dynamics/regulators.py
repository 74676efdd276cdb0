"""Gene regulators: dx_i/dt = -x_i + sum_j |W_ij| h_ij(x_j).

A positive weight activates, h = x^2 / (1 + x^2), and a negative one represses, h = 1 / (1 + x^2). The second
is one minus the first, so a repressor adds |W_ij| to a basal rate and acts as an activator of weight W_ij.
"""

import numpy as np

from netlib.dynamics.model import Model, Values
from netlib.dynamics.wiring import Wiring


def rate(x: Values, s: Values, p: float, c: Values) -> Values:
    return (-x[0] + c[0] + s[0],)


def send(x: Values, c: Values) -> Values:
    return (x[0] ** 2 / (1 + x[0] ** 2),)


def basal_rate(wiring: Wiring) -> np.ndarray:
    return -wiring.adjacency.minimum(0).sum(axis=1)


REGULATORS = Model("regulators", rate, initial=(0.5,), send=send, constants={"basal": basal_rate})
