"""Experiments on the default method: raw samples, the worth of its probabilities, and knockouts."""

import numpy as np
import pandas as pd

from netlib.inference.estimator import NetworkInference
from netlib.inference.protocols import Experiments
from netlib.inference.scoring import score

BIN_EDGES = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
RATES = (0.02, 0.05, 0.1, 0.2, 0.3)


def from_samples(data: Experiments) -> pd.DataFrame:
    """The default's scores from the raw samples, as a method for `curves`."""
    return NetworkInference().fit_samples(data.samples, data.drives_with_baseline).scores_


def reliability(data: Experiments) -> pd.DataFrame:
    """Groups of pairs, each with its size, its expected number of edges and its true number.

    The groups are the bins of probability (`cut` is NaN), then the lists `edges(fdr=cut)`.
    """
    network = NetworkInference().fit(data.responses, data.drives)
    pairs = pd.DataFrame({"expected": network.scores_.stack(), "true": data.links.stack() != 0, "pairs": 1})
    pairs = pairs[pairs.index.get_level_values(0) != pairs.index.get_level_values(1)]
    bins = pd.cut(pairs["expected"], BIN_EDGES, labels=False, include_lowest=True).rename("bin")
    lists = {rate: network.edges(rate).set_index(["target", "source"]).index for rate in RATES}
    cuts = pd.DataFrame([{"cut": rate, **pairs.loc[chosen].sum()} for rate, chosen in lists.items()])
    return pd.concat([pairs.groupby(bins).sum().reset_index(), cuts], ignore_index=True)


def z_scores(responses: pd.DataFrame) -> pd.DataFrame:
    """How far each target lies from its median when the source is perturbed, in standard deviations.

    Each row of `responses` is named by its perturbed node. A source that was not perturbed scores zero.
    """
    distances = ((responses - responses.median()) / responses.std()).abs()
    return distances.T.reindex(columns=responses.columns).fillna(0)


def knockout_scores(
    responses: pd.DataFrame, reference: pd.DataFrame, share: float, seed: int
) -> pd.DataFrame:
    """Score each method on a random share of the rows, each named by its perturbed node.

    `listed` and `false` count the default's edges at a false discovery rate of 10 %, and the wrong ones.
    """
    responses = responses.sample(frac=share, random_state=seed) if share < 1 else responses
    default = NetworkInference().fit(responses, targets=responses.index)
    rankings = {"default": default.scores_, "z-scores": z_scores(responses)}
    if share == 1:  # L1 has no equation for a node that was not perturbed
        rankings["L1"] = NetworkInference("l1").fit(responses, targets=responses.index).scores_
    table = pd.DataFrame({name: score(ranking, reference) for name, ranking in rankings.items()}).T
    chosen = default.edges(0.1)
    true = reference.to_numpy()[tuple(map(reference.index.get_indexer, (chosen.target, chosen.source)))]
    table.loc["default", ["listed", "false"]] = len(chosen), np.sum(true == 0)
    return table.rename_axis("method").reset_index()
