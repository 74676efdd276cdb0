# %% [markdown]
# # Closing the loop
#
# *Can we monitor a system of which we know neither the wiring nor the equations?*
#
# Part I needs the graph, to simulate its library of dynamics. Part II finds a graph, and stops there. Joined, they need only
# experiments:
#
# 1. Drive the system while it runs one dynamics, and record how its mean states shift.
# 2. Infer the edges' probabilities, and keep the pairs that the evidence of both ends favours.
# 3. Simulate the library on the inferred graph, and place the sentinels.
# 4. Read those sentinels on the true system while it runs a dynamics that the library lacks, and reconstruct all nodes.
#
# For step 1 we take a noisy epidemic at twice its threshold, with a random inflow $I_i$ of cases at each node:
#
# $$ \dot x_i = -x_i + \beta\,(1 - x_i) \sum_j A_{ij} x_j + I_i + \xi_i(t). $$ (eq-driven-epidemic)

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Names or files, with commas between (quick: karate; paper: seven networks)
shares = None  # Numbers of experiments, as shares of the number of nodes (quick: 0.3 and 1; paper: 0.1 to 1)
targets = None  # Dynamics to monitor, each left out of its pool (quick: WC, GEN; paper: C11 without SIS)
seed = 0  # Seed of the drives, the noise and the sampler

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_study import NAMES, OF, always, claims_on, tally, wide
from bookkit.style import COLORS, WIDTH
from netlib.datasets import get_network
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.loop import close_loop, drive_epidemic, likeliest_graph
from netlib.sentinels.transfer import score
from netlib.tasks import run

chapter = Chapter(profile)
networks = chapter.pick(
    networks,
    quick=["karate"],
    paper=["karate", "dolphin", "lesmis", "proximity", "clustered_100", "small_world_100", "scale_free_100"],
)
shares = chapter.pick(shares, quick=[0.3, 1.0], paper=[0.1, 0.2, 0.3, 0.5, 1.0])
targets = chapter.pick(targets, quick=["WC", "GEN"], paper=[name for name in TRANSFERABLE if name != "SIS"])
chapter.ran_on(", ".join(networks))
graphs = {name: get_network(name) for name in networks}
graph, target = graphs[networks[0]], targets[0]

# %% [markdown]
# The whole loop is six lines. `graph` serves only to play the unknown system, in the first line and in the last.

# %%
responses, drives = drive_epidemic(graph, n_experiments=len(graph), seed=seed)
wiring = nl.NetworkInference(random_state=seed).fit(responses, drives)
belief = likeliest_graph(wiring.scores_)
pool = nl.library(belief, [name for name in TRANSFERABLE if name != target])
model = nl.SentinelModel().fit(pool)
error, ratio = score(model, nl.sweep(graph, target))

# %% tags=["hide-input"]
chapter.say(
    f"On {networks[0]}, the inferred graph has {belief.number_of_edges()} edges where the true one has "
    f"{graph.number_of_edges()}. Its {len(model.sentinels_)} sentinels reconstruct {target} with an n-RMSE of {error:.2f} %."
)

# %% [markdown]
# ## How many experiments does monitoring need?
#
# We repeat this for every target, network and number of experiments. Two references frame the result. The *true* graph is the
# best that inference could deliver. A *shuffled* graph, the true one with its labels permuted, has the right shape and no
# knowledge of who is who.

# %% tags=["hide-input"]
jobs = [dict(graph=g, shares=shares, targets=targets, seed=seed) for g in graphs.values()]
tables = run(close_loop, jobs, "Closing the loop")
result = chapter.record(
    "closing_loop", pd.concat(t.assign(network=n) for n, t in zip(graphs, tables, strict=True))
)


def draw(table):
    means = table.groupby(["graph", "share", "network"], as_index=False)[["f1", "nrmse"]].mean()
    inferred = means[means.graph == "inferred"]
    figure, axes = plt.subplots(1, 2, figsize=(WIDTH, 3.1))
    for ax, measure in zip(axes, ["f1", "nrmse"], strict=True):
        style = dict(x="share", y=measure, color=COLORS["auto"], ax=ax)
        sns.lineplot(inferred, units="network", estimator=None, lw=0.6, alpha=0.4, **style)
        sns.lineplot(inferred, errorbar=None, marker="o", label="inferred graph", legend=False, **style)
        for kind, color in ("true", COLORS["truth"]), ("shuffled", COLORS["baseline"]):
            ax.axhline(
                means[means.graph == kind][measure].mean(), color=color, ls="--", label=f"{kind} graph"
            )
        ax.set(
            xlabel="experiments per node", ylabel=NAMES.get(measure, "F1 score of the edges"), ylim=(0, None)
        )
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def by_network(table):
    inferred = wide(table[table.graph == "inferred"], "network", "share")
    references = wide(table, "network", "graph")
    return references[["shuffled"]].join([inferred.rename(columns="{:g} N".format), references[["true"]]])


chapter.figure(
    draw,
    result,
    label="fig-closing-loop",
    caption="The quality of the inferred graph (left), and the error of monitoring through it (right). Thin lines are single networks, and the others means over networks and targets.",
    alt="With more experiments the F1 score rises towards one, and the error falls from that of a shuffled graph towards that of the true one.",
)
chapter.table(
    lambda t: by_network(t).round(2),
    result,
    caption="n-RMSE in percent on the left-out dynamics, by the graph that trained the model and the number of experiments.",
)

# %% [markdown]
# A wrong edge costs more than its share. The decoder learns each node's level from the simulated graph, that level follows the
# node's degree, and the sentinels are chosen where the simulation is most telling. One false edge at a sentinel therefore
# shifts every estimate. The loop also assumes that the dynamics that is driven and the one that is monitored share one
# undirected graph.

# %% tags=["hide-input"]
claim = claims_on(result)


def excess(table, share):
    errors = by_network(table).mean()
    return errors[f"{share:g} N"] / errors["true"]


chapter.claims(
    claim(
        "With N experiments, the error is at most 1.25 times that of knowing the graph",
        "our target: 1.25",
        lambda t: excess(t, 1),
        lambda value: value <= 1.25,
        "{:.2f}",
    ),
    claim(
        "With N/2 experiments, it is at most 1.5 times",
        "our target: 1.5",
        lambda t: excess(t, 0.5),
        lambda value: value <= 1.5,
        "{:.2f}",
    ),
    claim(
        "With 0.3 N experiments, the inferred graph beats a shuffled one",
        "our target: on every network",
        lambda t: tally(by_network(t)["0.3 N"] < by_network(t).shuffled),
        always,
        OF,
    ),
)
