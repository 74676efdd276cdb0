"""Adaptive integration to a final time. Each lane has its own control value, clock and step."""

from typing import Any

import numpy as np
from numba import njit, types

from netlib.dynamics.kernel import KERNEL, LANES, MEMORY, Memory, allocate, compile_kernel
from netlib.dynamics.model import Model
from netlib.dynamics.step import ACCEPTED, CONTROL, DRIFT, ERROR, PEAKS, STEP, Layout, write_step
from netlib.dynamics.wiring import Wiring

FIRST_STEP = 0.01
MAX_STEPS = 200_000
MAX_STATE = 1e30
CACHED_VALUES = 100_000  # up to so many messages stay in the processor's cache, and prefetching only costs


def integrate(
    model: Model,
    wiring: Wiring,
    constants: np.ndarray,
    values: np.ndarray,
    initial: np.ndarray,
    t_max: float,
    tolerance: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The final states (values by variables by nodes), and the relative rate at which each still drifts."""
    layout, lanes = Layout(model), 1 if model.warm_start or len(values) == 1 else LANES
    kernel = compile_kernel(write_step, model, lanes, prefetch=len(wiring.labels) * lanes > CACHED_VALUES)
    memory = allocate(model, wiring, constants, layout.n_slots, layout.n_registers, lanes)
    final, drift = np.empty((len(values), *initial.shape)), np.empty(len(values))
    settings = t_max, tolerance, model.max_step, layout.tableau.order, model.warm_start
    failed = _drive(kernel, memory, values, initial, *settings, final, drift)
    if failed >= 0:
        raise ValueError(
            f"{model.name} diverged at {model.control} = {values[failed]:g}: it grows without bound or "
            "stops being a number. Choose other `values` or another `initial` state, or check the equation."
        )
    return final, drift


_REAL = types.float64
_ARGUMENTS = (
    KERNEL,
    MEMORY,
    _REAL[::1],
    _REAL[:, ::1],
    *[_REAL] * 4,
    types.boolean,
    _REAL[:, :, ::1],
    _REAL[::1],
)


@njit(types.int64(*_ARGUMENTS), cache=True, error_model="numpy")
def _drive(
    kernel: Any,
    memory: Memory,
    values: np.ndarray,
    initial: np.ndarray,
    t_max: float,
    tolerance: float,
    max_step: float,
    order: float,
    warm_start: bool,
    final: np.ndarray,
    final_drift: np.ndarray,
) -> int:
    """A lane that is done takes the next value. Returns the index of a value that diverged, or -1."""
    slots, registers, (width, n_nodes) = memory.slots, memory.registers, initial.shape
    lanes = registers.shape[1]
    task, step = np.full(lanes, -1), registers[STEP]
    time, last_drift, n_steps = np.zeros(lanes), np.zeros(lanes), np.zeros(lanes)
    started = finished = 0
    while finished < len(values):
        for lane in range(lanes):
            if task[lane] < 0 and started < len(values):
                start = final[started - 1] if warm_start and started else initial
                for v in range(width):
                    for node in range(n_nodes):
                        slots[v, node, lane] = start[v, node]
                registers[:, lane] = 0
                registers[CONTROL, lane], step[lane] = values[started], FIRST_STEP
                task[lane], time[lane], last_drift[lane], n_steps[lane] = started, 0, 0, 0
                started += 1
            step[lane] = min(step[lane], max_step, t_max - time[lane])
        kernel(memory)
        for lane in range(lanes):
            error, drift = registers[ERROR, lane] / tolerance, registers[DRIFT, lane]
            registers[ACCEPTED, lane] = error <= 1 and task[lane] >= 0
            if task[lane] < 0:
                continue
            if error <= 1:
                left = t_max - time[lane] - step[lane]
                # A growing drift is an epidemic's slow start or the way past a fold, however small it is.
                if left <= 0 or (drift * left < tolerance and drift <= last_drift[lane]):
                    for v in range(width):
                        for node in range(n_nodes):
                            final[task[lane], v, node] = slots[width + v, node, lane]
                    final_drift[task[lane]], task[lane] = drift, -1
                    finished += 1
                    continue
                time[lane], last_drift[lane] = time[lane] + step[lane], drift
            step[lane] *= min(5.0, max(0.2, 0.85 * error ** (-1 / order)))
            n_steps[lane] += 1
            if (
                step[lane] <= 1e-13 * time[lane]
                or n_steps[lane] > MAX_STEPS
                or registers[PEAKS, lane] > MAX_STATE
            ):
                return task[lane]
    return -1
