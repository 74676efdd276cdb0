"""Sample any model's trajectories under constant drives and white noise."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
from numba import njit, typeof, types

from netlib.dynamics.catalogue import find_model
from netlib.dynamics.kernel import KERNEL, LANES, MEMORY, Memory, Writer, allocate, compile_kernel
from netlib.dynamics.model import Model
from netlib.dynamics.wiring import Wiring
from netlib.errors import unknown

SCHEMES = ("euler", "heun")
MAX_VALUES = 500_000_000


def sample(
    graph: nx.Graph,
    model: str | Model,
    times: Sequence[float] | np.ndarray,
    *,
    dt: float = 0.01,
    drives: Mapping[str, Any] | None = None,
    noise: Mapping[str, float] | None = None,
    record: Sequence[str] | None = None,
    initial: Any = None,
    control: float = 0.0,
    constants: Mapping[str, Any] | None = None,
    weight: str | None = None,
    scheme: str = "euler",
    seed: int = 0,
) -> np.ndarray:
    """Integrate `dx = (rate + drive) dt + noise dW` and return experiments by times by nodes by variables.

    Args:
        graph: The network; nodes keep its order.
        model: A `Model`, or the name of one of the 16 dynamics.
        times: When to record, in any order; each is rounded to a multiple of `dt`.
        dt: The step.
        drives: For each driven variable, an array of experiments by nodes.
        noise: For each noisy variable, the noise's strength.
        record: The variables to record (default: all).
        initial: Anything that broadcasts to experiments by nodes by variables (default: the model's).
        control: The control value.
        constants: Per-node values that replace the model's draws.
        weight: The edge attribute that holds weights (default: unweighted).
        scheme: "euler" (Euler-Maruyama) or "heun" (second order in the drift).
        seed: An experiment's noise depends on this and on its own position alone.
    """
    model, wiring = find_model(model), Wiring.of(graph, weight)
    if scheme not in SCHEMES:
        raise unknown("scheme", scheme, SCHEMES)
    moments = np.asarray(times, float)
    if not (dt > 0 and moments.ndim == 1 and np.isfinite(moments).all() and (moments >= 0).all()):
        raise ValueError("`dt` must be positive, and `times` a list of finite times from zero on.")
    steps = np.round(moments / dt).astype(np.int64)
    recorded = [_position(model, name) for name in record or model.variables]
    strengths = np.zeros(len(model.variables))
    for name, strength in (noise or {}).items():
        strengths[_position(model, name)] = strength * np.sqrt(dt)
    starts, pushes = _experiments(model, len(wiring.labels), initial, drives or {})
    shape = (len(starts), len(steps), len(wiring.labels), len(recorded))
    if np.prod(shape, dtype=float) > MAX_VALUES:
        raise ValueError(f"Samples of shape {shape} pass the limit of {MAX_VALUES:,} values. Record fewer.")

    width, kernel = len(model.variables), compile_kernel(_write_rates, model, LANES)
    own = model.node_constants(wiring, seed, constants)
    memory = allocate(model, wiring, own, 2 * width + model.count_messages(), 1, LANES)
    memory.registers[0] = control
    samples, order = np.empty(shape), np.argsort(steps)
    path = np.empty((len(steps), len(recorded), len(wiring.labels), LANES))
    options = dt, scheme == "heun", 0.0 if model.nonnegative else -np.inf, steps[order], np.array(recorded)
    for first in range(0, len(starts), LANES):
        batch = np.minimum(np.arange(first, first + LANES), len(starts) - 1)
        memory.slots[:width] = starts[batch].T
        _advance(
            kernel,
            memory,
            pushes[batch].T.flatten(),
            strengths,
            np.random.default_rng([seed, first]),
            *options,
            path,
        )
        samples[first : first + LANES, order] = path.transpose(3, 0, 2, 1)[: len(starts) - first]
    for experiment in np.flatnonzero(~np.isfinite(samples).all(axis=(1, 2, 3))):
        raise ValueError(
            f"{model.name} diverged in experiment {experiment}. Lower `dt`, the drives or the noise."
        )
    return samples


def _position(model: Model, variable: str) -> int:
    if variable not in model.variables:
        raise unknown(f"variable of {model.name}", variable, model.variables)
    return model.variables.index(variable)


def _experiments(model: Model, n_nodes: int, initial: Any, drives: Mapping[str, Any]) -> list[np.ndarray]:
    """Initial states and drives, both as experiments by nodes by variables."""
    pushes = np.zeros((1, n_nodes, len(model.variables)))
    try:
        for name, drive in drives.items():
            pushes = pushes + np.asarray(drive, float)[..., None] * np.equal(model.variables, name)
        both = np.broadcast_arrays(np.asarray(model.initial if initial is None else initial, float), pushes)
    except ValueError as error:
        raise ValueError(
            f"Drives must be experiments by {n_nodes} nodes, and `initial` must broadcast to experiments "
            f"by {n_nodes} nodes by {len(model.variables)} variables."
        ) from error
    for name in drives:
        _position(model, name)
    return list(both)


def _write_rates(kernel: Writer) -> None:
    """The slots hold the state, then its rates, then its messages."""
    width = len(kernel.model.variables)
    messages = range(2 * width, 2 * width + kernel.model.count_messages())
    with kernel.each_node():
        kernel.store(messages, kernel.send(kernel.load(range(width))))
    with kernel.each_node():
        sums, control = kernel.edge_sums(messages, kernel.load(messages)), kernel.read(kernel.register(0))
        kernel.store(range(width, 2 * width), kernel.rate(kernel.load(range(width)), sums, control))


_REAL, _INTEGERS, _RNG = types.float64, types.int64[::1], typeof(np.random.default_rng(0))
_ARGUMENTS = KERNEL, MEMORY, _REAL[::1], _REAL[::1], _RNG, _REAL, types.boolean, _REAL, _INTEGERS, _INTEGERS


@njit(types.void(*_ARGUMENTS, _REAL[:, :, :, ::1]), cache=True)
def _advance(
    kernel: Any,
    memory: Memory,
    drive: np.ndarray,
    strengths: np.ndarray,
    rng: np.random.Generator,
    dt: float,
    heun: bool,
    floor: float,
    steps: np.ndarray,
    recorded: np.ndarray,
    path: np.ndarray,
) -> None:
    width, first_slope = len(strengths), np.empty_like(drive)
    x, slope = memory.slots[:width].ravel(), memory.slots[width : 2 * width].ravel()
    for moment in range(len(steps)):
        for _ in range(steps[moment] - (steps[moment - 1] if moment else 0)):
            kernel(memory)
            for variable in range(width):
                if strengths[variable] != 0:
                    row, strength = memory.slots[variable].ravel(), strengths[variable]
                    for n in range(len(row)):
                        row[n] += strength * rng.standard_normal()
            for n in range(len(x)):
                x[n] = np.maximum(x[n] + dt * (slope[n] + drive[n]), floor)
            if heun:
                for n in range(len(x)):
                    first_slope[n] = slope[n]
                kernel(memory)
                for n in range(len(x)):
                    x[n] = np.maximum(x[n] + dt / 2 * (slope[n] - first_slope[n]), floor)
        for column in range(len(recorded)):
            source, target = memory.slots[recorded[column]].ravel(), path[moment, column].ravel()
            for n in range(len(source)):
                target[n] = source[n]
