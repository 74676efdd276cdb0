# %% [markdown]
# # States with half the error
#
# The decoders of {cite:t}`masuda` are trained once and know nothing of the readings that they will get. Their sentinels are
# chosen with no regard to the decoder. How low does the error go if both fit the job, with the same $\lfloor \ln N \rfloor$
# sentinels, the same split and the same measure?
#
# ## The method
#
# Dynamics share the *shape* of their states across a network more than they share levels. So we standardise each snapshot by
# the mean $m$ and the spread $s$ of its own sentinel readings $\mathbf y$, and regress every node on that shape:
#
# $$ \hat x_i = m + s\, f_i(\mathbf u), \qquad \mathbf u = \frac{\mathbf y - m}{s}, \qquad
#    k(\mathbf u, \mathbf u') = 1 + \gamma\, \mathbf u^\top \mathbf u' + e^{-d / \ell} . $$ (eq-default-decoder)
#
# Each $f_i$ is a kernel ridge regression with the kernel $k$. The distance $d$ between two snapshots counts their shapes, and
# at less weight their means and spreads. Three more steps complete `SentinelModel()`:
#
# - **The pool grows.** Cubes and cube roots of the training sweeps join it, at less weight, as further plausible dynamics.
# - **Calibration recognises.** If the sentinels' readings trace the curve of one training sweep, up to a change of units, that
#   sweep gets nearly all the weight. If they scatter, the decoder is fitted to noise of that size. It is never told the
#   target's name, and it reads no other node.
# - **The sentinels serve the decoder.** A greedy choice by explained variance starts a search that swaps one sentinel at a
#   time. It minimises the decoder's error on a left-out sweep and on a left-out snapshot, both of which have a closed form.
#
# We fixed every setting on three networks: dolphin, proximity and BA. The other eleven, and the generated graphs further down,
# played no part in that, and are reported apart.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas (quick: karate; paper: the 14)
others = None  # Further networks (quick: none; paper: six generated ones of 300 and 500 nodes)
seed = 0  # Seed of the split, the search and the per-node constants

# %% tags=["hide-input"]
import pandas as pd

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_figures import strips
from bookkit.sentinel_study import DEFAULT, OF, SETUP, Study, against_best, always, claims_on, means, tally
from netlib.datasets import get_network
from netlib.sentinels.transfer import evaluate, leave_family_out, leave_one_out, pooled

chapter = Chapter(profile)
full = profile == "paper"
generated = [f"{kind}_{size}" for kind in ("clustered", "small_world", "scale_free") for size in (300, 500)]
others = chapter.pick(others, quick=[], paper=generated)
study = Study(chapter, networks, None, seed=seed)
DESIGN, TASKS = ["dolphin", "proximity", "ba"], ["C11", "C16", "C11L1"]

# %% [markdown]
# ## On the paper's networks

# %%
# The quick profile leaves out two of the dynamics, where the full run leaves out each in turn.
trials = pooled(study.pool) + pooled(study.dynamics) + leave_one_out(study.pool)[:: 1 if full else 9]
ours = study.everything([DEFAULT]) if full else study.run(trials, [DEFAULT])
theirs = study.everything() if full else study.run(trials)

# %% tags=["hide-input"]
chapter.record("transfer", ours, owns=lambda t: t.decoder == "auto")
both = pd.concat([theirs, ours])
result = chapter.record("beyond_sentinels", means(both[both.source.isin(TASKS)], "network", "source", *SETUP))
by_target = chapter.record("beyond_targets", means(both[both.source.isin(TASKS)], "source", "target", *SETUP))


def by_group(table):
    groups = {
        "all": table,
        "design": table[table.network.isin(DESIGN)],
        "unseen": table[~table.network.isin(DESIGN)],
    }
    summaries = {name: against_best(rows, "source") for name, rows in groups.items() if len(rows)}
    return pd.concat(summaries, names=["networks"]).round(2)


chapter.figure(
    lambda t: strips(t[t.selector.isin(["qr", "auto"])], "source", "decoder"),
    result,
    label="fig-beyond-sentinels",
    caption="A dot for each network and a bar for the mean. The paper's decoders have QR sentinels.",
    alt="Errors of the three pools, in which the default's dots lie below those of the ridge and NN decoders.",
)
chapter.table(
    by_group,
    result,
    caption="Mean n-RMSE in percent. The paper's method is the best of its set-ups for that row, as we reproduce them.",
)

# %% [markdown]
# The gain on C11 and C16 comes mostly from recognition: those targets are in the pool, and only some of their control values
# are new. C11L1 is the test on an unknown dynamics, and there the gain is smaller. The error that is left lies mainly in the
# bistable dynamics, where single nodes tip at control values that no few sentinels can reveal.

# %% tags=["hide-input"]
chapter.table(
    lambda t: pd.concat(
        {task: against_best(t[t.source == task], "target").iloc[:, :2] for task in ("C16", "C11L1")}, axis=1
    ).round(2),
    by_target,
    caption="Mean n-RMSE in percent for each target, in the pool of 16 and left out of the pool of 11.",
)

# %% [markdown]
# ## On other graphs
#
# The same comparison on clustered, small-world and scale-free graphs, against the best of the paper's NN set-ups.

# %% tags=["hide-input"]
if others:
    libraries = {name: nl.library(get_network(name, seed + 100), seed=seed) for name in others}
    scores = evaluate(libraries, trials, [*study.setups(decoder="nn"), DEFAULT], seed)
    general = chapter.record("beyond_general", means(scores, "network", "source", *SETUP))
else:
    general = chapter.recorded("beyond_general")
chapter.table(
    lambda t: against_best(t, "source", "network")["times lower"].unstack("source", sort=False).round(2),
    general,
    caption="How many times lower the default's error is than that of the best NN set-up for that graph and task.",
)

# %% [markdown]
# ## The harder tests
#
# These are the two tests of {doc}`harder_tests`, on the paper's ten smallest networks in the full run. One holds out a
# contiguous fifth of the control values, and the other leaves out MSIS1 with MSIS2, or MSIR1 with MSIR2.

# %% tags=["hide-input"]
smaller = {name: library for name, library in study.libraries.items() if library["SIS"].shape[1] < 2000}
setups = [*study.setups(selector="qr"), DEFAULT]
blocks = {"lowest": 0, "second": 1, "middle": 2, "fourth": 3, "highest": 4} if full else {"middle": 2}
tests = {f"{name} fifth": (pooled(study.pool), block) for name, block in blocks.items()}
tests["a family"] = leave_family_out(study.pool), None
scores = pd.concat(
    evaluate(smaller or study.libraries, held, setups, seed, block).assign(held_out=name)
    for name, (held, block) in tests.items()
)
harder = chapter.record("beyond_harder", means(scores, "held_out", "network", *SETUP))
chapter.table(
    lambda t: against_best(t, "held_out").round(2).rename_axis("held out"),
    harder,
    caption="Mean n-RMSE in percent of the pool of 11, beside the better of the paper's decoders with QR sentinels.",
)

# %% [markdown]
# ## How many sentinels?
#
# $\lfloor \ln N \rfloor$ is a convention. `error_curve` cross-validates any number, here by leaving dynamics out of the pool.
# The search also honours `required` and `forbidden` nodes, and `costs` with a `budget` ({doc}`manual/sentinels`).

# %%
library = next(iter(study.libraries.values()))
pool = {name: library[name] for name in study.pool[:: 1 if full else 3]}
curve = nl.SentinelModel().error_curve(pool, counts=range(1, 9) if full else [1, 3])

# %% tags=["hide-input"]
chapter.figure(
    nl.plots.error_curve,
    chapter.record("beyond_counts", curve),
    label="fig-beyond-counts",
    caption="The cross-validated error on left-out dynamics against the number of sentinels, on the run's first network. Bars are standard errors over the folds.",
    alt="A curve that falls steeply for the first few sentinels and then flattens.",
)


def error_of(task, paper, target, goal):
    return claims_on(result)(
        f"The default's n-RMSE on {task}",
        f"at most {target} %; goal {goal} %; the paper's best is {paper} %",
        lambda t: against_best(t, "source").default[task],
        lambda value: value <= target,
        "{:.2f} %",
    )


def gain_on_others(task, least):
    return claims_on(general)(
        f"On other graphs, the best NN set-up's error on {task} over the default's",
        f"at least {least}",
        lambda t: against_best(t, "source")["times lower"][task],
        lambda value: value >= least,
        "{:.2f}",
    )


chapter.claims(
    error_of("C11", 1.53, 0.76, 0.5),
    error_of("C16", 2.87, 1.43, 1.0),
    error_of("C11L1", 2.97, 2.2, 1.5),
    gain_on_others("C11", 1.8),
    gain_on_others("C16", 1.7),
    gain_on_others("C11L1", 1.25),
    claims_on(harder)(
        "The default beats the paper's decoders in the harder tests",
        "in each",
        lambda t: tally(against_best(t, "held_out")["times lower"] > 1),
        always,
        OF,
    ),
)
chapter.choices(
    {
        "Design networks of the default": "Dolphin, proximity and BA, with seed 0. The default has no setting that depends on the network's or the target's name."
    }
)
