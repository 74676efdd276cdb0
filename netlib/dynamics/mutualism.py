"""Mutualistic species with an Allee effect (Eq. 12), started on the lower branch."""

from netlib.dynamics.model import FLAT, Model, Values

B, K, C, D_TILDE, E, H = 0.1, 5.0, 1.0, 5.0, 0.9, 0.1


def pair(x_i: float, x_j: float) -> float:
    return x_i * x_j / (D_TILDE + E * x_i + H * x_j)


def rate(x: Values, s: Values, D: float, c: Values) -> Values:
    return (B + x[0] * (1 - x[0] / K) * (x[0] / C - 1) + D * s[0],)


MUT = Model(
    "MUT",
    rate,
    pair=pair,
    initial=(0.001,),
    control="D",
    span=lambda wiring: (0, 10.26 / wiring.mean_degree),
    trim_below=FLAT,
)
