"""The default selector and decoder: accuracy, constraints, gaps, trust, and scikit-learn's conventions."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import netlib as nl
from netlib.sentinels.metrics import nrmse
from netlib.sentinels.stress import FAILURE, past_the_range, under_harm
from netlib.sentinels.transfer import evaluate, leave_one_out, pooled

POOL = ["SIS", "SIR", "GEN", "WC", "gLV"]
PAPER = {"selector": "qr", "decoder": "ridge"}


@pytest.fixture(scope="module")
def library():
    return nl.library(nl.load_network("clustered_80", seed=7), [*POOL, "NM"])


def measurements(rows=200, noise=0.1, seed=0):
    """Twelve sites that follow two hidden factors."""
    loadings, rng = np.random.default_rng(0).normal(size=(2, 12)), np.random.default_rng(seed + 1)
    values = 20 + rng.normal(size=(rows, 2)) @ loadings + rng.normal(0, noise, (rows, 12))
    return pd.DataFrame(values, columns=list("abcdefghijkl"))


def test_the_default_beats_the_papers_method(library):
    setups = [PAPER, {"selector": "auto", "decoder": "auto"}]
    scores = evaluate({"graph": library}, pooled(POOL) + leave_one_out(POOL), setups)
    errors = scores.pivot_table("nrmse", "source", "decoder")
    assert errors.auto["C5"] < errors.ridge["C5"] / 2
    assert errors.auto["C5L1"] < errors.ridge["C5L1"]


@pytest.mark.parametrize("block", range(5))
def test_the_default_bridges_a_gap_in_its_training_sweeps(library, block):
    setups = [PAPER, {"selector": "auto", "decoder": "auto"}]
    errors = evaluate({"graph": library}, pooled(POOL), setups, block=block).groupby("decoder").nrmse.mean()
    assert errors.auto < errors.ridge


def test_noise_and_a_failed_sentinel_harm_the_default_less(library):
    ours, theirs = (
        under_harm(library, pooled(POOL), nl.SentinelModel(**setup), [1, 5]).groupby("harm").nrmse.mean()
        for setup in ({}, PAPER)
    )
    assert set(ours.index) == {"none", "1 % noise", "5 % noise", FAILURE}
    assert ours["none"] < ours["1 % noise"] < ours["5 % noise"]
    assert (ours < theirs).all()


def test_states_past_the_training_range_are_flagged(library):
    sweep = library["SIS"]
    scores = past_the_range(sweep.iloc[:12], sweep.iloc[[12, 50]], [nl.SentinelModel()])
    assert scores.nrmse[0] < scores.nrmse[1] and scores.flagged[1] == 1


def test_a_diffusive_dynamics_is_flagged_and_a_pooled_one_is_not(library):
    model = nl.SentinelModel().fit({name: library[name] for name in POOL})
    share = {name: model.calibrate(library[name]).unfamiliar(library[name]).mean() for name in ("WC", "NM")}
    assert share["WC"] < 0.1 and share["NM"] > 0.5


@pytest.mark.parametrize(("gain", "shift"), [(1e-6, 0), (1e6, -3)])
def test_transfer_ignores_units_and_row_order(library, gain, shift):
    model, target = nl.SentinelModel().fit({name: library[name] for name in POOL[:3]}), library["WC"]
    changed = model.transfer(gain * (target.sample(frac=1, random_state=0) + shift))
    np.testing.assert_allclose(changed.sort_index() / gain - shift, model.transfer(target), atol=1e-5)


def test_two_sentinels_recover_two_factors_exactly():
    model, new = nl.SentinelModel(2).fit(measurements(noise=0)), measurements(20, noise=0, seed=1)
    np.testing.assert_allclose(model.predict(new), new, atol=1e-5)


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_intervals_cover_their_share_of_new_values(level):
    model, new = nl.SentinelModel().fit(measurements(500)), measurements(500, seed=1)
    lower, upper = model.predict_interval(new, level)
    covered = ((lower <= new) & (new <= upper)).drop(columns=model.sentinels_)
    assert covered.mean(axis=None) == pytest.approx(level, abs=0.04)


@given(seed=st.integers(0, 1000), spare=st.floats(0, 6))
def test_constraints_are_honoured(seed, spare):
    table, rng = measurements(30), np.random.default_rng(seed)
    required, *forbidden = rng.permutation(table.columns)[: rng.integers(1, 13)]
    costs = pd.Series(rng.uniform(0.5, 3, 12), table.columns)
    limits = {"required": [required], "forbidden": forbidden, "costs": costs[::-1]}
    chosen = nl.SentinelModel(**limits, budget=costs[required] + spare).fit(table).sentinels_
    assert required in chosen and not set(chosen) & set(forbidden)
    assert costs[chosen].sum() <= costs[required] + spare + 1e-9


def test_the_search_on_sweeps_honours_constraints_too(library):
    costs = {node: 1 + node % 3 for node in range(80)}
    model = nl.SentinelModel(required=[50], forbidden=range(40), costs=costs, budget=6).fit(library["SIS"])
    assert 50 in model.sentinels_ and min(model.sentinels_) >= 40
    assert sum(costs[node] for node in model.sentinels_) <= 6


def test_gaps_in_nearly_every_row_cost_little_and_sentinels_report():
    table, new = measurements(), measurements(seed=1)
    whole = nl.SentinelModel().fit(table)
    gaps = np.random.default_rng(5).random(table.shape) < np.where(
        table.columns.isin(whole.sentinels_), 0.7, 0.1
    )
    model = nl.SentinelModel().fit(table.mask(gaps))
    assert gaps.any(axis=1).mean() > 0.9
    assert not set(model.sentinels_) & set(whole.sentinels_)
    ungapped = nl.SentinelModel(required=model.sentinels_).fit(table)
    assert nrmse(model.predict(new), new) < 1.5 * nrmse(ungapped.predict(new), new)


def test_a_missing_reading_widens_its_own_row_only():
    model, new = nl.SentinelModel(2).fit(measurements()), measurements(5, seed=1)
    gapped = new.copy()
    gapped.loc[0, model.sentinels_[0]] = gapped.loc[1, model.sentinels_] = np.nan
    before, after = (np.subtract(*model.predict_interval(rows)[::-1]).mean(axis=1) for rows in (new, gapped))
    assert (after[:2] > 2 * before[:2]).all()
    np.testing.assert_allclose(model.predict(gapped)[2:], model.predict(new)[2:])


def test_constant_duplicate_and_empty_columns():
    table = measurements().assign(stuck=3.0, twin=lambda t: t.a, empty=np.nan)
    with pytest.warns(UserWarning, match="No data for 'empty'"):
        model = nl.SentinelModel(3).fit(table)
    estimate = model.predict(table)
    assert not {"stuck", "empty"} & set(model.sentinels_) and not {"a", "twin"} <= set(model.sentinels_)
    np.testing.assert_allclose(estimate.stuck, 3, atol=1e-6)
    assert estimate["empty"].isna().all() and estimate.drop(columns="empty").notna().all(axis=None)


def test_fewer_snapshots_than_sentinels():
    table = measurements(3)
    model = nl.SentinelModel(5).fit(table)
    assert len(set(model.sentinels_)) == 5 and nrmse(model.predict(table), table) < 3


def test_the_error_curve_and_a_grid_search_find_the_number_of_factors():
    curve = nl.SentinelModel().error_curve(measurements(), [1, 2, 3]).set_index("n_sentinels").nrmse
    assert curve[1] > 3 * curve[2] and curve[3] > curve[2] / 2
    search = GridSearchCV(nl.SentinelModel(), {"n_sentinels": [1, 2]}, cv=3).fit(measurements())
    assert search.best_params_ == {"n_sentinels": 2}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"required": ["A"]}, "differ in case"),
        ({"required": ["a"], "forbidden": ["a"]}, "forbidden or have no data"),
        ({"n_sentinels": 1, "required": ["a", "b"]}, "2 required nodes"),
        ({"costs": 2}, "without a `budget`"),
        ({"costs": 2, "budget": 1}, "Raise the budget"),
        ({"costs": {"a": 1}, "budget": 3}, "no value of at least 0 for 'b'"),
        ({"selector": "qr", "required": ["a"]}, "take no constraints"),
    ],
)
def test_impossible_constraints_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        nl.SentinelModel(**settings).fit(measurements(20))


NOT_APPLICABLE = {
    "check_n_features_in_after_fitting": "predict also takes the sentinels' columns alone",
    "check_fit2d_predict1d": "one row of readings may be a vector",
    "check_dtype_object": "wants a TypeError in numpy's words, where ours names the column",
    "check_estimators_empty_data_messages": "wants scikit-learn's words",
}


@parametrize_with_checks([nl.SentinelModel()], expected_failed_checks=lambda _: NOT_APPLICABLE)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["SIS", "MSIS1", "MUT"])
@pytest.mark.parametrize("kept", [slice(None, 38), slice(22, None)], ids=["above", "below"])
def test_intervals_hold_past_either_end_of_a_sweep(name, kept):
    states = nl.sweep(nl.load_network("clustered_60", seed=5), name)
    inside = states.iloc[kept]
    outside = states.drop(inside.index).tail(10)
    model = nl.SentinelModel().fit(inside)
    lower, upper = model.predict_interval(outside)
    covered = ((lower <= outside) & (outside <= upper)).drop(columns=model.sentinels_)
    assert covered.mean(axis=None) > 0.8
    assert (upper - lower).median(axis=None) < 0.15 * np.ptp(states.to_numpy())
