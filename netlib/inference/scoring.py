"""Score a ranking of links against a known network, over all ordered pairs of distinct nodes.

No threshold enters: zero scores and ties are ranked like any other value. Matrices have targets in rows and
sources in columns. A reference is a networkx graph, a table with ``source`` and ``target`` columns, or a
matrix; an edge's ``sign``, or else its ``weight``, gives its sign, and an edge with neither activates.
"""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_curve, roc_curve

from netlib.errors import listed, unknown


def score(scores: Any, reference: Any, sign: int | None = None) -> pd.Series:
    """The areas ``auc`` and ``aupr`` (average precision) under the two curves below.

    By default a higher score means a link of any sign. With ``sign=1`` or ``-1``, ``scores`` holds signed
    strengths and the task is to find the activating or the inhibiting links among all pairs. A pair whose
    score is NaN, as in a row that is not identifiable, ties with the pairs that have the least evidence.
    """
    linked, ranking = _pairs(scores, reference, sign)
    false, true, _ = roc_curve(linked, ranking, drop_intermediate=False)  # one sort gives both areas
    precision = true[1:] / (true + false * (1 / linked.mean() - 1))[1:]
    return pd.Series({"auc": np.trapezoid(true, false), "aupr": np.diff(true) @ precision})


def roc(scores: Any, reference: Any, sign: int | None = None) -> pd.DataFrame:
    """False and true positive rates as the threshold falls."""
    false, true, threshold = roc_curve(*_pairs(scores, reference, sign))
    return pd.DataFrame({"false_positive_rate": false, "true_positive_rate": true, "threshold": threshold})


def precision_recall(scores: Any, reference: Any, sign: int | None = None) -> pd.DataFrame:
    """Recall and precision as the threshold falls."""
    precision, recall, threshold = precision_recall_curve(*_pairs(scores, reference, sign))
    return pd.DataFrame(
        {"recall": recall[-2::-1], "precision": precision[-2::-1], "threshold": threshold[::-1]}
    )


def link_strengths(jacobian: pd.DataFrame) -> pd.DataFrame:
    """Node by node: of a source's variables, the coefficient of largest size, with its sign."""
    if jacobian.columns.nlevels == 1:
        return jacobian
    by_source = jacobian.T.groupby(level=0, sort=False)
    highest, lowest = by_source.max().T, by_source.min().T
    return highest.where(highest >= -lowest, lowest)


def _pairs(scores: Any, reference: Any, sign: int | None) -> tuple[np.ndarray, np.ndarray]:
    """For each off-diagonal pair, whether it is linked and its rank."""
    if sign not in (None, 1, -1):
        raise unknown("sign", sign, (None, 1, -1))
    labelled = isinstance(scores, pd.DataFrame)
    table = _square(scores, "scores")
    activating, inhibiting = _signed_links(reference, table.index, labelled)
    linked = {None: activating | inhibiting, 1: activating, -1: inhibiting}[sign]
    distinct = ~np.eye(len(table), dtype=bool)
    linked, values = linked[distinct], table.to_numpy(float)[distinct] * (sign or 1)
    if linked.all() or not linked.any():
        kind = {None: "", 1: " activating", -1: " inhibiting"}[sign]
        raise ValueError(
            f"The reference has {linked.sum()}{kind} links among {linked.size} pairs of distinct nodes. "
            "A ranking can be scored only against a network with both linked and unlinked pairs."
        )
    least = 0.0 if sign else np.nanmin(values, initial=0.0)
    return linked, np.clip(np.where(np.isnan(values), least, values), -1e300, 1e300)


def _square(matrix: Any, name: str) -> pd.DataFrame:
    table = pd.DataFrame(matrix)
    if table.columns.nlevels > 1:
        raise ValueError(f"The {name} must be node by node: pass the Jacobian through link_strengths.")
    if not (table.index.is_unique and table.columns.is_unique):
        raise ValueError(f"The {name} name a node twice. Give each node one row and one column.")
    if len(strays := table.index.symmetric_difference(table.columns, sort=False)):
        raise ValueError(f"The {name} need a row and a column for each node; {listed(strays)} have only one.")
    return table[table.index]


def _signed_links(reference: Any, nodes: pd.Index, labelled: bool) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the activating and inhibiting links. Parallel edges of opposite sign are in both."""
    if isinstance(reference, pd.DataFrame) and {"source", "target"} <= set(reference.columns):
        reference = nx.from_pandas_edgelist(
            reference,
            edge_attr=list({"sign", "weight"} & set(reference)) or None,
            create_using=nx.MultiDiGraph,
        )
    if isinstance(reference, nx.Graph):
        if not labelled and len(reference) == len(nodes) and set(reference) != set(nodes):
            nodes = pd.Index(list(reference), tupleize_cols=False)
        _check_known(reference, nodes, "scores")
        position = {node: index for index, node in enumerate(nodes)}
        masks = np.zeros((2, len(nodes), len(nodes)), dtype=bool)
        for source, target, attributes in reference.to_directed(as_view=True).edges(data=True):
            value = attributes.get("sign", attributes.get("weight", 1))
            value = float({"+": 1, "-": -1}.get(value, value))
            masks[int(value < 0), position[target], position[source]] |= value != 0
        return masks[0], masks[1]
    table = _square(reference, "reference's links")
    if labelled and isinstance(reference, pd.DataFrame):
        _check_known(table.index, nodes, "scores")
        _check_known(nodes, table.index, "reference")
        table = table.loc[nodes, nodes]
    elif len(table) != len(nodes):
        raise ValueError(
            f"The scores have {len(nodes)} nodes and the reference {len(table)}: they must agree."
        )
    values = table.to_numpy(float)
    if np.isnan(values[~np.eye(len(values), dtype=bool)]).any():
        raise ValueError("The reference holds NaN. Write 0 where there is no link.")
    return values > 0, values < 0


def _check_known(labels: Any, known: pd.Index, lacking: str) -> None:
    if missing := [label for label in labels if label not in known]:
        raise ValueError(f"Missing from the {lacking}: {listed(missing)}. Use the same node names in both.")
