# %% [markdown]
# # One source, one target
#
# *Section 2.2 of {cite:t}`masuda`, with its Figs. 1 and 2.*
#
# The paper's first example trains a decoder on an epidemic (SIS) among 62 dolphins, and then points it at a model
# of neural activity (Wilson–Cowan, WC) on the same network. The two share nothing but the wiring:
#
# $$ \text{SIS:}\ \ \dot x_i = -x_i + \beta\,(1 - x_i) \sum_j A_{ij} x_j , \qquad
#    \text{WC:}\ \ \dot x_i = -x_i + D \sum_j \frac{A_{ij}}{1 + e^{-(x_j - 3)}} . $$ (eq-sis-and-wc)
#
# One state is a probability and saturates at 1. The other grows without bound, in proportion to a node's degree.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
network = None  # A network's name or file (quick: karate; paper: dolphin)
source = "SIS"  # The dynamics that trains the decoder
target = "WC"  # The dynamics to reconstruct
selector = "mincorr"  # mincorr, qr or random
decoder = "nn"  # nn or ridge
n_sentinels = None  # Number of sentinels (default: the floor of ln N)
device = "auto"  # Where the NN decoder trains; "auto" takes a GPU when there is one
seed = 0  # Seed of the split, the random sentinels, the initial weights and the per-node constants

# %% tags=["hide-input"]
import pandas as pd
from sklearn.base import clone

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_figures import curves, node_panels
from bookkit.sentinel_study import NAMES, claims_on
from netlib.datasets import get_network
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.sentinels.metrics import held_out
from netlib.sentinels.transfer import score

chapter = Chapter(profile)
network = str(chapter.pick(network, quick="karate", paper="dolphin"))
chapter.ran_on(f"{network}, from {source} to {target}")
graph = get_network(network)

# %% [markdown]
# ## Within one dynamics
#
# Ten of the 51 control values are held out. The sentinels and the decoder come from the other 41.

# %%
sweeps = nl.library(graph, dict.fromkeys([source, target]), seed=seed)
test = held_out(51, seed)

model = nl.SentinelModel(n_sentinels, selector=selector, decoder=decoder, device=device, random_state=seed)
model.fit(sweeps[source][~test])
within = model.transfer(sweeps[source][model.sentinels_])

# %% tags=["hide-input"]
chapter.figure(
    node_panels,
    chapter.record("example_within", curves(sweeps[source], model.sentinels_, **{source: within})),
    label="fig-example-within",
    caption="The source dynamics, one panel a node (at most 64), with the sentinels in yellow. The solid line is the truth and the dashed one the reconstruction. Compare the paper's Fig. 1.",
    alt="A grid of small panels, each with a node's true and reconstructed equilibrium curve.",
)

# %% [markdown]
# ## Across dynamics
#
# `transfer` reads the target at the sentinels and nowhere else. It stretches those readings onto the range that
# the decoder knows, decodes them, and maps the result back with one gain and one offset, fitted at the sentinels.
#
# For comparison, a second decoder trains on a *pool*: the paper's 11 transferable dynamics without the target
# (C11L1), or the other 15 if the target is not among the 11 (C16L1). It chooses its own sentinels.

# %%
across = model.transfer(sweeps[target][model.sentinels_])

members = TRANSFERABLE if target in TRANSFERABLE else list(nl.DYNAMICS)
others = nl.library(graph, [name for name in members if name != target], seed=seed)
pooled = clone(model).fit({name: sweep[~test] for name, sweep in others.items()})
from_pool = pooled.transfer(sweeps[target][pooled.sentinels_])

# %% tags=["hide-input"]
pool = f"C{len(members)}L1"
nodewise = chapter.record(
    "example_across", curves(sweeps[target], model.sentinels_, **{source: across, pool: from_pool})
)
chapter.figure(
    node_panels,
    nodewise,
    label="fig-example-across",
    caption="The target dynamics (solid), reconstructed by the single source's decoder (dashed, with its sentinels in yellow) and by a pool that never saw the target (dotted). Compare the paper's Fig. 2.",
    alt="A grid of small panels, each with a node's true curve and two reconstructions of it.",
)
chapter.save("estimate", across)
chapter.save("truth", sweeps[target])

rows = []
for name, fitted, tested in (source, model, source), (source, model, target), (pool, pooled, target):
    error, ratio = score(fitted, sweeps[tested], test if name == tested else slice(None))
    sentinels = ", ".join(map(str, fitted.sentinels_))
    rows.append([network, name, tested, decoder, selector, error, ratio, sentinels])
columns = ["network", "source", "target", "decoder", "selector", "nrmse", "ratio", "sentinels"]
scores = chapter.record("example_scores", pd.DataFrame(rows, columns=columns).drop_duplicates())
chapter.table(
    lambda t: t.drop(columns=["decoder", "selector"]).rename(columns=NAMES),
    scores,
    caption="Scores. A dynamics that trained the decoder is scored on its held-out values only.",
    index=False,
)
chapter.say(
    lambda t: " ".join(
        f"{r.source}→{r.target}: n-RMSE {r.nrmse:.2f} %, r = {r.ratio:.3f}." for r in t.itertuples()
    ),
    scores,
)

# %% [markdown]
# In {numref}`fig-example-across`, look at the highest and the lowest nodes. A single source can only redraw its own
# pattern of differences between nodes, stretched to fit. A pool has seen several such patterns, and the sentinels'
# readings tell it which mixture applies. {doc}`transfer_matrix` repeats the test for every pair of dynamics.

# %% tags=["hide-input"]
claim = claims_on(scores)


def on_dolphins(table, source, target, measure):
    keyed = table.set_index(["network", "decoder", "selector", "source", "target"]).sort_index()
    return keyed.loc[("dolphin", "nn", "mincorr", source, target), measure]


def near(source, target, measure, paper, margin):
    unit, digits = (" %", 2) if measure == "nrmse" else ("", 3)
    return claim(
        f"Dolphins, {source}→{target}: {'n-RMSE' if unit else 'baseline ratio'}, within {margin:g}",
        f"{paper:.{digits}f}{unit}",
        lambda t: on_dolphins(t, source, target, measure),
        lambda value: abs(value - paper) <= margin,
        f"{{:.{digits}f}}{unit}",
    )


def share_improved(table):
    errors = table[["SIS", "C11L1"]].sub(table.truth, axis=0).pow(2).groupby(table.node).mean()
    return (errors.C11L1 < errors.SIS).mean()


chapter.claims(
    near("SIS", "SIS", "nrmse", 0.40, 0.2),
    near("SIS", "SIS", "ratio", 0.025, 0.015),
    near("SIS", "WC", "nrmse", 6.21, 0.4),
    near("SIS", "WC", "ratio", 0.425, 0.03),
    near("C11L1", "WC", "nrmse", 2.32, 0.4),
    near("C11L1", "WC", "ratio", 0.166, 0.03),
    claims_on(nodewise)(
        "The pool beats SIS on nearly every node (our bar: 80 % of them)",
        "nearly every node",
        share_improved,
        lambda share: share >= 0.8,
        "{:.0%}",
    ),
)
