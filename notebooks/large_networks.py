# %% [markdown]
# # Larger networks
#
# *Do the classes and the $\ln N$ rule survive on the networks that the authors had to leave out?*
#
# The largest network of {cite:t}`masuda` has 11,558 nodes. Their collection holds four larger ones, which cost too much to
# simulate: FOLDOC's cross-references, a "tree of life", word associations and Enron's email. They are also far denser than
# most of the 14. Here they get all 16 dynamics and the same experiments, with
#
# $$ n = \lfloor c\,\lfloor \ln N \rfloor \rfloor $$ (eq-large-count)
#
# sentinels and $c = 1$ unless we say otherwise. `make paper PART=large` records the full run.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Names or files, with commas between (quick: clustered_100; paper: the four large ones)
multipliers = None  # Multiples c of the default number of sentinels (0.5, 1 and 2)
seed = 0  # Seed of the split and the per-node constants

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_figures import strips
from bookkit.sentinel_study import DEFAULT, NAMES, OF, always, claims_on, setup_name, tally, wide
from bookkit.style import COLORS, WIDTH
from netlib.datasets import LARGE_NETWORKS, get_network
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.sentinels.classes import find_classes
from netlib.sentinels.model import default_count
from netlib.sentinels.transfer import evaluate, leave_one_out, pooled, singles

chapter = Chapter(profile)
networks = chapter.pick(networks, quick=["clustered_100"], paper=LARGE_NETWORKS)
multipliers = chapter.pick(multipliers, quick=[0.5, 1.0, 2.0], paper=[0.5, 1.0, 2.0])
chapter.ran_on(", ".join(networks))
graphs = {name: get_network(name) for name in networks}

# %%
libraries = {name: nl.library(graph, seed=seed) for name, graph in graphs.items()}
everything = list(nl.DYNAMICS)
ridge = {"decoder": "ridge", "selector": "qr"}
nn = {"decoder": "nn", "selector": "qr"}

pools = pooled(TRANSFERABLE) + leave_one_out(TRANSFERABLE)
runs = [
    evaluate(libraries, singles(everything, everything), [ridge], seed),
    evaluate(libraries, pools, [ridge, nn, DEFAULT], seed),
    evaluate(libraries, pooled(everything), [ridge, nn, DEFAULT], seed),
]
recounts = {
    c: evaluate(libraries, pooled(TRANSFERABLE), [ridge, DEFAULT], seed, multiplier=c) for c in multipliers
}

# %% tags=["hide-input"]
sizes = pd.DataFrame(
    [(name, len(g), g.number_of_edges(), default_count(len(g))) for name, g in graphs.items()],
    columns=["network", "nodes", "edges", "sentinels"],
)
result = chapter.record("large_networks", pd.concat(runs).merge(sizes))
counted = chapter.record("large_counts", pd.concat(t.assign(multiplier=c) for c, t in recounts.items()))
POOLS = ["C11", "C16", "C11L1"]


def classes(table):
    return find_classes(table[table.decoder == "ridge"])


def describe(rows):
    found = classes(rows)
    return pd.Series(
        {
            **rows[["nodes", "edges", "sentinels"]].iloc[0],
            "sizes of the classes": ", ".join(str(len(members)) for members in found),
            "outside the largest": "; ".join(" + ".join(members) for members in found[1:]),
        }
    )


# %% [markdown]
# ## The classes
#
# As in {doc}`transfer_classes`, a source is linked to a target when its n-RMSE is under 15 % and its baseline ratio under
# 0.8. The paper draws its classes from means over networks. A single network's classes are noisier, and we show both.

# %% tags=["hide-input"]
chapter.table(
    lambda t: t.groupby("network", sort=False).apply(describe),
    result,
    caption="Each network's own classes, with the ridge decoder and QR sentinels.",
)
chapter.say(
    lambda t: (
        f"From the means over these networks, the classes are: {'; '.join(' + '.join(c) for c in classes(t))}."
    ),
    result,
)

# %% [markdown]
# In the recorded run the eleven stay together on every network. The border around them does not always hold: on FOLDOC and the
# tree of life, some or all of the diffusive dynamics join them. A class takes only one link, so a single pair that passes the
# thresholds is enough for that.
#
# ## The pools


# %% tags=["hide-input"]
def by_network(table):
    rows = table[table.source.isin(POOLS)]
    return rows.groupby(["source", "decoder", "selector", "network"], as_index=False, sort=False).nrmse.mean()


def beside_the_fourteen(table):
    runs = {"these networks": table, "the paper's 14": chapter.recorded("transfer").recorded}
    columns = {}
    for name, scores in runs.items():
        if scores is not None:
            scores = scores[scores.selector.isin(["qr", "auto"]) & scores.source.isin(POOLS)]
            columns[name] = scores.groupby(["source", "decoder"]).nrmse.mean()
    return pd.DataFrame(columns).round(2).rename(index=NAMES)


chapter.figure(
    lambda t: strips(by_network(t), "source", "decoder"),
    result,
    label="fig-large-pools",
    caption="The pooled models: a dot for each network and a bar for the mean. The paper's decoders have QR sentinels.",
    alt="Errors of the C11, C11L1 and C16 pools for the ridge, NN and default decoders.",
)
chapter.table(
    beside_the_fourteen, result, caption="Mean n-RMSE in percent, beside the recorded run on the 14 networks."
)

# %% [markdown]
# ## The $\ln N$ rule
#
# The rule holds if $\lfloor \ln N \rfloor$ sentinels, about one node in two thousand here, still give errors like those on
# the smaller networks. In the recorded run they do, for every pool and decoder. It is a convention and not a threshold: {numref}`fig-large-counts` shows what half or twice as many do.
# The ridge gains from more. The default does not on this pool, whose members it already recognises from half as many.


# %% tags=["hide-input"]
def against_count(table):
    setups = table.groupby(["decoder", "selector"], sort=False)
    figure, axes = plt.subplots(1, len(setups), figsize=(WIDTH, 3), sharey=True)
    for ax, (setup, rows) in zip(axes, setups, strict=True):
        lines = wide(rows, "multiplier", "network")
        ax.plot(lines, marker="o", label=list(lines))
        ax.set(title=setup_name(setup), xlabel="sentinels, in multiples c of the default", xticks=lines.index)
        ax.title.set_color(COLORS[setup[0]])
    axes[0].set(ylabel=NAMES["nrmse"], ylim=(0, None))
    axes[-1].legend()
    return figure


chapter.figure(
    against_count,
    counted,
    label="fig-large-counts",
    caption="The error of the C11 pool against the number of sentinels.",
    alt="One curve for each network: falling for the ridge decoder, and low and flat for the default.",
)

# %% tags=["hide-input"]
claim = claims_on(result)


def error(table, source, decoder):
    return table[(table.source == source) & (table.decoder == decoder)].nrmse.mean()


def default_wins(table):
    errors = wide(by_network(table), ["source", "network"], "decoder")
    return tally(errors.auto < errors[["ridge", "nn"]].min(axis=1))


chapter.claims(
    claim(
        "The paper's 11 transferable dynamics fall in one class",
        "11 of 11, on its networks",
        lambda t: max(len(set(members) & set(TRANSFERABLE)) for members in classes(t)),
        lambda count: count == len(TRANSFERABLE),
        "{} of 11",
    ),
    claim(
        "The classes have the paper's sizes",
        "11, 2, 2, 1",
        lambda t: ", ".join(str(len(members)) for members in classes(t)),
        lambda found: found == "11, 2, 2, 1",
    ),
    claim(
        "With ⌊ln N⌋ sentinels and the NN decoder, C11's error stays under twice the paper's best",
        "1.53 %, on its networks",
        lambda t: error(t, "C11", "nn"),
        lambda value: value < 2 * 1.53,
        "{:.2f} %",
    ),
    claim(
        "Likewise on a dynamics that was left out (C11L1)",
        "2.97 %, on its networks",
        lambda t: error(t, "C11L1", "nn"),
        lambda value: value < 2 * 2.97,
        "{:.2f} %",
    ),
    claim(
        "The default beats both of the paper's decoders, by network and pool",
        "always",
        default_wins,
        always,
        OF,
    ),
)
