# %% [markdown]
# # The networks
#
# *Sections 4.5 and S5 of {cite:t}`masuda`, with its Table S8.*
#
# A method that works on one graph may owe it to that graph. The paper uses fourteen, undirected, unweighted and
# connected: nine measured and five drawn from models. They differ in size, and in how unequal their degrees $k_i$
# are, which we sum up by
#
# $$ \kappa = \frac{\langle k^2 \rangle}{\langle k \rangle^2} . $$ (eq-degree-heterogeneity)
#
# It is 1 when all nodes have the same degree, and large when there are hubs. `load_network` downloads each file once
# and checks its hash. The quick profile uses networks that need no download instead.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from bookkit import Chapter
from bookkit.sentinel_study import OF, QUICK_NETWORKS, REFERENCE, always, claims_on, tally
from bookkit.style import BLUE, WIDTH
from netlib.datasets import PAPER_NETWORKS, get_network
from netlib.sentinels.model import default_count

chapter = Chapter(profile)
networks = chapter.pick(networks, quick=QUICK_NETWORKS, paper=PAPER_NETWORKS)
chapter.ran_on(", ".join(networks))

# %%
graphs = {name: get_network(name) for name in networks}
degrees = {name: np.array([degree for _, degree in graph.degree]) for name, graph in graphs.items()}

# %% tags=["hide-input"]
paper = pd.read_csv(REFERENCE / "sentinel-paper-networks.csv", index_col="network")
rows = [
    [
        name,
        len(k),
        graphs[name].number_of_edges(),
        round(k.mean(), 2),
        k.max(),
        default_count(len(k)),
        np.mean(k**2) / k.mean() ** 2,
    ]
    for name, k in degrees.items()
]
COUNTS = ["nodes", "edges", "mean_degree", "max_degree", "sentinels"]
sizes = chapter.record("networks", pd.DataFrame(rows, columns=["network", *COUNTS, "kappa"]))


def table_s8(table):
    described = paper[["description"]].reindex(table.network).join(table.set_index("network").round(2))
    return described.rename(columns=lambda name: name.replace("_", " ").replace("kappa", "κ")).reset_index()


chapter.table(
    table_s8,
    sizes,
    caption="The networks, as counted from their files. Compare the paper's Table S8.",
    index=False,
)

tails = pd.concat(
    pd.Series(k)
    .value_counts(normalize=True)
    .sort_index(ascending=False)
    .cumsum()
    .rename_axis("degree")
    .reset_index(name="share")
    .assign(network=name)
    for name, k in degrees.items()
)


def draw_tails(table):
    groups = table[table.degree > 0].groupby("network", sort=False)
    columns = min(5, len(groups))
    n_rows = -(-len(groups) // columns)
    figure, axes = plt.subplots(
        n_rows, columns, figsize=(WIDTH, 1.3 * n_rows + 1.2), sharex=True, sharey=True, squeeze=False
    )
    for ax, (name, rows) in zip(axes.flat, groups, strict=False):
        ax.loglog(rows.degree, rows.share, ".", color=BLUE, markersize=3)
        ax.set_title(name, parse_math=False)
        ax.minorticks_off()
    for ax in axes.flat[len(groups) :]:
        ax.set_axis_off()
    figure.supxlabel("degree k", fontsize=10)
    figure.supylabel("share of nodes with degree ≥ k", fontsize=10)
    return figure


chapter.figure(
    draw_tails,
    chapter.record("degree_tails", tails),
    label="fig-degrees",
    caption="Degree distributions. A long straight tail means hubs; a cliff means that all nodes are much alike.",
    alt="Logarithmic plots of the cumulative degree distribution of each network.",
)

# %% [markdown]
# Hubs matter when reading a score. Under dynamics such as WC, a hub's state is far above the rest and sets the range
# by which {eq}`eq-nrmse` divides. The same error at ordinary nodes then counts for less, so compare methods on one
# network, and take care in comparing networks. {numref}`fig-network-spread` shows how widely they differ.


# %% tags=["hide-input"]
def as_in_paper(table):
    ours = table[table.network.isin(paper.index)].set_index("network")[COUNTS]
    return tally(
        np.isclose(ours.to_numpy(float), paper.loc[ours.index, COUNTS], rtol=0, atol=0.006).all(axis=1)
    )


def orders(column):
    def measure(table):
        values = table.set_index("network").loc[paper.index, column]
        return np.log10(values.max() / values.min())

    return measure


claim = claims_on(sizes)
chapter.claims(
    claim(
        "Networks whose nodes, edges, degrees and sentinels are those of Table S8",
        "14 of 14",
        as_in_paper,
        always,
        OF,
    ),
    claim(
        "Sizes span more than two orders of magnitude",
        "over 2",
        orders("nodes"),
        lambda span: span > 2,
        "{:.2f}",
    ),
    claim(
        "Largest degrees span nearly three orders of magnitude (our bar: nearer 3 than 2)",
        "nearly 3",
        orders("max_degree"),
        lambda span: span > 2.5,
        "{:.2f}",
    ),
)
chapter.choices(
    {
        "Order of the nodes": "That of the files. It decides the random sentinels, the per-node constants and the NN's initial weights.",
        "University email": "Its file lists every edge in both directions. We merge each pair, which gives the count in Table S8.",
    }
)
