"""Gene expression with saturating activation (Eq. 13), started on the upper branch."""

from netlib.dynamics.model import FLAT, Model, Values

B, F, H = 1.0, 1, 2


def send(x: Values, c: Values) -> Values:
    return (x[0] ** H / (1 + x[0] ** H),)


def rate(x: Values, s: Values, D: float, c: Values) -> Values:
    return (-B * x[0] ** F + D * s[0],)


GEN = Model(
    "GEN",
    rate,
    send=send,
    initial=(2.0,),
    nonnegative=True,
    control="D",
    span=lambda wiring: (0, 11.51 / wiring.leading_eigenvalue),
    trim_below=FLAT,
)
