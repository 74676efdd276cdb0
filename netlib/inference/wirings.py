"""Random signed networks for the inference benchmarks."""

import networkx as nx
import numpy as np

from netlib.errors import unknown

TOPOLOGIES = ("regular", "random", "ring", "small_world", "scale_free")
SIGNS = ("positive", "one_inhibitor", "by_source", "by_link")


def random_links(
    n_nodes: int,
    degree: float,
    topology: str,
    weights: tuple[float, float],
    signs: str,
    rng: np.random.Generator,
) -> np.ndarray:
    """A weight matrix with targets in rows, `degree` inputs a node on average, sizes uniform in `weights`.

    "regular" gives every node exactly `degree` inputs and "random" is Erdős-Rényi; the other topologies link
    both ways, with a weight for each. Of the `signs`, "one_inhibitor" multiplies one input of each node by
    -0.5, and "by_source" and "by_link" make each source or link inhibit with probability one half.
    """
    if topology not in TOPOLOGIES:
        raise unknown("topology", topology, TOPOLOGIES)
    if signs not in SIGNS:
        raise unknown("signs", signs, SIGNS)
    if not 0 < degree < n_nodes - 1:
        raise ValueError(
            f"The degree must lie between 0 and {n_nodes - 1} for {n_nodes} nodes, not be {degree}."
        )
    lots = rng.random((n_nodes, n_nodes)) + np.diag(np.full(n_nodes, np.inf))
    if topology == "regular":
        linked = lots.argsort(axis=1).argsort(axis=1) < degree
    elif topology == "random":
        linked = lots < degree / (n_nodes - 1)
    elif topology == "scale_free":
        linked = nx.to_numpy_array(nx.barabasi_albert_graph(n_nodes, round(degree / 2), seed=rng)) > 0
    else:
        rewired = 0.2 if topology == "small_world" else 0.0
        linked = nx.to_numpy_array(nx.watts_strogatz_graph(n_nodes, round(degree), rewired, seed=rng)) > 0
    links = linked * rng.uniform(*weights, linked.shape)
    if signs == "one_inhibitor":
        links[np.arange(n_nodes), (linked * rng.random(linked.shape)).argmax(axis=1)] *= -0.5
    elif signs != "positive":
        links *= rng.choice([-1, 1], linked.shape if signs == "by_link" else n_nodes)
    return links
