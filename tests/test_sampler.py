import networkx as nx
import numpy as np
import pytest
from scipy.linalg import expm, solve_continuous_lyapunov

import netlib as nl

LINEAR = nl.Model("linear", lambda x, s, p, c: (-x[0] + s[0],), initial=(1.0,))
GRAPH = nx.DiGraph([(0, 1, {"w": 0.6}), (1, 2, {"w": -0.8}), (2, 0, {"w": 0.3})])
JACOBIAN = nx.to_numpy_array(GRAPH, weight="w").T - np.eye(3)


@pytest.mark.parametrize("scheme", ["euler", "heun"])
def test_ornstein_uhlenbeck_has_its_exact_moments(scheme):
    drive = np.array([1.0, 0.0, -2.0])
    settings = {
        "drives": {"x": np.tile(drive, (16, 1))},
        "noise": {"x": 0.7},
        "weight": "w",
        "scheme": scheme,
    }
    samples = nl.sample(GRAPH, LINEAR, np.arange(20, 4020), **settings).reshape(-1, 3)
    np.testing.assert_allclose(samples.mean(axis=0), np.linalg.solve(JACOBIAN, -drive), atol=0.02)
    np.testing.assert_allclose(
        np.cov(samples.T), solve_continuous_lyapunov(JACOBIAN, -0.49 * np.eye(3)), atol=0.01
    )


@pytest.mark.parametrize(("scheme", "order"), [("euler", 1), ("heun", 2)])
def test_without_noise_each_scheme_has_its_order(scheme, order):
    ends = [nl.sample(GRAPH, LINEAR, [2], dt=dt, weight="w", scheme=scheme).ravel() for dt in (0.02, 0.01)]
    coarse, fine = np.abs(ends - expm(2 * JACOBIAN).sum(axis=1)).max(axis=1)
    assert np.log2(coarse / fine) == pytest.approx(order, abs=0.1)


def test_an_experiment_depends_on_its_seed_and_position_alone():
    def run(n_experiments, seed, times=(1, 2), **options):
        drives = {"I": np.zeros((n_experiments, 3))}
        return nl.sample(GRAPH, "SIR", times, drives=drives, noise={"S": 0.01}, seed=seed, **options)

    np.testing.assert_array_equal(run(11, 0)[:9], run(9, 0))
    np.testing.assert_array_equal(run(2, 0, times=(2, 1), record=["S"]), run(2, 0)[:, ::-1, :, :1])
    assert len(np.unique([run(11, 0)[:, 0, 0, 0], run(11, 1)[:, 0, 0, 0]])) == 22


@pytest.mark.parametrize("name", ["MUT", "MSIS2", "gLV"])
def test_the_sampler_and_the_sweep_run_one_definition(name):
    graph = nx.karate_club_graph()
    end = nl.sample(graph, name, [100], control=1.1, scheme="heun")[0, 0, :, -1]
    np.testing.assert_allclose(end, nl.sweep(graph, name, [1.1], t_max=100).iloc[0], rtol=2e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drives": {"y": np.zeros((1, 3))}}, "variable of linear 'y'"),
        ({"drives": {"x": np.zeros((2, 4))}}, "experiments by 3 nodes"),
        ({"dt": 5.0, "weight": "w"}, "diverged in experiment 0"),
        ({"dt": -1}, "dt"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        nl.sample(GRAPH, LINEAR, [5000], **options)
