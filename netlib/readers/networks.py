"""Read a network: an edge list, an adjacency matrix, Matrix Market, GraphML, GML or Pajek."""

import re
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from netlib.errors import listed, unknown
from netlib.readers import formats, listings
from netlib.readers.cells import as_labels
from netlib.readers.files import naming, read_text
from netlib.readers.formats import Links, check_size
from netlib.readers.grid import Grid

MERGES = ("sum", "mean", "max", "min", "first")
ATTRIBUTES = re.compile(r"(?m)[ ,\t]\{(?:.*'weight': (?:np\.\w+\()?([^,})]+))?.*\}$")


def read_network(
    path: str | Path,
    *,
    directed: bool | None = None,
    layout: str | None = None,
    columns: tuple[str | int, ...] | None = None,
    transpose: bool = False,
    repeated: str | None = None,
    header: bool | None = None,
    skip: int = 0,
    sep: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8-sig",
) -> nx.Graph:
    """A Graph or DiGraph with every node of the file, and `weight` on its edges if it has weights or signs.

    The format is told from the content. The network is directed if the file says so, or gives a pair
    different weights in its two directions; `directed` overrides that. Self-loops and edges of weight zero
    are dropped. The weights of repeated edges add up, unless `repeated` is "mean", "max", "min" or "first".

    `layout` is "edges" or "matrix". `columns` names, or numbers from 0, an edge list's source, target and
    optional weight. A matrix has sources in rows; `transpose=True` reverses the edges. The other options are
    those of `read_table`. A Netzschleuder folder gives its `edges.csv` with the names of its `nodes.csv`.
    """
    with naming(path) as path:
        if layout not in (None, "edges", "matrix"):
            raise unknown("layout", layout, ("edges", "matrix"))
        if repeated not in (None, *MERGES):
            raise unknown("way to merge repeated edges", repeated, MERGES)
        folder = path.parent if path.name == "nodes.csv" and path.with_name("edges.csv").exists() else path
        text = read_text(folder / "edges.csv" if folder.is_dir() else path, sheet, encoding)
        if parse := formats.parser_for(text):
            links = parse(text)
        else:
            check_size(edges=text.count("\n"))
            if "{" in text:  # networkx ends each line of an edge list with a dict
                text = ATTRIBUTES.sub(lambda found: found[0][0] + found[1] if found[1] else "", text)
            links = listings.parse(Grid(text, sep, decimal, skip), layout, columns, header)
        if (folder / "nodes.csv").is_file():
            links = listings.with_node_table(links, Grid(read_text(folder / "nodes.csv", None, encoding)))
        graph = _graph(links, directed, repeated)
        return graph.reverse() if transpose and graph.is_directed() else graph


def _graph(links: Links, directed: bool | None, repeated: str | None) -> nx.Graph:
    nodes = as_labels(map(str, links.nodes))
    if not nodes:
        raise ValueError("The file lists no nodes.")
    # Spellings that differ only in spaces or in how accents are stored are one node.
    codes, labels = pd.factorize(pd.Index(nodes))
    nodes = labels.tolist()
    if labels.dtype.kind == "O":
        plain = labels.str.normalize("NFKC").str.casefold().str.rstrip(".")
        if len(alike := labels[plain.duplicated(keep=False)]):
            warnings.warn(
                f"{listed(alike)} are spelled alike, but are read as different nodes.", stacklevel=3
            )
    weights = np.ones(len(links.sources)) if links.weights is None else np.asarray(links.weights, dtype=float)
    edges = pd.DataFrame({"source": codes[links.sources], "target": codes[links.targets], "weight": weights})
    edges = edges[edges["source"] != edges["target"]]

    def refuse(pairs: pd.DataFrame, problem: str) -> ValueError:
        source, target = (nodes[int(pairs[end].iloc[0])] for end in ("source", "target"))
        return ValueError(f"The edge from {source!r} to {target!r} {problem}")

    if not np.isfinite(edges["weight"]).all():
        raise refuse(edges[~np.isfinite(edges["weight"])], "has no weight, while others do. Give it one.")

    def merged(edges: pd.DataFrame) -> pd.DataFrame:
        groups = edges.groupby(["source", "target"], sort=False)["weight"]
        if repeated is None and (opposed := (groups.min() < 0) & (groups.max() > 0)).any():
            raise refuse(
                opposed[opposed].reset_index(),
                "is listed with both signs. Pass repeated='first', 'max' or 'min'.",
            )
        return groups.agg(repeated or "sum").reset_index()

    def unequal_both_ways(edges: pd.DataFrame) -> bool:
        both = edges.merge(edges, left_on=["source", "target"], right_on=["target", "source"])
        return links.weights is not None and not np.allclose(both["weight_x"], both["weight_y"], atol=0)

    if directed is None:
        directed = links.directed
    if directed is None:
        directed = unequal_both_ways(edges.drop_duplicates(["source", "target"]))
    edges = merged(edges)
    if not directed:
        ends = np.sort(edges[["source", "target"]].to_numpy(), axis=1)
        # An edge that is listed once in each direction with one weight is one edge, and not twice as strong.
        edges = merged(edges.assign(source=ends[:, 0], target=ends[:, 1]).drop_duplicates())
    edges = edges[edges["weight"] != 0]
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    columns = [labels[edges[end]].tolist() for end in ("source", "target")]
    if links.weights is None:
        graph.add_edges_from(zip(*columns, strict=True))
    else:
        graph.add_weighted_edges_from(zip(*columns, edges["weight"].tolist(), strict=True))
    return graph
