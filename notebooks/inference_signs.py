# %% [markdown]
# # Activation and inhibition
#
# *Fig. 3 of {cite:t}`nitzan`, with the subject of its note S9.*
#
# A biologist wants to know whether a link activates or inhibits, and $\hat J_{ij}$ has a sign. So we rank the pairs twice,
# with a threshold for each kind:
#
# $$ \text{activating: } \hat J_{ij} \ge J_c^{+}, \qquad \text{inhibiting: } \hat J_{ij} \le -J_c^{-}. $$ (eq-sign-thresholds)
#
# Each ranking is scored over all off-diagonal pairs, with links of the other kind counted as absent. The paper says that
# this also improves the reconstruction. There is a reason to expect so: a false coefficient has the wrong sign for one of
# the two rankings, and does no harm there.
#
# In these Goodwin networks, one of each unit's four inputs inhibits, at half the usual strength.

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
from netlib.inference.scoring import link_strengths

chapter = Chapter(profile)
seeds = figures.ensemble(chapter, n_networks, seed, "Goodwin networks with inhibiting links")
counts = figures.pick_counts(chapter, experiments)


# %%
l1 = {"l1": nl.NetworkInference(method="l1")}
signed = {"signs": "one_inhibitor"}
table = curves(l1, {"signed": signed}, counts, seeds, by_sign=True)

# %% tags=["hide-input"]
result = chapter.record("inference_signs", table)
data = simulations([signed | {"seed": seed, "n_experiments": max(counts)}])[0].first(min(30, max(counts)))
network = nl.NetworkInference(method="l1").fit(data.responses, data.drives)
figure, (left, right) = figures.panels(2, 3.1)
figures.matrix(left, data.links, "True weights")
figures.matrix(right, link_strengths(network.jacobian_), f"Inferred from {len(data.drives)} experiments")
chapter.figure(
    figure,
    label="fig-inference-signed-matrix",
    caption="One network (the paper's Fig. 3A). Red links activate and blue ones inhibit.",
    alt="The true and the inferred matrix of signed links, side by side.",
)
chapter.figure(
    figures.learning_curves("links", hue="links"),
    result,
    label="fig-inference-signs",
    caption="Finding any link, and finding each kind apart (the paper's Fig. 3B)." + figures.BAND,
    alt="Three rising curves: activating links are found first and inhibiting links last.",
)
chapter.table(
    figures.summary("links", by="links"), result, caption="Mean ± standard deviation over networks."
)

# %% [markdown]
# The two kinds are not equally easy here: the inhibiting links are weaker and rarer. Quoting the activating curve alone
# would overstate the benefit, so we judge the claim by the plain mean of the two AUCs, up to 30 experiments, beyond which
# all the curves saturate.
#
# ## The paper's claims


# %% tags=["hide-input"]
def benefit(kinds):
    def measure(table):
        early = table[table.experiments <= 30]
        return figures.gap(figures.mean(early[early.links.isin(kinds)]), figures.mean(early, links="any"))

    return measure


chapter.claims(
    *(
        Claim(
            f"{kind.capitalize()} links are detected apart: AUC after 30 experiments (at least 0.95)",
            "Fig. 3",
            result,
            lambda t, kind=kind: figures.mean(t, links=kind, experiments=30),
            lambda v: v >= 0.95,
            "{:.3f}",
        )
        for kind in ("activating", "inhibiting")
    ),
    Claim(
        "Ranking the signs apart raises the AUC: mean gain over both kinds",
        "benefits",
        result,
        benefit(["activating", "inhibiting"]),
        lambda v: v > 0,
        "{:+.3f}",
    ),
)
chapter.say(
    lambda t: (
        "Against the unsigned ranking, up to 30 experiments, the AUC changes by "
        + " and by ".join(
            f"{benefit([kind])(t) or 0:+.3f} for {kind} links" for kind in ("activating", "inhibiting")
        )
        + "."
    ),
    result,
)
chapter.choices(
    {
        "Inhibiting links": "The paper does not say how many there are. We multiply one of each unit's four weights by −0.5, which keeps the diffusive coupling stable."
    }
)
