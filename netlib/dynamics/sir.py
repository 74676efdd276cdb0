"""Susceptible-infectious-recovered epidemics (Eqs. 4 and 5). The observable is the final size."""

from netlib.dynamics.model import FLAT, Model, Values
from netlib.dynamics.sis import MU, epidemic_span


def rate(x: Values, s: Values, beta: float, c: Values) -> Values:
    susceptible, infectious = x
    return -beta * susceptible * s[0], beta * susceptible * s[0] - MU * infectious


SIR = Model(
    "SIR",
    rate,
    variables=("S", "I"),
    initial=(0.999, 0.001),
    send=lambda x, c: (x[1],),
    observe=lambda x: 1 - x[0] - x[1],
    control="beta",
    span=epidemic_span,
    t_max=400,
    stiff=False,
    max_step=2.5,
    trim_below=FLAT,
)
