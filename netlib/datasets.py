"""The papers' networks, model networks and real data sets, by name."""

import re
import warnings
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from netlib.downloads import fetch
from netlib.errors import unknown

PAPER_NETWORKS = (  # Table S8 of the sentinel paper, in its order
    *("dolphin", "proximity", "celegans", "gkk", "lfr", "er", "ba", "hk"),
    *("euroroad", "email_uni", "drosophila", "reactome", "route_views", "spanish"),
)
LARGE_NETWORKS = ("foldoc", "tree_of_life", "word_assoc", "enron")
BUILT_IN = {"karate": nx.karate_club_graph, "lesmis": nx.les_miserables_graph}
GENERATED = {
    "clustered": lambda n, seed: nx.powerlaw_cluster_graph(n, 2, 0.5, seed=seed),
    "scale_free": lambda n, seed: nx.barabasi_albert_graph(n, 2, seed=seed),
    "small_world": lambda n, seed: nx.connected_watts_strogatz_graph(n, 4, 0.1, seed=seed),
    "random": lambda n, seed: _joined(nx.gnm_random_graph(n, 3 * n, seed=seed), seed),
}
NETWORK_NAMES = (*PAPER_NETWORKS, *LARGE_NETWORKS, *BUILT_IN, *(f"{kind}_100" for kind in GENERATED))
MAX_GENERATED_NODES = 1_000_000
TABLES = {
    "chickenpox": "tables/hungary_chickenpox.csv",
    "influenza": "tables/japan.txt",
    "traffic": "tables/los_speed.csv",
    "pm25": "tables/pm25_ground.txt",
}
DREAM4 = {f"dream4_{number}": f"dream4/insilico_size100_{number}" for number in (1, 2, 3)}


def load_network(name: str, seed: int = 0) -> nx.Graph:
    """A connected, undirected, unweighted network with nodes 0 to N - 1.

    `name` is one of `PAPER_NETWORKS` or `LARGE_NETWORKS`, which are downloaded once; "karate" or "lesmis"; or
    a model network of any size, drawn with `seed`: "clustered_100", "scale_free_100", "small_world_100" or
    "random_100".
    """
    if name in (*PAPER_NETWORKS, *LARGE_NETWORKS):
        import rdata

        with warnings.catch_warnings(action="ignore"):  # rdata knows no igraph class, and gives its fields
            fields = rdata.read_rds(fetch(f"networks/{name}.rds"))
        size, edges = int(fields[0][0]), np.column_stack(fields[2:4]).astype(int).tolist()
    elif name in BUILT_IN:
        numbered = nx.convert_node_labels_to_integers(BUILT_IN[name]())
        size, edges = len(numbered), numbered.edges
    elif match := _generated(name):
        size = int(match[2])
        if not 5 <= size <= MAX_GENERATED_NODES:
            raise ValueError(f"A generated network has 5 to {MAX_GENERATED_NODES:,} nodes, not {size:,}.")
        edges = GENERATED[match[1]](size, int(seed)).edges
    else:
        raise unknown("network", name, NETWORK_NAMES)
    graph = nx.Graph(name=name)
    graph.add_nodes_from(range(size))
    graph.add_edges_from(edges)
    return graph


def get_network(name_or_path: str | Path, seed: int = 0) -> nx.Graph:
    """The network of a known name, or else the one in a file."""
    name = str(name_or_path)
    if name in NETWORK_NAMES or _generated(name):
        return load_network(name, seed)
    if re.fullmatch(r"\w+", name) and not Path(name).exists():
        raise unknown("network or file", name, NETWORK_NAMES)
    from netlib.readers.networks import read_network

    return read_network(name)


def load_dataset(name: str) -> Any:
    """A real data set, downloaded once. Rows are snapshots or experiments, and columns are nodes.

    "chickenpox", "influenza", "traffic" and "pm25" are time series. "sos" has a row for each over-expressed
    gene. "dream4_1" to "dream4_3" are dicts: the `wildtype` row, the `knockouts` and `knockdowns` with each
    row named by its perturbed gene, and the true network as the directed graph `reference`.
    """
    if name in TABLES:
        from netlib.readers.tables import read_table

        return read_table(fetch(TABLES[name]))
    if name == "sos":
        import rdata

        changes = rdata.read_rda(fetch("sos/sos.data.rda"), default_encoding="ascii")["sos.data"].T.astype(
            float
        )
        return changes.rename(index=lambda label: str(label).removeprefix("p."), columns=str)
    if name in DREAM4:
        return _dream4(DREAM4[name])
    raise unknown("data set", name, [*TABLES, "sos", *DREAM4])


def _dream4(folder: str) -> dict[str, Any]:
    wildtype, knockouts, knockdowns = (
        pd.read_csv(fetch(f"{folder}/{part}.tsv"), sep="\t")
        for part in ("wildtype", "knockouts", "knockdowns")
    )
    pairs = pd.read_csv(fetch(f"{folder}/goldStandard.tsv"), sep="\t", names=["source", "target", "linked"])
    reference = nx.DiGraph()
    reference.add_nodes_from(wildtype.columns)
    reference.add_edges_from(pairs.loc[pairs["linked"] == 1, ["source", "target"]].to_numpy())
    return {
        "wildtype": wildtype.iloc[0].rename("wildtype"),
        "knockouts": knockouts.set_axis(wildtype.columns),
        "knockdowns": knockdowns.set_axis(wildtype.columns),
        "reference": reference,
    }


def _generated(name: str) -> re.Match[str] | None:
    return re.fullmatch(rf"({'|'.join(GENERATED)})_(\d+)", str(name))


def _joined(graph: nx.Graph, seed: int) -> nx.Graph:
    """Tie each small component to a random node of the largest, so that the size is the one asked for."""
    largest, *others = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    anchors = np.random.default_rng(seed).choice(largest, len(others)).tolist()
    graph.add_edges_from((component[0], anchor) for component, anchor in zip(others, anchors, strict=True))
    return graph
