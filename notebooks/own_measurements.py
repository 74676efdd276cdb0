# %% [markdown]
# # I have measurements at many sites
#
# Which few sites should you keep measuring, how well can they stand in for the rest, and how many do you need?
# This page answers from a table of past measurements. It needs no network and no model of the system.
#
# ```bash
# make run NB=own_measurements OUT=first ARGS="-p measurements my data.csv"
# make run NB=own_measurements \
#     ARGS="-p model first/model.netlib -p readings this week.csv"
# ```
#
# The first command chooses the sites to keep, called *sentinels*, and tests them. The second fills in all sites
# from new readings of the sentinels. With no parameters, the page runs on made-up data:
# `measurements.csv` and `new_measurements.csv` in `notebooks/examples`.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"; this page computes the same under both
measurements = ""  # File of past measurements: a row for each time, a column for each site
readings = ""  # File of new readings of the sentinels, from which to fill in all sites
model = ""  # The model.netlib of an earlier run, in place of measurements
n_sentinels = None  # How many sites to keep (default: the floor of ln N)
required = ""  # Sites that must be kept, such as a,b
forbidden = ""  # Sites that must not be kept
costs = ""  # File with two columns, site and cost; needs a budget
budget = None  # The most that the sentinels may cost together
level = 0.9  # The share of values that the intervals should hold
transpose = None  # True if the files have a row for each site
header = None  # True or False: whether the first row names the sites
index = None  # True or False: whether the first column labels the rows; or that column's name
dayfirst = None  # True if 01/02/2020 is in February, False if it is in January
skip = 0  # Lines to skip above the table
sep = ""  # The character between columns
decimal = ""  # The decimal mark
missing = ""  # A further mark of a gap, such as -999
sheet = ""  # The sheet of a workbook
encoding = ""  # The text encoding, if it is not UTF-8

# %% tags=["hide-input"]
from pathlib import Path
from warnings import catch_warnings

import matplotlib.pyplot as plt
from sklearn.base import clone

import netlib as nl
from bookkit import Chapter, own_data
from bookkit.style import COLORS, WIDTH
from netlib.errors import listed
from netlib.sentinels.assessment import MODEL, Assessment, lapsed

chapter = Chapter(profile)
if model and (measurements or n_sentinels or required or forbidden or costs or budget or not readings):
    raise ValueError(
        "A saved model has its sentinels already. Give it -p readings, and no measurements or limits."
    )
if readings and not (measurements or model):
    raise ValueError("Readings need -p measurements to learn from, or the -p model of an earlier run.")
if not (measurements or model):
    measurements, readings = (
        own_data.EXAMPLES / name for name in ("measurements.csv", "new_measurements.csv")
    )
chapter.ran_on(" and ".join(Path(path).name for path in (measurements, model, readings) if path))
layout = own_data.given(transpose=transpose, header=header, index=index, dayfirst=dayfirst, skip=skip)
layout |= own_data.given(sep=sep, decimal=decimal, missing=missing, sheet=sheet, encoding=encoding)
SKIPPED = "This run uses a saved model. The report of the run that made it holds this part."

# %% [markdown]
# ## The data
#
# A table has one row for each time and one column for each site. An empty cell is a gap, and gaps are welcome.
# Text files and Excel workbooks both work. If a file can be read in two ways, the error names the option that
# settles it: for `transpose=True`, add `-p transpose True`. Such options apply to both files of a run.
#
# ```text
# date,Alder Weir,Birch Ford,Cedar Bay
# 2021-01-04,31.5,18.2,40.1
# 2021-01-11,29.8,,42.7
# ```

# %% tags=["hide-input"]
with own_data.notes(chapter):
    fitted = own_data.load_model(model) if model else None
    table = (
        own_data.read_readings(readings, fitted, **layout)
        if model
        else nl.read_table(Path(measurements).expanduser(), **layout)
    )
chapter.say(
    f"Read {len(table):,} rows and {table.shape[1]:,} sites: {listed(table.columns)}. "
    f"{table.isna().mean(axis=None):.1%} of the cells are gaps. If these are not your sites, see the parameters."
)
chapter.table(table.iloc[:4, :6], caption="The top left corner of the table, as it was read.")

# %% [markdown]
# ## Which sites to keep
#
# The model chooses its sentinels and learns from the first four fifths of the rows. It then sees only the sentinels
# in the last fifth, and estimates the rest. Rows without dates count as being in the order of time.

# %% tags=["hide-input"]
if not model:
    keep, drop = own_data.named(required, table), own_data.named(forbidden, table)
    silent = [site for site in lapsed(table) if site not in keep + drop]
    if silent and table.shape[1] - len(drop + silent) >= (n_sentinels or 1):
        chapter.say(f"Not considered, as they seldom report in the last fifth of the rows: {listed(silent)}.")
        drop += silent
    prices = own_data.read_costs(costs)
    chosen = nl.SentinelModel(n_sentinels, required=keep, forbidden=drop, costs=prices, budget=budget)
    with catch_warnings(action="ignore", category=UserWarning):  # the last fit names the empty sites
        test = Assessment.of(chosen, table, level)
        methods, sites, counts = test.methods(), test.sites(), test.by_count()
    with own_data.notes(chapter):
        keep = test.model.sentinels_
        fitted = clone(chosen).set_params(n_sentinels=len(keep), required=keep).fit(table)
sentinels = listed(fitted.sentinels_, most=50)
chapter.say(f"The sentinels are {sentinels}.")

# %% [markdown]
# ## How good the rest will be
#
# The error is the root-mean-square error (RMSE) on the held-out rows. The n-RMSE is that error in percent of the
# whole table's range. A model is worth having only if it beats the simple rules: each site's past mean, the mean of
# the sentinels, and a straight line on the sentinel most correlated with the site.

# %% tags=["hide-input"]
if model:
    chapter.say(SKIPPED)
else:
    chapter.save("methods", methods)
    chapter.save("sites", sites)
    chapter.table(
        methods.rename("n-RMSE (%)").reset_index(), caption="Held-out error over all sites.", index=False
    )
    others = sites[~sites.sentinel & sites[MODEL].notna()].drop(columns="sentinel").sort_values(MODEL)
    if untested := sites.index[sites[MODEL].isna()].tolist():
        chapter.say(f"Not tested, for lack of values in the earlier or the later rows: {listed(untested)}.")
    if len(others):
        height = max(3, 1 + 0.16 * len(others)) if len(others) <= 60 else 4
        figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, height))
        own_data.by_name(left, others[[MODEL, "each site's mean"]])
        left.set(xlabel="RMSE, in the table's units", ylabel="sites, by error")
        nl.plots.truth_against_estimate(test.truth[others.index], test.estimate, right).set_box_aspect(1)
        chapter.figure(
            figure,
            label="fig-own-sites",
            caption="The sites that are not sentinels, on the held-out rows. Left: each one's error; the farther a dot lies left of its cross, the more the sentinels tell. Right: estimates against true values.",
            alt="Each site's error beside that of its mean, and a scatter of estimates against true values.",
        )
        chapter.table(
            others[::-1].head(10).assign(coverage=lambda t: t.coverage.map("{:.0%}".format)).reset_index(),
            caption=f"The sites with the largest RMSE. Coverage is the share of values inside the {level:.0%} intervals.",
            index=False,
        )

# %% [markdown]
# ## How many you need
#
# The same test, with the sentinels chosen anew for each number and with no regard to costs. Pick the smallest
# number whose error you can accept, and run again with `-p n_sentinels`.

# %% tags=["hide-input"]
if model:
    chapter.say(SKIPPED)
else:
    chapter.save("counts", counts, index=False)
    ax = nl.plots.error_curve(counts, label=MODEL)
    ax.axhline(methods["each site's mean"], color=COLORS["baseline"], ls="--", label="each site's mean")
    ax.set_ylim(0, 1.1 * max(counts.nrmse.max(), methods["each site's mean"]) or 1)
    ax.legend()
    chapter.figure(
        ax,
        label="fig-own-count",
        caption="Held-out error against the number of sentinels.",
        alt="A curve of error against the number of sentinels, with a dashed line for each site's mean.",
    )

# %% [markdown]
# ## Fill in all sites from new readings
#
# The saved model keeps the sentinels above and learns again from all rows. A file of new readings needs a column for
# each sentinel, under the same name and in the same units. Leave a cell empty if a sentinel did not report.

# %% tags=["hide-input"]
if readings:
    new = table if model else own_data.read_readings(readings, fitted, **layout)
    own_data.fill_in(chapter, fitted, new, level, "fig-own-filled")
else:
    chapter.say("This run has no new readings. The second command at the top of the page adds them.")

# %% [markdown]
# ## Report

# %% tags=["hide-input"]
chapter.say(f"Keep {len(fitted.sentinels_)} of the {len(fitted.nodes_):,} sites: {sentinels}.")
if not model and len(others):
    rules = methods.drop([MODEL, "random sentinels"])
    verdict = "beats" if methods[MODEL] < rules.min() else "does not beat"
    chapter.say(
        f"On the {len(test.truth):,} held-out rows the n-RMSE is {methods[MODEL]:.3g} %. This {verdict} the best simple "
        f"rule ({rules.idxmin()}, {rules.min():.3g} %). The model is nearer than the site's own mean at "
        f"{(others[MODEL] < others[rules.index[0]]).sum():,} of the {len(others):,} other sites that could be tested. "
        f"The {level:.0%} intervals held {test.coverage():.0%} of their values."
    )
    chapter.say(
        "The n-RMSE by the number of sentinels is "
        + ", ".join(f"{row.nrmse:.3g} % with {row.n_sentinels}" for row in counts.itertuples())
        + "."
    )
own_data.hand_over(chapter, fitted)

# %% [markdown]
# These errors hold while the sites keep moving together as they did. Measure all sites now and then, and pass those
# rows as readings: the page then checks its estimates against them. {doc}`case_studies` runs this test on real
# data. In Python, the same work is:
#
# ```python
# import netlib as nl
#
# model = nl.SentinelModel().fit(nl.read_table("my data.csv"))
# print(model.sentinels_)
# readings = nl.read_table("this week.csv")
# estimates = model.predict(readings)
# lower, upper = model.predict_interval(readings, level=0.9)
# ```
