# %% [markdown]
# # Wiring from half the experiments
#
# The estimator of {cite:t}`nitzan` solves each row of the Jacobian alone, fits the data exactly, and returns one
# solution. Each of the three wastes something. The rows of one network resemble each other, the responses are noisy,
# and with few experiments many sparse rows fit equally well. How many experiments does it take if we waste none of that?
#
# ## The model
#
# Row $i$ is the paper's linear equation, with an error term and a prior on its entries:
#
# $$ -I_i^{(m)} = g_i\big(\Delta z_i^{(m)}\big) + \sum_{j \ne i} J_{ij}\, \Delta z_j^{(m)} + \varepsilon_i^{(m)} , \qquad
#    J_{ij} \sim \begin{cases} 0 & \text{no edge} \\ \mathcal N(\pm\mu, \sigma^2) & \text{an edge.} \end{cases} $$ (eq-spike-and-slab)
#
# Here $\Delta z^{(m)}$ is the shift of the means in experiment $m$, and $I^{(m)}$ its drives. The term $g_i$ is the unit's
# own dynamics: always present, and allowed to bend. The rows share, and learn from one another,
#
# - the size $\mu$ and spread $\sigma$ of a weight, for each variable of a unit;
# - the noise, the number of inputs, and the shape of $g_i$, from which single rows may depart;
# - which sources are hubs, whether a source keeps one sign, and whether edges come in pairs.
#
# The weights integrate out in closed form. A Gibbs sampler then walks over each row's set of inputs, and the score of
# an edge is the share of the posterior that contains it. There is nothing to tune.
#
# When all units are recorded at the same moments, their fluctuations tell more. `fit_samples` tests whether they
# are, and then lets the partial correlations tilt the prior odds by as much as they have proved to be worth.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 1; paper: 6)
seed = 1000  # Seed of the first network; the method was designed on lower seeds

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from bookkit.style import COLORS, GREEN, PURPLE, SKY, WIDTH
from netlib.inference import baselines, comparisons
from netlib.inference.experiments import curves, needed

chapter = Chapter(profile)
full = profile == "paper"
n_networks = chapter.pick(n_networks, quick=1, paper=6)
seeds = range(seed, seed + n_networks)
chapter.ran_on(f"{n_networks} of each kind of network, " + ("at full size" if full else "with 24 units"))

few, many = [10, 13, 16, 20, 25, 31, 39], [10, 15, 25, 40, 50, 63]
goodwin = {"keep_samples": True}
# Each benchmark's setting, then its numbers of experiments in the paper profile and in the quick one.
benchmarks = {
    "Goodwin": (goodwin, [6, 8, 10, 11, 12, 15, 20, 22, 25, 30, 39], [7, 12, 23]),
    "linear": ({"system": "linear"}, [15, 18, 20, 22, 25, 28, 31, 34, 38], [10, 20]),
    "uneven in-degrees": ({"topology": "random"}, few, [15]),
    "hubs": ({"topology": "scale_free"}, few, []),
    "Rössler": ({"system": "rossler"}, few, []),
    "gene regulators": ({"system": "regulators"}, few, []),
    "clock": ({"system": "clock"}, [8, 12, 20, 30, 39], []),
    "y alone": ({"variables": ["y"]}, many, [15, 23]),
    "linear, 10 % noise": (
        {"system": "linear", "n_nodes": 40, "degree": 4, "noise": 0.1},
        [15, 25, 35, 40, 45, 80, 200],
        [24, 60],
    ),
}
plan = {
    name: (setting, counts) if full else (setting | {"n_nodes": 24, "degree": 3}, small)
    for name, (setting, counts, small) in benchmarks.items()
    if full or small
}

# %% [markdown]
# ## On the paper's benchmark
#
# The rivals are the paper's estimator and the two strongest simple methods that we know: the same L1 problem with no
# penalty on a unit's own variables, and the partial correlation of samples centred on each experiment's mean. The
# linear test has 100 nodes with six inputs each, of either sign, and 2 % noise on the responses.

# %%
from_means = {
    "default": nl.NetworkInference(),
    "L1": nl.NetworkInference(method="l1"),
    "L1, own variables free": baselines.own_variables_free,
}
from_samples = {
    "default, raw samples": comparisons.from_samples,
    "partial correlation": baselines.partial_correlation,
}

tables = [curves(from_means, {name: setting}, counts, seeds) for name, (setting, counts) in plan.items()]
setting, counts = plan["Goodwin"]
tables.append(curves(from_samples, {"Goodwin": setting}, [3, 4, 6, 8, 12, 20, 39] if full else [4, 7], seeds))

# %% tags=["hide-input"]
result = chapter.record("beyond_inference", pd.concat(tables, ignore_index=True).assign(full_size=full))
palette = dict(
    zip([*from_means, *from_samples], [COLORS["auto"], COLORS["l1"], SKY, PURPLE, GREEN], strict=True)
)


def panels(*names):
    def draw(table):
        shown = [name for name in names if name in set(table.condition)]
        columns = 2 if len(shown) == 4 else min(len(shown), 3)
        rows = -(-len(shown) // columns)
        figure, axes = plt.subplots(
            rows, columns, figsize=(WIDTH, 0.7 + 2.4 * rows), sharey=True, squeeze=False
        )
        keys = {}
        for ax, name in zip(axes.flat, shown, strict=False):
            part = table[table.condition == name]
            sns.lineplot(
                part,
                x="experiments",
                y="auc",
                hue="method",
                palette=palette,
                errorbar="sd",
                marker="o",
                markersize=3.5,
                ax=ax,
            )
            keys |= dict(zip(*ax.get_legend_handles_labels()[::-1], strict=True))
            ax.get_legend().remove()
            ax.axhline(0.95, color=COLORS["baseline"], linewidth=0.7, linestyle=":")
            ax.set(title=name, xlabel="experiments $M$", ylabel="AUC", ylim=(0.43, 1.02))
        for ax in axes.flat[len(shown) :]:
            ax.remove()
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=3)
        return figure

    return draw


def experiments_needed(table):
    """Where the mean curve first reaches AUC 0.95."""
    means = table.groupby(["condition", "method", "experiments"], sort=False).auc.mean().reset_index()
    counts = needed(means.assign(seed=0, links="any"))
    return counts.pivot_table("needed", "condition", "method", dropna=False, sort=False)


chapter.figure(
    panels("Goodwin", "linear"),
    result,
    label="fig-beyond-goodwin",
    caption="AUC against the number of experiments. The dotted line marks 0.95." + figures.BAND,
    alt="Learning curves in which the default method rises to one well before the L1 estimator does.",
)

# %% [markdown]
# The default's curve in {numref}`fig-beyond-goodwin` is steep, because the rows help each other: once a few are
# solved, they fix the size of a weight and the noise, and the rest follow. Partial correlation starts well, but it
# cannot tell an edge's direction and needs simultaneous samples.
#
# ## On other systems
#
# The same estimator, with no change, on Goodwin units with Erdős–Rényi and scale-free wiring, and on the paper's
# other three systems.

# %% tags=["hide-input"]
chapter.figure(
    panels("uneven in-degrees", "hubs", "Rössler", "gene regulators", "clock"),
    result,
    label="fig-beyond-systems",
    caption="The same comparison on other wirings and other units." + figures.BAND,
    alt="Panels of learning curves, one for each system, for the default and the two L1 estimators.",
)
chapter.table(
    lambda t: (
        experiments_needed(t)
        .map(lambda count: "–" if pd.isna(count) else f"{count:.1f}")
        .rename_axis(index=None, columns=None)
    ),
    result,
    caption="Experiments at which the mean AUC first reaches 0.95. A dash marks a method that was not run or does not reach it.",
)

# %% [markdown]
# The clock gains least. Its ten rows are ten different chemical equations, so they have little to teach each other,
# and the mean of a strong oscillation does not obey the linear equation well.
#
# ## More data should never hurt
#
# An exact fit must explain the noise too, and near $M = N$ it does so with huge false weights. The error term in
# {eq}`eq-spike-and-slab` removes that collapse. With only the variable $y$ observed, the unit's own nonlinearity
# acts as further noise on L1, whereas $g_i$ absorbs it.

# %% tags=["hide-input"]
chapter.figure(
    panels("y alone", "linear, 10 % noise"),
    result,
    label="fig-beyond-collapse",
    caption="Left: Goodwin units of which only y is observed, under drives of both signs. Right: a noisy linear network with four inputs a node (three in the quick profile)."
    + figures.BAND,
    alt="The L1 curves dip where the experiments equal the nodes in number, and the default's curve does not.",
)


def claim(text, target, measure, holds, fmt="{:.3f}"):
    return Claim(text, target, result, lambda t: measure(t) if t.full_size.all() else None, holds, fmt)


def auc(condition, count, least, method="default"):
    return claim(
        f"{method.capitalize()}, {condition}: AUC with {count} experiments",
        f"at least {least}",
        lambda t: figures.mean(t, condition=condition, method=method, experiments=count),
        lambda value: value >= least,
    )


def saving(condition, most):
    def share(table):
        counts = experiments_needed(table).loc[condition]
        return counts["default"] / counts.fillna(table[table.condition == condition].experiments.max())["L1"]

    text = (
        f"Default, {condition}: experiments for AUC 0.95, as a share of L1's (or of the most that were run)"
    )
    return claim(text, f"at most {most}", share, lambda value: value <= most, "{:.2f}")


def largest_drop(table):
    means = table[table.method == "default"].groupby(["condition", "experiments"]).auc.mean()
    return (means.groupby("condition").cummax() - means).max()


chapter.claims(
    auc("Goodwin", 12, 0.95),
    auc("Goodwin", 6, 0.95, "default, raw samples"),
    saving("linear", 0.7),
    *(saving(name, 0.8) for name in ("uneven in-degrees", "hubs", "Rössler", "gene regulators")),
    claim(
        "Default, clock: mean AUC minus L1's",
        "at least 0",
        lambda t: (
            figures.mean(t, condition="clock", method="default")
            - figures.mean(t, condition="clock", method="L1")
        ),
        lambda value: value >= 0,
        "{:+.3f}",
    ),
    auc("y alone", 25, 0.95),
    auc("linear, 10 % noise", 40, 0.95),
    claim(
        "Default: largest fall of the mean AUC as experiments are added",
        "at most 0.02",
        largest_drop,
        lambda value: value <= 0.02,
    ),
)
chapter.choices(
    {
        "Design and test networks": "The default was designed on networks of these same protocols with seeds below 1000. This chapter's networks played no part in the design.",
    }
)
