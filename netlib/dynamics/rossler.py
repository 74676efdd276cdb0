"""Chaotic Rössler oscillators, coupled diffusively through x."""

from netlib.dynamics.model import Model, Values

A, B, C = 0.2, 0.2, 5.7


def rate(state: Values, s: Values, p: float, c: Values) -> Values:
    x, y, z = state
    return -y - z + s[0], x + A * y, B + z * (x - C)


ROSSLER = Model("Rössler", rate, ("x", "y", "z"), initial=(0.5, 0.5, 0.5), coupling="laplacian")
