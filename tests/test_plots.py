import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from netlib import plots
from netlib.inference.scoring import score

ODD = ["$x$", r"$\nosuchcommand$", "<b>", "=A1"]  # the second cannot be drawn as mathematics


@pytest.fixture
def ax():
    yield plt.subplots()[1]
    plt.close("all")


def shown(texts):
    return [text.get_text().replace(r"\$", "$") for text in texts]


def test_sentinels_are_marked_where_they_lie(ax):
    graph = nx.path_graph(ODD)
    positions = {node: (place, place**2) for place, node in enumerate(ODD)}
    assert plots.sentinels(graph, ODD[1:3], ax, positions=positions) is ax
    ax.figure.canvas.draw()
    assert ax.collections[-1].get_offsets().tolist() == [[1, 1], [2, 4]]
    assert shown(ax.texts) == ODD[1:3]
    with pytest.raises(ValueError, match="lacks the sentinels 'z'"):
        plots.sentinels(graph, ["z"], ax)


@pytest.mark.parametrize("side", [6, 50])
def test_layout_follows_path_lengths(side):
    graph = nx.grid_2d_graph(side, side)
    places = plots.layout(graph)
    some = list(graph)[:: 1 + side // 4]
    assert np.corrcoef(pdist([places[node] for node in some]), pdist(some, "cityblock"))[0, 1] > 0.9


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(2),
        nx.empty_graph(5),
        nx.star_graph(20),
        nx.disjoint_union(nx.path_graph(3, nx.MultiDiGraph), nx.empty_graph(2, nx.MultiDiGraph)),
    ],
)
def test_layout_parts_all_nodes(graph, ax):
    assert pdist(list(plots.layout(graph).values())).min() > 0.05
    assert len(plots.sentinels(graph, [0], ax).texts) == 1


def test_estimates_are_matched_by_name_and_thinned(ax):
    truth = pd.DataFrame(np.random.default_rng(0).random((3000, 10)))
    dots = plots.truth_against_estimate(truth, 2 * truth.iloc[:, ::-1], ax).collections[0].get_offsets()
    assert len(dots) == plots.MAX_DOTS
    np.testing.assert_allclose(dots[:, 1], 2 * dots[:, 0])
    with pytest.raises(ValueError, match="lacks the nodes 0"):
        plots.truth_against_estimate(truth, truth.iloc[:, 1:], ax)


def test_error_curves_share_axes(ax):
    curve = pd.DataFrame({"n_sentinels": [1, 2], "nrmse": [4.0, 2.0], "standard_error": [1.0, 0.5]})
    plots.error_curve(curve, ax, label=ODD[1])
    plots.error_curve(curve[["n_sentinels"]].assign(nrmse=[9.0, 3.0]), ax).figure.canvas.draw()
    assert ax.lines[0].get_xydata().tolist() == [[1, 4], [2, 2]]
    assert ax.get_ylim()[1] > 9 and shown(ax.get_legend().texts) == ODD[1:2]


def test_transfer_matrix_has_sources_in_rows(ax):
    a, b = ODD[:2]
    rows = [("pool", a, 7), (b, a, 1), (b, a, 3), (a, b, 5), (a, a, 0), (b, b, 1), ("pool", b, 8)]
    plots.transfer_matrix(pd.DataFrame(rows, columns=["source", "target", "nrmse"]), ax).figure.canvas.draw()
    assert shown(ax.get_yticklabels()) == [a, b, "pool"]
    assert ax.images[0].get_array().tolist() == [[0, 5], [2, 1], [7, 8]]


def test_areas_under_the_drawn_curves_are_the_scores(ax):
    rng = np.random.default_rng(0)
    links = squareform(rng.random(66) < 0.3).astype(float)
    ranks = (links + rng.normal(size=links.shape)).round()
    false, true = plots.roc(ranks, links, ax).lines[0].get_data()
    line = plots.precision_recall(ranks, links).lines[0]
    recall, precision = line.get_path().vertices.T
    areas = np.trapezoid(true, false), np.trapezoid(precision, recall)
    np.testing.assert_allclose(areas, score(ranks, links)[["auc", "aupr"]])


def test_signed_network_colours_by_sign(ax):
    edges = pd.DataFrame({"source": ODD[:3], "target": ODD[1:], "weight": [1.0, -2.0, -0.5]})
    plots.signed_network(edges, ax).figure.canvas.draw()
    colors = [plt.matplotlib.colors.to_hex(arrow.get_edgecolor()) for arrow in ax.patches]
    assert colors == [plots.RED, plots.BLUE, plots.BLUE] and shown(ax.texts) == ODD
    assert not plots.signed_network(edges[:0]).patches


def test_signed_network_says_what_it_leaves_out(ax):
    plots.signed_network(nx.gnm_random_graph(500, 2000, seed=0, directed=True), ax)
    assert len(ax.patches) == 200 and ax.get_legend().get_title().get_text() == "200 of 2,000 edges"
