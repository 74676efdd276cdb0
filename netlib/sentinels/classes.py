"""Classes of dynamics between which reconstruction transfers: Masuda et al., sections 2.4 and S2."""

import networkx as nx
import numpy as np
import pandas as pd


def pair_means(scores: pd.DataFrame, *by: str) -> pd.DataFrame:
    """Mean scores by source, target and `by`. As in the paper, the ratio is that of the mean errors."""
    keys = list(dict.fromkeys([*by, *scores.columns.intersection(["source", "target"])]))
    errors = scores.assign(baseline=scores.nrmse / scores.ratio)
    means = errors.groupby(keys, sort=False)[["nrmse", "baseline"]].mean()
    return means[["nrmse"]].assign(ratio=means.nrmse / means.baseline)


def transfer_network(scores: pd.DataFrame, nrmse: float = 15, ratio: float = 0.8) -> nx.DiGraph:
    """Link a source to a target where both of the pair's mean scores are under their thresholds."""
    means = _between_dynamics(scores)
    graph = nx.DiGraph()
    graph.add_nodes_from(scores.target.unique())
    graph.add_edges_from(means.index[(means.nrmse < nrmse) & (means.ratio < ratio)])
    return graph


def find_classes(scores: pd.DataFrame, nrmse: float = 15, ratio: float = 0.8) -> list[list[str]]:
    """The weakly connected components of the transfer network, largest first."""
    graph = transfer_network(scores, nrmse, ratio)
    components = sorted(nx.weakly_connected_components(graph), key=len, reverse=True)
    return [[name for name in graph if name in component] for component in components]


def lowest_threshold(scores: pd.DataFrame, measure: str, nrmse: float = 15, ratio: float = 0.8) -> float:
    """How far the threshold on `measure` can fall before a class splits: its spanning forest's worst link."""
    values = _between_dynamics(scores)[measure]
    links = nx.MultiGraph()
    links.add_weighted_edges_from(
        (*pair, values[pair]) for pair in transfer_network(scores, nrmse, ratio).edges
    )
    return float(max((w for *_, w in nx.minimum_spanning_tree(links).edges(data="weight")), default=np.nan))


def _between_dynamics(scores: pd.DataFrame) -> pd.DataFrame:
    """Pools are sources but never targets, and are no part of the network."""
    return pair_means(scores[scores.source.isin(scores.target) & (scores.source != scores.target)])
