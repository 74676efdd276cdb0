# %% [markdown]
# # One variable of three
#
# *Fig. 4 of {cite:t}`nitzan`.*
#
# Experiments rarely see a whole unit: they read the mRNA or the protein, and not both. The paper reports that observing
# only the coupled variable $y$ costs little. Averaging the second line of {eq}`eq-goodwin` shows what is lost:
#
# $$ -I_i = \Delta\langle x_i\rangle - 0.4\,\Delta\langle y_i\rangle + \sum_j W_{ij}\big(\Delta\langle y_j\rangle - \Delta\langle y_i\rangle\big). $$ (eq-hidden-x)
#
# Without $x_i$, the first term becomes an error in the equation. It is harmless if it is constant or proportional to
# $\Delta\langle y_i\rangle$. But $x_i$ follows a steep Hill function of $z_i$, so it switches between two levels as the
# drives push the unit up or down. We therefore try two kinds of drive: our usual ones of both signs, and positive ones,
# which hold every unit on one side of the switch.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas


# %% tags=["hide-input"]
import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.inference.experiments import curves, simulations

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "Goodwin networks a curve")
counts = figures.pick_counts(chapter, experiments)


# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
drives = {"drives of both signs": ("normal", 0.0, 2.0), "positive drives": ("uniform", 0.0, 3.0)}
observed = {"x, y and z": None, "y alone": ["y"]}
conditions = {
    f"{kind}: {view}": {"drive": drive, "variables": variables}
    for kind, drive in drives.items()
    for view, variables in observed.items()
}
table = curves(l1, conditions, counts, seeds)

# %% tags=["hide-input"]
result = chapter.record("inference_one_variable", table)


def draw(table):
    figure, axes = figures.panels(2, sharey=True)
    parts = table.condition.str.split(": ")
    for ax, (kind, rows) in zip(
        axes, table.assign(view=parts.str[1]).groupby(parts.str[0], sort=False), strict=True
    ):
        figures.lines(
            ax, rows, hue="view", legend="observed" if ax is axes[1] else None, title=kind.capitalize()
        )
    return figure


chapter.figure(
    draw,
    result,
    label="fig-inference-one-variable",
    caption="Observing one variable or all three (the paper's Fig. 4B)." + figures.BAND,
    alt="Under drives of both signs the curve for y alone stays far below the full one; under positive drives the two nearly agree.",
)
chapter.table(figures.summary("drives: observed"), result, caption="Mean ± standard deviation over networks.")

# %% [markdown]
# With $y$ alone there are 50 unknowns, and a run that reaches $M = 50$ shows a dip there. {doc}`inference_limits` explains it.
#
# ## The hidden term
#
# The simulation knows $x$, so we can look at the term that the estimator does not see.

# %% tags=["hide-input"]
figure, axes = figures.panels(2, 2.6, sharey=True)
examples = simulations(
    [{"drive": drive, "seed": seed, "n_experiments": max(counts)} for drive in drives.values()]
)
for ax, kind, data in zip(axes, drives, examples, strict=True):
    shifts = data.responses.swaplevel(axis=1)
    ax.scatter(shifts["y"], shifts["x"], s=3, alpha=0.4)
    ax.set(title=kind.capitalize(), xlabel=r"observed shift $\Delta\langle y_i\rangle$")
axes[0].set_ylabel(r"hidden shift $\Delta\langle x_i\rangle$")
chapter.figure(
    figure,
    label="fig-inference-hidden-term",
    caption="A point is one unit in one experiment. Drives of both signs cross the switch, so that no linear term can "
    "stand in for x. Positive drives shut the gene off, and with it the oscillation.",
    alt="A step-shaped cloud of points on the left, and a flat one on the right.",
)

# %% [markdown]
# ## The paper's claims


# %% tags=["hide-input"]
def loss(kind):
    return lambda t: figures.gap(
        *(figures.mean(t, condition=f"{kind}: {view}", experiments=25) for view in observed)
    )


chapter.claims(
    *(
        Claim(
            f"One variable of three nearly suffices, under {kind}: AUC lost at 25 experiments (below 0.05)",
            "only slightly",
            result,
            loss(kind),
            lambda v: v < 0.05,
            "{:.3f}",
        )
        for kind in drives
    )
)
chapter.choices(
    {
        "Drives for Fig. 4": "The paper does not give its drives, and the result depends on them. We show normal drives of standard deviation 2, as in the other chapters, and drives uniform on [0, 3]."
    }
)
