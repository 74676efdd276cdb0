# %% [markdown]
# # I have perturbation experiments
#
# You pushed a system in several ways and measured every node each time. Who acts on whom? This page reads your tables
# and returns the edges, ranked and signed, each with its probability.
#
# ```bash
# make run NB=own_experiments ARGS="-p samples wide.csv -p drives drives.csv"
# make run NB=own_experiments ARGS="-p samples long.csv -p targets targets.csv -p reference reference.csv"
# ```
#
# With no parameters, the page runs the second command on made-up data. All five files are in
# `notebooks/examples`, as `experiments_wide.csv` and so on.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"; this page computes the same under both
samples = ""  # File of the measurements, wide or long
drives = ""  # File of each experiment's drives, if their strengths are known
targets = ""  # File of each experiment's perturbed node; or in_order, if row i perturbs node i
baseline = "controls"  # controls; zero, if the values are changes already; or median, for each node's median
reference = ""  # File of a known network to score against, with edges from source to target
fdr = 0.1  # The expected share of false edges in the drawing and in the GraphML file
method = "auto"  # auto, or l1 for the paper's estimator, which gives no probabilities
columns = ""  # Other names for the columns, such as experiment:condition,node:gene,value:level
transpose = False  # True if the samples' file has a row for each node
header = None  # True or False: whether the samples' file starts with a header
skip = 0  # Lines to skip at the top of the samples' file
sep = ""  # The character between its columns
decimal = ""  # Its decimal mark
sheet = ""  # Its sheet, in a workbook
encoding = ""  # Its text encoding, if that is not UTF-8
seed = 0  # Seed of the sampler

# %% tags=["hide-input"]
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd

import netlib as nl
from bookkit import Chapter, own_data
from bookkit.style import WIDTH
from netlib.errors import listed
from netlib.inference.files import read_experiments
from netlib.inference.scoring import link_strengths, score
from netlib.writers import creating

chapter = Chapter(profile)
if not samples:
    if drives or targets or reference:
        raise ValueError("Name the file of measurements too, with -p samples.")
    samples, targets, reference = (
        own_data.EXAMPLES / f"experiments_{name}.csv" for name in ("long", "targets", "reference")
    )
if not 0 <= fdr <= 1:
    raise ValueError(f"fdr is a share of the edges, from 0 to 1, not {fdr}.")
chapter.ran_on(", ".join(Path(path).name for path in (samples, drives, targets, reference) if path))
options = own_data.given(header=header, skip=skip, sep=sep, decimal=decimal, sheet=sheet, encoding=encoding)
roles = {
    role.strip(): name.strip()
    for role, _, name in (pair.partition(":") for pair in columns.split(",") if pair)
}

# %% [markdown]
# ## The experiments
#
# The samples come in a *wide* or a *long* table. Rows of one experiment are repeats, in any number.
#
# ```text
# experiment,geneA,geneB            experiment,sample,node,value
# baseline,7.21,5.10                untreated,1,geneA,7.21
# mix 1,8.02,4.76                   untreated,1,geneB,5.10
# ```
#
# A second file says what was done. It holds the *drives* if you know how hard each node was pushed, and else the
# *targets*. The baseline has zero drives, or the target `control`.
#
# ```text
# experiment,geneA,geneB            experiment,target
# baseline,0,0                      untreated,control
# mix 1,0.8,-0.3                    knockdown 1,geneA
# ```
#
# You need no second file if the samples have a column `target`, or if each experiment is named after its target.
# If your columns have other names, say so: `-p columns experiment:condition,node:gene,value:level`.

# %% tags=["hide-input"]
with own_data.notes(chapter):
    data = read_experiments(
        samples, drives, targets, baseline=baseline, columns=roles, transpose=transpose, **options
    )
    known = (
        nl.read_network(Path(reference).expanduser(), directed=True, repeated="first") if reference else None
    )
    network = nl.NetworkInference(method, random_state=seed).fit_samples(
        data.samples, data.drives, targets=data.targets
    )
nodes = network.scores_.index
chapter.say(
    f"Read {len(data.samples):,} samples of {data.samples.index.nunique():,} experiments, the baseline included, on "
    f"{len(nodes):,} nodes: {listed(nodes)}."
)
if network.undriven_ and network.scores_.notna().all(axis=None):
    chapter.say(
        f"No experiment perturbed {listed(network.undriven_)}. Edges from such nodes are less sure, above all in their direction."
    )

# %% [markdown]
# ## The edges
#
# A positive weight activates and a negative one inhibits. With drives, a weight is an entry of the Jacobian. With
# targets, it is the change of the target for a unit change of the source, with all else held fixed. The score is the
# edge's probability, or for `l1` the weight's size.

# %% tags=["hide-input"]
edges = network.edges()
chosen = network.edges(fdr) if method == "auto" else edges
edges = edges.assign(sign=np.sign(edges.weight).astype(int), selected=edges.index.isin(chosen.index))
chapter.save("edges", edges, index=False)
chapter.save("scores", network.scores_.rename_axis(index="target", columns=None))
chapter.save("weights", link_strengths(network.jacobian_).rename_axis(index="target", columns=None))
nl.save(network, chapter.output / "model.netlib", overwrite=True)
graph = nx.DiGraph()
graph.add_nodes_from(nodes)
graph.update(nx.from_pandas_edgelist(chosen, edge_attr=True, create_using=nx.DiGraph))
with creating(chapter.output / "network.graphml", overwrite=True) as draft:
    nx.write_graphml(graph, draft)

rule = f"at a false discovery rate of {fdr:.0%}" if method == "auto" else "with a weight other than zero"
chapter.say(f"Edges {rule}: {len(chosen):,}, of which {(chosen.weight < 0).sum():,} inhibit.")
chapter.table(edges.head(20).round({"score": 3}), caption="The surest edges, at most 20.", index=False)
if len(chosen):
    chapter.figure(
        nl.plots.signed_network(chosen, plt.subplots(figsize=(WIDTH, 4.6))[1]),
        label="fig-own-edges",
        caption=f"The edges {rule}.",
        alt="A network with orange arrows for activation and blue bars for inhibition.",
    )
else:
    chapter.say("No edge is sure enough to draw. Add experiments or repeats, or raise fdr.")

# %% [markdown]
# ## Against a reference
#
# The reference is a list of edges, `source,target`, with an optional third column of signs or weights. An edge that
# is listed twice counts once, and a pair that is not listed counts as no edge. AUC is the chance that a true edge
# outranks a false one. AUPR is the mean precision down the list; a random ranking gets the share of pairs that are edges.

# %% tags=["hide-input"]
if known is None:
    chapter.say("This run has no reference. Add one with -p reference.")
else:
    unmeasured = [node for node in known if node not in nodes]
    known = known.subgraph(nodes)
    if not known.number_of_edges():
        raise ValueError(
            f"No edge of the reference joins two measured nodes. It names {listed(unmeasured or known)}, and the "
            f"samples name {listed(nodes)}. Use the same names in both."
        )
    if unmeasured:
        chapter.say(
            f"Note: the reference's nodes {listed(unmeasured)} are not in the samples, so their edges are not scored. Check their spelling."
        )
    found = (
        chosen[[known.has_edge(*pair) for pair in zip(chosen.source, chosen.target, strict=True)]]
        if len(chosen)
        else chosen
    )
    total, pairs = known.number_of_edges(), len(nodes) * (len(nodes) - 1)
    summary = {"precision": len(found) / len(chosen) if len(chosen) else None, "recall": len(found) / total}
    if len(found) and any(weight < 0 for *_, weight in known.edges(data="weight", default=1)):
        summary["right signs"] = sum(
            e.weight * known.edges[e.source, e.target]["weight"] > 0 for e in found.itertuples()
        ) / len(found)
    if total < pairs:
        summary = {**score(network.scores_, known), "aupr by chance": total / pairs, **summary}
        figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3))
        nl.plots.roc(network.scores_, known, left)
        nl.plots.precision_recall(network.scores_, known, right)
        chapter.figure(
            figure,
            label="fig-own-reference",
            caption="The whole ranking against the reference. The dotted lines are chance.",
            alt="A ROC curve beside a precision-recall curve.",
        )
    chapter.save("reference_scores", pd.DataFrame([summary]), index=False)
    chapter.table(
        pd.DataFrame([summary]).round(3),
        caption=f"Scores against the reference's {total:,} edges. Precision, recall and signs are those of the selected edges.",
        index=False,
    )

# %% [markdown]
# ## The files
#
# | file | what it holds |
# |---|---|
# | `edges.csv` | Every edge with any evidence, surest first: source, target, weight, score, sign, and whether it is selected. |
# | `network.graphml` | All nodes and the selected edges, for Cytoscape, Gephi or networkx. |
# | `scores.csv`, `weights.csv` | Matrices with targets in rows and sources in columns. |
# | `reference_scores.csv` | The scores against the reference, if there is one. |
# | `model.netlib` | The fitted model, for `nl.load`. |
#
# The method assumes settled, roughly linear responses, and that every node that matters is measured. An unmeasured
# node shows up as edges between its neighbours. {doc}`manual/inference` has the assumptions, the limits and the same
# work in Python.
