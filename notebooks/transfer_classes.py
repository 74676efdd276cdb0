# %% [markdown]
# # Classes of dynamics
#
# *Sections 2.4 and S2 of {cite:t}`masuda`, with its Fig. 5 and Table S1.*
#
# No source serves every target, but the blocks of {numref}`fig-transfer-error` hint at families. To find them, make
# the dynamics the nodes of a second network, and draw an arrow wherever a transfer is both accurate and clearly
# better than the baseline:
#
# $$ \mathrm S \to \mathrm T \quad\text{if}\quad \text{n-RMSE}(\mathrm S \to \mathrm T) < 15\,\% \quad\text{and}\quad r(\mathrm S \to \mathrm T) < 0.8 . $$ (eq-transfer-link)
#
# Both scores are means over networks. A *class* is a weakly connected component: its members are joined by a chain
# of arrows, whichever way they point. The recorded scores are those of {doc}`transfer_matrix`, on the paper's 14 networks.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas
dynamics = None  # Dynamics, separated by commas (default: all 16)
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
import numpy as np
import pandas as pd

from bookkit import Chapter
from bookkit.published import Result
from bookkit.sentinel_figures import class_graph
from bookkit.sentinel_study import OF, SETUP, Study, always, claims_on, means, setup_name, tally
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.sentinels.classes import find_classes, lowest_threshold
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
scores = evaluate(study.libraries, singles(study.dynamics, study.dynamics), study.setups(), seed)
classes = {
    setup: find_classes(rows, max_nrmse, max_ratio) for setup, rows in scores.groupby(["decoder", "selector"])
}

# %% tags=["hide-input"]
result = Result(chapter.recorded("transfer_means").recorded, means(scores, *SETUP, "source", "target"))


def by_setup(table):
    return {setup_name(setup): rows for setup, rows in table.groupby(SETUP, sort=False)}


def describe(table):
    rows = {}
    for setup, scores in by_setup(table).items():
        found = find_classes(scores, max_nrmse, max_ratio)
        rows[setup] = [
            ", ".join(str(len(members)) for members in found),
            "; ".join(map(" + ".join, found[1:])),
        ]
    return pd.DataFrame(rows, index=["sizes", "outside the largest class"]).T


chapter.figure(
    lambda t: class_graph(next(iter(by_setup(t).values())), max_nrmse, max_ratio),
    result,
    label="fig-transfer-classes",
    caption="The transfer network. An arrow runs from a source to each target that it reconstructs; colours are classes. Compare the paper's Fig. 5.",
    alt="A directed graph of the dynamics, with the largest class on a ring and the other classes beside it.",
)
chapter.table(describe, result, caption="The classes under each set-up.")

# %% [markdown]
# The paper finds one class of eleven, and outside it NM, EUT and VEG: the only models here whose state spreads by
# diffusion, $\sum_j A_{ij}(x_j - x_i)$. It suggests that this coupling is what sets them apart. But they are also
# the only ones with random per-node constants, and this experiment cannot tell the two causes apart. Part III does.
#
# ## Do the thresholds matter?
#
# Lowering a threshold removes arrows until a class splits. That happens at the worst link of the class's minimum
# spanning tree, so no search is needed. The further that lies below the threshold in {eq}`eq-transfer-link`, the
# less the classes owe to our choice of it.

# %% tags=["hide-input"]
TABLE_S1 = {
    "NN, MinCorr": (0.489, 6.2, 7.1),
    "NN, QR": (0.513, 6.1, 6.1),
    "NN, random": (0.604, 5.5, 6.2),
    "ridge, MinCorr": (0.416, 5.4, 5.4),
    "ridge, QR": (0.353, 5.1, 5.1),
    "ridge, random": (0.579, 5.5, 6.0),
}
COLUMNS = ["lowest r", "lowest n-RMSE (%)", "lowest n-RMSE (%) at r = 0.65"]


def margins(table):
    rows = {}
    for setup, scores in by_setup(table).items():
        survives = find_classes(scores, max_nrmse, 0.65) == find_classes(scores, max_nrmse, max_ratio)
        rows[setup] = [
            lowest_threshold(scores, "ratio", max_nrmse, max_ratio),
            lowest_threshold(scores, "nrmse", max_nrmse, max_ratio),
            lowest_threshold(scores, "nrmse", max_nrmse, 0.65) if survives else np.nan,
        ]
    return pd.DataFrame(rows, index=COLUMNS).T


def beside_table_s1(table):
    both = pd.concat({"ours": margins(table), "paper": pd.DataFrame(TABLE_S1, index=COLUMNS).T}, axis=1)
    return both.swaplevel(axis=1)[COLUMNS].round(3)


chapter.table(
    beside_table_s1,
    result,
    caption="How far each threshold can fall, with the other fixed, before the classes change. A dash: they have changed already. Compare the paper's Table S1.",
)

# %% tags=["hide-input"]
claim = claims_on(result)
PAPER = {frozenset(members) for members in (TRANSFERABLE, ["EUT1", "EUT2"], ["VEG1", "VEG2"], ["NM"])}


def as_in_paper(table, nrmse=15, ratio=0.8):
    found = [find_classes(scores, nrmse, ratio) for scores in by_setup(table).values()]
    return tally([set(map(frozenset, partition)) == PAPER for partition in found])


def unmoved(table):
    return tally([find_classes(s, np.inf, 0.8) == find_classes(s, 15, 0.8) for s in by_setup(table).values()])


chapter.claims(
    claim(
        "The classes are the 11, EUT1 + EUT2, VEG1 + VEG2 and NM, in every set-up",
        "6 of 6",
        as_in_paper,
        always,
        OF,
    ),
    claim(
        "They last while the threshold on r falls to about 0.6 (our bar: 0.65)",
        "0.604",
        lambda t: margins(t).iloc[:, 0].max(),
        lambda r: r <= 0.65,
        "{:.3f}",
    ),
    claim(
        "They last while the threshold on n-RMSE falls to about 6 % (our bar: 7.5 %)",
        "6.2 %",
        lambda t: margins(t).iloc[:, 1].max(),
        lambda e: e <= 7.5,
        "{:.1f} %",
    ),
    claim(
        "Likewise with the threshold on r at 0.65 (our bar: 8.5 %)",
        "7.1 %",
        lambda t: margins(t).iloc[:, 2].max(skipna=False),
        lambda e: e <= 8.5,
        "{:.1f} %",
    ),
    claim("Raising the threshold on n-RMSE leaves the classes as they are", "6 of 6", unmoved, always, OF),
    claim(
        "No pair has r under 0.8 with an n-RMSE of 15 % or more",
        "0 pairs",
        lambda t: int(((t.nrmse >= 15) & (t.ratio < 0.8) & (t.source != t.target)).sum()),
        lambda count: count == 0,
        "{} pairs",
    ),
)
chapter.choices(
    {
        "Classes under the other set-ups": "Section 2.4 sends the reader to S1 for them, but S1 is about the number of sentinels. They are in S2.",
        "Per-node constants": "Those of NM, EUT and VEG are drawn independently of each other. The paper does not say so, and the split among the five depends on it, as Part III shows.",
    }
)
