"""Controlled changes to a dynamics or a graph, which show what transfer depends on."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from netlib.dynamics.model import Model, Values
from netlib.errors import unknown

CONSTANTS = ("own", "shared", "none")
SUSCEPTIBILITY = (0.75, 1.25)  # as wide as the range of NM's growth rates
GAIN = 8.0  # of a diffusive model's new input; half of what would let EUT grow without bound


def variant(model: Model, coupling: str, constants: str) -> Model:
    """A one-variable model with "adjacency" or "laplacian" coupling, and "own", "shared" or no constants.

    A model without constants gains one that scales its input. Made diffusive, it keeps the input that equal
    neighbours would give on a regular graph, and so its bifurcation. "shared" constants come from one draw,
    scaled to each model's range.
    """
    if constants not in CONSTANTS:
        raise unknown("kind of constants", constants, CONSTANTS)
    name, span = next(iter(model.constants.items()), (model.name, SUSCEPTIBILITY))
    if callable(span) or len(model.constants) > 1 or len(model.variables) > 1:
        raise ValueError(
            f"{model.name} has no variants. Choose a model with one variable and at most one random constant."
        )
    span = (sum(span) / 2, sum(span) / 2) if constants == "none" else span
    drawn: dict[str, Any] = {"shared" if constants == "shared" else name: span}
    rate, send, has_constants = model.rate, model.send, bool(model.constants)
    swap = "" if coupling == model.coupling else coupling

    def changed(x: Values, s: Values, p: float, c: Values) -> Values:
        total = {"": s[0], "laplacian": s[0] + c[1] * send(x, c)[0], "adjacency": s[0] * GAIN / c[1]}[swap]
        return rate(x, (total if has_constants else c[0] * total,), p, c)

    drawn["eigenvalue"] = lambda wiring: wiring.leading_eigenvalue
    return replace(model, rate=changed, coupling=coupling, constants=drawn, trim_below=None)


def rewired(graph: nx.Graph, directed: bool, weighted: bool, seed: int = 0) -> nx.Graph:
    """A copy with a `weight` on each edge: 1, or log-normal with a spread of a factor e and a mean of 1.

    If `directed`, a third of the edges keep both directions, and each of the others keeps one at random.
    """
    rng, copy = np.random.default_rng(seed), nx.DiGraph() if directed else nx.Graph()
    copy.add_nodes_from(graph)
    for u, v in graph.edges():
        ways = [[(u, v)], [(v, u)], [(u, v), (v, u)]][rng.integers(3) if directed else 0]
        copy.add_weighted_edges_from((*way, rng.lognormal(-0.5, 1) if weighted else 1.0) for way in ways)
    return copy
