"""The readers, which must first tell a file's layout, against pandas and networkx when they are told it."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import scipy.io

import netlib as nl

Case = tuple[str, Callable, str, Callable]  # the input, its writer, the peer's name and the peer


def tables() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for rows, columns, form in (
        (200_000, 20, {}),
        (50, 20_000, {}),
        (50_000, 20, {"sep": ";", "decimal": ","}),
    ):
        dates = pd.date_range("2020-01-01", periods=rows, freq="h", name="time")
        table = pd.DataFrame(rng.normal(size=(rows, columns)).round(4), dates).add_prefix("site ")
        yield (
            f"{rows:,} rows by {columns:,} sites" + ", decimal commas" * bool(form),
            partial(table.to_csv, **form),
            "pandas.read_csv",
            partial(pd.read_csv, index_col=0, parse_dates=True, **form),
        )


def networks() -> Iterator[Case]:
    large, small = nx.barabasi_albert_graph(100_000, 4, seed=0), nx.barabasi_albert_graph(2_000, 4, seed=0)
    yield (
        "edge list, 100,000 nodes",
        partial(nx.write_edgelist, large, data=False),
        "networkx.read_edgelist",
        partial(nx.read_edgelist, nodetype=int),
    )
    yield (
        "adjacency matrix, 2,000 nodes",
        lambda path: np.savetxt(path, nx.to_numpy_array(small), "%d", ","),
        "numpy.loadtxt, then networkx",
        lambda path: nx.from_numpy_array(np.loadtxt(path, delimiter=",")),
    )
    yield (
        "Matrix Market, 100,000 nodes",
        lambda path: scipy.io.mmwrite(path, nx.to_scipy_sparse_array(large)),
        "scipy.io.mmread, then networkx",
        lambda path: nx.from_scipy_sparse_array(scipy.io.mmread(path, spmatrix=False)),
    )
    for name, form in ("GraphML", "graphml"), ("GML", "gml"), ("Pajek", "pajek"):
        write, read = getattr(nx, f"write_{form}"), getattr(nx, f"read_{form}")
        yield f"{name}, 2,000 nodes", partial(write, small), f"networkx.read_{form}", read


def fastest(read: Callable, path: Path) -> tuple[float, Any]:
    times = []
    for _ in range(2):  # the first call also pays for imports
        start = time.process_time()
        result = read(path)
        times.append(time.process_time() - start)
    return min(times), result


def agreement(ours: Any, theirs: Any) -> str:
    if isinstance(ours, pd.DataFrame):
        return f"largest difference {np.abs(ours - theirs).to_numpy().max():g}"
    first, second = ({frozenset(map(str, edge)) for edge in graph.edges()} for graph in (ours, theirs))
    return f"{len(first & second):,} of {len(first | second):,} edges the same"


def measure() -> list[dict]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input.mtx"  # SciPy wants this suffix, and the others go by the content
        for read, cases in (nl.read_table, tables()), (nl.read_network, networks()):
            for name, write, peer_name, peer in cases:
                write(path)
                (seconds, ours), (peer_seconds, theirs) = fastest(read, path), fastest(peer, path)
                rows.append(
                    {
                        "step": read.__name__,
                        "input": name,
                        "peer": peer_name,
                        "peer_seconds": peer_seconds,
                        "seconds": seconds,
                        "agreement": agreement(ours, theirs),
                    }
                )
    return rows
