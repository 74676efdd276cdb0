# %% [markdown]
# # A few nodes for the whole network
#
# *Section 2.1 of {cite:t}`masuda`.*
#
# An epidemic, an ecosystem or a set of genes lives on a network of $N$ nodes, and we can afford to watch only a
# handful of them. Can those *sentinels* tell us the state of all the others? And if we learn how under one
# dynamics, does the lesson hold under another, whose equations we may not know? Part I reproduces a paper that
# answers yes to the first question, and "within a class" to the second.
#
# The states are equilibria. As one control parameter $p$, such as an infection rate, takes $M = 51$ values, the
# equilibrium $\mathbf{x}(p) \in \mathbb{R}^N$ moves along a curve. We look for a set $\mathcal S$ of sentinels and
# a *decoder* $F$ such that
#
# $$ \mathbf{x}(p) \approx F\big(\mathbf{x}_{\mathcal S}(p)\big), \qquad |\mathcal S| = n = \lfloor \ln N \rfloor . $$ (eq-sentinel-problem)
#
# That is 4 nodes of 62, or 9 of 11,558. The decoder is learned from snapshots of all nodes. It is told neither the
# wiring, nor the equations, nor $p$.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
network = None  # A network's name or file (quick: karate; paper: dolphin)
dynamics = "SIS"  # The dynamics of the first figure
seed = 0  # Seed of the split and of the per-node constants

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_figures import curves
from bookkit.sentinel_study import OF, claims_on, mostly, tally
from bookkit.style import BLUE, GREY, ORANGE
from netlib.datasets import get_network
from netlib.sentinels.metrics import held_out, nrmse

chapter = Chapter(profile)
network = str(chapter.pick(network, quick="karate", paper="dolphin"))
chapter.ran_on(f"{network}, with {dynamics}")
graph = get_network(network)

# %%
states = nl.sweep(graph, dynamics, seed=seed)  # 51 control values by N nodes
test = held_out(len(states), seed)  # a fifth of them, at random

model = nl.SentinelModel(selector="qr", decoder="ridge").fit(states[~test])
estimate = model.predict(states[model.sentinels_])

# %% tags=["hide-input"]
table = curves(states, model.sentinels_, estimate=estimate)
table = table.assign(held_out=table.control.isin(states.index[test]), nrmse=nrmse(estimate, states, test))
problem = chapter.record("sentinel_problem", table)


def draw_problem(table):
    figure, (sweep, fit) = plt.subplots(1, 2, width_ratios=[3, 2])
    for is_sentinel, color, width, label in (False, GREY, 0.5, "other nodes"), (True, ORANGE, 2, "sentinels"):
        for _, node in table[table.sentinel == is_sentinel].groupby("node"):
            sweep.plot(node.control, node.truth, color=color, linewidth=width, label=label)
            label = None
    sweep.set(xlabel="control parameter p", ylabel="equilibrium state of a node")
    sweep.legend()
    unseen = table[table.held_out & ~table.sentinel]
    fit.plot(unseen.truth, unseen.estimate, ".", color=BLUE, markersize=3)
    fit.axline((table.truth.mean(),) * 2, slope=1, color=GREY, linewidth=0.6)
    fit.set(xlabel="true state", ylabel="estimated state")
    return figure


chapter.figure(
    draw_problem,
    problem,
    label="fig-sentinel-problem",
    caption="Left: the nodes' equilibria along the sweep. Right: the other nodes, estimated from the sentinels at control values that training did not see.",
    alt="A fan of equilibrium curves with the sentinels highlighted, beside a plot of estimated against true states.",
)
chapter.say(
    lambda t: (
        f"From {t[t.sentinel].node.nunique()} sentinels, the held-out error is {t.nrmse.iloc[0]:.2f} % of the range of the states."
    ),
    problem,
)

# %% [markdown]
# ## Why it can work
#
# The curves of {numref}`fig-sentinel-problem` are not independent: nodes of similar degree in similar
# neighbourhoods rise together. So the $M \times N$ table of states is close to a matrix of low rank. Its singular
# values $\sigma_1 \ge \sigma_2 \ge \dots$ say how close. No linear decoder of $n$ readings can fit the table with
# a root-mean-square error below
#
# $$ \varepsilon_n = \Big( \frac{1}{MN} \sum_{j > n} \sigma_j^2 \Big)^{1/2} . $$ (eq-rank-floor)

# %%
floors = {}
for name, sweep in nl.library(graph, seed=seed).items():
    singular = np.linalg.svd((sweep - sweep.min(axis=None)) / np.ptp(sweep.to_numpy()), compute_uv=False)
    floors[name] = 100 * np.sqrt(np.sum(singular[len(model.sentinels_) :] ** 2) / sweep.size)

# %% tags=["hide-input"]
floor = chapter.record("rank_floor", pd.DataFrame(floors.items(), columns=["dynamics", "floor"]))


def draw_floor(table):
    figure, ax = plt.subplots(figsize=(7.5, 2.6))
    ax.bar_label(ax.bar(table.dynamics, table.floor, color=BLUE), fmt="%.2f", fontsize=8)
    ax.set(ylabel="error floor (% of the range)")
    ax.tick_params("x", rotation=45)
    return figure


chapter.figure(
    draw_floor,
    floor,
    label="fig-rank-floor",
    caption="The least error that a linear decoder of this many readings can have. A sweep in which nodes tip one group at a time needs a new direction for each jump.",
    alt="Bars of the error floor for each of the sixteen dynamics.",
)

# %% [markdown]
# ## The plan of Part I
#
# The paper crosses three choices. Sentinels are picked by low mutual correlation (MinCorr), by a pivoted QR
# factorisation, or at random. The decoder is a small neural network (NN) or a ridge regression. And the dynamics
# that trains the decoder, the *source*, need not be the one on which it is used, the *target*.
#
# Two numbers judge each outcome. The *n-RMSE* is the root-mean-square error in percent of the target's range.
# The *baseline ratio* $r$ divides it by the error of giving every node the mean of the sentinels, so $r < 1$
# means that the decoder has learned something about how nodes differ. {doc}`sentinel_methods` defines them all,
# and {doc}`source_target_example` follows one transfer node by node.

# %% tags=["hide-input"]
chapter.claims(
    claims_on(problem)(
        "⌊ln N⌋ sentinels reconstruct unseen equilibria of one dynamics (our bar: under 2 %)",
        "accurate",
        lambda t: t.nrmse.iloc[0],
        lambda error: error < 2,
        "{:.2f} %",
    ),
    claims_on(floor)(
        "Equilibria are low-dimensional: ⌊ln N⌋ directions hold most sweeps (our bar: to within 1 %)",
        "low-dimensional",
        lambda t: tally(t.floor < 1),
        mostly,
        OF,
    ),
)
