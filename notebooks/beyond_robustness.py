# %% [markdown]
# # Noise, failures and trust
#
# {cite:t}`masuda` read their sentinels exactly. Real sensors are noisy, some fail, and whoever relies on an estimate wants to
# know how far it may be off. We disturb the target's readings by a share $\eta$ of its range $R$,
#
# $$ y_j = x_j + \eta R\, \xi_j, \qquad \xi_j \sim \mathcal N(0, 1), $$ (eq-noisy-readings)
#
# or blank one sentinel. The models are trained as before, and no one tells them of the noise.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"
networks = None  # Network names or files, separated by commas (quick: karate; paper: the ten smallest)
noises = None  # Noise in percent of the target's range, separated by commas (quick: 5; paper: 1 and 5)
seed = 0  # Seed of the split, the noise and the sentinel that fails

# %% tags=["hide-input"]
import pandas as pd

import netlib as nl
from bookkit import Chapter
from bookkit.sentinel_figures import strips
from bookkit.sentinel_study import (
    DEFAULT,
    OF,
    SETUP,
    SMALLER_NETWORKS,
    Study,
    against_best,
    always,
    claims_on,
    tally,
)
from netlib.sentinels.stress import under_harm
from netlib.sentinels.transfer import Trial, leave_one_out
from netlib.tasks import run

chapter = Chapter(profile)
full = profile == "paper"
noises = chapter.pick(noises, quick=[5.0], paper=[1.0, 5.0])
dynamics, pool = (None, None) if full else ("SIS,DW,GEN,WC,gLV,VEG2", "SIS,DW,GEN,WC,gLV")
study = Study(chapter, networks, dynamics, pool, seed, selectors="mincorr,qr", paper=SMALLER_NETWORKS)
library = next(iter(study.libraries.values()))

# %% [markdown]
# A failed sensor is a NaN, and the estimate comes with an interval and a flag:

# %%
model = nl.SentinelModel().fit({name: library[name] for name in study.pool if name != "WC"})
readings = library["WC"][model.sentinels_].copy()
readings.iloc[:, 0] = float("nan")

monitor = model.calibrate(readings)
estimate = monitor.predict(readings)
lower, upper = monitor.predict_interval(readings, level=0.9)
doubtful = monitor.unfamiliar(readings)

# %% tags=["hide-input"]
trials = [Trial("in the pool", tuple(study.pool), tuple(study.dynamics))]
trials += [Trial("left out", t.training, t.targets) for t in leave_one_out(study.pool)[:: 1 if full else 3]]
keys = [(name, setup) for setup in [DEFAULT, *study.setups()] for name in study.libraries]
jobs = [
    dict(
        library=study.libraries[name],
        trials=trials,
        model=nl.SentinelModel(**setup),
        noises=noises,
        seed=seed,
    )
    for name, setup in keys
]
tables = run(under_harm, jobs, "Harm")
scores = pd.concat(t.assign(network=name, **setup) for (name, setup), t in zip(keys, tables, strict=True))
scores["case"] = scores.source.where(scores.target.isin(study.pool), "diffusive")
measures = ["nrmse", "coverage", "width", "flagged"]
result = chapter.record(
    "beyond_robustness",
    scores.groupby(["network", "case", "harm", *SETUP], sort=False, as_index=False)[measures].mean(),
)

# %% [markdown]
# ## Error under harm
#
# The paper's decoders take no NaN. To give them their best chance, we train them anew on the sentinels that are left.


# %% tags=["hide-input"]
def errors(table):
    return against_best(table[table.case != "diffusive"], "case", "harm")


chapter.figure(
    lambda t: strips(t[(t.case == "left out") & (t.selector != "mincorr")], "harm", "decoder"),
    result,
    label="fig-beyond-harm",
    caption="The error on a dynamics that was left out: a dot for each network and a bar for the mean. The paper's decoders have QR sentinels.",
    alt="Errors of three decoders with exact readings, with noise, and with a failed sentinel.",
)
chapter.table(
    lambda t: errors(t).round(2).rename_axis(["target", "harm"]),
    result,
    caption="Mean n-RMSE in percent, beside the best of the paper's decoders and selectors under the same harm.",
)

# %% [markdown]
# ## Intervals
#
# The intervals are conformal. We cross-validate within the training data, in folds that resemble the readings: whole dynamics
# if calibration does not recognise the target, and control values if it does. A node's width follows its errors on similar
# snapshots, and grows with the distance from the training data. One factor then gives the cross-validated errors the coverage
# that was asked for.


# %% tags=["hide-input"]
def trust(table):
    return table[table.decoder == "auto"].groupby(["case", "harm"], sort=False)[measures[1:]].mean()


chapter.table(
    lambda t: (
        (trust(t) * [100, 1, 100])
        .round(1)
        .set_axis(["coverage (%)", "width (% of the range)", "readings flagged (%)"], axis=1)
        .rename_axis(["target", "harm"])
    ),
    result,
    caption="The default's 90 % intervals at the nodes that are no sentinels, and its flags. The diffusive targets are outside the pool's class.",
)

# %% [markdown]
# Coverage is a mean over nodes and control values, and no promise for one of them. It also assumes a target that is like the
# pool. On the diffusive dynamics the intervals are far too narrow.
#
# ## Flags
#
# That is the case for `unfamiliar`. It flags a reading that is farther from the training snapshots than nine in ten snapshots
# of a left-out training dynamics are. In the table above, flags on the diffusive targets are hits, and all others are false
# alarms. A single reading can pass by chance, so judge a system by the share of its readings that are flagged.

# %% tags=["hide-input"]
claim = claims_on(result)


def covers(case):
    return claim(
        f"The 90 % intervals' coverage, for a target {case}",
        "85 to 95 %",
        lambda t: 100 * trust(t).coverage[case, "none"],
        lambda value: 85 <= value <= 95,
        "{:.1f} %",
    )


def flags(text, case, target, holds):
    return claim(text, target, lambda t: 100 * trust(t).flagged[case, "none"], holds, "{:.0f} %")


chapter.claims(
    claim(
        "Under each harm, the default is no worse than the paper's best set-up",
        "always",
        lambda t: tally(errors(t)["times lower"] >= 1),
        always,
        OF,
    ),
    covers("in the pool"),
    covers("left out"),
    flags("Hits: flagged readings of a diffusive dynamics", "diffusive", "over half", lambda x: x > 50),
    flags("False alarms on a dynamics that was left out", "left out", "at most 15 %", lambda x: x <= 15),
    flags("False alarms on the pool's own dynamics", "in the pool", "at most 5 %", lambda x: x <= 5),
)
