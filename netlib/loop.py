"""Both halves in one experiment: infer a graph, then monitor the true system with sentinels placed on it."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import pandas as pd

from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.dynamics.sampler import sample
from netlib.dynamics.sweep import sweep
from netlib.dynamics.wiring import Wiring
from netlib.inference.estimator import NetworkInference
from netlib.sentinels.model import SentinelModel
from netlib.sentinels.transfer import score

REPRODUCTION, DRIVE, NOISE = 2.0, 0.1, 0.02


def drive_epidemic(graph: nx.Graph, n_experiments: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Responses and drives of an endemic, noisy SIS process that gets a random inflow at each node."""
    drives = np.random.default_rng(seed).uniform(0, DRIVE, (n_experiments + 1, len(graph)))
    drives[0] = 0
    beta = REPRODUCTION / Wiring.of(graph).leading_eigenvalue
    settings = {"drives": {"x": drives}, "noise": {"x": NOISE}, "control": beta, "dt": 0.05, "seed": seed}
    means = sample(graph, "SIS", np.arange(40, 1040, 2), **settings).mean(axis=1)[..., 0]
    return pd.DataFrame(means[1:] - means[0], columns=list(graph)), pd.DataFrame(
        drives[1:], columns=list(graph)
    )


def likeliest_graph(probabilities: pd.DataFrame) -> nx.Graph:
    """The undirected graph of the likeliest pairs, as many as the probabilities add up to."""
    rows, columns = np.triu_indices(len(probabilities), k=1)
    matrix = probabilities.fillna(0).to_numpy()
    chance = (matrix[rows, columns] + matrix[columns, rows]) / 2
    kept = np.argsort(-chance, kind="stable")[: max(1, round(chance.sum()))]
    graph = nx.empty_graph(probabilities.index)
    graph.add_edges_from(
        zip(probabilities.index[rows[kept]], probabilities.index[columns[kept]], strict=True)
    )
    return graph


def close_loop(graph: nx.Graph, counts: Sequence[int], targets: Sequence[str], seed: int = 0) -> pd.DataFrame:
    """Each target's error when its pool of other dynamics ran on the true, a random or an inferred graph."""
    responses, drives = drive_epidemic(graph, max(counts), seed)
    shuffled = dict(zip(graph, np.random.default_rng(seed).permutation(len(graph)), strict=True))
    nodes, wrong = list(graph), nx.empty_graph(list(graph))
    wrong.add_edges_from((nodes[shuffled[a]], nodes[shuffled[b]]) for a, b in graph.edges())
    beliefs = [("true", 0, graph), ("shuffled", 0, wrong)]
    for count in counts:
        inferred = NetworkInference(random_state=seed).fit(responses[:count], drives[:count])
        beliefs.append(("inferred", count, likeliest_graph(inferred.scores_)))
    truth, rows = {target: sweep(graph, target) for target in targets}, []
    for kind, count, belief in beliefs:
        simulated = {name: sweep(belief, name) for name in TRANSFERABLE}
        shared = sum(graph.has_edge(*edge) for edge in belief.edges())
        f1 = 2 * shared / (graph.number_of_edges() + belief.number_of_edges())
        for target in targets:
            pool = {name: states for name, states in simulated.items() if name != target}
            rows.append((kind, count, f1, target, *score(SentinelModel().fit(pool), truth[target])))
    return pd.DataFrame(rows, columns=["graph", "experiments", "f1", "target", "nrmse", "ratio"])
