"""Compile passes over a network's nodes, for one model, into machine code that is cached on disk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from netlib.dynamics.lanes import Lanes, trace
from netlib.dynamics.model import Model
from netlib.dynamics.wiring import Wiring
from netlib.fingerprint import fingerprint

LANES = 8
AHEAD = 48  # edges between asking for a message and using it


class Memory(NamedTuple):
    """A kernel's whole world: the CSR exchange matrix, numbers per node, per node and lane, and per lane."""

    starts: np.ndarray
    sources: np.ndarray
    weights: np.ndarray
    constants: np.ndarray  # first the stiff part of the exchange matrix's diagonal, then the model's
    slots: np.ndarray  # slots by nodes by lanes
    registers: np.ndarray  # registers by lanes


_INDICES, _TABLE = types.uint32[::1], types.float64[:, ::1]
MEMORY = types.NamedTuple(
    [_INDICES, _INDICES, types.float64[::1], _TABLE, types.float64[:, :, ::1], _TABLE], Memory
)
KERNEL = types.FunctionType(types.void(MEMORY))
_compiled: dict[str, Any] = {}


class Writer:
    """The words in which a kernel is written. Each emits code that works on the current node."""

    def __init__(
        self, context: Any, builder: ir.IRBuilder, memory: ir.Value, model: Model, lanes: int, prefetch: bool
    ) -> None:
        fields = zip(Memory._fields, MEMORY, cgutils.unpack_tuple(builder, memory), strict=True)
        self._arrays = {
            name: context.make_array(kind)(context, builder, value) for name, kind, value in fields
        }
        self._n_nodes = builder.extract_value(self._arrays["constants"].shape, 1)
        self._vector = ir.VectorType(ir.DoubleType(), lanes)
        self.builder, self.model, self._prefetches = builder, model, prefetch
        self.zero = Lanes(builder, ir.Constant(self._vector, [0.0] * lanes))

    @contextmanager
    def each_node(self) -> Iterator[None]:
        with cgutils.for_range(self.builder, self._n_nodes) as loop:
            self._node = loop.index
            yield

    def load(self, slots: Iterable[int], node: ir.Value | None = None) -> list[Lanes]:
        return [self.read(self._cell("slots", slot, node or self._node, self._vector)) for slot in slots]

    def store(self, slots: Iterable[int], values: Iterable[Lanes]) -> None:
        for slot, value in zip(slots, values, strict=True):
            self.write(self._cell("slots", slot, self._node, self._vector), value)

    def register(self, index: int) -> ir.Value:
        return self._cell("registers", 0, cgutils.intp_t(index), self._vector)

    def variable(self, value: Lanes) -> ir.Value:
        """A place that keeps its value from one turn of a loop to the next."""
        return cgutils.alloca_once_value(self.builder, value.value)

    def read(self, place: ir.Value) -> Lanes:
        return Lanes(self.builder, self.builder.load(place, align=8))

    def write(self, place: ir.Value, value: Lanes) -> None:
        self.builder.store(value.value, place, align=8)

    def constant(self, row: int) -> Lanes:
        return self.zero.like(self.builder.load(self._cell("constants", row, self._node, ir.DoubleType())))

    def send(self, x: Sequence[Lanes]) -> list[Lanes]:
        return trace(self.zero, self.model.send, tuple(x), self._own_constants())

    def rate(self, x: Sequence[Lanes], sums: Sequence[Lanes], control: Lanes) -> list[Lanes]:
        return trace(self.zero, self.model.rate, tuple(x), tuple(sums), control, self._own_constants())

    def edge_sums(self, slots: Sequence[int], mine: Sequence[Lanes]) -> list[Lanes]:
        """Sum the neighbours' messages, which lie in `slots`; a pair term also reads the node's own."""
        builder, pair = self.builder, self.model.pair
        totals = [self.variable(self.zero) for _ in slots]
        ends = [self._index("starts", builder.add(self._node, cgutils.intp_t(k))) for k in (0, 1)]
        with cgutils.for_range_slice(builder, *ends, cgutils.intp_t(1)) as (edge, _):
            weight = builder.load(self._cell("weights", 0, edge, ir.DoubleType()))
            terms = self.load(slots, self._index("sources", edge))
            if self._prefetches:
                self._prefetch(slots, self._index("sources", builder.add(edge, cgutils.intp_t(AHEAD))))
            if pair:
                terms = trace(self.zero, lambda: map(pair, mine, terms))  # type: ignore[arg-type]
            for total, term in zip(totals, terms, strict=True):
                self.write(total, self.read(total) + term * weight)
        return [self.read(total) for total in totals]

    def _prefetch(self, slots: Iterable[int], node: ir.Value) -> None:
        """On a large graph the neighbours' messages have left the cache, and fetching them takes the time."""
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        prefetch = cgutils.get_or_insert_function(self.builder.module, kind, "llvm.prefetch.p0")
        for slot in slots:
            place = self._cell("slots", slot, node, self._vector)
            self.builder.call(
                prefetch, [self.builder.bitcast(place, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))]
            )

    def _own_constants(self) -> tuple[Lanes, ...]:
        return tuple(self.constant(1 + row) for row in range(len(self.model.constants)))

    def _index(self, array: str, position: ir.Value) -> ir.Value:
        return self.builder.zext(
            self.builder.load(self._cell(array, 0, position, cgutils.int32_t)), cgutils.intp_t
        )

    def _cell(self, array: str, row: int, column: ir.Value, element: ir.Type) -> ir.Value:
        position = self.builder.add(self.builder.mul(cgutils.intp_t(row), self._n_nodes), column)
        return self.builder.gep(
            self.builder.bitcast(self._arrays[array].data, element.as_pointer()), [position]
        )


def compile_kernel(body: Callable[[Writer], None], model: Model, lanes: int, prefetch: bool = False) -> Any:
    """The machine code that `body` writes, as a function of a `Memory`."""
    shape = len(model.variables), len(model.constants), model.stiff, model.nonnegative, model.coupling
    digest = fingerprint(body, model.rate, model.send, model.pair, shape, lanes, prefetch)[:24]

    def declare(_: Any, memory: Any) -> Any:
        def generate(context: Any, builder: ir.IRBuilder, _: Any, arguments: Any) -> None:
            body(Writer(context, builder, arguments[0], model, lanes, prefetch))

        return types.void(memory), generate

    if digest not in _compiled:
        # numba files machine code under the function's name, so a changed equation never meets stale code.
        kernel = FunctionType(_template.__code__, {"_written": intrinsic(declare), "__name__": __name__})
        kernel.__qualname__ = f"kernel_{digest}"
        try:
            _compiled[digest] = njit(KERNEL.signature, cache=True)(kernel)
        except TypeError as error:
            advice = (
                "Use arithmetic, comparisons, `if`, and numpy's elementary functions (np.exp, not math.exp)"
            )
            raise ValueError(f"The model {model.name} cannot be compiled: {error}. {advice}.") from error
    return _compiled[digest]


def _template(memory: Memory) -> None:
    _written(memory)  # type: ignore[name-defined]  # noqa: F821  (compile_kernel supplies it)


def allocate(
    model: Model, wiring: Wiring, constants: np.ndarray, n_slots: int, n_registers: int, lanes: int
) -> Memory:
    matrix, own_weight = wiring.exchange(model.coupling)
    shape = n_slots, len(wiring.labels), lanes
    spare = np.zeros(np.prod(shape) + LANES)
    skip = -spare.ctypes.data // 8 % LANES  # a vector that straddles two cache lines costs double
    slots = spare[skip : skip - LANES].reshape(shape)
    starts, sources = matrix.indptr.astype(np.uint32), np.pad(matrix.indices, (0, AHEAD)).astype(np.uint32)
    return Memory(
        starts,
        sources,
        matrix.data,
        np.vstack([own_weight, constants]),
        slots,
        np.zeros((n_registers, lanes)),
    )
