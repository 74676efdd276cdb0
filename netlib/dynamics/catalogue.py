"""The 16 dynamics of the sentinel paper, in its order."""

from netlib.dynamics.double_well import DW
from netlib.dynamics.eutrophication import EUT1, EUT2
from netlib.dynamics.gene_expression import GEN
from netlib.dynamics.grazing import NM
from netlib.dynamics.lotka_volterra import GLV
from netlib.dynamics.model import Model
from netlib.dynamics.msir import MSIR1, MSIR2
from netlib.dynamics.msis import MSIS1, MSIS2
from netlib.dynamics.mutualism import MUT
from netlib.dynamics.sir import SIR
from netlib.dynamics.sis import SIS
from netlib.dynamics.vegetation import VEG1, VEG2
from netlib.dynamics.wilson_cowan import WC
from netlib.errors import unknown

_TRANSFERABLE = SIS, SIR, MSIS1, MSIS2, MSIR1, MSIR2, DW, MUT, GEN, WC, GLV
TRANSFERABLE = tuple(model.name for model in _TRANSFERABLE)
DYNAMICS = {model.name: model for model in (*_TRANSFERABLE, NM, EUT1, EUT2, VEG1, VEG2)}


def find_model(dynamics: str | Model) -> Model:
    if isinstance(dynamics, Model):
        return dynamics
    if dynamics not in DYNAMICS:
        raise unknown("dynamics", dynamics, DYNAMICS)
    return DYNAMICS[dynamics]
