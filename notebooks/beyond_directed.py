# %% [markdown]
# # Directed and weighted networks
#
# All 14 networks of {cite:t}`masuda` are undirected and unweighted, and the paper asks whether its findings carry over. Nothing
# in the method needs a symmetric matrix of zeros and ones. We put
#
# $$ A_{ij} = w_{j \to i}, \qquad \ln w \sim \mathcal N(-\tfrac12,\ 1) , $$ (eq-edge-weights)
#
# so that weights have a mean of one and span two orders of magnitude. In the directed form, a third of the edges keep both
# directions and each of the others keeps one. The ranges of the control parameters follow the new matrix by the paper's rules.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas (quick: karate; paper: four networks)
pool = None  # Dynamics to pool, separated by commas (quick: four; paper: the 11 transferable ones)
seed = 0  # Seed of the directions, the weights and the split

# %% tags=["hide-input"]
import pandas as pd

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_figures import strips
from bookkit.sentinel_study import DEFAULT, OF, SETUP, against_best, always, claims_on, means, tally, wide
from netlib.datasets import get_network
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.dynamics.variants import rewired
from netlib.sentinels.transfer import evaluate, leave_one_out, pooled

chapter = Chapter(profile)
networks = chapter.pick(networks, quick=["karate"], paper=["dolphin", "lesmis", "celegans", "hk"])
pool = chapter.pick(pool, quick=["SIS", "GEN", "WC", "gLV"], paper=TRANSFERABLE)
forms = {"plain": (False, False), "weighted": (False, True), "directed": (True, False), "both": (True, True)}
if profile == "quick":
    forms = {name: forms[name] for name in ("plain", "both")}
chapter.ran_on(", ".join(networks))

# %%
setups = [{"decoder": "ridge", "selector": "qr"}, {"decoder": "nn", "selector": "qr"}, DEFAULT]
tables = []
for form, (directed, weighted) in forms.items():
    graphs = {name: rewired(get_network(name), directed, weighted, seed) for name in networks}
    libraries = {name: nl.library(graph, pool, weight="weight") for name, graph in graphs.items()}
    tables.append(evaluate(libraries, pooled(pool) + leave_one_out(pool), setups, seed).assign(form=form))

# %% tags=["hide-input"]
scores = pd.concat(tables)
scores["case"] = scores.source.str.endswith("L1").map({True: "left out", False: "in the pool"})
result = chapter.record("beyond_directed", means(scores, "case", "form", "network", *SETUP))
chapter.figure(
    lambda t: strips(t[t.case == "left out"], "form", "decoder"),
    result,
    label="fig-beyond-directed",
    caption="The error on a dynamics that was left out: a dot for each network and a bar for the mean. The paper's decoders have QR sentinels.",
    alt="Errors of three decoders on plain, weighted, directed, and directed and weighted networks.",
)


def ratios(table, decoder):
    return wide(table[table.decoder == decoder], ["case", "form"], "decoder", "ratio")[decoder]


chapter.table(
    lambda t: (
        against_best(t, "case", "form")
        .assign(**{"default's baseline ratio": ratios(t, "auto")})
        .round(2)
        .rename_axis(["target", "form"])
    ),
    result,
    caption="Mean n-RMSE in percent, beside the better of the paper's two decoders.",
)

# %% [markdown]
# The method carries over to every form. Direction costs little. Uneven weights cost more on a dynamics that was left out, and
# narrow the default's lead there. A likely reason is that a node with one dominant edge follows that neighbour, and no longer
# just its degree, which is what the dynamics of the pool have in common. All sweeps here assume that the weights and directions
# are known.

# %% tags=["hide-input"]
claim = claims_on(result)


def cost(form):
    return claim(
        f"The default's error on a left-out dynamics, {form} over plain".replace(
            "both", "directed and weighted"
        ),
        "our target: under 2",
        lambda t: against_best(t, "case", "form").default["left out"].pipe(lambda e: e[form] / e["plain"]),
        lambda value: value < 2,
        "{:.2f}",
    )


chapter.claims(
    claim(
        "The paper's NN transfers in every form, by the paper's threshold on r",
        "r under 0.8",
        lambda t: tally(ratios(t, "nn") < 0.8),
        always,
        OF,
    ),
    *map(cost, ["weighted", "directed", "both"]),
    claim(
        "The default beats the paper's decoders in every form",
        "always",
        lambda t: tally(against_best(t, "case", "form")["times lower"] > 1),
        always,
        OF,
    ),
)
