"""The held-out assessment, and the two notebooks that report it on a user's files."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netlib as nl
from bookkit import chapter
from bookkit.parameters import parse, read_notebook
from netlib.sentinels.assessment import MODEL, Assessment, lapsed, left_out, split_by_time

ODD = ["$x$", r"$\nosuchcommand$", "<b>", "=A1", "NA", "São Paulo #1", "a, b", "007"]


def measurements(rows=60, noise=0.05):
    rng = np.random.default_rng(0)
    values = 10 + rng.normal(size=(rows, 2)) @ rng.normal(size=(2, 8)) + rng.normal(0, noise, (rows, 8))
    return pd.DataFrame(values, pd.date_range("2020-01-01", periods=rows, name="date"), ODD)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a notebook in this process as `make run` would, and return its page's HTML."""
    monkeypatch.chdir(tmp_path)

    def run(stem, arguments, folder):
        page, scope = [], {}
        monkeypatch.setenv("BOOK_OUTPUT", folder)
        monkeypatch.setattr(chapter, "display", lambda shown, raw: page.append(shown["text/html"]))
        for cell in read_notebook(stem).cells:
            if cell.cell_type == "code":
                exec(cell.source, scope)
            if "parameters" in cell.metadata.get("tags", []):
                scope.update(parse(stem, arguments))
        return "".join(page)

    return run


def test_the_test_rows_are_the_latest():
    table = measurements()
    table.iloc[-5:] = np.nan
    training, test = split_by_time(table[::-1])
    assert training.equals(table[:44]) and test.equals(table[44:55])
    table.iloc[46:, 2] = np.nan
    assert lapsed(table) == ["<b>"]


def test_held_out_values_of_other_sites_reach_no_estimate():
    table = measurements()
    test = Assessment.of(nl.SentinelModel(), table)
    table.loc[test.truth.index, table.columns.drop(test.model.sentinels_)] = -50.0
    other = Assessment.of(nl.SentinelModel(), table)
    assert other.estimate.equals(test.estimate) and other.coverage() == 0
    assert all(other.baselines()[name].equals(estimate) for name, estimate in test.baselines().items())


def test_errors_agree_with_direct_sums():
    table = measurements()
    test = Assessment.of(nl.SentinelModel(1, required=["NA"]), table)
    past, later, sites = table[:48], table[48:], test.sites()
    line = np.polyval(np.polyfit(past["NA"], past["<b>"], 1), later["NA"])
    guesses = test.estimate["<b>"], past["<b>"].mean(), later["NA"], line
    expected = [np.sqrt(np.mean((guess - later["<b>"]) ** 2)) for guess in guesses]
    np.testing.assert_allclose(sites.loc["<b>"].iloc[1:5].astype(float), expected)
    assert sites.index[sites.sentinel].tolist() == ["NA"] and not sites.loc["NA"].iloc[1:5].any()
    overall = 100 * np.sqrt(np.mean(sites[MODEL] ** 2)) / np.ptp(table.to_numpy())
    assert test.methods()[MODEL] == pytest.approx(overall)
    curve = test.by_count().set_index("n_sentinels").nrmse
    assert curve[1] == pytest.approx(overall) and curve[2] < overall / 5 and curve[8] < 1e-9


def test_a_dynamics_that_is_left_out_is_not_learnt():
    control, rng = np.linspace(0.1, 1, 20)[:, None], np.random.default_rng(0)
    pattern = rng.uniform(1, 3, 8)
    library = {
        name: pd.DataFrame(scale * control * pattern) for name, scale in zip("abc", (1, 5, 9), strict=True)
    }
    library["stranger"] = pd.DataFrame(control * pattern[::-1])
    scores = left_out(nl.SentinelModel(), library)
    assert scores.nrmse["stranger"] > 5 and (scores.nrmse < scores.baseline)[:3].all()


def test_measurements_to_a_model_to_estimates(run):
    table = measurements(rows=80)
    past = table[:70].mask(np.random.default_rng(1).random((70, 8)) < 0.05).assign(empty=np.nan, stuck=1.0)
    nl.write_table(past, "my data.csv")
    page = run(
        "own_measurements", """-p measurements my data.csv -p required '"a, b"' -p n_sentinels 3""", "one"
    )
    assert "&lt;b&gt;" in page and "<b>" not in page and "No data for &#x27;empty&#x27;" in page
    sentinels = nl.load("one/model.netlib").sentinels_
    assert "a, b" in sentinels
    nl.write_table(table[70:][sentinels[::-1]], "this week.csv")
    run("own_measurements", "-p model one/model.netlib -p readings this week.csv", "two")
    lower, estimates, upper = (
        nl.read_table(f"two/{name}.csv")[ODD] for name in ("lower", "estimates", "upper")
    )
    np.testing.assert_allclose(estimates, table[70:], atol=0.5)
    assert ((lower <= estimates) & (estimates <= upper)).all(axis=None)
    nl.write_table(table[70:].rename(columns=str.swapcase), "renamed.csv")
    with pytest.raises(ValueError, match="names differ"):
        run("own_measurements", "-p model one/model.netlib -p readings renamed.csv", "three")


def test_a_network_to_a_model_to_estimates(run):
    graph = nx.relabel_nodes(
        nx.disjoint_union(nx.lollipop_graph(3, 3), nx.path_graph(2)), dict(enumerate(ODD))
    )
    nl.write_table(nx.to_pandas_edgelist(graph), "my edges.csv", index=False)
    page = run("own_network", "-p network my edges.csv -p dynamics SIS,WC -p forbidden NA,<b>", "one")
    assert "2 separate parts" in page and "<b>" not in page
    sentinels = nl.load("one/model.netlib").sentinels_
    assert not {"NA", "<b>"} & set(sentinels)
    truth = 100 + 30 * nl.sweep(graph, "SIS")
    nl.write_table(truth[sentinels], "readings.csv")
    run("own_network", "-p model one/model.netlib -p readings readings.csv", "two")
    np.testing.assert_allclose(nl.read_table("two/estimates.csv")[ODD], truth[ODD], atol=1)
    nl.write_table(truth[sentinels].iloc[[30]], "one row.csv")
    with pytest.raises(ValueError, match="rows or more|do not vary"):
        run("own_network", "-p model one/model.netlib -p readings one row.csv", "three")
    run("own_network", "-p model two/calibrated.netlib -p readings one row.csv", "four")
    np.testing.assert_allclose(nl.read_table("four/estimates.csv")[ODD], truth[ODD].iloc[[30]], atol=1)


@pytest.mark.parametrize("stem", ["own_measurements", "own_network"])
def test_a_users_readings_never_meet_the_example(run, stem):
    with pytest.raises(ValueError, match="Readings need"):
        run(stem, "-p readings mine.csv", "out")
