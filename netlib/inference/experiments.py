"""Learning curves of any inference method on the simulated benchmarks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from netlib.inference.protocols import PROTOCOLS, Experiments, simulate
from netlib.inference.scoring import link_strengths, score
from netlib.tasks import run

VIEWS = ("variables", "hidden", "shuffled")  # these choose what is observed, and need no new simulation
SIGNS = {"activating": 1, "inhibiting": -1}


def simulations(settings: Sequence[Mapping[str, Any]]) -> list[Experiments]:
    """Cached results of `simulate`, seen through `Experiments.observe`. A setting has arguments of both."""
    results = run(simulate, map(_job, settings), label="Simulating")
    views = [{key: setting[key] for key in VIEWS if key in setting} for setting in settings]
    return [data.observe(**view) for data, view in zip(results, views, strict=True)]


def _job(setting: Mapping[str, Any]) -> dict[str, Any]:
    """Without the settings that restate the protocol, so that equal simulations share a cache entry."""
    job = {"system": "goodwin", **setting}
    usual = PROTOCOLS.get(job["system"])
    return {
        key: value for key, value in job.items() if key not in VIEWS and getattr(usual, key, ...) != value
    }


def curves(
    methods: Mapping[str, Any],
    conditions: Mapping[Any, Mapping[str, Any]],
    counts: Sequence[int],
    seeds: Iterable[int],
    by_sign: bool = False,
) -> pd.DataFrame:
    """Score each method on the first `counts` experiments of one network per condition and seed.

    A method is an estimator with `fit(responses, drives)` and `scores_`, or a function from `Experiments` to
    scores. A condition is a setting of `simulations`. `by_sign` also scores an estimator's `jacobian_` on the
    activating and the inhibiting links. Columns: condition, seed, method, experiments, links, auc, aupr.
    """
    counts, seeds, tables = sorted({int(count) for count in counts}), [int(seed) for seed in seeds], []
    if not (counts and seeds):
        raise ValueError("Give at least one number of experiments and one network.")
    cases = [(label, seed) for label in conditions for seed in seeds]
    settings = [{**conditions[label], "n_experiments": counts[-1], "seed": seed} for label, seed in cases]
    simulated = simulations(settings)
    for name, method in methods.items():
        jobs = [{"method": method, "data": data, "counts": counts, "by_sign": by_sign} for data in simulated]
        for (label, seed), rows in zip(cases, run(_curve, jobs, label=name), strict=True):
            tables += [{"condition": label, "seed": seed, "method": name} | row for row in rows]
    return pd.DataFrame(tables).round({"auc": 4, "aupr": 4})


def _curve(method: Any, data: Experiments, counts: list[int], by_sign: bool) -> list[dict[str, Any]]:
    rows = []
    for count in counts:
        first = data.first(count)
        fitted = clone(method).fit(first.responses, first.drives) if hasattr(method, "fit") else None
        areas = {"any": score(method(first) if fitted is None else fitted.scores_, data.links)}
        if by_sign and fitted is not None:
            strengths = link_strengths(fitted.jacobian_)
            areas |= {links: score(strengths, data.links, sign) for links, sign in SIGNS.items()}
        rows += [{"experiments": count, "links": links, **area} for links, area in areas.items()]
    return rows


def needed(table: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
    """For each curve, the number of experiments at which the AUC first reaches `level`, interpolated.

    The column `needed` is NaN for a curve that never does, and the smallest count for one that starts above.
    """

    def crossing(curve: pd.DataFrame) -> float:
        counts, auc = curve.sort_values("experiments").to_numpy(float).T
        if not (auc >= level).any():
            return np.nan
        last = int(np.argmax(auc >= level))
        around = slice(max(last - 1, 0), last + 1)
        return float(np.interp(level, auc[around], counts[around]))

    groups = table.groupby(["condition", "seed", "method", "links"], sort=False)
    return groups[["experiments", "auc"]].apply(crossing).rename("needed").reset_index()


def sampling_error(samples: pd.DataFrame, lengths: Iterable[int]) -> pd.DataFrame:
    """The error of the mean of consecutive samples of one long run, in units of the samples' spread.

    It is the standard deviation among the means of disjoint blocks, as a root mean square over the columns.
    """
    values, rows = (samples / samples.std()).to_numpy(), []
    for length in lengths:
        if not 1 <= length <= len(values) // 2:
            raise ValueError(
                f"{len(values)} samples do not make two blocks of {length}. Record a longer run."
            )
        blocks = values[: len(values) // length * length].reshape(-1, length, values.shape[1])
        rows.append({"samples": length, "error": np.sqrt(blocks.mean(axis=1).var(axis=0, ddof=1).mean())})
    return pd.DataFrame(rows)


def linear_misfit(data: Experiments) -> float:
    """By how much the true Jacobian misses `responses @ J.T = -drives`, relative to the drives."""
    drives = data.drives.to_numpy()
    return float(
        np.linalg.norm(data.responses.to_numpy() @ data.jacobian.to_numpy().T + drives)
        / np.linalg.norm(drives)
    )
