"""Tell which lines of a grid are titles, the header, the data and the footer."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from netlib.errors import listed
from netlib.readers.cells import as_labels, has_values, kind, number
from netlib.readers.grid import SAMPLE_COLUMNS, Grid, split
from netlib.readers.names import labels_rows, means, names_ends

SUMMARY = r"(grand)?(totals?|sum|mean|average)"
Judge = Callable[[Grid], bool | None]  # whether the first line is a header; None if it may be either


def trim(grid: Grid, header: bool | None, judge: Judge) -> None:
    """Leave only the data in `grid.lines`, and the header, if any, in `grid.names`.

    Words above numbers make a header. Where there are none, `judge` decides from what the table is about.
    """
    if not (header is None or isinstance(header, bool)):
        raise ValueError("header is True or False. Pass skip= for the number of lines above the table.")
    _drop_footer(grid)
    if header is not False and (line := _worded_header(grid)):
        return _take_header(grid, line)
    _drop_titles(grid, header)
    line, first = grid.head()[0]
    if header is False:
        return
    remark = grid.comments.get(line - 1, "")  # numpy and Netzschleuder write the header as a comment
    names = split(remark.lstrip("#% "), grid.sep)
    commented = len(names) == grid.width and names[-1] and ":" not in remark
    verdict = True if header and not (commented and has_values(first)) else judge(grid)
    if verdict:
        _take_header(grid, line)
    elif commented:
        grid.names = names
    elif verdict is None:
        raise ValueError(
            f"Line {line} ({listed(first, 3)}) may be a header or data. Pass header=True or header=False."
        )


def heads_readings(grid: Grid) -> bool | None:
    """Whether a first row of numbers holds the ids of the columns, and not readings."""
    first, *rows = [row for _, row in grid.head()]
    rows = [row for row in rows if len(row) == grid.width]
    numeric = [i for i, usual in enumerate(grid.kinds) if usual == "number"][:SAMPLE_COLUMNS]
    if not numeric or len(first) != grid.width:
        return not numeric or (len(first) == grid.width - 1 and grid.kinds[0] == "text")
    if grid.kinds[0] == "text" and labels_rows(first[0]):
        return True
    numeric = [i for i in numeric if i or first[0]]
    ids = [first[i] for i in numeric]
    if not rows or len(set(ids)) < max(len(ids), 1) or "gap" in map(kind, ids):
        return False
    cells = pd.DataFrame(rows)[numeric]
    whole, padded = all(map(str.isdigit, ids)), re.compile(r"0\d").match
    if whole and not first[0] and all(row[0] for row in rows):
        return True
    if whole and any(map(padded, ids)) and not any(map(padded, cells.to_numpy().flat)):
        return True
    decimal = grid.decimal(numeric)
    numbers = np.array([number(cell, decimal) for cell in ids])
    values = cells.map(number, decimal=decimal).replace(np.inf, np.nan)
    far = ((numbers - values.median()).abs() > 5 * (values.max() - values.min() + 1)).mean()
    if not whole:
        return None if far > 0.8 and len(rows) > 4 and len(ids) > 2 else False
    # How often a row of the data would be all integers, as the first is.
    chance = np.prod((cells.map(lambda cell: cell.lstrip("-").isdigit()).sum() + 0.5) / (values.count() + 1))
    steps = np.diff(numbers)
    counting = (steps == 1).all() and (values.diff(axis=1) == 1).sum().sum() < len(rows)
    if counting and len(ids) > 2 and (len(ids) > 4 or chance < 0.05):
        return True
    if chance < 1e-3 or (far == 1 and (len(rows) > 4 or chance < 0.05)):
        return True
    rising = len(ids) > 5 and (steps > 0).all() and not values.median().is_monotonic_increasing
    odd = (counting and (len(ids) > 2 or chance < 0.05)) or (far > 0.5 and len(rows) > 2)
    return None if chance < 0.01 or rising or odd else False


def heads_matrix_or_edges(grid: Grid) -> bool | None:
    """Whether the first row names the columns of a square matrix, or of an edge list."""
    first, size = grid.head()[0][1], len(grid.lines) - 1
    rows = [row for _, row in grid.head()[1:]]
    labelled = kind(first[0]) != "number" and len({row[0] for row in rows} & set(first[1:])) == len(rows)
    if 1 < size == grid.width - 1 and (labelled or len(first) == size):
        return True
    if size == grid.width == len(set(first)) and set(grid.kinds) == {"number"}:
        hollow = all(re.fullmatch(r"0[.,0]*", "".join(row[i : i + 1])) for i, row in enumerate(rows[:3]))
        if size > 3 or (hollow and size > 2):
            return True
    return heads_edges(grid)


def heads_edges(grid: Grid) -> bool | None:
    """Whether two words that start a list of edges name its columns, and not two nodes."""
    ends = grid.head()[0][1][:2]
    if len(grid.lines) == 1 or "number" in grid.kinds or has_values(ends):
        return False
    others = set(grid.read(range(grid.width)).iloc[1:, :2].to_numpy().flat)
    if set(as_labels(ends)) & set(as_labels(others)):
        return False
    paired = ends[0][:-1] == ends[1][:-1] and (ends[0][-1:] + ends[1][-1:]).lower() in (
        "12",
        "ab",
        "ij",
        "uv",
    )
    if set(map(_series, ends)) & set(map(_series, others)):
        return ends in (["u", "v"], ["i", "j"])
    return paired or None


def _series(label: str) -> str:
    """What labels of one series share: G1 and G27, or a and b."""
    return re.sub(r"\d+|\b[^\W\d]\b", "0", label)


def _worded_header(grid: Grid) -> int | None:
    """The line above the data that names the most columns: a row of groups or units has repeats or blanks."""
    for line, row in grid.head()[:3]:
        if len(row) == grid.width and names_ends(row[:20]):
            return line
    scores: dict[int, int] = {}
    for line, row in grid.head():
        if not _clashes(grid, row):
            # Text below a row of data is a bad cell, to be refused by its line.
            if len(row) == grid.width and (
                kind(row[0]) == "date" or 2 * sum(map(bool, row)) > grid.width + 1
            ):
                break
        elif len(row) >= max(grid.width - 1, min(grid.width, 2)) and not _is_title(grid, row):
            own = zip(reversed(row), reversed(grid.kinds), strict=False)
            if not (grid.spaced and len(row) > grid.width):
                scores[line] = len({c for c, usual in own if c and usual != "text" and c[0] not in "(["})
        if len(row) == grid.width and kind(row[0]) in ("number", "date") and line not in scores:
            break
    best, *rivals = [line for line in scores if scores[line] == max(scores.values())] or [0]
    for line in rivals:
        if grid.row(line)[0][:1] in "#" or has_values(grid.row(line)):  # units, or a row of data
            break
        if line == best + 1 and not grid.spaced:
            raise ValueError(
                f"Lines {best} and {line} both look like the header. Delete one, or pass skip={best} to use "
                "the second."
            )
        best = line
    return best or None


def _take_header(grid: Grid, line: int) -> None:
    """Take the names from this line, and drop the titles above it and the units below it."""
    names = grid.row(line)
    unnamed = [""] * (grid.width - len(names))
    # R and pandas leave out the name of the row labels; other writers end each row with a separator.
    names = names + unnamed if grid.kinds[-1] == "empty" else unnamed + names
    if any(names[grid.width :]) and not grid.spaced:
        grid.kinds += ["empty"] * (len(names) - grid.width)
        grid.width = len(names)
    grid.names = names[: grid.width]
    for below, row in grid.head():
        units = _clashes(grid, row) or set(row) <= {"", "-"} or len(row) < grid.width
        if below > line and (has_values(row) or not units):
            return
        del grid.lines[below]
    if not grid.lines:
        raise ValueError("The file has a header and no rows of data.")


def _drop_titles(grid: Grid, header: bool | None) -> None:
    for line, row in grid.head()[:-1]:
        # A row with numbers that is one cell off is more likely a row of data, to be refused by its line.
        prose = not has_values(row) or abs(len(row) - grid.width) > 1 or row[0].endswith(":")
        if kind(row[0]) in ("number", "date") or not (
            _is_title(grid, row) or len(row) != grid.width and prose
        ):
            return
        names = len(row) > grid.width > 3 if grid.spaced else any(row[1:]) and not has_values(row)
        lone = grid.sep == "," and grid.width == 2 and grid.kinds == ["number"] * 2 and len(row) == 1
        if (names or lone) and line + 1 in grid.lines and header is None:
            raise ValueError(
                f"Line {line} has {len(row)} names above {grid.width} columns, split at {grid.sep!r}. Quote "
                "what holds that separator, pass sep=, or pass header=False if the line is a title."
            )
        del grid.lines[line]


def _drop_footer(grid: Grid) -> None:
    while len(grid.lines) > 1:
        row = grid.row(line := next(reversed(grid.lines)))
        prose = _is_title(grid, row) or (kind(row[0]) == "text" and len(row) != grid.width)
        label, *values = list(filter(None, row)) or [""]
        summary = means(SUMMARY, label) and has_values(values) and "text" not in map(kind, values)
        if not (summary or (prose and (grid.kinds[0] != "text" or ":" in row[0]))):
            return
        del grid.lines[line]


def _clashes(grid: Grid, row: list[str]) -> bool:
    """Whether the row has words where the table has numbers, or anything else where it has dates."""
    cells = row if len(row) >= grid.width or grid.kinds[-1] == "empty" else ["", *row]
    return any(
        kind(cell) != "date" if usual == "date" else usual == "number" and kind(cell) in ("text", "date")
        for cell, usual in zip(cells, grid.kinds, strict=False)
    )


def _is_title(grid: Grid, row: list[str]) -> bool:
    return grid.width > 1 and kind(row[0]) == "text" and not any(row[1:])
