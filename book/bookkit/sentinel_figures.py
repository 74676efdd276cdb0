"""Figures of Part I. Each is drawn from a recorded table alone."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, NullFormatter

from bookkit.sentinel_study import MEASURES, NAMES, SETUP, means, setup_name, wide
from bookkit.style import BLUE, COLORS, GREEN, GREY, ORANGE, PINK, WIDTH, YELLOW
from netlib.plots import transfer_matrix
from netlib.sentinels.classes import find_classes, transfer_network

SELECTOR_MARKERS = {"mincorr": "o", "qr": "s", "random": "X"}
MAX_PANELS = 64
COLORS.update({"in the pool": BLUE, "left out": ORANGE, "C11F1": ORANGE})


def curves(truth: pd.DataFrame, sentinels: Sequence[Any], **estimates: pd.DataFrame) -> pd.DataFrame:
    """A tidy table of the sentinels' curves and of others from the lowest node to the highest."""
    others = truth.drop(columns=list(sentinels)).mean().sort_values().index
    count = min(len(others), max(0, MAX_PANELS - len(sentinels)))
    picks = others[np.linspace(0, len(others) - 1, count).round().astype(int)]
    shown = truth.columns[truth.columns.isin([*sentinels[:MAX_PANELS], *picks])]
    layout = {
        "node": np.repeat([str(node) for node in shown], len(truth)),
        "sentinel": np.repeat(shown.isin(sentinels), len(truth)),
        "control": np.tile(truth.index, len(shown)),
    }
    tables = {"truth": truth, **estimates}
    return pd.DataFrame(layout | {name: t[shown].to_numpy().ravel("F") for name, t in tables.items()})


def node_panels(table: pd.DataFrame) -> Figure:
    """One small panel a node, all on the same scales. One Axes holds them, which draws far faster."""
    nodes = list(table.groupby("node", sort=False, dropna=False))
    series, n_rows = list(table.columns[3:]), -(-len(nodes) // 8)
    (left, right), (low, high) = table.control.agg(["min", "max"]), table.truth.agg(["min", "max"])
    figure, ax = plt.subplots(figsize=(WIDTH, 0.8 * n_rows + 0.9))
    lines: dict[str, list[np.ndarray]] = {name: [] for name in series}
    for position, (node, rows) in enumerate(nodes):
        x, y = position % 8, -(position // 8)
        fill = (YELLOW, 0.45) if rows.sentinel.iloc[0] else "white"
        ax.add_patch(Rectangle((x, y), 0.94, 0.92, facecolor=fill, edgecolor="0.75", linewidth=0.5))
        ax.text(x + 0.04, y + 0.88, str(node)[:12], fontsize=7, va="top", parse_math=False)
        across = x + 0.03 + 0.88 * (rows.control - left) / (right - left)
        for name in series:
            up = np.clip(0.08 + 0.76 * (rows[name] - low) / (high - low), 0, 0.92)
            lines[name].append(np.column_stack([across, y + up]))
    for name, style in zip(series, ["solid", (0, (3, 1.5)), (0, (1, 1))], strict=False):
        width = 0.8 if name == "truth" else 1.5
        ax.add_collection(LineCollection(lines[name], color=COLORS[name], ls=style, lw=width, label=name))
    ax.set(xlim=(-0.02, 8), ylim=(0.97 - n_rows, 0.95), xticks=[], yticks=[], frame_on=False)
    ax.set_xlabel(f"control parameter, from {left:.3g} to {right:.3g} in each panel")
    ax.set_ylabel(f"state, from {round(low, 3):z.3g} to {high:.3g} in each panel")
    figure.legend(loc="outside upper center", ncols=len(series))
    return figure


def heatmaps(scores: pd.DataFrame, measure: str = "nrmse") -> Figure:
    """Sources by targets, one panel a set-up: decoders in rows and selectors in columns."""
    rows, columns = scores.decoder.nunique(), scores.selector.nunique()
    size = WIDTH, min(3, 6.75 / columns) * rows + 1.2
    figure, axes = plt.subplots(rows, columns, figsize=size, squeeze=False)
    for ax, (setup, cells) in zip(axes.flat, scores.groupby(SETUP, sort=False), strict=True):
        transfer_matrix(cells, ax, measure=measure, colorbar=False).set_title(setup_name(setup))
        ax.label_outer(remove_inner_ticks=True)
    ticks = [0, 2, 5, 10, 15, 30, 50] if measure == "nrmse" else [0.1, 0.3, 1, 3, 10]
    bar: dict[str, Any] = dict(
        location="bottom", shrink=0.6, aspect=40, extend="max" if measure == "nrmse" else "both"
    )
    figure.colorbar(ax.images[0], ax=axes, label=NAMES[measure], ticks=ticks, format="%g", **bar)
    return figure


def class_graph(scores: pd.DataFrame, nrmse: float, ratio: float) -> Figure:
    """The largest class on a ring, and each other class on a row beside it."""
    graph, (largest, *others) = transfer_network(scores, nrmse, ratio), find_classes(scores, nrmse, ratio)
    positions = nx.circular_layout(largest)
    for row, members in enumerate(others):
        height = 1 - 2 * (row + 0.5) / len(others)
        for place, name in enumerate(members):
            positions[name] = np.array(
                [1.7 + 0.65 * place, height + 0.12 * (-1) ** place * (len(members) > 2)]
            )
    palette = [ORANGE, GREEN, PINK, YELLOW, GREY]
    colors = {name: palette[row % 5] for row, members in enumerate(others) for name in members}
    figure, ax = plt.subplots(figsize=(WIDTH, 4.4))
    nx.draw_networkx_edges(graph, positions, ax=ax, node_size=1150, edge_color="0.45", width=0.6)
    fills = [colors.get(name, BLUE) for name in graph]
    nx.draw_networkx_nodes(graph, positions, ax=ax, node_size=1100, node_color=fills, alpha=0.45)
    nx.draw_networkx_labels(graph, positions, ax=ax, font_size=8)
    ax.set_title(setup_name(scores[SETUP].iloc[0].tolist()))
    ax.set_axis_off()
    return figure


def score_plane(scores: pd.DataFrame) -> Figure:
    """Both measures at once. Colour is the source, shape the selector, and an open marker the ridge."""
    table = means(scores, "targets", "source", *SETUP)
    table["label"] = table.source.where(table.targets == "pool", table.source + ", all targets")
    colors = {label: COLORS[label] if label in set(table.source) else "0.2" for label in table.label}
    figure, ax = plt.subplots(figsize=(WIDTH, 4.2))
    for row in table.itertuples():
        color = colors[row.label]
        face = color if row.decoder == "nn" else "none"
        ax.plot(
            row.nrmse,
            row.ratio,
            SELECTOR_MARKERS.get(row.selector, "D"),
            color=color,
            mfc=face,
            ms=7,
            mew=1.2,
        )
    ax.set(xlabel=NAMES["nrmse"], ylabel=NAMES["ratio"], xlim=(0, None), ylim=(0, None))
    handles = [Line2D([], [], color=color, lw=5, label=label) for label, color in colors.items()]
    handles += [_key(name, marker=SELECTOR_MARKERS.get(name, "D")) for name in table.selector.unique()]
    handles += [
        _key(name, marker="o", mfc="0.5" if name == "nn" else "none") for name in table.decoder.unique()
    ]
    figure.legend(handles=handles, loc="outside right center")
    return figure


def strips(
    table: pd.DataFrame, x: str, hue: str, ax: Any = None, measure: str = "nrmse", legend: bool = True
) -> Any:
    """Every row as a dot and each group's mean as a bar, on a logarithmic scale."""
    ax = ax or plt.subplots()[1]
    places, hues = {name: place for place, name in enumerate(table[x].unique())}, table[hue].unique()
    for index, name in enumerate(hues):
        rows, shift = table[table[hue] == name], 0.8 * ((index + 0.5) / len(hues) - 0.5)
        color, jitter = COLORS[name], np.random.default_rng(0).uniform(-0.2, 0.2, len(rows)) / len(hues)
        ax.plot(
            rows[x].map(places) + shift + jitter, rows[measure], "o", ms=3.5, mew=0, color=color, alpha=0.6
        )
        centre = rows.groupby(x)[measure].mean()
        at, half = centre.index.map(places) + shift, 0.36 / len(hues)
        ax.hlines(centre, at - half, at + half, color=color, lw=2, label=NAMES.get(name, name))
    ax.set_xticks(range(len(places)), places, rotation=45 if len(places) > 12 else 0)
    ax.set(xlabel=x, ylabel=NAMES[measure])
    _plain_log(ax, "y")
    if legend:
        ax.figure.legend(loc="outside upper center", ncols=len(hues))
    return ax


def strips_by_decoder(table: pd.DataFrame, x: str, hue: str) -> Figure:
    decoders = table.decoder.unique()
    figure, axes = plt.subplots(1, len(decoders), sharey=True, squeeze=False)
    for ax, decoder in zip(axes.flat, decoders, strict=True):
        strips(table[table.decoder == decoder], x, hue, ax, legend=decoder == decoders[0])
        ax.set_title(setup_name([decoder]))
        ax.label_outer()
    return figure


def against_count(table: pd.DataFrame) -> Figure:
    """Each measure against the multiplier of the sentinel count, one row a decoder."""
    decoders, multipliers = table.decoder.unique(), sorted(table.multiplier.unique())
    styles = dict(zip(table.selector.unique(), ["-", "--", ":"], strict=False))
    size = WIDTH, 2.5 * len(decoders) + 0.5
    figure, axes = plt.subplots(len(decoders), 2, figsize=size, sharex=True, sharey="col", squeeze=False)
    for row, decoder in zip(axes, decoders, strict=True):
        for ax, measure in zip(row, MEASURES, strict=True):
            lines = wide(table[table.decoder == decoder], "multiplier", ["source", "selector"], measure)
            for (source, selector), line in lines.sort_index().items():
                ax.plot(line, styles[selector], marker=".", color=COLORS[source])
            ax.set(title=setup_name([decoder]), ylabel=NAMES[measure], xticks=multipliers)
            _plain_log(ax, "y")
    for ax in axes[-1]:
        ax.set_xlabel("sentinels, in multiples c of the default")
    handles = [Line2D([], [], color=COLORS[source], label=source) for source in table.source.unique()]
    handles += [_key(selector, ls=style) for selector, style in styles.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles))
    return figure


def against_paper(table: pd.DataFrame) -> Figure:
    """Our values against the paper's; agreement is the diagonal."""
    figure, axes = plt.subplots(1, 2, figsize=(WIDTH, 3.9))
    for ax, measure in zip(axes, MEASURES, strict=True):
        for (selector, is_pool), rows in table.groupby(["selector", table.source.str.match(r"C\d")]):
            label = f"{NAMES.get(selector, selector)}, {'pool' if is_pool else 'single source'}"
            style = dict(color=COLORS[selector], ms=4, mfc="none" if is_pool else COLORS[selector], mew=0.8)
            ax.plot(rows[f"paper_{measure}"], rows[measure], "s" if is_pool else "o", label=label, **style)
        ends = [table[measure].min(), table[measure].max()]
        ax.plot(ends, ends, color=COLORS["paper"], lw=0.6, zorder=0)
        ax.set(title=NAMES[measure], xlabel="the paper's value", ylabel="our value")
        _plain_log(ax, "x", (1, 3))
        _plain_log(ax, "y", (1, 3))
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def _key(name: str, ls: str = "none", **style: Any) -> Line2D:
    return Line2D([], [], color="0.5", ls=ls, mew=1.2, label=NAMES.get(name, name), **style)


def _plain_log(ax: Any, which: str, steps: Sequence[float] = (1, 2, 5)) -> None:
    ax.set(**{f"{which}scale": "log"})
    axis = getattr(ax, f"{which}axis")
    axis.set_major_locator(LogLocator(subs=steps))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())
