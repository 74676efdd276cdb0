"""What a user of `NetworkInference` relies on: the answer, the labels, and the errors."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.utils import estimator_checks

import netlib as nl
from netlib.inference.protocols import simulate

both_methods = pytest.mark.parametrize("method", ["auto", "l1"])
CHAIN = pd.DataFrame([[-1, 0, 0], [0.8, -1, 0], [0, -0.5, -2]], list("abc"), list("abc"))


def responses_to(drives, jacobian):
    return pd.DataFrame(-drives.to_numpy() @ np.linalg.inv(jacobian).T, drives.index, jacobian.columns)


def driven(jacobian, count=8, seed=0):
    drives = pd.DataFrame(
        np.random.default_rng(seed).normal(size=(count, len(jacobian))), columns=jacobian.index
    )
    return responses_to(drives, jacobian), drives


def sampled(responses, drives, rng):
    """Unequal numbers of samples with exactly these means, about a baseline of 5."""
    drives = drives.reindex([*drives.index, "rest"], fill_value=0.0)
    parts = []
    for name, mean in responses.reindex(drives.index, fill_value=0.0).iterrows():
        noise = rng.normal(size=(rng.integers(20, 40), len(mean)))
        parts.append(
            pd.DataFrame(5 + mean.to_numpy() + noise - noise.mean(axis=0), [name] * len(noise), mean.index)
        )
    return pd.concat(parts), drives


@both_methods
@pytest.mark.parametrize("size", [2, 3])
def test_tiny_networks_are_recovered(method, size):
    jacobian = CHAIN.iloc[:size, :size]
    network = nl.NetworkInference(method).fit(*driven(jacobian, 6))
    pd.testing.assert_frame_equal(network.jacobian_, jacobian, atol=1e-3, check_dtype=False)
    edges = network.edges().query("score > 0.1").sort_values("source")
    assert (
        list(zip(edges.source, edges.target, np.sign(edges.weight), strict=True))
        == [("a", "b", 1), ("b", "c", -1)][: size - 1]
    )


@given(st.integers(0, 1000), st.integers(2, 6), st.floats(0, 1))
def test_exact_data_give_the_jacobian_whatever_its_weights(seed, size, density):
    rng = np.random.default_rng(seed)
    shape = size, size
    links = (
        (rng.random(shape) < density)
        * rng.lognormal(0, 0.8, shape)
        * rng.choice([-1, 1], shape)
        * (1 - np.eye(size))
    )
    jacobian = pd.DataFrame(links - np.diag(np.abs(links).sum(axis=1) + 1))
    network = nl.NetworkInference().fit(*driven(jacobian, 3 * size, seed))
    np.testing.assert_allclose(network.jacobian_, jacobian, atol=0.01 * jacobian.abs().max(axis=None))


@both_methods
def test_targets_give_rows_in_units_of_their_decay(method):
    pushes = pd.DataFrame(np.diag([2.0, -1.0, 0.5]), columns=CHAIN.index)
    network = nl.NetworkInference(method).fit(responses_to(pushes, CHAIN), targets=["a", "b", "c"])
    np.testing.assert_allclose(network.jacobian_, CHAIN / -np.diag(CHAIN)[:, None], atol=0.01)


def test_known_drives_on_one_node_at_a_time_give_the_rates_too():
    pushes = pd.DataFrame(np.diag([2.0, -1.0, 0.5]), columns=CHAIN.index)
    network = nl.NetworkInference().fit(responses_to(pushes, CHAIN), pushes)
    np.testing.assert_allclose(network.jacobian_, CHAIN, atol=0.01)


@both_methods
def test_tables_are_matched_by_name_and_arrays_by_position(method):
    responses, drives = driven(CHAIN)
    shuffled = nl.NetworkInference(method).fit(responses, drives.iloc[::-1, [2, 0, 1]])
    plain = nl.NetworkInference(method).fit(responses.to_numpy(), drives.to_numpy())
    np.testing.assert_array_equal(shuffled.jacobian_, plain.jacobian_)
    assert list(shuffled.scores_.index) == list(shuffled.scores_.columns) == ["a", "b", "c"]


@both_methods
def test_variables_may_come_in_any_order(method):
    data = simulate("goodwin", 15, n_nodes=6, degree=2)
    mixed = data.responses.sample(frac=1, axis=1, random_state=0)
    first, second = (nl.NetworkInference(method).fit(table, data.drives) for table in (data.responses, mixed))
    assert second.jacobian_.columns.equals(mixed.columns)
    pd.testing.assert_frame_equal(first.scores_, second.scores_, check_like=True, atol=1e-8)


@both_methods
def test_samples_count_through_their_means_in_any_number_and_order(method):
    data, rng = simulate("linear", 9, n_nodes=12, degree=2), np.random.default_rng(0)
    samples, drives = sampled(data.responses, data.drives, rng)
    apart = samples.groupby(level=0, sort=False).transform(lambda column: rng.permutation(column.to_numpy()))
    expected = nl.NetworkInference(method).fit(data.responses, data.drives).jacobian_
    for table in samples, apart.sample(frac=1, random_state=0):
        found = nl.NetworkInference(method).fit_samples(table, drives).jacobian_
        # The default's sampler takes its own path when the experiments come in another order.
        np.testing.assert_allclose(found, expected, atol=1e-8 if method == "l1" else 0.5)


@both_methods
def test_an_undriven_node_is_unknown_and_not_without_inputs(method):
    drives = driven(CHAIN)[1].assign(b=0.0)
    with pytest.warns(UserWarning, match="'b' were never driven"):
        network = nl.NetworkInference(method).fit(responses_to(drives, CHAIN), drives)
    assert network.undriven_ == ["b"]
    assert network.jacobian_.loc["b"].isna().all() and network.scores_.loc["b"].isna().all()
    assert network.jacobian_.drop("b").notna().all(axis=None)


@both_methods
def test_required_and_forbidden_edges(method):
    network = nl.NetworkInference(method, required=[("b", "c")], forbidden=[("a", "b")]).fit(*driven(CHAIN))
    assert network.scores_.loc["b", "a"] == pytest.approx(0, abs=1e-8)
    assert network.jacobian_.loc["c", "b"] == pytest.approx(-0.5, abs=0.02)


def test_a_constant_node_and_a_single_experiment_give_finite_probabilities():
    responses, drives = driven(CHAIN)
    for table, pushes in (responses.assign(c=0.0), drives), (responses[:1], drives[:1]):
        scores = nl.NetworkInference().fit(table, pushes).scores_.to_numpy()
        assert ((scores >= 0) & (scores <= 1)).all()


R, D = driven(CHAIN)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda n: n.fit(R, D[:-1]), "experiments.*Not in the drives: 7"),
        (lambda n: n.fit(R.to_numpy(), D.to_numpy()[:-1]), "8 experiments.*have 7"),
        (lambda n: n.fit(R, D.rename(columns={"a": "A"})), "'a'.*'A'.*case"),
        (lambda n: n.fit(R, D.T), "transposed"),
        (lambda n: n.fit(R.mask(np.eye(8, 3, -1) * [0, 1, 0] > 0), D), "NaN.*experiments 2.*nodes 'b'"),
        (lambda n: n.fit(R.assign(note="x"), D), "text in the columns 'note'"),
        (lambda n: n.fit(R), "either"),
        (lambda n: n.fit(R, D * 0), "No node is driven"),
        (lambda n: n.fit(R[["a"]], D[["a"]]), "two nodes"),
        (lambda n: n.fit(R, targets=["z"] * 8), "targets 'z'"),
        (lambda n: n.fit(R, targets=["a"]), "1 targets for 8"),
        (lambda n: n.fit_samples(R, D), "baseline is missing"),
        (lambda n: n.fit(np.ones((2, 5001)), targets=[0, 1]), "limit is 5,000"),
        (lambda n: n.fit(np.ones((1001, 4000)), targets=range(1001)), "limit of 4,000,000"),
        (lambda n: n.set_params(method="L1").fit(R, D), "Did you mean 'l1'"),
        (lambda n: n.set_params(required=[("a", "z")]).fit(R, D), "Unknown node 'z'"),
        (lambda n: n.set_params(required=[("a", "b")], forbidden=[("a", "b")]).fit(R, D), "both required"),
        (lambda n: n.set_params(tolerance=0.1).fit(R, D), 'method="l1"'),
        (lambda n: n.set_params(method="l1").fit(R, D).edges(fdr=0.1), "needs probabilities"),
        (lambda n: n.fit(R, D).edges(fdr=5), "from 0 to 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(nl.NetworkInference())


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_estimators_unfitted",
    ],
)
def test_scikit_learn_checks(check):
    """The other checks fit one output, where this estimator needs a column of drives for each node."""
    getattr(estimator_checks, check)("NetworkInference", nl.NetworkInference())


def test_model_selection_prefers_the_default_on_few_experiments():
    data = simulate("linear", 16, n_nodes=24, degree=3)
    search = GridSearchCV(nl.NetworkInference(), {"method": ["l1", "auto"]}, cv=4).fit(
        data.responses, data.drives
    )
    assert search.best_params_ == {"method": "auto"} and search.best_score_ > 0.9
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    np.testing.assert_allclose(restored.predict(data.responses), data.drives, atol=0.2)
    with pytest.raises(NotFittedError):
        clone(restored).edges()
