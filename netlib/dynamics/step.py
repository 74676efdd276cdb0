"""One trial step of the integrator, written as a kernel with one pass over the nodes per stage.

Hubs make these systems stiff, but the stiffness is local to a node. So the Jacobian is each node's own block
alone, by finite differences: a stage costs one sparse product and no linear solve.
"""

from functools import reduce
from itertools import count, islice
from operator import add, mul
from typing import Any

import numpy as np

from netlib.dynamics.kernel import Writer
from netlib.dynamics.lanes import Lanes
from netlib.dynamics.model import Model
from netlib.dynamics.tableaus import CASH_KARP, ROS34PW2

CONTROL, STEP, ACCEPTED, ERROR, DRIFT, PEAKS = range(6)  # registers; each variable has a peak
FLOOR = 0.03  # a value under this share of its variable's peak so far is held to an absolute error


class Layout:
    """The method that a model takes, and which slots hold what. The state comes first, then the trial."""

    def __init__(self, model: Model) -> None:
        width, slots = len(model.variables), count()
        self.tableau = ROS34PW2 if model.stiff else CASH_KARP
        self.state, self.trial = (list(islice(slots, width)) for _ in range(2))
        self.stages = [list(islice(slots, width)) for _ in self.tableau.error[1:]]
        self.inverse = [list(islice(slots, width)) for _ in range(width * model.stiff)]
        self.messages = [
            list(islice(slots, model.count_messages())) for _ in range(2)
        ]  # read one, fill the other
        self.n_slots, self.n_registers = next(slots), PEAKS + width


def write_step(kernel: Writer) -> None:
    """Take the last trial as the state where it was accepted, make a new trial, and measure it."""
    layout = Layout(kernel.model)
    tableau, n_stages = layout.tableau, len(layout.tableau.error)
    control, step = kernel.read(kernel.register(CONTROL)), kernel.read(kernel.register(STEP))
    per_step, floors = 1 / step, [FLOOR * peak + 1e-30 for peak in _begin(kernel, layout)]
    error, drift = kernel.variable(kernel.zero), kernel.variable(kernel.zero)
    for stage in range(n_stages):
        with kernel.each_node():
            state, stages = kernel.load(layout.state), [kernel.load(slots) for slots in layout.stages[:stage]]
            point, heard = _plus(state, tableau.point[stage], stages), layout.messages[stage % 2]
            sums = kernel.edge_sums(heard, kernel.load(heard))
            slope = kernel.rate(point, sums, control)
            if stage == 0:
                _raise_to(kernel, drift, slope, state, floors)
            if kernel.model.stiff:
                if stage == 0:
                    jacobian = _own_jacobian(kernel, heard, state, sums, slope, control)
                    for slots, row in zip(
                        layout.inverse, _resolvent(jacobian, per_step / tableau.gamma), strict=True
                    ):
                        kernel.store(slots, row)
                right = _plus(slope, [per_step * weight for weight in tableau.carry[stage, :stage]], stages)
                stages.append([reduce(add, map(mul, kernel.load(slots), right)) for slots in layout.inverse])
            else:
                stages.append([step * value for value in slope])
            point = _plus(state, tableau.point[stage + 1], stages)
            if stage < n_stages - 1:
                kernel.store(layout.stages[stage], stages[-1])
                kernel.store(layout.messages[1 - stage % 2], kernel.send(point))
            else:
                kernel.store(layout.trial, [x.at_least(0) if kernel.model.nonnegative else x for x in point])
                _raise_to(
                    kernel, error, _plus([kernel.zero] * len(state), tableau.error, stages), point, floors
                )
    kernel.write(kernel.register(ERROR), kernel.read(error))
    kernel.write(kernel.register(DRIFT), kernel.read(drift))


def _begin(kernel: Writer, layout: Layout) -> list[Lanes]:
    """Settle the state and send its messages. Returns each variable's peak."""
    accepted = kernel.read(kernel.register(ACCEPTED))
    peaks = [kernel.variable(kernel.read(kernel.register(PEAKS + v))) for v in range(len(layout.state))]
    with kernel.each_node():
        state = list(map(accepted.where, kernel.load(layout.trial), kernel.load(layout.state)))
        kernel.store(layout.state, state)
        kernel.store(layout.messages[0], kernel.send(state))
        for peak, x in zip(peaks, state, strict=True):
            kernel.write(peak, kernel.read(peak).at_least(abs(x)))
    for v, peak in enumerate(peaks):
        kernel.write(kernel.register(PEAKS + v), kernel.read(peak))
    return [kernel.read(peak) for peak in peaks]


def _plus(base: list[Lanes], weights: Any, stages: list[list[Lanes]]) -> list[Lanes]:
    for weight, stage in zip(weights, stages, strict=False):
        if isinstance(weight, Lanes) or abs(weight) > 1e-14:
            base = [total + u * weight for total, u in zip(base, stage, strict=True)]
    return base


def _raise_to(
    kernel: Writer, largest: Any, values: list[Lanes], state: list[Lanes], floors: list[Lanes]
) -> None:
    for value, x, floor in zip(values, state, floors, strict=True):
        relative = abs(value) / (abs(x) + floor)
        kernel.write(largest, kernel.read(largest).at_least((relative < np.inf).where(relative, np.inf)))


def _own_jacobian(
    kernel: Writer,
    heard: list[int],
    state: list[Lanes],
    sums: list[Lanes],
    slope: list[Lanes],
    control: Lanes,
) -> list[list[Lanes]]:
    """How a node's rates answer its own variables while its neighbours stand still."""
    columns, sent = [], kernel.load(heard)
    for moved, x in enumerate(state):
        nudge = 1e-7 * abs(x) + 1e-11
        nudged, nudged_sums = [*state[:moved], x + nudge, *state[moved + 1 :]], sums
        if kernel.model.pair:
            nudged_sums = kernel.edge_sums(heard, kernel.send(nudged))
        elif kernel.model.coupling == "laplacian":
            changes = zip(sums, kernel.send(nudged), sent, strict=True)
            nudged_sums = [total + kernel.constant(0) * (new - old) for total, new, old in changes]
        rates = zip(kernel.rate(nudged, nudged_sums, control), slope, strict=True)
        columns.append([(new - old) / nudge for new, old in rates])
    return [list(row) for row in zip(*columns, strict=True)]


def _resolvent(jacobian: list[list[Lanes]], shift: Lanes) -> list[list[Lanes]]:
    """The inverse of shift I - J, by Gauss-Jordan. A zero pivot spoils the step, which is retried shorter."""
    rows = [
        [shift - entry if i == j else -entry for j, entry in enumerate(row)] for i, row in enumerate(jacobian)
    ]
    for k in range(len(rows)):
        pivot = 1 / rows[k][k]
        rows[k] = [pivot if j == k else entry * pivot for j, entry in enumerate(rows[k])]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [(0 if j == k else entry) - row[k] * rows[k][j] for j, entry in enumerate(row)]
    return rows
