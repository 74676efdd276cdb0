# %% [markdown]
# # How many samples make a mean?
#
# *The subject of note S2 and fig. S1 of {cite:t}`nitzan`.*
#
# The theory speaks of the centre of mass of an invariant density, and an experiment gives the mean of $n$ samples. For a
# variable of standard deviation $\sigma$, whose samples have the autocorrelation $\rho_k$ at lag $k$, that mean errs by
#
# $$ \operatorname{sd}(\bar x) = \frac{\sigma}{\sqrt n}\,\Big[1 + 2\sum_{k=1}^{n-1}\Big(1 - \frac kn\Big)\rho_k\Big]^{1/2}. $$ (eq-sampling-error)
#
# Samples far apart in time are nearly independent, and the bracket is near 1. Close ones repeat each other. So sparse
# sampling, which defeats methods that estimate derivatives, is here the efficient way to spend measurements.
#
# We cut one long undriven run of a Goodwin network into blocks of $n$ samples, and measure how the blocks' means scatter.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas
lengths = None  # Numbers of samples an experiment, separated by commas

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.inference.experiments import curves, sampling_error, simulations

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "Goodwin networks a curve")
counts = figures.pick_counts(chapter, experiments)
lengths = chapter.pick(lengths, quick=[1, 10, 100], paper=[1, 3, 10, 30, 100, 300])
long_run = chapter.pick(None, quick=400, paper=2000)

# %%
errors = []
for interval in (0.5, 5.0):
    setting = {
        "n_experiments": 1,
        "n_samples": long_run,
        "interval": interval,
        "keep_samples": True,
        "variables": ["y"],
    }
    for data in simulations([setting | {"seed": seed} for seed in seeds]):
        errors.append(sampling_error(data.samples.loc[0], [1, 3, 10, 20, 50, 100]).assign(interval=interval))

# %% tags=["hide-input"]
error_result = chapter.record("inference_sampling_error", pd.concat(errors).round(5))


def draw(table):
    figure, ax = figures.panels(1)
    figures.lines(
        ax,
        table,
        x="samples",
        y="error",
        hue="interval",
        xlabel="samples $n$",
        ylabel=r"error of the mean / $\sigma$",
    )
    ax.plot([1, 100], [1, 0.1], "k:", label=r"$1/\sqrt{n}$")
    ax.set(xscale="log", yscale="log")
    ax.legend(title="time between samples")
    return figure


chapter.figure(
    draw,
    error_result,
    label="fig-inference-sampling-error",
    caption="The error of the sample mean of y. An oscillation can beat the dotted line of independent samples, since "
    "samples half a cycle apart cancel." + figures.BAND,
    alt="On logarithmic axes the error falls with the number of samples, near the inverse square root.",
)

# %% [markdown]
# ## The effect on the inference
#
# This error enters {eq}`eq-response` through $\Delta z$. It matters only against the size of the shifts, so fewer samples
# act like weaker drives ({doc}`inference_drives`). The baseline's error is shared by all experiments, which makes the
# baseline the run most worth prolonging.

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
table = curves(l1, {length: {"n_samples": length} for length in lengths}, counts, seeds)

# %% tags=["hide-input"]
result = chapter.record("inference_sampling", table)
chapter.figure(
    figures.learning_curves("samples"),
    result,
    label="fig-inference-sampling",
    caption="Quality by the number of samples in each experiment." + figures.BAND,
    alt="Learning curves that move left as samples are added, and then stop moving.",
)
chapter.table(figures.summary("samples"), result, caption="Mean ± standard deviation over networks.")

# %% [markdown]
# ## The paper's claims


# %% tags=["hide-input"]
def slope(table):
    rows = table[table.interval == 5]
    return np.polyfit(np.log(rows.samples), np.log(rows.error), 1)[0]


chapter.claims(
    Claim(
        "The sample mean approaches the centre of mass: exponent of its error in n (−0.4 or steeper)",
        "converges",
        error_result,
        slope,
        lambda v: v <= -0.4,
        "{:.2f}",
    ),
    Claim(
        "A rough estimate of the mean is enough: AUC from 10 samples and 30 experiments (at least 0.95)",
        "rough estimate",
        result,
        lambda t: figures.mean(t, condition=10, experiments=30),
        lambda v: v >= 0.95,
        "{:.3f}",
    ),
)
chapter.choices(
    {
        "Sampling error": "Measured as the scatter among disjoint blocks of one undriven run, of 2,000 samples in the full run."
    }
)
