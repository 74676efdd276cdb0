# %% [markdown]
# # Knockouts: a known target, an unknown strength
#
# A biologist rarely adds a known constant to an equation. An experiment deletes a gene, or over-expresses it. The target is known and
# the strength is not, so the left side of {eq}`eq-spike-and-slab` is missing. But in every experiment that does *not* target
# node $i$, its drive is exactly zero, and its row says that it follows its inputs:
#
# $$ \Delta z_i^{(m)} = \sum_{j \ne i} W_{ij}\, \Delta z_j^{(m)} + \varepsilon_i^{(m)} , \qquad W_{ij} = -J_{ij} / J_{ii} . $$ (eq-follows-inputs)
#
# That is the same sparse regression, and it holds for nodes that were never perturbed as well. Real responses add one
# difficulty: most of them are noise, and a few dwarf the rest. If a first fit leaves the small responses unexplained,
# the method fits again on each node's z-scores, with the insignificant ones faded out and the huge ones compressed.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"; the paper profile adds DREAM4 and the SOS pathway
n_networks = None  # Simulated gene networks (quick: 1; paper: 8)
n_genes = None  # Genes in each (quick: 30; paper: 100)
seed = 1000  # Seed of the first simulated network; the method was designed on lower seeds

# %% tags=["hide-input"]
import networkx as nx
import pandas as pd
import seaborn as sns

import netlib as nl
from bookkit import Chapter, Claim
from bookkit import inference_figures as figures
from bookkit.style import COLORS
from netlib.inference.comparisons import knockout_scores
from netlib.inference.knockouts import simulate_knockouts
from netlib.tasks import run

chapter = Chapter(profile)
full = profile == "paper"
n_networks, n_genes = chapter.pick(n_networks, quick=1, paper=8), chapter.pick(n_genes, quick=30, paper=100)
chapter.ran_on(
    f"{n_networks} simulated network{'s' * (n_networks > 1)} of {n_genes} genes"
    + full * ", DREAM4 networks 1 to 3 and the SOS pathway"
)
HALF = "half of the knockouts"


def scored(name, cases):
    """Each case is (network, experiments) mapped to its responses and its true links."""
    jobs = [
        {"responses": responses, "reference": links, "share": 0.5 if kind == HALF else 1, "seed": seed}
        for (_, kind), (responses, links) in cases.items()
    ]
    table = pd.concat(
        run(knockout_scores, jobs, "Inferring"), keys=list(cases), names=["network", "experiments", None]
    )
    return chapter.record(name, table.reset_index(["network", "experiments"]).round(4))


def bars(table):
    figure, axes = figures.panels(2, 3.3)
    palette = {"default": COLORS["auto"], "z-scores": COLORS["baseline"], "L1": COLORS["l1"]}
    table = table.assign(experiments=table.experiments.str.replace("of the ", "of the\n"))
    for ax, measure in zip(axes, ["aupr", "auc"], strict=True):
        style = {"x": "experiments", "y": measure, "hue": "method", "hue_order": list(palette), "ax": ax}
        sns.barplot(table, palette=palette, errorbar=None, legend=measure == "aupr", **style)
        sns.stripplot(table, palette=["0.1"] * 3, dodge=True, jitter=False, size=2.5, legend=False, **style)
        ax.set(xlabel="", ylabel=measure.upper(), ylim=(0, 1))
    axes[0].get_legend().set_title("")
    return figure


def false_edges(table):
    sums = table.groupby("experiments", sort=False)[["listed", "false"]].sum().query("listed > 0")
    shares = "; ".join(f"{row.false / row.listed:.0%} with {name}" for name, row in sums.iterrows())
    return f"In the default's lists for a false discovery rate of 10 %, the false edges make up {shares}."


# %% [markdown]
# ## Simulated gene networks
#
# Our networks have hubs, feed-forward loops, saturating regulation, and both molecular and measurement noise. Each
# gene is deleted once. The rival to beat is the *z-score*: how far a gene lies from its median when another is
# deleted. It is hard to beat on such data, although it cannot tell a direct effect from an indirect one.

# %%
simulated = [simulate_knockouts(n_genes, seed + number) for number in range(n_networks)]
responses, links = simulated[0]  # each row is named by the gene that it deletes
network = nl.NetworkInference().fit(responses, targets=responses.index)

# %% tags=["hide-input"]
chapter.table(network.edges().head(5).round(2), caption="The first network's five surest edges.", index=False)
ours = scored(
    "knockouts_simulated",
    {(number, kind): case for number, case in enumerate(simulated) for kind in ("knockouts", HALF)},
)
chapter.figure(
    bars,
    ours,
    label="fig-knockouts-simulated",
    caption="Simulated networks, with every gene deleted once or only a random half. All pairs are scored. Bars are means and dots are networks. L1 needs every node perturbed.",
    alt="Bars of AUPR and AUC for the default method, z-scores and L1.",
)
chapter.say(false_edges, ours)

# %% [markdown]
# ## DREAM4
#
# The DREAM4 challenge (D. Marbach, T. Schaffter, D. Floreano, R. Prill and G. Stolovitzky, 2009; packaged by
# P. Shannon) simulated networks of 100 genes, with one knockout and one knockdown of each. A knockdown halves a gene's
# transcription, so its responses are fainter.

# %%
cases = {}
for number in (1, 2, 3) if full else ():
    data = nl.load_dataset(f"dream4_{number}")
    links = nx.to_pandas_adjacency(data["reference"]).T
    for kind, part in {"knockouts": "knockouts", HALF: "knockouts", "knockdowns": "knockdowns"}.items():
        cases[number, kind] = data[part] - data["wildtype"], links

# %% tags=["hide-input"]
dream = scored("knockouts_dream4", cases) if full else chapter.recorded("knockouts_dream4")
chapter.figure(
    bars,
    dream,
    label="fig-knockouts-dream4",
    caption="DREAM4 networks 1 to 3. Bars are means and dots are networks.",
    alt="Bars of AUPR and AUC for the default method, z-scores and L1 on the DREAM4 data.",
)
chapter.say(false_edges, dream)

# %% [markdown]
# The paper's estimator was not made for this case. With as many experiments as nodes it inverts a matrix that is
# mostly noise. The default ranks better than z-scores, but its probabilities run too high here: an effect that passes
# through a saturated or noisy gene looks direct. Read the rate as a lower bound on such data.
#
# ## The SOS pathway of *E. coli*
#
# T. S. Gardner, D. di Bernardo, D. Lorenz and J. J. Collins (Science 301:102, 2003) over-expressed each of nine genes
# of the response to DNA damage, and measured the relative changes of all nine. Our copy, from the NTW package of W. Xiao and
# colleagues, has many entries set to zero and comes with no reference network. We show the result and do not score it.

# %%
if full:
    changes = nl.load_dataset("sos")
    edges = nl.NetworkInference().fit(changes, targets=changes.index).edges()

# %% tags=["hide-input"]
sos = chapter.record("knockouts_sos", edges.round(4)) if full else chapter.recorded("knockouts_sos")


def pathway(table):
    figure, (left, right) = figures.panels(2, 3.4)
    nl.plots.signed_network(table[table.score >= 0.5], left)
    chances = table.pivot(index="target", columns="source", values="score")
    sns.heatmap(
        chances,
        vmin=0,
        vmax=1,
        cmap="Greys",
        square=True,
        cbar_kws={"label": "probability", "shrink": 0.8},
        ax=right,
    )
    return figure


chapter.figure(
    pathway,
    sos,
    label="fig-knockouts-sos",
    caption="The SOS pathway. Left: the edges that are more likely than not. Right: every pair's probability.",
    alt="A small signed network of genes, beside a grey matrix of edge probabilities.",
)
chapter.say(
    lambda t: (
        f"Of the 72 pairs, {(t.score >= 0.5).sum()} are more likely than not to be edges, and {(t.score >= 0.9).sum()} reach 0.9. "
        f"The surest are {', '.join(f'{e.source} → {e.target} ({e.score:.2f})' for e in t.head(3).itertuples())}. "
        "Nine experiments without repeats settle little, and the probabilities say so."
    ),
    sos,
)


def aupr(table, kind, method="default"):
    return figures.mean(table, "aupr", experiments=kind, method=method)


def lead(name, result, kind):
    text = f"{name}, {kind}: the default's AUPR minus that of z-scores"
    return Claim(
        text,
        "above 0",
        result,
        lambda t: aupr(t, kind) - aupr(t, kind, "z-scores"),
        lambda gain: gain > 0,
        "{:+.3f}",
    )


chapter.claims(
    Claim(
        "DREAM4 knockouts: the default's mean AUPR",
        "at least 0.55",
        dream,
        lambda t: aupr(t, "knockouts"),
        lambda value: value >= 0.55,
        "{:.3f}",
    ),
    *(lead("DREAM4", dream, kind) for kind in ("knockouts", HALF, "knockdowns")),
    *(lead("Unseen simulated networks", ours, kind) for kind in ("knockouts", HALF)),
)
chapter.choices(
    {
        "DREAM4 is no blind test": "The treatment of noisy responses was designed with DREAM4 networks 1 to 3 in view, so their scores may flatter it. The simulated networks of this chapter are new, but come from a simulator of ours that also served in the design.",
    }
)
