# %% [markdown]
# # Other topologies and uneven weights
#
# *The subject of note S5 and fig. S3 of {cite:t}`nitzan`.*
#
# So far every unit had exactly four inputs of similar strength. Real networks have hubs, clusters and weak links. Since
# {eq}`eq-basis-pursuit` is solved row by row, what should matter is each unit's own number of inputs $k_i$, through
# {eq}`eq-density`. A hub needs more experiments than the average unit, and it holds many of the links.
#
# We compare Goodwin networks of 50 units and about four inputs on average: our regular one, an Erdős–Rényi graph
# ("random"), a ring lattice, a Watts–Strogatz small world and a Barabási–Albert graph ("scale_free").

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas
topologies = None  # Of regular, random, ring, small_world and scale_free, separated by commas

# %% tags=["hide-input"]
import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.inference.experiments import curves
from netlib.inference.wirings import TOPOLOGIES

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "Goodwin networks a curve")
counts = figures.pick_counts(chapter, experiments)
topologies = chapter.pick(topologies, quick=["regular", "scale_free"], paper=TOPOLOGIES)

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
by_topology = curves(l1, {name: {"topology": name} for name in topologies}, counts, seeds)

# %% tags=["hide-input"]
shapes = chapter.record("inference_topologies", by_topology)
chapter.figure(
    figures.learning_curves("topology"),
    shapes,
    label="fig-inference-topologies",
    caption="Quality by topology." + figures.BAND,
    alt="Learning curves for several topologies; the scale-free one rises last.",
)
chapter.table(figures.summary("topology"), shapes, caption="Mean ± standard deviation over networks.")

# %% [markdown]
# ## Uneven weights
#
# Exact recovery by the $L_1$ norm depends on where the nonzero entries are and on their signs, and not on their sizes. So
# uneven weights should cost little, until the weakest links sink into the sampling error. We keep the mean weight at 0.75
# on the regular topology, and widen the range.

# %%
ranges = {"all 0.75": (0.75, 0.75), "0.5 to 1": (0.5, 1.0), "0.05 to 1.45": (0.05, 1.45)}
by_weights = curves(l1, {name: {"weights": weights} for name, weights in ranges.items()}, counts, seeds)

# %% tags=["hide-input"]
spreads = chapter.record("inference_weights", by_weights)
chapter.figure(
    figures.learning_curves("weights"),
    spreads,
    label="fig-inference-weights",
    caption="Quality by the range of the weights." + figures.BAND,
    alt="Three learning curves that lie close together.",
)
chapter.table(figures.summary("weights"), spreads, caption="Mean ± standard deviation over networks.")

# %% [markdown]
# ## The paper's claims


# %% tags=["hide-input"]
def spread(table):
    means = table[table.experiments == 30].groupby("condition").auc.mean()
    return means.max() - means.min() if len(means) > 1 else None


chapter.claims(
    Claim(
        "Every topology is reconstructed, given enough experiments: the lowest peak AUC (at least 0.95)",
        "robust",
        shapes,
        figures.lowest_peak,
        lambda v: v >= 0.95,
        "{:.3f}",
    ),
    Claim(
        "Topologies behave alike: range of the AUC at 30 experiments (below 0.05)",
        "analogously",
        shapes,
        spread,
        lambda v: v < 0.05,
        "{:.3f}",
    ),
    Claim(
        "Even and uneven weights behave alike: range of the AUC at 30 experiments (below 0.05)",
        "analogously",
        spreads,
        spread,
        lambda v: v < 0.05,
        "{:.3f}",
    ),
)
chapter.choices(
    {
        "Topologies": "The main text does not name them. The ring, the small world (rewiring 0.2) and the scale-free graph link both ways, with a separate weight for each direction."
    }
)
