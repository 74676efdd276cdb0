# %% [markdown]
# # Networks from few measurements
#
# We can rarely watch every part of a networked system, or see its wiring. This book reproduces two papers that
# make do with little, checks their claims, and then improves on both. Every figure is drawn from results that
# `make paper` computes, and every page is a notebook that you can run with your own parameters or data.

# %% tags=["parameters", "remove-cell"]
profile = "quick"  # "quick" or "paper"; the page only shows what the other chapters recorded

# %% tags=["remove-cell"]
import math

import matplotlib.pyplot as plt
import seaborn as sns

import netlib as nl
from bookkit import Chapter, scorecard
from bookkit.sentinel_figures import strips
from bookkit.sentinel_study import against_best
from bookkit.style import COLORS, PURPLE, WIDTH
from netlib.inference.experiments import needed

chapter = Chapter(profile)

# %% [markdown]
# ## Can a few nodes tell the state of all?
#
# {cite:t}`masuda` read about $\ln N$ *sentinel* nodes and decode the rest. A decoder that is trained under one
# dynamics often serves another, and one trained on a pool of them serves best. {doc}`Part I <sentinel_problem>`
# reproduces this for 16 dynamics on 14 networks, and {doc}`Part III <beyond_sentinels>` lowers the error.


# %% tags=["remove-input"]
def draw_states(table):
    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3.7), width_ratios=[5, 4])
    singles = chapter.recorded("transfer_means").recorded.query("decoder == 'nn' and selector == 'qr'")
    nl.plots.transfer_matrix(singles, left)
    strips(table[table.selector.isin(["qr", "auto"])], "source", "decoder", right)
    return figure


def errors_in_words(table):
    errors = against_best(table, "source").set_axis(["ours", "theirs", "gain"], axis=1)
    known, unseen = errors.loc["C11"], errors.loc["C11L1"]
    return (
        f"On the 11 dynamics that transfer, the paper's best set-up errs by {known.theirs:.2f} % of the range and "
        f"our default by {known.ours:.2f} %. On a dynamics that training never saw, the errors are "
        f"{unseen.theirs:.2f} % and {unseen.ours:.2f} %."
    )


states = chapter.recorded("beyond_sentinels")
chapter.say(errors_in_words, states)
chapter.figure(
    draw_states,
    states,
    label="fig-front-states",
    caption="Left: the error of the paper's neural network (NN) from each source dynamics to each target. Right: the error on each network for pools of 11 and of 16 dynamics, and with the target left out (C11L1).",
    alt="A heat map with a block of low errors for eleven dynamics, and dots that show the default below the paper's two decoders.",
)

# %% [markdown]
# ## Can mean states tell who acts on whom?
#
# {cite:t}`nitzan` drive a system gently, note how each mean state shifts, and solve for a sparse network. No time
# series is needed. {doc}`Part II <inference_theory>` reproduces their L1 method, and
# {doc}`Part III <beyond_inference>` gets by with fewer experiments and gives each edge a probability.

# %% tags=["remove-input"]
METHODS = {"L1": COLORS["l1"], "default": COLORS["auto"], "default, raw samples": PURPLE}


def draw_wiring(table):
    ax = plt.subplots(figsize=(WIDTH, 2.8))[1]
    sns.lineplot(
        table, x="experiments", y="auc", hue="method", palette=METHODS, errorbar="sd", marker="o", ax=ax
    )
    ax.axhline(0.95, color=COLORS["baseline"], linewidth=0.7, linestyle=":")
    ax.set(xlabel="experiments", ylabel="AUC")
    ax.get_legend().set_title("")
    return ax


def experiments_in_words(table):
    curves = table.groupby(["condition", "method", "experiments"]).auc.mean().reset_index()
    count = needed(curves.assign(seed=0, links="any")).set_index("method").needed.map(math.ceil)
    return (
        f"To rank the edges with an AUC of 0.95, the paper's method takes {count['L1']} experiments. Our default "
        f"takes {count['default']} from the same means, and {count['default, raw samples']} from simultaneous samples."
    )


wiring = chapter.recorded("beyond_inference", lambda t: (t.condition == "Goodwin") & t.method.isin(METHODS))
chapter.say(experiments_in_words, wiring)
chapter.figure(
    draw_wiring,
    wiring,
    label="fig-front-wiring",
    caption="How well the edges between Goodwin oscillators are found: 0.5 is chance and 1 is perfect. Bands are standard deviations over networks.",
    alt="Three rising curves, of which the default's two reach one with far fewer experiments than L1.",
)

# %% [markdown]
# ## What holds, and what does not
#
# Both papers' main results reproduce. Some of their side claims do not:
#
# - The neural network does not consistently beat a ridge decoder ({doc}`sentinel_discussion`), and chosen sentinels do not
#   always beat random ones ({doc}`harder_tests`).
# - The L1 method gets worse as the experiments near the unknowns in number ({doc}`inference_limits`), and under drives of both
#   signs one variable a unit is not enough ({doc}`inference_one_variable`). At the paper's number of experiments,
#   well-tuned correlations reach about the same AUC ({doc}`inference_baselines`).
#
# The code computes a verdict for each claim of the papers, and for each target that we set ourselves. The
# {doc}`scorecard` lists them all.

# %% tags=["remove-input"]
chapter.table(scorecard.totals(), caption="Claims by part and verdict.")
scorecard.show_failures(fold=True)

# %% [markdown]
# ## Try it on your own system
#
# | you have | go to |
# |---|---|
# | measurements at many sites, and want to keep few | {doc}`own_measurements` |
# | only the network | {doc}`own_network` |
# | perturbation experiments | {doc}`own_experiments` |
# | a Python program | the manual on {doc}`sentinels <manual/sentinels>` and on {doc}`inference <manual/inference>` |
