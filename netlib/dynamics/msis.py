"""SIS epidemics in patches between which individuals move (Eqs. 6 and 7)."""

from netlib.dynamics.model import FLAT, Model, Values
from netlib.dynamics.sis import MU, epidemic_span

D_S = 1.0


def msis(name: str, D_I: float) -> Model:
    def rate(x: Values, s: Values, beta: float, c: Values) -> Values:
        rho_S, rho_I = x
        return (
            -beta * rho_S * rho_I + MU * rho_I + D_S * s[0],
            beta * rho_S * rho_I - MU * rho_I + D_I * s[1],
        )

    return Model(
        name,
        rate,
        variables=("S", "I"),
        initial=(0.9, 0.1),
        send=lambda x, c: x,
        coupling="mobility",
        observe=lambda x: x[1],
        control="beta",
        span=epidemic_span,
        t_max=100,
        max_step=1.0,
        warm_start=True,
        widen_to=0.1,
        trim_below=FLAT,
    )


MSIS1, MSIS2 = msis("MSIS1", D_I=1.0), msis("MSIS2", D_I=0.2)
