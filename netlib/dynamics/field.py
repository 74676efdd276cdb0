"""Compile a model into its vector field on a network."""

from collections.abc import Callable
from types import CellType, FunctionType
from typing import Any, NamedTuple

import numpy as np
from numba import njit, types
from numba.core.errors import NumbaError

from netlib.dynamics.lanes import FAST, load, shift_sums, store, sum_edges
from netlib.dynamics.model import Model
from netlib.dynamics.wiring import Wiring
from netlib.fingerprint import fingerprint, used_globals


class Network(NamedTuple):
    """What a field reads besides the state, and its scratch space."""

    lanes: int
    starts: np.ndarray
    sources: np.ndarray
    weights: np.ndarray
    own_weight: np.ndarray
    control: np.ndarray
    constants: np.ndarray
    messages: np.ndarray
    sums: np.ndarray
    trial_messages: np.ndarray
    trial_sums: np.ndarray


ROW, ROWS, INDICES = types.float64[::1], types.float64[:, ::1], types.uint32[::1]
NETWORK = types.NamedTuple([types.int64, INDICES, INDICES, *[ROW] * 3, *[ROWS] * 5], Network)
FIELD = types.FunctionType(types.void(ROWS, NETWORK, types.boolean, ROWS))
_compiled: dict[str, Any] = {}


def bind(model: Model, wiring: Wiring, constants: np.ndarray, lanes: int) -> tuple[Any, Network]:
    """The compiled `field(state, network, neighbours_held, out)` of a model, and its `network` argument."""
    field, n_messages = _compile(model)
    matrix, own_weight = wiring.exchange(model.coupling)
    size = len(wiring.labels) * lanes
    return field, Network(
        lanes,
        matrix.indptr.astype(np.uint32),
        matrix.indices.astype(np.uint32),
        matrix.data,
        np.repeat(own_weight, lanes),
        np.zeros(size),
        np.repeat(constants, lanes, axis=1),
        *np.zeros((4, n_messages, size)),
    )


def _template(state: np.ndarray, network: Network, neighbours_held: bool, out: np.ndarray) -> None:
    """With `neighbours_held`, each node sees its neighbours as in the last call without it."""
    control, constants, heard = network.control, network.constants, network.messages
    sent = network.trial_messages if neighbours_held else heard
    sums = network.trial_sums if neighbours_held else network.sums
    for n in range(len(control)):
        store(sent, n, SEND(load(state, n, N_VARIABLES), load(constants, n, N_CONSTANTS)))
    for k in range(N_MESSAGES):
        if PAIRED:
            _sum_pairs(network, sent[k], heard[k], sums[k])
        elif neighbours_held:
            shift_sums(network.sums[k], network.own_weight, sent[k], heard[k], sums[k])
        else:
            sum_edges(network.starts, network.sources, network.weights, network.lanes, sent[k], sums[k])
    for n in range(len(control)):
        x, s = load(state, n, N_VARIABLES), load(sums, n, N_MESSAGES)
        store(out, n, RATE(x, s, control[n], load(constants, n, N_CONSTANTS)))


def _sum_pairs(network: Network, mine: np.ndarray, theirs: np.ndarray, sums: np.ndarray) -> None:
    starts, sources, weights, lanes = (
        network.starts,
        network.sources,
        network.weights,
        np.uint64(network.lanes),
    )
    sums[:] = 0
    for node in range(len(starts) - 1):
        here = np.uint64(node) * lanes
        for edge in range(starts[node], starts[node + 1]):
            there, weight = sources[edge] * lanes, weights[edge]
            for lane in range(lanes):
                sums[here + lane] += weight * PAIR(mine[here + lane], theirs[there + lane])


# _compile gives each model a copy of the two functions above, with these names filled in.
RATE = SEND = PAIR = PAIRED = N_VARIABLES = N_MESSAGES = N_CONSTANTS = None  # type: Any


def _compile(model: Model) -> tuple[Any, int]:
    sizes = len(model.variables), len(model.constants)
    # The digest names the machine code on disk, so a changed equation can never meet stale code.
    digest = fingerprint(_template, model.rate, model.send, model.pair, sizes)[:24]
    if digest not in _compiled:
        n_messages = _count_messages(model)
        filled = {
            "RATE": _jit(model.rate, digest),
            "SEND": _jit(model.send, digest),
            "PAIRED": model.pair is not None,
            "N_VARIABLES": sizes[0],
            "N_CONSTANTS": sizes[1],
            "N_MESSAGES": n_messages,
        }
        if model.pair:
            filled["_sum_pairs"] = njit(**FAST)(_copy(_sum_pairs, digest, PAIR=_jit(model.pair, digest)))
        try:
            field = njit(FIELD.signature, cache=True, **FAST)(_copy(_template, digest, **filled))
        except NumbaError as error:
            advice = "Use arithmetic, `math` and numpy's scalar functions only"
            raise ValueError(f"numba cannot compile the model {model.name}. {advice}.") from error
        _compiled[digest] = field, n_messages
    return _compiled[digest]


def _count_messages(model: Model) -> int:
    """Call the model once in Python, where a slip in its tuples gives a readable error."""
    x, c = (np.float64(0.5),) * len(model.variables), (np.float64(0.5),) * len(model.constants)
    with np.errstate(all="ignore"):
        messages = model.send(x, c)
        rates = model.rate(x, messages, np.float64(0.5), c) if isinstance(messages, tuple) else None
    if not isinstance(rates, tuple) or len(rates) != len(x):
        raise ValueError(
            f"`send` and `rate` of {model.name} must return tuples, such as `(value,)`; "
            f"`rate` returns one value for each of {model.variables}."
        )
    return len(messages)


def _jit(function: Any, digest: str) -> Any:
    """Compile a model's function, and the plain Python helpers that it calls."""
    if not isinstance(function, FunctionType):
        return function
    helpers = {name: _jit(used, digest) for name, used in used_globals(function).items()}
    copy = _copy(function, digest, **helpers)
    for cell in copy.__closure__ or ():
        cell.cell_contents = _jit(cell.cell_contents, digest)
    return njit(forceinline=True, **FAST)(copy)


def _copy(function: Any, digest: str, /, **names: Any) -> Callable[..., Any]:
    closure = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
    copy = FunctionType(function.__code__, function.__globals__ | names, None, function.__defaults__, closure)
    copy.__qualname__ = f"{function.__name__}_{digest}"
    return copy
