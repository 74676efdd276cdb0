"""The estimator that chooses sentinels and reconstructs every node from them."""

from collections.abc import Hashable, Sequence
from copy import copy
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from netlib.errors import unknown
from netlib.sentinels.calibration import Calibration, calibrate
from netlib.sentinels.decoders import LinearDecoder, ShallowDecoder, fit_ridge
from netlib.sentinels.labels import labelled_like, sentinel_readings, training_blocks
from netlib.sentinels.pool import Pool, Sources
from netlib.sentinels.selectors import SELECTORS

DECODERS = ("ridge", "nn")


class SentinelModel(BaseEstimator):
    """Choose a few sentinel nodes and reconstruct the state of all nodes from their readings.

    Parameters
    ----------
    n_sentinels
        How many nodes to read; ⌊ln N⌋ by default.
    selector
        "mincorr", "qr" or "random", as in Masuda et al.
    decoder
        "ridge" or "nn", as in Masuda et al.
    alpha
        The ridge decoder's penalty.
    hidden, bias, epochs, learning_rate
        The NN decoder's width, bias terms and Adam schedule: by default 200 epochs at 0.01 for one source,
        and 400 at 0.005 for a pool.
    device
        Where the NN decoder trains: a torch device, or "auto" for a GPU when there is one.
    random_state
        Seeds the random selector and the NN decoder's initial weights.

    Attributes
    ----------
    sentinels_
        The labels of the nodes to read.
    nodes_
        The labels of all nodes, in the order of the estimates.
    """

    decoder_: LinearDecoder | ShallowDecoder

    def __init__(
        self,
        n_sentinels: int | None = None,
        *,
        selector: str = "qr",
        decoder: str = "ridge",
        alpha: float = 1e-2,
        hidden: int = 64,
        bias: bool = False,
        epochs: int | None = None,
        learning_rate: float | None = None,
        device: str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.n_sentinels = n_sentinels
        self.selector = selector
        self.decoder = decoder
        self.alpha = alpha
        self.hidden = hidden
        self.bias = bias
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.device = device
        self.random_state = random_state

    def fit(self, states: Any, y: None = None) -> Self:
        """Learn from a table of snapshots by nodes, or from a dict of such tables, which are pooled."""
        fit_many([(self, None)], states)
        return self

    def predict(self, readings: Any) -> Any:
        """All nodes, row by row, from sentinel readings in the units of training or of `calibrate`."""
        values = self._read(readings)
        if self.calibration_ is None:
            raise ValueError(
                "A pooled model has no units. Call calibrate(readings) first, or use transfer(readings)."
            )
        estimates = self.calibration_.outward(self.decoder_(self.calibration_.inward(values)))
        return labelled_like(readings, estimates, self.nodes_)

    def calibrate(self, readings: Any) -> Self:
        """A copy for another dynamics or unit, set from the sentinels' readings alone."""
        monitor = copy(self)
        monitor.calibration_ = calibrate(
            self._read(readings), self.sentinel_range_, lambda inputs: self.decoder_(inputs, self.positions_)
        )
        return monitor

    def transfer(self, readings: Any) -> Any:
        """Calibrate on the readings, then reconstruct them."""
        return self.calibrate(readings).predict(readings)

    def _read(self, readings: Any) -> np.ndarray:
        if not hasattr(self, "decoder_"):
            raise NotFittedError("This SentinelModel is not fitted yet. Call fit(states) first.")
        return sentinel_readings(readings, self.nodes_, self.positions_)

    def _check(self) -> None:
        for kind, known in ("selector", SELECTORS), ("decoder", DECODERS):
            if getattr(self, kind) not in known:
                raise unknown(kind, getattr(self, kind), known)
        for name in "n_sentinels", "hidden", "epochs":
            if (value := getattr(self, name)) is not None and not (
                isinstance(value, Integral) and int(value) > 0
            ):
                raise ValueError(f"{name}={value!r} is not valid. Give a whole number of at least 1.")
        for name in "alpha", "learning_rate":
            if (value := getattr(self, name)) is not None and not (
                isinstance(value, Real) and 0 <= float(value) < np.inf
            ):
                raise ValueError(f"{name}={value!r} is not valid. Give a finite number of at least 0.")

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(np.random.default_rng(self.random_state).integers(2**31))

    def _select(self, pool: Pool, nodes: pd.Index, known: dict[Hashable, np.ndarray]) -> None:
        """Set all that `fit` learns but the decoder. `known` holds the selections made so far."""
        count = self.n_sentinels or default_count(len(nodes))
        if count > len(nodes):
            raise ValueError(f"n_sentinels={count} is more than the {len(nodes)} nodes. Ask for fewer.")
        key = pool, self.selector, count, self._seed()
        if key not in known:
            known[key] = SELECTORS[self.selector](pool, count, key[-1])
        self.nodes_, self.positions_ = nodes, known[key]
        self.sentinels_ = nodes[self.positions_].tolist()
        inputs = pool.columns(self.positions_)
        self.sentinel_range_ = float(inputs.min()), float(inputs.max())
        pooled = len(pool.names) > 1
        self.calibration_ = None if pooled else Calibration.of_source(pool.sources.ranges[pool.names[0]])


def default_count(n_nodes: int) -> int:
    """⌊ln N⌋, and at least one."""
    return max(1, int(np.log(n_nodes)))


def fit_many(jobs: Sequence[tuple[SentinelModel, Sequence[Hashable] | None]], states: Any) -> None:
    """Fit each model on the named sources of `states` (None: all), sharing what work they can."""
    for model, _ in jobs:
        model._check()
    nodes, blocks = training_blocks(states)
    sources = Sources(blocks)
    pools = {names: Pool(sources, names) for names in {tuple(names or blocks) for _, names in jobs}}
    selections: dict[Hashable, np.ndarray] = {}
    neural = []
    for model, names in jobs:
        pool = pools[tuple(names or blocks)]
        model._select(pool, nodes, selections)
        if model.decoder == "ridge":
            model.decoder_ = fit_ridge(pool, model.positions_, model.alpha)
        else:
            neural.append((model, pool))
    if neural:
        _fit_neural(neural)


def _fit_neural(jobs: Sequence[tuple[SentinelModel, Pool]]) -> None:
    from netlib.sentinels.neural import Training, train

    def settings(model: SentinelModel, pool: Pool) -> Training:
        epochs, rate = (400, 5e-3) if len(pool.names) > 1 else (200, 1e-2)
        schedule = model.epochs or epochs, model.learning_rate or rate
        return Training(model.hidden, bool(model.bias), *schedule, model.device, model._seed())

    decoders = train([(pool, model.positions_, settings(model, pool)) for model, pool in jobs])
    for (model, _), decoder in zip(jobs, decoders, strict=True):
        model.decoder_ = decoder
