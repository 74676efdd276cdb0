"""The fitted decoders of Masuda et al., section 4.1: scaled sentinel readings in, scaled states out."""

from dataclasses import dataclass

import numpy as np

from netlib.sentinels.pool import Pool


@dataclass(frozen=True)
class LinearDecoder:
    """Eq. 2."""

    weights: np.ndarray  # sentinels by nodes

    def __call__(self, inputs: np.ndarray, nodes: np.ndarray | slice = slice(None)) -> np.ndarray:
        return inputs @ self.weights[:, nodes]


@dataclass(frozen=True)
class ShallowDecoder:
    """Eq. 1, or Eq. S2 when the biases are not zero."""

    hidden_weights: np.ndarray  # sentinels by hidden units
    hidden_bias: np.ndarray
    output_weights: np.ndarray  # hidden units by nodes
    output_bias: np.ndarray

    def __call__(self, inputs: np.ndarray, nodes: np.ndarray | slice = slice(None)) -> np.ndarray:
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        return hidden @ self.output_weights[:, nodes] + self.output_bias[nodes]


def fit_ridge(pool: Pool, sentinels: np.ndarray, alpha: float) -> LinearDecoder:
    """Ridge regression of every node on the sentinels, with no intercept."""
    inputs = pool.columns(sentinels)
    normal = inputs.T @ inputs + alpha * np.eye(len(sentinels))
    return LinearDecoder(np.linalg.pinv(normal, hermitian=True) @ pool.project(inputs))
