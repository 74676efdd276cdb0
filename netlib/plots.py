"""Standard plots. Each draws on the given axes, or on new ones, and returns them. Labels stay plain text."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm, PowerNorm
from matplotlib.lines import Line2D
from scipy.sparse.csgraph import shortest_path

from netlib.errors import listed, unknown
from netlib.inference import scoring

RED, BLUE = "#d55e00", "#0173b2"
MAX_DOTS, MAX_LINES, MAX_ARROWS, MAX_NAMES, NAME_LENGTH = 20_000, 30_000, 200, 60, 40
Positions = Mapping[Hashable, Any]


def sentinels(
    graph: nx.Graph, chosen: Iterable[Hashable], ax: Axes | None = None, *, positions: Positions | None = None
) -> Axes:
    """The network in grey, with the `chosen` nodes marked and named. At most 30,000 edges are drawn."""
    chosen = list(chosen)
    if missing := [node for node in chosen if node not in graph]:
        raise ValueError(f"The graph lacks the sentinels {listed(missing)}. Its nodes are {listed(graph)}.")
    ax, places = _blank(ax), positions or layout(graph)
    edges = list(graph.edges())[:: 1 + graph.number_of_edges() // MAX_LINES]
    width = min(0.8, 15 / (1 + len(edges)) ** 0.5)
    ax.add_collection(LineCollection([(places[u], places[v]) for u, v in edges], color="0.7", lw=width))
    x, y = np.transpose([places[node] for node in graph])
    ax.scatter(x, y, s=np.clip(3000 / len(graph), 1, 40), color="0.4", lw=0, zorder=2)
    x, y = np.reshape([places[node] for node in chosen], (-1, 2)).T
    ax.scatter(x, y, s=90, color=RED, edgecolors="white", zorder=3, label="sentinels")
    # Names stand in a column beside the drawing, as sentinels often crowd at the centre of a large network.
    named = sorted(chosen[: MAX_NAMES // 2], key=lambda node: places[node][1])
    for rank, node in enumerate(named):
        beside, pointer = (1.01, (rank + 0.5) / len(named)), dict(arrowstyle="-", color=RED, relpos=(0, 0.5))
        ax.annotate(
            _plain(node), places[node], beside, "data", "axes fraction", pointer | {"lw": 0.6}, va="center"
        )
    return ax


def truth_against_estimate(truth: Any, estimate: Any, ax: Axes | None = None) -> Axes:
    """A dot for each value, or for 20,000 drawn at random. Two tables are matched by their column names."""
    if isinstance(truth, pd.DataFrame) and isinstance(estimate, pd.DataFrame):
        if missing := [node for node in truth if node not in estimate]:
            raise ValueError(f"The estimate lacks the nodes {listed(missing)}. Use the same names in both.")
        estimate = estimate[truth.columns]
    if np.shape(truth) != np.shape(estimate):
        raise ValueError(f"The truth has shape {np.shape(truth)} and the estimate {np.shape(estimate)}.")
    ax, pairs = ax or plt.subplots()[1], np.column_stack([np.ravel(truth), np.ravel(estimate)])
    pairs = pairs[np.random.default_rng(0).choice(len(pairs), min(len(pairs), MAX_DOTS), replace=False)]
    ax.scatter(pairs[:, 0], pairs[:, 1], s=np.clip(5000 / len(pairs), 3, 20), color=BLUE, alpha=0.4, lw=0)
    ax.axline((np.nanmean(pairs),) * 2, slope=1, color="0.2", lw=0.7)
    ax.set(xlabel="true value", ylabel="estimate")
    return ax


def error_curve(curve: pd.DataFrame, ax: Axes | None = None, *, label: str | None = None) -> Axes:
    """The table of `SentinelModel.error_curve`: error against the number of sentinels."""
    ax = ax or plt.subplots()[1]
    ax.errorbar(curve.n_sentinels, curve.nrmse, curve.get("standard_error"), marker="o", label=_plain(label))
    ax.set(xlabel="sentinels", ylabel="n-RMSE (%)", ylim=(0, 1.05 * ax.dataLim.ymax or 1))
    ax.locator_params("x", integer=True, min_n_ticks=1)
    return _with_legend(ax)


def transfer_matrix(
    scores: pd.DataFrame, ax: Axes | None = None, *, measure: str = "nrmse", colorbar: bool = True
) -> Axes:
    """Sources by targets, from rows with `source`, `target` and the measure. Repeated pairs are averaged.

    The colour scale is fixed, so that panels compare: 0 to 50 % for "nrmse", and 0.1 to 10 for "ratio".
    """
    scales = {
        "nrmse": ("n-RMSE (%)", "inferno_r", PowerNorm(0.7, 0, 50), [0, 2, 5, 10, 15, 30, 50], "max"),
        "ratio": ("baseline ratio", "RdBu_r", LogNorm(0.1, 10), [0.1, 0.3, 1, 3, 10], "both"),
    }
    if measure not in scales:
        raise unknown("measure", measure, scales)
    ax, (name, palette, norm, ticks, extend) = ax or plt.subplots()[1], scales[measure]
    targets, sources = list(scores.target.unique()), set(scores.source)
    order = [source for source in dict.fromkeys([*targets, *scores.source]) if source in sources]
    cells = scores.groupby(["source", "target"])[measure].mean().unstack().loc[order, targets]
    image = ax.imshow(cells, palette, norm)
    ax.set_xticks(range(len(targets)), map(_plain, targets), rotation=90, fontsize="x-small")
    ax.set_yticks(range(len(order)), map(_plain, order), fontsize="x-small")
    ax.set(xlabel="target", ylabel="source")
    if colorbar:
        ax.figure.colorbar(image, ax=ax, label=name, ticks=ticks, format="%g", extend=extend)
    return ax


def roc(
    scores: Any, reference: Any, ax: Axes | None = None, *, sign: int | None = None, label: str | None = None
) -> Axes:
    """The ROC curve of edge scores against a reference network, with chance dotted. See `scoring.score`."""
    curve, ax = scoring.roc(scores, reference, sign), ax or plt.subplots()[1]
    ax.plot(curve.false_positive_rate, curve.true_positive_rate, label=_plain(label))
    ax.plot([0, 1], [0, 1], ":", color="0.6", lw=0.8)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    return _with_legend(ax)


def precision_recall(
    scores: Any, reference: Any, ax: Axes | None = None, *, sign: int | None = None, label: str | None = None
) -> Axes:
    """The precision-recall curve, in steps whose area is the AUPR, with chance dotted."""
    curve, ax = scoring.precision_recall(scores, reference, sign), ax or plt.subplots()[1]
    ax.step([0, *curve.recall], [curve.precision.iloc[0], *curve.precision], label=_plain(label))
    ax.axhline(curve.precision.iloc[-1], ls=":", color="0.6", lw=0.8)
    ax.set(xlabel="recall", ylabel="precision", ylim=(0, 1.03))
    return _with_legend(ax)


def signed_network(
    edges: pd.DataFrame | nx.Graph, ax: Axes | None = None, *, positions: Positions | None = None
) -> Axes:
    """Activating edges as red arrows and inhibiting ones as blue bars, by the sign of `weight`.

    `edges` is a graph or a table such as `NetworkInference.edges()`. Past 200 edges, the first rows of a
    table or the strongest edges of a graph are drawn, and the legend says so.
    """
    if isinstance(edges, nx.Graph):
        nodes, links = list(edges), list(edges.to_directed(as_view=True).edges(data="weight", default=1))
        links.sort(key=lambda link: -abs(link[2]))
    else:
        nodes, links = [], list(zip(edges.source, edges.target, edges.weight, strict=True))
    ax, graph = _blank(ax), nx.DiGraph()
    graph.add_nodes_from(nodes if len(nodes) <= MAX_NAMES else ())
    graph.add_weighted_edges_from(links[:MAX_ARROWS])
    places, size = positions or layout(graph), 350 if len(graph) <= MAX_NAMES else 25
    nx.draw_networkx_nodes(graph, places, ax=ax, node_size=size, node_color="0.85")
    if len(graph) <= MAX_NAMES:
        nx.draw_networkx_labels(graph, places, {node: _plain(node) for node in graph}, font_size=8, ax=ax)
    for inhibits, color, tip in (False, RED, "-|>"), (True, BLUE, "|-|,widthA=0,widthB=0.25"):
        some = [(u, v) for u, v, weight in graph.edges(data="weight") if (weight < 0) == inhibits]
        style = dict(edge_color=color, arrowstyle=tip, connectionstyle="arc3,rad=0.12", node_size=2 * size)
        nx.draw_networkx_edges(graph, places, some, ax=ax, **style)
    keys = [Line2D([], [], color=RED, label="activates"), Line2D([], [], color=BLUE, label="inhibits")]
    title = f"{MAX_ARROWS} of {len(links):,} edges" if len(links) > MAX_ARROWS else None
    ax.legend(handles=keys, title=title, ncols=2, loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False)
    return ax


def layout(graph: nx.Graph) -> Positions:
    """Positions whose distances follow the path lengths: to all nodes, or in a large graph to some pivots."""
    if len(graph) < 3:
        return nx.circular_layout(graph)
    rng = np.random.default_rng(0)
    pivots = rng.permutation(len(graph))[: max(30, 200_000 // len(graph))]
    lengths = shortest_path(nx.to_scipy_sparse_array(graph, weight=None), directed=False, indices=pivots).T
    lengths = lengths.clip(max=lengths[np.isfinite(lengths)].max() + 1)  # other components lie a step beyond
    centred = lengths**2 - np.mean(lengths**2, axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    points = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:] @ [1j, 1]  # classical scaling
    points *= lengths.mean() / np.abs(points).mean()
    points += rng.normal(0, 0.3, (len(graph), 2)) @ [1, 1j]  # parts nodes with the same neighbours
    weights = (lengths > 0) / lengths.clip(1) ** 2
    for _ in range(min(100, 10_000_000 // lengths.size)):  # stress majorisation
        offsets = points[:, None] - points[pivots]
        points = np.average(points[pivots] + lengths * np.sign(offsets), axis=1, weights=weights)
    return dict(zip(graph, np.column_stack([points.real, points.imag]), strict=True))


def _blank(ax: Axes | None) -> Axes:
    ax = ax or plt.subplots(layout="constrained")[1]
    ax.set_axis_off()
    return ax


def _plain(label: Any) -> str:
    text = "" if label is None else str(label)
    return (text if len(text) <= NAME_LENGTH else f"{text[: NAME_LENGTH - 1]}…").replace("$", r"\$")


def _with_legend(ax: Axes) -> Axes:
    if ax.get_legend_handles_labels()[0]:
        ax.legend()
    return ax
