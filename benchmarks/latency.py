"""What a user waits for in a new process: the import, and each first call with all that it loads."""

import os
import subprocess
import sys
import tempfile
import time

GRAPH = "import networkx as nx, netlib as nl; graph = nx.karate_club_graph()"
TABLE = "import numpy as np, netlib as nl; table = np.random.default_rng(0).random((20, 30))"
CALLS = {
    "import netlib": "import netlib",
    "sweep": f"{GRAPH}; nl.sweep(graph, 'SIS')",
    "SentinelModel().fit": f"{TABLE}; nl.SentinelModel().fit(table)",
    "SentinelModel, ridge": f"{TABLE}; nl.SentinelModel(selector='qr', decoder='ridge').fit(table)",
    "SentinelModel, NN": f"{TABLE}; nl.SentinelModel(selector='mincorr', decoder='nn').fit(table)",
    "NetworkInference().fit": f"{TABLE}; nl.NetworkInference().fit(table, table[::-1])",
    "NetworkInference, L1": f"{TABLE}; nl.NetworkInference('l1').fit(table, table[::-1])",
}


def wait(code: str, compiled: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"NUMBA_CACHE_DIR": compiled}, check=True)
    return time.perf_counter() - began


def measure() -> list[dict]:
    rows = []
    for step, code in CALLS.items():
        with tempfile.TemporaryDirectory() as compiled:
            rows.append({"step": step, "first_ever": wait(code, compiled), "seconds": wait(code, compiled)})
    return rows
