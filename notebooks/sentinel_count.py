# %% [markdown]
# # How many sentinels?
#
# *Sections 2.6 and S1 of {cite:t}`masuda`, with its Fig. S1.*
#
# Nothing so far has justified $\lfloor \ln N \rfloor$. The paper calls it arbitrary, and tests it by scaling it:
#
# $$ n = \max\big\{1,\ \lfloor c\, \lfloor \ln N \rfloor \rfloor\big\}, \qquad \tfrac14 \le c \le 2 . $$ (eq-sentinel-count)
#
# At $c = 1/4$ most networks keep a single sentinel. Sentinels and decoders are chosen afresh at each count.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas
dynamics = None  # Dynamics, separated by commas (default: all 16)
pool = None  # Dynamics to pool, or "classes" (default: the paper's 11; "classes" if dynamics is given)
multipliers = None  # Values of c, separated by commas (quick: 0.5, 1, 2; paper: also 0.25)
decoders = None  # Among nn and ridge, separated by commas (default: both)
selectors = "mincorr,qr"  # Among mincorr, qr and random, separated by commas
alpha = 0.01  # Penalty of the ridge decoder
hidden = 64  # Hidden units of the NN decoder
epochs = None  # Training steps of the NN decoder (default: 200, or 400 for a pool)
learning_rate = None  # Step size of the NN decoder (default: 0.01, or 0.005 for a pool)
device = "auto"  # Where the NN decoder trains; "auto" takes a GPU when there is one
seed = 0  # Seed of the split, the random sentinels, the initial weights and the per-node constants

# %% tags=["hide-input"]
import pandas as pd

from bookkit import Chapter
from bookkit.sentinel_figures import against_count
from bookkit.sentinel_study import (
    OF,
    SETUP,
    Study,
    always,
    claims_on,
    means,
    mostly,
    tally,
    wide,
)

chapter = Chapter(profile)
multipliers = chapter.pick(multipliers, quick=[0.5, 1.0, 2.0], paper=[0.25, 0.5, 1.0, 2.0])
settings = dict(alpha=alpha, hidden=hidden, epochs=epochs, learning_rate=learning_rate, device=device)
study = Study(chapter, networks, dynamics, pool, seed, decoders, selectors, **settings)

# %%
# SIS, SIR, C11, C11L1 and C16, each on the transferable targets
scores = pd.concat(study.leading(multiplier=c).assign(multiplier=c) for c in multipliers)

# %% tags=["hide-input"]
result = chapter.record("sentinel_count", means(scores, "multiplier", *SETUP, "source"))
chapter.figure(
    against_count,
    result,
    label="fig-sentinel-count",
    caption="Both measures against the number of sentinels, as means over the transferable targets and the networks. Compare the paper's Fig. S1.",
    alt="Curves of the n-RMSE and the baseline ratio against the multiplier c, for each source, selector and decoder.",
)
chapter.table(
    lambda t: wide(t, "source", "multiplier").round(2),
    result,
    caption="n-RMSE in percent by multiplier, as a mean over the set-ups.",
)

# %% [markdown]
# Two errors add up in {numref}`fig-sentinel-count`. One comes from reading too few directions of the state, and more
# sentinels remove it. The other comes from a target that varies in ways that training never showed, and no number of
# sentinels removes that. A curve flattens where the second takes over. For your own data,
# `SentinelModel.error_curve` draws such a curve by cross-validation.

# %% tags=["hide-input"]
claim = claims_on(result)
POOLS, SINGLES = ["C11", "C16", "C11L1"], ["SIS", "SIR"]


def by_count(table, measure="nrmse"):
    return wide(table, ["source", *SETUP], "multiplier", measure).sort_index().sort_index(axis=1)


def beat(table, winners, losers):
    errors = wide(table, ["multiplier", *SETUP], "source")
    return tally(errors[winners].max(axis=1) < errors[losers].min(axis=1))


def gain(table, sources, measure, start):
    values = by_count(table, measure).loc[sources]
    return 1 - values[2.0] / values[start]


def nn_wins(table):
    errors = wide(table, ["multiplier", "selector", "source"], "decoder")
    return tally(errors["nn"] < errors["ridge"])


chapter.claims(
    claim(
        "The error generally falls with each step in c",
        "generally",
        lambda t: tally(by_count(t).diff(axis=1).iloc[:, 1:] < 0),
        mostly,
        OF,
    ),
    claim(
        "Doubling the default count gains little (our bar: under a third, at the median)",
        "modest",
        lambda t: gain(t, POOLS + SINGLES, "nrmse", 1.0).median(),
        lambda g: g < 1 / 3,
        "{:.0%}",
    ),
    claim(
        "From the fewest sentinels to c = 2, r improves for the pools",
        "improves",
        lambda t: tally(gain(t, POOLS, "ratio", t.multiplier.min()) > 0),
        always,
        OF,
    ),
    claim(
        "Over that range, r stays about constant for SIS and SIR (our bar: within a quarter)",
        "about constant",
        lambda t: gain(t, SINGLES, "ratio", t.multiplier.min()).abs().median(),
        lambda g: g < 0.25,
        "{:.0%}",
    ),
    claim("C11 beats C16 at every count", "always", lambda t: beat(t, ["C11"], ["C16"]), always, OF),
    claim("C11 beats C11L1 at every count", "always", lambda t: beat(t, ["C11"], ["C11L1"]), always, OF),
    claim(
        "Every pool beats SIS and SIR at every count", "always", lambda t: beat(t, POOLS, SINGLES), always, OF
    ),
    claim(
        "The NN is somewhat more accurate than the ridge (our bar: in most comparisons)",
        "somewhat",
        nn_wins,
        mostly,
        OF,
    ),
)
chapter.choices(
    {"Values of c": "The text gives the range but not the values; ours double from one to the next."}
)
