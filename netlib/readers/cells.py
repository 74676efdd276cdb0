"""What the text in a cell stands for: a gap, a number, a date or a label."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

GAPS = {"", *"- -- – — ? . <NA> NaN -nan #N/A #DIV/0! #VALUE! #NUM! #REF!".split()}  # noqa: SIM905
GAPS |= {case(word) for word in ("na", "n/a", "nan", "null", "none") for case in (str, str.upper, str.title)}
# A spreadsheet would run text that starts so as a formula, and a reader would skip it as a comment.
UNSAFE_START = re.compile(r"'*([=+\-@\t\r]|[#%]+\s)")
NUMBER = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?", re.ASCII
    )
    for mark, groups in ((".", ",' "), (",", ".' "))
}
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
DATE = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){{1,2}}|(19|20)\d\d-(0\d|1[012])"
    rf"|\d\d?[- ]{MONTH}[- ](\d\d){{1,2}}|{MONTH}[- ](\d\d?,? )?\d{{4}})([T ]+{CLOCK} ?(z|utc|[-+][\d:]+)?)?",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def kind(cell: str) -> str:
    """One of "gap", "number", "date" and "text"."""
    if cell in GAPS:
        return "gap"
    if NUMBER["."].fullmatch(digits := _plain_digits(cell)) or NUMBER[","].fullmatch(digits):
        return "number"
    return "date" if DATE.fullmatch(cell) else "text"


def has_values(row: Iterable[str]) -> bool:
    return any(kind(cell) in ("number", "date") for cell in row)


def as_labels(cells: Iterable[str]) -> list[Any]:
    """Integers if all the cells are integers. Else text, so that "007" and "NA" stay as they are."""
    texts = [unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip(" \t\0") for cell in cells]
    if all(map(re.compile(r"0|-?(?!0)\d+").fullmatch, texts)):
        return list(map(int, texts))
    as_floats = re.compile(r"(0|[1-9]\d*)(\.0+)?|\d(\.\d+)?[eE]\+\d+")  # as numpy and spreadsheets write ids
    if all(as_floats.fullmatch(text) and float(text).is_integer() for text in texts):
        return [int(float(text)) for text in texts]
    return [text[1:] if text.startswith("'") and UNSAFE_START.match(text) else text for text in texts]


def decimal_mark(columns: Iterable[Sequence[str]], sep: str) -> str:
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


def number(cell: str, decimal: str) -> float:
    """The cell's value: NaN for a gap, and infinity for what is no number."""
    if cell in GAPS:
        return np.nan
    if not NUMBER[decimal].fullmatch(digits := _plain_digits(cell)):
        return np.inf
    return float(re.sub(rf"[^-+\deE{decimal}]", "", digits).replace(",", "."))


def as_numbers(cells: pd.DataFrame, decimal: str, names: Sequence[object]) -> np.ndarray:
    """Floats, from cells by line number and column position, some of which pandas has left as text."""
    values = cells.copy(deep=False)
    for column in cells.columns[[dtype.kind not in "iuf" for dtype in cells.dtypes]]:
        codes, distinct = pd.factorize(cells[column].fillna("").astype(str).str.strip())
        values[column] = np.array([number(cell, decimal) for cell in distinct])[codes]
    for row, column in np.argwhere(np.isinf(numbers := values.to_numpy(float)))[:1]:
        raise ValueError(
            f"Line {cells.index[row]}, column {names[cells.columns[column]]!r}: "
            f"{str(cells.iat[row, column])!r} is not a finite number with the decimal mark {decimal!r}. "
            "Correct or empty the cell, or pass missing=[...] if it marks a gap in a table, or decimal=."
        )
    return numbers


def _plain_digits(cell: str) -> str:
    """Undo typography: wide digits, narrow spaces, the long minus and accountants' negatives."""
    if not cell.isascii() and not re.search("[²³¹½¼¾⁰-⁹]", cell):
        cell = unicodedata.normalize("NFKC", cell).translate(str.maketrans("−–’", "--'"))
    return re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", cell) if cell.endswith((")", "-")) else cell
