# %% [markdown]
# # Benchmarks
#
# `make bench` times each heavy step and the usual tool for it in the same run, on one core and in processor time, and records the
# results in `benchmarks/results/`. This page shows them. Compilation is left out, except under *Start-up*. Trust the ratios more
# than the seconds, which belong to one machine.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"; the page only shows what make bench and make paper recorded

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from scipy.stats import gmean

from bookkit import Chapter, Claim
from bookkit.paths import BENCHMARKS
from bookkit.published import Result
from bookkit.style import GREY, WIDTH

chapter = Chapter(profile)
results = {path.stem: pd.read_csv(path) for path in BENCHMARKS.glob("*.csv")}
HEADINGS = {"peer_seconds": "peer (s)", "seconds": "netlib (s)", "ratio": "times faster"}


def show(name, caption):
    table = results[name][["step", "input", "peer", *HEADINGS, "agreement"]]
    rounded = {column: table[column].map(lambda value: float(f"{value:.3g}")) for column in HEADINGS}
    chapter.table(table.assign(**rounded).rename(columns=HEADINGS), caption=caption, index=False)


runs = pd.concat(results.values())
chapter.say(
    f"Hardware: {'; '.join(runs.hardware.unique())}. Versions: {runs.versions.iloc[0]}. "
    f"Commit: {', '.join(runs.commit.unique())}."
)

# %% [markdown]
# ## Sweeps
#
# One sweep is 51 control values. The peer is the fastest of `solve_ivp`'s RK23, RK45 and LSODA for that dynamics, with a sparse
# right-hand side and `rtol=1e-4`. It solves six evenly spread values, and its time is scaled to 51. The error is ours, at two
# values, against a tight SciPy solve. MSIS gains least: each of its values starts where the last one ended, so they cannot
# share the vector lanes.

# %% tags=["hide-input"]
sweeps = results["sweep"]
figure, ax = plt.subplots(figsize=(WIDTH, 3.6))
sns.stripplot(sweeps, x="step", y="ratio", hue="input", dodge=True, jitter=False, log_scale=True, ax=ax)
ax.axhline(1, color=GREY, lw=0.8)
ax.set(xlabel="dynamics", ylabel="times faster than SciPy")
ax.tick_params("x", rotation=45)
ax.yaxis.set_major_formatter("{x:g}")
ax.grid(axis="y", color="0.9")
sns.move_legend(ax, "lower center", bbox_to_anchor=(0.5, 1), ncols=2, title=None)
chapter.figure(
    figure,
    label="fig-benchmark-sweeps",
    caption="The speed of a sweep against SciPy's best, for each dynamics and graph.",
    alt="Dots well above the line of equal speed, for 15 dynamics on four graphs.",
)
summary = {
    "times faster, geometric mean": ("ratio", gmean),
    "times faster, least": ("ratio", "min"),
    "netlib, all 15 (s)": ("seconds", "sum"),
    "largest error (% of the range)": ("error", lambda errors: 100 * errors.max()),
}
chapter.table(sweeps.groupby("input", sort=False).agg(**summary).round(2), caption="Sweeps, by graph.")

# %% [markdown]
# ## Sentinels
#
# One set-up of PySensors is faster than our default, which also tunes itself and fills gaps. {doc}`case_studies` compares
# their errors.

# %% tags=["hide-input"]
show(
    "nn_decoder", "The paper's NN decoder. Our time includes scaling and selection, and the peer's does not."
)
show("sentinels", "Selectors and decoders.")
show("pysensors_peer", "Against PySensors.")

# %% [markdown]
# ## Inference

# %% tags=["hide-input"]
show("l1", "The minimum-L1 solution of all rows.")
show("inference", "The default method.")

# %% [markdown]
# ## Readers
#
# The peers are told the file's layout, which our readers have to work out and check.

# %% tags=["hide-input"]
show("readers", "Reading tables and networks.")

# %% [markdown]
# ## Growth
#
# On scale-free graphs, we sweep a pool of SIS, GEN and DW, fit the default model, and transfer it to WC. Sweeps slow down once
# the graph outgrows the processor's cache. A bistable one also takes more steps, because all nodes share one step size and in a
# large graph some node is always tipping.

# %% tags=["hide-input"]
growth = results["growth"]
figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, 3))
sns.lineplot(growth, x="nodes", y="seconds", hue="step", marker="o", ax=left)
sns.lineplot(
    growth, x="nodes", y="peak_gib", estimator="max", errorbar=None, marker="o", color=GREY, ax=right
)
left.set(xscale="log", yscale="log", ylabel="time (s)")
right.set(xscale="log", ylabel="peak memory of the process (GiB)", ylim=(0, None))
chapter.figure(
    figure,
    label="fig-benchmark-growth",
    caption="Time and memory against the size of the network.",
    alt="Times that rise about in proportion to the number of nodes, and the peak memory.",
)

# %% [markdown]
# ## Start-up
#
# The wall time of a new process that makes one call on a small input. The first ever also compiles.

# %% tags=["hide-input"]
waits = results["latency"].set_index("step")[["first_ever", "seconds"]].round(2)
chapter.table(waits.set_axis(["first ever (s)", "later (s)"], axis=1), caption="Start-up.")

# %% [markdown]
# ## Builds
#
# These are wall times on all cores. The three parts of `make paper` run in order from an empty cache, and share their
# results.

# %% tags=["hide-input"]
builds = results["builds"].set_index("step")[["seconds"]].round()
chapter.table(builds.rename(columns={"seconds": "wall time (s)"}), caption="The quick book, through make.")
chapter.table(
    lambda t: t.assign(minutes=(t.wall_seconds / 60).round(1)).set_index("part")[["minutes", "hardware"]],
    chapter.recorded("builds"),
    caption="The wall time of each part of make paper.",
)

# %% [markdown]
# ## Targets


# %% tags=["hide-input"]
def at_least(text, name, measure, floor, goal):
    target = f"at least {floor}×; goal {goal}×"
    return Claim(text, target, Result(results[name], None), measure, lambda x: x >= floor, "{:.1f}×")


def at_most(text, result, measure, limit, unit):
    return Claim(text, f"at most {limit}{unit}", result, measure, lambda x: x <= limit, "{:.1f}" + unit)


def sparse_ratios(table):
    return table[table.input.str.contains("1,0")].ratio


def per_node_growth(step):
    return lambda t: t.set_index(["step", "nodes"]).seconds.pipe(
        lambda s: s[step, 100_000] / s[step, 10_000] / 10
    )


def minutes(*parts):
    return lambda t: t[t.part.isin(parts)].wall_seconds.sum() / 60


grown, quick, paper = Result(growth, None), Result(builds, None), chapter.recorded("builds")
chapter.claims(
    at_least(
        "Sweeps at about 1,000 nodes, geometric mean", "sweep", lambda t: gmean(sparse_ratios(t)), 20, 50
    ),
    at_least("Sweeps at about 1,000 nodes, least", "sweep", lambda t: sparse_ratios(t).min(), 4, 10),
    at_least("A pooled NN decoder at 5,000 nodes", "nn_decoder", lambda t: t.ratio.iloc[0], 5, 10),
    at_least("Minimum L1, least", "l1", lambda t: t.ratio.min(), 25, 100),
    at_least("The default inference against plain L1 by HiGHS", "inference", lambda t: t.ratio.min(), 1, 10),
    *(
        at_most(
            f"Time per node of {step}, from 10,000 to 100,000 nodes", grown, per_node_growth(step), 2.5, "×"
        )
        for step in growth.step.unique()
    ),
    at_most("Peak memory at 100,000 nodes", grown, lambda t: t.peak_gib.max(), 2, " GiB"),
    at_most("make book from a cold cache", quick, lambda t: t.seconds.iloc[0] / 60, 5, " min"),
    at_most("make book with nothing changed", quick, lambda t: t.seconds.iloc[1], 20, " s"),
    at_most("make paper, Part I", paper, minutes("part 1"), 60, " min"),
    at_most("make paper, Part II", paper, minutes("part 2"), 20, " min"),
    at_most("make paper, Part III and the case studies", paper, minutes("part 3"), 30, " min"),
    at_most("make paper, all three parts", paper, minutes("part 1", "part 2", "part 3"), 90, " min"),
)
