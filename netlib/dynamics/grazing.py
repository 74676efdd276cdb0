"""Noy-Meir grazing with diffusion (Eq. 17), started at high biomass."""

from netlib.dynamics.model import FLAT, Model, Values

K, D = 10.0, 0.05


def rate(x: Values, s: Values, c: float, r: Values) -> Values:
    return (r[0] * x[0] * (1 - x[0] / K) - c * x[0] ** 2 / (x[0] ** 2 + 1) + D * s[0],)


NM = Model(
    "NM",
    rate,
    initial=(8.0,),
    coupling="laplacian",
    constants={"r": (0.6, 1.0)},
    control="c",
    span=(1, 3),
    trim_below=FLAT,
)
