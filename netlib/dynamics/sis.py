"""Susceptible-infectious-susceptible epidemics (Eq. 3)."""

from netlib.dynamics.model import FLAT, Model, Span, Values
from netlib.dynamics.wiring import Wiring

MU = 1.0


def rate(x: Values, s: Values, beta: float, c: Values) -> Values:
    return (-MU * x[0] + beta * (1 - x[0]) * s[0],)


def epidemic_span(wiring: Wiring) -> Span:
    """Puts the epidemic threshold at 15 % of the range."""
    return 0.0, 1 / (0.15 * wiring.leading_eigenvalue)


SIS = Model("SIS", rate, initial=(0.9,), control="beta", span=epidemic_span, trim_below=FLAT)
