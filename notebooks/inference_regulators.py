# %% [markdown]
# # Gene regulators near a fixed point
#
# *The subject of note S6 and fig. S4 of {cite:t}`nitzan`.*
#
# Nothing in {eq}`eq-response` needs an oscillation. Here genes settle to a steady level, and noise keeps them near it:
#
# $$ \dot x_i = -x_i + \sum_j |W_{ij}|\, h_j(x_j) + \xi_i + I_i, \qquad
# h_j(x) = \begin{cases} x^2/(1 + x^2) & \text{if } j \text{ activates,} \\ 1/(1 + x^2) & \text{if } j \text{ represses.} \end{cases} $$ (eq-regulators)
#
# Each of the 50 genes is an activator or a repressor with equal probability. Unlike the Goodwin coupling, this one is
# nonlinear, so the linearisation is now a real approximation.
#
# The paper draws each link with probability 0.01. That leaves half an input a gene, and most genes with none. We run
# that network, and one with four inputs a gene, as in the other chapters. Since the main text gives no equation, we also
# run the sparse network with a basal rate of 0.5 added to every gene.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas


# %% tags=["hide-input"]
from dataclasses import replace

import numpy as np
import pandas as pd

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.dynamics.regulators import REGULATORS, basal_rate
from netlib.inference.experiments import curves, simulations

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "networks of gene regulators a curve")
counts = figures.pick_counts(chapter, experiments)


# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
sparse = {"system": "regulators", "topology": "random", "degree": 0.01 * 49}
expressed = replace(REGULATORS, constants={"basal": lambda wiring: 0.5 + basal_rate(wiring)})
conditions = {
    "four inputs": {"system": "regulators"},
    "p = 0.01": sparse,
    "p = 0.01 and a basal rate": sparse | {"model": expressed},
}
table = curves(l1, conditions, counts, seeds, by_sign=True)

# %% tags=["hide-input"]
result = chapter.record("inference_regulators", table)


def draw(table):
    figure, axes = figures.panels(3, sharey=True)
    for ax, (name, rows) in zip(axes, table.groupby("condition", sort=False), strict=True):
        figures.lines(ax, rows, hue="links", legend="links" if ax is axes[0] else None, title=name)
    return figure


chapter.figure(
    draw,
    result,
    label="fig-inference-regulators",
    caption="Gene regulators, on the denser wiring and on the paper's." + figures.BAND,
    alt="AUC against experiments: near 1 with four inputs, lower and more variable on the very sparse wiring, and higher again with a basal rate.",
)
chapter.table(
    lambda t: figures.summary("wiring: links")(t.assign(condition=t.condition + ": " + t.links)),
    result,
    caption="Mean ± standard deviation over networks.",
)

# %% [markdown]
# ## A sparser network can be harder
#
# Without a basal rate, a gene with no input rests at $x = 0$, where $h'(0) = 0$. Its outgoing links exist, but their entries of the Jacobian
# vanish, so no linear response can show them. We count the links whose true entry is below a tenth of their weight.

# %%
silent = {}
for name, condition in conditions.items():
    runs = simulations([condition | {"seed": seed, "n_experiments": max(counts)} for seed in seeds])
    slopes = np.concatenate([(run.jacobian / run.links).to_numpy()[run.links != 0] for run in runs])
    silent[name] = np.mean(np.abs(slopes) < 0.1)

# %% tags=["hide-input"]
shares = chapter.record("inference_silent_links", pd.DataFrame(silent.items(), columns=["wiring", "share"]))
chapter.say(
    lambda t: (
        "Such silent links make up "
        + ", ".join(f"{row.share:.0%} with {row.wiring}" for row in t.itertuples())
        + "."
    ),
    shares,
)

# %% [markdown]
# ## The paper's claims


# %% tags=["hide-input"]
def auc(table, wiring, count):
    return figures.mean(table, condition=wiring, links="any", experiments=count)


chapter.claims(
    *(
        Claim(
            f"Gene regulators with {wiring} are reconstructed: AUC after 25 experiments (at least 0.95)",
            "robust",
            result,
            lambda t, wiring=wiring: auc(t, wiring, 25),
            lambda v: v >= 0.95,
            "{:.3f}",
        )
        for wiring in conditions
    ),
    Claim(
        "With p = 0.01, the regulators' AUC rises with the experiments: gain from 10 to 30",
        "increases",
        result,
        lambda t: figures.gap(auc(t, "p = 0.01", 30), auc(t, "p = 0.01", 10)),
        lambda v: v > 0,
        "{:+.3f}",
    ),
)
chapter.choices(
    {
        "Regulators' equation": "The main text gives none. Ours has Hill exponent 2, weights uniform on [0.4, 0.6] and a basal rate of 0 or 0.5. The result for p = 0.01 depends on that rate, so we report both.",
        "Regulators' protocol": "Drives uniform on [−0.3, 0.3], noise 0.05 dW, step 0.05, a transient of 20, then 100 samples 2 apart. Levels are not clipped at zero.",
    }
)
