# %% [markdown]
# # Selectors, decoders and measures
#
# *Sections 4.1, 4.6 and 4.7 of {cite:t}`masuda`.*
#
# This chapter opens `SentinelModel` and takes one transfer through it, step by step. A sweep is a table $X$ of
# $M = 51$ snapshots by $N$ nodes. Ten snapshots are held out. The other 41 are scaled to $[0, 1]$ by their overall
# extremes, the same for every node, and all that follows works on that scaled table.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
network = None  # A network's name or file (quick: karate; paper: dolphin)
source = "SIS"  # The dynamics that trains the decoders
target = "WC"  # The dynamics to reconstruct
seed = 0  # Seed of the split, the random sentinels, the initial weights and the per-node constants

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_study import DECODERS, NAMES, SELECTORS, claims_on
from bookkit.style import BLUE, COLORS, GREY, ORANGE, WIDTH
from netlib.datasets import get_network
from netlib.sentinels.metrics import baseline_nrmse, held_out, nrmse

chapter = Chapter(profile)
network = str(chapter.pick(network, quick="karate", paper="dolphin"))
chapter.ran_on(f"{network}, from {source} to {target}")
graph = get_network(network)
sweeps = nl.library(graph, dict.fromkeys([source, target]), seed=seed)

# %% [markdown]
# ## Choosing the sentinels
#
# **MinCorr** starts from the node that varies most. It then adds, one at a time, the node that is least like any
# chosen so far, by the Pearson correlation $\rho$ along the sweep:
#
# $$ i^\ast = \arg\min_i\ \max_{j \in \mathcal S}\ |\rho_{ij}| . $$ (eq-mincorr)
#
# **QR** takes the $n$ leading singular vectors of the table, which give each node $n$ coordinates. A QR factorisation
# with pivoting then picks nodes whose coordinates span as large a volume as a greedy choice can find.
# **Random** draws $n$ nodes uniformly.
#
# ## Decoding
#
# From the scaled readings $\mathbf s$, the **NN** decoder has one hidden layer of $H = 64$ units and no bias terms,
#
# $$ \hat{\mathbf x} = W_2\, \mathrm{ReLU}(W_1 \mathbf s) , $$ (eq-nn-decoder)
#
# and is trained by Adam on the mean squared error: 200 steps at a rate of 0.01, or 400 at 0.005 for a pool. The
# **ridge** decoder is linear. With the training readings as the rows of $Z$, and $\alpha = 0.01$,
#
# $$ \hat{\mathbf x} = W \mathbf s, \qquad (Z^\top Z + \alpha I)\, W^\top = Z^\top X . $$ (eq-ridge-decoder)

# %%
test = held_out(51, seed)
models = {
    (decoder, selector): nl.SentinelModel(selector=selector, decoder=decoder, random_state=seed).fit(
        sweeps[source][~test]
    )
    for decoder in DECODERS
    for selector in SELECTORS
}

# %% tags=["hide-input"]
degrees = pd.Series([degree for _, degree in graph.degree], index=sweeps[source].columns)
nodes = pd.DataFrame({"degree": degrees, "state": sweeps[source].mean()})
nodes = nodes.assign(**{name: nodes.index.isin(models["ridge", name].sentinels_) for name in SELECTORS})


def draw_sentinels(table):
    figure, axes = plt.subplots(1, 3, figsize=(WIDTH, 2.6), sharex=True, sharey=True)
    for ax, name in zip(axes, SELECTORS, strict=True):
        ax.plot(table.degree, table.state, ".", color="0.75")
        ax.plot(
            table.degree[table[name]], table.state[table[name]], "o", color=COLORS[name], mec="black", ms=7
        )
        ax.set(title=NAMES.get(name, name), xlabel="degree")
    axes[0].set_ylabel("mean state along the sweep")
    return figure


chapter.figure(
    draw_sentinels,
    chapter.record("selected_nodes", nodes),
    label="fig-selectors",
    caption="The sentinels of each selector (large dots) among all nodes. No selector is told the degrees.",
    alt="Three scatter plots of mean state against degree, with the chosen sentinels marked.",
)

# %% [markdown]
# Training in {eq}`eq-nn-decoder` is cheap here because the loss is quadratic in $W_2$. Its gradients need only the
# Gram matrix of the hidden units and the leading factors of $X$, never the full table of errors. The tests hold the
# result to a plain torch loop, and the manual's benchmarks give the gain.
#
# ## Calibrating to a target
#
# A target has its own units, and we see only its sentinels, $y_{ik}$ for $i \in \mathcal S$. One affine map takes
# their range onto the range $[z_-, z_+]$ of the scaled readings in training. A second one, fitted by least squares at
# the sentinels, takes the decoder's output $\hat z$ back:
#
# $$ \begin{aligned} z_{ik} &= z_- + (z_+ - z_-)\, \frac{y_{ik} - \min y}{\max y - \min y}, \\
#    (a, b) &= \arg\min \sum_{i \in \mathcal S} \sum_k \big(a \hat z_{ik} + b - y_{ik}\big)^2 . \end{aligned} $$ (eq-calibration)
#
# Every node then gets $\hat x_{ik} = a \hat z_{ik} + b$. The first map presumes that the readings cover about as much
# of the target's range as training did of the source's. So calibrate once on a wide range, and keep that copy for
# later readings.

# %%
model, truth = models["nn", "mincorr"], sweeps[target]
readings = truth[model.sentinels_]

monitor = model.calibrate(readings)
estimate = monitor.predict(readings)  # model.transfer(readings) does both

# %% tags=["hide-input"]
outward = monitor.calibration_.outward
shown = truth.columns.isin(model.sentinels_) | (np.arange(truth.shape[1]) % -(-truth.shape[1] // 64) == 0)
points = pd.DataFrame(
    {
        "output": ((estimate.loc[:, shown] - outward.offset) / outward.gain).to_numpy().ravel(),
        "estimate": estimate.loc[:, shown].to_numpy().ravel(),
        "truth": truth.loc[:, shown].to_numpy().ravel(),
        "sentinel": np.tile(truth.columns[shown].isin(model.sentinels_), len(truth)),
    }
)


def draw_calibration(table):
    figure, ax = plt.subplots()
    for is_sentinel, color, label in (False, GREY, "other nodes, unseen"), (True, ORANGE, "sentinels"):
        rows = table[table.sentinel == is_sentinel]
        ax.plot(rows.output, rows.truth, ".", color=color, ms=2 + 3 * is_sentinel, label=label)
    line = table.sort_values("output")
    ax.plot(line.output, line.estimate, color=BLUE, label="fitted at the sentinels")
    ax.set(xlabel="decoder's output, in the source's scaled units", ylabel="true state of the target")
    ax.legend()
    return figure


chapter.figure(
    draw_calibration,
    chapter.record("calibration_points", points),
    label="fig-calibration",
    caption="The way back to the target's units. The line is fitted to the orange points alone; the height of a grey point above it is that node's error.",
    alt="True target states against the decoder's output, with a straight line fitted through the sentinels' points.",
)

# %% [markdown]
# ## Measuring
#
# The error is taken over all nodes and a set $\mathcal K$ of snapshots: the ten held out if the target helped to train
# the decoder, and otherwise all 51. It is divided by the target's whole range:
#
# $$ \text{n-RMSE} = \frac{1}{\max x - \min x} \Big( \frac{1}{|\mathcal K| N} \sum_{k \in \mathcal K} \sum_i (\hat x_{ik} - x_{ik})^2 \Big)^{1/2} . $$ (eq-nrmse)
#
# The baseline gives every node the mean of the same sentinels, and the ratio compares the two:
#
# $$ r = \frac{\text{n-RMSE}}{\text{n-RMSE of } \hat x_{ik} = \frac1n \sum_{j \in \mathcal S} x_{jk}} . $$ (eq-baseline-ratio)
#
# Over several networks, both errors are averaged first and then divided.

# %%
scored = test if source == target else slice(None)
rows = []
for setup, fitted in models.items():
    error = nrmse(fitted.transfer(truth[fitted.sentinels_]), truth, scored)
    rows.append([*setup, error, error / baseline_nrmse(truth[fitted.sentinels_], truth, scored)])

# %% tags=["hide-input"]
table = pd.DataFrame(rows, columns=["decoder", "selector", "nrmse", "ratio"])
fits = list(models.values())
table["at_zero"] = [np.abs(m.decoder_(np.zeros((1, len(m.sentinels_))))).max() for m in fits]
table["leak"] = [
    (m.transfer(truth) - m.transfer(truth * truth.columns.isin(m.sentinels_))).abs().max(axis=None)
    for m in fits
]
table["weights"] = model.decoder_.hidden_weights.size + model.decoder_.output_weights.size
result = chapter.record("method_checks", table.assign(network=network))
chapter.table(
    lambda t: t.iloc[:, :4].replace(NAMES).rename(columns=NAMES),
    result,
    caption="The transfer under each set-up.",
    index=False,
)

claim = claims_on(result)
chapter.claims(
    claim(
        "Both decoders map zero input to zero output",
        "0",
        lambda t: t.at_zero.max(),
        lambda value: value == 0,
        "{:g}",
    ),
    claim(
        "Transfer uses the sentinels only: the change when every other node is erased",
        "0",
        lambda t: t.leak.max(),
        lambda value: value == 0,
        "{:g}",
    ),
    claim(
        "Weights of the NN decoder on the dolphins",
        "4,224",
        lambda t: t[t.network == "dolphin"].weights.max(),
        lambda count: count == 4224,
        "{:,.0f}",
    ),
)
chapter.choices(
    {
        "Seeds": "The paper gives none. At seed 0, the held-out values are the first ten of numpy's default_rng(0) permutation, random sentinels come from default_rng(2026), and the NN starts from torch's default weights under seed 0. These give the authors' numbers.",
        "The source's range": "Eqs. 20 to 23 take it over all 51 control values, and Eqs. 25 and 26 over the training ones. We always use the training ones, so no held-out value shapes the model.",
        "What the selectors see": "The scaled training table. For QR the text names the unscaled one, which differs when the least state is not zero; scaling makes the choice independent of the units.",
        "Training the NN": "Full-batch Adam in single precision. The gradient uses the leading 24 factors of the training table, or two a sentinel if that is more.",
        "The baseline ratio over networks": "The paper does not say how it is averaged. For each source and target we divide the mean error by the baseline's mean error, which gives its Tables S3 and S5. The mean of each network's ratio does not.",
        "Scores within one dynamics": "They too pass through the calibration, which reads the sentinels at all 51 control values.",
    }
)
