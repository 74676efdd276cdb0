"""The paper's selectors, decoders and calibration against direct statements of its equations."""

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

import netlib as nl
from benchmarks.nn_decoder import plain_loop
from netlib.sentinels.metrics import baseline_nrmse, held_out, nrmse
from netlib.sentinels.model import fit_many

SETUPS = [(d, s) for d in ("ridge", "nn") for s in ("mincorr", "qr", "random")]


def states(seed=0, rows=41, nodes=30):
    """Sigmoid curves that rise at each node's own place and pace."""
    place, pace, height = np.random.default_rng(seed).uniform([0, 2, 1], [1, 12, 3], (nodes, 3)).T
    values = height / (1 + np.exp(-pace * (np.linspace(0, 1, rows)[:, None] - place))) + seed
    return pd.DataFrame(values, columns=[f"n{i}" for i in range(nodes)])


def scaled(*tables):
    return np.concatenate([(x - x.min()) / np.ptp(x) for x in map(np.asarray, tables)])


def paper_model(selector="qr", decoder="ridge", **settings):
    return nl.SentinelModel(selector=selector, decoder=decoder, **settings)


@pytest.mark.parametrize("nodes", [30, 200], ids=["tall", "wide"])
@given(seed=st.integers(0, 1000), count=st.integers(1, 6))
def test_selectors_follow_their_definitions(nodes, seed, count):
    pool = {"a": states(seed, 41, nodes), "b": states(seed + 1, 25, nodes)}
    table = scaled(*pool.values())
    chosen, correlation = [table.var(axis=0).argmax()], np.abs(np.corrcoef(table.T))
    while len(chosen) < count:
        chosen.append(correlation[chosen].max(axis=0).argmin())
    pivots = scipy.linalg.qr(np.linalg.svd(table, full_matrices=False)[2][:count], pivoting=True)[2]
    for selector, expected in ("mincorr", chosen), ("qr", pivots[:count]):
        assert paper_model(selector, n_sentinels=count).fit(pool).sentinels_ == [
            f"n{i}" for i in sorted(expected)
        ]


def test_mincorr_takes_a_constant_node_last():
    table = states(nodes=5).assign(flat=0.7)
    assert "flat" not in paper_model("mincorr", n_sentinels=5).fit(table).sentinels_


@pytest.mark.parametrize("selector", ["mincorr", "qr", "random"])
def test_more_sentinels_than_snapshots_are_distinct(selector):
    model = paper_model(selector, n_sentinels=12).fit(states(rows=5))
    assert len(set(model.sentinels_)) == 12


def test_seed_zero_gives_the_authors_split_and_random_sentinels():
    order = np.arange(51)
    np.random.default_rng(0).shuffle(order)
    assert np.flatnonzero(held_out(51)).tolist() == sorted(order[:10])
    expected = sorted(np.random.default_rng(2026).choice(30, 3, replace=False))
    assert paper_model("random").fit(states()).positions_.tolist() == expected


def test_blocks_are_contiguous_disjoint_and_reach_both_ends():
    masks = np.array([held_out(51, block=block) for block in range(5)])
    assert all(mask.sum() == 10 and np.ptp(np.flatnonzero(mask)) == 9 for mask in masks)
    assert masks.sum(axis=0).max() == 1 and masks[0, 0] and masks[4, -1]


def test_ridge_and_calibration_follow_the_equations():
    source, target = states(0), states(5, rows=51)
    model = paper_model(alpha=0.1).fit(source)
    table, at = scaled(source), model.positions_
    ridge = Ridge(alpha=0.1, fit_intercept=False).fit(table[:, at], table)
    low, span = source.min(axis=None), np.ptp(source.to_numpy())
    np.testing.assert_allclose(model.predict(source), low + span * ridge.predict(table[:, at]), atol=1e-9)

    readings = target.to_numpy()[:, at]
    decoded = ridge.predict(table[:, at].min() + scaled(readings) * np.ptp(table[:, at]))
    line = np.polyfit(decoded[:, at].ravel(), readings.ravel(), 1)
    np.testing.assert_allclose(model.transfer(target), np.polyval(line, decoded), atol=1e-9)


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize(("sources", "epochs", "rate"), [(1, 200, 1e-2), (3, 400, 5e-3)])
def test_nn_decoder_is_the_plain_torch_loop(sources, epochs, rate, bias):
    pool = {seed: states(seed, nodes=80) for seed in range(sources)}
    model = paper_model(decoder="nn", bias=bias, device="cpu", random_state=3).fit(pool)
    table = scaled(*pool.values())
    readings = table[:, model.positions_]
    ours, plain = (
        model.decoder_(readings),
        plain_loop(table, model.positions_, epochs, rate, bias, 3)(readings),
    )
    assert nrmse(ours, table) == pytest.approx(nrmse(plain, table), rel=0.03)
    assert nrmse(ours, plain) < 0.2 * nrmse(plain, table)


@pytest.mark.parametrize("decoder", ["ridge", "nn"])
def test_a_batch_gives_what_single_fits_give(decoder):
    library = {name: states(seed) for seed, name in enumerate("abc")}
    jobs = [(paper_model(decoder=decoder, epochs=50), names) for names in ("ab", "bc", "c", "ca")]
    fit_many(jobs, library)
    for batched, names in jobs:
        alone = paper_model(decoder=decoder, epochs=50).fit({name: library[name] for name in names})
        pd.testing.assert_frame_equal(batched.transfer(states(9)), alone.transfer(states(9)), atol=1e-3)


def test_nn_training_leaves_torch_as_it_was_and_ignores_its_threads():
    before, threads, estimates = torch.get_rng_state(), torch.get_num_threads(), []
    for count in 2, 1:
        torch.set_num_threads(count)
        estimates.append(paper_model(decoder="nn", epochs=20).fit(states(nodes=3000)).decoder_.output_weights)
        assert torch.get_num_threads() == count
    torch.set_num_threads(threads)
    assert torch.equal(before, torch.get_rng_state())
    np.testing.assert_array_equal(*estimates)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_the_gpu_agrees_with_the_cpu():
    cpu, gpu = (paper_model(decoder="nn", device=d).fit(states()).predict(states()) for d in ("cpu", "auto"))
    assert nrmse(gpu, cpu) < 0.1


@pytest.mark.parametrize(("decoder", "selector"), [*SETUPS, ("auto", "auto")])
def test_transfer_cannot_see_the_other_nodes(decoder, selector):
    model, target = paper_model(selector, decoder, epochs=20).fit(states()), states(1)
    spoiled = target.copy()
    spoiled[target.columns.difference(model.sentinels_)] = np.nan
    expected = model.transfer(target)
    for readings in spoiled, target[model.sentinels_[::-1]]:
        pd.testing.assert_frame_equal(model.transfer(readings), expected)


@given(gain=st.floats(1e-9, 1e12), shift=st.floats(-100, 100), seed=st.integers(0, 100))
def test_transfer_ignores_units_and_row_order(gain, shift, seed):
    model, target = paper_model().fit(states()), states(1)
    changed = model.transfer(gain * (target.sample(frac=1, random_state=seed) + shift))
    np.testing.assert_allclose(changed.sort_index() / gain - shift, model.transfer(target), atol=1e-7)


def test_measures_on_a_case_worked_by_hand():
    truth = np.array([[0.0, 2, 4], [2, 6, 10]])
    assert nrmse(truth + [[5], [1]], truth, np.array([False, True])) == pytest.approx(10)
    assert baseline_nrmse(truth[:, [0, 2]], truth) == pytest.approx(10 * np.sqrt((4 + 4 + 16 + 16) / 6))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: paper_model("qrr").fit(states()), "Did you mean 'qr'"),
        (lambda: paper_model(n_sentinels=31).fit(states()), "more than the 30 nodes"),
        (lambda: paper_model().fit(states() * 0), "Train on states that vary"),
        (lambda: paper_model().fit(states()).predict(states().iloc[:, :0]), "lack the sentinels"),
        (lambda: paper_model().fit(states()).transfer(states() * 0), "do not vary"),
        (lambda: paper_model().fit({"a": states(), "b": states(1)}).predict(states()), "calibrate"),
        (lambda: paper_model(decoder="nn", device="gpu9").fit(states()), "device 'gpu9'"),
        (lambda: paper_model(decoder="nn", learning_rate=1e30).fit(states()), "learning_rate"),
        (lambda: held_out(4), "at least 5"),
        (lambda: nrmse(np.ones((2, 2)), np.ones((2, 2))), "no range"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
