"""Between the caller's labelled tables and the arrays that the decoders work on."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from netlib.errors import listed

MAX_CELLS = 100_000_000


def training_blocks(states: Any) -> tuple[pd.Index, dict[Hashable, np.ndarray]]:
    """The node labels, and each source's snapshots with its columns in that order."""
    if issparse(states):  # the dictionary-of-keys format would pass for a pool
        raise ValueError("The states are sparse. Pass a dense table, with NaN where a value is missing.")
    sources = states if isinstance(states, Mapping) else {"states": states}
    if not sources:
        raise ValueError("The pool is empty. Pass a table of states, or a dict of such tables.")
    tables = {name: _table(source, repr(name)) for name, source in sources.items()}
    if (cells := sum(table.size for table in tables.values())) > MAX_CELLS:
        raise ValueError(
            f"The states hold {cells:,} values, over the limit of {MAX_CELLS:,}. Give fewer snapshots."
        )
    nodes = next(iter(tables.values())).columns
    blocks = {}
    for name, table in tables.items():
        if not table.columns.equals(nodes):
            if odd := nodes.symmetric_difference(table.columns, sort=False).tolist():
                cause = _cause(nodes, table) or "Pool the same nodes."
                raise ValueError(f"{name!r} and the first source differ in {listed(odd)}. {cause}")
            table = table.iloc[:, table.columns.get_indexer(nodes)]
        values = _numbers(table.to_numpy(), nodes, repr(name))
        blank = np.isnan(values).all(axis=1)
        blocks[name] = values[~blank] if blank.any() else values
        if len(blocks[name]) < 2:
            raise ValueError(
                f"{name!r} has shape {table.shape}, with {len(blocks[name])} samples that hold data. "
                "Give two or more snapshots (rows) of the nodes (columns)."
            )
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
            missing = sentinels[found < 0]
            cause = _cause(missing, readings) or "Give each a column, of NaN if it has failed."
            raise ValueError(f"The readings lack the sentinels {listed(missing.tolist())}. {cause}")
        return _numbers(readings.take(found, axis=1).to_numpy(), sentinels, "the readings")
    values = np.atleast_2d(readings)
    if values.ndim != 2 or values.shape[1] not in (len(nodes), len(sentinels)):
        raise ValueError(
            f"The readings have shape {values.shape}. Give one column for each of the {len(sentinels)} "
            f"sentinels ({listed(sentinels.tolist())}) or for each of the {len(nodes)} nodes."
            + (" Is the array transposed?" if len(values) in (len(nodes), len(sentinels)) else "")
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


def positions_of(labels: Any, nodes: pd.Index, what: str) -> list[int]:
    """Where the nodes that the argument `what` names are among `nodes`. One label may come alone."""
    places = {label: position for position, label in enumerate(nodes)}
    labels = [] if labels is None else [labels] if np.isscalar(labels) else list(labels)
    if missing := [label for label in labels if label not in places]:
        cause = _cause(missing, pd.DataFrame(columns=nodes)) or f"The nodes are {listed(nodes)}."
        raise ValueError(f"`{what}` names {listed(missing)}, which the states lack. {cause}")
    return [places[label] for label in labels]


def _cause(wanted: Iterable[Hashable], table: pd.DataFrame) -> str:
    """A likely reason why the table's columns lack these labels, or nothing."""

    def plain(label: Hashable) -> str:
        return str(label).strip().casefold().removesuffix(".0").lstrip("0")

    columns = {plain(label): label for label in table.columns}
    missing = [label for label in wanted if label not in table.columns]
    if alike := [columns[plain(label)] for label in missing if plain(label) in columns]:
        return f"There are columns {listed(alike)}: do the names differ in case, spaces, zeros or type?"
    if missing and all(label in table.index for label in missing):
        return "The row labels hold them: is the table transposed? Nodes go in columns."
    if isinstance(table.columns, pd.RangeIndex):
        return "The columns are numbered: was the header lost?"
    return ""


def _table(source: Any, what: str) -> pd.DataFrame:
    source = source if isinstance(source, pd.DataFrame) else np.asarray(source)
    if source.ndim != 2:
        raise ValueError(f"{what} is not a table. Give one row per snapshot and one column per node.")
    table = source if isinstance(source, pd.DataFrame) else pd.DataFrame(source, copy=False)
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()].unique().tolist()
        raise ValueError(f"The nodes {listed(repeated)} appear twice in {what}. Keep one column for each.")
    return table


def _numbers(values: np.ndarray, labels: pd.Index, what: str) -> np.ndarray:
    """Floats, with NaN for a missing value."""
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported in {what}. Give the real part or the modulus.")
    given = ~pd.isna(values)
    if values.dtype.kind not in "fiub":
        values = pd.DataFrame(values, dtype=object).apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if (bad := (given & ~np.isfinite(values)).any(axis=0)).any():
        raise ValueError(
            f"In {what}, the columns {listed(labels[bad].tolist())} hold text or infinity. "
            "Put NaN for a missing value, and keep dates and ids in the index."
        )
    return np.asarray(values, dtype=float)
