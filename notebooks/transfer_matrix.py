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
pool = None  # The transferable dynamics, or "classes" for the largest class found (default: the paper's 11; "classes" if dynamics is given)
decoders = None  # Among nn and ridge, separated by commas (default: both)
selectors = None  # Among mincorr, qr and random, separated by commas (default: all three)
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
study = Study(chapter, networks, dynamics, pool, seed, decoders, selectors, **settings)

# %%
trials = singles(sources=study.dynamics, targets=study.dynamics)
scores = evaluate(study.libraries, trials, study.setups(), seed)  # a row per network, pair and set-up

# %% tags=["hide-input"]
# The recorded table also holds the pools of the next chapters.
result = chapter.record("transfer", study.everything(), owns=lambda t: t.decoder != "auto")


def cells(table):
    return means(table[table.source.isin(table.target)], *SETUP, "source", "target")


def diagonal(table):
    return cells(table).query("source == target")


def across(table):
    return cells(table).query("source != target")


chapter.figure(
    lambda t: heatmaps(cells(t)),
    result,
    label="fig-transfer-error",
    caption="The error of each source (row) on each target (column), as a mean over networks. Pale is good. Look for pale blocks among the first eleven dynamics, and for the dark columns of the last five. Compare the paper's Fig. 3.",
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


def first_panel(table):
    _, rows = next(iter(cells(table).groupby(SETUP, sort=False)))
    return wide(rows, "source", "target").round(1)


chapter.table(first_panel, result, caption="The numbers of the first panel: n-RMSE in percent.")

# %% [markdown]
# ## Is a small error an achievement?
#
# Not always. Where all nodes are nearly alike, as diffusion makes them, the mean of the sentinels is already a good
# guess for every node. The baseline ratio $r$ of {eq}`eq-baseline-ratio` measures the gain over that guess.

# %% tags=["hide-input"]
chapter.figure(
    lambda t: heatmaps(cells(t), "ratio"),
    result,
    label="fig-transfer-ratio",
    caption="The baseline ratio. In blue cells the decoder beats the mean of its sentinels, and in red ones it does harm. Compare the paper's Fig. 4.",
    alt="Heat maps of the baseline ratio by source and target, one for each decoder and selector.",
)

# %% [markdown]
# Read a row to judge a source, and a column to judge a target. The matrix is not symmetric: a dynamics can be a
# good teacher and a hard subject. {doc}`transfer_classes` turns the blocks that the eye sees into classes.

# %% tags=["hide-input"]
claim = claims_on(result)
DIFFUSIVE, METAPOPULATION = ["NM", "EUT1", "EUT2", "VEG1", "VEG2"], ["MSIS1", "MSIS2", "MSIR1", "MSIR2"]


def hardest(cells, count):
    return ", ".join(cells.groupby("target").nrmse.mean().nlargest(count).index)


def are(names):
    return lambda found: set(found.split(", ")) == set(names)


def worst_targets(table, measure="nrmse"):
    return cells(table).groupby(["source", *SETUP])[measure].max().unstack(SETUP)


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
        "The five hardest targets for other sources",
        ", ".join(DIFFUSIVE),
        lambda t: hardest(across(t), 5),
        are(DIFFUSIVE),
    ),
    claim(
        "WC and gLV are among the easier targets (our bar: the easier half)",
        "comparatively easy",
        lambda t: across(t).groupby("target").nrmse.mean().rank()[["WC", "gLV"]].tolist(),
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
        lambda t: cells(t).nrmse.corr(cells(t).ratio, "spearman"),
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
        "RouteViews, Spanish and Reactome": "The authors' runs on the first two, and partly on the third, used other ranges and starts than their text gives. We follow the text on every network, so means over the 14 differ a little from theirs.",
    }
)
