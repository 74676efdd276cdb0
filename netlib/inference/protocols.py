"""Simulated driving experiments on known networks: the benchmarks of network inference."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from netlib.dynamics.clock import CLOCK
from netlib.dynamics.goodwin import GOODWIN
from netlib.dynamics.model import Model
from netlib.dynamics.regulators import REGULATORS
from netlib.dynamics.rossler import ROSSLER
from netlib.dynamics.sampler import sample
from netlib.errors import unknown
from netlib.inference.wirings import random_links

LINEAR_DECAY = 6.0


@dataclass(frozen=True)
class Protocol:
    """A system, its wiring (see `random_links`), its drives and its sampling. The defaults are Goodwin's."""

    model: Model | None = GOODWIN  # None: the linear system, solved in closed form
    n_nodes: int = 50
    degree: float = 4
    topology: str = "regular"
    weights: tuple[float, float] = (0.5, 1.0)
    signs: str = "positive"
    driven: str | None = "y"  # takes the drives and the noise; None: one unit whose variables are the nodes
    drive: tuple[str, float, float] = ("normal", 0.0, 2.0)  # a numpy distribution and its two parameters
    drive_size: float = 1.0  # multiplies the drives
    noise: float = 0.5  # times dW; in the linear system, the measurement error relative to the responses
    dt: float = 0.02
    scheme: str = "euler"
    transient: float = 50.0
    n_samples: int = 100
    interval: float = 5.0


# fmt: off
PROTOCOLS = {
    "goodwin": Protocol(),
    "rossler": Protocol(
        ROSSLER, weights=(0.25, 0.5), driven="x", drive=("uniform", -1.0, 1.0), noise=0.1,
        scheme="heun", n_samples=1000, interval=0.5,
    ),
    "regulators": Protocol(
        REGULATORS, weights=(0.4, 0.6), signs="by_source", driven="x", drive=("uniform", -0.3, 0.3),
        noise=0.05, dt=0.05, transient=20.0, interval=2.0,
    ),
    "clock": Protocol(
        CLOCK, driven=None, drive=("uniform", 0.0, 0.01), noise=0.01, transient=200.0,
        n_samples=300, interval=7.0,
    ),
    "linear": Protocol(None, n_nodes=100, degree=6, signs="by_link", drive=("normal", 0.0, 1.0), noise=0.02),
}
# fmt: on


@dataclass(frozen=True)
class Experiments:
    """Experiments 1 to M on one network; in `samples`, experiment 0 is the undriven baseline."""

    responses: pd.DataFrame  # shifts of the means; columns are nodes, or (node, variable)
    drives: pd.DataFrame  # experiments by nodes
    links: pd.DataFrame  # the wiring's signed weights, targets in rows: the reference for scoring
    jacobian: pd.DataFrame  # of the driven equations at the baseline's mean, with the responses' columns
    samples: pd.DataFrame | None = None  # in time order within each experiment

    @property
    def drives_with_baseline(self) -> pd.DataFrame:
        """The drives as `fit_samples` takes them."""
        return self.drives.reindex([0, *self.drives.index], fill_value=0.0)

    def first(self, count: int) -> "Experiments":
        """What a simulation of only `count` experiments gives."""
        if not 1 <= count <= len(self.drives):
            raise ValueError(f"Asked for {count} experiments: choose from 1 to {len(self.drives)}.")
        samples = None if self.samples is None else self.samples.loc[:count]
        return replace(self, responses=self.responses[:count], drives=self.drives[:count], samples=samples)

    def observe(
        self, variables: Sequence[str] | None = None, hidden: float = 0.0, shuffled: bool = False
    ) -> "Experiments":
        """Keep some variables, and hide a random share of the units, which are still driven.

        `shuffled` puts each column's samples in an order of its own, as if recorded at different times.
        """
        if not 0 <= hidden < 1:
            raise ValueError(f"`hidden` is a share of the units, from 0 to below 1, not {hidden}.")
        rng = np.random.default_rng(0)
        order = rng.permutation(len(self.links))
        nodes = self.links.index[np.sort(order[round(hidden * len(order)) :])]
        columns = self.responses.columns
        kept = columns.get_level_values(0).isin(nodes)
        if variables is not None:
            kept &= columns.get_level_values(-1).isin(variables)
        samples = None if self.samples is None else self.samples.loc[:, kept]
        if shuffled and samples is not None:
            by_experiment = samples.to_numpy().reshape(len(self.drives) + 1, -1, samples.shape[1])
            values = np.concatenate(rng.permuted(by_experiment, axis=1))
            samples = pd.DataFrame(values, samples.index, samples.columns)
        links, jacobian = self.links.loc[nodes, nodes], self.jacobian.loc[nodes, kept]
        return Experiments(self.responses.loc[:, kept], self.drives[nodes], links, jacobian, samples)


def simulate(
    system: str = "goodwin",
    n_experiments: int = 25,
    seed: int = 0,
    keep_samples: bool = False,
    **changes: Any,
) -> Experiments:
    """Draw a network and run a baseline and `n_experiments` driven experiments on it.

    `changes` replace fields of the system's `Protocol`. The wiring, drives, initial states and noise have
    separate random streams, so a change to one setting leaves the other draws as they were.
    """
    if system not in PROTOCOLS:
        raise unknown("system", system, PROTOCOLS)
    for name in changes.keys() - (settings := [field.name for field in fields(Protocol)]):
        raise unknown("setting", name, settings)
    if n_experiments < 1:
        raise ValueError(f"Run at least one driven experiment, not {n_experiments}.")
    protocol = replace(PROTOCOLS[system], **changes)
    for_links, for_drives, for_states = np.random.default_rng(seed).spawn(3)
    model = protocol.model
    if model and protocol.driven is None:
        weights, nodes = np.zeros((1, 1)), pd.Index(model.variables, name="node")
    else:
        wiring = protocol.n_nodes, protocol.degree, protocol.topology, protocol.weights, protocol.signs
        weights, nodes = random_links(*wiring, for_links), pd.RangeIndex(protocol.n_nodes, name="node")
    distribution, *parameters = protocol.drive
    drives = np.zeros((n_experiments + 1, len(nodes)))
    drives[1:] = protocol.drive_size * getattr(for_drives, distribution)(*parameters, drives[1:].shape)

    if model is None:
        jacobian = weights - LINEAR_DECAY * np.eye(len(nodes))
        inverse = np.linalg.inv(jacobian)
        states = -drives @ inverse.T
        spread = np.linalg.norm(inverse) / np.sqrt(len(nodes)) * drives[1].std()
        states[1:] += protocol.noise * spread * for_states.normal(size=states[1:].shape)
        states = states[:, None]
    else:
        states, jacobian = _integrate(model, protocol, weights, drives, for_states, seed)
    columns = nodes
    if model and states.shape[2] > len(nodes):
        columns = pd.MultiIndex.from_product([nodes, model.variables], names=["node", "variable"])
    if len(weights) < len(nodes):
        weights = jacobian - np.diag(np.diag(jacobian))
    means, names = states.mean(axis=1), pd.RangeIndex(n_experiments + 1, name="experiment")
    return Experiments(
        pd.DataFrame(means[1:] - means[0], names[1:], columns),
        pd.DataFrame(drives[1:], names[1:], nodes),
        pd.DataFrame(weights, nodes, nodes),
        pd.DataFrame(jacobian, nodes, columns),
        pd.DataFrame(np.concatenate(states), names.repeat(states.shape[1]), columns)
        if keep_samples
        else None,
    )


def _integrate(
    model: Model,
    protocol: Protocol,
    weights: np.ndarray,
    drives: np.ndarray,
    rng: np.random.Generator,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """States as experiments by times by columns, and the Jacobian's rows for the driven variables."""
    graph = nx.from_numpy_array(weights.T, create_using=nx.DiGraph)
    shape = len(weights), len(model.variables)
    driven = [protocol.driven] if protocol.driven else list(model.variables)
    states = sample(
        graph,
        model,
        protocol.transient + protocol.interval * np.arange(protocol.n_samples),
        dt=protocol.dt,
        drives=dict(zip(driven, np.split(drives, len(driven), axis=1), strict=True)),
        noise=dict.fromkeys(driven, protocol.noise),
        initial=rng.uniform(size=(len(drives), *shape)) if protocol.driven else None,
        weight="weight",
        scheme=protocol.scheme,
        seed=seed,
    ).reshape(len(drives), protocol.n_samples, -1)

    # One Euler step maps x to x + dt F(x), so central differences of it give any model's Jacobian.
    nudge, centre, unit = 1e-4, states[0].mean(axis=0), np.eye(states.shape[2])
    starts = (centre + nudge * np.concatenate([unit, -unit])).reshape(-1, *shape)
    ends = sample(
        graph, model, [0, protocol.dt], dt=protocol.dt, record=driven, initial=starts, weight="weight"
    )
    above, below = np.diff(ends, axis=1).reshape(2, len(unit), -1) / protocol.dt
    return states, np.round((above - below).T / (2 * nudge), 7)
