"""Changed couplings, constants and edges are the changes that they claim to be."""

import networkx as nx
import numpy as np
import pytest

import netlib as nl
from netlib.dynamics.variants import rewired, variant

SIS, VALUES = nl.DYNAMICS["SIS"], [0.5, 1.0]


def test_a_variant_that_changes_nothing_gives_the_same_states():
    graph = nl.load_network("karate")
    same = nl.sweep(graph, variant(SIS, "adjacency", "none"), VALUES)
    np.testing.assert_allclose(same, nl.sweep(graph, SIS, VALUES), atol=1e-4)


def test_equal_diffusive_nodes_all_take_the_state_of_a_regular_graph():
    star = nx.star_graph(16)  # its leading eigenvalue is 4
    states = nl.sweep(star, variant(SIS, "laplacian", "none"), VALUES)
    regular = nl.sweep(nx.complete_graph(5), SIS, VALUES)
    np.testing.assert_allclose(states, np.tile(regular[[0]], len(star)), atol=1e-3)


@pytest.mark.parametrize("weighted", [False, True])
def test_rewiring_keeps_every_link_and_the_mean_weight(weighted):
    graph = nl.load_network("scale_free_1000")
    changed = rewired(graph, directed=True, weighted=weighted)
    weights = [weight for *_, weight in changed.edges(data="weight")]
    assert set(map(frozenset, changed.edges)) == set(map(frozenset, graph.edges))
    assert len(weights) / len(graph.edges) == pytest.approx(4 / 3, abs=0.04)
    assert np.mean(weights) == pytest.approx(1, abs=0.08) and (np.std(weights) > 1) == weighted


@pytest.mark.parametrize("name", ["gLV", "MSIS1"])
def test_a_model_that_cannot_be_varied_is_named(name):
    with pytest.raises(ValueError, match=f"{name} has no variants"):
        variant(nl.DYNAMICS[name], "laplacian", "own")
