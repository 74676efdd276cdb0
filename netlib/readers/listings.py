"""Networks kept as plain tables: edge lists and adjacency matrices."""

import re
from typing import Any

import numpy as np
import pandas as pd

from netlib.errors import listed, unknown
from netlib.readers.cells import as_labels, as_numbers, kind
from netlib.readers.formats import Links, from_matrix
from netlib.readers.layout import Layout

THING = r"(node|gene|vertex|protein|id|name|label|site|station|city|airport|user|person|neuron|species)"
SOURCE = re.compile(
    rf"{THING}?(source|src|from|origin|start|regulator|tf|sender|parent|pre|ego|cause){THING}*"
)
TARGET = re.compile(
    rf"{THING}?(target|tgt|dst|dest|destination|to|end|regulated|receiver|child|post|alter){THING}*"
)
WEIGHT = re.compile(r"(edge)?(weights?|w|value|strength|count|score)")
SIGN = re.compile(r"sign|effect|mode|type|interaction|regulation")
NO_WEIGHT = re.compile(r"|id|index|key|time(stamp)?|date|year|t|layer|label")
SIGNS = {
    r"\+1?|1|activat.*|pos(itive)?|up|stimulat.*|\+-|\?|dual|unknown|": 1,
    r"'?[-−]1?|repress.*|inhibit.*|neg(ative)?|down": -1,
}


def parse(
    table: Layout,
    layout: str | None,
    columns: tuple[str | int, ...] | None,
    header: bool | None,
    decimal: str | None,
) -> Links:
    if table.width < 2:
        raise ValueError(
            "An edge list has two columns or more, and this file has one. Pass sep= to split it."
        )
    remarks = " ".join(table.comments.values())
    konect = re.match(r"% *(sym|asym|bip)\b", remarks)
    edges_only = layout == "edges" or bool(columns or konect)
    if header is None and table.names is None:
        _find_header(table, edges_only)
    cells = table.read(range(table.width))
    names = (table.names or [""] * table.width)[: table.width]
    if not (names[-1] or cells.iloc[:, -1].any()):
        cells, names = cells.iloc[:, :-1], names[:-1]
    if not edges_only and (matrix := _matrix(table, cells, names, layout == "matrix", decimal)):
        return matrix
    links = _edges(table, cells, table.names or table.remark or names, columns, decimal)
    if konect and konect[1] == "bip":  # each side counts its nodes from 1
        sides = [
            [f"{side}{links.nodes[i]}" for i in ends]
            for side, ends in (("a", links.sources), ("b", links.targets))
        ]
        codes, nodes = pd.factorize(np.array(sides).T.ravel())
        links = links._replace(nodes=nodes, sources=codes[::2], targets=codes[1::2])
    if said := re.search(r"^% *(a?sym|bip)\b|\b((?:un)?directed) (?:graph|network)", remarks, re.IGNORECASE):
        links = links._replace(directed=(said[1] or said[2]).lower() in ("asym", "directed"))
    return links


def with_node_table(links: Links, table: Layout) -> Links:
    """Netzschleuder's `nodes.csv` lists each node by index, isolated ones too, and often names it."""
    cells = table.read(range(table.width)).set_axis(
        table.names or table.remark or range(table.width), axis="columns"
    )
    position = pd.Index(cells.iloc[:, 0]).get_indexer(links.nodes)
    if (position < 0).any():
        raise ValueError(f"nodes.csv lacks the nodes {listed(np.array(links.nodes)[position < 0].tolist())}.")
    nodes = next(
        (cells[key] for key in ("name", "label") if key in cells and cells[key].is_unique), cells.iloc[:, 0]
    )
    return links._replace(
        nodes=nodes.tolist(), sources=position[links.sources], targets=position[links.targets]
    )


def _find_header(table: Layout, edges_only: bool) -> None:
    """Tell a header that has no words above numbers."""
    rows = table.head()
    for line, row in rows[:3]:
        if _column(SOURCE, row) is not None and _column(TARGET, row) is not None:
            return table.take_header(line)
    line, first = rows[0]
    if not edges_only and len(table.lines) > 2:
        labels = {row[0] for _, row in table.head(table.width + 1)[1:]}
        labelled = (
            len(table.lines) == table.width
            and labels == set(first[1 - table.width :])
            and kind(first[0]) != "number"
        )
        short = len(table.lines) == table.width == len(first) + 1
        above_square = len(table.lines) == table.width + 1 > 4 and len(set(first)) == table.width
        if labelled or short or (above_square and set(table.kinds) == {"number"}):
            return table.take_header(line)
    ends = first[:2]
    if len(rows) == 1 or table.remark or "number" in table.kinds or set(map(kind, ends)) != {"text"}:
        return
    others = set(table.read(range(table.width)).iloc[1:, :2].to_numpy().flat)
    if set(as_labels(ends)) & set(as_labels(others)):
        return
    alike = {_shape(end) for end in ends} & {_shape(other) for other in others}
    numbered = ends[0][:-1] == ends[1][:-1] != "" and (ends[0][-1] + ends[1][-1]).lower() in (
        "12",
        "ab",
        "ij",
    )
    if not alike and numbered or ends in (["u", "v"], ["i", "j"]):
        table.take_header(line)
    elif not alike:
        raise ValueError(
            f"Line {line} ({listed(ends)}) may be a header or an edge: its names occur nowhere else. "
            "Pass header=True or header=False."
        )


def _shape(label: str) -> str:
    """What labels of one series share: G1 and G27, or a and b."""
    return re.sub(r"\d+|\b[^\W\d]\b", "0", label)


def _column(role: re.Pattern[str], names: list[str]) -> int | None:
    return next(
        (i for i, name in enumerate(names) if role.fullmatch(re.sub(r"[\W_]", "", name.lower()))), None
    )


def _matrix(
    table: Layout, cells: pd.DataFrame, names: list[str], sure: bool, decimal: str | None
) -> Links | None:
    """The table as an adjacency matrix, or None if it is an edge list."""
    size, width = cells.shape
    labelled = width == size + 1 and (bool(table.names) or table.kinds[0] == "text")
    if not sure and (
        "text" in table.kinds[labelled:]
        or _column(SOURCE, names[labelled:]) is not None
        or _column(TARGET, names[1:]) is not None
    ):
        return None
    if width != size + labelled:
        if sure or width > 4:
            raise ValueError(
                f"{size} rows by {width} columns are neither a square matrix nor a plain edge list. Complete the "
                "matrix, or pass columns=(source, target) or columns=(source, target, weight)."
            )
        return None
    rows = as_labels(cells[0]) if labelled else None
    nodes = as_labels(names[labelled:]) if table.names else rows or list(range(size))
    if rows is not None and set(rows) != set(nodes):
        if not sure and width <= 4 and names[0] and not set(rows) & set(nodes):
            return None
        raise ValueError(
            f"The matrix has only a row or only a column for {listed(set(rows) ^ set(nodes))}. Correct the names."
        )
    if len(set(nodes)) < size:
        if not sure and width <= 4:
            return None
        raise ValueError("The matrix names a node twice. Give each row and column its own name.")
    block = cells.iloc[:, int(labelled) :]
    decimal = decimal or table.decimal(block.columns)
    block = table.read([0] if labelled else [], decimal)[block.columns]
    values = np.nan_to_num(np.column_stack([as_numbers(block[i], decimal, names[i] or i) for i in block]))
    if rows is not None:
        values = values[pd.Index(rows).get_indexer(nodes)]
    if not sure and size <= 3 and not (labelled and table.names):
        ends = np.column_stack([np.arange(size) - size, values])[:, :2] if labelled else values[:, :2]
        numbered = (ends % 1 == 0).all()
        plain = (
            len({frozenset(pair) for pair in ends.tolist() if pair[0] != pair[1]}) == size
            and values[:, 2:].all()
        )
        hollow = not values.diagonal().any() or np.isin(values, (0, 1)).all()
        if numbered and not hollow:
            return None
        if numbered and plain and not labelled:
            raise ValueError(
                "So few numbers may be edges or a matrix. Pass layout='edges' or layout='matrix'."
            )
    # The library's own matrices have targets in rows, and say so in the corner.
    return from_matrix(values.T if labelled and names[0].lower() == "target" else values, nodes)


def _edges(table: Layout, cells: pd.DataFrame, names: list[str], columns: Any, decimal: str | None) -> Links:
    names = names[: cells.shape[1]]
    sign = directed = None
    if columns:
        if len(columns) not in (2, 3):
            raise ValueError("columns names the source, the target and, if there is one, the weight.")
        for column in columns:
            if column not in (*names, *cells.columns):
                raise unknown("column", column, names if any(names) else cells.columns)
        source, target, weight = [*(names.index(c) if isinstance(c, str) else c for c in columns), None][:3]
    else:
        source, target = _column(SOURCE, names), _column(TARGET, names)
        if source is None or target is None:
            source, target = (1, 2) if table.names and not names[0] and len(names) > 2 else (0, 1)
            if table.names and {*names[:2]} & {*cells[source], *cells[target]}:
                raise ValueError(
                    f"{listed(names[:2])} may be a header or an edge. Pass header=True or header=False."
                )
        elif re.match("regulator|tf|sender|cause|pre", names[source].lower()):
            directed = True
        rest = [i for i in cells.columns if i not in (source, target)]
        weight, sign = _column(WEIGHT, names), _column(SIGN, names)
        weight = weight if weight in rest else None
        if not table.names and rest and weight is None:
            weight = rest[0]
        elif weight is None:
            numeric = [
                i for i in rest if table.kinds[i] == "number" and not NO_WEIGHT.fullmatch(names[i].lower())
            ]
            if len(numeric) > 1:
                raise ValueError(
                    f"Any of {listed(names[i] for i in numeric)} may be the weight. Pass columns=(source, target, "
                    "weight), or columns=(source, target) for none."
                )
            weight = numeric[0] if numeric else None
        for i in rest:
            if set(kinds := cells[i].str.lower().unique()) <= {"directed", "undirected"}:  # as Gephi writes
                directed = "directed" in kinds
    weights = None if weight is None else _signs(cells[weight])
    if weight is not None and weights is None:
        if table.kinds[weight] == "text" and not (columns or table.names):
            raise ValueError(
                "The third column holds neither weights nor signs. Pass columns=(0, 1) or columns=(0, 2)."
            )
        weights = as_numbers(
            cells[weight], decimal or table.decimal([weight]), names[weight] or weight
        ).to_numpy()
        weights = None if np.isnan(weights).all() else weights
    if sign not in (None, source, target, weight) and (signs := _signs(cells[sign])) is not None:
        weights = signs if weights is None else signs * np.abs(weights)
    codes, nodes = pd.factorize(cells[[source, target]].to_numpy().ravel())
    codes, blank = codes.reshape(-1, 2), np.array([not node.strip() for node in nodes])
    # A row with one end lists a node without edges.
    paired = ~blank[codes].any(axis=1)
    codes = (np.cumsum(~blank) - 1)[codes[paired]]
    return Links(
        nodes[~blank].tolist(),
        codes[:, 0],
        codes[:, 1],
        None if weights is None else weights[paired],
        directed,
    )


def _signs(column: pd.Series) -> np.ndarray | None:
    """+1 and -1 for a column of signs in words or marks; None for any other column."""
    signs = {}
    for word in column.unique():
        text = word.strip().lower().removeprefix("'")
        signs[word] = next((sign for pattern, sign in SIGNS.items() if re.fullmatch(pattern, text)), None)
        if signs[word] is None:
            return None
    return column.map(signs).to_numpy(float) if any(signs) else None
