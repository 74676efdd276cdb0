# %% [markdown]
# # Outside the training range
#
# The held-out control values of {cite:t}`masuda` lie between training values. A monitor matters most when a system goes where it
# has not been. We train on the paper's range $[p_0, p_1]$, and test at
#
# $$ p = p_1 + e\,(p_1 - p_0), \qquad 0 < e \le 1 , $$ (eq-excess)
#
# with no new calibration. The error at each excess $e$ is in percent of the range of the states over the whole doubled sweep.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas (quick: karate; paper: six networks)
dynamics = None  # Dynamics, separated by commas (quick: SIS and WC; paper: seven)
seed = 0  # Seed of the search for sentinels and of the NN's initial weights

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_study import DEFAULT, NAMES, claims_on, wide
from bookkit.style import COLORS, WIDTH
from netlib.datasets import get_network
from netlib.sentinels.stress import past_the_range
from netlib.tasks import run

chapter = Chapter(profile)
networks = chapter.pick(
    networks, quick=["karate"], paper=["dolphin", "celegans", "lfr", "hk", "euroroad", "email_uni"]
)
dynamics = chapter.pick(
    dynamics, quick=["SIS", "WC"], paper=["SIS", "SIR", "MSIS1", "DW", "MUT", "GEN", "WC"]
)
chapter.ran_on(", ".join(networks))

# %%
setups = [{"decoder": "ridge", "selector": "qr"}, {"decoder": "nn", "selector": "qr"}, DEFAULT]
models = [nl.SentinelModel(**setup, random_state=seed) for setup in setups]
excess = np.arange(1, 11) / 10
jobs = {}
for network in networks:
    graph = get_network(network)
    for name, inside in nl.library(graph, dynamics).items():
        outside = nl.sweep(graph, name, values=inside.index.max() + excess * np.ptp(inside.index))
        jobs[network, name] = dict(inside=inside, outside=outside.set_axis(excess), models=models)
tables = run(past_the_range, jobs.values(), "Extrapolation")

# %% tags=["hide-input"]
scores = pd.concat(tables, keys=jobs, names=["network", "dynamics", "row"]).reset_index(
    ["network", "dynamics"]
)
scores = scores.rename(columns={"value": "excess"})
measures = ["nrmse", "coverage", "flagged"]
result = chapter.record(
    "beyond_range",
    scores.groupby(["dynamics", "decoder", "excess"], sort=False, as_index=False)[measures].mean(),
)


def draw(table):
    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3.1))
    for decoder, line in wide(table, "excess", "decoder").items():
        left.plot(line, marker="o", color=COLORS[decoder], label=NAMES.get(decoder, decoder))
    shares = 100 * table.groupby("excess")[["coverage", "flagged"]].mean()
    sns.lineplot(
        shares.set_axis(["values inside the 90 % interval", "readings flagged"], axis=1),
        markers=True,
        ax=right,
    )
    left.set(xlabel="excess e", ylabel=NAMES["nrmse"], ylim=(0, None))
    right.set(xlabel="excess e", ylabel="share (%)", ylim=(0, 104))
    left.legend()
    return figure


chapter.figure(
    draw,
    result,
    label="fig-beyond-range",
    caption="Past the end of the training range: the error (left), and the default's own warnings (right). Means over networks and dynamics.",
    alt="Errors that grow with the excess for all three decoders, beside the coverage and the share of flagged readings.",
)
chapter.table(
    lambda t: (
        wide(t[t.excess.isin([0.2, 1])], "dynamics", ["excess", "decoder"]).round(2).rename(columns=NAMES)
    ),
    result,
    caption="n-RMSE in percent, at a fifth of the range past its end and at twice the range.",
)

# %% [markdown]
# Extrapolation works best where the states only grow in proportion, as under GEN and WC, and there the plain ridge beats the
# default. It is hardest where something new happens: the nodes that had not yet tipped under DW give no hint of when they will.
# No decoder can know that from the training range, so the useful thing is to say so.
#
# The default holds out the end of its own training sweep to see how fast its errors grow, and widens its intervals at that rate.
# We chose this rule on dolphin, proximity and BA. The flag is no guide here: it stays down for a dynamics that saturates,
# because the readings then hardly leave their old range.

# %% tags=["hide-input"]
claim = claims_on(result)


def share_of_best(table):
    errors = table.groupby("decoder").nrmse.mean()
    return errors["auto"] / errors.drop("auto").min()


chapter.claims(
    claim(
        "A fifth of the range past its end, the NN's error is still under the paper's threshold for transfer",
        "under 15 %",
        lambda t: wide(t, "excess", "decoder").nn[0.2],
        lambda value: value < 15,
        "{:.2f} %",
    ),
    claim(
        "Past the range, the default's error over that of the better of the paper's decoders",
        "at most 1",
        share_of_best,
        lambda value: value <= 1,
        "{:.2f}",
    ),
    claim(
        "From an excess of a half on, the default flags the readings",
        "over 80 %",
        lambda t: t[t.excess >= 0.5].flagged.mean(),
        lambda value: value > 0.8,
        "{:.0%}",
    ),
    claim(
        "Past the range, the 90 % intervals keep their coverage",
        "at least 85 %",
        lambda t: t.coverage.mean(),
        lambda value: value >= 0.85,
        "{:.0%}",
    ),
)
