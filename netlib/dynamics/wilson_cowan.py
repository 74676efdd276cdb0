"""Firing rates of Wilson-Cowan populations (Eq. 14)."""

from netlib.dynamics.model import FLAT, Model, Values

TAU, MU_BAR = 1.0, 3.0


def exp(x: float) -> float:
    """A Taylor series, squared ten times. Unlike a call to the C library, it runs in SIMD lanes."""
    z = min(max(x, -50.0), 50.0) / 1024
    return ((1 + z * (1 + z * (1 / 2 + z * (1 / 6 + z * (1 / 24 + z * (1 / 120 + z / 720)))))) ** 32) ** 32


def send(x: Values, c: Values) -> Values:
    return (1 / (1 + exp(-TAU * (x[0] - MU_BAR))),)


def rate(x: Values, s: Values, D: float, c: Values) -> Values:
    return (-x[0] + D * s[0],)


WC = Model(
    "WC",
    rate,
    send=send,
    initial=(0.1,),
    control="D",
    span=lambda wiring: (0, 30.77 / wiring.mean_degree),
    trim_below=FLAT,
)
