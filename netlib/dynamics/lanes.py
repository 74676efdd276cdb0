"""Kernels that advance several runs side by side in SIMD lanes.

Arrays have one row per variable, and in a row the lanes of a node lie together. An edge then moves one vector,
and all else is a flat loop that LLVM vectorises. There are `LANES` lanes, or one.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
FAST: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "arcp", "nsz"}}


@njit(cache=True, **FAST)
def sum_edges(
    starts: np.ndarray,
    sources: np.ndarray,
    weights: np.ndarray,
    lanes: int,
    sent: np.ndarray,
    sums: np.ndarray,
) -> None:
    """The product of a CSR matrix with `sent`, lane by lane."""
    if lanes == 1:
        for node in range(len(starts) - 1):
            _sum_row(sums, node, sent, sources, weights, starts[node], starts[node + 1], 1)
    else:
        for node in range(len(starts) - 1):
            _sum_row(sums, node, sent, sources, weights, starts[node], starts[node + 1], LANES)


@njit(cache=True, **FAST)
def shift_sums(
    sums: np.ndarray, weight: np.ndarray, new: np.ndarray, old: np.ndarray, out: np.ndarray
) -> None:
    for n in range(len(out)):
        out[n] = sums[n] + weight[n] * (new[n] - old[n])


@intrinsic(prefer_literal=True)
def _sum_row(
    _: Any, out: Any, row: Any, values: Any, indices: Any, weights: Any, start: Any, stop: Any, lanes: Any
) -> Any:
    """Written in LLVM's own terms, as numba has no vector type and leaves so short a loop scalar."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def address(argument: int, index: Any, element: Any) -> Any:
            array = context.make_array(signature.args[argument])(context, builder, arguments[argument])
            return builder.gep(builder.bitcast(array.data, element.as_pointer()), [index])

        width = lanes.literal_value
        vector = ir.VectorType(ir.DoubleType(), width)
        total = cgutils.alloca_once_value(builder, ir.Constant(vector, [0.0] * width))
        with cgutils.for_range_slice(builder, arguments[5], arguments[6], cgutils.intp_t(1)) as (edge, _):
            source = builder.zext(builder.load(address(3, edge, cgutils.int32_t)), cgutils.intp_t)
            weight, spread = builder.load(address(4, edge, ir.DoubleType())), ir.Constant(vector, None)
            for lane in range(width):
                spread = builder.insert_element(spread, weight, cgutils.int32_t(lane))
            term = builder.fmul(spread, builder.load(address(2, source, vector), align=8))
            builder.store(builder.fadd(builder.load(total), term), total)
        builder.store(builder.load(total), address(0, arguments[1], vector), align=8)

    return types.void(out, types.intp, values, indices, weights, types.intp, types.intp, lanes), generate


@intrinsic(prefer_literal=True)
def load(_: Any, rows: Any, n: Any, count: Any) -> Any:
    """`tuple(rows[:count, n])`"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cells = _column(context, builder, rows, arguments, count.literal_value)
        return context.make_tuple(builder, signature.return_type, [builder.load(cell) for cell in cells])

    return types.UniTuple(types.float64, count.literal_value)(rows, types.intp, count), generate


@intrinsic
def store(_: Any, rows: Any, n: Any, values: Any) -> Any:
    """`rows[:, n] = values`"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for k, cell in enumerate(_column(context, builder, rows, arguments, len(values))):
            value = builder.extract_value(arguments[2], k)
            builder.store(context.cast(builder, value, values[k], types.float64), cell)

    return types.void(rows, types.intp, values), generate


def _column(context: Any, builder: Any, rows: Any, arguments: Any, count: int) -> list[Any]:
    array = context.make_array(rows)(context, builder, arguments[0])
    places = [[cgutils.intp_t(k), arguments[1]] for k in range(count)]
    return [cgutils.get_item_pointer(context, builder, rows, array, place) for place in places]
