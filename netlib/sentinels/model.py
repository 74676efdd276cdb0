"""The estimator that chooses sentinels and reconstructs every node from them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from numbers import Integral, Real
from typing import Any, Self
from warnings import catch_warnings, warn

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from netlib.errors import listed, unknown
from netlib.sentinels.adaptive import AdaptiveDecoder
from netlib.sentinels.calibration import Calibration, calibrate
from netlib.sentinels.decoders import LinearDecoder, ShallowDecoder, fit_ridge
from netlib.sentinels.labels import labelled_like, sentinel_readings, training_blocks
from netlib.sentinels.placement import Constraints, place
from netlib.sentinels.pool import Pool, Sources
from netlib.sentinels.regression import sentinel_span
from netlib.sentinels.selectors import SELECTORS
from netlib.sentinels.snapshots import N_FOLDS, fill_gaps, folds, is_curve

DECODERS = ("auto", "ridge", "nn")
MAX_SENTINELS = 500


class SentinelModel(BaseEstimator):
    """Choose a few sentinel nodes and reconstruct the state of all nodes from their readings.

    Parameters
    ----------
    n_sentinels
        How many nodes to read; ⌊ln N⌋ by default.
    selector
        "auto" searches for the nodes that serve the default decoder best. "mincorr", "qr" and "random" are
        as in Masuda et al.
    decoder
        "auto" is a kernel regression that adapts to noise and to missing readings, and gives intervals.
        "ridge" and "nn" are as in Masuda et al.
    required, forbidden
        Nodes that must be, and that must not be, sentinels.
    costs, budget
        Each node's cost (by label, or in column order; 1 by default) and the most that the sentinels may
        cost together. A tight budget lowers the default number of sentinels.
    alpha
        The ridge decoder's penalty.
    hidden, bias, epochs, learning_rate
        The NN decoder's width, bias terms and Adam schedule: by default 200 epochs at 0.01 for one source,
        and 400 at 0.005 for a pool.
    device
        Where the NN decoder trains: a torch device, or "auto" for a GPU when there is one.
    random_state
        Seeds the selectors and the NN decoder's initial weights.

    Attributes
    ----------
    sentinels_
        The labels of the nodes to read.
    nodes_
        The labels of all nodes, in the order of the estimates.
    """

    decoder_: AdaptiveDecoder | LinearDecoder | ShallowDecoder
    calibration_: Calibration | None
    nodes_: pd.Index
    n_features_in_: int
    sentinels_: list[Hashable]
    positions_: np.ndarray
    empty_: np.ndarray
    sentinel_range_: tuple[float, float]
    nonnegative_: bool

    def __init__(
        self,
        n_sentinels: int | None = None,
        *,
        selector: str = "auto",
        decoder: str = "auto",
        required: Sequence[Hashable] | None = None,
        forbidden: Sequence[Hashable] | None = None,
        costs: Any = None,
        budget: float | None = None,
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
        self.required = required
        self.forbidden = forbidden
        self.costs = costs
        self.budget = budget
        self.alpha = alpha
        self.hidden = hidden
        self.bias = bias
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.device = device
        self.random_state = random_state

    def fit(self, states: Any, y: Any = None) -> Self:
        """Learn from a table of snapshots by nodes, or from a dict of such tables, which are pooled."""
        fit_many([(self, None)], states)
        return self

    def predict(self, readings: Any) -> Any:
        """All nodes, row by row, from sentinel readings in the units of training or of `calibrate`."""
        inputs, calibration = self._inputs(readings)
        return self._labelled(readings, calibration.outward(self.decoder_(inputs)))

    def predict_interval(self, readings: Any, level: float = 0.9) -> tuple[Any, Any]:
        """Lower and upper bounds, shaped like `predict`, that hold the share `level` of all values."""
        if not 0 < level < 1:
            raise ValueError(f"level={level!r} is not valid. Give a share between 0 and 1, such as 0.9.")
        inputs, calibration = self._inputs(readings)
        decoder = self._adaptive("predict_interval")
        centre, half = decoder(inputs), decoder.half_widths(inputs, level)
        lower, upper = calibration.outward(centre - half), calibration.outward(centre + half)
        return self._labelled(readings, lower), self._labelled(readings, upper)

    def unfamiliar(self, readings: Any) -> Any:
        """True for each row of readings unlike the training data, so that its estimate is doubtful."""
        inputs, _ = self._inputs(readings)
        flags = self._adaptive("unfamiliar").unfamiliar(inputs)
        if isinstance(readings, pd.DataFrame):
            return pd.Series(flags, readings.index, name="unfamiliar")
        return bool(flags[0]) if np.ndim(readings) == 1 else flags

    def calibrate(self, readings: Any) -> Self:
        """A copy for another dynamics or unit, set from the sentinels' readings alone."""
        monitor, values = copy(self), self._read(readings)
        if len(np.unique(values[~np.isnan(values)])) < 2:
            raise ValueError(
                "The sentinels' readings do not vary, so they give no scale to calibrate on. "
                "Pass readings from several conditions, ideally spanning the system's range."
            )
        if isinstance(decoder := self.decoder_, AdaptiveDecoder):
            monitor.decoder_, monitor.calibration_ = decoder.calibrated(values)
        else:
            monitor.calibration_ = calibrate(
                values, self.sentinel_range_, lambda x: decoder(x, self.positions_)
            )
        monitor.nonnegative_ = False
        return monitor

    def transfer(self, readings: Any) -> Any:
        """Calibrate on the readings, then reconstruct them."""
        return self.calibrate(readings).predict(readings)

    def score(self, states: Any, y: Any = None) -> float:
        """Minus the n-RMSE, in percent, on a table of all nodes. A pooled model calibrates first."""
        error, span = self._error(states)
        if not span > 0:
            raise ValueError("The states are constant, so they have no range to measure by. Score more rows.")
        return -100 * error / span

    def error_curve(self, states: Any, counts: Iterable[int] | None = None) -> pd.DataFrame:
        """The cross-validated n-RMSE, in percent, for each number of sentinels (default: up to 2 ⌊ln N⌋).

        Each fold chooses its own sentinels. A table is split into five blocks of rows, a sweep into five
        interleaved sets, and a pool by its sources. Default counts that the constraints rule out are skipped.
        """
        self._check()
        nodes, blocks = training_blocks(states)
        if counts is None:
            settings = {**self.get_params(), "n_sentinels": None}
            limits = Constraints.of(
                nodes, _reporting(map(np.isnan, blocks.values())), 2 * default_count(len(nodes)), settings
            )
            counts = range(max(1, len(limits.required)), limits.counts.stop)
        tables = {name: pd.DataFrame(block, columns=nodes) for name, block in blocks.items()}
        rows = []
        for count in counts:
            model, errors = clone(self).set_params(n_sentinels=count), []
            for training, tests in _splits(tables):
                with catch_warnings(action="ignore", category=UserWarning):  # of nodes empty in one fold
                    model.fit(training)
                errors.append(np.mean([100 * model._error(test)[0] / span for test, span in tests]))
            rows.append((count, np.mean(errors), np.std(errors, ddof=1) / np.sqrt(len(errors))))
        return pd.DataFrame(rows, columns=["n_sentinels", "nrmse", "standard_error"])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.decoder == "auto"
        return tags

    def _read(self, readings: Any) -> np.ndarray:
        if not hasattr(self, "decoder_"):
            raise NotFittedError("This SentinelModel is not fitted yet. Call fit(states) first.")
        values = sentinel_readings(readings, self.nodes_, self.positions_)
        if (gaps := np.isnan(values).any(axis=0)).any():
            self._adaptive(f"NaN in the readings of {listed(self.nodes_[self.positions_[gaps]].tolist())}")
        return values

    def _inputs(self, readings: Any) -> tuple[np.ndarray, Calibration]:
        values = self._read(readings)
        if self.calibration_ is None:
            raise ValueError(
                "A pooled model has no units. Call calibrate(readings) first, or use transfer(readings)."
            )
        return self.calibration_.inward(values), self.calibration_

    def _adaptive(self, need: str) -> AdaptiveDecoder:
        if not isinstance(self.decoder_, AdaptiveDecoder):
            raise ValueError(f'The paper\'s decoders do not support {need}. Fit with decoder="auto".')
        return self.decoder_

    def _labelled(self, readings: Any, values: np.ndarray) -> Any:
        if self.nonnegative_:  # counts stay counts, unless the readings themselves go below zero
            np.maximum(values, 0, out=values, where=~(self._read(readings) < 0).any(axis=1, keepdims=True))
        values[:, self.empty_] = np.nan
        return labelled_like(readings, values, self.nodes_)

    def _error(self, states: Any) -> tuple[float, float]:
        """The RMSE on the cells that hold data, and their range."""
        readings = self._read(states)
        estimates = self.transfer(readings) if self.calibration_ is None else self.predict(readings)
        truth = sentinel_readings(states, self.nodes_, np.arange(len(self.nodes_)))
        return float(np.sqrt(np.nanmean((estimates - truth) ** 2))), float(
            np.nanmax(truth) - np.nanmin(truth)
        )

    def _check(self) -> None:
        for kind, known in ("selector", ("auto", *SELECTORS)), ("decoder", DECODERS):
            if getattr(self, kind) not in known:
                raise unknown(kind, getattr(self, kind), known)
        for name in "n_sentinels", "hidden", "epochs":
            if (value := getattr(self, name)) is not None and not (
                isinstance(value, Integral) and int(value) > 0
            ):
                raise ValueError(f"{name}={value!r} is not valid. Give a whole number of at least 1.")
        for name in "alpha", "learning_rate", "budget":
            if (value := getattr(self, name)) is not None and not (
                isinstance(value, Real) and 0 <= float(value) < np.inf
            ):
                raise ValueError(f"{name}={value!r} is not valid. Give a finite number of at least 0.")
        if (self.n_sentinels or 0) > MAX_SENTINELS and "auto" in (self.selector, self.decoder):
            raise ValueError(
                f"n_sentinels={self.n_sentinels} is over the limit of {MAX_SENTINELS}. Ask for fewer."
            )
        if self._constrained() and self.selector != "auto":
            raise ValueError('The paper\'s selectors take no constraints or costs. Use selector="auto".')

    def _constrained(self) -> bool:
        return any(value is not None for value in (self.required, self.forbidden, self.costs, self.budget))

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(np.random.default_rng(self.random_state).integers(2**31))

    def _select(self, pool: Pool, nodes: pd.Index, reporting: np.ndarray, sweeps: bool) -> np.ndarray:
        count = self.n_sentinels or default_count(len(nodes))
        if count > len(nodes):
            raise ValueError(f"n_sentinels={count} is more than the {len(nodes)} nodes. Ask for fewer.")
        if self.selector == "auto":
            constraints = Constraints.of(nodes, reporting, count, self.get_params())
            return place(pool.blocks, sweeps, reporting, constraints, self._seed())
        positions = SELECTORS[self.selector](pool, count, self._seed())
        if empty := nodes[positions[reporting[positions] == 0]].tolist():
            raise ValueError(
                f'{self.selector!r} chose {listed(empty)}, which have no data. Use selector="auto".'
            )
        return positions

    def _adopt(self, pool: Pool, nodes: pd.Index, positions: np.ndarray, reporting: np.ndarray) -> None:
        """Set all that `fit` learns but the decoder."""
        self.nodes_, self.n_features_in_ = nodes, len(nodes)
        self.positions_, self.sentinels_ = positions, nodes[positions].tolist()
        self.empty_ = np.flatnonzero(reporting == 0)
        if len(self.empty_):
            warn(
                f"No data for {listed(nodes[self.empty_].tolist())}: the estimates there are NaN.",
                stacklevel=4,
            )
        inputs = pool.columns(positions)
        self.sentinel_range_ = float(inputs.min()), float(inputs.max())
        self.calibration_, self.nonnegative_ = None, False
        if len(pool.names) == 1:
            low, high = pool.sources.ranges[pool.names[0]]
            if self.decoder == "auto":  # which scales by the sentinels, not by all nodes
                self.nonnegative_ = low >= 0
                start = low + (high - low) * self.sentinel_range_[0]
                low, high = start, start + (high - low) * sentinel_span(inputs)
            self.calibration_ = Calibration.of_source((low, high))


def default_count(n_nodes: int) -> int:
    """⌊ln N⌋, and at least one."""
    return max(1, int(np.log(n_nodes)))


def fit_many(jobs: Sequence[tuple[SentinelModel, Sequence[Hashable] | None]], states: Any) -> None:
    """Fit each model on the named sources of `states` (None: all), sharing what work they can."""
    for model, _ in jobs:
        model._check()
    nodes, blocks = training_blocks(states)
    sources = Sources({name: fill_gaps(block) for name, block in blocks.items()})
    pools = {names: Pool(sources, names) for names in {tuple(names or blocks) for _, names in jobs}}
    gaps = {name: np.isnan(block) for name, block in blocks.items()}
    curves = {name: is_curve(block) for name, block in sources.blocks.items()}
    selections: dict[Hashable, np.ndarray] = {}
    neural = []
    for model, names in jobs:
        pool = pools[tuple(names or blocks)]
        reporting = _reporting(gaps[name] for name in pool.names)
        sweeps = bool(np.mean([curves[name] for name in pool.names]) >= 0.5)
        key = pool, model.selector, model.n_sentinels, model._seed(), model._constrained() and id(model)
        if key not in selections:
            selections[key] = model._select(pool, nodes, reporting, sweeps)
        model._adopt(pool, nodes, positions := selections[key], reporting)
        if model.decoder == "auto":
            model.decoder_ = AdaptiveDecoder.fit(
                pool.blocks, [gaps[name] for name in pool.names], positions, sweeps
            )
        elif model.decoder == "ridge":
            model.decoder_ = fit_ridge(pool, positions, model.alpha)
        else:
            neural.append((model, pool))
    if neural:
        _fit_neural(neural)


def _reporting(gaps: Iterable[np.ndarray]) -> np.ndarray:
    """The share of each node's cells that hold data."""
    return np.mean([1 - mask.mean(axis=0) for mask in gaps], axis=0)


def _splits(tables: dict[Hashable, pd.DataFrame]) -> Iterator[tuple[Any, list[tuple[pd.DataFrame, float]]]]:
    """Training states, and the held-out tables with the range of the source of each."""
    spans = {name: np.nanmax(table) - np.nanmin(table) for name, table in tables.items()}
    if len(tables) > 1:
        for first in range(min(N_FOLDS, len(tables))):
            out = list(tables)[first::N_FOLDS]
            rest = {name: table for name, table in tables.items() if name not in out}
            yield rest, [(tables[name], spans[name]) for name in out]
        return
    ((name, table),) = tables.items()
    block = fill_gaps(table.to_numpy()) / (spans[name] or 1)
    groups = folds(block, is_curve(block))
    for group in np.unique(groups):
        yield table[groups != group], [(table[groups == group], spans[name])]


def _fit_neural(jobs: Sequence[tuple[SentinelModel, Pool]]) -> None:
    from netlib.sentinels.neural import Training, train

    def settings(model: SentinelModel, pool: Pool) -> Training:
        epochs, rate = (400, 5e-3) if len(pool.names) > 1 else (200, 1e-2)
        schedule = model.epochs or epochs, model.learning_rate or rate
        return Training(model.hidden, bool(model.bias), *schedule, model.device, model._seed())

    decoders = train([(pool, model.positions_, settings(model, pool)) for model, pool in jobs])
    for (model, _), decoder in zip(jobs, decoders, strict=True):
        model.decoder_ = decoder
