"""Eutrophication of lakes with diffusion (Eq. 18)."""

from netlib.dynamics.model import FLAT, Model, Values

R, D = 1.0, 0.05


def eutrophication(name: str, p: int) -> Model:
    def rate(x: Values, s: Values, alpha: float, b: Values) -> Values:
        return (alpha - b[0] * x[0] + R * x[0] ** p / (x[0] ** p + 1) + D * s[0],)

    return Model(
        name,
        rate,
        initial=(0.5,),
        coupling="laplacian",
        constants={"b": (0.8, 1.2)},
        control="alpha",
        span=(0.1, 0.9),
        trim_below=FLAT,
    )


EUT1, EUT2 = eutrophication("EUT1", p=8), eutrophication("EUT2", p=2)
