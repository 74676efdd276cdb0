import networkx as nx
import pandas as pd

import netlib as nl
from netlib.loop import close_loop, likeliest_graph


def test_a_sure_end_outvotes_an_undecided_one():
    probabilities = pd.DataFrame(0.0, list("abcd"), list("abcd"))
    probabilities.loc["a", ["b", "c", "d"]] = 0.3  # a hub that cannot tell its inputs apart
    probabilities.loc["b", "a"] = 0.99
    graph = likeliest_graph(probabilities)
    assert list(graph) == list("abcd")
    assert nx.utils.edges_equal(graph.edges, [("a", "b")])


def test_an_inferred_graph_monitors_far_better_than_a_shuffled_one():
    table = close_loop(nl.load_network("clustered_30", seed=3), [1.0], ["WC"], seed=3).set_index("graph")
    assert table.f1["inferred"] > 0.95
    assert table.nrmse["inferred"] < table.nrmse["shuffled"] / 2
