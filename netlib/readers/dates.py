"""Timestamps from columns of dates, times and their parts. Columns go by line number."""

import re
import warnings
from itertools import pairwise
from typing import Any

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from netlib.readers.cells import CLOCK, DATE, MONTH
from netlib.readers.names import TIME, means

PARTS = {  # the names of each part of a date, and its lowest and highest value
    "year": ("year|yr|yy|yyyy|jahr|a[nñ]o|ann[eé]e|anno", 1700, 2200),
    "month": ("month|mon?|mm|monat|mese?|mois", 1, 12),
    "day": ("day|d[dy]|tag|d[ií]a|jour|giorno", 1, 31),
    "hour": ("hour|h[hr]|stunde|hora|heure", 0, 24),
    "minute": ("minute|mi?n|mm", 0, 59),
    "second": ("second|sec|ss", 0, 60),
}
ANY_PART = "|".join(role for role, _, _ in PARTS.values())
EXCEL_EPOCH = "1899-12-30"


def take_timestamps(cells: pd.DataFrame, dayfirst: bool | None) -> pd.Series | None:
    """The time of each row, if columns give it. Those columns are removed from `cells`."""
    parts = _parts(cells)
    if dated := [name for name in cells if DATE.fullmatch(str(cells[name].iloc[0]))]:
        when = as_dates(cells.pop(dated[0]), dayfirst)
    elif {"year", "month"} <= parts.keys():
        date = {part: _numbers(cells.pop(parts[part])) for part in ("year", "month", "day") if part in parts}
        when = pd.to_datetime(pd.DataFrame({"day": 1, **date}), errors="coerce").rename("date")
        if when.isna().any():
            raise ValueError(
                f"Line {when.isna().idxmax()}: the year, month and day make no date. Correct them."
            )
    elif names := [n for n in cells if means(TIME, n) and _numbers(cells[n]).between(17e6, 22e6).all()]:
        when = pd.to_datetime(cells[names[0]].astype(int).astype(str), format="%Y%m%d", errors="coerce")
        if when.isna().any():
            return None
        del cells[names[0]]
    elif names := [n for n in cells if means("date", n) and _numbers(cells[n]).between(2e4, 8e4).all()]:
        when = pd.to_datetime(cells.pop(names[0]), unit="D", origin=EXCEL_EPOCH).dt.round("s")
    else:
        return None
    if (when == when.dt.normalize()).all():
        for part in parts.keys() & {"hour", "minute", "second"}:
            when += pd.to_timedelta(cells.pop(parts[part]), unit=part)
        for name in [name for name in cells if is_clock(cells[name].iloc[0])][:1]:
            clock = cells.pop(name)
            times = as_dates("2000-01-01 " + clock.str.replace("^24:", "00:", regex=True), False)
            when += times - times.dt.normalize() + pd.to_timedelta(1 * clock.str.startswith("24:"), unit="D")
    for name in set(parts.values()) & set(cells.columns):
        del cells[name]
    return when


def date_columns(cells: pd.DataFrame) -> list[Any]:
    """The columns that together give a date, in parts."""
    parts = _parts(cells)
    return [parts[part] for pair in pairwise(PARTS) if set(pair) <= parts.keys() for part in pair]


def is_clock(cell: object) -> bool:
    return bool(re.fullmatch(CLOCK, str(cell), re.IGNORECASE))


def as_dates(column: pd.Series, dayfirst: bool | None) -> pd.Series:
    first = column.iloc[0]
    given = column
    if numeric := re.match(r"\d\d?([-/.])\d\d?\1\d", first):
        parts = column.drop_duplicates().str.extract(r"^(\d\d?)[-/.](\d\d?)").astype(float)
        if dayfirst is None:
            either = parts.max().max() <= 12
            dayfirst = numeric[1] == "." if either else parts[0].max() > 12
            if either and not dayfirst and (parts[0] != parts[1]).any():
                raise ValueError(
                    f"Dates such as {column[(parts[0] != parts[1]).idxmax()]!r} may start with the day or "
                    "with the month. Pass dayfirst=True or dayfirst=False."
                )
        # pandas would swap day and month in these, where we refuse them.
        column = column.mask(column.index.isin(parts.index[parts[int(dayfirst)] > 12]))
    dayfirst = bool(numeric and dayfirst)
    zoned = bool(re.search(r":\d\d(\.\d+)? ?(Z|UTC|[-+][\d:]+)$", first))
    with warnings.catch_warnings(action="ignore"):
        guess = guess_datetime_format(first, dayfirst=dayfirst)
    for form in guess or "mixed", "mixed":
        dates = pd.to_datetime(column, format=form, dayfirst=dayfirst, errors="coerce", utc=zoned)
        if dates.notna().all():
            return dates
    line = dates.isna().idxmax()
    raise ValueError(
        f"Line {line}: {given[line]!r} is not a date like {first!r}. Correct it, or check dayfirst=."
    )


def _parts(cells: pd.DataFrame) -> dict[str, Any]:
    """The column of each part. Without a header, only a leading year, month and day can be told."""
    parts: dict[str, Any] = {}
    named = isinstance(cells.columns[0], str) if cells.shape[1] else True
    candidates = [name for name in cells if means(ANY_PART, name)]
    for position, (part, (role, low, high)) in enumerate(PARTS.items()):
        names = [n for n in candidates if means(role, n)] if named else cells.columns[position:3][:1]
        for name in names:
            values = _numbers(cells[name])
            if name not in parts.values() and (values.between(low, high) & (values % 1 == 0)).all():
                parts.setdefault(part, name)
    return parts if named or len(parts) == 3 else {}


def _numbers(column: pd.Series) -> pd.Series:
    """The values, with the names of months as their numbers."""
    if re.fullmatch(MONTH, str(column.iloc[0]), re.IGNORECASE):
        return pd.to_datetime(column.str[:3], format="%b", errors="coerce").dt.month
    return pd.to_numeric(column, errors="coerce")
