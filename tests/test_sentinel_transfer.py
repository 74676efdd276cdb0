"""The transfer experiments, the classes, and their agreement with the paper and the recorded run."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netlib as nl
from bookkit import published
from netlib.datasets import PAPER_NETWORKS
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.sentinels.classes import find_classes, lowest_threshold, pair_means
from netlib.sentinels.metrics import held_out
from netlib.sentinels.selectors import SELECTORS
from netlib.sentinels.transfer import evaluate, leave_family_out, leave_one_out, pooled, singles

RIDGE = {"decoder": "ridge", "selector": "qr"}
KEY = ["network", "source", "target", "decoder", "selector"]


@pytest.fixture(scope="module")
def library():
    rng, control = np.random.default_rng(0), np.linspace(0.1, 1, 51)[:, None]
    return {name: pd.DataFrame(control ** rng.uniform(0.3, 4, 25)) for name in ("A1", "A2", "B")}


@pytest.fixture(scope="module")
def dolphin(data_dir):
    return {"dolphin": nl.library(nl.load_network("dolphin"), TRANSFERABLE)}


@pytest.mark.parametrize("block", [None, 4])
def test_scores_are_those_of_the_public_estimator_on_unseen_rows(library, block):
    names, test = list(library), held_out(51, 2, block)
    trials = singles(names, names) + pooled(names) + leave_one_out(names) + leave_family_out(names)
    scores = evaluate({"g": library}, trials, [RIDGE], seed=2, block=block).set_index(["source", "target"])
    assert len(scores) == 9 + 3 + 3 + 2
    cases = [("B", ["B"], "B"), ("B", ["B"], "A1"), ("C3", names, "A2"), ("C3L1", ["A2", "B"], "A1")]
    for source, training, target in [*cases, ("C3F1", ["B"], "A2")]:
        model = nl.SentinelModel(**RIDGE).fit({name: library[name][~test] for name in training})
        truth, rows = library[target], test if target in training else np.full(51, True)
        errors = model.transfer(truth) - truth, truth.sub(truth[model.sentinels_].mean(axis=1), axis=0)
        error, baseline = (np.sqrt((e[rows] ** 2).mean(axis=None)) for e in errors)
        expected = [100 * error / np.ptp(truth.to_numpy()), error / baseline]
        assert scores.loc[(source, target), ["nrmse", "ratio"]].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(("multiplier", "count"), [(0.25, 1), (1, 3), (1.5, 4)])
def test_multiplier_follows_equation_s1(library, multiplier, count):
    trials = pooled(list(library))
    scaled = evaluate({"g": library}, trials, [RIDGE], multiplier=multiplier)
    assert scaled.nrmse.equals(evaluate({"g": library}, trials, [RIDGE | {"n_sentinels": count}]).nrmse)


def test_bad_trials_are_named(library):
    with pytest.raises(ValueError, match="Unknown dynamics 'A3'"):
        evaluate({"g": library}, singles(["A3"], ["B"]), [RIDGE])
    with pytest.raises(ValueError, match="empties the pool"):
        leave_one_out(["B"])


def test_the_mean_ratio_is_that_of_the_mean_errors():
    scores = pd.DataFrame({"source": "a", "target": "b", "nrmse": [1, 3], "ratio": [1 / 2, 3 / 18]})
    assert pair_means(scores).loc["a", "b"].tolist() == pytest.approx([2, 2 / 10])


def test_a_link_needs_both_mean_scores_and_a_pool_is_no_node():
    rows = [
        ("a", "b", 5, 0.5),
        ("c", "b", 20, 0.5),
        ("c", "b", 5, 0.5),
        ("d", "a", 5, 0.9),
        ("d", "c", 16, 0.1),
    ]
    rows += [("d", "d", 1, 0.1), ("C4", "d", 1, 0.1), ("C4", "a", 1, 0.1)]
    classes = find_classes(pd.DataFrame(rows, columns=["source", "target", "nrmse", "ratio"]))
    assert [sorted(members) for members in classes] == [["a", "b", "c"], ["d"]]


@given(seed=st.integers(0, 1000), measure=st.sampled_from(["nrmse", "ratio"]))
def test_classes_change_exactly_at_the_lowest_threshold(seed, measure):
    pairs = pd.MultiIndex.from_product([list("abcdefg")] * 2, names=["source", "target"])
    values = np.random.default_rng(seed).uniform(0, [30, 1.6], (49, 2))
    scores = pd.DataFrame(values, pairs, ["nrmse", "ratio"]).reset_index()
    lowest = lowest_threshold(scores, measure)
    assert find_classes(scores, **{measure: lowest + 1e-9}) == find_classes(scores)
    assert len(find_classes(scores, **{measure: lowest})) > len(find_classes(scores))


def test_the_papers_example_on_the_dolphins(dolphin):
    setup = {"decoder": "nn", "selector": "mincorr"}
    scores = evaluate(dolphin, singles(["SIS"], ["SIS", "WC"]), [setup]).set_index("target")
    assert scores.nrmse["SIS"] < 0.6
    assert scores.nrmse["WC"] == pytest.approx(6.21, abs=0.1)
    assert scores.ratio["WC"] == pytest.approx(0.425, abs=0.01)


@pytest.fixture(scope="module")
def recorded():
    return published.read("transfer")


def test_the_recorded_run_has_its_fixed_columns_and_one_row_a_key(recorded):
    assert list(recorded.columns) == [*KEY, "nrmse", "ratio"]
    assert not recorded.duplicated(KEY).any()
    assert np.isfinite(recorded[["nrmse", "ratio"]]).all(axis=None)
    pairs = [*product([*nl.DYNAMICS, "C16", "C16L1"], nl.DYNAMICS), *product(["C11", "C11L1"], TRANSFERABLE)]
    setups = [*product(["nn", "ridge"], SELECTORS), ("auto", "auto")]
    expected = {(network, *pair, *setup) for network, pair, setup in product(PAPER_NETWORKS, pairs, setups)}
    assert set(recorded.set_index(KEY).index) == expected


# Hundreds of single-precision Adam steps round differently on another processor or in another batch.
@pytest.mark.parametrize(("decoder", "tolerance"), [("ridge", 0.002), ("nn", 0.05), ("auto", 0.02)])
def test_a_slice_of_the_recorded_run_recomputes(recorded, dolphin, decoder, tolerance):
    trials = singles(["SIS", "DW"], TRANSFERABLE) + pooled(TRANSFERABLE) + leave_one_out(TRANSFERABLE)[-2:]
    setups = [
        {"decoder": decoder, "selector": name} for name in (["auto"] if decoder == "auto" else SELECTORS)
    ]
    fresh = evaluate(dolphin, trials, setups).set_index(KEY)
    np.testing.assert_allclose(fresh, recorded.set_index(KEY).loc[fresh.index], rtol=tolerance)
