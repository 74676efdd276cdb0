"""A number that stands for several runs at once, one in each SIMD lane.

Arithmetic on `Lanes` computes nothing: it writes LLVM vector instructions. Calling a model's plain Python
function on them therefore compiles it.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function, int32_t

MAX_BRANCHES = 12
_C_LIBRARY = {
    name: name
    for name in ["log", "log2", "log10", "log1p", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh"]
} | {"arctan": "atan"}


class _Fork(Exception):
    """An `if` met a condition that may differ between lanes."""


def _arithmetic(instruction: str, reflected: bool = False) -> Callable[["Lanes", Any], "Lanes"]:
    def method(self: "Lanes", other: Any) -> "Lanes":
        operands = [self.value, self.like(other).value][:: -1 if reflected else 1]
        return Lanes(self.builder, getattr(self.builder, instruction)(*operands, flags=["contract", "arcp"]))

    return method


def _comparison(symbol: str) -> Callable[["Lanes", Any], Any]:
    def method(self: "Lanes", other: Any) -> "Lanes":
        return self.choose(self.builder.fcmp_ordered(symbol, self.value, self.like(other).value), 1, 0)

    return method


class Lanes:
    def __init__(self, builder: ir.IRBuilder, value: ir.Value) -> None:
        self.builder, self.value = builder, value

    __add__, __radd__ = _arithmetic("fadd"), _arithmetic("fadd", reflected=True)
    __sub__, __rsub__ = _arithmetic("fsub"), _arithmetic("fsub", reflected=True)
    __mul__, __rmul__ = _arithmetic("fmul"), _arithmetic("fmul", reflected=True)
    __truediv__, __rtruediv__ = _arithmetic("fdiv"), _arithmetic("fdiv", reflected=True)
    __lt__, __le__, __gt__, __ge__, __eq__, __ne__ = map(_comparison, ["<", "<=", ">", ">=", "==", "!="])

    def __neg__(self) -> "Lanes":
        return self * -1

    def __abs__(self) -> "Lanes":
        return self._intrinsic("fabs")

    def __pow__(self, exponent: Any) -> "Lanes":
        if isinstance(exponent, Lanes) or exponent != int(exponent):
            return self._intrinsic("pow", exponent)
        if exponent <= 1:
            return self if exponent == 1 else 1 / self**-exponent if exponent else self.like(1)
        return self * self ** (exponent - 1) if exponent % 2 else (self * self) ** (exponent // 2)

    def __rpow__(self, base: float) -> "Lanes":
        return self.like(base) ** self

    def __bool__(self) -> bool:
        if not self.builder.answers:
            raise _Fork(self)
        return self.builder.answers.pop()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any) -> "Lanes":
        operands = [self.like(operand) for operand in inputs]
        if ufunc.__name__ in _C_LIBRARY:
            return operands[0]._lane_by_lane(_C_LIBRARY[ufunc.__name__])
        return _UFUNCS[ufunc.__name__](*operands) if ufunc.__name__ in _UFUNCS else NotImplemented

    def like(self, number: Any) -> "Lanes":
        """A Python number, or an LLVM scalar, in every lane."""
        number = number.item() if isinstance(number, np.ndarray) else number
        if isinstance(number, Lanes):
            return number
        if isinstance(number, ir.Value):
            return self._assembled([number] * self.value.type.count)
        return Lanes(self.builder, ir.Constant(self.value.type, [float(number)] * self.value.type.count))

    def choose(self, mask: ir.Value, yes: Any, no: Any) -> "Lanes":
        return Lanes(self.builder, self.builder.select(mask, self.like(yes).value, self.like(no).value))

    def where(self, yes: Any, no: Any) -> "Lanes":
        """`yes` in the lanes where this is not zero, and `no` in the rest."""
        return self.choose(self.builder.fcmp_ordered("!=", self.value, self.like(0).value), yes, no)

    def at_least(self, bound: Any) -> "Lanes":
        """The maximum. A NaN in `self` stays."""
        return (self < bound).where(bound, self)

    def exp(self) -> "Lanes":
        """2^n times a Taylor series: the C library would take the lanes one at a time."""
        builder, x = self.builder, -(-self.at_least(-708)).at_least(-709)
        n = (x * math.log2(math.e))._intrinsic("rint")
        remainder, series = x - n * math.log(2), self.like(0)
        for power in range(11, -1, -1):
            series = series * remainder + 1 / math.factorial(power)
        integers = ir.VectorType(ir.IntType(64), self.value.type.count)
        bits = builder.shl(
            builder.fptosi((n + 1023).value, integers), ir.Constant(integers, [52] * integers.count)
        )
        return series * Lanes(builder, builder.bitcast(bits, self.value.type))

    def _intrinsic(self, name: str, *others: Any) -> "Lanes":
        operands = [self.like(operand).value for operand in (self, *others)]
        return Lanes(self.builder, self._call(f"llvm.{name}.v{self.value.type.count}f64", operands))

    def _lane_by_lane(self, name: str) -> "Lanes":
        lanes = [self.builder.extract_element(self.value, int32_t(k)) for k in range(self.value.type.count)]
        return self._assembled([self._call(name, [lane]) for lane in lanes])

    def _call(self, name: str, operands: list[ir.Value]) -> ir.Value:
        signature = ir.FunctionType(operands[0].type, [operand.type for operand in operands])
        return self.builder.call(get_or_insert_function(self.builder.module, signature, name), operands)

    def _assembled(self, scalars: list[ir.Value]) -> "Lanes":
        vector = ir.Constant(self.value.type, None)
        for lane, scalar in enumerate(scalars):
            vector = self.builder.insert_element(vector, scalar, int32_t(lane))
        return Lanes(self.builder, vector)


_UFUNCS: dict[str, Callable[..., Lanes]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "less": operator.lt, "less_equal": operator.le, "greater": operator.gt, "greater_equal": operator.ge,
    "power": operator.pow, "absolute": abs, "exp": Lanes.exp, "maximum": Lanes.at_least,
    "minimum": lambda a, b: (a > b).where(b, a),
    "sign": lambda a: (a > 0) - (a < 0),
    "square": lambda a: a * a,
    "sqrt": lambda a: a._intrinsic("sqrt"),
}  # fmt: skip


def trace(
    anchor: Lanes, function: Callable[..., Any], *arguments: Any, answers: tuple[bool, ...] = ()
) -> list[Lanes]:
    """Call a function that returns a tuple. At an `if`, follow both ways and let each lane keep its own."""
    if len(answers) > MAX_BRANCHES:
        raise TypeError(f"it branches more than {MAX_BRANCHES} times")
    anchor.builder.answers = list(answers[::-1])
    try:
        return [anchor.like(value) for value in function(*arguments)]
    except _Fork as fork:
        condition = fork.args[0]
    ways = [trace(anchor, function, *arguments, answers=(*answers, answer)) for answer in (True, False)]
    return [condition.where(yes, no) for yes, no in zip(*ways, strict=True)]
