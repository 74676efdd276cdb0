# %% [markdown]
# # Where the method fails
#
# *The discussion of {cite:t}`nitzan`, and what the reproduction adds to it.*
#
# The central result stands on a simple fact: averages under constant drives obey a linear equation, and a sparse row can be
# solved from few of them. This chapter collects the conditions, beginning with one that the paper does not mention.
#
# ## More experiments can make it worse
#
# {eq}`eq-basis-pursuit` fits its equations *exactly*, errors included. While experiments are few, the solver has many
# columns to choose from, and absorbs the errors with small coefficients. As $M$ nears the number of independent columns,
# there is no choice left. A square random matrix is nearly singular, and amplifies an error $e$ in the equations:
#
# $$ \lVert \hat J_i - J_i \rVert \le \frac{\lVert e \rVert}{\sigma_{\min}(\Delta z)}. $$ (eq-amplification)
#
# Beyond that point least squares averages the errors, and the quality recovers. We show it on the two systems that have 50
# unknowns a row: the regulators, and the Goodwin networks under positive drives with $y$ alone observed.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas


# %% tags=["hide-input"]
import warnings

import numpy as np

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.inference import baselines
from netlib.inference.experiments import curves
from netlib.inference.protocols import simulate

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "networks a curve")
counts = chapter.pick(
    experiments, quick=[20, 30, 40, 50, 63], paper=[10, 20, 30, 40, 45, 48, 50, 52, 55, 60, 70, 79]
)

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
conditions = {
    "regulators": {"system": "regulators"},
    "Goodwin, y alone": {"drive": ("uniform", 0.0, 3.0), "variables": ["y"]},
}
table = curves(l1, conditions, counts, seeds)

# %% tags=["hide-input"]
result = chapter.record("inference_collapse", table)
chapter.figure(
    figures.learning_curves("system"),
    result,
    label="fig-inference-collapse",
    caption="Exact fitting collapses where the experiments equal the unknowns." + figures.BAND,
    alt="AUC and AUPR rise to nearly 1, drop sharply at 50 experiments, and recover.",
)

# %% [markdown]
# The remedy is to allow for error, with a `tolerance` for the $L_1$ estimator or with the default estimator of Part III,
# which learns the noise from the data.
#
# ## The norm penalises what we already know
#
# Every unit's own variables appear in its equation, and with large coefficients. The $L_1$ norm charges for them as for any
# link, and spends experiments on finding them. Leaving them out of the norm is a first step past the paper.

# %%
own = curves(
    l1 | {"own variables free": baselines.own_variables_free},
    {"Goodwin": {}},
    figures.pick_counts(chapter, experiments),
    seeds,
)

# %% tags=["hide-input"]
own_result = chapter.record("inference_own_variables", own)
chapter.table(
    figures.summary("method", by="method"), own_result, caption="Goodwin networks; mean ± standard deviation."
)

# %% [markdown]
# ## A unit that was never driven
#
# If $I_i = 0$ in every experiment, {eq}`eq-response` reads $\Delta z\,J_i^{\mathsf T} = 0$. Any multiple of the true row solves
# that, and the smallest solution is zero. A naive solver would report a unit without inputs. `netlib` warns, and marks the row
# as unknown.

# %%
data = simulate("linear", 40, seed)
drives = data.drives.copy()
drives[0] = 0.0
responses = -drives @ np.linalg.inv(data.jacobian).T  # the linear system's exact response
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    network = nl.NetworkInference(method="l1").fit(responses, drives)

# %% tags=["hide-input"]
chapter.say(f"The warning reads: “{caught[0].message}”")

# %% [markdown]
# ## The other conditions
#
# | Condition | What happens without it | See |
# |---|---|---|
# | The drives are known, and reach every unit. | Knockouts and drugs have unknown strengths, and {eq}`eq-response` has no left side. | Part III |
# | The system has one stationary state, and stays near it. | A jump to another attractor is a shift that no Jacobian explains. | {doc}`inference_drives` |
# | The response is not cancelled. | A unit that adapts perfectly, or saturates, does not shift, and its links to others cannot be seen. | {eq}`eq-response` |
# | A link has a slope at the mean state. | A link that is flat there, or changes sign along the orbit, is missed. | {doc}`inference_regulators` |
# | The driven equations are nearly linear. | A bias remains, however many experiments are run. | {doc}`inference_clock` |
# | The variables in those equations are observed. | Their effect acts as noise, and indirect paths appear as links. | {doc}`inference_one_variable`, {doc}`inference_hidden` |
# | Each unit has few inputs. | Hubs are recovered last. | {doc}`inference_topologies` |
# | A unit's variables move independently. | The source is found, but the variable, the size and even the sign may be wrong. | {doc}`inference_chaos` |
#
# The method also gives a ranking and no probabilities, so it does not say where to cut the list. And every test in the paper,
# as in this part, is a simulation. Part III takes up both.
#
# ## The paper's claims


# %% tags=["hide-input"]
def worst_fall(table):
    means = table.groupby(["condition", "experiments"]).auc.mean()
    return (means.groupby("condition").cummax() - means).max()


chapter.claims(
    Claim(
        "Quality keeps rising with the experiments: largest fall of the AUC from an earlier value (below 0.02)",
        "increases",
        result,
        worst_fall,
        lambda v: v < 0.02,
        "{:.3f}",
    ),
    Claim(
        "Least squares works once experiments outnumber units: the lower AUC at the largest M (at least 0.95)",
        "possible",
        result,
        lambda t: (
            t[t.experiments == t.experiments.max()].groupby("condition").auc.mean().min()
            if t.experiments.max() > 50
            else None
        ),
        lambda v: v >= 0.95,
        "{:.3f}",
    ),
)
