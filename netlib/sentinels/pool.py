"""Training snapshots of one or several sources, and the linear algebra that overlapping pools share."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy.linalg import eigh


class Sources:
    """Blocks of snapshots (rows) by nodes (columns), each scaled to [0, 1] by its own extremes."""

    def __init__(self, states: Mapping[Hashable, np.ndarray]) -> None:
        self.states = states
        self.ranges = {name: (float(block.min()), float(block.max())) for name, block in states.items()}
        for name, (low, high) in self.ranges.items():
            if low == high:
                raise ValueError(f"Every value in {name!r} is {low:g}. Train on states that vary.")
        self.blocks = {name: (states[name] - low) / (high - low) for name, (low, high) in self.ranges.items()}
        self._products: dict[tuple[Hashable, Hashable], np.ndarray] = {}

    def product(self, first: Hashable, second: Hashable) -> np.ndarray:
        """Inner products between the snapshots of two sources, computed once."""
        if (first, second) not in self._products:
            self._products[first, second] = self.blocks[first] @ self.blocks[second].T
            self._products[second, first] = self._products[first, second].T
        return self._products[first, second]

    @cached_property
    def moments(self) -> dict[Hashable, tuple[np.ndarray, np.ndarray]]:
        return {name: (block.mean(axis=0), block.var(axis=0)) for name, block in self.blocks.items()}


class Pool:
    """Some of the sources, read as one matrix X of snapshots by nodes that is never assembled."""

    def __init__(self, sources: Sources, names: Sequence[Hashable]) -> None:
        self.sources, self.names = sources, list(names)
        self.blocks = [sources.blocks[name] for name in names]
        self.sizes = [len(block) for block in self.blocks]
        self.shape = sum(self.sizes), self.blocks[0].shape[1]
        self._factors = np.empty((self.shape[0], 0)), np.empty((0, self.shape[1]))

    def columns(self, nodes: np.ndarray | list[int]) -> np.ndarray:
        return np.concatenate([block[:, nodes] for block in self.blocks])

    def project(self, vectors: np.ndarray) -> np.ndarray:
        """`vectors.T @ X`, for vectors with one row per snapshot."""
        parts = np.split(vectors, np.cumsum(self.sizes)[:-1])
        return np.asarray(sum(part.T @ block for part, block in zip(parts, self.blocks, strict=True)))

    def variances(self) -> np.ndarray:
        """Each node's variance: that within the sources plus that between them."""
        means, variances = np.stack([self.sources.moments[name] for name in self.names], axis=1)
        between = (means - np.average(means, axis=0, weights=self.sizes)) ** 2
        return np.average(variances + between, axis=0, weights=self.sizes)

    def factors(self, rank: int) -> tuple[np.ndarray, np.ndarray]:
        """The truncated SVD of X as `scores @ loadings`, leading factor first."""
        rank = min(rank, *self.shape)
        if rank > len(self._factors[1]):
            if self.shape[0] <= self.shape[1]:  # the Gram matrix of the shorter side is the small one
                gram = np.block([[self.sources.product(a, b) for b in self.names] for a in self.names])
                scores = _leading(gram, rank)
                self._factors = scores, self.project(scores)
            else:
                axes = _leading(np.asarray(sum(block.T @ block for block in self.blocks)), rank)
                self._factors = np.concatenate([block @ axes for block in self.blocks]), axes.T
        return self._factors[0][:, :rank], self._factors[1][:rank]


def _leading(gram: np.ndarray, rank: int) -> np.ndarray:
    return np.ascontiguousarray(eigh(gram, subset_by_index=(len(gram) - rank, len(gram) - 1))[1][:, ::-1])
