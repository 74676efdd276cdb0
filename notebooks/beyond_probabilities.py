# %% [markdown]
# # How sure is an edge?
#
# A ranking leaves the last question open: where does the list end? The default's scores are posterior probabilities
# $p_{ij}$ under {eq}`eq-spike-and-slab`. If they are honest, then of all pairs that score 0.7, seven in ten are edges, and
# the expected share of false edges among the first $k$ is
#
# $$ \mathrm{FDR}(k) = \frac1k \sum_{r=1}^{k} \big(1 - p_{(r)}\big) . $$ (eq-expected-fdr)
#
# `edges(fdr=0.1)` returns the longest list for which this is at most 0.1. It never pads the list with pairs that are
# likelier to be no edge, so a list of sure edges has fewer false ones than were allowed.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks of each system (quick: 1; paper: 8)
seed = 1000  # Seed of the first network; the method was designed on lower seeds

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
import seaborn as sns

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from bookkit.style import COLORS
from netlib.inference.comparisons import reliability
from netlib.inference.experiments import simulations
from netlib.tasks import run

chapter = Chapter(profile)
full = profile == "paper"
n_networks = chapter.pick(n_networks, quick=1, paper=8)
chapter.ran_on(f"{n_networks} of each kind of network, " + ("at full size" if full else "with 24 units"))

# %% [markdown]
# ## One network
#
# A linear network of 24 nodes with three inputs each, from 12 experiments:

# %%
(data,) = simulations([{"system": "linear", "n_nodes": 24, "degree": 3, "n_experiments": 12, "seed": seed}])
network = nl.NetworkInference().fit(data.responses, data.drives)
edges = network.edges(fdr=0.1)

# %% tags=["hide-input"]
false = sum(data.links.loc[edge.target, edge.source] == 0 for edge in edges.itertuples())
chapter.say(
    f"The list has {len(edges)} edges. The probabilities expect {(1 - edges.score).sum():.1f} of them to be false, and {false} are."
)

# %% [markdown]
# ## Many networks
#
# With plenty of experiments every probability is near 0 or 1, and there is nothing to check. So we test where the
# method is unsure, with just too few experiments, and once with enough.

# %%
systems = all_systems = {
    "Goodwin, M = 10": {"n_experiments": 10},
    "Goodwin, M = 15": {"n_experiments": 15},
    "linear, M = 19": {"system": "linear", "n_experiments": 19},
    "gene regulators, M = 12": {"system": "regulators", "n_experiments": 12},
    "Rössler, M = 15": {"system": "rossler", "n_experiments": 15},
    "clock, M = 20": {"system": "clock", "n_experiments": 20},
}
if not full:
    small = {"n_nodes": 24, "degree": 3}
    systems = {
        "Goodwin, M = 7": small | {"n_experiments": 7},
        "linear, M = 10": small | {"system": "linear", "n_experiments": 10},
    }
cases = [(name, seed + number) for name in systems for number in range(n_networks)]
simulated = simulations([systems[name] | {"seed": number} for name, number in cases])
counts = run(reliability, [{"data": data} for data in simulated], "Inferring")

# %% tags=["hide-input"]
groups = pd.concat(counts, keys=cases, names=["system", "seed", None]).reset_index(["system", "seed"])
result = chapter.record("beyond_probabilities", groups.round(3).assign(full_size=full))


def shares(table, by):
    sums = table.groupby(["system", by], sort=False)[["pairs", "expected", "true"]].sum()
    sums = sums[sums.pairs >= 10]
    return sums.assign(
        stated=sums.expected / sums.pairs, found=sums.true / sums.pairs, false=1 - sums.true / sums.pairs
    ).reset_index()


def draw(table):
    figure, (left, right) = figures.panels(2, 3.7)
    style = {"hue": "system", "hue_order": table.system.unique(), "marker": "o", "markersize": 4}
    sns.lineplot(shares(table, "bin"), x="stated", y="found", ax=left, **style)
    sns.lineplot(shares(table, "cut"), x="cut", y="false", ax=right, legend=False, **style)
    for ax in left, right:
        ax.axline((0, 0), slope=1, color=COLORS["baseline"], linewidth=0.8, linestyle=":")
    left.set(xlabel="stated probability", ylabel="share that are edges")
    right.set(xlabel="chosen false discovery rate", ylabel="share of listed edges that are false")
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    left.get_legend().remove()
    return figure


def at_ten_percent(table):
    return shares(table, "cut").query("cut == 0.1").set_index("system")


chapter.figure(
    draw,
    result,
    label="fig-edge-calibration",
    caption="Left: pairs binned by their probability, pooled over networks. Right: the lists that edges(fdr) returns. Honest probabilities follow the dotted line on the left, and stay on or below it on the right. Points need ten pairs.",
    alt="Two calibration plots with one line for each system and a dotted diagonal.",
)
chapter.say(
    lambda t: (
        "With a chosen rate of 10 %, the false edges make up "
        + "; ".join(f"{row.false:.0%} ({name})" for name, row in at_ten_percent(t).iterrows())
        + "."
    ),
    result,
)

# %% [markdown]
# The probabilities are as good as the model. They run too high where the linear equation misses in ways that look
# like edges, as in the clock and in Rössler units with too few experiments. They also leave out the doubt about
# the shared prior itself, which matters most when hardly any row is solved. A short list of middling probabilities
# is a sign to run more experiments.
#
# ## Units do not matter
#
# The L1 norm adds up coefficients, so a node that is measured in other units changes its solution. The default
# divides every column by its own size first. Here each node gets a random unit between 0.001 and 1,000.

# %%
units = 10 ** np.random.default_rng(seed).uniform(-3, 3, data.responses.shape[1])
rescaled = nl.NetworkInference().fit(data.responses * units, data.drives)
change = (rescaled.scores_ - network.scores_).abs().max(axis=None)

# %% tags=["hide-input"]
invariance = chapter.record("beyond_units", pd.DataFrame({"change": [change]}))


def false_share(system):
    return Claim(
        f"False edges in the list for a rate of 10 %: {system}",
        "at most 15 %",
        result,
        lambda t: at_ten_percent(t).false.get(system),
        lambda share: share <= 0.15,
        "{:.0%}",
    )


def calibration_error(table):
    sums = table.groupby("bin")[["pairs", "expected", "true"]].sum()
    return ((sums.expected - sums.true).abs() / sums.pairs).max() if table.full_size.all() else None


chapter.claims(
    Claim(
        "Largest gap between stated and true probability in any bin, all systems pooled",
        "at most 0.15",
        result,
        calibration_error,
        lambda gap: gap <= 0.15,
        "{:.2f}",
    ),
    *map(false_share, all_systems),
    Claim(
        "Largest change of a probability when the nodes' units change",
        "0",
        invariance,
        lambda t: t.change.max(),
        lambda change: change < 1e-9,
        "{:.1g}",
    ),
)
