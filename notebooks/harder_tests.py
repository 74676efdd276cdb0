# %% [markdown]
# # Luck, and harder tests
#
# *Our additions to {cite:t}`masuda`, with its own methods.*
#
# The paper reports means over networks, from one split and one random draw. A referee would ask how much of a
# difference is luck, and whether the tests are as hard as they look. For a score $E_s$ under seeds $s = 1, \dots, S$,
# we call a gap between two sources *clear* if it exceeds twice its standard error:
#
# $$ |\bar \Delta| > 2\, \frac{\operatorname{sd}(\Delta_s)}{\sqrt S}, \qquad \Delta_s = E_s^{\mathrm A} - E_s^{\mathrm B} . $$ (eq-clear-gap)

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas
dynamics = None  # Dynamics, separated by commas (default: all 16)
pool = None  # Dynamics to pool, or "classes" (default: the paper's 11; "classes" if dynamics is given)
n_seeds = None  # How many seeds, counted from seed (quick: 2; paper: 5)
n_draws = None  # How many draws of random sentinels (quick: 8; paper: 20)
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
from bookkit.sentinel_figures import strips, strips_by_decoder
from bookkit.sentinel_study import (
    OF,
    SETUP,
    Study,
    always,
    claims_on,
    means,
    tally,
    titled,
    wide,
)
from netlib.sentinels.transfer import Trial, leave_family_out, leave_one_out, pooled, singles

chapter = Chapter(profile)
seeds = range(seed, seed + chapter.pick(n_seeds, quick=2, paper=5))
draws = range(seed, seed + chapter.pick(n_draws, quick=8, paper=20))
settings = dict(
    n_sentinels=n_sentinels,
    alpha=alpha,
    hidden=hidden,
    epochs=epochs,
    learning_rate=learning_rate,
    device=device,
)
study = Study(chapter, networks, dynamics, pool, seed, decoders, selectors, **settings)

# %% [markdown]
# ## Seeds
#
# A seed draws the held-out control values and the NN's initial weights. A new split can also change the sentinels.

# %%
scores = pd.concat(study.leading(seed=each).assign(seed=each) for each in seeds)

# %% tags=["hide-input"]
spread = chapter.record("seed_spread", means(scores, "seed", "network", *SETUP, "source"))


def by_seed(table):
    return means(table, "seed", *SETUP, "source")


def seed_summary(table):
    values = wide(by_seed(table), ["source", *SETUP], "seed")
    text = values.apply(lambda row: f"{row.mean():.2f} ± {row.std():.2f}", axis=1)
    return titled(text.unstack(SETUP)).loc[table.source.unique()]


chapter.figure(
    lambda t: strips_by_decoder(by_seed(t), "source", "selector"),
    spread,
    label="fig-seed-spread",
    caption="One dot a seed, averaged over the networks. Where two clouds overlap, one seed cannot rank them.",
    alt="Strip plots of the n-RMSE under each seed, by source, selector and decoder.",
)
chapter.table(seed_summary, spread, caption="n-RMSE in percent: mean and standard deviation over the seeds.")

# %% [markdown]
# ## A block of control values
#
# A value held out at random has neighbours in the training set, 2 % of the sweep away, so the decoder need only
# interpolate. Holding out ten values in a row is harder, and at either end of the sweep it asks for extrapolation.
# The blocks also differ in themselves: little happens at the low end of most sweeps. Together they cover the sweep, so
# it is their mean that compares with the random split.

# %%
trials = [Trial("own", (name,), (name,)) for name in study.pool[:2]] + pooled(study.pool)
blocks = {"random": None, "lowest": 0, "second": 1, "middle": 2, "fourth": 3, "highest": 4}
scores = pd.concat(study.run(trials, block=block).assign(held_out=name) for name, block in blocks.items())

# %% tags=["hide-input"]
scores["source"] = scores.source.where(scores.source != "own", scores.target)
block = chapter.record("block_holdout", means(scores, "held_out", "network", *SETUP, "source"))
chapter.figure(
    lambda t: strips(
        means(t, "held_out", "network", "source").rename(columns={"held_out": "held-out fifth"}),
        "held-out fifth",
        "source",
    ),
    block,
    label="fig-block-holdout",
    caption="The error on a held-out fifth of the sweep: single sources on themselves, and the pool on its members. One dot a network, averaged over the set-ups.",
    alt="Strip plot of the n-RMSE for a random fifth and for each contiguous fifth of the sweep.",
)
chapter.table(
    lambda t: (
        titled(wide(t[t.source == t.source.iloc[-1]], "held_out", SETUP))
        .round(2)
        .rename_axis("held-out fifth")
    ),
    block,
    caption="The pool's n-RMSE in percent.",
)

# %% [markdown]
# ## A whole family
#
# When C11L1 leaves out MSIS1, it still trains on MSIS2, the same equations with another diffusion rate. That is
# hardly an unseen dynamics. C11F1 leaves out both variants at once, and likewise MSIR1 with MSIR2.

# %%
families = leave_family_out(study.pool)
scores = pd.concat(study.run(trials) for trials in (pooled(study.pool) + leave_one_out(study.pool), families))

# %% tags=["hide-input"]
relatives = [name for trial in families for name in trial.targets] or study.pool
family = chapter.record("family_holdout", scores[scores.target.isin(relatives)])
chapter.figure(
    lambda t: strips(means(t, "network", "source", "target"), "target", "source"),
    family,
    label="fig-family-holdout",
    caption="The error when the pool holds the target, only its sibling (L1), or neither (F1). One dot a network, averaged over the set-ups.",
    alt="Strip plot of the n-RMSE on the metapopulation targets for the three pools.",
)
chapter.table(
    lambda t: titled(wide(t, "source", SETUP)).round(2),
    family,
    caption="Mean n-RMSE on those targets, in percent.",
)

# %% [markdown]
# ## Many random draws
#
# The paper concludes that choosing sentinels matters, from one random set a network. Its own Table S2 has that set
# beating both selectors for four sources. More draws settle the matter; the ridge decoder keeps them cheap.

# %%
setups = study.setups(decoder="ridge")
setups += [study.setups(decoder="ridge", selector="random", random_state=draw)[0] for draw in draws]
scores = study.run(singles(study.pool, study.pool) + pooled(study.pool), setups)

# %% tags=["hide-input"]
scores = scores.assign(draw=scores.random_state.fillna(seed).astype(int))
drawn = chapter.record("random_draws", means(scores, "selector", "draw", "source"))


def share_beating_both(table):
    """For each source, the share of the draws whose error is below that of every selector."""
    random, best = (
        table[table.selector == "random"],
        table[table.selector != "random"].groupby("source").nrmse.min(),
    )
    return (random.nrmse < random.source.map(best)).groupby(random.source, sort=False).mean()


chapter.figure(
    lambda t: strips(t, "source", "selector"),
    drawn,
    label="fig-random-draws",
    caption="Each grey dot is one draw of random sentinels, as a mean over the networks and the transferable targets. Coloured bars are the selectors.",
    alt="Strip plot of the n-RMSE of many random sentinel sets beside MinCorr and QR, for each source.",
)
chapter.say(
    lambda t: (
        "Share of the draws that beat every selector: "
        + ", ".join(f"{source} {share:.0%}" for source, share in share_beating_both(t).items())
        + "."
    ),
    drawn,
)

# %% [markdown]
# A selector looks for the nodes that are most unusual under the source. That serves the source well, but the
# calibration of {eq}`eq-calibration` assumes that the sentinels also stand for the target. Typical nodes, which a
# random draw mostly finds, can be the safer guide when source and target differ.


# %% tags=["hide-input"]
def clearly(winner, loser):
    def measure(table):
        errors = wide(by_seed(table), [*SETUP, "seed"], "source")
        gaps = (errors[loser] - errors[winner]).groupby(SETUP)
        return tally(gaps.mean() > 2 * gaps.sem())

    return claims_on(spread)(
        f"{winner} beats {loser} clearly over the seeds, in each set-up", "one seed", measure, always, OF
    )


def block_costs(table):
    errors = wide(table, "held_out", "source")["C11"]
    return errors.drop("random") / errors["random"]


def family_cost(table):
    errors = table.groupby("source").nrmse.mean()
    return errors["C11F1"] / errors["C11L1"]


def under_two(factor):
    return factor < 2


chapter.claims(
    clearly("C11", "C16"),
    clearly("C11", "C11L1"),
    clearly("C11L1", "SIS"),
    clearly("C11L1", "SIR"),
    claims_on(block)(
        "Over the five blocks, C11's error is under twice that of the random split",
        "our test",
        lambda t: block_costs(t).mean(),
        under_two,
        "{:.1f} times",
    ),
    claims_on(block)(
        "On the worst block, C11's error is under twice that of the random split",
        "our test",
        lambda t: block_costs(t).max(),
        under_two,
        "{:.1f} times",
    ),
    claims_on(family)(
        "Leaving out the sibling too costs under twice the error of C11L1",
        "our test",
        family_cost,
        under_two,
        "{:.1f} times",
    ),
    claims_on(drawn)(
        "Random sentinels are consistently worse: sources for which most draws lose to a selector",
        "all",
        lambda t: tally(share_beating_both(t) < 0.5),
        always,
        OF,
    ),
    claims_on(drawn)(
        "For C11, under a tenth of the draws beat both selectors",
        "one draw",
        lambda t: share_beating_both(t)["C11"],
        lambda share: share < 0.1,
        "{:.0%}",
    ),
)
chapter.choices(
    {
        "What a seed changes here": "The split and the NN's initial weights. The sweeps, with their per-node constants, stay those of the first seed.",
        "Calibration under a block hold-out": "As in every test, it reads the sentinels at all 51 control values, and stretches them onto the range seen in training.",
    }
)
