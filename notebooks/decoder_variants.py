# %% [markdown]
# # Other decoder settings
#
# *Sections 2.6 and S4 of {cite:t}`masuda`, with its Figs. S2 and S3 and Tables S6 and S7.*
#
# Both decoders map zero to zero, as befits an epidemic that has died out. The usual shallow network has bias terms
# instead:
#
# $$ \hat{\mathbf x} = W_2\, \mathrm{ReLU}(W_1 \mathbf s + \mathbf b_1) + \mathbf b_2 . $$ (eq-nn-with-bias)
#
# Do the findings depend on leaving them out? And on the ridge penalty, which we now raise from 0.01 to 0.1?

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas
dynamics = None  # Dynamics, separated by commas (default: all 16)
pool = None  # Dynamics to pool, or "classes" (default: the paper's 11; "classes" if dynamics is given)
stronger_alpha = 0.1  # The ridge penalty of the variant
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
from bookkit.sentinel_figures import heatmaps
from bookkit.sentinel_study import (
    OF,
    SETUP,
    Study,
    always,
    beside_paper,
    chosen,
    claims_on,
    means,
    tally,
    wide,
    with_paper,
)
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.sentinels.classes import find_classes
from netlib.sentinels.transfer import leave_one_out, pooled, singles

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
changes = {"nn": {"bias": True}, "ridge": {"alpha": stronger_alpha}}
variants = {
    "default": study.setups(),
    "changed": [setup | changes.get(setup["decoder"], {}) for setup in study.setups()],
}
scores = pd.concat(
    study.run(trials, setups).assign(variant=variant)
    for variant, setups in variants.items()
    for trials in (singles(study.dynamics, study.dynamics), pooled(study.pool) + leave_one_out(study.pool))
)

# %% tags=["hide-input"]
keys = ["variant", *SETUP, "source"]
matrices = chapter.record(
    "variant_matrices", means(scores[scores.source.isin(study.dynamics)], *keys, "target")
)
ranked = study.rankings(scores, "variant").query("targets == 'pool'")
rankings = chapter.record("variant_rankings", with_paper(ranked))

chapter.figure(
    lambda t: heatmaps(t[t.variant == "changed"]),
    matrices,
    label="fig-variants",
    caption="The transfer matrices of the NN with bias terms and of the ridge with the stronger penalty. Compare the paper's Figs. S2 and S3.",
    alt="Heat maps of the n-RMSE by source and target for the two changed decoders.",
)


def shifts(table):
    """Changed minus default, in points of n-RMSE, for the cells with chosen sentinels."""
    errors = wide(chosen(table), [*SETUP, "source", "target"], "variant")
    return (errors["changed"] - errors["default"]).rename("shift").reset_index()


chapter.say(
    lambda t: " ".join(
        f"With chosen sentinels, the change to the {decoder} decoder moves a cell by {rows['shift'].abs().median():.2f} points at the median."
        for decoder, rows in shifts(t).replace({"nn": "NN"}).groupby("decoder")
    ),
    matrices,
)

# %% [markdown]
# Lay {numref}`fig-variants` beside {numref}`fig-transfer-error`: what matters is whether the blocks survive. The
# tables give means over the transferable targets, with the paper's value in brackets.

# %% tags=["hide-input"]
for measure, title in ("nrmse", "Table S6: n-RMSE in percent"), ("ratio", "Table S7: baseline ratio"):
    for decoder in study.decoders:
        chapter.table(
            lambda t, m=measure, d=decoder: beside_paper(
                t[t.decoder == d].sort_values("selector", kind="stable"), m, ["selector", "variant"]
            ),
            rankings,
            caption=f"{title}, {'NN without and with bias terms' if decoder == 'nn' else 'ridge with the weaker and the stronger penalty'}.",
        )


# %% tags=["hide-input"]
def within(points, paper):
    return claims_on(matrices)(
        f"Share of cells that bias terms move by under {points} point{'s' * (points > 1)} (within 10 points of the paper's)",
        f"{paper:.0%}",
        lambda t: (shifts(t).query("decoder == 'nn'")["shift"].abs() < points).mean(),
        lambda share: abs(share - paper) <= 0.1,
        "{:.0%}",
    )


def ridge_shift(place, condition, paper):
    return claims_on(matrices)(
        f"The stronger penalty raises cells {place} the diagonal (within 0.15 points of the paper's)",
        f"{paper} points",
        lambda t: shifts(t).query(f"decoder == 'ridge' and {condition}")["shift"].mean(),
        lambda shift: abs(shift - paper) <= 0.15,
        "{:.2f} points",
    )


def random_shifts(table):
    sizes = wide(table[table.decoder == "nn"], ["selector", "source", "target"], "variant").diff(axis=1)
    by_selector = sizes["changed"].abs().groupby("selector").mean()
    return by_selector["random"] / by_selector.drop("random").mean()


def keeps_class(table):
    changed = table[table.variant == "changed"].groupby(SETUP)
    return tally([set(find_classes(rows)[0]) == set(TRANSFERABLE) for _, rows in changed])


def changed(table, index, columns):
    return wide(table[table.variant == "changed"], index, columns)


def worse(table):
    errors = wide(table, keys[1:], "variant")
    return (errors["changed"] > errors["default"]).mean()


def random_is_worse(table):
    errors = changed(table, "decoder", "selector")
    return tally(errors["random"] > errors[["mincorr", "qr"]].max(axis=1))


claim = claims_on(rankings)
chapter.claims(
    within(1, 0.77),
    within(2, 0.90),
    claims_on(matrices)(
        "Bias terms move the cells of random sentinels further than those of chosen ones",
        "larger shifts",
        random_shifts,
        lambda factor: factor > 1,
        "{:.1f} times",
    ),
    ridge_shift("on", "source == target", 0.25),
    ridge_shift("off", "source != target", 0.2),
    claims_on(matrices)(
        "The 11 remain the largest class under both changes", "6 of 6", keeps_class, always, OF
    ),
    claim(
        "The changes generally raise the error (our bar: in most cases)",
        "generally",
        worse,
        lambda share: share > 0.5,
        "{:.0%}",
    ),
    claim(
        "C11 and C11L1 remain the best two sources",
        "6 of 6",
        lambda t: tally(changed(t, "source", SETUP).rank().loc[["C11", "C11L1"]].max() == 2),
        always,
        OF,
    ),
    claim("Random sentinels remain worse, as a mean over the sources", "2 of 2", random_is_worse, always, OF),
)
