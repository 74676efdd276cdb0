"""Time and peak memory against the number of nodes, for a pool of three dynamics."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import netlib as nl

SIZES = 1_000, 3_000, 10_000, 30_000, 100_000
POOL, TARGET = ("SIS", "GEN", "DW"), "WC"


def pipeline(n_nodes: int) -> list[dict]:
    graph, rows = nl.load_network(f"scale_free_{n_nodes}", seed=11), []

    def timed(step, work):
        began = time.process_time()
        result, seconds = work(), time.process_time() - began
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        rows.append({"step": step, "nodes": n_nodes, "seconds": seconds, "peak_gib": peak / 2**30})
        return result

    pool = {name: timed(f"the sweep of {name}", partial(nl.sweep, graph, name)) for name in POOL}
    model = timed("fit", lambda: nl.SentinelModel().fit(pool))
    readings = nl.sweep(graph, TARGET)[model.sentinels_]
    timed("transfer", lambda: model.transfer(readings))
    return rows


def warmed(n_nodes: int) -> list[dict]:
    pipeline(100)
    return pipeline(n_nodes)


def measure() -> list[dict]:
    """A new process for each size, since a process never forgets its peak memory."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        return [row for rows in processes.map(warmed, SIZES) for row in rows]
