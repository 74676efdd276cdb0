# %% [markdown]
# # Rankings, beside the paper's
#
# *Section S3 of {cite:t}`masuda`, with its Tables S2 to S5.*
#
# Which source should one train on? The paper ranks them by the mean score over a set $\mathcal T$ of targets and
# over the networks,
#
# $$ \bar E_{\mathrm S} = \frac{1}{|\mathcal T|} \sum_{\mathrm T \in \mathcal T} E_{\mathrm S \mathrm T} , $$ (eq-source-mean)
#
# with $E_{\mathrm{ST}}$ from {eq}`eq-transfer-matrix`. Its four tables hold 384 numbers, which makes them the
# sharpest test of this reproduction. Each cell below gives our value and, in brackets, the paper's. They are
# comparable only in a run on the paper's 14 networks with its settings.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas
dynamics = None  # Dynamics, separated by commas (default: all 16)
pool = None  # Dynamics to pool, or "classes" (default: the paper's 11; "classes" if dynamics is given)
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
import pandas as pd

from bookkit import Chapter
from bookkit.sentinel_figures import against_paper
from bookkit.sentinel_study import (
    MEASURES,
    OF,
    SETUP,
    Study,
    always,
    beside_paper,
    chosen,
    claims_on,
    tally,
    titled,
    wide,
    with_paper,
)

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
scores = study.everything()  # the single sources and the pools of the last chapters, from the cache
result = chapter.record("source_rankings", with_paper(study.rankings(scores)))


# %% tags=["hide-input"]
def show(targets, measure, caption):
    chapter.table(lambda t: beside_paper(t[t.targets == targets], measure, SETUP), result, caption=caption)


chapter.figure(
    against_paper,
    result,
    label="fig-agreement",
    caption="Every value of Tables S2 to S5 against ours. Points on the line agree exactly.",
    alt="Two logarithmic scatter plots of our values against the paper's, for the n-RMSE and the baseline ratio.",
)


def gaps(table):
    rows = table[table.targets == "pool"]
    kind = rows.source.where(rows.source.str.match(r"C\d"), "single sources")
    return rows.assign(kind=kind, gap=100 * (rows.nrmse / rows.paper_nrmse - 1).abs())


chapter.table(
    lambda t: (
        titled(gaps(t).groupby(["kind", *SETUP], sort=False).gap.median().unstack(SETUP))
        .round(1)
        .rename_axis(None)
    ),
    result,
    caption="Our distance from Table S2, in percent of the paper's value; for single sources, the median.",
)

# %% [markdown]
# A pool's score is the more fragile. Both selectors are greedy, and in a pool many nodes are nearly tied for the next
# place, so a small change in the data can swap a sentinel. {doc}`harder_tests` measures how far a score moves when
# only the seed changes; a gap of that size is no disagreement. One network can be enough: in
# {numref}`fig-network-spread`, the highest dot of C11 with MinCorr lies far above the rest.
#
# ## The 11 transferable targets

# %% tags=["hide-input"]
show("pool", "nrmse", "Table S2: mean n-RMSE in percent, best source first.")
show("pool", "ratio", "Table S3: mean baseline ratio.")

# %% [markdown]
# ## All 16 targets

# %% tags=["hide-input"]
show("all", "nrmse", "Table S4: mean n-RMSE in percent.")
show("all", "ratio", "Table S5: mean baseline ratio.")

# %% [markdown]
# ## The claims
#
# A *list* is one ranking: six set-ups and two measures give twelve.

# %% tags=["hide-input"]
claim = claims_on(result)


def lists(table, targets):
    return pd.concat([wide(table[table.targets == targets], "source", SETUP, m) for m in MEASURES], axis=1)


def placed(source, rank, targets):
    return lambda t: tally(lists(t, targets).rank().loc[source] == rank)


def best_singles(table):
    ranks = lists(table[~table.source.str.match(r"C\d")], "pool").rank()
    return tally(ranks.loc[["SIS", "SIR"]].max() == 2)


def all_but_one(count):
    return count[0] >= count[1] - 1


def gap(table, kinds):
    return gaps(chosen(table)).set_index("kind").gap.loc[kinds]


chapter.claims(
    claim(
        "Single sources with MinCorr and QR agree with Table S2, at the median",
        "within 6 %",
        lambda t: gap(t, ["single sources"]).median(),
        lambda g: g <= 6,
        "{:.1f} %",
    ),
    claim(
        "C11 and C16 with MinCorr and QR agree with Table S2, at worst",
        "within 35 %",
        lambda t: gap(t, ["C11", "C16"]).max(),
        lambda g: g <= 35,
        "{:.1f} %",
    ),
    claim("On the 11 targets, C11 is first in every list", "12 of 12", placed("C11", 1, "pool"), always, OF),
    claim("On the 11 targets, C16 is second in every list", "12 of 12", placed("C16", 2, "pool"), always, OF),
    claim(
        "On the 11 targets, C11L1 is third in all lists but one",
        "11 of 12",
        placed("C11L1", 3, "pool"),
        all_but_one,
        OF,
    ),
    claim(
        "SIS and SIR are the best two single sources in all lists but one",
        "11 of 12",
        best_singles,
        all_but_one,
        OF,
    ),
    claim("On all targets, C16 is first in every list", "12 of 12", placed("C16", 1, "all"), always, OF),
    claim("On all targets, C16L1 is second in every list", "12 of 12", placed("C16L1", 2, "all"), always, OF),
)
chapter.choices(
    {
        "Two values for C11L1": "Tables S2 and S3 differ from Tables S6 and S7 for the same set-ups (ridge with QR: 4.43 % and 3.36 %). Each of our tables is set beside the one that it reproduces.",
        "Random sentinels in Table S2": "The text calls them consistently worse, yet in that table they beat both selectors for SIS, SIR, DW and MUT. It rests on one draw a network.",
    }
)
