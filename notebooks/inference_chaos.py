# %% [markdown]
# # Chaotic oscillators
#
# *The subject of note S7 and fig. S5 of {cite:t}`nitzan`.*
#
# In a chaotic system no trajectory can be repeated, but its averages can. We couple 50 Rössler oscillators through $x$:
#
# $$ \begin{aligned} \dot x_i &= -y_i - z_i + \sum_j W_{ij}\,(x_j - x_i) + \xi_i + I_i, \\
# \dot y_i &= x_i + 0.2\,y_i, \qquad \dot z_i = 0.2 + z_i\,(x_i - 5.7). \end{aligned} $$ (eq-rossler)
#
# Coupling can tame chaos, so we first check that it has not. Two copies of each network start $10^{-10}$ apart, with no
# noise and no drive. If their distance grows as $e^{\lambda t}$ with $\lambda > 0$, the motion is chaotic.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas


# %% tags=["hide-input"]
import networkx as nx
import numpy as np
import pandas as pd

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.dynamics.rossler import ROSSLER
from netlib.inference.experiments import curves, simulations

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "networks of Rössler oscillators")
counts = figures.pick_counts(chapter, experiments)


# %%
times, options, distances = np.arange(0, 200, 0.05), {"dt": 0.01, "weight": "weight", "scheme": "heun"}, []
for data in simulations(
    [{"system": "rossler", "seed": seed, "n_experiments": max(counts)} for seed in seeds]
):
    graph = nx.from_pandas_adjacency(data.links.T, nx.DiGraph)
    start = np.random.default_rng(seed).uniform(size=(len(graph), 3))
    settled = nl.sample(graph, ROSSLER, [100], initial=start, **options)[0, 0]
    first, second = nl.sample(graph, ROSSLER, times, initial=[settled, settled + 1e-10], **options)
    distances.append(
        pd.DataFrame({"time": times, "distance": np.linalg.norm(first - second, axis=(1, 2))})[::200]
    )

# %% tags=["hide-input"]
twins = chapter.record("inference_chaos_twins", pd.concat(distances))


def draw(table):
    figure, (left, right) = figures.panels(2)
    left.plot(first[:, 0, 0], first[:, 0, 1], linewidth=0.5)
    left.set(xlabel="$x$ of unit 0", ylabel="$y$ of unit 0")
    figures.lines(
        right,
        table.assign(digits=np.log10(table.distance)),
        x="time",
        y="digits",
        ylabel=r"$\log_{10}$ distance of the copies",
    )
    return figure


chapter.figure(
    draw,
    twins,
    label="fig-inference-attractor",
    caption="One unit's path in a coupled network, and the distance between two nearly equal starts."
    + figures.BAND,
    alt="A spiral band of trajectories, and a distance that grows along a straight line on a logarithmic scale.",
)

# %% [markdown]
# ## Inference
#
# The states swing widely compared with the shifts of their means, so each experiment takes 1,000 samples.

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
table = curves(l1, {"Rössler": {"system": "rossler"}}, counts, seeds)

# %% tags=["hide-input"]
result = chapter.record("inference_chaos", table)


def draw_quality(table):
    figure, (left, right) = figures.panels(2)
    figures.lines(left, table)
    figures.lines(right, table, y="aupr", ylim=(0, 1.03))
    return figure


chapter.figure(
    draw_quality,
    result,
    label="fig-inference-chaos",
    caption="Reconstruction of chaotic networks." + figures.BAND,
    alt="AUC and AUPR rise to nearly 1 by 30 experiments.",
)
chapter.table(figures.summary("system"), result, caption="Mean ± standard deviation over networks.")

# %% [markdown]
# As in the Goodwin networks, the driven equation is linear, so chaos enters only as sampling error. And again two columns are
# collinear, $\langle y_j\rangle = -5\,\langle x_j\rangle$, so the link is found on $y_j$ with its sign reversed. The ranking
# by size is unharmed, but the signs of this system should not be read. In a run that goes past 50 experiments the quality
# falls again; see {doc}`inference_limits`.
#
# ## The paper's claims

# %% tags=["hide-input"]
chapter.claims(
    Claim(
        "The coupled Rössler networks are chaotic: growth rate of a small difference (above 0.02)",
        "chaotic",
        twins,
        lambda t: np.polyfit(t.time, np.log(t.distance), 1)[0],
        lambda v: v > 0.02,
        "{:.3f}",
    ),
    Claim(
        "Chaotic networks are reconstructed: AUC after 25 experiments (at least 0.95)",
        "robust",
        result,
        lambda t: figures.mean(t, experiments=25),
        lambda v: v >= 0.95,
        "{:.3f}",
    ),
)
chapter.choices(
    {
        "Rössler protocol": "The main text gives no values. We use a = b = 0.2 and c = 5.7, four inputs of weight 0.25 to 0.5, drives uniform on [−1, 1] and noise 0.1 dW on x, Heun steps of 0.02, a transient of 50, then 1,000 samples 0.5 apart."
    }
)
