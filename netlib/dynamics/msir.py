"""SIR epidemics in patches between which individuals move (Eqs. 8 to 10)."""

from netlib.dynamics.model import FLAT, Model, Values
from netlib.dynamics.msis import D_S
from netlib.dynamics.sis import MU, epidemic_span


def msir(name: str, D_I: float) -> Model:
    def rate(x: Values, s: Values, beta: float, c: Values) -> Values:
        rho_S, rho_I, _ = x
        return (
            -beta * rho_S * rho_I + D_S * s[0],
            beta * rho_S * rho_I - MU * rho_I + D_I * s[1],
            MU * rho_I,
        )

    return Model(
        name,
        rate,
        variables=("S", "I", "R"),
        initial=(0.999, 0.001, 0.0),
        send=lambda x, c: (x[0], x[1]),
        coupling="mobility",
        observe=lambda x: x[2],
        control="beta",
        span=epidemic_span,
        t_max=100,
        stiff=False,
        max_step=1.5,
        widen_to=0.1,
        trim_below=FLAT,
    )


MSIR1, MSIR2 = msir("MSIR1", D_I=1.0), msir("MSIR2", D_I=0.2)
