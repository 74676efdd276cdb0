"""What the reports on a user's own measurements and network share."""

import csv
import warnings
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

import netlib as nl
from bookkit.chapter import Chapter
from bookkit.paths import NOTEBOOKS
from bookkit.style import COLORS, WIDTH
from netlib.errors import listed, unknown
from netlib.sentinels.model import SentinelModel

EXAMPLES = NOTEBOOKS / "examples"
FEWEST_CONDITIONS = 5
FILES = {
    "sentinels.csv": "The sentinels.",
    "model.netlib": "The fitted model, for -p model in a later run or for nl.load in Python.",
    "calibrated.netlib": "That model on the scale of these readings. It takes later rows one at a time.",
    "sites.csv": "Each site's held-out error and coverage, beside the baselines' errors.",
    "methods.csv": "The held-out error of the model and of each baseline.",
    "counts.csv": "The held-out error for each number of sentinels.",
    "dynamics.csv": "The error on each simulated dynamics when it is left out of training.",
    "estimates.csv": "Every node's estimate for each row of the readings.",
    "lower.csv": "The lower end of each estimate's interval.",
    "upper.csv": "The upper end of each estimate's interval.",
    "unfamiliar.csv": "True for each row of readings that is unlike the training data.",
}


@contextmanager
def notes(chapter: Chapter) -> Iterator[None]:
    """Put netlib's warnings about the user's data on the page, each once."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield
    for text in dict.fromkeys(str(note.message) for note in caught if note.category is UserWarning):
        chapter.say(f"Note: {text}")


def given(**options: Any) -> dict[str, Any]:
    """The options that the user has set."""
    return {name: value for name, value in options.items() if value not in (None, "")}


def named(text: str, nodes: Iterable[Hashable]) -> list[Hashable]:
    """The nodes in a list such as `a,b`. A name that holds a comma goes in double quotes."""
    by_name = {str(node): node for node in nodes}
    names = [name.strip() for name in next(csv.reader([text], skipinitialspace=True)) if name.strip()]
    if missing := [name for name in names if name not in by_name]:
        raise unknown("node", missing[0], by_name)
    return [by_name[name] for name in names]


def read_costs(path: str) -> pd.Series | None:
    return nl.read_table(Path(path).expanduser(), index=True).iloc[:, 0] if path else None


def load_model(path: str) -> SentinelModel:
    model = nl.load(Path(path).expanduser())
    if not (isinstance(model, SentinelModel) and model.decoder == "auto"):
        raise ValueError(
            f"{Path(path).name} holds another kind of model. Give the model.netlib of an earlier run."
        )
    return model


def read_readings(path: str, model: SentinelModel, **options: Any) -> pd.DataFrame:
    """The first row names the nodes even if they are numbers, unless all come as in a nameless past table."""
    if model.calibration_ and model.nodes_.equals(pd.RangeIndex(len(model.nodes_))):
        table = nl.read_table(Path(path).expanduser(), **options)
        if table.shape[1] == len(model.nodes_):
            return table
    return nl.read_table(Path(path).expanduser(), **{"header": True} | options)


def by_name(ax: Axes, table: pd.DataFrame) -> Axes:
    """A row of dots for each row of the table; the first column is the model's. Up to 60 rows are named."""
    for place, (name, values) in enumerate(table.items()):
        color, size = COLORS["baseline" if place else "auto"], 5 if len(table) <= 60 else 2
        ax.plot(
            values.to_numpy(), range(len(table)), "ox"[place], c=color, ms=size, label=name, zorder=3 - place
        )
    if len(table) <= 60:
        ax.set_yticks(range(len(table)), [str(name)[:40] for name in table.index], parse_math=False)
        ax.grid(axis="y", color="0.92")
    ax.set_xlim(left=0)
    ax.figure.legend(loc="outside upper center", ncols=2)
    return ax


def intervals(estimate: pd.DataFrame, lower: pd.DataFrame, upper: pd.DataFrame, truth: pd.DataFrame) -> Any:
    """A panel for each column of `estimate`, over its last 300 rows."""
    figure, axes = plt.subplots(1, estimate.shape[1], figsize=(WIDTH, 2.6), squeeze=False)
    rows = np.arange(len(estimate))[-300:]
    for ax, node in zip(axes.flat, estimate, strict=True):
        middle, low, high, known = (t[node].to_numpy()[rows] for t in (estimate, lower, upper, truth))
        ax.plot(rows + 1, middle, "o-", ms=2, color=COLORS["auto"], label="estimate")
        ax.fill_between(rows + 1, low, high, color=COLORS["auto"], alpha=0.2, label="interval")
        if truth.notna().any(axis=None):
            ax.plot(rows + 1, known, ".", ms=4, color=COLORS["truth"], label="measured")
        ax.set_title(str(node)[:30], parse_math=False)
        ax.set_xlabel("row")
        ax.locator_params("x", integer=True, nbins=5, min_n_ticks=1)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def fill_in(chapter: Chapter, model: SentinelModel, readings: pd.DataFrame, level: float, label: str) -> None:
    """Save and show every node's estimates from the sentinels' readings."""
    monitor = model
    if model.calibration_ is None:
        monitor = model.calibrate(readings)
        if len(readings) < FEWEST_CONDITIONS:
            raise ValueError(
                f"The model takes its scale from the readings, and needs {FEWEST_CONDITIONS} rows or more. "
                "Add rows from other conditions, or give -p model the calibrated.netlib of an earlier run."
            )
        nl.save(monitor, chapter.output / "calibrated.netlib", overwrite=True)
    estimates, strange = monitor.predict(readings), monitor.unfamiliar(readings)
    lower, upper = monitor.predict_interval(readings, level)
    measured = readings.rename(columns=str).reindex(columns=estimates.columns.map(str))
    measured = measured.set_axis(estimates.columns, axis=1)
    silent = measured.iloc[:, model.positions_].isna().all(axis=1)
    if silent.all():
        raise ValueError(f"The readings hold no value of the sentinels {listed(model.sentinels_)}. Add some.")
    for name, table in {
        "estimates": estimates,
        "lower": lower,
        "upper": upper,
        "unfamiliar": strange,
    }.items():
        chapter.save(name, table)
    chapter.say(
        f"Rows of readings: {len(readings):,}. Rows unlike the training data, whose estimates are doubtful: "
        f"{strange.sum():,}. Rows with no reading, which get typical values: {silent.sum():,}."
    )
    others = np.delete(np.arange(estimates.shape[1]), [*model.positions_, *model.empty_])
    if not len(others):
        return
    checks = measured.iloc[:, others].to_numpy()
    if count := np.isfinite(checks).sum():
        inside = ((lower <= measured) & (measured <= upper)).iloc[:, others].sum().sum()
        error = np.sqrt(np.nanmean((estimates.iloc[:, others] - checks) ** 2))
        chapter.say(
            f"The file also holds {count:,} values of other nodes, which serve only as a check. The "
            f"RMSE on them is {error:.3g}, and {inside / count:.0%} lie inside their {level:.0%} intervals."
        )
    ranked = others[np.argsort((upper - lower).mean().to_numpy()[others])]
    shown = ranked[np.unique([0, len(ranked) // 2, len(ranked) - 1])]
    chapter.figure(
        intervals(estimates.iloc[:, shown], lower, upper, measured),
        label=label,
        caption=f"The nodes with the narrowest, a typical and the widest {level:.0%} interval.",
        alt="Estimates along the rows of the readings, each inside a shaded interval.",
    )


def hand_over(chapter: Chapter, model: SentinelModel) -> None:
    """Save the model and its sentinels, and list the run's files."""
    nl.save(model, chapter.output / "model.netlib", overwrite=True)
    chapter.save("sentinels", pd.DataFrame({"sentinel": model.sentinels_}), index=False)
    present = [(name, text) for name, text in FILES.items() if (chapter.output / name).exists()]
    files = pd.DataFrame(present, columns=["file", "what it holds"])
    chapter.table(files, caption="The files in this run's folder.", index=False)
