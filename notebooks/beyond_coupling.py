# %% [markdown]
# # Coupling or constants?
#
# Five of the 16 dynamics stand apart from the other eleven, and from one another ({doc}`transfer_classes`). {cite:t}`masuda`
# point to their diffusive coupling. But the five differ in a second way as well: each node has a random constant $c_i$ of its own.
#
# $$ \dot x_i = F(x_i;\, c_i) + D \sum_j A_{ij}\,(x_j - x_i)
#    \qquad \text{against} \qquad \dot x_i = F\Big(x_i,\ \sum_j A_{ij}\, G(x_j)\Big) . $$ (eq-two-couplings)
#
# We cross the two causes. Each of nine dynamics gets either coupling, with constants of its own, with one draw that all share, or
# with none.
#
# - NM, EUT and VEG get adjacency coupling by dropping the term $-x_i$ and scaling the sum by the leading eigenvalue.
# - SIS, DW, GEN and WC get Laplacian coupling about a mean field, which keeps their bifurcation. Their constant scales a node's
#   input by up to a quarter.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas (quick: karate; paper: five networks)
dynamics = None  # One-variable dynamics to change, separated by commas (quick: EUT2; paper: nine)
seed = 0  # Seed of the split and the per-node constants

# %% tags=["hide-input"]
from dataclasses import replace
from itertools import product

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_study import claims_on
from bookkit.style import WIDTH
from netlib.datasets import get_network
from netlib.dynamics.catalogue import TRANSFERABLE, find_model
from netlib.dynamics.variants import CONSTANTS, variant
from netlib.sentinels.classes import find_classes
from netlib.sentinels.transfer import Trial, evaluate, singles

chapter = Chapter(profile)
FIVE = [name for name in nl.DYNAMICS if name not in TRANSFERABLE]
networks = chapter.pick(
    networks, quick=["karate"], paper=["dolphin", "proximity", "ba", "euroroad", "email_uni"]
)
dynamics = chapter.pick(dynamics, quick=["EUT2"], paper=["SIS", "DW", "GEN", "WC", *FIVE])
chapter.ran_on(", ".join(networks))
graphs = {name: get_network(name) for name in networks}

# %%
designs = {" ".join(design): design for design in product(dynamics, ["adjacency", "laplacian"], CONSTANTS)}
variants = [replace(variant(find_model(d), *change), name=name) for name, (d, *change) in designs.items()]
libraries = {name: nl.library(graph, [*nl.DYNAMICS, *variants], seed) for name, graph in graphs.items()}

ridge = [{"decoder": "ridge", "selector": "qr"}]
trials = [
    Trial("C11", tuple(d for d in TRANSFERABLE if d != design[0]), (name,))
    for name, design in designs.items()
]
scores = evaluate(libraries, trials, ridge, seed)

# %% [markdown]
# ## What separates the five from the eleven
#
# We reconstruct each variant from the pool of eleven, less the variant's own original. The baseline ratio $r$ says whether the
# pool knows anything about which node is which: the paper links two dynamics where $r < 0.8$.

# %% tags=["hide-input"]
scores[["dynamics", "coupling", "constants"]] = [designs[name] for name in scores.target]
scores["baseline"] = (scores.nrmse / scores.ratio).round(6)
scores["family"] = scores.dynamics.isin(FIVE).map({True: "the five", False: "of the eleven"})
columns = ["network", "family", "dynamics", "coupling", "constants", "nrmse", "baseline"]
result = chapter.record("beyond_coupling", scores[columns])
ALIKE = 0.1  # percent of the range


def summary(table, *by):
    sums = table.groupby(list(by), sort=False)[["nrmse", "baseline"]].mean()
    return sums.assign(ratio=(sums.nrmse / sums.baseline).where(sums.baseline > ALIKE))


def draw(table):
    ratios = summary(table[table.constants != "shared"], "coupling", "constants", "dynamics").ratio
    ratios = ratios.unstack("dynamics").reindex(columns=table.dynamics.unique())
    names = [f"{coupling}, {'no' if kind == 'none' else 'with'} constants" for coupling, kind in ratios.index]
    figure, ax = plt.subplots(figsize=(WIDTH, 2.4))
    style = dict(annot=True, fmt=".2f", cmap="RdBu_r", vmin=0, vmax=1.6, linewidths=1)
    sns.heatmap(ratios.set_axis(names), cbar_kws={"label": "baseline ratio r"}, ax=ax, **style)
    ax.tick_params("y", rotation=0)
    return figure


chapter.figure(
    draw,
    result,
    label="fig-beyond-coupling",
    caption="The baseline ratio of each variant: blue transfers and red does not. In a blank cell all nodes are alike, so there is no ratio.",
    alt="A heat map of nine dynamics under two couplings, with and without constants.",
)
chapter.table(
    lambda t: (
        summary(t[t.constants != "shared"], "family", "coupling", "constants")
        .round(2)
        .set_axis(["n-RMSE (%)", "baseline's n-RMSE (%)", "ratio of the two"], axis=1)
    ),
    result,
    caption="Means over the networks and over each family's dynamics.",
)

# %% [markdown]
# The two causes do different jobs. Laplacian coupling vanishes when neighbours agree, so it leaves no mark of a node's degree:
# without constants, all nodes are simply equal. The constants then supply all the differences between nodes, and no other
# dynamics can know them. Adjacency coupling writes the degree into the states, and the five then transfer as far as that mark
# outweighs their constants.
#
# ## What separates the five from one another
#
# Now we keep the paper's couplings, and only let the five share one draw of constants, scaled to each one's range.

# %% tags=["hide-input"]
rows = []
for kind in "own", "shared":
    names = [f"{d} laplacian {kind}" if d in FIVE and d in dynamics else d for d in nl.DYNAMICS]
    for members in find_classes(evaluate(libraries, singles(names, names), ridge, seed)):
        rows.append((kind, len(members), ", ".join(name.split()[0] for name in members)))
classes = chapter.record("beyond_classes", pd.DataFrame(rows, columns=["constants", "size", "class"]))
chapter.table(lambda t: t, classes, caption="The classes under the paper's thresholds.", index=False)

# %% [markdown]
# With a shared draw, the five form one class. So the split among them is an effect of drawing their constants apart. What
# separates them from the eleven is the coupling, which lets those constants decide how the nodes differ.


# %% tags=["hide-input"]
def ratio(text, family, coupling, constants, transfers):
    return claims_on(result)(
        text,
        "r under 0.8" if transfers else "r of 0.8 or more",
        lambda t: summary(t, "family", "coupling", "constants").ratio[family, coupling, constants],
        lambda value: (value < 0.8) == transfers,
        "{:.2f}",
    )


chapter.claims(
    ratio(
        "With adjacency coupling and no constants, the five transfer", "the five", "adjacency", "none", True
    ),
    ratio(
        "With adjacency coupling, they transfer despite their constants", "the five", "adjacency", "own", True
    ),
    ratio("Constants alone do not isolate the eleven", "of the eleven", "adjacency", "own", True),
    ratio("Constants with Laplacian coupling do", "of the eleven", "laplacian", "own", False),
    claims_on(result)(
        "With Laplacian coupling and no constants, all nodes are alike",
        "no difference, by symmetry",
        lambda t: summary(t, "coupling", "constants").baseline["laplacian", "none"],
        lambda value: value < ALIKE,
        "{:.3f} %",
    ),
    claims_on(classes)(
        "With shared constants, the five form one class",
        "11, 5",
        lambda t: ", ".join(map(str, t[t.constants == "shared"]["size"])),
        lambda sizes: sizes == "11, 5",
    ),
)
