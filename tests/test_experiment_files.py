"""Every layout of the same experiments gives the same network."""

from pathlib import Path

import pandas as pd
import pytest

import netlib as nl
from netlib.inference.files import read_experiments
from netlib.inference.scoring import score

EXAMPLES = Path(__file__).parents[1] / "notebooks" / "examples"
LONG, TARGETS, WIDE, DRIVES = (
    pd.read_csv(EXAMPLES / f"experiments_{name}.csv") for name in ("long", "targets", "wide", "drives")
)
LABELLED = LONG.merge(TARGETS)
MEANS = LABELLED.pivot_table("value", "target", "node")
SHIFTS = MEANS.drop("control") - MEANS.loc["control"]


@pytest.fixture
def file(tmp_path):
    def write(table, index=False):
        path = tmp_path / f"table {len(list(tmp_path.iterdir()))}.csv"
        table.to_csv(path, index=index)
        return path

    return write


def infer(*paths, method="l1", **options):
    data = read_experiments(*paths, **options)
    return nl.NetworkInference(method).fit_samples(data.samples, data.drives, targets=data.targets)


def assert_same(network, expected):
    pd.testing.assert_frame_equal(
        network.jacobian_, expected.jacobian_, check_names=False, check_like=True, atol=1e-8
    )


def test_the_examples_recover_their_reference():
    reference = nl.read_network(EXAMPLES / "experiments_reference.csv", directed=True)
    for paths in (
        ("experiments_wide.csv", "experiments_drives.csv", None),
        ("experiments_long.csv", None, "experiments_targets.csv"),
    ):
        network = infer(*(name and EXAMPLES / name for name in paths), method="auto")
        assert score(network.scores_, reference).auc > 0.95


def test_layouts_with_targets(file):
    expected = nl.NetworkInference("l1").fit(SHIFTS, targets=SHIFTS.index)
    renamed = LABELLED.rename(columns={"node": "Gene", "value": "level"})
    for network in (
        infer(EXAMPLES / "experiments_long.csv", None, EXAMPLES / "experiments_targets.csv"),
        infer(file(LABELLED.drop(columns=["experiment", "sample"]).sample(frac=1, random_state=0))),
        infer(file(renamed), columns={"node": "gene", "value": "level"}),
        infer(file(MEANS.rename(index={"control": ""}), index=True)),
        infer(file(MEANS.rename(index={"control": "WT"}).rename_axis(index=None), index=True)),
        infer(file(MEANS.T, index=True), transpose=True),
        infer(file(SHIFTS), None, "in_order", baseline="zero"),
    ):
        assert_same(network, expected)


def test_layouts_with_drives(file):
    means, drives = WIDE.groupby("experiment").mean(), DRIVES.set_index("experiment")
    shifts = means.drop("baseline") - means.loc["baseline"]
    expected = nl.NetworkInference("l1").fit(shifts, drives.drop("baseline"))
    listing = DRIVES.melt("experiment", var_name="node", value_name="drive").query("drive != 0")
    for network in (
        infer(EXAMPLES / "experiments_wide.csv", EXAMPLES / "experiments_drives.csv"),
        infer(file(WIDE.melt("experiment", var_name="node")), file(listing)),
        infer(file(shifts), file(drives.drop("baseline")), baseline="zero"),
    ):
        assert_same(network, expected)


def test_odd_labels_and_numeric_ids_survive(file):
    for labels in ["NA", "#1", "a b", "é", "<b>", "$x$", "=A1", "007"], list(range(1, 9)):
        names = dict(zip(MEANS.columns, labels, strict=True))
        for table in LABELLED.replace(names), MEANS.rename(index=names, columns=names).reset_index():
            assert set(infer(file(table)).scores_.index) == set(labels)


def test_gaps_leave_the_means_of_the_remaining_samples(file):
    thinned = LABELLED.drop(index=[0, 30, 100])
    with pytest.warns(UserWarning, match="3 values are missing"):
        means = read_experiments(file(thinned)).samples.groupby(level=0).mean()
    pd.testing.assert_frame_equal(means, thinned.pivot_table("value", "experiment", "node"), check_like=True)


def test_units_with_several_variables(file):
    two = pd.concat([LABELLED.assign(variable="x"), LABELLED.assign(variable="y", value=LABELLED.value**2)])
    network = infer(file(two))
    assert network.jacobian_.shape == (8, 16) and network.scores_.shape == (8, 8)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (LABELLED.query("target != 'control'"), {}, "baseline is missing.*baseline='zero'"),
        (LABELLED, {"baseline": "zero"}, "has controls"),
        (LABELLED.replace({"target": {"geneA": "genA"}}), {}, "'genA'.*'geneA'"),
        (LABELLED.assign(experiment="one").drop(columns="sample"), {}, "'one' have several targets"),
        (pd.concat([LABELLED, LABELLED[:1]]), {}, "same experiment, sample and node"),
        (LABELLED.rename(columns={"node": "gene"}), {}, "`node` and `value`"),
        (LABELLED, {"columns": {"nod": "gene"}}, "Did you mean 'node'"),
        (WIDE, {}, "Cannot tell which node the experiments 'mix 1'"),
    ],
)
def test_faults_are_named(file, table, options, message):
    with pytest.raises(ValueError, match=message):
        read_experiments(file(table), **options)
