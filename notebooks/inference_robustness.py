# %% [markdown]
# # How many experiments, and how much noise?
#
# *Fig. 2 of {cite:t}`nitzan`, with the subject of its note S3.*
#
# Experiments are the expensive part. How many does the method need, what does noise cost, and how does the need grow with
# the network? We use the Goodwin networks of {eq}`eq-goodwin`, with 50 units unless we say otherwise.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas
noises = None  # Noise levels, separated by commas
sizes = None  # Numbers of units for the scaling, separated by commas

# %% tags=["hide-input"]
import numpy as np
import seaborn as sns

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.inference.experiments import curves, needed, simulations

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "Goodwin networks a curve")
counts = figures.pick_counts(chapter, experiments)
noises = chapter.pick(noises, quick=[0.0, 0.5, 2.0], paper=[0.0, 0.5, 1.0, 2.0, 4.0])
sizes = chapter.pick(sizes, quick=[25, 50], paper=[25, 50, 100, 200, 500])

# %% [markdown]
# ## Scoring a ranking
#
# The estimate ranks all $N(N-1)$ ordered pairs by $|\hat J_{ij}|$. A threshold $J_c$ turns the ranking into a network, which
# finds some share of the true links (the true positive rate) and some share of the absent ones (the false positive rate).
# Lowering $J_c$ traces the ROC curve. The area under it needs no threshold, and it is a probability:
#
# $$ \text{AUC} = \Pr\big(s_\text{link} > s_\text{gap}\big) + \tfrac12 \Pr\big(s_\text{link} = s_\text{gap}\big), $$ (eq-auc)
#
# for the scores of a random true link and a random absent one. The ties matter, since most $L_1$ coefficients are exactly
# zero, and dropping them would flatter the method. So would counting the diagonal, which we never do. Only one pair in
# twelve is linked, so a high AUC can hide many false links. We therefore add the area under the precision-recall curve
# (AUPR), whose chance level is the share of linked pairs.

# %%
one_network = simulations([{"noise": noise, "seed": seed, "n_experiments": max(counts)} for noise in noises])
rankings = {}
for noise, data in zip(noises, one_network, strict=True):
    data = data.first(min(25, max(counts)))
    network = nl.NetworkInference(method="l1").fit(data.responses, data.drives)
    rankings[noise] = network.scores_

# %% tags=["hide-input"]
figure, (left, right) = figures.panels(2, 3.2)
left.imshow(data.links != 0, cmap="Greys", interpolation="none")
left.spines[:].set_visible(True)
left.set(title="A  True links", xlabel="source $j$", ylabel="target $i$")
right.set_prop_cycle(color=sns.color_palette("viridis", len(rankings)))
for noise, scores in rankings.items():
    nl.plots.roc(scores, data.links, right, label=f"{noise:g}")
right.set_title(f"B  ROC after {len(data.drives)} experiments")
right.legend(title="noise")
chapter.figure(
    figure,
    label="fig-inference-roc",
    caption="One network and its ROC curves. The straight last stretch is the tie among the zero coefficients.",
    alt="A sparse black and white matrix, and ROC curves close to the upper left corner.",
)

# %% [markdown]
# ## Experiments and noise
#
# Each network is simulated once, and the estimate for $M$ experiments uses the first $M$. The networks and drives are the
# same at every noise level.

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
by_noise = curves(l1, {noise: {"noise": noise} for noise in noises}, counts, seeds)

# %% tags=["hide-input"]
noise_result = chapter.record("inference_noise", by_noise)
chapter.figure(
    figures.learning_curves("noise"),
    noise_result,
    label="fig-inference-noise",
    caption="Quality against the number of experiments (inset of the paper's Fig. 2B)." + figures.BAND,
    alt="AUC and AUPR rise steeply with the number of experiments, a little later with more noise.",
)
chapter.table(figures.summary("noise"), noise_result, caption="Mean ± standard deviation over networks.")

# %% [markdown]
# The rise is abrupt, as is usual in compressed sensing: a row is either recovered or it is not. Without noise the
# ranking is still not perfect at 25 experiments, because the shortage is then one of equations.
#
# ## Network size
#
# For each network we interpolate the number of experiments at which the AUC first reaches 0.95. Compressed sensing
# suggests that it grows as $\ln N$ at a fixed number of inputs.

# %%
by_size = curves(l1, {size: {"n_nodes": size} for size in sizes}, counts, seeds)

# %% tags=["hide-input"]
size_result = chapter.record("inference_size", by_size)


def draw_size(table):
    figure, (left, right) = figures.panels(2)
    figures.lines(left, table, hue="condition", legend="units $N$")
    sns.move_legend(left, "center left", bbox_to_anchor=(1, 0.5))
    need = needed(table)
    figures.lines(right, need, x="condition", y="needed", xlabel="units $N$")
    right.axline((0, 0), slope=1, color="k", linestyle=":", label="$M = N$")
    right.set(xlim=(0, None), ylim=(0, 1.1 * table.experiments.max()))
    right.legend(loc="lower right")
    return figure


def growth_in_words(table):
    need = needed(table).groupby("condition").needed.mean().dropna()
    steps = ", ".join(f"{count:.0f} at N = {size}" for size, count in need.items())
    return f"The experiments needed are {steps}." if steps else "No curve reaches an AUC of 0.95."


def draw_noise(table):
    figure, (left, right) = figures.panels(2)
    figures.lines(
        left, table[table.experiments == 25], x="condition", xlabel="noise", ylabel="AUC after 25 experiments"
    )
    figures.lines(right, needed(table), x="condition", y="needed", xlabel="noise", ylim=(0, None))
    return figure


chapter.figure(
    draw_size,
    size_result,
    label="fig-inference-size",
    caption="The experiments needed against the network's size (the paper's Fig. 2C)." + figures.BAND,
    alt="Learning curves for several sizes, and a curve of experiments needed that bends away below the line M = N.",
)
chapter.table(figures.summary("units"), size_result, caption="Mean ± standard deviation over networks.")
chapter.say(growth_in_words, size_result)
chapter.figure(
    draw_noise,
    noise_result,
    label="fig-inference-noise-cost",
    caption="What noise costs in quality, and in experiments (inset of the paper's Fig. 2C)." + figures.BAND,
    alt="AUC falls slowly with noise, and the experiments needed rise slowly.",
)

# %% [markdown]
# ## The paper's claims


# %% tags=["hide-input"]
def auc(count, noise=0.5):
    return lambda table: figures.mean(table, condition=noise, experiments=count)


def noise_cost(table):
    need = needed(table).fillna({"needed": np.inf})
    noisy, quiet = (figures.mean(need, "needed", condition=noise) for noise in (2.0, 0.0))
    return noisy / quiet if noisy and quiet else None


chapter.claims(
    Claim(
        "Goodwin networks: AUC after 25 experiments (at least 0.93)",
        "high",
        noise_result,
        auc(25),
        lambda v: v >= 0.93,
        "{:.3f}",
    ),
    Claim(
        "The AUC rises with the experiments: AUC after 30 (at least 0.98)",
        "increases",
        noise_result,
        auc(30),
        lambda v: v >= 0.98,
        "{:.3f}",
    ),
    Claim(
        "Less noise gives a higher AUC: gain from noise 2 to none, after 25 experiments",
        "increases",
        noise_result,
        lambda t: figures.gap(auc(25, 0.0)(t), auc(25, 2.0)(t)),
        lambda v: v > 0,
        "{:+.3f}",
    ),
    Claim(
        "Without noise, 25 experiments rank the links perfectly: AUC (at least 0.995)",
        "1",
        noise_result,
        auc(25, 0.0),
        lambda v: v >= 0.995,
        "{:.3f}",
    ),
    Claim(
        "The experiments needed grow more slowly than N: exponent of a power law",
        "below 1",
        size_result,
        figures.growth,
        lambda v: v < 1,
        "{:.2f}",
    ),
    Claim(
        "The experiments needed change weakly with noise: ratio of noise 2 to none (below 1.25)",
        "weakly",
        noise_result,
        noise_cost,
        lambda v: v < 1.25,
        "{:.2f}",
    ),
)
chapter.choices(
    {
        "Thresholds of the verdicts": "The paper's text describes its curves in words. Throughout Part II, the numbers in brackets that turn those words into verdicts are ours.",
        "Experiments needed": "The first crossing of AUC 0.95, interpolated linearly for each network. Networks that never cross are counted in the tables and left out of the means.",
        "Ensembles": "The paper does not give their size. The full run has 10 networks a curve.",
    }
)
