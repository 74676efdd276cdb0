# %% [markdown]
# # Case studies on real measurements
#
# Simulated states lie on smooth curves. Real ones have noise, gaps, and a future that differs from the past. Do
# $\lfloor \ln N \rfloor$ sentinels still tell the state of $N$ sites, and does the default model choose and use them
# better than PySensors {cite:p}`pysensors`, the usual tool for placing sensors?
#
# | name | what is measured | prepared by |
# |---|---|---|
# | `chickenpox` | weekly cases in Budapest and 19 Hungarian counties | B. Rozemberczki and colleagues |
# | `influenza` | weekly influenza-like illness in 47 Japanese prefectures | S. Deng and colleagues, from Japan's Infectious Diseases Weekly Report |
# | `traffic` | speeds every five minutes at 207 Caltrans detectors in Los Angeles | L. Zhao and colleagues, from METR-LA by Y. Li and colleagues |
# | `pm25` | hourly fine particles at 36 stations in Beijing, with many gaps | X. Yi, Y. Zheng, J. Zhang and T. Li |
#
# The case studies for wiring, DREAM4 and the *E. coli* SOS pathway, are in {doc}`beyond_knockouts`.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
datasets = None  # Names such as traffic,pm25 (quick: a made-up table; paper: all four)
n_sentinels = None  # Number of sentinels (default: the floor of ln N)

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd

import netlib as nl
from benchmarks.pysensors_peer import contenders
from bookkit import Chapter, Claim
from bookkit.own_data import EXAMPLES
from bookkit.style import BLUE, COLORS, WIDTH
from netlib.datasets import TABLES
from netlib.sentinels.assessment import MODEL, Assessment

chapter = Chapter(profile)
MADE_UP, LEVELS = "made-up table", (0.5, 0.8, 0.9, 0.95)
names = chapter.pick(datasets, quick=[MADE_UP], paper=list(TABLES))
chapter.ran_on(", ".join(names).replace(MADE_UP, f"a {MADE_UP}"))
tables = {
    name: nl.read_table(EXAMPLES / "measurements.csv") if name == MADE_UP else nl.load_dataset(name)
    for name in names
}

# %% [markdown]
# ## The test
#
# Neighbouring rows of a time series are alike, so a random split would leak the answer. Every method learns from the
# first four fifths of the rows, and reads only its sentinels in the last fifth. The error is
#
# $$ \text{n-RMSE} = \frac{\sqrt{\langle (\hat x_{ti} - x_{ti})^2 \rangle}}{\max x - \min x} , $$ (eq-case-error)
#
# where the mean runs over the measured cells of the last fifth, and the range is that of the whole table.

# %%
model = nl.SentinelModel(n_sentinels)
tests = {name: Assessment.of(model, tables[name]) for name in names}
ours = {name: test.methods() for name, test in tests.items()}
peers = {name: contenders(test) for name, test in tests.items()}

# %% [markdown]
# PySensors has many set-ups. We run up to 36: five bases, two optimisers, two ways to reconstruct, and data centred
# or not. Three stand for them. The *textbook* one takes as many singular vectors as sensors, picks sensors by
# pivoted QR and solves exactly. The *tuned* one did best on the last fifth of the training rows: a careful user
# could find it. The *best in hindsight* did best on the test rows themselves, which no user could know.

# %% tags=["hide-input"]
rows = {name: pd.concat([ours[name].to_frame(), peers[name][["nrmse", "setup"]]]) for name in names}
scores = chapter.record("case_scores", pd.concat(rows, names=["dataset", "method"]).reset_index())


def errors(table):
    wide = table.pivot(index="method", columns="dataset", values="nrmse")
    return wide.loc[sorted(table.method.unique(), key=order), table.dataset.unique()]


def order(method):
    return method != MODEL, not method.startswith("PySensors")


def bars(table):
    wide = errors(table)
    figure, axes = plt.subplots(1, wide.shape[1], figsize=(WIDTH, 3), sharey=True, squeeze=False)
    colors = [COLORS["auto"], *(COLORS["baseline"] if order(name)[1] else BLUE for name in wide.index[1:])]
    for ax, (name, values) in zip(axes.flat, wide.items(), strict=True):
        ax.bar_label(ax.barh(wide.index, values, color=colors), fmt="%.2f", padding=2, fontsize=8)
        ax.set(title=name, xlabel="n-RMSE (%)", xlim=(0, 1.35 * values.max()))
    ax.invert_yaxis()
    return figure


def gains(table, peer):
    """For each table, the share by which the model's error lies below the peer's."""
    wide = errors(table)
    return 1 - wide.loc[MODEL] / wide.loc[f"PySensors, {peer}"]


def against(table, peer):
    gain = gains(table, peer)
    each = ", ".join(f"{name} {-share:+.0%}" for name, share in gain.items())
    return f"Against the {peer} set-up, the model's error changes by {-gain.mean():+.1%} on average ({each})."


PEERS = "textbook", "tuned", "best in hindsight"
chapter.figure(
    bars,
    scores,
    label="fig-case-errors",
    caption="Held-out error of the default model (red), PySensors (blue) and simple rules (grey). Random sentinels use the default decoder.",
    alt="For each table, horizontal bars of the error of eight methods.",
)
chapter.say(lambda t: " ".join(against(t, peer) for peer in PEERS), scores)
chapter.table(
    lambda t: t.dropna()[["dataset", "method", "setup"]].query("method != 'PySensors, textbook'"),
    scores,
    caption="The set-ups of PySensors that won; n is the number of sensors.",
    index=False,
)

# %% [markdown]
# In {numref}`fig-case-errors`, the set-up matters more to PySensors than the gap between its best one and our
# model. The default's merit is that it reaches that level with nothing to tune, reads around gaps, and gives intervals.
#
# ## More sentinels

# %% tags=["hide-input"]
curves = pd.concat({name: test.by_count() for name, test in tests.items()}, names=["dataset", "row"])


def by_count(table):
    figure, axes = plt.subplots(1, table.dataset.nunique(), figsize=(WIDTH, 2.4), squeeze=False)
    for ax, (name, curve) in zip(axes.flat, table.groupby("dataset", sort=False), strict=True):
        nl.plots.error_curve(curve, ax).set_title(name)
        ax.locator_params("x", nbins=4)
    return figure


chapter.figure(
    by_count,
    chapter.record("case_counts", curves.reset_index("dataset")),
    label="fig-case-counts",
    caption="The default model's held-out error against the number of sentinels.",
    alt="For each table, a curve of error against the number of sentinels.",
)

# %% [markdown]
# The curves of {numref}`fig-case-counts` fall slowly. Each real site has fluctuations of its own that no other site
# shows, so $\lfloor \ln N \rfloor$ is a place to start and no threshold.
#
# ## Do the intervals hold?
#
# The intervals come from errors on blocks of the training rows. The test rows come later, and nothing guarantees
# that they behave alike. The table counts the test values inside their intervals, sentinels aside.

# %% tags=["hide-input"]
rows = [
    {"dataset": name, "rows": len(table), "sites": table.shape[1], "gaps": table.isna().mean(axis=None)}
    | {"sentinels": ", ".join(map(str, tests[name].model.sentinels_))}
    | {f"{level:.0%} interval": tests[name].at_level(level).coverage() for level in LEVELS}
    for name, table in tables.items()
]
coverage = chapter.record("case_coverage", pd.DataFrame(rows))
chapter.table(
    lambda t: t.assign(**{name: t[name].map("{:.1%}".format) for name in t.select_dtypes(float)}),
    coverage,
    caption="The tables, their sentinels, and the share of held-out values inside each interval.",
    index=False,
)


def peer_claims(peer):
    text, gain = f"PySensors' {peer} set-up", lambda t: gains(t, peer)
    return (
        Claim(
            f"Mean gain over {text}",
            "at least 10 %",
            scores,
            lambda t: gain(t).mean(),
            lambda v: v >= 0.1,
            "{:.1%}",
        ),
        Claim(
            f"Least gain over {text}", "no loss", scores, lambda t: gain(t).min(), lambda v: v >= 0, "{:.1%}"
        ),
    )


chapter.claims(
    *(claim for peer in PEERS for claim in peer_claims(peer)),
    Claim(
        "Error over that of the best simple rule or random sentinels, on the worst table",
        "below 1",
        scores,
        lambda t: (errors(t).iloc[0] / errors(t).iloc[1 + len(PEERS) :].min()).max(),
        lambda ratio: ratio < 1,
        "{:.2f}",
    ),
    Claim(
        "Coverage of the 90 % intervals, on the table farthest from it",
        "85 to 95 %",
        coverage,
        lambda t: max(t["90% interval"], key=lambda share: abs(share - 0.9)),
        lambda share: 0.85 <= share <= 0.95,
        "{:.1%}",
    ),
)
chapter.choices(
    {
        "One split": "Each table has one test period, so a difference of a few percent may turn with another. Rows with no value at all are dropped before the split.",
        "Gaps and PySensors": "It takes no gaps. It gets our completion of the training rows and, for a silent sensor, that sensor's last reading. Our model uses no earlier reading, and on the made-up table one row with a silent sentinel decides the comparison.",
        "Sensors' own values": "PySensors' regularised estimate moves its sensors off their readings. We put the readings back, as our model does, which lowers its error.",
    }
)
