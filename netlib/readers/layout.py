"""Tell how a text lays out its table: the separator, titles, the header, the data and the footer."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from netlib.readers.cells import GAPS, decimal_mark, kind

SAMPLE_ROWS = 60
SAMPLE_COLUMNS = 300
MAX_COLUMNS = 200_000
WIDE_SPACE = "  "
SEPARATORS = ("\t", ";", "|", ",", WIDE_SPACE, " ")  # of two that fit equally well, the earlier wins
COMMENT = re.compile(r"\s*([#%]+(\s|$)|```|[-=+|: ]*[-=]{3}[-=+|: ]*$)")
SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Start the message of each refusal with the file's name."""
    try:
        yield
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from None


class Layout:
    """A table found in a text.

    `names` is the header where the cells' kinds or `header=True` show one, else None: the caller, who knows
    what the table is about, may then `take_header`, or use `remark`: a comment just above the data with a cell
    for each column. `lines` maps line numbers to the lines of data; `kinds` holds each column's usual kind.
    """

    def __init__(self, text: str, sep: str | None = None, header: bool | None = None, skip: int = 0) -> None:
        if not (header is None or isinstance(header, bool)):
            raise ValueError("header is True or False. Pass skip= for the number of lines above the table.")
        if declared := re.match(r'"?sep=(.)"?\n', text):
            sep, text = sep or declared[1], text[declared.end() :]
        self.lines, self.comments = _lines(text, skip)
        if not self.lines:
            raise ValueError("The file is empty, or holds only comments.")
        self.sep = sep or _separator(list(self.lines.values())[:SAMPLE_ROWS])
        if self.sep not in SEPARATORS and len(self.sep) != 1:
            raise ValueError(f"sep is one character, or two spaces for aligned columns, not {sep!r}.")
        self.names: list[str] | None = None
        lower = [row for _, row in self.head()]
        lower = lower[len(lower) // 2 :]
        self.width = _usual([len(row) for row in lower if len(row) > 1] or [1])
        if self.width > MAX_COLUMNS:
            raise ValueError(f"The table has {self.width:,} columns; the limit is {MAX_COLUMNS:,}.")
        self.kinds = [
            _main_kind(cells) for cells in zip(*(r for r in lower if len(r) == self.width), strict=True)
        ]
        self.remark: list[str] = []
        self.titled = False
        self._find_top(header)
        self._drop_footer()

    def head(self, count: int = SAMPLE_ROWS) -> list[tuple[int, list[str]]]:
        """The first lines of data, each with its number and its cells."""
        return [
            (n, _split(line, self.sep))
            for (n, line), _ in zip(self.lines.items(), range(count), strict=False)
        ]

    def take_header(self, line: int) -> None:
        """Take the names from this line, and drop the titles above it and the units below it."""
        names = _split(self.lines[line], self.sep)
        unnamed = max(self.width - len(names), 0)
        # R and pandas leave out the name of the row labels; other writers end each row with a separator.
        self.names = names + [""] * unnamed if self.kinds[-1] == "gap" else [""] * unnamed + names
        if any(self.names[self.width :]) and self.sep.strip(" "):
            self.width = len(self.names)  # the rows that lack these columns are refused when read
        self.kinds += ["gap"] * (self.width - len(self.kinds))
        for number, row in self.head():
            valueless = not {"number", "date"} & set(map(kind, row))
            units = self._clashes(row) or set(row) <= {"", "-"} or len(row) < self.width
            if number > line and not (valueless and units):
                break
            del self.lines[number]
        if not self.lines:
            raise ValueError("The file has a header and no rows of data.")

    def read(
        self, text_columns: Collection[int], decimal: str = ".", missing: Iterable[object] = ()
    ) -> pd.DataFrame:
        """The data by line number and column position. What pandas cannot make numbers of stays text."""
        lines, sep = self._delimited()
        gaps = [*GAPS, *map(str, missing)]
        cells = pd.read_csv(
            io.BytesIO("\n".join(lines).encode()),
            sep=sep,
            names=range(self.width),
            dtype=dict.fromkeys(text_columns, str),
            keep_default_na=False,
            na_values={column: gaps for column in range(self.width) if column not in text_columns},
            decimal=decimal if decimal != sep else ".",
            skipinitialspace=True,
            low_memory=False,
        )
        if len(cells) != len(lines) or not isinstance(cells.index, pd.RangeIndex):
            raise ValueError('A quotation mark (") is left open, so rows run together. Close or remove it.')
        return cells.set_axis(list(self.lines))

    def decimal(self, columns: Iterable[int]) -> str:
        """The decimal mark of these columns, judged on rows from all over the table."""
        lines = list(self.lines.values())
        rows = [_split(line, self.sep) for line in lines[:: len(lines) // SAMPLE_ROWS + 1]]
        sampled = list(columns)[:SAMPLE_COLUMNS]
        return decimal_mark([[row[i] for row in rows if i < len(row)] for i in sampled], self.sep)

    def _find_top(self, header: bool | None) -> None:
        candidates = []
        for number, row in self.head():
            if self._clashes(row):
                spaced = not self.sep.strip(" ")
                fits = len(row) >= max(self.width - 1, min(self.width, 2)) and not self._is_title(row)
                if fits and not (spaced and len(row) > self.width):
                    candidates.append((number, row))
            elif len(row) == self.width and 2 * sum(map(bool, row)) > self.width + 1:
                break
        if candidates and header is not False:
            line = self._best_header(candidates)
            above = [row for number, row in self.head() if number < line]
            # Text far down is a bad cell, to be refused by its line, and not the header of what follows.
            if not any(len(row) == self.width and kind(row[0]) in ("number", "date") for row in above):
                return self.take_header(line)
        for number, row in self.head()[:-1]:
            numeric = kind(row[0]) in ("number", "date")
            if numeric or not (self._is_title(row) or (len(row) != self.width and self._is_prose(row))):
                break
            if (
                len(row) > self.width
                and not self.sep.strip(" ")
                and number + 1 in self.lines
                and header is None
            ):
                self._refuse_spaced_header(number, row)
            self.titled = True
            del self.lines[number]
        number, row = self.head(1)[0]
        remark = self.comments.get(number - 1, "").lstrip("#% ")
        self.remark = _split(remark, self.sep)
        if header is False or len(self.remark) != self.width or ":" in remark or not remark:
            self.remark = []
        if header:
            self.take_header(number)

    def _refuse_spaced_header(self, number: int, row: list[str]) -> None:
        below = _split(self.lines[number + 1], self.sep)
        if self.width > 3 and not self._clashes(below):
            raise ValueError(
                f"Line {number} has {len(row)} words above {self.width} columns. Put names with spaces in quotes, "
                "or pass header=False if the line is a title."
            )

    def _best_header(self, candidates: list[tuple[int, list[str]]]) -> int:
        """The line that names the most columns: a row of groups or of units repeats itself or has blanks."""

        def named(row: list[str]) -> int:
            cells = zip(reversed(row), reversed(self.kinds), strict=False)
            own = {cell for cell, usual in cells if cell and usual != "text" and cell[0] not in "(["}
            return len(own)

        most = max(named(row) for _, row in candidates)
        (line, _), *rivals = [(number, row) for number, row in candidates if named(row) == most]
        for number, row in rivals:
            if {"number", "date"} & set(map(kind, row)) or not row[0]:
                break
            if number == line + 1 and self.sep.strip(" "):
                raise ValueError(
                    f"Lines {line} and {number} both look like the header. Delete one, or pass skip={line} "
                    "to use the second."
                )
            line = number
        return line

    def _clashes(self, row: list[str]) -> bool:
        """Whether the row has words where the table has numbers, or anything else where it has dates."""
        cells = row if len(row) >= self.width or self.kinds[-1] == "gap" else ["", *row]
        return any(
            kind(cell) != "date" if usual == "date" else usual == "number" and kind(cell) in ("text", "date")
            for cell, usual in zip(cells, self.kinds, strict=False)
        )

    def _is_title(self, row: list[str]) -> bool:
        return self.width > 1 and kind(row[0]) == "text" and not any(row[1:])

    def _is_prose(self, row: list[str]) -> bool:
        """Words only, or too far from the table's width to be a row with a cell astray."""
        return "number" not in map(kind, row) or abs(len(row) - self.width) > 1 or row[0].endswith(":")

    def _drop_footer(self) -> None:
        while len(self.lines) > 1:
            number = next(reversed(self.lines))
            row = _split(self.lines[number], self.sep)
            note = self._is_title(row) and (self.kinds[0] != "text" or ":" in row[0])
            summary = SUMMARY.fullmatch(next(filter(None, row), "")) and "text" not in map(kind, row[1:])
            if not (note or (summary and self.width > 1)):
                break
            del self.lines[number]

    def _delimited(self) -> tuple[list[str], str]:
        """Lines that each have `width` cells, and their separator."""
        spaced = not self.sep.strip(" ")
        sep, lines = ("\t" if spaced else self.sep), list(self.lines.values())
        if spaced:
            plain = self.sep == " "
            lines = [
                sep.join(line.split()) if plain and '"' not in line else _join(_split(line, self.sep), sep)
                for line in lines
            ]
        needed = max((i + 1 for i, usual in enumerate(self.kinds) if usual != "gap"), default=1)
        for position in [i for i, line in enumerate(lines) if line.count(sep) != self.width - 1]:
            row = _split(lines[position], sep)
            if len(row) < (self.width if spaced else needed) or any(row[self.width :]):
                if spaced and (aligned := self._aligned()):
                    return aligned, sep
                raise ValueError(
                    f"Line {list(self.lines)[position]} has {len(row)} cells where the table has {self.width}, "
                    f"split at {self.sep!r}. Mark gaps with NA, quote text that holds the separator, or pass sep=."
                )
            lines[position] = _join((row + [""] * self.width)[: self.width], sep)
        return lines, sep

    def _aligned(self) -> list[str] | None:
        """The lines cut at fixed positions, which tells whose cell a blank is."""
        text = "\n".join(self.lines.values())
        cells = pd.read_fwf(
            io.StringIO(text), header=None, dtype=str, na_filter=False, infer_nrows=len(self.lines)
        )
        rows = cells.to_numpy().tolist()
        whole = all(
            list(filter(None, row)) == _split(line, self.sep)
            for row, line in zip(rows, self.lines.values(), strict=True)
        )
        blanks_inside = any(WIDE_SPACE in line for line in self.lines.values())
        return (
            [_join(row, "\t") for row in rows]
            if whole and blanks_inside and cells.shape[1] == self.width
            else None
        )


def _lines(text: str, skip: int) -> tuple[dict[int, str], dict[int, str]]:
    """The lines with content and the comments, by line number."""
    if '"' in text and any(line.count('"') % 2 for line in text.split("\n")):  # a cell wraps over lines
        text = re.sub(
            r'(?<![^,;\t\n ])"(?:[^"]|"")*"(?![^,;\t\n ])', lambda cell: cell[0].replace("\n", " "), text
        )
    numbered = enumerate(text.split("\n")[skip:], skip + 1)
    lines = {number: line for number, line in numbered if line.strip(' \t,;|"\xa0\0\x1a')}
    comments = {n: line for n, line in lines.items() if line[0] in "#%` \t-=+|" and COMMENT.match(line)}
    for number in comments:
        del lines[number]
    return lines, comments


def _separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""

    def fit(sep: str) -> float:
        rows = [_split(line, sep) for line in lines]
        width = _usual([len(row) for row in rows[len(rows) // 2 :] if len(row) > 1] or [1])
        # In "1,5  2,5" the commas are decimal marks.
        if width == 1 or (sep == "," and any(re.fullmatch(r"\d+\s+-?\d+", cell) for cell in rows[-1])):
            return 0
        if not sep.strip(" ") and all(kind(line.strip()) == "date" for line in lines[1:]):
            return 0
        return sum(1 if len(row) == width else 0.4 * (len(row) > 1) for row in rows) / len(rows)

    fits = {sep: fit(sep) for sep in SEPARATORS if any(sep in line for line in lines) or sep == " "}
    marks = {sep: value for sep, value in fits.items() if sep.strip(" \t") and value >= 0.5}
    if marks and max(marks.values()) > fits.get("\t", 0):
        return max(marks, key=marks.__getitem__)
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > 0.4 else "\t"


def _split(line: str, sep: str) -> list[str]:
    if sep == WIDE_SPACE:
        line, sep = re.sub(r"\s*\t\s*|\s{2,}", "\t", line.strip()), "\t"
    elif sep == " ":
        line = line.replace("\t", " ").strip()
    return [
        cell.strip() for cell in next(csv.reader([line], delimiter=sep, skipinitialspace=True), [""])
    ] or [""]


def _join(cells: list[str], sep: str) -> str:
    return sep.join('"' + cell.replace('"', '""') + '"' for cell in cells)


def _usual(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _main_kind(cells: tuple[str, ...]) -> str:
    kinds = Counter(kind(cell) for cell in [cell for cell in cells if cell not in GAPS][-9:])
    if not kinds:
        return "number" if any(cells) else "gap"
    return max(("number", "date", "text"), key=kinds.__getitem__)
