"""The equilibrium sweep: a model's final states along its control parameter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from netlib.dynamics.catalogue import find_model
from netlib.dynamics.model import Model
from netlib.dynamics.wiring import Wiring

N_VALUES = 51
MAX_CELLS = 500_000_000
MAX_ADJUSTMENTS = 20
TOLERANCE = 5e-4
STILL_MOVING = 0.05  # of the range: what the final drift would add over the whole horizon
AGREEMENT = 4e-3  # of the range, between two runs; the finer one is about twenty times nearer the truth
STRAY = 20_000  # one node in so many may disagree: a large graph always has one in the act of tipping


def sweep(
    graph: nx.Graph,
    dynamics: str | Model,
    values: Sequence[float] | np.ndarray | None = None,
    *,
    initial: Any = None,
    t_max: float | None = None,
    weight: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Return the state of every node (columns) at every control value (rows).

    Args:
        graph: Any networkx graph. Self-loops are ignored, and a directed edge acts on its target.
        dynamics: A `Model`, or the name of one of the 16 dynamics.
        values: Control values, used as they are (default: 51 over the model's range on this graph).
        initial: The initial state: a number, one per variable, one per node (a dict or Series goes by label),
            or nodes by variables.
        t_max: The time at which the state is read.
        weight: The edge attribute that holds weights (default: unweighted).
        seed: Draws the per-node constants.
    """
    return sweep_wiring(Wiring.of(graph, weight), find_model(dynamics), values, initial, t_max, seed)


def sweep_wiring(
    wiring: Wiring,
    model: Model,
    values: Any = None,
    initial: Any = None,
    t_max: float | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    horizon = model.t_max if t_max is None else float(t_max)
    if not 0 < horizon < np.inf:
        raise ValueError(f"t_max must be positive and finite, not {t_max}.")
    system = _System(
        model, wiring, model.node_constants(wiring, seed), _start(model, wiring, initial), horizon
    )
    values = np.linspace(*system.span(), N_VALUES) if values is None else np.array(values, float, ndmin=1)
    if values.ndim != 1 or not len(values) or not np.isfinite(values).all():
        raise ValueError("`values` must be a flat list of one or more finite numbers.")
    if len(values) * system.initial.size > MAX_CELLS:
        raise ValueError(f"A sweep holds at most {MAX_CELLS:,} values. Sweep fewer control values at a time.")
    index, columns = pd.Index(values, name=model.control), pd.Index(wiring.labels, tupleize_cols=False)
    return pd.DataFrame(system.states(values), index=index, columns=columns)


@dataclass(frozen=True)
class _System:
    model: Model
    wiring: Wiring
    constants: np.ndarray
    initial: np.ndarray
    t_max: float

    def states(self, values: np.ndarray, rough: bool = False) -> np.ndarray:
        model = self.model
        if model.equilibrium:
            return model.equilibrium(self.wiring, values)
        if rough:
            final = self._integrate(values, TOLERANCE)[0]
        elif model.warm_start:
            order = np.argsort(-values)
            final = self._integrate(values[order], TOLERANCE / 2)[0][np.argsort(order)]  # errors add up
        elif model.stiff:
            final = self._settle(values)
        else:
            final = self._integrate(values, TOLERANCE / 10)[0]  # a digit more is cheap at fifth order
        variables = final.swapaxes(0, 1)
        return model.observe(variables) if model.observe else variables[0]

    def _settle(self, values: np.ndarray) -> np.ndarray:
        """A state at rest forgets the errors on its way. One that still moves at the end keeps them, and a
        node caught in the act of tipping magnifies them: such values are redone until two runs agree."""
        tolerance = TOLERANCE
        final, drift = self._integrate(values, tolerance)
        doubtful = np.flatnonzero(drift * self.t_max * np.abs(final).max() > STILL_MOVING * np.ptp(final))
        while len(doubtful) and tolerance > 1e-9:
            tolerance /= 20
            finer = self._integrate(values[doubtful], tolerance)[0]
            change, final[doubtful] = np.abs(finer - final[doubtful]), finer
            differs = (change > AGREEMENT * np.ptp(final, axis=(0, 2))[:, None] + 1e-9).any(axis=1)
            doubtful = doubtful[differs.sum(axis=1) > len(self.wiring.labels) // STRAY]
        return final

    def _integrate(self, values: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
        from netlib.dynamics.integrator import integrate

        return integrate(self.model, self.wiring, self.constants, values, self.initial, self.t_max, tolerance)

    def span(self) -> tuple[float, float]:
        """The model's range on this wiring, widened and trimmed as in section 4.4.4 of the paper."""
        model = self.model
        if model.span is None:
            raise ValueError(f"{model.name} has no `span` of control values. Give it one, or pass `values`.")
        if callable(model.span) and not self.wiring.adjacency.nnz:
            raise ValueError(
                f"The graph has no edges, which the range of {model.name} scales with. Pass `values`."
            )
        low, high = model.span(self.wiring) if callable(model.span) else model.span

        def flat(position: float, level: float | None) -> bool:
            probe = np.array([low + position * (high - low)])
            return level is not None and self.states(probe, rough=True).mean() < level

        for position, level, (raise_low, raise_high) in [
            (0.5, model.widen_to, (0, 1)),
            (0.2, model.trim_below, (0.2, 0)),
            (0.8, model.trim_below, (0, -0.2)),
        ]:
            before = low, high
            for _ in range(MAX_ADJUSTMENTS):
                if not flat(position, level):
                    break
                low, high = low + raise_low * (high - low), high + raise_high * (high - low)
            else:  # flat all along, so no part of the range is better than another
                low, high = before
        return low, high


def _start(model: Model, wiring: Wiring, initial: Any) -> np.ndarray:
    """The initial state as variables by nodes."""
    shape = len(wiring.labels), len(model.variables)
    try:
        if isinstance(initial, dict | pd.Series):
            initial = np.array([initial[label] for label in wiring.labels]).reshape(shape)
        given = np.asarray(model.initial if initial is None else initial, float)
        start = np.broadcast_to(given[:, None] if given.ndim == shape[1] == 1 else given, shape)
    except KeyError as error:
        raise ValueError(f"`initial` lacks the node {error}. Give every node a value.") from None
    except ValueError:
        advice = f"Give a number, one for each of {model.variables}, or {shape[0]} nodes by these variables"
        raise ValueError(f"`initial` does not fit {model.name} on this graph. {advice}.") from None
    if not np.isfinite(start).all():
        raise ValueError("`initial` must hold finite numbers.")
    return start.T.copy()
