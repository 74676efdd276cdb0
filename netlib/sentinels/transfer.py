"""Transfer experiments: train on some dynamics, reconstruct others from their sentinels, and score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from netlib.errors import unknown
from netlib.sentinels.metrics import baseline_nrmse, held_out, nrmse
from netlib.sentinels.model import SentinelModel, default_count, fit_many
from netlib.tasks import run

Library = Mapping[str, pd.DataFrame]  # one network's sweeps, by the name of the dynamics


@dataclass(frozen=True)
class Trial:
    """One model: its name in the results, the dynamics that train it, and those that test it."""

    source: str
    training: tuple[str, ...]
    targets: tuple[str, ...]

    def tested_rows(self, target: str, n_rows: int, seed: int, block: int | None = None) -> np.ndarray:
        """The rows of a target that training has not seen."""
        return held_out(n_rows, seed, block) if target in self.training else np.full(n_rows, True)


def singles(sources: Iterable[str], targets: Sequence[str]) -> list[Trial]:
    """Each source alone, on every target."""
    return [Trial(source, (source,), tuple(targets)) for source in sources]


def pooled(names: Sequence[str]) -> list[Trial]:
    """One pool, such as C11, on the held-out rows of its own members."""
    return [Trial(f"C{len(names)}", tuple(names), tuple(names))]


def leave_one_out(names: Sequence[str]) -> list[Trial]:
    """Each member as the target of a pool of the others, such as C11L1."""
    return [_without([name], names, f"C{len(names)}L1") for name in names]


def leave_family_out(names: Sequence[str]) -> list[Trial]:
    """Variants of one model, such as MSIS1 and MSIS2, leave the pool together; the source is called C11F1."""
    families: dict[str, list[str]] = {}
    for name in names:
        families.setdefault(name.rstrip("0123456789"), []).append(name)
    return [_without(family, names, f"C{len(names)}F1") for family in families.values() if len(family) > 1]


def _without(targets: Sequence[str], names: Sequence[str], source: str) -> Trial:
    if len(targets) == len(names):
        raise ValueError(f"Leaving out {', '.join(targets)} empties the pool. Pool more dynamics.")
    return Trial(source, tuple(name for name in names if name not in targets), tuple(targets))


def evaluate(
    libraries: Mapping[str, Library],
    trials: Sequence[Trial],
    setups: Sequence[Mapping[str, Any]],
    seed: int = 0,
    block: int | None = None,
    multiplier: float = 1,
) -> pd.DataFrame:
    """Run every trial on every network under every set-up, a dict of `SentinelModel`'s arguments.

    `seed` draws the held-out rows and is the models' default `random_state`. `block` holds out that fifth of
    the sweep instead. `multiplier` scales the default number of sentinels (Eq. S1). The result has the
    columns network, source, target, the set-ups' keys, nrmse (in percent) and ratio.
    """
    names = dict.fromkeys(name for trial in trials for name in trial.training + trial.targets)
    jobs = {}
    for network, library in libraries.items():
        if missing := [name for name in names if name not in library]:
            raise unknown("dynamics", missing[0], library)
        used = {name: library[name] for name in names}
        count = max(1, int(multiplier * default_count(next(iter(used.values())).shape[1])))
        for index, setup in enumerate(setups):
            model = SentinelModel(**{"random_state": seed, **setup})
            model.n_sentinels = count if model.n_sentinels is None else model.n_sentinels
            jobs[network, index] = dict(
                library=used, trials=list(trials), model=model, seed=seed, block=block
            )
    largest_first = sorted(jobs, key=lambda key: -max(sweep.size for sweep in libraries[key[0]].values()))
    scores = dict(
        zip(largest_first, run(_score_trials, map(jobs.__getitem__, largest_first), "Transfer"), strict=True)
    )
    return pd.DataFrame(
        {
            "network": network,
            "source": source,
            "target": target,
            **setups[index],
            "nrmse": error,
            "ratio": ratio,
        }
        for network, index in jobs
        for source, target, error, ratio in scores[network, index]
    )


def fit_trials(
    library: Library,
    trials: Sequence[Trial],
    model: SentinelModel | list[SentinelModel],
    seed: int = 0,
    block: int | None = None,
) -> list[SentinelModel]:
    """A copy of `model`, or of its own model, for each trial, fitted on the training rows of its dynamics."""
    names = dict.fromkeys(name for trial in trials for name in trial.training)
    models = model if isinstance(model, list) else [model] * len(trials)
    jobs = [(clone(each), trial.training) for each, trial in zip(models, trials, strict=True)]
    fit_many(jobs, {name: library[name][~held_out(len(library[name]), seed, block)] for name in names})
    return [fitted for fitted, _ in jobs]


def score(
    model: SentinelModel, truth: pd.DataFrame, rows: np.ndarray | slice = slice(None)
) -> tuple[float, float]:
    """The n-RMSE on `rows` and its ratio to the baseline's (Eq. 34). The model gets the sentinels only."""
    states = (truth if truth.columns.equals(model.nodes_) else truth[model.nodes_]).to_numpy()
    readings = states[:, model.positions_]
    error, baseline = nrmse(model.transfer(readings), states, rows), baseline_nrmse(readings, states, rows)
    return error, error / baseline if baseline else np.inf  # on a regular graph all nodes can be alike


def _score_trials(
    library: Library, trials: Sequence[Trial], model: SentinelModel, seed: int, block: int | None
) -> list[tuple[str, str, float, float]]:
    scores = []
    for trial, fitted in zip(trials, fit_trials(library, trials, model, seed, block), strict=True):
        for target in trial.targets:
            rows = trial.tested_rows(target, len(library[target]), seed, block)
            scores.append((trial.source, target, *score(fitted, library[target], rows)))
    return scores
