"""The default method's sampler against exact enumeration, and its lead over the other methods."""

from itertools import product
from math import comb

import networkx as nx
import numpy as np
import pytest
from scipy.stats import multivariate_normal

import netlib as nl
from netlib.inference import comparisons
from netlib.inference.gibbs import Prior, Rows, sweep
from netlib.inference.knockouts import simulate_knockouts
from netlib.inference.protocols import simulate
from netlib.inference.scoring import score


def auc(data, method="auto"):
    return score(nl.NetworkInference(method).fit(data.responses, data.drives).scores_, data.links).auc


def test_the_sampler_matches_the_sum_over_all_networks():
    rng, nodes, count, noise, size, spread = np.random.default_rng(0), 5, 4, 0.3, 0.6, 0.1
    columns, sides, degree = (
        rng.normal(size=(count, nodes)),
        rng.normal(size=(nodes, count)),
        np.array([3.0, 4, 2, 1, 0.5]),
    )
    exact = np.zeros((nodes, nodes))
    for i in range(nodes):
        supports = np.array([signs for signs in product([-1, 0, 1], repeat=nodes) if not signs[i]])
        odds = []
        for signs in supports:
            inputs, k = columns[:, signs != 0], np.count_nonzero(signs)
            law = multivariate_normal(
                size * columns @ signs, noise * np.eye(count) + spread * inputs @ inputs.T
            )
            odds.append(law.pdf(sides[i]) * degree[k] / comb(nodes - 1, k) / 2**k)
        exact[i] = np.average(supports != 0, axis=0, weights=odds)

    rows = Rows(columns, np.full((nodes, count), 1 / noise), np.zeros((nodes, 1, count)), sides / noise)
    slab, no_hubs = (np.full(nodes, size), np.full(nodes, spread)), np.full((2, nodes), 1e9)
    prior = Prior(degree, *slab, no_hubs, 1 - np.eye(nodes), 1.0, np.zeros((nodes, nodes)), 0.0)
    signs, chances = np.zeros((nodes, nodes), np.int8), np.zeros((nodes, nodes))
    sweep(rows, prior, signs, np.full(nodes, 100_000), rng, chances, np.zeros((nodes, nodes)))
    np.testing.assert_allclose(chances, exact, atol=0.01)


@pytest.fixture(scope="module")
def goodwin():
    return simulate("goodwin", 25, seed=500, keep_samples=True)


def test_goodwin_from_twelve_means(goodwin):
    assert auc(goodwin.first(12)) > 0.95 > 0.7 > auc(goodwin.first(12), "l1")


def test_goodwin_from_eight_simultaneous_recordings(goodwin):
    assert score(comparisons.from_samples(goodwin.first(8)), goodwin.links).auc > 0.95


def test_goodwin_from_one_variable(goodwin):
    assert auc(goodwin.observe(["y"])) > 0.95


def test_no_collapse_where_experiments_equal_nodes():
    data = simulate("linear", 40, seed=500, n_nodes=40, degree=4, noise=0.1)
    assert auc(data) > 0.99 > 0.85 > auc(data, "l1")


def test_units_and_order_of_the_nodes_change_nothing():
    data, rng = simulate("linear", 10, n_nodes=24, degree=3), np.random.default_rng(0)
    units = 10 ** rng.uniform(-3, 3, 24)
    first = nl.NetworkInference().fit(data.responses, data.drives)
    second = nl.NetworkInference().fit((data.responses * units).iloc[:, ::-1], data.drives * units)
    np.testing.assert_allclose(second.scores_.iloc[::-1, ::-1], first.scores_, atol=1e-9)
    np.testing.assert_allclose(
        second.jacobian_.iloc[::-1, ::-1] * units / units[:, None], first.jacobian_, atol=1e-9
    )


def test_the_false_discovery_rate_holds():
    table = comparisons.reliability(simulate("linear", 15, seed=500, n_nodes=50, degree=4))
    assert table[table.cut.isna()][["pairs", "true"]].sum().tolist() == [50 * 49, 50 * 4]
    cuts = table.dropna(subset="cut")
    assert (1 - cuts.expected / cuts.pairs <= cuts.cut).all()
    assert (1 - cuts.true / cuts.pairs <= cuts.cut + 0.05).all() and cuts.pairs.min() > 50


def test_a_sure_list_is_not_padded_with_false_edges():
    data = simulate("linear", 30, n_nodes=24, degree=3)
    edges = nl.NetworkInference().fit(data.responses, data.drives).edges(fdr=0.2)
    assert len(edges) == 24 * 3 and edges.score.min() >= 0.5


@pytest.mark.parametrize("share", [1, 0.5])
def test_knockouts_beat_z_scores(share):
    table = comparisons.knockout_scores(*simulate_knockouts(50, seed=500), share, seed=0).set_index("method")
    assert table.aupr["default"] > table.aupr["z-scores"]


def test_dream4(data_dir):
    data = nl.load_dataset("dream4_3")  # the hardest of the three
    links = nx.to_pandas_adjacency(data["reference"]).T
    table = comparisons.knockout_scores(data["knockouts"] - data["wildtype"], links, 1, 0).set_index("method")
    assert table.aupr["default"] > table.aupr["z-scores"] + 0.08
