# %% [markdown]
# # Hidden units
#
# *The subject of note S10 and fig. S9 of {cite:t}`nitzan`.*
#
# Some units are never measured. Split the sum in {eq}`eq-response` into the observed units $O$ and the hidden ones $H$:
#
# $$ -I_i = \sum_{j \in O} J_{ij}\,\Delta z_j + \sum_{h \in H} J_{ih}\,\Delta z_h. $$ (eq-hidden-units)
#
# A unit with no hidden input loses nothing. For the others, the second sum is an error that the solver must explain with
# observed units, and it will often choose the hidden unit's own inputs: a path $j \to h \to i$ appears as a link $j \to i$.
# With four inputs and a hidden share $f$, only about $(1 - f)^4$ of the rows stay clean.
#
# We hide a random share of a Goodwin network's units. They are still driven, and we score the direct links among the rest.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas
shares = None  # Hidden shares of the units, separated by commas

# %% tags=["hide-input"]
import seaborn as sns

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.inference.experiments import curves

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "Goodwin networks a curve")
counts = figures.pick_counts(chapter, experiments)
shares = chapter.pick(shares, quick=[0.0, 0.1, 0.2, 0.4], paper=[0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6])

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
table = curves(l1, {share: {"hidden": share} for share in shares}, counts, seeds)

# %% tags=["hide-input"]
result = chapter.record("inference_hidden", table)


def draw(table):
    figure, (left, right) = figures.panels(2)
    figures.lines(left, table, hue="condition", legend="hidden share")
    sns.move_legend(left, "center left", bbox_to_anchor=(1, 0.5))
    figures.lines(
        right,
        table[table.experiments.isin([25, 30])],
        x="condition",
        hue="experiments",
        legend="experiments",
        xlabel="hidden share of the units",
    )
    return figure


chapter.figure(
    draw,
    result,
    label="fig-inference-hidden",
    caption="Quality among the observed units." + figures.BAND,
    alt="Learning curves level off lower as more units are hidden, and the AUC falls steadily with the hidden share.",
)
chapter.table(figures.summary("hidden share"), result, caption="Mean ± standard deviation over networks.")

# %% [markdown]
# More experiments do not cure this error, and past some point they make it worse. Hiding units also removes unknowns, so the
# exact fit runs out of useful columns sooner ({doc}`inference_limits`).
#
# ## The paper's claims


# %% tags=["hide-input"]
def by_share(table):
    return table[table.experiments == 25].groupby("condition").auc.mean()


def steepest(table):
    means = by_share(table)
    return (-0.1 * means.diff() / means.index.diff()).max() if len(means) > 1 else None


chapter.claims(
    Claim(
        "Hidden units lower the AUC: loss with 40 % hidden, at 25 experiments",
        "decreases",
        result,
        lambda t: figures.gap(by_share(t).get(0.0), by_share(t).get(0.4)),
        lambda v: v > 0,
        "{:.3f}",
    ),
    Claim(
        "The loss is gradual: largest fall of the AUC per tenth of the units hidden (below 0.1)",
        "gradually",
        result,
        steepest,
        lambda v: v < 0.1,
        "{:.3f}",
    ),
)
chapter.choices(
    {
        "Hidden units": "They receive drives like the others. Only direct links between observed units count as true."
    }
)
