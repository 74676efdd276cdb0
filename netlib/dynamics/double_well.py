"""Coupled double wells (Eq. 11), started in the lower one."""

from netlib.dynamics.model import FLAT, Model, Values

R1, R2, R3 = 1.0, 3.0, 5.0


def rate(x: Values, s: Values, D: float, c: Values) -> Values:
    return (-(x[0] - R1) * (x[0] - R2) * (x[0] - R3) + D * s[0],)


DW = Model(
    "DW",
    rate,
    initial=(1.0,),
    control="D",
    span=lambda wiring: (0, 2.56 / wiring.mean_degree),
    trim_below=FLAT,
)
