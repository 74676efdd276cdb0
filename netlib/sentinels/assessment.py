"""How well a model does on what it has not seen: a table's later rows, or dynamics left out of a pool."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from netlib.errors import listed
from netlib.sentinels.metrics import baseline_nrmse, nrmse
from netlib.sentinels.model import MAX_SENTINELS, SentinelModel

FEWEST_ROWS, RANDOM_DRAWS, POOL_FOLDS = 10, 5, 4
MODEL = "the model"


def split_by_time(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first four fifths of the rows that hold data, and the rest. Dated rows are put in order first."""
    rows = table.dropna(how="all")
    if len(rows) < FEWEST_ROWS:
        raise ValueError(
            f"The table has {len(rows)} rows with data and {table.shape[1]} columns. A held-out test needs "
            f"{FEWEST_ROWS} rows: give more, or read with transpose=True if the rows are the sites."
        )
    if isinstance(rows.index, pd.DatetimeIndex):
        rows = rows.sort_index(kind="stable")
    cut = len(rows) - len(rows) // 5
    return rows.iloc[:cut], rows.iloc[cut:]


def lapsed(table: pd.DataFrame) -> list[Hashable]:
    """The sites that in the latest rows report less than half as often as the median site."""
    counts = split_by_time(table)[1].count()
    return counts.index[counts < counts.median() / 2].tolist()


@dataclass(frozen=True)
class Assessment:
    """A model fitted on the earlier rows of a table, and its estimates of the later ones."""

    model: SentinelModel
    training: pd.DataFrame
    truth: pd.DataFrame
    estimate: pd.DataFrame
    lower: pd.DataFrame
    upper: pd.DataFrame

    @classmethod
    def of(cls, model: SentinelModel, table: pd.DataFrame, level: float = 0.9) -> Self:
        """Fit a copy of `model`, whose decoder must give intervals, and test it."""
        training, truth = split_by_time(table)
        if (training.std() > 0).sum() < 2:
            raise ValueError(
                f"Fewer than two of the columns {listed(table.columns)} vary in the first four fifths of the "
                "rows, so no site can tell of another. Give one column for each site."
            )
        model = clone(model).fit(training)
        return cls(model, training, truth, model.predict(truth), *model.predict_interval(truth, level))

    def at_level(self, level: float) -> Self:
        """The same test with other intervals."""
        lower, upper = self.model.predict_interval(self.truth, level)
        return replace(self, lower=lower, upper=upper)

    def nrmse(self, estimate: pd.DataFrame | np.ndarray) -> float:
        """The RMSE over all held-out values, in percent of the whole table's range."""
        span = np.ptp([[np.nanmin(part), np.nanmax(part)] for part in (self.training, self.truth)])
        return float(100 * np.sqrt(np.nanmean((estimate - self.truth) ** 2)) / span)

    def coverage(self, axis: int | None = None) -> pd.Series | float:
        """The share of held-out values inside their intervals, sentinels aside; with `axis=0`, by site."""
        inside = ((self.lower <= self.truth) & (self.truth <= self.upper)).astype(float)
        known = self.truth.notna() & self.estimate.notna()
        return inside.where(known).drop(columns=self.model.sentinels_).mean(axis=axis)

    def baselines(self) -> dict[str, pd.DataFrame]:
        """Rules that need no model. Each keeps the sentinels' readings, and falls back on a site's mean."""
        training, sentinels = self.training.to_numpy(), self.model.positions_
        mean, spread = self.training.mean().to_numpy(), self.training.std(ddof=0).replace(0, 1).to_numpy()
        scores, present = np.nan_to_num((training - mean) / spread), 1.0 - np.isnan(training)
        correlations = scores[:, sentinels].T @ scores / (present[:, sentinels].T @ present).clip(1)
        best = np.abs(correlations).argmax(axis=0)
        truth, slopes = self.truth.to_numpy(), correlations[best, np.arange(len(best))] * spread
        rules = {
            "each site's mean": mean,
            "mean of the sentinels": self.truth.iloc[:, sentinels].mean(axis=1).to_numpy()[:, None],
            "most correlated sentinel": mean + slopes * ((truth - mean) / spread)[:, sentinels[best]],
        }
        estimates = {}
        for name, rule in rules.items():
            values = np.where(np.isnan(rule + mean), mean, rule) * np.ones_like(truth)
            values[:, sentinels] = np.where(np.isnan(truth), values, truth)[:, sentinels]
            estimates[name] = pd.DataFrame(values, self.truth.index, self.truth.columns)
        return estimates

    def methods(self) -> pd.Series:
        """The n-RMSE of the model, of random sentinels (a mean of five draws), and of the baselines."""
        rng, sites = np.random.default_rng(0), np.flatnonzero(self.training.notna().any())
        count, errors = len(self.model.sentinels_), []
        for _ in range(RANDOM_DRAWS):
            drawn = list(self.truth.columns[rng.choice(sites, count, replace=False)])
            errors.append(self._retried(n_sentinels=count, required=drawn, forbidden=None))
        simple = {name: self.nrmse(estimate) for name, estimate in self.baselines().items()}
        scores = {MODEL: self.nrmse(self.estimate), "random sentinels": np.mean(errors), **simple}
        return pd.Series(scores, name="nrmse").rename_axis("method")

    def sites(self) -> pd.DataFrame:
        """Each site's held-out RMSE in its own units, by the model and by each baseline, and its coverage."""
        estimates = {MODEL: self.estimate, **self.baselines()}
        table = pd.DataFrame({name: ((x - self.truth) ** 2).mean() ** 0.5 for name, x in estimates.items()})
        table = table.mask(table < 1e-12 * self.truth.abs().max().max(), 0)  # round-off
        table.insert(0, "sentinel", table.index.isin(self.model.sentinels_))
        return table.assign(coverage=self.coverage(axis=0)).rename_axis("site")

    def by_count(self) -> pd.DataFrame:
        """The n-RMSE for up to eight numbers of sentinels, chosen with no regard to costs."""
        model, count = self.model, len(self.model.sentinels_)
        allowed = (self.training.notna().any() & ~self.truth.columns.isin(model.forbidden or [])).sum()
        counts = np.append(np.geomspace(1, max(8, 3 * count), 7).round(), count).astype(int)
        counts = np.unique(counts.clip(len(set(model.required or [])), min(allowed, MAX_SENTINELS))).tolist()
        return pd.DataFrame({"n_sentinels": counts, "nrmse": [self._retried(n_sentinels=n) for n in counts]})

    def _retried(self, **settings: Any) -> float:
        model = clone(self.model).set_params(costs=None, budget=None, **settings)
        return self.nrmse(model.fit(self.training).predict(self.truth))


def left_out(model: SentinelModel, library: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Each dynamics as the unknown one: the model's n-RMSE, and that of the sentinels' mean.

    A quarter of the dynamics leave the pool at a time, and the rest choose the sentinels. Where those do not
    vary in a dynamics that was left out, its scores are NaN.
    """
    names = list(library)
    scores = pd.DataFrame(np.nan, pd.Index(names, name="dynamics"), ["nrmse", "baseline"])
    for first in range(min(POOL_FOLDS, len(names))):
        out = names[first::POOL_FOLDS]
        fitted = clone(model).fit({name: library[name] for name in names if name not in out})
        for name in out:
            truth = library[name].to_numpy()
            if np.ptp(readings := truth[:, fitted.positions_]) > 0:
                scores.loc[name] = nrmse(fitted.transfer(readings), truth), baseline_nrmse(readings, truth)
    return scores
