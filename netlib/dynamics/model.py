"""The one form in which every dynamics is written."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from netlib.dynamics.wiring import Wiring
from netlib.errors import unknown

Values = tuple[float, ...]
Span = tuple[float, float]
COUPLINGS = ("adjacency", "laplacian", "mobility")
FLAT = 0.02  # the mean state below which the paper trims a range


def first_variable(x: Values, c: Values) -> Values:
    return (x[0],)


@dataclass(frozen=True)
class Model:
    """What a node does, given its own state and sums over its incoming edges.

    The functions are plain scalar Python, compiled on first use. In them `x` is the tuple of the node's
    variables, `s` the tuple of its edge sums, `p` the control value and `c` the tuple of its constants.

    Attributes:
        name: Names the model in tables and errors.
        rate: `rate(x, s, p, c)` returns the tuple of the variables' time derivatives.
        variables: The names of a node's variables.
        initial: The initial value of each variable.
        send: `send(x, c)` returns the tuple of messages m that a node sends; each has its sum in `s`.
        pair: `pair(mine, theirs)` makes an edge's term from the messages of both of its ends.
        coupling: The sum is of `A_ij m_j` ("adjacency"), of `A_ij (m_j - m_i)` ("laplacian"), or of
            `A_ij m_j / k_j`, less `m_i` ("mobility").
        constants: Per-node constants by name: a uniform range `(low, high)`, or a function of the wiring.
        nonnegative: Clip the state at zero after each step.
        observe: Picks what a sweep records from the tuple of final states (default: the first variable).
        control: The control parameter's name.
        span: The range of control values, or a function of the wiring that gives it.
        t_max: The time at which a sweep reads the state.
        warm_start: Sweep downwards, starting each value from the last one's final state.
        widen_to: Double the range until the mean state at its middle reaches this.
        trim_below: Cut a fifth off an end of the range while the mean state there is below this.
        stiff: False takes an explicit method, which is quicker where the path matters more than its end.
        max_step: The longest step. An explicit term left at its stability limit rings and never settles.
        equilibrium: `equilibrium(wiring, values)` replaces integration where a formula exists.
    """

    name: str
    rate: Callable[..., Values]
    variables: tuple[str, ...] = ("x",)
    initial: Values = (0.1,)
    send: Callable[..., Values] = first_variable
    pair: Callable[[float, float], float] | None = None
    coupling: str = "adjacency"
    constants: Mapping[str, Span | Callable[[Wiring], Any]] = field(default_factory=dict)
    nonnegative: bool = False
    observe: Callable[[Any], np.ndarray] | None = None
    control: str = "p"
    span: Span | Callable[[Wiring], Span] | None = None
    t_max: float = 200.0
    warm_start: bool = False
    widen_to: float | None = None
    trim_below: float | None = None
    stiff: bool = True
    max_step: float = np.inf
    equilibrium: Callable[[Wiring, np.ndarray], np.ndarray] | None = None

    def __post_init__(self) -> None:
        if self.coupling not in COUPLINGS:
            raise unknown("coupling", self.coupling, COUPLINGS)
        if self.pair and self.coupling != "adjacency":
            raise ValueError("A model with `pair` has adjacency coupling: write any difference into `pair`.")

    def count_messages(self) -> int:
        """Calls the model once on numbers, where a slip in its tuples gives a readable error."""
        half = np.float64(0.5)
        x, c = (half,) * len(self.variables), (half,) * len(self.constants)
        with np.errstate(all="ignore"):
            messages = self.send(x, c)
            rates = self.rate(x, messages, half, c) if isinstance(messages, tuple) else None
        if not isinstance(rates, tuple) or len(rates) != len(x):
            raise ValueError(
                f"`send` and `rate` of {self.name} must return tuples, such as `(value,)`; "
                f"`rate` returns one value for each of {self.variables}."
            )
        return len(messages)

    def node_constants(self, wiring: Wiring, seed: int, given: Mapping[str, Any] | None = None) -> np.ndarray:
        """Constants by nodes. Each name has its own random stream, which variants of a model share."""
        given = given or {}
        for name in given.keys() - self.constants.keys():
            raise unknown(f"constant of {self.name}", name, self.constants)
        table = np.empty((len(self.constants), len(wiring.labels)))
        for row, (name, rule) in zip(table, self.constants.items(), strict=True):
            if name in given:
                row[:] = given[name]
            elif callable(rule):
                row[:] = rule(wiring)
            else:
                row[:] = np.random.default_rng([seed, zlib.crc32(name.encode())]).uniform(*rule, len(row))
        return table
