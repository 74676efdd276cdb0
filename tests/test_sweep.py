import dataclasses
import math
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from paper_equations import INTEGRATED, scipy_sweep

import netlib as nl
from netlib.dynamics.tableaus import CASH_KARP, ROS34PW2
from netlib.dynamics.wiring import Wiring

HUBS = nx.powerlaw_cluster_graph(60, 2, 0.4, seed=11)


def assert_close_in_range(ours, reference):
    assert np.abs(ours.to_numpy() - reference).max() < 1e-3 * np.ptp(reference)


@pytest.mark.parametrize("t_max", [None, 0.4, 4])
@pytest.mark.parametrize("name", INTEGRATED)
def test_every_model_agrees_with_scipy(name, t_max):
    values = nl.sweep(HUBS, name).index[2::6]
    assert_close_in_range(nl.sweep(HUBS, name, values, t_max=t_max), scipy_sweep(HUBS, name, values, t_max))


def test_a_front_that_still_travels_at_the_horizon_is_placed_right():
    ring = nx.connected_watts_strogatz_graph(300, 4, 0.05, seed=3)
    ours = nl.sweep(ring, "EUT1")
    assert_close_in_range(ours, scipy_sweep(ring, "EUT1", ours.index))


@pytest.mark.parametrize("name", ["SIS", "MSIS2", "MSIR1", "MUT", "NM"])
def test_directed_weighted_graphs_with_loose_nodes_agree_with_scipy(name):
    graph = nx.gnm_random_graph(25, 70, seed=2, directed=True)
    nx.set_edge_attributes(graph, {edge: 0.5 + k / 70 for k, edge in enumerate(graph.edges)}, "w")
    graph.add_node("alone")
    graph.add_edge(0, "sink", w=2.0)
    values = nl.sweep(graph, name, weight="w").index[5::11]
    assert_close_in_range(
        nl.sweep(graph, name, values, weight="w"), scipy_sweep(graph, name, values, weight="w")
    )


@pytest.mark.parametrize("graph", [HUBS, nx.gnm_random_graph(200, 700, seed=1, directed=True)])
def test_lotka_volterra_is_the_papers_formula(graph):
    adjacency = nx.to_numpy_array(graph).T
    regulation = (np.linalg.eigvals(adjacency).real.max() + 1) * np.eye(len(graph))
    for D, state in nl.sweep(graph, "gLV").iloc[::10].iterrows():
        np.testing.assert_allclose(
            state, np.linalg.solve(regulation - D * adjacency, np.ones(len(graph))), 1e-4
        )


@given(st.integers(2, 6), st.floats(1.2, 6))
def test_sis_on_a_regular_graph_is_exact(degree, reproduction):
    state = nl.sweep(nx.random_regular_graph(degree, 20, seed=0), "SIS", [reproduction / degree])
    np.testing.assert_allclose(state, 1 - 1 / reproduction, atol=2e-4)


@pytest.mark.parametrize(("tableau", "order"), [(ROS34PW2, 3), (CASH_KARP, 5)])
def test_each_method_has_its_order(tableau, order):
    def error(h, jacobian=-0.3 * (tableau is ROS34PW2)):  # y' = -y^2, with a wrong Jacobian
        u = np.zeros(len(tableau.error))
        for i in range(len(u)):
            u[i] = (-((1 + tableau.point[i] @ u) ** 2) + tableau.carry[i] @ u / h) / (
                1 / (tableau.gamma * h) - jacobian
            )
        return abs(1 + tableau.point[-1] @ u - 1 / (1 + h))

    assert np.log2(error(0.04) / error(0.02)) > order + 0.7


def test_ranges_on_the_dolphins_follow_the_papers_rules(data_dir):
    expected = {"SIS": (0, 0.9267), "MSIS1": (0.3707, 1.8535), "MSIR2": (0.3707, 1.8535), "DW": (0, 0.4991)}
    expected |= {
        "MUT": (0, 2.0004),
        "GEN": (0, 1.6),
        "WC": (0, 5.9992),
        "gLV": (0.057, 1.0695),
        "VEG1": (2, 10),
    }
    for name, states in nl.library(nl.load_network("dolphin"), expected).items():
        assert states.shape == (51, 62)
        np.testing.assert_allclose(states.index[[0, -1]], expected[name], atol=1e-4)


def test_labels_and_order_are_kept_and_loops_weights_and_repeats_ignored():
    plain = nx.path_graph([("a", 1), ("b", 2), ("c", 3)])
    messy = nx.MultiGraph(plain)
    messy.add_edges_from([(("a", 1), ("a", 1)), (("a", 1), ("b", 2), {"weight": 9})])
    states = nl.sweep(messy, "MSIS1", [3, 1.5, 2])
    assert list(states.columns) == list(plain)
    pd.testing.assert_frame_equal(states, nl.sweep(plain, "MSIS1", [1.5, 2, 3]).loc[[3, 1.5, 2]])


def test_an_edge_acts_on_its_target_even_without_cycles():
    states = nl.sweep(nx.DiGraph([("from", "to")]), "WC", [2.0])
    np.testing.assert_allclose(states.iloc[0], [0, 2 / (1 + math.exp(3))], atol=1e-4)
    assert np.isfinite(nl.sweep(nx.path_graph(400, nx.DiGraph), "SIS")).all(axis=None)


def test_initial_states_go_by_label_and_choose_the_branch():
    states = nl.sweep(nx.path_graph("ab"), "DW", [0], initial={"b": 2.9, "a": 3.1})
    np.testing.assert_allclose(states.iloc[0], [5, 1], atol=1e-3)


def test_node_constants_are_independent_between_models_and_shared_by_variants():
    wiring = Wiring.of(nx.path_graph(2000))
    drawn = {name: nl.DYNAMICS[name].node_constants(wiring, 0)[0] for name in ("NM", "EUT1", "EUT2", "VEG1")}
    np.testing.assert_array_equal(drawn["EUT1"], drawn["EUT2"])
    assert np.abs(np.corrcoef([drawn["NM"], drawn["EUT1"], drawn["VEG1"]]) - np.eye(3)).max() < 0.1


FORCINGS = [
    lambda p: np.exp(40 * p - 30) + np.sqrt(abs(p)) + 2**p,
    lambda p: np.tanh(p) * np.sin(p) - np.cos(p) + np.log(3 + p) + np.arctan(p),
    lambda p: max(p, 0.0) ** 1.5 + min(p, 0.3) + (3 + p) ** -2,
    lambda p: (1 if p > 0.5 else p if p > 0 else -p) + np.where(p < 0, 2, p) + np.sign(p),
    lambda p: np.maximum(p, 0.2) * np.minimum(np.float64(0.1), p) + np.clip(p, -0.5, 0.5),
]


@pytest.mark.parametrize("forcing", FORCINGS)
def test_a_users_model_compiles_to_what_python_computes(forcing):
    model = nl.Model("mine", lambda x, s, p, c: (forcing(p) + 0 * x[0],), initial=(0.0,))
    values = np.linspace(-1, 1, 11)
    states = nl.sweep(nx.path_graph(2), model, values, t_max=1)
    np.testing.assert_allclose(states[0], [forcing(value) for value in values], rtol=1e-10)


def test_a_users_pair_term_locks_two_oscillators():
    kuramoto = nl.Model(
        "Kuramoto",
        lambda x, s, K, c: (c[0] + K * s[0],),
        pair=lambda i, j: np.sin(j - i),
        constants={"omega": lambda wiring: [0.5, -0.5]},
    )
    states = nl.sweep(nx.path_graph(2), kuramoto, [0.6, 1, 2])
    np.testing.assert_allclose(states[0] - states[1], np.arcsin(0.5 / states.index), atol=1e-3)


def test_machine_code_is_reused_by_the_next_process_but_not_for_a_changed_equation(tmp_path, monkeypatch):
    script = """
import sys, networkx as nx, netlib as nl
from netlib.dynamics import kernel
LEVEL = float(sys.argv[1])
states = nl.sweep(nx.path_graph(2), nl.Model("mine", lambda x, s, p, c: (LEVEL - x[0],)), [0])
print(round(states.iloc[0, 0], 2), sum(len(k.stats.cache_hits) for k in kernel._compiled.values()))
"""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    outputs = [subprocess.check_output([sys.executable, "-c", script, level], text=True) for level in "112"]
    assert [output.split() for output in outputs] == [["1.0", "0"], ["1.0", "1"], ["2.0", "0"]]


def model_with(rate):
    return nl.Model("mine", rate, initial=(1.0,))


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((HUBS, "sis"), {}, "Did you mean 'SIS'"),
        ((nx.Graph(), "SIS"), {}, "empty"),
        ((nx.empty_graph(3), "SIS"), {}, "no edges"),
        ((HUBS, "SIS", [np.nan]), {}, "finite"),
        ((HUBS, "SIS"), {"t_max": 0}, "t_max"),
        ((HUBS, "SIR"), {"initial": [1, 2, 3]}, "initial"),
        ((HUBS, "SIS"), {"initial": {0: 1}}, "lacks the node 1"),
        ((nx.karate_club_graph(), "SIS"), {"weight": "wieght"}, "Did you mean 'weight'"),
        ((HUBS, "gLV", [0.1, 5]), {}, "gLV diverged at D = 5"),
        ((HUBS, model_with(lambda x, s, p, c: (p * x[0] ** 2,)), [-1, 2]), {}, "mine diverged at p = 2"),
        ((HUBS, model_with(lambda x, s, p, c: (p * x[0],)), [-1, 3]), {}, "mine diverged at p = 3"),
        ((HUBS, model_with(lambda x, s, p, c: (np.sqrt(p),)), [1, -4]), {}, "mine diverged at p = -4"),
        ((HUBS, model_with(lambda x, s, p, c: -x[0]), [1]), {}, "tuples"),
        ((HUBS, model_with(lambda x, s, p, c: (math.exp(-x[0]),)), [1]), {}, "np.exp, not math.exp"),
        ((HUBS, dataclasses.replace(nl.DYNAMICS["SIS"], span=None)), {}, "span"),
    ],
)
def test_bad_input_names_its_cause(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        nl.sweep(*arguments, **options)


def test_a_large_graph_of_copies_repeats_the_small_one():
    """Past the cache's size another kernel runs."""
    small, values = nx.karate_club_graph(), [0.1, 0.3, 0.6]
    large = nl.sweep(nx.disjoint_union_all([small] * 400), "SIS", values)
    np.testing.assert_allclose(large, np.tile(nl.sweep(small, "SIS", values), 400), atol=1e-12)
