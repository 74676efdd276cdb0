"""The driven systems, their simulated experiments, the baselines and the paper's figures of merit."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.integrate import solve_ivp
from scipy.signal import find_peaks
from sklearn.metrics import mutual_info_score

import netlib as nl
from netlib.dynamics.clock import CLOCK, SET_1998, SET_1999
from netlib.dynamics.goodwin import GOODWIN
from netlib.dynamics.regulators import REGULATORS
from netlib.dynamics.rossler import ROSSLER
from netlib.inference import baselines
from netlib.inference.experiments import curves, linear_misfit, needed, sampling_error
from netlib.inference.protocols import PROTOCOLS, Experiments, simulate
from netlib.inference.scoring import score
from netlib.inference.wirings import TOPOLOGIES, random_links

W = np.array([[0, 0.5, -0.3], [0.8, 0, 0], [0, 0.6, 0]])


def goodwin(x, y, z):
    return 1 / (1 + z**17) - 0.4 * x, x - 0.4 * y - (W * (y[:, None] - y)).sum(axis=1), y - 0.4 * z


def rossler(x, y, z):
    return -y - z + (W * (x - x[:, None])).sum(axis=1), x + 0.2 * y, 0.2 + z * (x - 5.7)


def regulators(x):
    return (-x + (np.abs(W) * np.where(W > 0, x**2, 1) / (1 + x**2)).sum(axis=1),)


@pytest.mark.parametrize(
    ("model", "equations"), [(GOODWIN, goodwin), (ROSSLER, rossler), (REGULATORS, regulators)]
)
def test_models_follow_their_equations(model, equations):
    start = np.random.default_rng(0).uniform(size=(len(model.variables), 3))
    exact = solve_ivp(
        lambda t, x: np.ravel(equations(*x.reshape(-1, 3))), (0, 5), start.ravel(), rtol=1e-9, atol=1e-11
    )
    graph = nx.from_numpy_array(W.T, create_using=nx.DiGraph)
    states = nl.sample(graph, model, [5], dt=0.001, initial=start.T, weight="weight", scheme="heun")
    np.testing.assert_allclose(states[0, 0].T.ravel(), exact.y[:, -1], atol=1e-4)


@pytest.mark.parametrize(("constants", "period"), [(SET_1998, 25.04), (SET_1999, 23.43)])
def test_the_clocks_period(constants, period):
    times = np.arange(800, 1000, 0.02)
    nuclear = nl.sample(
        nx.empty_graph(1), CLOCK, times, dt=0.02, record=["CN"], constants=constants, scheme="heun"
    )
    assert np.diff(times[find_peaks(nuclear.ravel())[0]]).mean() == pytest.approx(period, abs=0.01)


def test_the_clock_has_twenty_links_of_which_four_inhibit():
    links = simulate("clock", 1).links.rename_axis(columns="source").stack()
    assert (links != 0).sum() == 20
    assert set(links[links < 0].index) == {("MP", "CN"), ("MT", "CN"), ("T2", "P2"), ("P2", "T2")}


def test_goodwins_jacobian_is_that_of_the_y_equation():
    data = simulate("goodwin", 1, n_nodes=8)
    by_variable, links = data.jacobian.swaplevel(axis=1), data.links.to_numpy()
    np.testing.assert_allclose(by_variable["x"], np.eye(8), atol=1e-6)
    np.testing.assert_allclose(by_variable["y"], links - np.diag(links.sum(axis=1) + 0.4), atol=1e-6)
    assert not by_variable["z"].to_numpy().any()


@pytest.mark.parametrize("system", PROTOCOLS)
def test_a_prefix_is_the_shorter_simulation(system):
    short, long = (simulate(system, m, 3, keep_samples=True, n_nodes=10, n_samples=5) for m in (3, 11))
    for table in ("responses", "drives", "links", "jacobian", "samples"):
        pd.testing.assert_frame_equal(getattr(short, table), getattr(long.first(3), table))
    means = short.samples.groupby(level=0).mean()
    np.testing.assert_allclose(means[1:] - means.loc[0], short.responses, atol=1e-12)


def test_the_linear_system_misses_by_its_noise_alone():
    assert linear_misfit(simulate("linear", noise=0.0)) < 1e-12
    assert linear_misfit(simulate("linear")) == pytest.approx(0.02, rel=0.3)


def test_observing_keeps_the_chosen_variables_of_the_visible_units():
    data = simulate("goodwin", 2, n_nodes=10, n_samples=5).observe(["y"], hidden=0.3)
    assert len(data.links) == 7
    assert list(data.responses) == [(node, "y") for node in data.drives] == list(data.jacobian)


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_wirings_have_the_degree_asked_for_and_no_loops(topology):
    links = random_links(200, 4, topology, (0.5, 1), "positive", np.random.default_rng(0))
    assert not links.diagonal().any() and links[links != 0].min() >= 0.5
    assert (links != 0).sum(axis=1).mean() == pytest.approx(4, rel=0.1)


def test_signs_of_wirings():
    rng = np.random.default_rng(0)
    links = random_links(30, 4, "regular", (1, 1), "one_inhibitor", rng)
    assert ((links == 1).sum(axis=1) == 3).all() and ((links == -0.5).sum(axis=1) == 1).all()
    links = random_links(30, 4, "regular", (1, 1), "by_source", rng)
    assert (links < 0).any() and not ((links > 0).any(axis=0) & (links < 0).any(axis=0)).any()


@pytest.mark.parametrize(
    ("system", "count", "auc"),
    [("goodwin", 25, 0.93), ("goodwin", 30, 0.98), ("rossler", 25, 0.95), ("regulators", 25, 0.95)],
)
def test_l1_reaches_the_papers_quality(system, count, auc):
    table = curves(
        {"l1": nl.NetworkInference(method="l1")}, {system: {"system": system}}, [count], range(50, 54)
    )
    assert table.auc.mean() >= auc


def test_unpenalised_own_variables_need_fewer_experiments():
    data = simulate("goodwin", 20, seed=50)
    plain = nl.NetworkInference(method="l1").fit(data.responses, data.drives).scores_
    assert score(baselines.own_variables_free(data), data.links).auc > score(plain, data.links).auc + 0.05


def test_needed_interpolates_the_first_crossing():
    table = pd.DataFrame({"seed": [0] * 3 + [1] * 3 + [2] * 3, "experiments": [10, 20, 30] * 3})
    table = table.assign(auc=[0.9, 1, 0.9, 0.5, 0.6, 0.7, 1, 1, 1], condition="", method="", links="any")
    np.testing.assert_allclose(needed(table).needed, [15, np.nan, 10])


def test_the_sampling_error_of_independent_samples():
    samples = pd.DataFrame(np.random.default_rng(0).normal(0, 3, (2000, 50)))
    np.testing.assert_allclose(sampling_error(samples, [1, 25, 100]).error, [1, 0.2, 0.1], rtol=0.06)


@pytest.fixture(scope="module")
def chain():
    """White noise that passes from node 0 to 1 to 2 with a lag of one sample, in two shifted experiments."""
    values = np.random.default_rng(0).normal(size=(20_000, 3))
    for node in (1, 2):
        values[1:, node] += values[:-1, node - 1]
    values[10_000:] += 5
    samples = pd.DataFrame(values, index=np.repeat([0, 1], 10_000))
    return Experiments(samples[:1], samples[:1], None, None, samples)


def test_correlations_equal_pandas_and_the_textbook_formula(chain):
    r = chain.samples.corr()
    np.testing.assert_allclose(baselines.correlation(chain, centred=False), r.abs())
    partial = (r[0][1] - r[0][2] * r[1][2]) / np.sqrt((1 - r[0][2] ** 2) * (1 - r[1][2] ** 2))
    assert baselines.partial_correlation(chain, centred=False)[0][1] == pytest.approx(partial)
    assert baselines.correlation(chain)[0][1] < 0.03


def test_mutual_information_equals_scikit_learns(chain):
    expected = mutual_info_score(*(pd.qcut(chain.samples[node], 4, labels=False) for node in (0, 1)))
    assert baselines.mutual_information(chain, centred=False)[0][1] == pytest.approx(expected)


def test_transfer_entropy_runs_from_source_to_target(chain):
    exact = np.array([[0, 0, 0], [np.log(2) / 2, 0, 0], [0, np.log(3) / 2, 0]])
    np.testing.assert_allclose(baselines.conditional_transfer_entropy(chain), exact, atol=0.02)
    binned = baselines.transfer_entropy(chain).to_numpy()
    assert (binned[exact > 0] > 0.2).all() and (binned[exact == 0] < 0.01).all()


def test_unknown_names_are_refused_with_the_near_match():
    with pytest.raises(ValueError, match="Did you mean 'goodwin'"):
        simulate("godwin")
    with pytest.raises(ValueError, match="Did you mean 'noise'"):
        simulate(nois=1)


def test_shuffling_each_column_apart_changes_the_correlations_and_not_the_inference():
    data = simulate("goodwin", 7, keep_samples=True, n_nodes=10)
    both = data, data.observe(shuffled=True)
    fits = [nl.NetworkInference(method="l1").fit_samples(d.samples, d.drives_with_baseline) for d in both]
    np.testing.assert_allclose(fits[0].jacobian_, fits[1].jacobian_, atol=1e-9)
    before, after = (baselines.correlation(d)[0][1:].max() for d in both)
    assert before > 0.3 > 0.15 > after
