"""What the text in a cell stands for: a gap, a number, a date or a label."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

GAPS = {
    "",
    "-",
    "--",
    "–",
    "—",
    "?",
    ".",
    "#N/A",
    "#DIV/0!",
    "#VALUE!",
    "#NUM!",
    "#REF!",
    "<NA>",
    "NaN",
    "-nan",
}
GAPS |= {
    case(word) for word in ("na", "n/a", "nan", "null", "none") for case in (str.lower, str.upper, str.title)
}
# A spreadsheet would run text that starts so as a formula, and a reader would skip it as a comment.
UNSAFE_START = re.compile(r"'*([=+\-@\t\r]|[#%]+\s)")
NUMBER = {
    decimal: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?",
        re.ASCII,
    )
    for decimal, groups in ((".", ",' "), (",", ".' "))
}
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
DATE = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){{1,2}}|(19|20)\d\d-(0\d|1[012])"
    rf"|\d\d?[- ]{MONTH}[- ](\d\d){{1,2}}|{MONTH}[- ](\d\d?,? )?\d{{4}})([T ]+{CLOCK} ?(z|utc|[-+][\d:]+)?)?",
    re.IGNORECASE,
)


def kind(cell: str) -> str:
    """One of "gap", "number", "date" and "text"."""
    if cell in GAPS:
        return "gap"
    if any(pattern.fullmatch(_plain_digits(cell)) for pattern in NUMBER.values()):
        return "number"
    return "date" if DATE.fullmatch(cell) else "text"


def as_labels(cells: Iterable[str]) -> list[Any]:
    """Integers if all the cells are plain integers. Else text, so that "007" and "NA" stay as they are."""
    texts = [unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip(" \t\0") for cell in cells]
    if all(re.fullmatch(r"0|-?[1-9][0-9]*", text) for text in texts):
        return [int(text) for text in texts]
    if all(re.fullmatch(r"(0|[1-9][0-9]*)(\.0+)?|[0-9]\.[0-9]+e\+[0-9]+", text) for text in texts):
        numbers = [float(text) for text in texts]
        if all(number.is_integer() for number in numbers):
            return [int(number) for number in numbers]
    return [text[1:] if text.startswith("'") and UNSAFE_START.match(text) else text for text in texts]


def label_column(column: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(column)
    return pd.Series(pd.Index(as_labels(distinct))[codes], column.index, name=column.name)


def decimal_mark(columns: Sequence[Sequence[str]], sep: str) -> str:
    """The mark that most numbers need. Where each fits both, as 1,234 does, the separator may settle it."""
    votes, doubtful, beside_integers = {".": 0, ",": 0}, "", False
    for column in columns:
        for cell in map(_plain_digits, column):
            fitting = [mark for mark in votes if NUMBER[mark].fullmatch(cell)]
            if len(fitting) == 1:
                votes[fitting[0]] += 1
            elif fitting and ("," in cell or ("." in cell and sep == ";")) and not doubtful:
                doubtful, beside_integers = cell, any(map(str.isdigit, column))
    if any(votes.values()) or not doubtful:
        return max(votes, key=votes.__getitem__)
    if sep == ";" and not beside_integers:
        return "," if "," in doubtful else "."
    if sep == "," and beside_integers:
        return "."
    raise ValueError(f"{doubtful!r} may have decimals or thousands. Pass decimal='.' or decimal=','.")


def as_numbers(column: pd.Series, decimal: str, name: object) -> pd.Series:
    """Floats, from a column whose index holds line numbers."""
    if column.dtype.kind in "iuf":
        values = column.astype(float)
    else:
        codes, distinct = pd.factorize(column.fillna("").astype(str).str.strip())
        values = pd.Series(np.array([_number(cell, decimal) for cell in distinct])[codes], column.index)
    if (wrong := np.isinf(values)).any():
        line = wrong.idxmax()
        raise ValueError(
            f"Line {line}, column {name!r}: {str(column[line])!r} is not a finite number with the decimal mark "
            f"{decimal!r}. Correct or empty the cell; or pass missing=[...] if it marks a gap, or decimal=."
        )
    return values


def as_dates(column: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Timestamps, from a column whose index holds line numbers."""
    column = column.str.strip()
    first = column.iloc[0]
    if not re.match(r"\d\d?[-/.]\d", first):
        dayfirst = False
    elif dayfirst is None:
        parts = column.drop_duplicates().str.extract(r"^(\d+)[-/.](\d+)").dropna().astype(int)
        dayfirst = parts[0].max() > 12 or (parts[1].max() <= 12 and "." in first[:3])
        if not dayfirst and parts[1].max() <= 12 and (parts[0] != parts[1]).any():
            raise ValueError(
                f"Dates such as {column[(parts[0] != parts[1]).idxmax()]!r} may start with the day or with the "
                "month. Pass dayfirst=True or dayfirst=False."
            )
    zoned = bool(re.search(r":\d\d(\.\d+)? ?(Z|UTC|[-+][\d:]+)$", first))
    if short := re.fullmatch(r"\d\d?([-/.])\d\d?\1\d\d( .*)?", first):  # pandas guesses no two-digit year
        form = short[1].join(["%d", "%m", "%y"] if dayfirst else ["%m", "%d", "%y"])
    else:
        form = guess_datetime_format(first, dayfirst=bool(dayfirst)) or "ISO8601"
    dates = pd.to_datetime(column, format=form, errors="coerce", utc=zoned)
    if dates.isna().any():
        dates = pd.to_datetime(column, format="mixed", dayfirst=bool(dayfirst), errors="coerce", utc=zoned)
        if re.match(r"\d\d?[-/.]\d", first):  # "mixed" swaps day and month where it must: refuse those
            leading = pd.to_numeric(column.str.extract(r"^(\d\d?)[-/.]")[0])
            dates = dates.mask(leading.notna() & (leading != (dates.dt.day if dayfirst else dates.dt.month)))
    if dates.isna().any():
        line = dates.isna().idxmax()
        raise ValueError(
            f"Line {line}: {column[line]!r} is not a date in the form of {first!r}. Correct it, or check dayfirst=."
        )
    return dates


def _number(cell: str, decimal: str) -> float:
    """The cell's value: NaN for a gap, and infinity for what is no number."""
    if cell in GAPS:
        return np.nan
    digits = _plain_digits(cell)
    if not NUMBER[decimal].fullmatch(digits):
        return np.inf
    return float(re.sub(rf"[^-+\deE{decimal}]", "", digits).replace(",", "."))


def _plain_digits(cell: str) -> str:
    """Undo typography: wide digits, narrow spaces, the long minus and accountants' negatives."""
    if not cell.isascii() and not re.search("[²³¹½¼¾⁰-⁹]", cell):
        cell = unicodedata.normalize("NFKC", cell).translate(str.maketrans("−–’", "--'"))
    return re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", cell) if cell.endswith((")", "-")) else cell
