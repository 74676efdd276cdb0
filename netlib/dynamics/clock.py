"""The Drosophila circadian clock of Leloup and Goldbeter: one cell of ten variables, time in hours.

The constants are those of BioModels BIOMD0000000171 (1998, constant darkness) and BIOMD0000000298 (1999).
"""

from netlib.dynamics.model import Model, Values

HILL, KI, KM, KD, KS = 4, 1.0, 0.2, 0.2, 0.9
V_KINASE, V_PHOSPHATASE, K = 8.0, 1.0, 2.0  # V1 = V3, V2 = V4, and K1 to K4
K2, K3, K4, DECAY = 0.2, 1.2, 0.6, 0.01
SET_1998 = {"vsP": 0.8, "vmP": 0.8, "vdP": 2.0, "vsT": 1.0, "vmT": 0.7, "vdT": 2.0, "k1": 1.2}
SET_1999 = {"vsP": 1.1, "vmP": 1.0, "vdP": 2.2, "vsT": 1.0, "vmT": 0.7, "vdT": 3.0, "k1": 0.8}


def branch(x: Values, vs: float, vm: float, vd: float, cn: float, binding: float) -> Values:
    """One gene's mRNA, and its protein with no, one and two phosphates."""
    m, x0, x1, x2 = x
    first = V_KINASE * x0 / (K + x0) - V_PHOSPHATASE * x1 / (K + x1)
    second = V_KINASE * x1 / (K + x1) - V_PHOSPHATASE * x2 / (K + x2)
    return (
        vs * KI**HILL / (KI**HILL + cn**HILL) - vm * m / (KM + m) - DECAY * m,
        KS * m - first - DECAY * x0,
        first - second - DECAY * x1,
        second - binding - vd * x2 / (KD + x2) - DECAY * x2,
    )


def rate(x: Values, s: Values, p: float, c: Values) -> Values:
    mp, p0, p1, p2, mt, t0, t1, t2, cytosolic, nuclear = x
    vs_p, vm_p, vd_p, vs_t, vm_t, vd_t, k1 = c
    binding = K3 * p2 * t2 - K4 * cytosolic
    entry = k1 * cytosolic - K2 * nuclear
    per = branch((mp, p0, p1, p2), vs_p, vm_p, vd_p, nuclear, binding)
    tim = branch((mt, t0, t1, t2), vs_t, vm_t, vd_t, nuclear, binding)
    return per + tim + (binding - entry - DECAY * cytosolic, entry - DECAY * nuclear)


CLOCK = Model(
    "clock",
    rate,
    variables=("MP", "P0", "P1", "P2", "MT", "T0", "T1", "T2", "C", "CN"),
    initial=(0.09, 0.02, 0.02, 0.01, 1.41, 0.54, 0.79, 4.65, 0.18, 1.2),
    constants={name: (value, value) for name, value in SET_1998.items()},
    nonnegative=True,
)
