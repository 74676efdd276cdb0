"""Sweep many dynamics on one graph, through the cache."""

from collections.abc import Iterable

import networkx as nx
import pandas as pd

from netlib.dynamics.catalogue import DYNAMICS, find_model
from netlib.dynamics.model import Model
from netlib.dynamics.sweep import sweep_wiring
from netlib.dynamics.wiring import Wiring
from netlib.tasks import run


def library(
    graph: nx.Graph, dynamics: Iterable[str | Model] | None = None, seed: int = 0, weight: str | None = None
) -> dict[str, pd.DataFrame]:
    """Return each dynamics' sweep by name (default: all 16), ready for `SentinelModel.fit`."""
    chosen = [dynamics] if isinstance(dynamics, str) else DYNAMICS if dynamics is None else dynamics
    models, wiring = [find_model(name) for name in chosen], Wiring.of(graph, weight)
    names = [model.name for model in models]
    if len(set(names)) < len(names):
        raise ValueError(f"The dynamics {names} repeat a name. Give each its own.")
    # Only per-node constants are random, so other sweeps are shared between seeds.
    jobs = [{"wiring": wiring, "model": model, "seed": seed if model.constants else 0} for model in models]
    return dict(zip(names, run(sweep_wiring, jobs, f"Sweeps on {len(graph):,} nodes"), strict=True))
