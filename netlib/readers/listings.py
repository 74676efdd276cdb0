"""Networks kept as plain tables: edge lists and adjacency matrices."""

import re
from typing import Any

import numpy as np
import pandas as pd

from netlib.errors import listed, unknown
from netlib.readers.cells import as_labels, as_numbers
from netlib.readers.formats import Links, from_matrix
from netlib.readers.grid import Grid
from netlib.readers.layout import heads_edges, heads_matrix_or_edges, trim
from netlib.readers.names import NO_WEIGHT, SIGN, SOURCE, TARGET, WEIGHT, column_for, means, names_ends

SIGNS = {
    r"\+1?|1|activat.*|pos(itive)?|up|stimulat.*|\+-|\?|dual|unknown|": 1,
    r"[-−]1?|repress.*|inhibit.*|neg(ative)?|down": -1,
}
WIDEST_LIST = 4  # source, target, weight and time


def parse(grid: Grid, layout: str | None, columns: Any, header: bool | None) -> Links:
    if grid.width < 2 or grid.kinds[1:] == ["empty"]:
        raise ValueError(
            "An edge list has two columns or more, and this file has one. Pass sep= to split it."
        )
    remarks = "\n".join(grid.comments.values())
    konect = re.match(r"% *(sym|asym|bip)\b", remarks)
    edges_only = layout == "edges" or bool(columns or konect)
    trim(grid, False if konect else header, heads_edges if edges_only else heads_matrix_or_edges)
    if not edges_only and (matrix := _matrix(grid, layout == "matrix")):
        return matrix
    links = _edges(grid, columns, bipartite=bool(konect and konect[1] == "bip"))
    if said := konect or re.search(r"\b((?:un)?directed) (?:graph|network)", remarks, re.IGNORECASE):
        return links._replace(directed=said[1].lower() in ("asym", "directed"))
    return links


def with_node_table(links: Links, grid: Grid) -> Links:
    """Netzschleuder's `nodes.csv` lists each node by index, isolated ones too, and often names it."""
    trim(grid, True, heads_edges)
    cells = grid.read(range(grid.width)).set_axis(grid.names, axis="columns")
    position = pd.Index(cells.iloc[:, 0]).get_indexer(links.nodes)
    if (position < 0).any():
        raise ValueError(f"nodes.csv lacks the nodes {listed(np.array(links.nodes)[position < 0].tolist())}.")
    key = next((key for key in ("name", "label") if key in cells and cells[key].is_unique), grid.names[0])
    return Links(cells[key].tolist(), position[links.sources], position[links.targets], *links[3:])


def _matrix(grid: Grid, sure: bool) -> Links | None:
    """The table as an adjacency matrix, or None if it is an edge list."""
    size, names = len(grid.lines), grid.names or [""] * grid.width
    used = [i for i in range(grid.width) if names[i] or grid.kinds[i] != "empty" or 0 < i < size]
    text = [i for i in used if grid.kinds[i] == "text"] or [0] * bool(grid.names and len(used) == size + 1)
    numeric = [i for i in used if i not in text]
    small = len(used) <= WIDEST_LIST and not sure
    decimal = grid.decimal(numeric) if len(numeric) == size else "."
    cells = grid.read(text, decimal) if len(numeric) == size else pd.DataFrame()
    rows = as_labels(cells[text[0]]) if text and len(cells) else []
    nodes = as_labels(names[i] for i in numeric) if grid.names else rows or list(range(size))
    labelled = bool(grid.names and rows) and set(rows) == set(nodes)
    if not (sure or labelled) and (
        names_ends(names[:20]) or 1 in text or (small and (text or len(used) != size))
    ):
        return None
    if len(numeric) != size:
        raise ValueError(
            f"{size} rows by {len(numeric)} columns of numbers are neither a square matrix nor a plain edge "
            "list. Complete the matrix, or pass columns=(source, target) or columns=(source, target, weight)."
        )
    if rows and set(rows) != set(nodes):
        odd = listed(sorted(set(rows) ^ set(nodes), key=str))
        raise ValueError(f"The matrix has only a row or only a column for {odd}. Correct the names.")
    if len(set(nodes)) < size:
        raise ValueError("The matrix names a node twice. Give each row and column its own name.")
    values = np.nan_to_num(as_numbers(cells[numeric], decimal, grid.names or range(size + 1)))
    if small and not labelled and (values[:, :2] % 1 == 0).all():
        pairs = {frozenset(pair) for pair in values[:, :2].tolist() if pair[0] != pair[1]}
        like_edges = len(pairs) == size and values[:, 2:].all()
        like_matrix = not values.diagonal().any() or np.isin(values, (0, 1)).all()
        if like_edges and (like_matrix or size == WIDEST_LIST):
            raise ValueError("So few numbers may be edges or a matrix. Pass layout='edges' or 'matrix'.")
        if not like_matrix and size < WIDEST_LIST:
            return None
    values = values[pd.Index(rows).get_indexer(nodes)] if rows else values
    return from_matrix(values.T if rows and means("target", names[text[0]]) else values, nodes)


def _edges(grid: Grid, columns: Any, bipartite: bool) -> Links:
    names, cells = grid.names or [""] * grid.width, grid.read(range(grid.width))
    source, target, weight = _given_columns(names, columns) if columns else _found_columns(grid, names, cells)
    rest = [] if columns else [i for i in cells if i not in (source, target, weight)]
    weights = None if weight is None else _signs(cells[weight])
    if weight is not None and weights is None:
        labels = grid.names or range(grid.width)
        weights = as_numbers(cells[[weight]], grid.decimal([weight]), labels)[:, 0]
        weights = None if np.isnan(weights).all() else weights
    directed: bool | None = means("(regulator|tf|sender|cause|pre).*", names[source]) or None
    for i in rest:
        if means(SIGN, names[i]) and (signs := _signs(cells[i])) is not None:
            weights = signs if weights is None else signs * np.abs(weights)
        elif (words := set(cells[i].str.lower())) <= {"directed", "undirected"}:  # as Gephi writes
            directed = "directed" in words
    ends = cells[[source, target]] if not bipartite else ["a", "b"] + cells[[source, target]]
    codes, nodes = pd.factorize(ends.to_numpy().ravel())
    codes, blank = codes.reshape(-1, 2), np.array([node.strip() in ("", "-") for node in nodes])
    paired = ~blank[codes].any(axis=1)  # a row with one end lists a node without edges
    sources, targets = (np.cumsum(~blank) - 1)[codes[paired]].T
    return Links(nodes[~blank], sources, targets, None if weights is None else weights[paired], directed)


def _given_columns(names: list[str], columns: Any) -> tuple[Any, ...]:
    if isinstance(columns, str) or len(columns) not in (2, 3):
        raise ValueError("columns names the source, the target and, if there is one, the weight.")
    for column in set(columns) - {*names, *range(len(names))}:
        raise unknown("column", column, names if any(names) else range(len(names)))
    return (*(names.index(column) if isinstance(column, str) else column for column in columns), None)[:3]


def _found_columns(grid: Grid, names: list[str], cells: pd.DataFrame) -> tuple[Any, ...]:
    """The positions of the source, the target and the weight, if any."""
    remedy = "Pass columns=(source, target) or columns=(source, target, weight), by name or from 0."
    if names_ends(names):
        ends = column_for(SOURCE, names), column_for(TARGET, names)
    else:
        ends = (
            (1, 2) if len(names) > 2 and not names[0] and (names[1] or grid.kinds[0] == "empty") else (0, 1)
        )
        if grid.names and cells[list(ends)].isin([name for name in names[:2] if name]).any(axis=None):
            raise ValueError(f"{listed(names[:2])} may be a header or an edge. Pass header=True or False.")
        for i in ends:
            if cells[i].head(20).str.fullmatch(r"-?\d+[.,]\d*[1-9]\d*").mean() > 0.5:
                raise ValueError(f"Column {names[i] or i!r} holds measurements, not nodes. {remedy}")
    rest = [i for i in cells if i not in ends and not (grid.names and means(NO_WEIGHT, names[i]))]
    if not grid.names and rest and grid.kinds[rest[0]] == "text" and _signs(cells[rest[0]]) is None:
        raise ValueError(f"The third column holds neither weights nor signs. {remedy}")
    if grid.names:
        weighty = [i for i in rest if means(WEIGHT, names[i])]
        rest = sorted(weighty, key=lambda i: not means("weight", names[i]))[:1] or [
            i for i in rest if grid.kinds[i] == "number"
        ]
        if len(rest) > 1:
            raise ValueError(f"Any of {listed(names[i] for i in rest)} may be the weight. {remedy}")
    return (*ends, *rest, None)[:3]


def _signs(column: pd.Series) -> np.ndarray | None:
    """+1 and -1 for a column of signs in words or marks; None for any other column."""
    signs = {}
    for word in column.unique():
        text = word.strip().lower().removeprefix("'")
        signs[word] = next((sign for pattern, sign in SIGNS.items() if re.fullmatch(pattern, text)), None)
        if signs[word] is None:
            return None
    return column.map(signs).to_numpy(float) if any(signs) else None
