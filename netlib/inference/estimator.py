"""Infer who acts on whom from the shifts of mean states under constant drives."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from netlib.errors import listed, unknown
from netlib.inference.alignment import Design, from_means, from_samples, match, numbers

METHODS = ("auto", "l1")
Edge = tuple[Any, Any]


class NetworkInference(RegressorMixin, BaseEstimator):
    """Solve `-drives = responses @ jacobian.T` for a sparse Jacobian, whose entries are the edges.

    Args:
        method: "auto" averages over sparse networks and gives edge probabilities. "l1" is the minimum-L1
            solution of Nitzan, Casadiego and Timme (2017), or least squares once experiments suffice.
        required: Edges `(source, target)` that are known to exist.
        forbidden: Edges that are known to be absent.
        signs: For "l1", edges mapped to 1 or -1: each has that sign or is absent.
        tolerance: For "l1", the root-mean-square misfit that a row may have, in the drives' units.
        random_state: Seed of the default method's sampler.

    Attributes:
        jacobian_: Targets in rows, the responses' columns as sources. From `targets`, rates are unknown, so
            each row is in units of its node's own decay rate and the diagonal is -1.
        scores_: Node by node, with zeros on the diagonal: probabilities, or for "l1" the weights' sizes.
        undriven_: The nodes that no experiment drove. A row that this leaves unidentifiable is NaN.
    """

    def __init__(
        self,
        method: str = "auto",
        *,
        required: Iterable[Edge] | None = None,
        forbidden: Iterable[Edge] | None = None,
        signs: Mapping[Edge, int] | None = None,
        tolerance: float = 0.0,
        random_state: int | None = 0,
    ) -> None:
        self.method = method
        self.required = required
        self.forbidden = forbidden
        self.signs = signs
        self.tolerance = tolerance
        self.random_state = random_state

    def fit(self, responses: Any, drives: Any = None, *, targets: Any = None) -> Self:
        """Fit to the shifts of the means from their baseline, one row for each experiment.

        Give the `drives`, experiments by nodes, or `targets`: each row's perturbed node, None for a control.
        """
        return self._fit(from_means(responses, drives, targets), targets is None, None)

    def fit_samples(self, samples: Any, drives: Any = None, *, targets: Any = None) -> Self:
        """Fit to raw samples in any number and order, whose index names their experiment.

        The experiments whose drives are all zero, or whose target is None, are the baseline.
        """
        design, deviations = from_samples(samples, drives, targets)
        return self._fit(design, targets is None, deviations)

    def edges(self, fdr: float | None = None) -> pd.DataFrame:
        """The edges with any evidence, surest first: source, target, weight and score.

        With `fdr`, the longest such list in which the expected share of false edges is at most `fdr`.
        A list of sure edges is not padded to that share with pairs that are likelier to be no edge.
        """
        check_is_fitted(self)
        scores, nodes = self.scores_.to_numpy(), self.scores_.index
        target, source = np.nonzero(scores > 0)
        weights = _strongest(self.jacobian_.to_numpy(), self.owners_)[target, source]
        table = pd.DataFrame({"source": nodes[source], "target": nodes[target], "weight": weights})
        table["score"] = scores[target, source]
        table = table.iloc[np.lexsort([-np.abs(weights), -table["score"]])].reset_index(drop=True)
        if fdr is None:
            return table
        if self.method == "l1":
            raise ValueError('A false discovery rate (`fdr`) needs probabilities: fit with method="auto".')
        if not 0 <= fdr <= 1:
            raise ValueError(f"`fdr` is a share of the edges, from 0 to 1, not {fdr}.")
        false = 1 - table["score"]
        return table[(false.expanding().mean() <= fdr) & (false <= max(0.5, fdr))]

    def predict(self, responses: Any) -> pd.DataFrame:
        """The drives that would cause these responses. `score` is their R², for model selection."""
        check_is_fitted(self)
        table, columns = numbers(responses, "responses"), self.jacobian_.columns
        if isinstance(responses, pd.DataFrame):
            table = table.iloc[:, match(table.columns, columns, "nodes", "new table", table.index)]
        elif table.shape[1] != len(columns):
            raise ValueError(f"The responses have {table.shape[1]} columns, and the fit had {len(columns)}.")
        return -table.set_axis(columns, axis=1) @ self.jacobian_.T

    def score(self, responses: Any, drives: Any) -> float:
        """The mean R² of the drives of held-out experiments, over the nodes whose rows are identifiable."""
        design = from_means(responses, drives, None)
        predicted = self.predict(design.responses if isinstance(responses, pd.DataFrame) else responses)
        if isinstance(responses, pd.DataFrame):
            predicted = predicted[design.nodes]
        known = predicted.notna().all().to_numpy()
        return float(r2_score(design.drives[:, known], predicted.loc[:, known]))

    def _fit(self, design: Design, strengths_known: bool, deviations: pd.DataFrame | None) -> Self:
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)
        nodes, undriven = design.nodes, ~design.drives.any(axis=0)
        required, forbidden = (
            _pairs(dict.fromkeys(map(tuple, () if edges is None else edges), 1), nodes) > 0
            for edges in (self.required, self.forbidden)
        )
        if (clashes := np.argwhere(required & forbidden)).size:
            both = listed((nodes[source], nodes[target]) for target, source in clashes)
            raise ValueError(f"The edges {both} are both required and forbidden. Drop one of the two.")
        if self.method == "l1":
            jacobian = self._minimum_l1(design, strengths_known, required, forbidden)
            scores = np.abs(_strongest(jacobian, design.owners))
        else:
            jacobian, scores = self._posterior(design, strengths_known, deviations, required, forbidden)
        np.fill_diagonal(scores, 0)
        if undriven.any() and (strengths_known or self.method == "l1"):
            jacobian[undriven] = scores[undriven] = np.nan
            message = (
                f"Nodes {listed(nodes[undriven])} were never driven: their inputs are unknown, shown as NaN."
            )
            warnings.warn(message, stacklevel=3)
        self.jacobian_ = pd.DataFrame(jacobian, nodes, design.responses.columns)
        self.scores_ = pd.DataFrame(scores, nodes, nodes)
        self.undriven_, self.owners_ = nodes[undriven].tolist(), design.owners
        self.n_features_in_ = len(design.owners)
        return self

    def _posterior(
        self,
        design: Design,
        strengths_known: bool,
        deviations: pd.DataFrame | None,
        required: np.ndarray,
        forbidden: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        from netlib.inference.posterior import ROUNDS
        from netlib.inference.regressions import from_drives, from_targets

        if self.signs or self.tolerance:
            raise ValueError(
                '`signs` and `tolerance` need method="l1"; the default learns both from the data.'
            )
        odds = np.where(required, 1e3 * len(required), 1.0 - forbidden) * (1 - np.eye(len(required)))
        rng = np.random.default_rng(self.random_state)
        with _progress(ROUNDS, "round") as bar:
            if np.count_nonzero(design.drives, axis=1).max() > 1:
                jacobian, scores = from_drives(design, deviations, odds, rng, bar.update)
            else:
                jacobian, scores = from_targets(design, odds, rng, bar.update)
                if strengths_known:  # each node's own experiments give its rate
                    unit = -(design.responses.to_numpy() @ jacobian.T) * (design.drives != 0)
                    rates = np.sum(unit * design.drives, axis=0) / np.sum(unit**2, axis=0).clip(min=1e-300)
                    jacobian *= rates[:, None]
        return jacobian, np.where(required, 1.0, scores)

    def _minimum_l1(
        self, design: Design, strengths_known: bool, required: np.ndarray, forbidden: np.ndarray
    ) -> np.ndarray:
        from netlib.inference.l1 import solve_rows

        responses, owners = design.responses.to_numpy(), design.owners
        signs = _pairs(self.signs or {}, design.nodes)[:, owners]
        known, excluded = required[:, owners], forbidden[:, owners]

        def solve(matrix: np.ndarray, sides: np.ndarray, rows: Any) -> np.ndarray:
            if not (signs[rows].any() or excluded[rows].any() or self.tolerance):
                return solve_rows(matrix, sides, known[rows] if known.any() else None, bar.update)
            from netlib.inference.constrained import solve_constrained

            limits = {"signs": signs[rows], "known": known[rows], "excluded": excluded[rows]}
            return solve_constrained(matrix, sides, **limits, tolerance=self.tolerance, progress=bar.update)

        with _progress(len(design.nodes), "row") as bar:
            if strengths_known:
                return solve(responses, -design.drives, slice(None))
            jacobian, leading = np.zeros(known.shape), design.leading_columns()
            for node in np.flatnonzero(
                design.drives.any(axis=0)
            ):  # its drive is zero in all other experiments
                others = responses * (design.drives[:, [node]] == 0)
                jacobian[node] = solve(others * (owners != node), others[:, [leading[node]]], [node])[0]
                jacobian[node, leading[node]] = -1
        return jacobian


def _progress(total: int, unit: str) -> tqdm:
    return tqdm(desc="Inferring", total=total, unit=unit, delay=2, mininterval=1)


def _pairs(values: Mapping[Edge, int], nodes: pd.Index) -> np.ndarray:
    """Values of edges as a matrix with targets in rows."""
    matrix = np.zeros((len(nodes), len(nodes)))
    for (source, target), value in values.items():
        for name in {source, target} - set(nodes):
            raise unknown("node", name, nodes)
        matrix[nodes.get_loc(target), nodes.get_loc(source)] = np.sign(value)
    return matrix


def _strongest(jacobian: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Node by node: of a source's variables, the coefficient of largest size."""
    from netlib.inference.scoring import link_strengths

    columns = pd.MultiIndex.from_arrays([owners, np.arange(len(owners))])
    return link_strengths(pd.DataFrame(jacobian, columns=columns)).to_numpy()
