"""The integrator: ROS34PW2, a third-order Rosenbrock-W method (Rang and Angermann, BIT 45, 2005).

Hubs make these systems stiff, but the stiffness is local to a node. A W-method keeps its order with any
Jacobian, so each node's own block, by finite differences, is enough: a stage costs one sparse product and no
linear solve. Each lane has its own control value, clock and step, and takes the next value when it is done.
"""

from typing import Any

import numpy as np
from numba import njit, types

from netlib.dynamics.field import FIELD, NETWORK, ROW, ROWS, Network
from netlib.dynamics.lanes import FAST

GAMMA = 0.435866521508459
_ALPHA = [
    [0, 0, 0, 0],
    [0.87173304301691801, 0, 0, 0],
    [0.84457060015369423, -0.11299064236484185, 0, 0],
    [0, 0, 1, 0],
]
_GAMMAS = [
    [GAMMA, 0, 0, 0],
    [-0.87173304301691801, GAMMA, 0, 0],
    [-0.90338057013044082, 0.054180672388095326, GAMMA, 0],
    [0.24212380706095346, -1.2232505839045147, 0.54526025533510214, GAMMA],
]
_B = np.array([0.24212380706095346, -1.2232505839045147, 1.5452602553351020, GAMMA])
_B_EMBEDDED = np.array([0.37810903145369372, -0.096042292212423178, 0.5, 0.2179332607542295])
# In the variables of Hairer and Wanner (Solving ODEs II, IV.7), no stage multiplies by the Jacobian.
_INVERSE = np.linalg.inv(_GAMMAS)
POINT, CARRY = _ALPHA @ _INVERSE, np.tril(-_INVERSE, -1)
SOLUTION, ERROR = _B @ _INVERSE, (_B - _B_EMBEDDED) @ _INVERSE

FLOOR = 0.03  # a value under this share of its variable's peak so far is held to an absolute error
FIRST_STEP = 0.01
MAX_STEPS = 200_000
MAX_STATE = 1e30
TILE = 256  # a multiple of the lanes, long enough for a vector loop
jit = njit(cache=True, **FAST)


@jit
def _combine(out: np.ndarray, base: np.ndarray, stages: np.ndarray, weights: np.ndarray, count: int) -> None:
    """`base` plus the first `count` weighted stages; the other weights are zero and reread the first stage."""
    u0, u1, u2, u3 = stages[0], stages[int(count > 1)], stages[2 * (count > 2)], stages[3 * (count > 3)]
    w0, w1, w2, w3 = weights[0], weights[1], weights[2], weights[3]
    for n in range(len(out)):
        out[n] = base[n] + w0 * u0[n] + w1 * u1[n] + w2 * u2[n] + w3 * u3[n]


@jit
def _solve_stage(
    stage: int, stages: np.ndarray, slope: np.ndarray, per_step: np.ndarray, inverse: np.ndarray
) -> None:
    """The stage is `inverse` times (slope + carried stages / step), node by node."""
    width, size = slope.shape
    w0, w1, w2 = CARRY[stage, 0], CARRY[stage, 1], CARRY[stage, 2]
    if stage > 0:
        for v in range(width):
            f, u0 = slope[v], stages[0, v * size :]
            u1, u2 = stages[int(stage > 1), v * size :], stages[2 * (stage > 2), v * size :]
            for n in range(size):
                f[n] += (w0 * u0[n] + w1 * u1[n] + w2 * u2[n]) * per_step[n]
    for v in range(width):
        out = stages[stage, v * size :]
        for w in range(width):
            entry, f = inverse[v, w], slope[w]
            for n in range(size):
                out[n] = entry[n] * f[n] + (out[n] if w else 0.0)


@jit
def _invert_blocks(blocks: np.ndarray) -> None:
    """Gauss-Jordan in place. A zero pivot spoils the step, which is then retried shorter."""
    width, size = len(blocks), blocks.shape[2]
    for k in range(width):
        pivot = blocks[k, k]
        for n in range(size):
            pivot[n] = 1 / pivot[n]
        for j in range(width):
            if j != k:
                upper = blocks[k, j]
                for n in range(size):
                    upper[n] *= pivot[n]
        for i in range(width):
            if i != k:
                factor = blocks[i, k]
                for j in range(width):
                    if j != k:
                        entry, upper = blocks[i, j], blocks[k, j]
                        for n in range(size):
                            entry[n] -= factor[n] * upper[n]
                for n in range(size):
                    factor[n] *= -pivot[n]


@jit
def _copy(out: np.ndarray, values: np.ndarray) -> None:
    for n in range(len(values)):  # numba's slice assignment is several times slower
        out[n] = values[n]


@jit
def _spread(out: np.ndarray, by_lane: np.ndarray) -> None:
    _copy(out, by_lane)
    filled = len(by_lane)
    while filled < len(out):
        _copy(out[filled:], out[: min(filled, len(out) - filled)])
        filled *= 2


@jit
def _raise_to_largest(by_lane: np.ndarray, values: np.ndarray) -> None:
    tile = np.zeros(TILE)
    for start in range(0, len(values), TILE):
        part = values[start : start + TILE]
        for n in range(len(part)):
            tile[n] = max(tile[n], abs(part[n]))
    for n in range(min(TILE, len(values))):
        lane = n & (len(by_lane) - 1)
        by_lane[lane] = max(by_lane[lane], tile[n])


@jit
def _measure(new: np.ndarray, slope: np.ndarray, stages: np.ndarray, peak: np.ndarray) -> np.ndarray:
    """The largest relative error of the step, and the largest relative drift, in each lane."""
    (width, size), lanes = new.shape, peak.shape[1]
    error, drift, floor = np.zeros(TILE), np.zeros(TILE), np.empty(TILE)
    w0, w1, w2, w3 = ERROR[0], ERROR[1], ERROR[2], ERROR[3]
    for v in range(width):
        _spread(floor, peak[v])
        for start in range(0, size, TILE):
            y, f, at = new[v, start : start + TILE], slope[v, start:], v * size + start
            u0, u1, u2, u3 = stages[0, at:], stages[1, at:], stages[2, at:], stages[3, at:]
            for n in range(len(y)):
                scale = 1 / (abs(y[n]) + FLOOR * floor[n] + 1e-30)
                relative = abs(w0 * u0[n] + w1 * u1[n] + w2 * u2[n] + w3 * u3[n]) * scale
                error[n] = max(error[n], relative if relative < np.inf else np.inf)  # NaN is too large
                drift[n] = max(drift[n], abs(f[n]) * scale)
    largest = np.zeros((2, lanes))
    _raise_to_largest(largest[0], error)
    _raise_to_largest(largest[1], drift)
    return largest


@jit
def _prepare_blocks(
    field: Any,
    network: Network,
    state: np.ndarray,
    slope: np.ndarray,
    per_step: np.ndarray,
    nudged: np.ndarray,
    nudged_slope: np.ndarray,
    blocks: np.ndarray,
) -> None:
    """The inverse of I / (GAMMA step) - J for each node's own Jacobian J."""
    width, size = state.shape
    _copy(nudged.ravel(), state.ravel())
    for w in range(width):
        y, moved = state[w], nudged[w]
        for n in range(size):
            moved[n] = y[n] + 1e-7 * abs(y[n]) + 1e-11
        field(nudged, network, True, nudged_slope)
        for v in range(width):
            entry, f, g, diagonal = blocks[v, w], slope[v], nudged_slope[v], (v == w) / GAMMA
            for n in range(size):
                entry[n] = diagonal * per_step[n] - (g[n] - f[n]) / (moved[n] - y[n])
        if w + 1 < width:
            _copy(moved, y)
    _invert_blocks(blocks)


_REAL, _FLAG, _CUBE = types.float64, types.boolean, types.float64[:, :, ::1]


@njit(
    types.int64(FIELD, NETWORK, ROW, ROWS, _REAL, _REAL, _REAL, _FLAG, _FLAG, _CUBE, ROW), cache=True, **FAST
)
def integrate(
    field: Any,
    network: Network,
    values: np.ndarray,
    initial: np.ndarray,
    t_max: float,
    tolerance: float,
    max_step: float,
    warm_start: bool,
    nonnegative: bool,
    final: np.ndarray,
    final_drift: np.ndarray,
) -> int:
    """Fill `final` (values by variables by nodes). Return the index of a value that diverged, or -1."""
    lanes, (width, n_nodes) = network.lanes, initial.shape
    size = n_nodes * lanes
    state, new = np.zeros((width, size)), np.empty((width, size))
    slope, stage_slope = np.empty((width, size)), np.empty((width, size))
    stages, blocks, per_step = np.empty((4, width * size)), np.empty((width, width, size)), np.empty(size)
    task, n_steps, peak = np.full(lanes, -1), np.zeros(lanes), np.zeros((width, lanes))
    time, step, rate, last_drift = np.zeros(lanes), np.zeros(lanes), np.ones(lanes), np.zeros(lanes)
    started = finished = 0
    while finished < len(values):
        for lane in range(lanes):
            if task[lane] < 0 and started < len(values):
                start = final[started - 1] if warm_start and started else initial
                for v in range(width):
                    peak[v, lane] = 0.0
                    for node in range(n_nodes):
                        state[v, node * lanes + lane] = start[v, node]
                        network.control[node * lanes + lane] = values[started]
                task[lane], n_steps[lane], last_drift[lane] = started, 0, 0.0
                time[lane], step[lane] = 0.0, FIRST_STEP
                started += 1
            if task[lane] >= 0:
                step[lane] = min(step[lane], max_step, t_max - time[lane])
                rate[lane] = 1 / step[lane]
        for v in range(width):
            _raise_to_largest(peak[v], state[v])

        _spread(per_step, rate)
        field(state, network, False, slope)
        _prepare_blocks(field, network, state, slope, per_step, new, stage_slope, blocks)
        for stage in range(4):
            if stage:
                field(new, network, False, stage_slope)
            _solve_stage(stage, stages, stage_slope if stage else slope, per_step, blocks)
            _combine(
                new.ravel(), state.ravel(), stages, POINT[stage + 1] if stage < 3 else SOLUTION, stage + 1
            )
        measured = _measure(new, slope, stages, peak)
        state, new = new, state
        if nonnegative:
            flat = state.ravel()
            for n in range(len(flat)):
                flat[n] = max(flat[n], 0.0)

        for lane in range(lanes):
            if task[lane] < 0:
                continue
            error, drift = measured[0, lane] / tolerance, measured[1, lane]
            if error <= 1:
                left = t_max - time[lane] - step[lane]
                # A growing drift is an epidemic's slow start or the way past a fold, however small it is.
                if left <= 0 or (drift * left < tolerance and drift <= last_drift[lane]):
                    for v in range(width):
                        for node in range(n_nodes):
                            final[task[lane], v, node] = state[v, node * lanes + lane]
                    final_drift[task[lane]] = drift
                    task[lane] = -1
                    finished += 1
                    continue
                time[lane] += step[lane]
                last_drift[lane] = drift
            else:
                for v in range(width):
                    for n in range(lane, size, lanes):
                        state[v, n] = new[v, n]
            step[lane] *= min(5.0, max(0.2, 0.85 * error ** (-1 / 3)))
            n_steps[lane] += 1
            if step[lane] <= 1e-13 * time[lane] or n_steps[lane] > MAX_STEPS or peak[0, lane] > MAX_STATE:
                return task[lane]
    return -1
