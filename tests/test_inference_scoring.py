"""Scores of a ranking, against counting by hand."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netlib.inference.scoring import link_strengths, precision_recall, roc, score

NODES = list("abc")
LINKS = pd.DataFrame([[0, 0, -1], [1, 0, 0], [0, 0, 0]], NODES, NODES)  # a activates b, c inhibits a
STRENGTHS = pd.DataFrame([[-9, 0.5, -2], [0, -9, 0], [0, -0.1, -9]], NODES, NODES)


def test_zeros_and_ties_count_and_the_diagonal_does_not():
    # c -> a beats all four unlinked pairs; a -> b ties with two and loses to two.
    assert score(STRENGTHS.abs(), LINKS).to_dict() == pytest.approx({"auc": 5 / 8, "aupr": (1 + 2 / 6) / 2})


def test_each_sign_is_ranked_apart():
    assert score(STRENGTHS, LINKS, sign=-1).auc == 1
    assert score(STRENGTHS, LINKS, sign=1).auc == pytest.approx(3 / 5)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(3, 8), st.integers(0, 10_000))
def test_auc_is_the_chance_that_a_link_outranks_a_gap(size, seed):
    rng = np.random.default_rng(seed)
    scores, links = rng.integers(0, 3, (size, size)), rng.random((size, size)) < 0.4
    links[0, 1], links[1, 0] = True, False
    distinct = ~np.eye(size, dtype=bool)
    margins = scores[links & distinct][:, None] - scores[~links & distinct]
    expected = np.mean(np.sign(margins) + 1) / 2
    curve = roc(scores, links)
    assert score(scores, links).auc == pytest.approx(expected)
    assert np.trapezoid(curve.true_positive_rate, curve.false_positive_rate) == pytest.approx(expected)
    curve = precision_recall(scores, links)
    assert np.diff(curve.recall, prepend=0) @ curve.precision == pytest.approx(score(scores, links).aupr)


@pytest.mark.parametrize(
    "reference",
    [
        LINKS.iloc[::-1, [1, 2, 0]],
        LINKS.to_numpy(),
        nx.MultiDiGraph([("c", "a", {"weight": -3}), ("a", "b", {}), ("a", "b", {}), ("b", "b", {})]),
        pd.DataFrame({"source": list("caa"), "target": list("abb"), "sign": list("-++")}),
    ],
)
@pytest.mark.parametrize("sign", [None, 1, -1])
def test_every_form_of_reference_gives_the_same_score(reference, sign):
    assert score(STRENGTHS[NODES[::-1]], reference, sign).equals(score(STRENGTHS, LINKS, sign))


def test_an_undirected_edge_links_both_ways_and_two_nodes_suffice():
    assert score([[0, 1, 0], [1, 0, 0], [0, 0, 0]], nx.Graph([(0, 1)])).auc == 1
    assert score([[0, 0], [1, 0]], nx.DiGraph([(0, 1)])).auc == 1


def test_a_row_without_an_estimate_ranks_as_no_evidence():
    scores = STRENGTHS.abs()
    scores.loc["b"] = np.nan
    assert score(scores, LINKS).auc == 5 / 8


def test_link_strengths_keep_the_sign_of_the_largest_coefficient():
    columns = pd.MultiIndex.from_tuples([("b", "x"), ("a", "x"), ("b", "y"), ("a", "y")])
    strengths = link_strengths(pd.DataFrame([[1.0, 2, -3, -1]], ["a"], columns))
    assert strengths.loc["a"].to_dict() == {"b": -3, "a": 2}


@pytest.mark.parametrize(
    ("reference", "sign", "message"),
    [
        (nx.DiGraph([("a", "z")]), None, "Missing from the scores: 'z'"),
        (LINKS.loc[["a", "b"], ["a", "b"]], None, "Missing from the reference: 'c'"),
        (np.eye(4), None, "3 nodes and the reference 4"),
        (LINKS.abs(), -1, "0 inhibiting links"),
        (nx.complete_graph(NODES), None, "6 links among 6 pairs"),
        (LINKS.replace(1, np.nan), None, "NaN"),
    ],
)
def test_a_reference_that_cannot_be_scored_says_why(reference, sign, message):
    with pytest.raises(ValueError, match=message):
        score(STRENGTHS, reference, sign)
