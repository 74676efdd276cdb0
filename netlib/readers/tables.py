"""Read a table of measurements: one row per snapshot or experiment, one column per node."""

import re
import warnings
from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from netlib.errors import listed, unknown
from netlib.readers.cells import DATE, as_labels, as_numbers, kind
from netlib.readers.dates import as_dates, date_columns, is_clock, take_timestamps
from netlib.readers.files import naming, read_text
from netlib.readers.grid import Grid
from netlib.readers.layout import heads_readings, trim
from netlib.readers.names import CALENDAR, INDEX_MARK, NODE, labels_rows, means

GAP_CODES = (-999, -999.9, -999.25, -9999, -99999)
WITH_UNIT = re.compile(r"[<>~$€£]? ?-?\d+([.,]\d+ ?\D{0,8}| ?[%°].?| \D{1,6})|[<>~$€£] ?-?\d+")


def read_table(
    path: str | Path,
    *,
    index: bool | str | Sequence[str] | None = None,
    transpose: bool | None = None,
    dayfirst: bool | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A float DataFrame with dates or ids in the index and nodes in the columns, from text or a workbook.

    The layout is told from the content; where it is ambiguous, the error names the option that settles it.
    `index` is True if the first column labels the rows, False if none does, or the names of those that do.
    `transpose=True` reads a file with one row per node. The other options are `header` (True or False),
    `skip` (lines above the table), `sep`, `decimal`, `missing` (further marks of a gap), `sheet` and
    `encoding` (UTF-8 unless given).
    """
    with naming(path) as file:
        if type(index) is int:
            raise ValueError("index is True for the first column, False for none, or the columns' names.")
        keys: list[Any] = [index] if isinstance(index, str) else [] if index is True else list(index or [])
        cells = _columns(file, keys, index is True, **options)
        for key in set(keys) - set(cells.columns):
            raise unknown("index column", key, cells.columns)
        words = cells.select_dtypes(exclude=float).columns.tolist()
        keys = _row_keys(cells, words) if index is None else [cells.columns[0]] if index is True else keys
        table = cells.drop(columns=[*keys, *words])
        if table.columns.empty:
            raise ValueError(
                f"No column holds measurements: found {listed(cells.columns)}. Check that there are rows of "
                "numbers, or pass sep= or index=."
            )
        if "" in table.columns:
            raise ValueError("A column of numbers has no name. Name it, or pass header=False.")
        named = isinstance(table.columns[0], str)
        nodes = pd.Index(as_labels(table.columns)) if named else pd.RangeIndex(table.shape[1])
        table = pd.DataFrame(table.to_numpy(), _row_index(cells[keys], dayfirst), nodes)
        if left_out := [name for name in words if name not in keys]:
            warnings.warn(f"{file.name}: left out the text in {listed(left_out)}.", stacklevel=2)
        table = _nodes_in_columns(table, transpose, dayfirst)
        _check_distinct(table.columns)
        return table


def read_records(path: str | Path, labels: Collection[str] = (), **options: Any) -> pd.DataFrame:
    """Every column of a table, such as a long list of samples: numbers as floats and the rest as text.

    Columns named in `labels`, in any letter case, are read as node labels. Options are as in `read_table`.
    """
    with naming(path) as file:
        cells = _columns(file, labels, False, **options)
    nodes = [name for name in cells.select_dtypes(float) if isinstance(name, str) and not labels_rows(name)]
    return cells.rename(columns=dict(zip(nodes, as_labels(nodes), strict=True))).reset_index(drop=True)


def _columns(
    path: Path,
    labels: Collection[str],
    first_is_label: bool,
    *,
    header: bool | None = None,
    missing: Sequence[object] | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
    **form: Any,
) -> pd.DataFrame:
    """The columns by line number, under their names as written or else their positions."""
    grid = Grid(read_text(path, sheet, encoding), **form)
    trim(grid, header, heads_readings)
    names: list[Any] = grid.names or list(range(grid.width))
    wanted = {str(label).lower() for label in labels}
    rows = [row for _, row in grid.head() if len(row) == grid.width]
    text = [
        i
        for i, name in enumerate(names)
        if str(name).lower() in wanted or (i == 0 and first_is_label) or _holds_labels(grid.kinds[i], rows, i)
    ]
    numeric = sorted(set(range(grid.width)) - set(text))
    decimal = grid.decimal(numeric)
    cells = grid.read(text, decimal, np.array([] if missing is None else missing, object).flat)
    table = pd.DataFrame(as_numbers(cells[numeric], decimal, names), cells.index, numeric)
    if missing is None:
        _check_gap_codes(table, names)
    # A separator at either end of each line makes a column with neither name nor values.
    nameless = [i for i in numeric if names[i] == ""] if grid.names else {0, grid.width - 1} - set(text)
    table = table.drop(columns=[i for i in nameless if grid.kinds[i] == "empty" and table[i].isna().all()])
    for i in text:
        codes, distinct = pd.factorize(cells[i])
        table[i] = pd.Index(as_labels(distinct.tolist()))[codes]
    table = table.sort_index(axis="columns").rename(columns=names.__getitem__)
    _check_distinct(table.columns)
    return table


def _holds_labels(usual: str, rows: list[list[str]], i: int) -> bool:
    """Whether a column holds dates or labels. Readings with units or remarks are numbers, to be refused."""
    if usual == "text":
        return not any(WITH_UNIT.fullmatch(row[i]) or (i and kind(row[i]) == "number") for row in rows)
    padded = (
        i == 0 and all(row[0].isdigit() for row in rows) and any(re.match(r"0\d", row[0]) for row in rows)
    )
    return usual == "date" or padded


def _row_keys(cells: pd.DataFrame, words: list[Any]) -> list[Any]:
    """The columns that tell when or what a row is, and are no sensors."""
    anywhere = [name for name in words if DATE.fullmatch(str(cell := cells[name].iloc[0])) or is_clock(cell)]
    anywhere += date_columns(cells) + [name for name in cells if means(CALENDAR, name)]
    first = cells.columns[0]
    counter = [first] if first not in (*words, *anywhere) and _counts(cells, not anywhere) else []
    known = {*words, *anywhere, *counter}
    leading = takewhile(lambda name: name in known or labels_rows(name), cells.columns[:-1])
    return list(dict.fromkeys([*leading, *anywhere])) or words[:1]


def _counts(cells: pd.DataFrame, no_times: bool) -> bool:
    """Whether a first column, whose name does not say so, numbers or times the rows."""
    name, steps = cells.columns[0], cells.select_dtypes(float).diff().iloc[1:]
    if labels_rows(name) or steps.empty or not (steps[name] > 0).all():
        return False
    even = np.allclose(steps[name], steps[name].iloc[0], rtol=1e-3)
    if means("t|ts|when", name) or (even and means("n|i|k|nr|no", name)):
        return True
    others = steps.drop(columns=name).to_numpy()
    alike = np.isclose(others, others[0], rtol=1e-3) & (others > 0) if even else ~(others < 0)
    fewest_rows = 5 if even and not isinstance(name, str) else 12
    if alike.all(axis=0).any() or not others.size or len(cells) < fewest_rows:
        return False
    if even and steps[name].iloc[0] == 1:
        return True
    if no_times:
        raise ValueError(
            f"The first column ({name!r}) rises in every row, like a time or a setting. Pass index=True if "
            "it labels the rows, or index=False if it is a node."
        )
    return False


def _row_index(keys: pd.DataFrame, dayfirst: bool | None) -> pd.Index:
    """The times of the rows, with their other labels where times alone do not tell them apart."""
    when = take_timestamps(keys := keys.copy(), dayfirst)
    levels = [column for _, column in keys.items()]
    if when is not None:
        levels = [when] + ([] if when.is_unique else [level for level in levels if level.name != ""])
    if not levels:
        return pd.RangeIndex(len(keys))
    indexes = [_as_index(level) for level in levels]
    return pd.MultiIndex.from_arrays(indexes) if len(indexes) > 1 else indexes[0]


def _as_index(column: pd.Series) -> pd.Index:
    whole = column.dtype == float and (column % 1 == 0).all()
    name = as_labels([column.name.removesuffix(INDEX_MARK)])[0] if isinstance(column.name, str) else ""
    return pd.Index(column.astype(int) if whole else column).rename(name or None)


def _nodes_in_columns(table: pd.DataFrame, transpose: bool | None, dayfirst: bool | None) -> pd.DataFrame:
    """Turn a table that has a row for each node, and widen one whose rows are time, node and value."""
    dated = all(DATE.fullmatch(str(name)) for name in table.columns)
    if dated and transpose is None:
        raise ValueError(
            f"The columns are dates ({listed(table.columns, 2)}), so the nodes seem to be in the rows. "
            "Pass transpose=True."
        )
    if transpose:
        table = table.rename_axis(index=[None] * table.index.nlevels).T
        return table.set_axis(as_dates(pd.Series(table.index), dayfirst)) if dated else table
    if table.shape[1] == 1 and table.index.nlevels == 2 and table.index.is_unique:
        for position in 1, 0:
            nodes = table.index.get_level_values(position)
            if means(NODE, nodes.name) or (nodes.dtype.kind == "O" and not labels_rows(nodes.name)):
                rows = table.index.droplevel(position).unique()
                wide = table.iloc[:, 0].unstack(position).reindex(index=rows, columns=nodes.unique())
                return wide.rename_axis(columns=None)
    return table


def _check_distinct(names: pd.Index) -> None:
    if len(repeated := names[names.duplicated()].unique()):
        raise ValueError(
            f"Several columns are named {listed(repeated)}. Give each its own name, or pass header=False if "
            "the first line is data."
        )


def _check_gap_codes(table: pd.DataFrame, names: list[Any]) -> None:
    """Loggers write -999 and the like for a gap, which would pass for a reading."""
    lowest = table.min()
    for column, code in lowest[lowest.isin(GAP_CODES)].items():
        if not table[column].between(code, code / 4, inclusive="right").any():
            raise ValueError(
                f"Column {names[column]!r} holds {code:g}, far from its other values. Pass "
                f"missing=[{code:g}] if that marks a gap, or missing=[] if it is a reading."
            )
