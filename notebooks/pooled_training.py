# %% [markdown]
# # Training on a pool
#
# *Sections 2.5 and 4.2 of {cite:t}`masuda`, with its Fig. 6.*
#
# If eleven dynamics share so much, why learn from only one? A pool stacks their training snapshots. Their units
# differ, so each block is first scaled by its own extremes:
#
# $$ \tilde X_{\text{pool}} = \begin{pmatrix} \tilde X^{(1)} \\ \vdots \\ \tilde X^{(K)} \end{pmatrix}, \qquad
#    \tilde X^{(k)} = \frac{X^{(k)} - \min X^{(k)}}{\max X^{(k)} - \min X^{(k)}} . $$ (eq-pool)
#
# One set of sentinels and one decoder then serve all of them. The paper compares four pools.
#
# | source | trained on | tested on |
# |---|---|---|
# | C11 | the 11 transferable dynamics: 451 snapshots | their held-out control values |
# | C16 | all 16: 656 snapshots | their held-out control values |
# | C11L1 | 10 of the 11, in turn | the whole sweep of the one left out |
# | C16L1 | 15 of the 16, in turn | the whole sweep of the one left out |
#
# Only the last two face a dynamics that is new to them. With `-p pool classes` the pool is the largest class of
# {doc}`transfer_classes`, so any other set of dynamics works too.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas
dynamics = None  # Dynamics, separated by commas (default: all 16)
pool = None  # Dynamics to pool, or "classes" (default: the paper's 11; "classes" if dynamics is given)
max_nrmse = 15.0  # A transfer links two dynamics if its n-RMSE, in percent, is under this
max_ratio = 0.8  # and if its baseline ratio is under this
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
from bookkit.sentinel_figures import score_plane, strips_by_decoder
from bookkit.sentinel_study import (
    MEASURES,
    OF,
    SETUP,
    Study,
    always,
    chosen,
    claims_on,
    means,
    mostly,
    tally,
    titled,
    wide,
)
from netlib.sentinels.transfer import evaluate, leave_one_out, pooled

chapter = Chapter(profile)
settings = dict(
    n_sentinels=n_sentinels,
    alpha=alpha,
    hidden=hidden,
    epochs=epochs,
    learning_rate=learning_rate,
    device=device,
)
study = Study(
    chapter,
    networks,
    dynamics,
    pool,
    seed,
    decoders,
    selectors,
    thresholds=(max_nrmse, max_ratio),
    **settings,
)
chapter.say(f"This run's pool: {', '.join(study.pool)}.")

# %%
trials = pooled(study.pool) + leave_one_out(study.pool)
scores = evaluate(study.libraries, trials, study.setups(), seed)

# %% tags=["hide-input"]
everything = study.everything()  # with the single sources and the pools of all dynamics
by_network = chapter.record("transfer", everything, owns=lambda t: t.decoder != "auto")
table = study.rankings(everything)
is_leading = ~table.source.isin(study.dynamics) | (
    table.source.isin(study.pool[:2]) & (table.targets == "pool")
)
result = chapter.record("pooled_scores", table[is_leading])

chapter.figure(
    lambda t: score_plane(t[(t.targets == "pool") | ~t.source.str.endswith("L1")]),
    result,
    label="fig-pooled",
    caption="Pools and two single sources, as means over the transferable targets and the networks; the lower left is best. Black marks the full pool on all targets. Compare the paper's Fig. 6.",
    alt="Scatter plot of the baseline ratio against the n-RMSE for each source, decoder and selector.",
)
chapter.table(
    lambda t: titled(wide(t, ["targets", "source"], SETUP)).round(2),
    result,
    caption="Mean n-RMSE in percent, over the transferable targets (pool) and over all of them.",
)


def best(table, source, targets="pool"):
    return table[(table.source == source) & (table.targets == targets)].nrmse.min()


chapter.say(
    lambda t: (
        "Under its best set-up, the error on the transferable targets is "
        + ", ".join(
            f"{best(t, source):.2f} % from {source}" for source in t[t.targets == "pool"].source.unique()
        )
        + "."
    ),
    result,
)

# %% [markdown]
# Three gaps in {numref}`fig-pooled` carry the argument. From a single source to C11L1 is what pooling buys on an
# unknown dynamics. From C11L1 to C11 is the price of not having seen the target. From C11 to C16 is the price of
# making the same few sentinels serve dynamics of other classes. {doc}`source_rankings` ranks every source, and
# {doc}`harder_tests` shows which of these gaps exceed the luck of the seed.
#
# ## Network by network
#
# The paper gives only means, and a mean over networks can be carried by one of them.


# %% tags=["hide-input"]
def leading(table):
    """The sources of the figure above, on the targets of the smallest pool."""
    pools = table[~table.source.isin(table.target)].groupby("source").target.unique()
    members = min(pools, key=len)
    sources = [*members[:2], f"C{len(members)}", f"C{len(members)}L1", f"C{table.target.nunique()}"]
    return means(table[table.source.isin(sources) & table.target.isin(members)], "network", *SETUP, "source")


chapter.figure(
    lambda t: strips_by_decoder(leading(t), "source", "selector"),
    by_network,
    label="fig-network-spread",
    caption="One dot a network, averaged over the transferable targets. Bars are the means that the paper reports.",
    alt="Strip plots of the n-RMSE of each network, by source, selector and decoder.",
)

# %% tags=["hide-input"]
claim = claims_on(result)


def compare(table, level, targets="pool"):
    """One column for each value of `level`, and a row for each measure and everything else."""
    rest = [key for key in ("source", *SETUP) if key != level]
    return pd.concat(wide(table[table.targets == targets], rest, level, measure) for measure in MEASURES)


def beat(table, level, winners, losers):
    columns = compare(table, level)
    return tally(columns[winners].max(axis=1) < columns[losers].min(axis=1))


def pools(table):
    return chosen(table[table.source.isin(["C11", "C16"])])


def price_of_breadth(table):
    broad, narrow = compare(table, "source", "all"), compare(table, "source")
    return tally(broad[["C16", "C16L1"]].to_numpy() > narrow[["C11", "C11L1"]].to_numpy())


def on_each_network(table):
    errors = wide(chosen(leading(table)), "network", "source")
    return tally(errors["C11L1"] < errors[["SIS", "SIR"]].min(axis=1))


def headline(source, targets, paper):
    return claim(
        f"The best error of {source}, within 35 %",
        f"{paper} %",
        lambda t: best(t, source, targets),
        lambda error: abs(error / paper - 1) <= 0.35,
        "{:.2f} %",
    )


chapter.claims(
    headline("C11", "pool", 1.53),
    headline("C11L1", "pool", 2.98),
    headline("C16", "all", 2.87),
    claim(
        "With chosen sentinels, C11 and C16 beat SIS and SIR on both measures",
        "8 of 8",
        lambda t: beat(chosen(t), "source", ["C11", "C16"], ["SIS", "SIR"]),
        always,
        OF,
    ),
    claim(
        "With chosen sentinels, C11L1 beats SIS and SIR",
        "8 of 8",
        lambda t: beat(chosen(t), "source", ["C11L1"], ["SIS", "SIR"]),
        always,
        OF,
    ),
    claims_on(by_network)(
        "With chosen sentinels, C11L1 beats SIS and SIR on each network, and not only in the mean",
        "our test",
        on_each_network,
        always,
        OF,
    ),
    claim(
        "With chosen sentinels, C11 beats C16",
        "8 of 8",
        lambda t: beat(chosen(t), "source", ["C11"], ["C16"]),
        always,
        OF,
    ),
    claim(
        "C11L1 is worse than both C11 and C16",
        "12 of 12",
        lambda t: beat(t, "source", ["C11", "C16"], ["C11L1"]),
        always,
        OF,
    ),
    claim(
        "For C11 and C16, the NN beats the ridge",
        "8 of 8",
        lambda t: beat(pools(t), "decoder", ["nn"], ["ridge"]),
        always,
        OF,
    ),
    claim(
        "For C11 and C16, QR usually beats MinCorr",
        "7 of 8",
        lambda t: beat(pools(t), "selector", ["qr"], ["mincorr"]),
        mostly,
        OF,
    ),
    claim(
        "For the sources of Fig. 6, random sentinels are worse than both selectors",
        "always; 14 of 20 in its tables",
        lambda t: beat(t, "selector", ["mincorr", "qr"], ["random"]),
        always,
        OF,
    ),
    claim(
        "C16 and C16L1 on all targets are worse than C11 and C11L1 on theirs",
        "24 of 24",
        price_of_breadth,
        always,
        OF,
    ),
)
chapter.choices(
    {
        "Targets of C11": "C11 and C11L1 are scored on their 11 members only, as in the paper's tables.",
        "Number of candidates": "Section 2.5 speaks of 13 sources and S3 of 14; the fourteenth is C11L1.",
    }
)
