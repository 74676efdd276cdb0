# %% [markdown]
# # Denser networks
#
# *The subject of note S4 and fig. S2 of {cite:t}`nitzan`.*
#
# The method saves experiments because most of a row is zero. With $k$ inputs, a Goodwin unit's row has $k + 2$ nonzero
# entries, counting its own $x$ and $y$, and compressed sensing leads us to expect a need of about
#
# $$ M \propto (k + 2)\,\ln\frac{P}{k + 2} $$ (eq-density)
#
# experiments for $P$ unknowns. We vary $k$ at 50 units, and keep the weights as they are.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
n_networks = None  # Networks behind each curve (quick: 2; paper: 10)
seed = 0  # Seed of the first network; the others follow it
experiments = None  # Numbers of experiments to score, separated by commas
degrees = None  # Inputs of each unit, separated by commas

# %% tags=["hide-input"]
import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from netlib.inference.experiments import curves, needed

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "Goodwin networks a curve")
counts = figures.pick_counts(chapter, experiments)
degrees = chapter.pick(degrees, quick=[2, 4, 8], paper=[2, 4, 6, 8, 12, 16])

# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
table = curves(l1, {degree: {"degree": degree} for degree in degrees}, counts, seeds)

# %% tags=["hide-input"]
result = chapter.record("inference_density", table)


def draw(table):
    figure, (left, right) = figures.panels(2)
    figures.lines(left, table, hue="condition", legend="inputs $k$")
    figures.lines(right, needed(table), x="condition", y="needed", xlabel="inputs $k$", ylim=(0, None))
    return figure


chapter.figure(
    draw,
    result,
    label="fig-inference-density",
    caption="Quality and the experiments needed, by the number of inputs." + figures.BAND,
    alt="Learning curves move right with the number of inputs, and the experiments needed rise with it.",
)
chapter.table(figures.summary("inputs"), result, caption="Mean ± standard deviation over networks.")

# %% [markdown]
# Between two and four inputs the curve is flat, so {eq}`eq-density` is no guide there: it assumes independent columns, and
# linked units move together. From four on, the need rises steadily, though more slowly than $k$.
# The advantage over least squares lasts only while the need stays below the number of independent unknowns. A dense
# network has no sparsity to exploit, and no solver can then do with fewer equations than unknowns.
#
# ## The paper's claims


# %% tags=["hide-input"]
def steps(table):
    return needed(table).groupby("condition").needed.mean().diff().dropna()


chapter.claims(
    Claim(
        "Sparser networks need fewer experiments: rise from the sparsest to the densest",
        "fewer",
        result,
        lambda t: steps(t).sum() if len(steps(t)) else None,
        lambda v: v > 0,
        "{:+.1f}",
    ),
    Claim(
        "That holds at every density: smallest rise from one to the next",
        "the sparser, the fewer",
        result,
        lambda t: steps(t).min() if len(steps(t)) else None,
        lambda v: v > 0,
        "{:+.1f}",
    ),
    Claim(
        "The influence of density is moderate: exponent of the need in k (below 1)",
        "moderate",
        result,
        figures.growth,
        lambda v: v < 1,
        "{:.2f}",
    ),
)
chapter.choices(
    {"Densities": "From 2 to 16 inputs a unit in the full run, with weights that are not rescaled."}
)
