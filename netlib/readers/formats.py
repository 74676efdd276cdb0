"""Network formats that declare themselves: Matrix Market, GraphML, GML and Pajek."""

import io
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import networkx as nx
import numpy as np
import scipy.io
import scipy.sparse

MAX_NODES = 2_000_000
MAX_EDGES = 10_000_000


class Links(NamedTuple):
    """A network as listed. The ends are positions in `nodes`; None is what the file leaves open."""

    nodes: Sequence[Any]
    sources: np.ndarray
    targets: np.ndarray
    weights: Any
    directed: bool | None


def check_size(nodes: int = 0, edges: int = 0) -> None:
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise ValueError(
            f"The network is past the limit of {MAX_NODES:,} nodes and {MAX_EDGES:,} edges. Read a part."
        )


def parser_for(text: str) -> Callable[[str], Links] | None:
    parsers = {
        r"\A\s*%+MatrixMarket": _matrix_market,
        r"<graphml[\s>]": _graphml,
        r"(^|\s)graph\s*\[\s*\w+\s": _gml,
        r"^\s*\*vertices\s+\d": _pajek,
    }
    return next(
        (parse for mark, parse in parsers.items() if re.search(mark, text[:10_000], re.I | re.M)), None
    )


def from_matrix(matrix: Any, nodes: Sequence[Any]) -> Links:
    """Sources are in rows. A matrix of zeros and ones has no weights."""
    entries = scipy.sparse.coo_array(matrix)
    entries.sum_duplicates()
    check_size(edges=entries.nnz)
    directed = bool(entries.nnz and abs(entries - entries.T).max() > 1e-9 * abs(entries).max())
    if not directed:
        entries = scipy.sparse.triu(entries)
    weights = None if np.isin(entries.data, (0, 1)).all() else entries.data[entries.data != 0]
    return Links(nodes, entries.row[entries.data != 0], entries.col[entries.data != 0], weights, directed)


def _matrix_market(text: str) -> Links:
    content = f"%%{text.strip().lstrip('%')}\n".encode()  # Network Repository writes one % for two
    rows, columns, entries, _, field, _ = scipy.io.mminfo(io.BytesIO(content))
    check_size(rows, entries)
    if rows != columns or field == "complex":
        raise ValueError(
            f"An adjacency matrix is square and real; this one is {rows} by {columns} and {field}."
        )
    links = from_matrix(scipy.io.mmread(io.BytesIO(content)), range(rows))
    return links._replace(weights=None) if field == "pattern" else links


def _graphml(text: str) -> Links:
    check_size(text.count("<node"), text.count("<edge"))
    try:
        graph = nx.parse_graphml(text.strip())
    except (nx.NetworkXError, ParseError, KeyError) as error:
        raise ValueError(f"The GraphML is damaged: {error}. Export it again.") from None
    numbered = all(re.fullmatch(r"n\d+", node) for node in graph)  # igraph and yEd keep the names apart
    return _from_graph(graph, ("name", "label") if numbered else ())


def _gml(text: str) -> Links:
    check_size(text.count("node"), text.count("edge"))
    try:  # networkx refuses a repeated edge unless the file declares a multigraph
        graph = nx.parse_gml(re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1), label=None)
    except nx.NetworkXError as error:
        raise ValueError(f"The GML is damaged: {error}. Export it again.") from None
    return _from_graph(graph, ("name", "label"))


def _from_graph(graph: nx.Graph, name_keys: tuple[str, ...]) -> Links:
    position = {node: index for index, node in enumerate(graph)}
    nodes = list(graph)
    for key in name_keys:
        if len(set(names := list(nx.get_node_attributes(graph, key).values()))) == len(graph):
            nodes = names
    edges = list(graph.edges(data=True))
    ends = np.array([(position[source], position[target]) for source, target, _ in edges], int).reshape(-1, 2)
    key = next((k for k in ("weight", "Weight", "value", "sign") if any(k in e[2] for e in edges)), "")
    default = graph.graph.get("edge_default", {}).get(key, 1)
    values = [data.get(key, default) for _, _, data in edges]
    weights = [{"+": 1, "-": -1}.get(value, value) for value in values] if key else None
    return Links(nodes, ends[:, 0], ends[:, 1], weights, graph.is_directed())


def _pajek(text: str) -> Links:
    """Read here because networkx drops edge lists, and misreads files with both arcs and edges."""
    section, names = "", {}
    listed: dict[str, list[tuple[int, int, float]]] = {"arcs": [], "edges": []}
    row = 0
    for number, line in enumerate(text.split("\n"), 1):
        words = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line)]
        try:
            if not words or line.lstrip().startswith("%"):
                continue
            if words[0].startswith("*"):
                section = words[0][1:].lower()
                if section == "vertices":
                    size = int(words[1])
                    names = {node: str(node) for node in range(1, min(size, MAX_NODES + 1) + 1)}
            elif section == "vertices":
                names[int(words[0])] = (words[1:] or words)[0]
            elif section in listed:
                weighted = len(words) > 2 and not words[2][0].isalpha()
                listed[section].append((int(words[0]), int(words[1]), float(words[2]) if weighted else 1))
            elif section in ("arcslist", "edgeslist"):
                listed[section.removesuffix("list")] += [(int(words[0]), int(word), 1) for word in words[1:]]
            elif section == "matrix":
                row += 1
                listed["arcs"] += [(row, i, float(word)) for i, word in enumerate(words, 1) if float(word)]
        except (ValueError, IndexError):
            raise ValueError(
                f"Line {number} ({line.strip()!r}) does not fit Pajek's *{section}. Correct it."
            ) from None
    arcs, edges = listed["arcs"], listed["edges"]
    check_size(len(names), len(arcs) + len(edges))
    table = np.array(arcs + edges + ([(b, a, weight) for a, b, weight in edges] if arcs else [])).reshape(
        -1, 3
    )
    ends = table[:, :2].astype(int) - 1
    if ends.size and not 0 <= ends.min() <= ends.max() < len(names):
        raise ValueError(
            f"An edge names a vertex outside 1 to {len(names)}. Correct it, or the *Vertices line."
        )
    nodes = list(names.values() if len(set(names.values())) == len(names) else names)
    return Links(nodes, ends[:, 0], ends[:, 1], None if (table[:, 2] == 1).all() else table[:, 2], bool(arcs))
