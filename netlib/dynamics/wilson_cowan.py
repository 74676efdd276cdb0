"""Firing rates of Wilson-Cowan populations (Eq. 14)."""

import numpy as np

from netlib.dynamics.model import FLAT, Model, Values

TAU, MU_BAR = 1.0, 3.0


def send(x: Values, c: Values) -> Values:
    return (1 / (1 + np.exp(-TAU * (x[0] - MU_BAR))),)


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
