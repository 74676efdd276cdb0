# %% [markdown]
# # Every source against every target
#
# *Section 2.3 of {cite:t}`masuda`, with its Figs. 3 and 4.*
#
# Was the example luck? We now train on each of the 16 dynamics of {doc}`dynamics_gallery` and test on each, with
# both decoders and all three selectors, on every network $G$. One cell of the outcome is a mean over networks:
#
# $$ E_{\mathrm{S}\mathrm{T}} = \big\langle\, \text{n-RMSE}_G(\mathrm S \to \mathrm T) \,\big\rangle_G . $$ (eq-transfer-matrix)
#
# On the diagonal the score comes from the ten held-out control values. Elsewhere the decoder has seen nothing of
# the target, and all 51 count.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas
dynamics = None  # Dynamics, separated by commas (default: all 16)
decoders = None  # Among nn and ridge, separated by commas (default: both)
selectors = None  # Among mincorr, qr and random, separated by commas (quick: no random; paper: all)
n_sentinels = None  # Number of sentinels (default: the floor of ln N)
alpha = 0.01  # Penalty of the ridge decoder
hidden = 64  # Hidden units of the NN decoder
epochs = None  # Training steps of the NN decoder (default: 200, or 400 for a pool)
learning_rate = None  # Step size of the NN decoder (default: 0.01, or 0.005 for a pool)
device = "auto"  # Where the NN decoder trains; "auto" takes a GPU when there is one
seed = 0  # Seed of the split, the random sentinels, the initial weights and the per-node constants

# %% tags=["hide-input"]
from bookkit import Chapter
from bookkit.sentinel_figures import heatmaps
from bookkit.sentinel_study import OF, SETUP, Study, always, chosen, claims_on, means, mostly, tally, wide
from netlib.sentinels.transfer import evaluate, singles

chapter = Chapter(profile)
settings = dict(
    n_sentinels=n_sentinels,
    alpha=alpha,
    hidden=hidden,
    epochs=epochs,
    learning_rate=learning_rate,
    device=device,
)
study = Study(chapter, networks, dynamics, None, seed, decoders, selectors, **settings)

# %%
trials = singles(sources=study.dynamics, targets=study.dynamics)
scores = evaluate(study.libraries, trials, study.setups(), seed)  # a row per network, pair and set-up

# %% tags=["hide-input"]
result = chapter.record("transfer_means", means(scores, *SETUP, "source", "target"))


def diagonal(table):
    return table.query("source == target")


def across(table):
    return table.query("source != target")


chapter.figure(
    heatmaps,
    result,
    label="fig-transfer-error",
    caption="The error of each source (row) on each target (column), as a mean over networks. Pale is good. The pale blocks lie among the first eleven dynamics, and the columns of the last five are dark in most rows. Compare the paper's Fig. 3.",
    alt="Heat maps of the n-RMSE by source and target, one for each decoder and selector.",
)
chapter.say(
    lambda t: (
        f"The median cell is {diagonal(t).nrmse.median():.2f} % on the diagonal and {across(t).nrmse.median():.1f} % "
        f"off it. The hardest to reconstruct from their own sentinels are "
        f"{', '.join(diagonal(t).groupby('target').nrmse.mean().nlargest(4).index)}."
    ),
    result,
)


def typical_errors(table):
    """For each target, the median over the other sources and the set-ups."""
    return across(table).groupby("target").nrmse.median().sort_values(ascending=False)


chapter.say(
    lambda t: (
        "From a typical other source, the hardest targets are "
        + ", ".join(f"{name} ({error:.0f} %)" for name, error in typical_errors(t).head(8).items())
        + "."
    ),
    result,
)


def first_panel(table):
    _, rows = next(iter(table.groupby(SETUP, sort=False)))
    return wide(rows, "source", "target").round(1)


chapter.table(first_panel, result, caption="The numbers of the first panel: n-RMSE in percent.")

# %% [markdown]
# ## Is a small error an achievement?
#
# Not always. Where all nodes are nearly alike, as diffusion makes them, the mean of the sentinels is already a good
# guess for every node. The baseline ratio $r$ of {eq}`eq-baseline-ratio` measures the gain over that guess.

# %% tags=["hide-input"]
chapter.figure(
    lambda t: heatmaps(t, "ratio"),
    result,
    label="fig-transfer-ratio",
    caption="The baseline ratio. In blue cells the decoder beats the mean of its sentinels, and in red ones it does harm. Compare the paper's Fig. 4.",
    alt="Heat maps of the baseline ratio by source and target, one for each decoder and selector.",
)

# %% [markdown]
# Read a row to judge a source, and a column to judge a target. The matrix is not symmetric: a dynamics can be a
# good teacher and a hard subject. SIS and SIR are both: they saturate, which no source that grows in proportion
# to a node's degree can imitate. So a dark column alone does not put a dynamics outside a class.
# {doc}`transfer_classes` turns the blocks that the eye sees into classes.

# %% tags=["hide-input"]
claim = claims_on(result)
DIFFUSIVE, METAPOPULATION = ["NM", "EUT1", "EUT2", "VEG1", "VEG2"], ["MSIS1", "MSIS2", "MSIR1", "MSIR2"]


def hardest(cells, count):
    return ", ".join(cells.groupby("target").nrmse.mean().nlargest(count).index)


def are(names):
    return lambda found: set(found.split(", ")) == set(names)


def worst_targets(table, measure="nrmse"):
    return table.groupby(["source", *SETUP])[measure].max().unstack(SETUP)


def cost_of_random(table):
    errors = wide(across(table), "source", "selector").loc[METAPOPULATION]
    return (errors["random"] / errors[["mincorr", "qr"]].max(axis=1)).min()


def variants(table):
    pairs = across(table)
    return pairs[pairs.source.str.rstrip("12") == pairs.target.str.rstrip("12")]


chapter.claims(
    claim(
        "Most diagonal cells are small (our bar: under 3 %)",
        "most",
        lambda t: tally(diagonal(t).nrmse < 3),
        mostly,
        OF,
    ),
    claim(
        "The four worst diagonal cells",
        "VEG1, DW, NM, EUT1",
        lambda t: hardest(diagonal(t), 4),
        are(["VEG1", "DW", "NM", "EUT1"]),
    ),
    claim(
        "Many cells off the diagonal are small too (our bar: a quarter of them under 10 %)",
        "many",
        lambda t: (across(t).nrmse < 10).mean(),
        lambda share: share > 0.25,
        "{:.0%}",
    ),
    claim(
        "NM, EUT and VEG are hard for most other sources (our bar: a median of 10 %)",
        "5 of 5",
        lambda t: tally(typical_errors(t)[DIFFUSIVE] > 10),
        always,
        OF,
    ),
    claim(
        "NM, EUT and VEG are particularly hard: how many are among the five hardest targets",
        "5 of 5",
        lambda t: tally(typical_errors(t).rank(ascending=False)[DIFFUSIVE] <= 5),
        always,
        OF,
    ),
    claim(
        "WC and gLV are among the easier targets (our bar: the easier half)",
        "comparatively easy",
        lambda t: typical_errors(t).rank()[["WC", "gLV"]].tolist(),
        lambda ranks: max(ranks) <= 8,
        "ranks {0[0]:.0f} and {0[1]:.0f}",
    ),
    claim(
        "Every source has a target with an error of about 19 % or more (our bar: 17 %)",
        "19 %",
        lambda t: worst_targets(t).min(axis=None),
        lambda error: error >= 17,
        "{:.1f} %",
    ),
    claim(
        "VEG2 is the source with the least worst-case error",
        "6 of 6",
        lambda t: tally(worst_targets(t).rank().loc["VEG2"] == 1),
        always,
        OF,
    ),
    claim(
        "Random sentinels ruin MSIS and MSIR as sources (our bar: twice the error)",
        "catastrophic",
        cost_of_random,
        lambda factor: factor >= 2,
        "at least {:.1f} times",
    ),
    claim(
        "A model's two variants tend to reconstruct each other (our bar: under 10 %)",
        "tend to",
        lambda t: tally(chosen(variants(t)).nrmse < 10),
        mostly,
        OF,
    ),
    claim(
        "Many pairs lose to the baseline (our bar: a quarter)",
        "many",
        lambda t: (across(t).ratio > 1).mean(),
        lambda share: share > 0.25,
        "{:.0%}",
    ),
    claim(
        "The two measures show like patterns (our bar: rank correlation 0.7)",
        "resemble",
        lambda t: t.nrmse.corr(t.ratio, "spearman"),
        lambda value: value >= 0.7,
        "{:.2f}",
    ),
    claim(
        "No single source beats the baseline on every target",
        "none",
        lambda t: tally(worst_targets(t, "ratio") < 1),
        lambda count: count[0] == 0,
        OF,
    ),
)
chapter.choices(
    {
        "Bars for claims in words": "Where the paper says 'small', 'many' or 'comparatively easy', the threshold is ours, and the claim states it.",
        "Per-node constants of NM, EUT and VEG": "Our draws are not the authors', so cells of these five differ more from theirs than the others do. The worst case of VEG2 as a source is such a cell.",
        "RouteViews, Spanish and Reactome": "The authors' runs on the first two, and partly on the third, used other ranges and starts than their text gives. We follow the text on every network, so means over the 14 differ a little from theirs.",
    }
)
