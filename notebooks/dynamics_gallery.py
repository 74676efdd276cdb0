# %% [markdown]
# # Sixteen dynamics and their sweeps
#
# *Sections 4.3 and 4.4 of {cite:t}`masuda`.*
#
# What do the states look like that the sentinels must recover? Each dynamics has one control parameter $p$.
# At 51 evenly spaced values of it we integrate from a fixed start to a fixed time and keep every node's state.
# All sixteen share one form, in which node $i$ responds to its own state and to a sum over its edges:
#
# $$ \dot x_i = f\big(x_i,\; s_i;\; p\big), \qquad s_i = \sum_j A_{ij}\, g(x_i, x_j). $$ (eq-one-form)
#
# Here $A$ is the adjacency matrix, $k_i$ the degree of node $i$, $\langle k\rangle$ the mean degree, and
# $\alpha_{\max}$ the largest eigenvalue of $A$. Constants and ranges on this page are the paper's.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
network = None  # A network's name or file (quick: karate; paper: dolphin)
seed = 0  # Draws the per-node constants of NM, EUT and VEG

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import netlib as nl
from bookkit import Chapter, Claim
from bookkit.style import WIDTH
from netlib.datasets import get_network

chapter = Chapter(profile)
network = chapter.pick(network, quick="karate", paper="dolphin")
chapter.ran_on(str(network))
graph = get_network(network)

# %%
sis = nl.sweep(graph, "SIS")  # 51 control values by nodes
sweeps = nl.library(graph, seed=seed)  # all sixteen, cached on disk

# %% tags=["hide-input"]
# Each sweep is kept as the nodes at 12 evenly spaced ranks of degree, and the mean over all nodes.
by_degree = sorted(graph, key=graph.degree)
shown = [by_degree[rank] for rank in np.linspace(0, len(graph) - 1, 12).astype(int)]
curves = pd.concat(
    pd.DataFrame(states[shown].to_numpy(), columns=[f"rank {rank}" for rank in range(len(shown))]).assign(
        dynamics=name, control=states.index, mean=states.mean(axis=1).to_numpy(), network=str(network)
    )
    for name, states in sweeps.items()
)
diagrams = chapter.record("bifurcation_diagrams", curves)
SYMBOLS = {"beta": r"$\beta$", "alpha": r"$\alpha$", "E_o": "$E_o$", "D": "$D$", "c": "$c$"}


def show(names, label, caption):
    def draw(table):
        figure, axes = plt.subplots(1, len(names), figsize=(WIDTH, 2.3))
        for ax, name in zip(axes, names, strict=True):
            rows = table[table.dynamics == name]
            nodes = rows.filter(like="rank")
            ax.set_prop_cycle(color=plt.cm.viridis_r(np.linspace(0.1, 0.95, nodes.shape[1])))
            ax.plot(rows.control, nodes, linewidth=0.9)
            ax.plot(rows.control, rows["mean"], "k--", linewidth=1.3)
            ax.locator_params("x", nbins=3)
            ax.set(title=name, xlabel=f"control {SYMBOLS[nl.DYNAMICS[name].control]}")
        axes[0].set_ylabel("state $x_i$")
        return figure

    alt = f"Node states against the control parameter for {', '.join(names)}."
    chapter.figure(draw, diagrams, label=label, caption=caption, alt=alt)


# %% [markdown]
# ## Epidemics on a contact network
#
# In SIS, $x_i$ is the probability that node $i$ is infectious. In SIR we record the final size
# $x_i = 1 - S_i - I_i$. Both have $\mu = 1$ and sweep $\beta$ from 0 to $1/(0.15\,\alpha_{\max})$.
#
# $$ \text{SIS:}\quad \dot x_i = -\mu x_i + \beta (1 - x_i) \sum_j A_{ij} x_j $$ (eq-sis)
#
# $$ \text{SIR:}\quad \dot S_i = -\beta S_i \sum_j A_{ij} I_j, \qquad \dot I_i = \beta S_i \sum_j A_{ij} I_j - \mu I_i $$ (eq-sir)

# %% tags=["hide-input"]
show(
    ["SIS", "SIR"],
    "fig-gallery-contact",
    "Past the threshold, hubs rise first. In all these diagrams a line is a node, darker for a higher degree, "
    "and the dashed line is the mean over all nodes.",
)

# %% [markdown]
# ## Epidemics in a metapopulation
#
# Individuals meet within patches and walk between them, with the net flow
# $\mathcal{M}_i[\rho] = \sum_j A_{ij}\rho_j/k_j - \rho_i$. Here $\mu = D_S = 1$; variant 1 has $D_I = 1$ and
# variant 2 has $D_I = 0.2$. MSIS records $\rho_{I,i}$, and MSIR records $\rho_{R,i}$.
#
# $$ \text{MSIS:}\quad \begin{aligned}
# \dot\rho_{S,i} &= -\beta\rho_{S,i}\rho_{I,i} + \mu\rho_{I,i} + D_S\,\mathcal{M}_i[\rho_S] \\
# \dot\rho_{I,i} &= \beta\rho_{S,i}\rho_{I,i} - \mu\rho_{I,i} + D_I\,\mathcal{M}_i[\rho_I]
# \end{aligned} $$ (eq-msis)
#
# $$ \text{MSIR:}\quad \begin{aligned}
# \dot\rho_{S,i} &= -\beta\rho_{S,i}\rho_{I,i} + D_S\,\mathcal{M}_i[\rho_S], \qquad \dot\rho_{R,i} = \mu\rho_{I,i} \\
# \dot\rho_{I,i} &= \beta\rho_{S,i}\rho_{I,i} - \mu\rho_{I,i} + D_I\,\mathcal{M}_i[\rho_I]
# \end{aligned} $$ (eq-msir)

# %% tags=["hide-input"]
show(
    ["MSIS1", "MSIS2", "MSIR1", "MSIR2"],
    "fig-gallery-patches",
    "Walkers gather in well-connected patches, so the states spread far more widely than on a contact network.",
)

# %% [markdown]
# ## Bistable units
#
# A double well (DW) and a species with an Allee effect (MUT) both start in their lower state. The coupling $D$
# runs from 0 to $2.56/\langle k\rangle$ and to $10.26/\langle k\rangle$.
#
# $$ \text{DW:}\quad \dot x_i = -(x_i - 1)(x_i - 3)(x_i - 5) + D \sum_j A_{ij} x_j $$ (eq-dw)
#
# $$ \text{MUT:}\quad \dot x_i = 0.1 + x_i \Big(1 - \frac{x_i}{5}\Big)(x_i - 1)
# + D \sum_j \frac{A_{ij}\, x_i x_j}{5 + 0.9 x_i + 0.1 x_j} $$ (eq-mut)

# %% tags=["hide-input"]
show(
    ["DW", "MUT"], "fig-gallery-bistable", "Nodes jump to the upper state, and not all at one control value."
)

# %% [markdown]
# ## Genes, neurons and competing species
#
# GEN sweeps $D$ up to $11.51/\alpha_{\max}$, and WC up to $30.77/\langle k\rangle$. gLV is not integrated: we solve
# for its coexistence equilibrium, from $0.05 D_c$ to $D_c - 0.5/\alpha_{\max}$, where $D_c = 1 + 1/\alpha_{\max}$.
#
# $$ \text{GEN:}\quad \dot x_i = -x_i + D \sum_j A_{ij} \frac{x_j^2}{1 + x_j^2} $$ (eq-gen)
#
# $$ \text{WC:}\quad \dot x_i = -x_i + D \sum_j \frac{A_{ij}}{1 + e^{-(x_j - 3)}} $$ (eq-wc)
#
# $$ \text{gLV:}\quad \dot x_i = x_i \Big(1 - (\alpha_{\max} + 1)\, x_i + D \sum_j A_{ij} x_j\Big) $$ (eq-glv)

# %% tags=["hide-input"]
show(
    ["GEN", "WC", "gLV"],
    "fig-gallery-input",
    "A node's state grows with the input that its neighbours supply.",
)

# %% [markdown]
# ## Ecosystems coupled by diffusion
#
# The last five exchange matter through the graph Laplacian, $\mathcal{L}_i[x] = 0.05 \sum_j A_{ij}(x_j - x_i)$. They
# also differ from the rest in that each node has a random constant of its own: $r_i \sim U[0.6, 1]$,
# $b_i \sim U[0.8, 1.2]$ or $h_i \sim U[1, 3]$. The Hill exponent $q$ is 8 in EUT1, 2 in EUT2, 4 in VEG1 and 1 in VEG2.
#
# $$ \text{NM:}\quad \dot x_i = r_i x_i \Big(1 - \frac{x_i}{10}\Big) - \frac{c\, x_i^2}{x_i^2 + 1} + \mathcal{L}_i[x] $$ (eq-nm)
#
# $$ \text{EUT:}\quad \dot x_i = \alpha - b_i x_i + \frac{x_i^q}{x_i^q + 1} + \mathcal{L}_i[x] $$ (eq-eut)
#
# $$ \text{VEG:}\quad \dot x_i = \frac{x_i}{2} \Big(1 - x_i \frac{h_i^q + E_i^q}{h_i^q}\Big) + \mathcal{L}_i[x],
# \qquad E_i = \frac{0.2\, E_o}{0.2 + x_i} $$ (eq-veg)

# %% tags=["hide-input"]
show(
    ["NM", "EUT1", "EUT2", "VEG1", "VEG2"],
    "fig-gallery-diffusive",
    "The shades no longer come in order: a node's own constant matters more than its degree.",
)

# %% [markdown]
# ## Starts, horizons and ranges
#
# Every value starts from the same state, except in MSIS, which sweeps downwards and starts each value where the last
# one ended. For the metapopulation models the range is doubled until the mean state at its middle reaches 0.1. For
# every integrated model, a fifth is then cut from an end of the range as long as the mean state there is below 0.02.


# %% tags=["hide-input"]
def settings(table):
    ranges = (
        table.groupby("dynamics", sort=False).control.agg(["min", "max"]).set_axis(["from", "to"], axis=1)
    )
    integrated = {name: model for name, model in nl.DYNAMICS.items() if not model.equilibrium}
    start = {name: ", ".join(f"{value:g}" for value in model.initial) for name, model in integrated.items()}
    horizon = {name: model.t_max for name, model in integrated.items()}
    return ranges.assign(start=pd.Series(start), horizon=pd.Series(horizon)).reset_index()


chapter.table(settings, diagrams, caption="The swept range, the initial state and the horizon.", index=False)

# %% [markdown]
# ## The integrator
#
# A hub feels hundreds of neighbours, which makes these systems stiff, but the stiffness belongs to single nodes. We use
# the Rosenbrock-W method ROS34PW2 {cite}`rang`, which keeps its order with an inexact Jacobian, and give it only each
# node's own block. A stage then costs one sparse product and no linear solve, and eight control values advance at once
# in the processor's vector lanes. We never jump to an equilibrium by Newton's method: in the bistable models, the branch
# that is reached depends on the way there. The tests hold every model to a tight SciPy solve of the equations above,
# and {doc}`benchmarks` gives the speed. To add a dynamics of your own, see {doc}`manual/dynamics`.
#
# ## The paper's claims


# %% tags=["hide-input"]
def onset(name, level, dolphin_only=True):
    """The first control value at which the mean state passes `level`."""

    def measure(table):
        rows = table[table.dynamics == name]
        if dolphin_only and (rows.network != "dolphin").any():
            return None
        return rows.control[rows["mean"] > level].min() / (1 if dolphin_only else rows.control.max())

    return measure


def near(value, step):
    return lambda ours: abs(ours - value) <= step  # one step of the sweep is all that it resolves


chapter.claims(
    Claim(
        "SIS's threshold lies at this share of its range",
        "0.15",
        diagrams,
        onset("SIS", 1e-3, False),
        near(0.15, 0.02),
        "{:.2f}",
    ),
    Claim(
        "On the dolphins, DW first tips near this D",
        "0.19",
        diagrams,
        onset("DW", 2),
        near(0.19, 0.0101),
        "{:.2f}",
    ),
    Claim(
        "On the dolphins, MUT first tips near this D",
        "0.78",
        diagrams,
        onset("MUT", 0.5),
        near(0.78, 0.0401),
        "{:.2f}",
    ),
    Claim(
        "On the dolphins, GEN switches on near this D",
        "0.28",
        diagrams,
        onset("GEN", 0.02),
        near(0.28, 0.0321),
        "{:.2f}",
    ),
)
chapter.choices(
    {
        "Per-node constants": "The paper gives no seed. We draw r, b and h independently of each other; variants of one model share their draw.",
        "Trimming of VEG": "The paper says that the top of the range was trimmed only on the Spanish network, and from 10.75, though it states a range up to 12. We apply its rule as written, which trims VEG1 on other networks too.",
        "DW on Reactome": "The paper stops at time 50 there, to save time. We integrate to 200 on every network.",
        "Integrator": "A Rosenbrock-W method replaces the general-purpose solver. The equations, starts and horizons are the paper's.",
    }
)
