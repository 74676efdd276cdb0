"""Read a table of measurements: one row per snapshot or experiment, one column per node."""

import re
import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from netlib.errors import listed, unknown
from netlib.readers.cells import CLOCK, DATE, as_dates, as_labels, as_numbers, kind, label_column
from netlib.readers.files import read_text
from netlib.readers.layout import Layout, naming

INDEX_MARK = " (index)"  # write_table puts this after the name of row labels that would pass for a node's
DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")
ROW_NAME = re.compile(
    r"|unnamed: 0|.* \(index\)|((date|time|unix|epoch|elapsed)([ _.-]?(time|stamp|step|point|s|ms|sec|min|h|days?))?"
    rf"|{'|'.join(DATE_PARTS)}|week|doy|quarter|period|step|frame|id|idx|index|row|control|run|trial|replicate|sample"
    r"|snapshot|experiment|condition|obs|observation|datum|zeit|fecha)s?([ _.]?(id|no|number|utc))?( ?[(\[].*[)\]])?",
    re.IGNORECASE,
)
GAP_CODES = (-999, -999.9, -999.25, -9999, -99999)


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
    `transpose=True` reads a file with one row per node. `read_records` lists the other options.
    """
    path = Path(path)
    with naming(path):
        keys = (
            []
            if index is None or isinstance(index, bool)
            else [index]
            if isinstance(index, str)
            else list(index)
        )
        cells, named = _read(
            path, labels=keys, first_is_label=index is True or (bool(transpose) and index is None), **options
        )
        if absent := [key for key in keys if key not in cells.columns]:
            raise unknown("index column", absent[0], cells.columns)
        if index is None:
            keys = _row_keys(cells, named)
        elif index is True:
            keys = [cells.columns[0]]
        words = [name for name, dtype in cells.dtypes.items() if dtype.kind != "f" and name not in keys]
        table = cells.drop(columns=[*keys, *words])
        if table.columns.empty:
            raise ValueError(
                f"No column holds measurements: found {listed(cells.columns)}. Check that there are rows of "
                "numbers, or pass sep= or index=."
            )
        table.index = _row_index(cells[keys], dayfirst)
        if words:
            warnings.warn(f"{path.name}: left out the text in {listed(words)}.", stacklevel=2)
        table.columns = (
            pd.Index(as_labels(map(str, table.columns))) if named else pd.RangeIndex(table.shape[1])
        )
        if "" in table.columns:
            raise ValueError("A column of numbers has no name. Name it, or pass header=False.")
        dated = all(DATE.fullmatch(str(name)) for name in table.columns)
        if dated and transpose is None:
            raise ValueError(
                f"The columns are dates ({listed(table.columns, 2)}), so the nodes seem to be in the rows. "
                "Pass transpose=True."
            )
        if transpose:
            table = table.rename_axis(index=None).T
            if dated:
                table.index = pd.DatetimeIndex(as_dates(pd.Series(table.index), dayfirst))
        elif table.shape[1] == 1 and table.index.nlevels == 2 and table.index.is_unique:
            last = table.index.get_level_values(1)
            if last.dtype.kind not in "if" or not ROW_NAME.fullmatch(
                str(last.name)
            ):  # rows of time, node, value
                table = table.iloc[:, 0].unstack().reindex(columns=last.unique()).rename_axis(columns=None)
        _check_distinct(table.columns)
        return table.copy()  # one block of floats, where the columns were separate


def read_records(path: str | Path, labels: Collection[str] = (), **options: Any) -> pd.DataFrame:
    """Every column of a table, such as a long list of samples: numbers as floats and the rest as text.

    Columns named in `labels`, in any letter case, are read as node labels. The options, each told from the
    content if left out, are `header` (True or False), `skip` (lines above the table), `sep`, `decimal`,
    `missing` (further marks of a gap), `sheet` and `encoding` (UTF-8 unless given).
    """
    path = Path(path)
    with naming(path):
        cells, named = _read(path, labels, False, **options)
        if named:
            words = [
                name for name, dtype in cells.dtypes.items() if dtype.kind != "f" or ROW_NAME.fullmatch(name)
            ]
            nodes = [name for name in cells.columns if name not in words]
            cells = cells.rename(columns=dict(zip(nodes, as_labels(nodes), strict=True)))
        return cells.reset_index(drop=True).copy()


def _read(
    path: Path,
    labels: Collection[str],
    first_is_label: bool,
    *,
    header: bool | None = None,
    skip: int = 0,
    sep: str | None = None,
    decimal: str | None = None,
    missing: Sequence[object] | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> tuple[pd.DataFrame, bool]:
    """The columns under their names as written, by line number, and whether the file names them."""
    if decimal not in (None, ".", ","):
        raise unknown("decimal mark", decimal, ".,")
    layout = Layout(read_text(path, sheet, encoding), sep, header, skip)
    if header is None and layout.names is None:
        if layout.remark:
            layout.names = layout.remark
        elif _starts_with_ids(layout):
            layout.take_header(next(iter(layout.lines)))
    named = layout.names is not None
    names: list[Any] = list(range(layout.width)) if layout.names is None else layout.names[: layout.width]
    wanted = {str(label).lower() for label in labels}
    as_label = {
        i for i, name in enumerate(names) if str(name).lower() in wanted or (first_is_label and i == 0)
    }
    rows = [row for _, row in layout.head() if len(row) == layout.width]
    text = as_label | {
        i for i in range(layout.width) if _holds_words([row[i] for row in rows], layout.kinds[i], i)
    }
    decimal = decimal or layout.decimal(i for i in range(layout.width) if i not in text)
    cells = layout.read(text, decimal, [missing] if isinstance(missing, str | int | float) else missing or ())
    columns = {}
    for i, column in cells.items():
        values = label_column(column) if i in text else as_numbers(column, decimal, names[i])
        at_edge = i in (0, layout.width - 1) and layout.kinds[i] == "gap"
        if not ((names[i] == "" or (at_edge and not named)) and i not in text and values.isna().all()):
            columns[i] = values
    records = pd.DataFrame(columns).set_axis([names[i] for i in columns], axis="columns")
    _check_distinct(records.columns)
    if missing is None:
        _check_gap_codes(records)
    return records, named


def _holds_words(cells: list[str], usual: str, position: int) -> bool:
    """Whether a column holds dates or labels. Readings with units or remarks count as numbers, to be refused."""
    if usual != "text":
        padded = (
            position == 0 and all(map(str.isdigit, cells)) and any(re.match(r"0\d", cell) for cell in cells)
        )
        return usual == "date" or padded
    measure = r"[<>~$€£]? ?-?\d+([.,]\d+ ?\D{0,8}| ?[%°].?| \D{1,6})|[<>~$€£] ?-?\d+"
    return not any(re.fullmatch(measure, cell) or (position and kind(cell) == "number") for cell in cells)


def _starts_with_ids(layout: Layout) -> bool:
    """Whether a first row without words over the numbers is a header all the same."""
    (line, first), *below = layout.head()
    numeric = [i for i, usual in enumerate(layout.kinds) if usual == "number"]
    if not numeric or (below and len(first) == layout.width - 1 and layout.kinds[0] == "text"):
        return True
    doubt = ValueError(
        f"Line {line} ({listed(first, 3)}) may be a header of ids or a row of data. Pass header=True or header=False."
    )
    if len(first) != layout.width:
        return False
    ids = [first[i] for i in numeric if i or first[i]]
    whole = all(re.fullmatch(r"[0-9]+", cell) for cell in ids)
    if layout.titled and layout.sep == "," and layout.width == 2 and whole:
        raise ValueError("The commas may be decimal marks or separators. Pass sep=';' or header=False.")
    if layout.kinds[0] == "text" and ROW_NAME.fullmatch(first[0]):
        return True
    rows = [row for _, row in below if len(row) == layout.width]
    if not (whole and rows and ids) or len(set(ids)) < len(ids):
        return False
    body = pd.DataFrame(rows)[numeric[-len(ids) :][:300]]
    if not first[0] and all(row[0] for row in rows):
        return True
    if any(re.match(r"0\d", cell) for cell in ids) and not any(
        re.match(r"0\d", cell) for cell in body.to_numpy().flat
    ):
        return True
    values = body.map(lambda cell: cell.replace(",", ".")).apply(pd.to_numeric, errors="coerce")
    numbers = np.array(ids[:300], dtype=float)
    # How often a row of the data would be all integers, as the first is, and would count up as it does.
    integers = body.map(lambda cell: cell.lstrip("-").isdigit()).sum()
    chance = float(np.prod((integers + 0.5) / (values.count() + 1)))
    counting = (
        len(ids) > 2 and (np.diff(numbers) == 1).all() and (values.diff(axis=1) == 1).sum().sum() < len(rows)
    )
    far = ((numbers - values.median()).abs() > 5 * (values.max() - values.min() + 1)).mean()
    rising = len(ids) > 5 and (np.diff(numbers) > 0).all() and not values.median().is_monotonic_increasing
    if (
        chance < 1e-3
        or (counting and (len(ids) > 4 or chance < 0.05))
        or (far == 1 and (len(rows) > 4 or chance < 0.05))
    ):
        return True
    if chance < 0.01 or counting or rising or (far > 0.5 and (len(rows) > 2 or min(map(len, ids)) > 3)):
        raise doubt
    return False


def _row_keys(cells: pd.DataFrame, named: bool) -> list[Any]:
    """The columns that tell when or what a row is, and are no sensors."""
    words = [name for name, dtype in cells.dtypes.items() if dtype.kind != "f"]
    parts = [name for name in cells.columns if str(name).lower() in DATE_PARTS]
    anywhere = [name for name in words if _timelike(cells[name])] + (parts if len(parts) > 1 else [])
    anywhere += [
        name for name in cells.columns if str(name).lower() in ("date", "time", "timestamp", "datetime")
    ]
    leading = []
    for name in cells.columns[:-1]:
        if not (name in words or name in anywhere or (named and ROW_NAME.fullmatch(name))):
            break
        leading.append(name)
    if keys := list(dict.fromkeys([*leading, *anywhere])) or words[:1]:
        return keys
    if cells.shape[1] > 1 and len(cells) > 2:
        name, steps = cells.columns[0], cells.iloc[:, :2].diff().iloc[1:]
        even, next_even = np.isclose(steps, steps.iloc[0], rtol=1e-3).all(axis=0) & (steps.iloc[0] > 0)
        if re.fullmatch(r"(t|n|i|k|nr|no\.?|#)( ?[(\[](m?s|min|h|d)[)\]])?", str(name), re.IGNORECASE) and (
            even or (name.startswith("t") and (steps[name] > 0).all())
        ):
            return [name]
        if even and not next_even and len(cells) >= (12 if named else 5):
            if steps.iloc[0, 0] == 1:
                return [name]
            raise ValueError(
                f"The first column ({name!r}) rises in even steps, like a time or a setting. Pass index=True if "
                "it labels the rows, or index=False if it is a node."
            )
    return []


def _timelike(column: pd.Series) -> bool:
    first = str(column.iloc[0])
    return bool(DATE.fullmatch(first) or re.fullmatch(CLOCK, first, re.IGNORECASE))


def _row_index(keys: pd.DataFrame, dayfirst: bool | None) -> pd.Index:
    """Dates, joined with their times or built from their parts, and else the labels as they are."""
    levels = {name: _whole(column) for name, column in keys.items()}
    parts = {str(name).lower(): name for name in levels if str(name).lower() in DATE_PARTS}
    dated = [name for name, column in levels.items() if DATE.fullmatch(str(column.iloc[0]))]
    dated += [
        name
        for name in levels
        if str(name).lower() == "date" and re.fullmatch(r"(19|20)\d{6}", str(levels[name].iloc[0]))
    ]
    numeric = {part: name for part, name in parts.items() if levels[name].dtype.kind in "if"}
    when = None
    if dated:
        when = as_dates(levels.pop(dated[0]).astype(str), dayfirst)
    elif {"year", "month"} <= set(numeric):
        date = {part: levels.pop(numeric.pop(part)) for part in DATE_PARTS[:3] if part in numeric}
        when = pd.to_datetime(pd.DataFrame({"day": 1, **date}), errors="coerce").rename("date")
        if when.isna().any():
            raise ValueError(
                f"Line {when.isna().idxmax()}: the year, month and day make no date. Correct them."
            )
    if when is not None:
        if (when == when.dt.normalize()).all():
            for part in set(numeric) & set(DATE_PARTS[3:]):
                when += pd.to_timedelta(levels.pop(numeric[part]), unit=part)
            for name in [n for n in levels if re.fullmatch(CLOCK, str(levels[n].iloc[0]), re.IGNORECASE)][:1]:
                clock = levels.pop(name)
                midnight_next = clock.str.startswith("24:")
                stamps = pd.to_datetime(
                    "2000-01-01 " + clock.str.replace("^24:", "00:", regex=True), format="mixed"
                )
                when += (
                    stamps - pd.Timestamp("2000-01-01") + pd.to_timedelta(midnight_next.astype(int), unit="D")
                )
        levels = {when.name: when} | ({} if when.is_unique else {n: c for n, c in levels.items() if n != ""})
    if not levels:
        return pd.RangeIndex(len(keys))
    names = [name.removesuffix(INDEX_MARK) or None if isinstance(name, str) else None for name in levels]
    index = pd.MultiIndex.from_arrays(list(levels.values()), names=names)
    return index if index.nlevels > 1 else index.get_level_values(0)


def _whole(column: pd.Series) -> pd.Series:
    return column.astype(int) if column.dtype.kind == "f" and (column % 1 == 0).all() else column


def _check_distinct(names: pd.Index) -> None:
    if len(repeated := names[names.duplicated()].unique()):
        raise ValueError(
            f"Several columns are named {listed(repeated)}. Give each its own name, or pass header=False if the "
            "first line is data."
        )


def _check_gap_codes(records: pd.DataFrame) -> None:
    """Loggers write -999 and the like for a gap, which would pass for a reading."""
    lowest = records.select_dtypes(float).min()
    for name, code in lowest[lowest.isin(GAP_CODES)].items():
        if not records[name].between(code, code / 4, inclusive="right").any():
            raise ValueError(
                f"Column {name!r} holds {code:g}, far from its other values. Pass missing=[{code:g}] if that "
                "marks a gap, or missing=[] if it is a reading."
            )
