"""Both halves in one experiment: infer a graph, then monitor the true system with sentinels placed on it."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import logit

from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.dynamics.sampler import sample
from netlib.dynamics.sweep import sweep
from netlib.dynamics.wiring import Wiring
from netlib.inference.estimator import NetworkInference
from netlib.sentinels.model import SentinelModel
from netlib.sentinels.transfer import score

REPRODUCTION, DRIVE, NOISE = 2.0, 0.1, 0.02
DOUBT = 1e-4  # neither end is ever certain


def drive_epidemic(graph: nx.Graph, n_experiments: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Responses and drives of an endemic, noisy SIS process that gets a random inflow at each node."""
    drives = np.random.default_rng(seed).uniform(0, DRIVE, (n_experiments + 1, len(graph)))
    drives[0] = 0
    beta = REPRODUCTION / Wiring.of(graph).leading_eigenvalue
    times, noise = np.arange(40, 1040, 2), {"x": NOISE}
    states = sample(graph, "SIS", times, dt=0.05, drives={"x": drives}, noise=noise, control=beta, seed=seed)
    means, nodes = states.mean(axis=1)[..., 0], list(graph)
    return pd.DataFrame(means[1:] - means[0], columns=nodes), pd.DataFrame(drives[1:], columns=nodes)


def likeliest_graph(probabilities: pd.DataFrame) -> nx.Graph:
    """The undirected graph of the pairs that are likelier linked than not.

    Each end of a pair gives its own evidence. Adding log odds lets a well-resolved node speak for its link to
    a hub, whose own inputs are too many to resolve.
    """
    odds = logit(probabilities.clip(DOUBT, 1 - DOUBT))
    prior = logit(probabilities.mean(axis=None))
    return nx.from_pandas_adjacency((odds + odds.T > prior).astype(int))


def close_loop(
    graph: nx.Graph, shares: Sequence[float], targets: Sequence[str], seed: int = 0
) -> pd.DataFrame:
    """Each target's error when its pool of other dynamics ran on the true, a shuffled or an inferred graph.

    `shares` are the numbers of experiments, per node.
    """
    counts = [max(2, round(share * len(graph))) for share in shares]
    responses, drives = drive_epidemic(graph, max(counts), seed)
    nodes, order = list(graph), np.random.default_rng(seed).permutation(len(graph))
    shuffled = nx.relabel_nodes(graph, {node: nodes[new] for node, new in zip(nodes, order, strict=True)})
    beliefs = [("true", 0.0, graph), ("shuffled", 0.0, shuffled)]
    for share, count in zip(shares, counts, strict=True):
        inferred = NetworkInference(random_state=seed).fit(responses[:count], drives[:count])
        beliefs.append(("inferred", share, likeliest_graph(inferred.scores_)))
    truth, rows = {target: sweep(graph, target) for target in targets}, []
    for kind, share, belief in beliefs:
        simulated = {name: sweep(belief, name) for name in TRANSFERABLE}
        shared = sum(graph.has_edge(*edge) for edge in belief.edges())
        f1 = 2 * shared / (graph.number_of_edges() + belief.number_of_edges())
        for target in targets:
            pool = {name: states for name, states in simulated.items() if name != target}
            rows.append((kind, share, f1, target, *score(SentinelModel().fit(pool), truth[target])))
    return pd.DataFrame(rows, columns=["graph", "share", "f1", "target", "nrmse", "ratio"])
