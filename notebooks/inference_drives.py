# %% [markdown]
# # How hard to drive
#
# *The subject of note S12 and fig. S10 of {cite:t}`nitzan`.*
#
# A drive must be strong enough to show above the sampling error, and weak enough for a linear response. For drives of size
# $I$, the relative error of {eq}`eq-response` has a term for each:
#
# $$ \varepsilon \approx \frac{a}{I\sqrt{T}} + b\,I, $$ (eq-drive-window)
#
# where $a$ grows with the noise, $T$ is the length of the recording, and $b$ measures the curvature in {eq}`eq-expansion`.
# The paper says that the window between them is wide, so that no fine-tuning is needed. We multiply our usual drives by a
# common factor, for the Goodwin networks, where $b = 0$, and for the gene regulators, where it is not. Since the simulation
# knows the true Jacobian, we can also measure $\varepsilon$ itself.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas
factors = None  # Multiples of the usual drives, separated by commas

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from bookkit.style import WIDTH
from netlib.inference.experiments import curves, linear_misfit, simulations

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "networks of each system")
counts = chapter.pick(experiments, quick=[25, 31], paper=[25, 39])
factors = chapter.pick(factors, quick=[0.03, 1.0, 10.0], paper=[0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0])

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
tables = []
for system in ("goodwin", "regulators"):
    conditions = {factor: {"system": system, "drive_size": factor} for factor in factors}
    tables.append(curves(l1, conditions, counts, seeds).assign(system=system))

# %% tags=["hide-input"]
table = pd.concat(tables, ignore_index=True)
settings = [
    {"system": row.system, "drive_size": row.condition, "seed": row.seed, "n_experiments": max(counts)}
    for row in table.itertuples()
]
result = chapter.record(
    "inference_drives", table.assign(misfit=[round(linear_misfit(data), 4) for data in simulations(settings)])
)
TITLES = {"goodwin": "Goodwin oscillators", "regulators": "Gene regulators"}


def draw(table):
    figure, axes = plt.subplots(2, 2, figsize=(WIDTH, 4.8), sharex=True, sharey="row")
    for (top, bottom), (system, title) in zip(axes.T, TITLES.items(), strict=True):
        rows = table[table.system == system]
        figures.lines(
            top,
            rows,
            x="condition",
            hue="experiments",
            legend="experiments" if system == "goodwin" else None,
            title=title,
        )
        figures.lines(
            bottom,
            rows[rows.experiments == rows.experiments.max()],
            x="condition",
            y="misfit",
            xlabel="drives / usual drives",
            ylabel=r"relative misfit $\varepsilon$",
        )
    bottom.set(xscale="log", yscale="log")
    return figure


def window(system):
    """The ratio of the strongest to the weakest drives that work, with the most experiments."""

    def measure(table):
        means = (
            table[(table.system == system) & (table.experiments == table.experiments.max())]
            .groupby("condition")
            .auc.mean()
        )
        good = means.index[means >= 0.95]
        return good.max() / good.min() if len(good) else 0.0

    return measure


def weakest(table):
    means = (
        table[(table.system == "goodwin") & (table.experiments == table.experiments.max())]
        .groupby("condition")
        .auc.mean()
    )
    if not (means >= 0.95).any():
        return "No drive size that was tried reaches an AUC of 0.95 on the Goodwin networks."
    return (
        f"With {table.experiments.max()} experiments, the weakest Goodwin drives tried that reach an AUC of 0.95 have a "
        f"standard deviation of {2 * means.index[means >= 0.95].min():g}. The noise level is 0.5, and a gene's highest rate of production is 1."
    )


chapter.figure(
    draw,
    result,
    label="fig-inference-drives",
    caption="Quality, and the misfit of the true Jacobian, against the size of the drives. The usual drives have a "
    "standard deviation of 2 for the oscillators, and lie within ±0.3 for the regulators." + figures.BAND,
    alt="For oscillators the AUC rises with drive size and stays high. For regulators it rises and falls, as the misfit falls and rises.",
)
chapter.say(weakest, result)

# %% [markdown]
# So the drives that work at this noise level and recording length are not small in the sense of perturbation theory. The
# first term of {eq}`eq-drive-window` gives the price of gentler ones: a tenth of the drive takes a hundred times the recording.
#
# ## The paper's claims

# %% tags=["hide-input"]
chapter.claims(
    Claim(
        "Quality rises as the drives overcome the noise: gain in AUC from 0.03 of the usual Goodwin drives to all of them",
        "increases",
        result,
        lambda t: figures.gap(
            *(figures.mean(t, system="goodwin", condition=factor, experiments=25) for factor in (1.0, 0.03))
        ),
        lambda v: v > 0,
        "{:+.3f}",
    ),
    *(
        Claim(
            f"{title} need no fine-tuning: range of the drives tried that reach AUC 0.95 (at least 10-fold)",
            "no fine-tuning",
            result,
            window(system),
            lambda v: round(v, 6) >= 10,
            "{:.0f}-fold",
        )
        for system, title in TITLES.items()
    ),
)
chapter.choices(
    {
        "Drive sizes": "From 0.01 to 30 times each system's usual drives in the full run, with the same patterns, noise and samples."
    }
)
