"""Feedback between vegetation and turbidity, with diffusion (Eq. 19)."""

from netlib.dynamics.model import FLAT, Model, Values

H_V, R_V, D = 0.2, 0.5, 0.05


def vegetation(name: str, p: int) -> Model:
    def rate(x: Values, s: Values, E_o: float, h_E: Values) -> Values:
        E = E_o * H_V / (H_V + x[0])
        return (R_V * x[0] * (1 - x[0] * (h_E[0] ** p + E**p) / h_E[0] ** p) + D * s[0],)

    return Model(
        name,
        rate,
        initial=(0.6,),
        coupling="laplacian",
        constants={"h_E": (1.0, 3.0)},
        control="E_o",
        span=(2, 12),
        trim_below=FLAT,
    )


VEG1, VEG2 = vegetation("VEG1", p=4), vegetation("VEG2", p=1)
