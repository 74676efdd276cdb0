"""Goodwin oscillators, coupled diffusively through y (Nitzan, Casadiego and Timme 2017, Methods)."""

from netlib.dynamics.model import Model, Values

A = B = C = 0.4
V0 = KM = 1.0
HILL = 17


def rate(state: Values, s: Values, p: float, c: Values) -> Values:
    x, y, z = state
    repression = V0 / (1 + (max(z, 0.0) / KM) ** HILL)  # noise and drives can push z below zero
    # The paper prints the decay of x as `a z`; Goodwin's model, and this one, have `a x`.
    return repression - A * x, x - B * y + s[0], y - C * z


def send(state: Values, c: Values) -> Values:
    return (state[1],)


GOODWIN = Model("Goodwin", rate, ("x", "y", "z"), initial=(0.5, 0.5, 0.5), send=send, coupling="laplacian")
