"""The rivals of the L1 estimator. Each turns `Experiments` into node-by-node scores, targets in rows.

The statistics of dependence read the raw samples of the baseline and of all experiments, and need the units
recorded at the same moments. With `centred`, each experiment's mean is removed first, which leaves the
fluctuations alone. A pair of units gets the highest score among the pairs of their variables.
"""

import numpy as np
import pandas as pd
from scipy.special import entr

from netlib.inference.l1 import solve_rows
from netlib.inference.protocols import Experiments
from netlib.inference.scoring import link_strengths

BINS = 4  # equally filled; few, because a histogram of two or three variables needs many samples a cell


def own_variables_free(data: Experiments) -> pd.DataFrame:
    """Basis pursuit that does not penalise a unit's own variables, which are known to enter its equation."""
    columns, nodes = data.responses.columns, data.drives.columns
    own = nodes.get_indexer(columns.get_level_values(0)) == np.arange(len(nodes))[:, None]
    rows = solve_rows(data.responses.to_numpy(), -data.drives.to_numpy(), free=own)
    return link_strengths(pd.DataFrame(rows, nodes, columns)).abs()


def correlation(data: Experiments, centred: bool = True) -> pd.DataFrame:
    values = _standardised(data, centred)
    return _by_node(values.T @ values / len(values), data)


def partial_correlation(data: Experiments, centred: bool = True) -> pd.DataFrame:
    """The correlation of two variables given all others."""
    values = _standardised(data, centred)
    precision = np.linalg.pinv(values.T @ values, hermitian=True)
    spread = np.sqrt(np.diag(precision).clip(min=np.finfo(float).tiny))
    return _by_node(precision / spread / spread[:, None], data)


def mutual_information(data: Experiments, centred: bool = True) -> pd.DataFrame:
    """From histograms, in nats."""
    codes = _binned(_standardised(data, centred))
    joint = _joint_entropy(codes, codes)
    return _by_node(np.diag(joint) + np.diag(joint)[:, None] - joint, data)


def transfer_entropy(data: Experiments, centred: bool = True) -> pd.DataFrame:
    """What the source's last sample tells of the target's next, beyond the target's own; from histograms."""
    past, future = _steps(_binned(_standardised(data, centred)), data)
    given_both = _joint_entropy(future * BINS + past, past) - _joint_entropy(past, past)
    return _by_node(np.diag(given_both)[:, None] - given_both, data)


def conditional_transfer_entropy(data: Experiments, centred: bool = True) -> pd.DataFrame:
    """Transfer entropy given the past of all variables, for a Gaussian process (Granger causality)."""
    past, future = _steps(_standardised(data, centred), data)
    inverse = np.linalg.pinv(past.T @ past, hermitian=True)
    slopes = inverse @ (past.T @ future)
    misfit = ((future - past @ slopes) ** 2).sum(axis=0)
    # Leaving a regressor out raises the squared error by its slope squared over its entry of the inverse.
    floor = np.outer(misfit, np.diag(inverse)).clip(min=np.finfo(float).tiny)
    return _by_node(np.log1p(slopes.T**2 / floor) / 2, data)


def _samples(data: Experiments) -> pd.DataFrame:
    if data.samples is None:
        raise ValueError("This method reads raw samples. Simulate a dynamical system with keep_samples=True.")
    return data.samples


def _standardised(data: Experiments, centred: bool) -> np.ndarray:
    samples = _samples(data)
    means = samples.groupby(level=0).transform("mean") if centred else samples.mean()
    values = samples.to_numpy() - means.to_numpy()
    spread = values.std(axis=0)
    return values / np.where(spread > 0, spread, 1)


def _steps(values: np.ndarray, data: Experiments) -> tuple[np.ndarray, np.ndarray]:
    """Consecutive samples of the same experiment."""
    experiment = _samples(data).index.to_numpy()
    same = experiment[1:] == experiment[:-1]
    return values[:-1][same], values[1:][same]


def _binned(values: np.ndarray) -> np.ndarray:
    return (values > np.quantile(values, np.arange(1, BINS) / BINS, axis=0)[:, None]).sum(axis=0)


def _joint_entropy(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of every column of one table of codes with every column of another: one product counts all cells."""
    a, b = (np.eye(codes.max() + 1, dtype=np.float32)[codes] for codes in (first, second))
    return entr(np.tensordot(a, b, axes=(0, 0)).astype(float) / len(first)).sum(axis=(1, 3))


def _by_node(matrix: np.ndarray, data: Experiments) -> pd.DataFrame:
    nodes = data.responses.columns.get_level_values(0)
    table = pd.DataFrame(np.abs(matrix), nodes, nodes)
    return table.groupby(level=0, sort=False).max().T.groupby(level=0, sort=False).max().T
