"""The ensembles, curves and summaries that the chapters of Part II share."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bookkit.chapter import Chapter
from bookkit.style import COLORS, GREEN, ORANGE, PURPLE, WIDTH
from netlib.inference.experiments import needed

# With the baseline, 39 and 63 experiments fill the sampler's batches of eight.
QUICK_COUNTS = [10, 15, 20, 25, 30, 39]
PAPER_COUNTS = [5, 10, 15, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 63]
LABELS = {
    "experiments": "experiments $M$",
    "auc": "AUC",
    "aupr": "AUPR",
    "needed": "experiments for AUC 0.95",
}
BAND = " Lines are means over networks, and bands one standard deviation."


def ensemble(chapter: Chapter, n_networks: int | None, seed: int, what: str) -> range:
    """The seeds of the networks, announced on the page."""
    count = chapter.pick(n_networks, quick=2, paper=10)
    chapter.ran_on(f"{count} {what}")
    return range(seed, seed + count)


def pick_counts(chapter: Chapter, experiments: Any) -> list[int]:
    return chapter.pick(experiments, quick=QUICK_COUNTS, paper=PAPER_COUNTS)


def panels(count: int, height: float = 2.9, **options: Any) -> tuple[Figure, Any]:
    return plt.subplots(1, count, figsize=(WIDTH, height), **options)


def lines(
    ax: Axes,
    table: pd.DataFrame,
    x: str = "experiments",
    y: str = "auc",
    hue: str | None = None,
    legend: str | None = "",
    **labels: Any,
) -> Axes:
    """Means and standard deviations over networks. `legend` is the legend's title, or None for no legend."""
    colours: dict[str, Any] = {"color": COLORS["l1"]}
    if hue and len(table):
        ordered = pd.api.types.is_numeric_dtype(table[hue])
        table = table.assign(**{hue: table[hue].map("{:g}".format if ordered else str)})
        count = table[hue].nunique()
        distinct = [COLORS["l1"], ORANGE, GREEN, PURPLE, COLORS["baseline"], COLORS["truth"]]
        palette = sns.color_palette("viridis" if ordered else distinct, count)
        colours = {"hue": hue, "palette": palette, "legend": legend is not None}
    sns.lineplot(table, x=x, y=y, errorbar="sd", marker="o", markersize=3.5, ax=ax, **colours)
    if shown := ax.get_legend():
        shown.set_title(legend or "")
    if y == "auc":
        ax.axhline(0.5, color=COLORS["baseline"], linewidth=0.7, linestyle=":")
        ax.set_ylim(0.43, 1.02)
    ax.set(**{"xlabel": LABELS.get(x, x), "ylabel": LABELS.get(y, y)} | labels)
    return ax


def learning_curves(legend: str, hue: str = "condition") -> Callable[[pd.DataFrame], Figure]:
    """A drawing of AUC and AUPR against the number of experiments."""

    def draw(table: pd.DataFrame) -> Figure:
        figure, (left, right) = panels(2)
        lines(left, table, hue=hue, legend=None)
        lines(right, table, y="aupr", hue=hue, legend=legend, ylim=(0, 1.03))
        sns.move_legend(right, "center left", bbox_to_anchor=(1, 0.5))
        return figure

    return draw


def matrix(ax: Axes, links: pd.DataFrame, title: str, limit: float | None = None) -> None:
    """Signed links without the diagonal: red activates and blue inhibits."""
    values = np.where(np.eye(len(links), dtype=bool), 0, links)
    limit = limit or np.abs(values).max()
    image = ax.imshow(values, cmap="RdBu_r", vmin=-limit, vmax=limit, interpolation="none")
    ax.figure.colorbar(image, shrink=0.7)
    ax.set(title=title, xlabel="source $j$", ylabel="target $i$")
    ax.spines[:].set_visible(True)


def mean(table: pd.DataFrame, column: str = "auc", **where: Any) -> float | None:
    """The mean over the rows with the given values, or None if a run has no such rows."""
    rows = table[(table[list(where)] == pd.Series(where, dtype=object)).all(axis=1)]
    return float(rows[column].mean()) if len(rows) else None


def gap(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second


def lowest_peak(table: pd.DataFrame) -> float:
    """Of the highest mean AUC that each condition reaches, the lowest."""
    return float(table.groupby(["condition", "experiments"]).auc.mean().groupby("condition").max().min())


def growth(table: pd.DataFrame) -> float | None:
    """The exponent of a power law through the experiments needed, against a numeric condition."""
    counts = needed(table).dropna()
    if counts.condition.nunique() < 2:
        return None
    return float(np.polyfit(np.log(counts.condition), np.log(counts.needed), 1)[0])


def summary(name: str, by: str = "condition", at: int = 25) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """A table of the scores at `at` experiments, and of the experiments needed."""

    def spread(values: pd.Series, digits: int) -> str:
        parts = pd.Series([values.mean(), values.std()]).dropna()
        return " ± ".join(f"{part:.{digits}f}" for part in parts) or "–"

    def summarise(table: pd.DataFrame) -> pd.DataFrame:
        rows = {}
        for label, part in table.groupby(by, sort=False):
            scores, counts = part[part.experiments == at], needed(part).needed
            rows[f"{label:g}" if isinstance(label, float) else str(label)] = {
                f"AUC at {at}": spread(scores.auc, 3),
                f"AUPR at {at}": spread(scores.aupr, 3),
                "experiments for AUC 0.95": spread(counts, 1),
                "networks that reach it": f"{counts.count()} of {len(counts)}",
            }
        return pd.DataFrame(rows).T.rename_axis(name)

    return summarise
