import datetime
import io
import json
import pickle
import uuid
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netlib as nl
from netlib import storage


def states(labels="abcdef", seed=0):
    rng = np.random.default_rng(seed)
    labels = list(labels) if isinstance(labels, str) else labels
    values = rng.random((30, 2)) @ rng.random((2, len(labels))) + 0.01 * rng.random((30, len(labels)))
    return pd.DataFrame(values, columns=labels)


def curve(power):
    return pd.DataFrame(np.linspace(0.1, 1, 20)[:, None] ** np.linspace(1, power, 6), columns=list("abcdef"))


def experiments(nodes):
    drives = pd.DataFrame(np.random.default_rng(0).normal(size=(12, len(nodes))), columns=nodes)
    jacobian = 0.5 * np.eye(len(nodes), k=1) - np.eye(len(nodes))
    return pd.DataFrame(-np.linalg.solve(jacobian, drives.T).T, columns=nodes), drives


def reopened(model, folder):
    nl.save(model, folder / "my model.netlib", overwrite=True)
    return nl.load(folder / "my model.netlib")


def assert_same(first, second):
    """Every attribute, to any depth: a field that the format lacks fails here."""
    if isinstance(first, pd.DataFrame):
        pd.testing.assert_frame_equal(first, second, check_exact=True)
    elif isinstance(first, pd.Index):
        pd.testing.assert_index_equal(first, second)
    elif hasattr(first, "__dict__"):
        assert type(first) is type(second) and vars(first).keys() == vars(second).keys()
        for name, value in vars(first).items():
            assert_same(value, vars(second)[name])
    else:
        np.testing.assert_equal(first, second)


@pytest.fixture(scope="module")
def ridge():
    return nl.SentinelModel(2, selector="qr", decoder="ridge").fit(states())


@pytest.mark.parametrize("decoder", ["auto", "ridge", "nn"])
@pytest.mark.parametrize("training", [states(), curve(2), {"slow": curve(2), "fast": curve(3)}])
def test_a_model_and_its_calibrated_copy_come_back_whole(decoder, training, tmp_path):
    model = nl.SentinelModel(2, decoder=decoder, epochs=3).fit(training)
    readings = 5 * curve(2.5) + 1
    for original in model, model.calibrate(readings):
        assert_same(original, reopened(original, tmp_path))
    monitor = model.calibrate(readings)
    assert_same(monitor.predict(readings), reopened(monitor, tmp_path).predict(readings))
    assert_same(model.transfer(readings), reopened(model, tmp_path).transfer(readings))


def test_gaps_constraints_and_intervals_survive(tmp_path):
    table = states().mask(np.random.default_rng(1).random((30, 6)) < 0.1)
    costs = pd.Series(1.0, table.columns)
    model = nl.SentinelModel(2, required=["a"], forbidden={"b"}, costs=costs, budget=3).fit(table)
    copy = reopened(model, tmp_path)
    assert_same(model.predict_interval(table)[1], copy.predict_interval(table)[1])
    assert copy.fit(table).sentinels_ == model.sentinels_


@pytest.mark.parametrize(
    "settings", [{}, {"method": "l1", "required": [("b", "a")], "forbidden": {("a", "c")}}]
)
def test_an_inferred_network_comes_back_whole(settings, tmp_path):
    network = nl.NetworkInference(**settings).fit(*experiments(list("abcd")))
    copy = reopened(network, tmp_path)
    assert_same(network, copy)
    assert_same(network.edges(), copy.edges())


def test_units_of_several_variables_keep_their_levels(tmp_path):
    responses, drives = experiments(list("abcd"))
    responses.columns = pd.MultiIndex.from_product([["p", "q"], ["x", "y"]], names=["node", "variable"])
    network = nl.NetworkInference("l1").fit(responses, drives[["a", "c"]].set_axis(["p", "q"], axis=1))
    assert_same(network, reopened(network, tmp_path))


@pytest.mark.parametrize(
    "labels",
    [
        ["001", "NA", "é #<b>", "=A1"],
        [7, "7", 2.5, 2**70],
        pd.RangeIndex(4),
        np.arange(4, dtype=np.int32),
        pd.Index([(0, 0), (0, 1), "hub", (1, (2, "x"))], tupleize_cols=False),
        pd.MultiIndex.from_product([[0, 1], ["x", "y"]], names=["row", None]),
        pd.date_range("2024-01-01", periods=4, tz="Europe/Paris"),
        pd.CategoricalIndex(list("abcd"), name="site"),
        [datetime.date(2024, 1, 2), Decimal("1.10"), uuid.UUID(int=5), frozenset({1, 2})],
        [b"a", np.str_("b"), datetime.time(1, 2), pd.Timedelta("3h")],
    ],
)
def test_labels_keep_their_values(labels, tmp_path):
    table = states(labels)
    model = nl.SentinelModel(2, selector="qr", decoder="ridge").fit(table)
    copy = reopened(model, tmp_path)
    assert copy.nodes_.tolist() == table.columns.tolist() and copy.nodes_.names == table.columns.names
    assert copy.sentinels_ == model.sentinels_
    np.testing.assert_array_equal(copy.predict(table), model.predict(table))


def test_what_cannot_be_saved_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(ValueError, match="not fitted"):
        nl.save(nl.SentinelModel(), tmp_path / "model")
    with pytest.raises(TypeError, match="not a DataFrame"):
        nl.save(states(), tmp_path / "model")
    odd = nl.SentinelModel(1, selector="qr", decoder="ridge").fit(states([object(), object()]))
    with pytest.raises(TypeError, match="Label the nodes with text"):
        nl.save(odd, tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_an_existing_file_survives_both_a_second_save_and_a_failed_one(ridge, tmp_path, monkeypatch):
    path = tmp_path / "model"
    path.write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        nl.save(ridge, path)

    def full_disk(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(OSError, match="No space"):
        nl.save(ridge, path, overwrite=True)
    assert path.read_text() == "mine" and list(tmp_path.iterdir()) == [path]


@given(st.floats(0, 0.999), st.booleans())
def test_damage_is_reported_or_harmless(ridge, tmp_path_factory, place, cut):
    path = tmp_path_factory.mktemp("damage") / "model"
    nl.save(ridge, path)
    content = bytearray(path.read_bytes())
    content[position := int(place * len(content))] ^= 0x10
    path.write_bytes(content[:position] if cut else content)
    try:
        copy = nl.load(path)
    except ValueError as error:
        assert "damaged" in str(error)
    else:
        assert_same(ridge, copy)


def rewritten(model, path, members):
    nl.save(model, path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | members
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_newer_format_asks_for_an_upgrade(ridge, tmp_path):
    with pytest.raises(ValueError, match="format 99.*Upgrade"):
        nl.load(rewritten(ridge, tmp_path / "model", {storage.DOCUMENT: json.dumps({"format": 99})}))


def test_a_pickle_is_never_run(ridge, tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (tmp_path / "pickled").write_bytes(pickle.dumps(Marker()))
    np.save(array := io.BytesIO(), np.array([Marker()]))
    for path in tmp_path / "pickled", rewritten(ridge, tmp_path / "model", {"0.npy": array.getvalue()}):
        with pytest.raises(ValueError, match="no model saved by netlib"):
            nl.load(path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["measurements", "pool", "ridge", "nn", "network"])
def test_files_of_format_1_give_what_they_gave_when_saved(name):
    """Users hold such files. Never write these again: a change that fails here needs a migration."""
    path = Path(__file__).parent / "data" / "format_1" / name
    model = nl.load(path.with_suffix(".netlib"))
    result = model.edges() if name == "network" else model.predict(curve(2.5).iloc[[3, 12]])
    pd.testing.assert_frame_equal(
        result, pd.read_csv(path.with_suffix(".csv"), index_col=0), check_dtype=False
    )
