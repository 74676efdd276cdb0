"""Models under strain: noisy readings, a failed sentinel, and states past the training range."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.base import clone

from netlib.sentinels.metrics import nrmse
from netlib.sentinels.model import SentinelModel
from netlib.sentinels.transfer import Library, Trial, fit_trials

FAILURE = "one sentinel fails"


def under_harm(
    library: Library, trials: Sequence[Trial], model: SentinelModel, noises: Sequence[float], seed: int = 0
) -> pd.DataFrame:
    """Scores for each trial, target and harm. Noise is Gaussian, in percent of the target's range.

    The failed sentinel is drawn for each trial. The default is told by NaN alone. The paper's decoders take
    no NaN, so they get their best chance: they are trained anew on the sentinels that are left.
    """
    rng, fits = np.random.default_rng(seed), fit_trials(library, trials, model, seed)
    failed = [int(rng.integers(len(fitted.sentinels_))) for fitted in fits]
    spares = fits
    if model.decoder != "auto":
        left = [
            [s for i, s in enumerate(f.sentinels_) if i != lost] for f, lost in zip(fits, failed, strict=True)
        ]
        anew = [clone(model).set_params(selector="auto", required=s, n_sentinels=len(s)) for s in left]
        spares = fit_trials(library, trials, anew, seed)
    scores = []
    for trial, fitted, spare, lost in zip(trials, fits, spares, failed, strict=True):
        for target in trial.targets:
            truth = library[target].to_numpy()
            rows, clean = trial.tested_rows(target, len(truth), seed), truth[:, fitted.positions_]
            jitter = rng.normal(0, np.ptp(truth) / 100, clean.shape)
            cases = {f"{noise:g} % noise": (fitted, clean + noise * jitter) for noise in noises}
            gapped = np.where(np.arange(clean.shape[1]) == lost, np.nan, clean)
            cases[FAILURE] = spare, gapped if spare is fitted else np.delete(clean, lost, axis=1)
            for harm, (used, readings) in ({"none": (fitted, clean)} | cases).items():
                key = {"source": trial.source, "target": target, "harm": harm}
                scores.append(key | _scores(used.calibrate(readings), readings[rows], truth, rows))
    return pd.DataFrame(scores)


def past_the_range(
    inside: pd.DataFrame, outside: pd.DataFrame, models: Sequence[SentinelModel]
) -> pd.DataFrame:
    """Train on one sweep, and score each row of its continuation against the range of both."""
    truth, scores = np.concatenate([outside, inside]), []
    for fitted in (clone(model).fit(inside) for model in models):
        for row, value in enumerate(outside.index):
            rows = np.arange(len(truth)) == row
            scores.append(
                {"decoder": fitted.decoder, "value": value} | _scores(fitted, truth[rows], truth, rows)
            )
    return pd.DataFrame(scores)


def _scores(
    monitor: SentinelModel, readings: np.ndarray, truth: np.ndarray, rows: np.ndarray
) -> dict[str, float]:
    """The n-RMSE; and the 90 % intervals' coverage and width, sentinels aside, and the share of flags."""
    estimate = truth.copy()
    estimate[rows] = monitor.predict(readings)
    scores = {"nrmse": nrmse(estimate, truth, rows)}
    if monitor.decoder == "auto":
        bounds = *monitor.predict_interval(readings), truth[rows]
        lower, upper, others = (np.delete(table, monitor.positions_, axis=1) for table in bounds)
        scores["coverage"] = np.mean((lower <= others) & (others <= upper))
        scores["width"] = 100 * np.mean(upper - lower) / np.ptp(truth)
        scores["flagged"] = monitor.unfamiliar(readings).mean()
    return scores
