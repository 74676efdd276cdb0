"""Between the caller's labelled tables and the arrays that the decoders work on."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from netlib.errors import listed


def training_blocks(states: Any) -> tuple[pd.Index, dict[Hashable, np.ndarray]]:
    """The node labels, and each source's snapshots with its columns in that order."""
    sources = states if isinstance(states, Mapping) else {"states": states}
    if not sources:
        raise ValueError("The pool is empty. Pass a table of states, or a dict of such tables.")
    tables = {name: _table(source, repr(name)) for name, source in sources.items()}
    nodes = next(iter(tables.values())).columns
    blocks = {}
    for name, table in tables.items():
        if min(table.shape) < 1 or len(table) < 2:
            raise ValueError(
                f"{name!r} has shape {table.shape}. Give two or more snapshots (rows) of the nodes."
            )
        if not table.columns.equals(nodes):
            if odd := nodes.symmetric_difference(table.columns, sort=False).tolist():
                raise ValueError(
                    f"{name!r} and the first source differ in {listed(odd)}. Pool the same nodes."
                )
            table = table.iloc[:, table.columns.get_indexer(nodes)]
        blocks[name] = _numbers(table.to_numpy(), nodes, repr(name))
    return nodes, blocks


def sentinel_readings(readings: Any, nodes: pd.Index, positions: np.ndarray) -> np.ndarray:
    """The sentinels' columns and no others. An array holds either all nodes or the sentinels, in order."""
    sentinels = nodes[positions]
    if isinstance(readings, pd.Series):
        readings = readings.to_frame().T
    if isinstance(readings, pd.DataFrame):
        labels = _table(readings, "the readings").columns.to_flat_index()
        found = labels.get_indexer(sentinels.to_flat_index())
        if (found < 0).any() and (texts := labels.map(str)).is_unique:  # a file turns node 7 into "7"
            found = np.where(found < 0, texts.get_indexer([str(label) for label in sentinels]), found)
        if (found < 0).any():
            missing = sentinels[found < 0].tolist()
            raise ValueError(f"The readings lack the sentinels {listed(missing)}. Give each a column.")
        return _numbers(readings.take(found, axis=1).to_numpy(), sentinels, "the readings")
    values = np.atleast_2d(readings)
    if values.ndim != 2 or values.shape[1] not in (len(nodes), len(sentinels)):
        raise ValueError(
            f"The readings have shape {values.shape}. Give one column for each of the {len(sentinels)} "
            f"sentinels ({listed(sentinels.tolist())}) or for each of the {len(nodes)} nodes."
        )
    return _numbers(
        values[:, positions] if values.shape[1] == len(nodes) else values, sentinels, "the readings"
    )


def labelled_like(readings: Any, values: np.ndarray, nodes: pd.Index) -> Any:
    """Estimates in the form in which the readings came."""
    if isinstance(readings, pd.Series):
        return pd.Series(values[0], index=nodes, name=readings.name)
    if isinstance(readings, pd.DataFrame):
        return pd.DataFrame(values, readings.index, nodes, copy=False)
    return values[0] if np.ndim(readings) == 1 else values


def _table(source: Any, what: str) -> pd.DataFrame:
    if np.ndim(source) != 2:
        raise ValueError(f"{what} is not a table. Give one row per snapshot and one column per node.")
    table = source if isinstance(source, pd.DataFrame) else pd.DataFrame(source, copy=False)
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()].unique().tolist()
        raise ValueError(f"The nodes {listed(repeated)} appear twice in {what}. Keep one column for each.")
    return table


def _numbers(values: np.ndarray, labels: pd.Index, what: str) -> np.ndarray:
    if values.dtype.kind not in "fiub":
        values = pd.DataFrame(values, dtype=object).apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if not np.isfinite(values).all():
        bad = labels[~np.isfinite(values).all(axis=0)].tolist()
        raise ValueError(
            f"In {what}, the columns {listed(bad)} hold text, NaN or infinity. "
            "Drop or fill those values, and keep dates and ids in the index."
        )
    return np.asarray(values, dtype=float)
