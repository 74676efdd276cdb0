"""Cut a text into rows and columns. A sample of the lines tells how, and pandas reads them all."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import partial
from itertools import islice
from statistics import multimode

import pandas as pd

from netlib.errors import unknown
from netlib.readers.cells import GAPS, decimal_mark, has_values, kind

SAMPLE_ROWS, SAMPLE_COLUMNS = 60, 100
MAX_COLUMNS = 200_000
WIDE_SPACE = "  "
SEPARATORS = ("\t", ";", "|", ",", WIDE_SPACE, " ")  # of two that fit equally well, the earlier wins
COMMENT = re.compile(r"\s*([#%]+(\s|$)|```|[-=+|: ]*[-=]{3}[-=+|: ]*$)")


class Grid:
    """`lines` and `comments` go by line number. `kinds` holds each column's usual kind, or "empty"."""

    def __init__(self, text: str, sep: str | None = None, decimal: str | None = None, skip: int = 0) -> None:
        if decimal not in (None, ".", ","):
            raise unknown("decimal mark", decimal, ".,")
        if declared := re.match(r'"?sep=(.)"?\n', text):
            sep, text = sep or declared[1], text[declared.end() :]
        if sep and sep != WIDE_SPACE and len(sep) != 1:
            raise ValueError(f"sep is one character, or two spaces for aligned columns, not {sep!r}.")
        self.lines = _lines(text, skip)
        marked = {n: line for n, line in self.lines.items() if line[0] in "#%` \t-=+|"}
        self.comments = {n: self.lines.pop(n) for n, line in marked.items() if COMMENT.match(line)}
        sample = list(islice(self.lines.values(), SAMPLE_ROWS))
        if not sample:
            raise ValueError("The file is empty, or holds only comments.")
        everything, unmarked = sample, [line for line in sample if line[0] not in "#%"]
        sample = unmarked if len(unmarked) > 1 else everything
        self.sep, self.given_decimal = sep or _separator(sample), decimal
        self.spaced = not self.sep.strip(" ")
        self.names: list[str] = []
        self._rows: dict[int, list[str]] = {}
        lower = [split(line, self.sep) for line in sample[len(sample) // 2 :]]
        self.width = _usual_width(lower)
        if self.width > MAX_COLUMNS:
            raise ValueError(f"The table has {self.width:,} columns; the limit is {MAX_COLUMNS:,}.")
        self.kinds = list(map(_usual_kind, zip(*(r for r in lower if len(r) == self.width), strict=True)))
        if self.kinds[0] != "date" and _words_under_blank_corner(
            [split(line, self.sep) for line in everything]
        ):
            self.kinds[0] = "text"
        top = next((n for n, line in self.lines.items() if line == sample[0]), 0)
        for n in [n for n, line in marked.items() if line[0] in "#%" and n in self.lines]:
            row = self.row(n)  # "#note" is a comment where it can be neither a header nor a label
            if len(row) != self.width or (n > top and self.kinds[0] != "text" and not has_values(row)):
                self.comments[n] = self.lines.pop(n)

    def row(self, line: int) -> list[str]:
        if line not in self._rows:
            self._rows[line] = split(self.lines[line], self.sep)
        return self._rows[line]

    def head(self) -> list[tuple[int, list[str]]]:
        """The first lines, each with its number and its cells."""
        return [(line, self.row(line)) for line in islice(self.lines, SAMPLE_ROWS)]

    def decimal(self, columns: Iterable[int]) -> str:
        """The decimal mark of these columns, judged on rows from all over the table."""
        rows = list(map(self.row, islice(self.lines, 0, None, len(self.lines) // SAMPLE_ROWS + 1)))
        sample = ([row[i] for row in rows if i < len(row)] for i in islice(columns, SAMPLE_COLUMNS))
        return self.given_decimal or decimal_mark(sample, self.sep)

    def read(self, text: Collection[int], decimal: str = ".", missing: Iterable[object] = ()) -> pd.DataFrame:
        """The cells by line number and position: numbers where pandas finds any, except in `text`."""
        lines, sep = self._delimited()
        content = "\n".join(lines).encode()
        parse = partial(
            pd.read_csv, sep=sep, names=range(self.width), skipinitialspace=True, low_memory=False
        )
        cells = parse(
            io.BytesIO(content),
            converters=dict.fromkeys(text, str),
            keep_default_na=False,
            na_values=[*GAPS, *map(str, missing)],
            decimal=decimal if decimal != sep else ".",
        )
        if len(cells) != len(lines) or not isinstance(cells.index, pd.RangeIndex):
            raise ValueError('A quotation mark (") is left open, so rows run together. Close or remove it.')
        if blanked := [i for i in text if cells[i].hasnans]:  # among labels, "NA" is one
            cells[blanked] = parse(io.BytesIO(content), usecols=blanked, dtype=str, na_filter=False)[blanked]
        return cells.set_axis(list(self.lines))

    def _delimited(self) -> tuple[list[str], str]:
        """Lines that each have `width` cells, and their separator."""
        lines, sep = list(self.lines.values()), "\t" if self.spaced else self.sep
        if self.spaced:
            lines = [
                sep.join(line.split())
                if self.sep == " " and '"' not in line
                else _join(split(line, self.sep))
                for line in lines
            ]
        needed = max((i + 1 for i, usual in enumerate(self.kinds) if usual != "empty"), default=1)
        numbers = list(self.lines)
        for position in [i for i, line in enumerate(lines) if line.count(sep) != self.width - 1]:
            row = split(self.lines[numbers[position]], self.sep)
            if len(row) < needed or any(row[self.width :]):
                if self.spaced and (aligned := self._aligned()):
                    return aligned, sep
                raise ValueError(
                    f"Line {numbers[position]} has {len(row)} cells where the table has {self.width}, split "
                    f"at {self.sep!r}. Mark gaps with NA, quote text that holds the separator, or pass sep=."
                )
            lines[position] = _join((row + [""] * self.width)[: self.width], sep)
        return lines, sep

    def _aligned(self) -> list[str]:
        """The lines cut at fixed positions, which tells whose cell a blank is; none if they are ragged."""
        if WIDE_SPACE not in (text := "\n".join(self.lines.values())):
            return []
        cells = pd.read_fwf(io.StringIO(text), header=None, dtype=str, na_filter=False, infer_nrows=len(text))
        rows = cells.to_numpy().tolist()
        whole = [list(filter(None, row)) for row in rows] == list(map(self.row, self.lines))
        return list(map(_join, rows)) if whole and cells.shape[1] == self.width else []


def split(line: str, sep: str) -> list[str]:
    if sep == WIDE_SPACE:
        line, sep = re.sub(r"\s*\t\s*|\s{2,}", "\t", line.strip()), "\t"
    elif sep == " ":
        line = re.sub(r' #( [^"]*)?$', "", line.replace("\t", " ")).strip()
    try:
        return list(map(str.strip, next(csv.reader([line], delimiter=sep, skipinitialspace=True)))) or [""]
    except csv.Error:  # a cell too long to be one
        return [line]


def _join(cells: list[str], sep: str = "\t") -> str:
    return sep.join('"' + cell.replace('"', '""') + '"' for cell in cells)


def _lines(text: str, skip: int) -> dict[int, str]:
    if '"' in text and any(line.count('"') % 2 for line in text.split("\n")):  # a cell wraps over lines
        quoted = r'(?<![^,;\t\n ])"(?:[^"]|"")*"(?![^,;\t\n ])'
        text = re.sub(quoted, lambda cell: cell[0].replace("\n", " "), text)
    numbered = enumerate(text.split("\n")[skip:], skip + 1)
    return {number: line for number, line in numbered if line.strip(' \t,;|"\xa0\0\x1a')}


def _separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""

    def fit(sep: str) -> float:
        rows = [split(line, sep) for line in lines]
        width = _usual_width(rows[len(rows) // 2 :])
        decimal_commas = sep == "," and any(re.fullmatch(r"\d+\s+-?\d+", cell) for cell in rows[-1])
        if width == 1 or decimal_commas or (not sep.strip(" ") and kind(lines[-1].strip()) == "date"):
            return 0
        return sum(1 if len(row) == width else 0.4 * (len(row) > 1) for row in rows) / len(rows)

    fits = {sep: fit(sep) for sep in SEPARATORS if any(sep in line for line in lines[len(lines) // 2 :])}
    marks = {sep: value for sep, value in fits.items() if sep.strip(" \t") and value >= 0.5}
    if marks and max(marks.values()) > fits.get("\t", 0):
        return max(marks, key=marks.__getitem__)
    if "\t" in fits and " " not in fits:  # some writers line columns up with runs of tabs
        fits[" "] = fit(" ")
    return max((sep for sep in fits if fits[sep] > 0.4), key=fits.__getitem__, default="\t")


def _words_under_blank_corner(rows: list[list[str]]) -> bool:
    """Row labels that mix words with numbers are still labels. The last of many rows may be a total."""
    labels = [row[0] for row in (rows[1:-1] if len(rows) > 3 else rows[1:]) if has_values(row[1:])]
    return not rows[0][0] and any(label and kind(label) != "number" for label in labels)


def _usual_width(rows: list[list[str]]) -> int:
    return max(multimode(len(row) for row in rows if len(row) > 1), default=1)


def _usual_kind(cells: tuple[str, ...]) -> str:
    kinds = Counter(map(kind, islice((cell for cell in reversed(cells) if cell not in GAPS), 7)))
    return (
        max(("number", "date", "text"), key=kinds.__getitem__) if kinds else "gap" if any(cells) else "empty"
    )
