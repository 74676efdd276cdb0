# %% [markdown]
# # I have only the network
#
# You know who is linked to whom, but you have no measurements yet and no equations. Where should the sensors go?
# This page simulates a library of dynamics on your network and chooses the *sentinels* that serve them all. The
# model that it saves then estimates every node from the sentinels' readings of a dynamics that it has never seen.
#
# ```bash
# make run NB=own_network OUT=first ARGS="-p network my edges.csv"
# make run NB=own_network \
#     ARGS="-p model first/model.netlib -p readings my readings.csv"
# ```
#
# With no parameters, the page runs on made-up data: `network.csv` and `network_readings.csv` in
# `notebooks/examples`. If you have past measurements of all nodes, {doc}`own_measurements` serves you better.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"; this page computes the same under both
network = ""  # File of the network: an edge list, a matrix, Matrix Market, GraphML, GML or Pajek
readings = ""  # File of the sentinels' readings: a row for each condition, a column for each sentinel
model = ""  # The model.netlib of an earlier run, in place of the network
n_sentinels = None  # How many nodes to read (default: the floor of ln N)
required = ""  # Nodes that must be sentinels, such as a,b
forbidden = ""  # Nodes that must not be sentinels
costs = ""  # File with two columns, node and cost; needs a budget
budget = None  # The most that the sentinels may cost together
dynamics = ""  # The dynamics to simulate, such as SIS,WC,GEN (default: all 16)
level = 0.9  # The share of values that the intervals should hold
weighted = False  # True if the weights in the file are strengths of coupling
directed = None  # True if an edge acts only from its source on its target (default: as the file says)
layout = ""  # "edges" or "matrix", if the network's file could be either
columns = ""  # The edge list's source, target and optional weight columns, such as from,to
reverse = False  # True reverses the edges
repeated = ""  # How the weights of repeated edges merge: sum, mean, max, min or first
transpose = None  # True if the readings have a row for each node
index = None  # True or False: whether the readings' first column labels the rows; or that column's name
dayfirst = None  # True if 01/02/2020 in the readings is in February, False if it is in January
missing = ""  # A further mark of a gap in the readings, such as -999
header = None  # True or False: whether the file (the network's; with a saved model, the readings') has one
skip = 0  # Lines to skip at the top of that file
sep = ""  # The character between its columns
decimal = ""  # Its decimal mark
sheet = ""  # Its sheet, in a workbook
encoding = ""  # Its text encoding, if that is not UTF-8
seed = 0  # Seed of the per-node constants and of the search for sentinels

# %% tags=["hide-input"]
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import netlib as nl
from bookkit import Chapter, own_data
from bookkit.style import WIDTH
from netlib.errors import listed
from netlib.sentinels.assessment import MODEL, left_out

MAX_NODES, MAX_EDGES = 100_000, 2_000_000
chapter = Chapter(profile)
if model and (network or n_sentinels or required or forbidden or costs or budget or not readings):
    raise ValueError(
        "A saved model has its sentinels already. Give it -p readings, and no network or limits."
    )
if readings and not (network or model):
    raise ValueError("Readings need a -p network, or the -p model of an earlier run.")
if not (network or model):
    network = own_data.EXAMPLES / "network.csv"
    readings = own_data.EXAMPLES / "network_readings.csv"
chapter.ran_on(" and ".join(Path(path).name for path in (network, model, readings) if path))
text = own_data.given(header=header, skip=skip, sep=sep, decimal=decimal, sheet=sheet, encoding=encoding)
table_options = own_data.given(transpose=transpose, index=index, dayfirst=dayfirst, missing=missing)
options = own_data.given(directed=directed, layout=layout, transpose=reverse, repeated=repeated) | text
if columns:
    options["columns"] = tuple(int(name) if name.isdigit() else name for name in columns.split(","))
SKIPPED = "This run uses a saved model. The report of the run that made it holds this part."

# %% [markdown]
# ## The network
#
# The plainest file is a list of edges, as below, with weights in an optional third column. Matrices, GraphML and
# the other usual formats work too, up to 100,000 nodes and 2,000,000 edges. If a file can be read in two ways, the
# error names the option that settles it: for `header=True`, add `-p header True`.
#
# ```text
# source,target
# pond 1,pond 3
# pond 1,pond 4
# ```

# %% tags=["hide-input"]
if model:
    chapter.say(SKIPPED)
else:
    with own_data.notes(chapter):
        graph = nl.read_network(Path(network).expanduser(), **options)
    size = f"{len(graph):,} nodes and {graph.number_of_edges():,} edges"
    if len(graph) > MAX_NODES or not 0 < graph.number_of_edges() <= MAX_EDGES:
        raise ValueError(
            f"The network has {size}. This page takes 1 to {MAX_EDGES:,} edges and at most {MAX_NODES:,} nodes."
        )
    if weighted:
        weights = nx.get_edge_attributes(graph, "weight")
        if not nx.is_weighted(graph) or min(weights.values()) < 0:
            raise ValueError(
                "-p weighted True needs a positive weight on each edge. Add them, or leave it out."
            )
        unit = np.mean(list(weights.values()))  # the dynamics are made for couplings near one
        nx.set_edge_attributes(graph, {edge: weight / unit for edge, weight in weights.items()}, "weight")
    parts = nx.number_connected_components(graph.to_undirected(as_view=True))
    lines = [f"Read {size}. The nodes are {listed(graph)}."]
    lines += [
        "Edges act from source to target."
        if graph.is_directed()
        else "Edges act both ways; -p directed True changes that."
    ]
    if nx.is_weighted(graph):
        lines += [
            "The weights are used, in units of their mean."
            if weighted
            else "The file has weights, which are not used: -p weighted True uses them as strengths of coupling."
        ]
    if parts > 1:
        lines += [
            f"The network has {parts:,} separate parts. A part with no sentinel is estimated well only if the same conditions drive all parts."
        ]
    chapter.say(" ".join(lines))

# %% [markdown]
# ## The sentinels
#
# Each dynamics of {doc}`the library <dynamics_gallery>` runs to its final state at 51 values of its control
# parameter. One model learns from all of them.

# %% tags=["hide-input"]
if model:
    fitted = own_data.load_model(model)
else:
    keep, drop, prices = (
        own_data.named(required, graph),
        own_data.named(forbidden, graph),
        own_data.read_costs(costs),
    )
    names = [name.strip() for name in dynamics.split(",")] if dynamics else None
    sweeps = nl.library(graph, names, seed=seed, weight="weight" if weighted else None)
    library = {name: sweep for name, sweep in sweeps.items() if np.ptp(sweep.to_numpy(), axis=0).max() > 1e-6}
    if len(library) < 2:
        raise ValueError(
            f"Fewer than two of {listed(sweeps)} vary on this network. Name more in -p dynamics."
        )
    if flat := [name for name in sweeps if name not in library]:
        chapter.say(f"Left out, as their states do not vary on this network: {listed(flat, most=16)}.")
    fitted = nl.SentinelModel(
        n_sentinels, required=keep, forbidden=drop, costs=prices, budget=budget, random_state=seed
    )
    fitted.fit(library)
    chapter.figure(
        nl.plots.sentinels(graph, fitted.sentinels_, plt.subplots(figsize=(WIDTH, 4.8))[1]),
        label="fig-own-network",
        caption="The network, with the sentinels marked and named.",
        alt="A drawing of the network in grey, with the sentinels as larger coloured dots.",
    )
sentinels = listed(fitted.sentinels_, most=50)
chapter.say(f"The sentinels are {sentinels}.")

# %% [markdown]
# ## What to expect of an unknown dynamics
#
# Each dynamics in turn plays the unknown one. A model that never saw it chooses its own sentinels, reads only those,
# and estimates the rest. The n-RMSE is the root-mean-square error in percent of that dynamics' range. The simple
# rule to beat gives every node the mean of the sentinels.

# %% tags=["hide-input"]
if model:
    chapter.say(SKIPPED)
else:
    scores = left_out(fitted, library)
    chapter.save("dynamics", scores)
    errors = scores[["nrmse", "baseline"]].set_axis([MODEL, "mean of the sentinels"], axis=1)
    ax = own_data.by_name(plt.subplots(figsize=(WIDTH, 3.6))[1], errors.sort_values(MODEL))
    ax.set_xlabel("n-RMSE (%)")
    chapter.figure(
        ax,
        label="fig-own-left-out",
        caption="The error on each dynamics when it is left out of training.",
        alt="For each dynamics, a dot for the model's error and a cross for that of the sentinels' mean.",
    )

# %% [markdown]
# ## Fill in all nodes from readings
#
# Measure the sentinels under five or more conditions that span the system's range, all in one unit. The model takes its
# scale from these readings, so pass them all in one file: a row for each condition, and a column for each sentinel
# under its name in the network. The intervals come from the errors on simulated dynamics, so for a real system
# they are a guide and no guarantee. The run saves `calibrated.netlib`, which keeps the scale for later readings.
#
# ```text
# sample,pond 1,pond 2,pond 3
# 1,41.2,33.0,45.9
# 2,58.7,40.1,66.3
# ```

# %% tags=["hide-input"]
if readings:
    with own_data.notes(chapter):
        new = own_data.read_readings(readings, fitted, **table_options, **(text if model else {}))
    own_data.fill_in(chapter, fitted, new, level, "fig-own-network-filled")
else:
    chapter.say("This run has no readings. The second command at the top of the page adds them.")

# %% [markdown]
# ## Report

# %% tags=["hide-input"]
chapter.say(f"Measure {len(fitted.sentinels_)} of the {len(fitted.nodes_):,} nodes: {sentinels}.")
if not model and len(tested := scores.dropna()):
    chapter.say(
        f"On a simulated dynamics that the model had not seen, the median n-RMSE is {tested.nrmse.median():.2f} %, against "
        f"{tested.baseline.median():.2f} % for the mean of the sentinels. The model is the better of the two on "
        f"{(tested.nrmse < tested.baseline).sum()} of {len(tested)} dynamics, and its largest error is "
        f"{tested.nrmse.max():.2f} % ({tested.nrmse.idxmax()})."
    )
own_data.hand_over(chapter, fitted)

# %% [markdown]
# The test is on simulations, in which nodes follow one rule, differ mainly by their place in the network, and have
# settled. A real system may break each of these ({doc}`sentinel_discussion`). Measure a few other nodes too and add
# their columns to the readings: the page then checks its estimates against them. In Python, the same work is:
#
# ```python
# import netlib as nl
#
# graph = nl.read_network("my edges.csv")
# model = nl.SentinelModel().fit(nl.library(graph))
# print(model.sentinels_)
# estimates = model.transfer(nl.read_table("my readings.csv"))
# ```
