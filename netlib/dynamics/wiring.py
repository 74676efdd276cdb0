"""A graph as the sparse matrices and summary numbers that dynamics need."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigs, eigsh

from netlib.errors import unknown

MAX_NODES = 2_000_000
DENSE_EIGENVALUES_UP_TO = 150


@dataclass(frozen=True)
class Wiring:
    """`adjacency[i, j]` is the weight with which node j acts on node i."""

    labels: list[Any]
    adjacency: sparse.csr_array

    @classmethod
    def of(cls, graph: nx.Graph, weight: str | None = None) -> "Wiring":
        """Self-loops are dropped. Parallel edges count once, or add up their weights."""
        if not isinstance(graph, nx.Graph):
            raise TypeError(f"Expected a networkx graph, got {type(graph).__name__}: use read_network.")
        n_nodes = len(graph)
        if n_nodes == 0:
            raise ValueError("The graph is empty. Give one with nodes and edges.")
        if n_nodes > MAX_NODES:
            raise ValueError(f"The graph has {n_nodes:,} nodes; the limit is {MAX_NODES:,}.")
        position = {label: index for index, label in enumerate(graph)}
        if weight is None:
            neighbours = dict(graph.adjacency())
            sources = np.repeat(np.arange(n_nodes), [len(neighbours[label]) for label in graph])
            targets = np.array([position[other] for label in graph for other in neighbours[label]], int)
            edges = sparse.coo_array((np.ones(len(sources)), (sources, targets)), shape=(n_nodes, n_nodes))
        else:
            _check_weights(graph, weight)
            edges = nx.to_scipy_sparse_array(graph, weight=weight, dtype=float, format="coo")
        edges.data[edges.row == edges.col] = 0
        adjacency = sparse.csr_array(edges.T)
        adjacency.eliminate_zeros()
        return cls(list(graph), adjacency)

    def __getstate__(self) -> dict[str, Any]:
        return {"labels": self.labels, "adjacency": self.adjacency}  # a cache key ignores what is derived

    @cached_property
    def symmetric(self) -> bool:
        return (self.adjacency != self.adjacency.T).nnz == 0

    @property
    def mean_degree(self) -> float:
        return float(np.abs(self.adjacency.data).sum() / len(self.labels))

    @cached_property
    def leading_eigenvalue(self) -> float:
        """The paper's alpha_max. An acyclic graph has none above zero: its mean degree stands in."""
        matrix = abs(self.adjacency)
        if not self.symmetric:  # edges on no cycle change no eigenvalue, but they stall the iteration
            component = connected_components(matrix, connection="strong")[1]
            edges = matrix.tocoo()
            edges.data[component[edges.row] != component[edges.col]] = 0
            matrix = edges.tocsr()
        if not matrix.data.any():
            return self.mean_degree
        if len(self.labels) <= DENSE_EIGENVALUES_UP_TO:
            return float(np.linalg.eigvals(matrix.toarray()).real.max())
        solve, which = (eigsh, "LA") if self.symmetric else (eigs, "LR")
        start = 1 + np.linspace(0, 1e-6, len(self.labels))  # not quite a regular graph's eigenvector
        return float(solve(matrix, k=1, which=which, v0=start, tol=1e-5)[0][0].real)

    def exchange(self, coupling: str) -> tuple[sparse.csr_array, np.ndarray]:
        """The matrix that turns messages into edge sums, and the part of its diagonal that can be stiff."""
        nothing = np.zeros(len(self.labels))
        if coupling == "adjacency":
            return self.adjacency, nothing
        if coupling == "laplacian":
            loss = self.adjacency.sum(axis=1)
            return sparse.csr_array(self.adjacency - sparse.diags_array(loss)), -loss
        if (self.adjacency.data < 0).any():
            raise ValueError("Mobility between patches needs weights of zero or more. Drop `weight`.")
        outflow = self.adjacency.sum(axis=0)
        leaves = (outflow > 0).astype(float)
        shares = self.adjacency @ sparse.diags_array(leaves / np.where(outflow > 0, outflow, 1))
        # Treating the outflow implicitly, and the inflow not, would leak individuals.
        return sparse.csr_array(shares - sparse.diags_array(leaves)), nothing


def _check_weights(graph: nx.Graph, weight: str) -> None:
    for source, target, attributes in graph.edges(data=True):
        if weight not in attributes:
            raise unknown(f"attribute of edge {source!r}-{target!r}:", weight, [*attributes, None])
        if not np.isfinite(float(attributes[weight])):
            raise ValueError(
                f"Edge {source!r}-{target!r} has the weight {attributes[weight]}. Fix or drop it."
            )
