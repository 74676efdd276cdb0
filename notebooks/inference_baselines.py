# %% [markdown]
# # Against correlation, information and transfer entropy
#
# *The subject of note S8 and figs. S6 and S7 of {cite:t}`nitzan`.*
#
# The paper reports that its method outperforms four standard measures of dependence. Such a comparison is only as good as
# the effort spent on the rivals, so we give each its best chance.
#
# Correlation and mutual information rank a pair by how its states vary together. Partial correlation removes what the other
# variables explain, using the inverse $\Omega$ of the covariance matrix. Transfer entropy asks what the source's present adds
# to a forecast of the target, and is the only one of the four with a direction:
#
# $$ \rho_{ij\cdot} = -\frac{\Omega_{ij}}{\sqrt{\Omega_{ii}\Omega_{jj}}}, \qquad
# T_{j\to i} = H\big(x_i^{t+1} \mid x_i^t\big) - H\big(x_i^{t+1} \mid x_i^t, x_j^t\big). $$ (eq-baselines)
#
# All of them get every sample of every experiment, in several variants:
#
# - pooled as they are, or *centred* on each experiment's mean, which leaves only the fluctuations;
# - on all three variables, or on the coupled one alone;
# - transfer entropy from histograms of pairs, or in its Gaussian form given the past of all units.
#
# We then report each measure's **best** variant, chosen with the true network in hand. That favours the rivals. There are
# three kinds of recording: the usual one, one with four times the samples at twenty times the rate, and the usual one with
# each variable's samples shuffled, as when units are measured at different times.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 1; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas


# %% tags=["hide-input"]
from functools import partial

import matplotlib.pyplot as plt
import pandas as pd

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from bookkit.style import WIDTH
from netlib.inference import baselines
from netlib.inference.experiments import curves

chapter = Chapter(profile)
n_networks = chapter.pick(n_networks, quick=1, paper=10)
seeds = figures.ensemble(chapter, n_networks, seed, "Goodwin network" + "s" * (n_networks > 1))
counts = chapter.pick(experiments, quick=[10, 25], paper=[5, 10, 15, 20, 25, 31])

# %%
measures = {
    "correlation": baselines.correlation,
    "partial correlation": baselines.partial_correlation,
    "mutual information": baselines.mutual_information,
    "transfer entropy, pairwise": baselines.transfer_entropy,
    "transfer entropy, conditional": baselines.conditional_transfer_entropy,
}
methods = {}
for name, measure in measures.items():
    methods |= {f"{name}, pooled": partial(measure, centred=False), f"{name}, centred": measure}
fast = {"interval": 0.25, "n_samples": 400}
conditions = {
    "usual, all variables": {},
    "usual, y alone": {"variables": ["y"]},
    "fast, y alone": fast | {"variables": ["y"]},
    "shuffled, y alone": {"variables": ["y"], "shuffled": True},
}
table = curves(
    methods, {name: setting | {"keep_samples": True} for name, setting in conditions.items()}, counts, seeds
)
recordings = {"usual": {}, "fast": fast, "shuffled": {"shuffled": True}}
settings = {name: setting | {"keep_samples": True} for name, setting in recordings.items()}
reference = curves({"L1": nl.NetworkInference(method="l1")}, settings, counts, seeds)

# %% tags=["hide-input"]
result = chapter.record(
    "inference_baselines", pd.concat([reference, table], ignore_index=True).drop(columns="links")
)


def winners(table, area="auc"):
    """For each recording, measure and number of experiments, the rows of the variant with the best mean."""
    table = table.assign(
        recording=table.condition.str.split(",").str[0], measure=table.method.str.split(",").str[0]
    )
    means = table.groupby(["condition", "method", "experiments"])[area].transform("mean")
    return table[means == means.groupby([table.recording, table.measure, table.experiments]).transform("max")]


def draw(table):
    figure, axes = plt.subplots(2, 3, figsize=(WIDTH, 5), sharex=True, sharey="row")
    for row, area in zip(axes, ("auc", "aupr"), strict=True):
        rows = winners(table, area)
        for ax, recording in zip(row, recordings, strict=True):
            figures.lines(ax, rows[rows.recording == recording], y=area, hue="measure")
            ax.get_legend().remove()
            ax.set_title(f"{recording} recording" if area == "auc" else "")
    figure.legend(
        *axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=5, columnspacing=1
    )
    return figure


def variants(table):
    rows = table[(table.experiments == 25) & (table.method != "L1")]
    return (
        rows.pivot_table("auc", "method", "condition", sort=False)
        .rename_axis(columns=None)
        .map("{:.3f}".format)
    )


chapter.figure(
    draw,
    result,
    label="fig-inference-baselines",
    caption="The L1 estimator against the best variant of each measure." + figures.BAND,
    alt="Six panels of AUC and AUPR against experiments. The measures of dependence lead with few experiments, and fail on shuffled samples.",
)
chapter.table(variants, result, caption="The mean AUC of every variant after 25 experiments.")

# %% [markdown]
# The rivals need no drives, so they lead while the experiments are too few for a sparse solution.
# Centring matters. Pooled samples mostly reflect the drives, whereas the fluctuations about each mean are shaped by the
# links. The symmetric measures cannot tell $j \to i$ from $i \to j$, so on these directed networks about half of their best
# guesses are wrong; the AUC hardly notices, and the AUPR does. All the rivals live on simultaneous samples, and transfer
# entropy on fast ones too. The shifts of the means need neither, and that is the method's real advantage.
#
# ## The paper's claims


# %% tags=["hide-input"]
def lead(recording, measure=None, area="auc"):
    def value(table):
        rows = winners(table, area)
        means = rows[(rows.recording == recording) & (rows.experiments == 25)].groupby("measure")[area].mean()
        return means["L1"] - (means[measure] if measure else means.drop("L1").max()) if len(means) else None

    return value


def outperforms(text, value):
    return Claim(
        f"{text} after 25 experiments (above 0.01)",
        "outperforms",
        result,
        value,
        lambda v: v > 0.01,
        "{:+.3f}",
    )


chapter.claims(
    *(
        outperforms(f"L1 beats the best {measure} on the same samples: lead in AUC", lead("usual", measure))
        for measure in ("correlation", "partial correlation", "mutual information", "transfer entropy")
    ),
    outperforms("L1 beats all four on the same samples: lead in AUPR", lead("usual", area="aupr")),
    outperforms(
        "L1 beats transfer entropy on fast recordings: lead in AUC", lead("fast", "transfer entropy")
    ),
    outperforms("L1 beats all four when units are recorded apart: lead in AUC", lead("shuffled")),
)
chapter.choices(
    {
        "Baselines": "The main text does not say how they were computed. Histograms have four equally filled bins, transfer entropy looks one sample back, and a pair of units takes the highest score among its variables.",
        "Fast recording": "400 samples, 0.25 apart. It spans a fifth of the usual time, which makes the means less exact.",
    }
)
