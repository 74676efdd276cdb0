# %% [markdown]
# # What holds, and where it stops
#
# *Section 3 of {cite:t}`masuda`.*
#
# The paper's message is that a few sentinels carry the state of a whole network, that what a decoder learns moves
# between dynamics of one class, and that pooling makes it move well. Those are statements about means. A user has
# one target, so we close by taking the means apart. For each target, compare the error with and without it in the
# pool:
#
# $$ \text{price of novelty} = \frac{\text{n-RMSE}(\text{pool without } \mathrm T \to \mathrm T)}{\text{n-RMSE}(\text{pool} \to \mathrm T)} . $$ (eq-price-of-novelty)
#
# The numerator is taken over the whole sweep and the denominator over its held-out fifth, so a price near 1 can fall
# on either side of it.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas
dynamics = None  # Dynamics, separated by commas (default: all 16)
pool = None  # Dynamics to pool, or "classes" (default: the paper's 11; "classes" if dynamics is given)
decoders = None  # Among nn and ridge, separated by commas (default: both)
selectors = "mincorr,qr"  # Among mincorr, qr and random, separated by commas
n_sentinels = None  # Number of sentinels (default: the floor of ln N)
alpha = 0.01  # Penalty of the ridge decoder
hidden = 64  # Hidden units of the NN decoder
epochs = None  # Training steps of the NN decoder (default: 200, or 400 for a pool)
learning_rate = None  # Step size of the NN decoder (default: 0.01, or 0.005 for a pool)
device = "auto"  # Where the NN decoder trains; "auto" takes a GPU when there is one
seed = 0  # Seed of the split, the random sentinels, the initial weights and the per-node constants

# %% tags=["hide-input"]
import pandas as pd

from bookkit import Chapter
from bookkit.sentinel_figures import strips
from bookkit.sentinel_study import OF, SETUP, Study, always, claims_on, means, tally, wide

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
scores = study.everything()
pools = scores[~scores.source.isin(study.dynamics)]

# %% tags=["hide-input"]
# Each target with the smallest pool that holds it.
size = pools.target.isin(study.pool).map({True: len(study.pool), False: len(study.dynamics)})
pools = pools[pools.source.str.removesuffix("L1") == "C" + size.astype(str)]
limits = chapter.record("sentinel_limits", means(pools, "network", "source", "target"))
ranked = chapter.record("decoder_comparison", study.rankings(scores).query("targets == 'pool'"))


def by_novelty(table):
    return table.assign(pool=table.source.str.endswith("L1").map({False: "in the pool", True: "left out"}))


def per_target(table):
    errors, ratios = (wide(by_novelty(table), "target", "pool", measure) for measure in ("nrmse", "ratio"))
    price = errors["left out"] / errors["in the pool"]
    summary = {
        "n-RMSE in the pool (%)": errors["in the pool"],
        "left out (%)": errors["left out"],
        "price of novelty": price,
    }
    return pd.DataFrame(summary | {"r, left out": ratios["left out"]}).round(2)


chapter.figure(
    lambda t: strips(by_novelty(t), "target", "pool"),
    limits,
    label="fig-sentinel-limits",
    caption="Each target from a pool that holds it and from one that does not: the transferable pool for its members, and the full pool for the rest. One dot a network, averaged over the set-ups.",
    alt="Strip plot of the n-RMSE for each target, inside and outside the training pool.",
)
chapter.table(per_target, limits, caption="The same, as means over the networks.")


def verdict(table):
    errors = per_target(table)["left out (%)"].sort_values()
    easy, hard = (
        ", ".join(f"{name} ({error:.1f} %)" for name, error in part.items())
        for part in (errors[:3], errors[::-1][:3])
    )
    return f"Unseen, the easiest targets are {easy}. The hardest are {hard}."


chapter.say(verdict, limits)

# %% [markdown]
# ## The limits
#
# - **Tipping.** In a bistable model, each node jumps at its own control value. A sentinel reports whether *it* has
#   jumped, and says little about a node far away. DW, NM, EUT1 and VEG1 are of this kind.
# - **What the wiring does not set.** A decoder learns how nodes differ. It carries over when the differences come
#   from the network. Where they come from a node's own constants, another dynamics cannot teach them.
# - **Full snapshots first.** Training needs every node, measured or simulated on the same network. A decoder does not
#   move to another network.
# - **A range of readings.** The calibration takes its scale from the lowest and the highest reading. One snapshot, or
#   a narrow window of conditions, misleads it.
# - **Clean equilibria.** The states are noise-free, at rest, and follow one parameter on an undirected network.
#   Transients and oscillations are outside this book.
# - **Heuristic sentinels.** MinCorr and QR look at the source alone and ignore the decoder. {numref}`fig-random-draws`
#   shows what that can cost.
#
# Part III takes up what the paper leaves open: sentinels optimised for the decoder, noisy and failing sensors, error
# bars, directed and weighted networks, and the reason for the classes.


# %% tags=["hide-input"]
def nn_over_ridge(table, sources=slice(None)):
    errors = wide(table, ["source", "selector"], "decoder").sort_index().loc[sources]
    return errors["nn"] / errors["ridge"]


def linear_pools_win(table):
    errors = wide(table, "source", SETUP)
    best_single = errors[~errors.index.str.match(r"C\d")].min(axis=None)
    return tally(errors["ridge"].loc[["C11", "C11L1"]] < best_single)


def beats_baseline(table):
    return tally(wide(table, "target", "source", "ratio")["C11L1"].dropna() < 1)


def outside_class(table):
    errors = table.groupby("source").nrmse.mean()
    return errors["C16L1"] / errors["C11L1"]


claim = claims_on(ranked)
chapter.claims(
    claim(
        "The NN consistently beats the ridge, over all sources with chosen sentinels",
        "consistently; 9 of 28 in Table S2",
        lambda t: tally(nn_over_ridge(t) < 1),
        always,
        OF,
    ),
    claim(
        "The ridge often approaches the NN (our bar: within a quarter, at the median)",
        "often",
        lambda t: (1 / nn_over_ridge(t)).median(),
        lambda factor: factor < 1.25,
        "{:.2f} times its error",
    ),
    claim(
        "A ridge on C11 or C11L1 beats every single source under either decoder",
        "4 of 4",
        linear_pools_win,
        always,
        OF,
    ),
    claims_on(limits)(
        "Each of the 11, left out of the pool, is reconstructed better than by the baseline",
        "means only",
        beats_baseline,
        always,
        OF,
    ),
    claims_on(limits)(
        "An unseen dynamics outside the class is far harder than one inside (our bar: twice the error)",
        "sharp limits",
        outside_class,
        lambda factor: factor >= 2,
        "{:.1f} times",
    ),
)
