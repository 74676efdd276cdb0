# %% [markdown]
# # The circadian clock of *Drosophila*
#
# *Fig. 5 of {cite:t}`nitzan`, with the model of its note S11.*
#
# Can the method recover a circuit that was not built for it? In Leloup and Goldbeter's model of the fly's clock, the genes
# *per* and *tim* are transcribed ($M_P$, $M_T$) and translated, and each protein is phosphorylated twice. The two finished
# proteins bind into a complex $C$, which enters the nucleus ($C_N$) and represses both genes. For $X = P$ and $X = T$,
#
# $$ \begin{aligned}
# \dot M_X &= \frac{v_{sX}}{1 + C_N^4} - \frac{v_{mX} M_X}{0.2 + M_X} - k_d M_X, &
# \dot X_0 &= 0.9\,M_X - r_{01} - k_d X_0, \\
# \dot X_1 &= r_{01} - r_{12} - k_d X_1, &
# \dot X_2 &= r_{12} - b - \frac{v_{dX} X_2}{0.2 + X_2} - k_d X_2, \\
# \dot C &= b - k_1 C + 0.2\,C_N - k_d C, &
# \dot C_N &= k_1 C - 0.2\,C_N - k_d C_N,
# \end{aligned} $$ (eq-clock)
#
# with the net phosphorylation $r_{ab} = 8X_a/(2 + X_a) - X_b/(2 + X_b)$, the net binding $b = 1.2\,P_2T_2 - 0.6\,C$, and
# $k_d = 0.01$. Time is in hours and concentrations in nM. In constant darkness, $(v_s, v_m, v_d)$ is $(0.8, 0.8, 2)$ for
# *per* and $(1, 0.7, 2)$ for *tim*, and $k_1 = 1.2$. Here the ten variables are the nodes, and the links are the nonzero
# off-diagonal entries of the Jacobian.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Draws of drives and noise behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first draw; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas
noises = None  # Noise levels, separated by commas

# %% tags=["hide-input"]
import networkx as nx
import numpy as np
import pandas as pd
import seaborn as sns
from scipy.signal import find_peaks

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.dynamics.clock import CLOCK
from netlib.inference.experiments import curves, simulations

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "draws of the drives and the noise a curve")
counts = chapter.pick(experiments, quick=[6, 10, 12, 20, 23], paper=[4, 6, 8, 10, 12, 15, 20, 25, 30, 39])
noises = chapter.pick(noises, quick=[0.0, 0.01], paper=[0.0, 0.001, 0.003, 0.01, 0.03])

# %%
hours = np.arange(500, 620, 0.02)
states = nl.sample(nx.empty_graph(1), CLOCK, hours, dt=0.02, scheme="heun")[0, :, 0]
cycle = pd.DataFrame(states, hours - hours[0], CLOCK.variables)
period = np.diff(hours[find_peaks(cycle.CN)[0]]).mean()

# %% tags=["hide-input"]
rhythm = chapter.record("inference_clock_period", pd.DataFrame({"period": [period]}))
links = simulations([{"system": "clock", "seed": seed, "n_experiments": max(counts)}])[0].links
graph = nx.from_pandas_adjacency(links.T, nx.DiGraph)
positions = {name: (i % 4, 1 - 2 * (i // 4)) for i, name in enumerate(CLOCK.variables[:8])}
positions |= {"C": (2, 0), "CN": (0.8, 0)}
figure, (left, right) = figures.panels(2)
nl.plots.signed_network(graph, left, positions=positions)
cycle.loc[:72, ["MP", "MT", "T2", "CN"]].plot(
    ax=right, xlabel="time (h)", ylabel="concentration (nM)", ylim=(0, 5.6)
)
right.legend(ncols=4, loc="upper center", columnspacing=1)
chapter.figure(
    figure,
    label="fig-inference-clock",
    caption="The circuit (the paper's Fig. 5A) and its free rhythm.",
    alt="A ten-node circuit of two parallel chains, and four concentrations that oscillate daily.",
)
chapter.say(
    f"The period is {period:.2f} hours. Of the 90 ordered pairs, {graph.size()} are linked, and {(links < 0).sum().sum()} of those links inhibit."
)

# %% [markdown]
# ## Inference
#
# Each experiment adds a small constant source to all ten variables and takes 300 samples, seven hours apart, which is
# fewer than four a cycle. From ten experiments on, the solution is that of least squares, which
# is at its most fragile at exactly ten ({doc}`inference_limits`).

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
table = curves(l1, {noise: {"system": "clock", "noise": noise} for noise in noises}, counts, seeds)

# %% tags=["hide-input"]
result = chapter.record("inference_clock", table)


def draw(table):
    figure, (left, right) = figures.panels(2)
    figures.lines(left, table, hue="condition", legend="noise")
    sns.move_legend(left, "center left", bbox_to_anchor=(1, 0.5))
    figures.lines(
        right,
        table[table.experiments == 20],
        x="condition",
        xlabel="noise",
        ylabel="AUC after 20 experiments",
    )
    return figure


chapter.figure(
    draw,
    result,
    label="fig-inference-clock-auc",
    caption="Reconstruction of the clock (the paper's Fig. 5B and its inset). Lines are means over draws of the drives "
    "and the noise, and bands one standard deviation.",
    alt="AUC rises with the number of experiments and falls with noise.",
)
chapter.table(figures.summary("noise", at=20), result, caption="Mean ± standard deviation over draws.")

# %% [markdown]
# This is a harder case than the Goodwin networks. The equations are strongly nonlinear along the cycle, so a drive that
# changes the amplitude enters {eq}`eq-expansion` through the second term, and more experiments do not remove that bias. The
# true entries of the Jacobian also differ widely in size, and a ranking by size puts the weak links among the errors.
#
# ## The paper's claims


# %% tags=["hide-input"]
def auc(table, noise, count=20):
    return figures.mean(table, condition=noise, experiments=count)


chapter.claims(
    Claim(
        "The model keeps a circadian rhythm: period (within 2 h of a day)",
        "circadian",
        rhythm,
        lambda t: t.period[0],
        lambda v: abs(v - 24) < 2,
        "{:.2f} h",
    ),
    *(
        Claim(
            f"The clock's AUC rises with the experiments, at noise {noise:g}: gain from 6 to 20",
            "increases",
            result,
            lambda t, noise=noise: figures.gap(auc(t, noise), auc(t, noise, 6)),
            lambda v: v > 0,
            "{:+.3f}",
        )
        for noise in (0.0, 0.01)
    ),
    Claim(
        "The clock's AUC changes weakly with noise: loss from none to 0.01, at 20 experiments (below 0.05)",
        "only weakly",
        result,
        lambda t: figures.gap(auc(t, 0.0), auc(t, 0.01)),
        lambda v: v < 0.05,
        "{:.3f}",
    ),
)
chapter.choices(
    {
        "Clock constants": "The 1998 model in constant darkness, as encoded in BioModels (BIOMD0000000171). We have not compared that encoding with the printed article.",
        "Clock drives and noise": "Drives are uniform on [0, 0.01] nM/h. The noise level multiplies dW on all ten variables, and concentrations are clipped at zero. The paper's level has no unit, so its 0.01 may be a weaker noise than ours.",
        "Clock sampling": "Euler-Maruyama with step 0.02 h, a transient of 200 h, then the paper's 300 samples, 7 h apart.",
    }
)
