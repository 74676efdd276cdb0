# %% [markdown]
# # Wiring from the shifts of mean states
#
# *The theory and Fig. 1 of {cite:t}`nitzan`, with the subjects of its notes S1 and S13.*
#
# Part I knew the network and asked for the states. Part II sees the states and asks for the network: which units act
# directly on which? Correlations cannot say, since they also join units that share a neighbour. Fitting the equations of
# motion can, but it needs all units recorded together, finely and in order. A cell that is destroyed by its measurement
# gives no such record.
#
# The paper's answer is to push the system gently in several ways, and to keep only the *average* state under each push.
# An average does not care when, how often or in what order the samples were taken.
#
# The paper's supplement was not available to us. We have its notes' titles and what the main text says of them, so the
# derivations here are our own, and each chapter lists the values that we had to choose.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"; both run the same example
n_nodes = 50  # Goodwin oscillators in the network
n_experiments = 30  # Driven experiments
seed = 0  # Seed of the network, the drives and the noise

# %% tags=["hide-input"]
import cvxpy as cp
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from bookkit.style import BLUE, COLORS, GREEN, ORANGE, WIDTH
from netlib.inference.experiments import linear_misfit
from netlib.inference.protocols import simulate
from netlib.inference.scoring import link_strengths, score

chapter = Chapter(profile)
chapter.ran_on(f"one network of {n_nodes} Goodwin oscillators and {n_experiments} experiments")

# %% [markdown]
# ## From drives to a linear equation
#
# In experiment $m$, each unit $i$ receives a constant drive $I_i^{(m)}$ on top of noise $\xi_i$ of zero mean:
#
# $$ \dot x_i = F_i(x) + \xi_i(t) + I_i^{(m)}. $$ (eq-driven)
#
# Unit $j$ acts on unit $i$ if $x_j$ appears in $F_i$. Average {eq}`eq-driven` over a long time $T$. The left side becomes
# $[x_i(T) - x_i(0)]/T$, which vanishes for any bounded motion, whether at rest, periodic or chaotic. The noise averages out
# too. What remains is exact: $\langle F_i(x)\rangle_m = -I_i^{(m)}$.
#
# Now expand $F_i$ about $z^{(0)}$, the mean state of an undriven baseline, and subtract the baseline's own equation. With
# the mean states $z^{(m)} = \langle x\rangle_m$ and the Jacobian $J_{ij} = \partial F_i/\partial x_j$ at $z^{(0)}$,
#
# $$ -I_i^{(m)} = \sum_j J_{ij}\,\big(z_j^{(m)} - z_j^{(0)}\big)
# + \tfrac12 \sum_{jk} \frac{\partial^2 F_i}{\partial x_j \partial x_k}\,\big(S_{jk}^{(m)} - S_{jk}^{(0)}\big) + \dots $$ (eq-expansion)
#
# where $S^{(m)}$ holds the second moments about $z^{(0)}$. The paper keeps the first term. That is right when $F_i$ is nearly
# linear over the states visited, or when the drive moves the cloud of states a little without changing its shape. Stack
# the shifts of $M$ experiments as the rows of $\Delta z$, and each unit has a linear system of its own, the paper's Eq. 6:
#
# $$ -I_i \approx \Delta z\, J_i^{\mathsf T}. $$ (eq-response)
#
# **Units of several variables.** The drive enters one of a unit's equations, and {eq}`eq-response` describes that equation.
# The matrix $\Delta z$ gets a column for every observed variable, and the strength of a link is the largest of the source's
# coefficients. Links that enter an undriven equation stay unseen.
#
# ## The test system
#
# Each unit is a Goodwin oscillator, a gene that represses itself through two intermediates. The units exchange $y$:
#
# $$ \begin{aligned} \dot x_i &= \frac{1}{1 + z_i^{17}} - 0.4\,x_i, \\
# \dot y_i &= x_i - 0.4\,y_i + \sum_j W_{ij}\,(y_j - y_i) + \xi_i + I_i, \\
# \dot z_i &= y_i - 0.4\,z_i. \end{aligned} $$ (eq-goodwin)
#
# Every unit has four inputs, drawn at random. We keep 100 samples of each experiment, five time units apart.

# %%
data = simulate("goodwin", n_experiments, seed, keep_samples=True, n_nodes=n_nodes)
network = nl.NetworkInference(method="l1").fit(data.responses, data.drives)
quality = score(network.scores_, data.links)

# %% tags=["hide-input"]
figure, axes = plt.subplots(2, 2, figsize=(WIDTH, 6))
graph = nx.from_pandas_adjacency(data.links.T, nx.DiGraph)
positions = nx.kamada_kawai_layout(graph.to_undirected(), weight=None)
nx.draw_networkx_edges(
    graph, positions, edge_color="0.75", width=0.5, arrowsize=5, node_size=40, ax=axes[0, 0]
)
limit = data.drives.loc[1].abs().max()
dots = nx.draw_networkx_nodes(
    graph,
    positions,
    node_color=data.drives.loc[1],
    cmap="PuOr",
    vmin=-limit,
    vmax=limit,
    node_size=40,
    edgecolors="0.3",
    ax=axes[0, 0],
)
figure.colorbar(dots, shrink=0.7, label="drive $I_i$ in experiment 1")
axes[0, 0].set(title="A  Drive an unknown network")
axes[0, 0].axis("off")

pair = data.samples[[(0, "y"), (1, "y")]]
origin = pair.loc[0].mean()
for experiment, colour in zip(pair.index.unique(), [COLORS["baseline"], BLUE, ORANGE, GREEN], strict=False):
    cloud, name = pair.loc[experiment], f"experiment {experiment}" if experiment else "baseline"
    axes[0, 1].scatter(*cloud.to_numpy().T, s=5, color=colour)
    axes[1, 0].scatter(*cloud.to_numpy().T, s=5, color=colour, alpha=0.15)
    axes[1, 0].scatter(*cloud.mean(), s=45, color=colour, edgecolor="k", zorder=3, label=name)
    if experiment:
        axes[1, 0].annotate(
            "", tuple(cloud.mean()), tuple(origin), arrowprops={"arrowstyle": "->", "color": "k"}
        )
axes[0, 1].set(title="B  Sample states in any order", xlabel="$y$ of unit 0", ylabel="$y$ of unit 1")
axes[1, 0].set(title="C  Keep the shifts of the means", xlabel="$y$ of unit 0", ylabel="$y$ of unit 1")
figure.legend(loc="outside lower center", ncols=4)
figures.matrix(axes[1, 1], link_strengths(network.jacobian_), "D  Solve for the links")
chapter.figure(
    figure,
    label="fig-inference-strategy",
    caption="The strategy of the paper's Fig. 1, on simulated data. Each drive moves the cloud of states; "
    "the arrows in C are two entries of a row of the response matrix.",
    alt="A driven network, clouds of sampled states, arrows between their means, and the inferred matrix of links.",
)
chapter.say(
    f"Each unit has {data.responses.shape[1]} unknowns and {n_experiments} equations. "
    f"The ranking of the links has an AUC of {quality.auc:.3f}, where 0.5 is chance and 1 is perfect."
)

# %% [markdown]
# ## Fewer experiments than unknowns
#
# With more experiments than unknowns, least squares solves {eq}`eq-response`. With fewer, infinitely many rows fit it. But a
# unit has few inputs, and among all exact fits the one of smallest $L_1$ norm tends to be the sparse one:
#
# $$ \hat J_i = \operatorname*{arg\,min}_{J_i} \lVert J_i \rVert_1 \quad\text{subject to}\quad \Delta z\, J_i^{\mathsf T} = -I_i. $$ (eq-basis-pursuit)
#
# This is compressed sensing. For a matrix of independent Gaussian entries, about $2k\ln(P/k)$ equations recover $k$ nonzero
# values among $P$ unknowns, and small errors in the equations cause only small errors in the solution. The guarantee needs
# every few columns to be nearly orthogonal. A response matrix does not promise that, because linked units move together, so
# the next chapters measure how many experiments it takes. In cvxpy, the problem for one unit reads as it is printed:

# %%
row = cp.Variable(data.responses.shape[1])
equations = data.responses.to_numpy() @ row == -data.drives[0].to_numpy()
cp.Problem(cp.Minimize(cp.norm1(row)), [equations]).solve(solver=cp.HIGHS)
solver_gap = np.abs(row.value - network.jacobian_.loc[0]).max()

# %% [markdown]
# `netlib` reaches the same optimum another way. It orthonormalises the equations once for all units, and then walks the
# dual of {eq}`eq-basis-pursuit` from face to face, adding about one coefficient a step; {doc}`benchmarks` gives the speed.
# When you know more, such as some signs, edges or a noise tolerance, `NetworkInference` hands the larger problem to cvxpy.
#
# ## The order of the samples does not matter
#
# We shuffle the samples of every variable separately, as if each had been measured on another day, and fit again.

# %%
shuffled = data.observe(shuffled=True)
again = nl.NetworkInference(method="l1").fit_samples(shuffled.samples, data.drives_with_baseline)
shuffle_gap = (again.jacobian_ - network.jacobian_).abs().max(axis=None)

# %% [markdown]
# ## What the coefficients mean
#
# Two features of {eq}`eq-goodwin` are worth knowing before we trust the benchmark. First, the driven equation is *linear*.
# The second term of {eq}`eq-expansion` is zero, so {eq}`eq-response` errs by sampling alone, however strong the drives. That
# makes this a kind test; {doc}`inference_regulators` and {doc}`inference_clock` are harder ones. Second, averaging the
# last equation gives $\langle z_j\rangle = 2.5\,\langle y_j\rangle$. Those two columns are collinear, and the $L_1$ norm
# prefers the longer one. The link is then found on $z_j$, at 0.4 of its weight: the source is right, the variable is not.

# %% tags=["hide-input"]
figure, (left, right) = figures.panels(2)
predicted = -data.responses @ data.jacobian.T
left.scatter(data.drives, predicted, s=3, color=COLORS["l1"])
left.axline((0, 0), slope=1, color="k", linewidth=0.7)
left.set(xlabel="applied drive $I_i$", ylabel=r"$-\Delta z\,J_i^{\mathsf{T}}$ with the true $J$")
distinct = ~np.eye(n_nodes, dtype=bool)
right.scatter(
    data.links.to_numpy()[distinct],
    link_strengths(network.jacobian_).to_numpy()[distinct],
    s=5,
    color=COLORS["l1"],
)
right.axline((0, 0), slope=0.4, color="k", linewidth=0.7)
right.set(xlabel="true weight $W_{ij}$", ylabel="inferred strength")
chapter.figure(
    figure,
    label="fig-inference-linearity",
    caption="Left: the true Jacobian turns the responses back into the drives. Right: inferred strengths against "
    "the true weights, with a line of slope 0.4; the absent links are at zero weight.",
    alt="Two scatter plots whose points lie along straight lines.",
)
checks = {"misfit": linear_misfit(data), "auc": quality.auc, "solver": solver_gap, "shuffle": shuffle_gap}
result = chapter.record("inference_theory", pd.DataFrame([checks]))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
chapter.claims(
    Claim(
        "Shifts of the means obey Eq. 6: misfit relative to the drives (below 10 %)",
        "approximately",
        result,
        lambda t: t.misfit[0],
        lambda v: v < 0.1,
        "{:.1%}",
    ),
    Claim(
        "Fewer experiments than units reveal the network: AUC (above 0.95)",
        "Fig. 1",
        result,
        lambda t: t.auc[0],
        lambda v: v > 0.95,
        "{:.3f}",
    ),
    Claim(
        "Samples may be disordered, and units recorded apart: largest change of a coefficient",
        "none",
        result,
        lambda t: t.shuffle[0],
        lambda v: v < 1e-8,
        "{:.0e}",
    ),
    Claim(
        "Our L1 solver gives a convex solver's row: largest difference",
        "solved with CVX",
        result,
        lambda t: t.solver[0],
        lambda v: v < 1e-6,
        "{:.0e}",
    ),
)
chapter.choices(
    {
        "Goodwin's first equation": "The paper prints the decay of x as a z. We read it as a x, Goodwin's own form, and take z as zero inside the Hill function when noise or drives make it negative.",
        "Goodwin weights and start": "The paper gives neither. Weights are uniform on [0.5, 1] and initial states on [0, 1].",
        "Goodwin drives and noise": "Drives are normal with standard deviation 2, on every unit's y. They are not small. The paper's noise level of 0.5 has no unit; we add 0.5 dW to y.",
        "Goodwin sampling": "Euler-Maruyama with step 0.02, a transient of 50, then the paper's 100 samples, 5 apart. One undriven run is the baseline.",
        "Strength of a link": "The largest in size of the source's coefficients, where a unit has several variables.",
    }
)
