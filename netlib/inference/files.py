"""Read perturbation experiments from wide or long tables, into the arguments of `fit_samples`."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from netlib.errors import listed, unknown
from netlib.readers.names import labels_rows
from netlib.readers.tables import read_records, read_table

ROLES = ("experiment", "target", "node", "variable", "sample", "value")
CONTROLS = ("", "none", "control", "ctrl", "baseline", "wildtype", "wild type", "wt")
BASELINES = ("controls", "zero", "median")


@dataclass(frozen=True)
class Perturbations:
    samples: pd.DataFrame  # the index names the experiment
    drives: pd.DataFrame | None
    targets: pd.Series | None  # by experiment; None marks a control


def read_experiments(
    samples: str | Path,
    drives: str | Path | None = None,
    targets: str | Path | None = None,
    *,
    baseline: str = "controls",
    columns: Mapping[str, str] | None = None,
    transpose: bool = False,
    **options: Any,
) -> Perturbations:
    """Read the samples, with a file of `drives` or of `targets`.

    A wide table has a column `experiment` and one for each node. A long one has the columns `experiment`,
    `node` and `value`, and may add `sample` and `variable`. `columns` maps these roles to other names.
    Without a second file, the targets are in a column `target`, or else they name the experiments;
    `targets="in_order"` says that row i perturbs node i. `transpose` reads samples with one row per node.

    The `baseline` is the mean of the "controls", "zero" for values that are shifts already, or each node's
    "median". The other options are those of `read_records`, and apply to the samples' file.
    """
    if baseline not in BASELINES:
        raise unknown("baseline", baseline, BASELINES)
    if drives and targets:
        raise ValueError("Give either drives, or targets when the perturbations' strengths are unknown.")
    for role in set(columns or ()) - set(ROLES):
        raise unknown("role of a column", role, ROLES)
    names = {role: role for role in ROLES} | dict(columns or {})
    if transpose:
        records = read_table(samples, transpose=True, **options).rename_axis("experiment").reset_index()
    else:
        records = _records(samples, names, **options)
    table = _filled(_wide(records))
    experiments, nodes = table.index.unique(), table.columns.unique(0)
    if drives:
        listing = _records(drives, names, value="drive")
        pushes = _wide(listing)
        if "node" in listing:  # a long table lists only the drives that are not zero
            pushes = pushes.reindex(experiments.union(pushes.index, sort=False))
            pushes = pushes.reindex(columns=nodes.union(pushes.columns, sort=False)).fillna(0)
        return _with_baseline(Perturbations(table, pushes, None), baseline)
    if targets == "in_order":
        if len(experiments) != len(nodes):
            raise ValueError(f"'in_order' needs one experiment for each of the {len(nodes)} nodes.")
        named = pd.Series(nodes, experiments)
    else:
        named = _targets(_records(targets, names) if targets else records, nodes, own_file=bool(targets))
    return _with_baseline(Perturbations(table, None, named), baseline)


def _records(
    path: str | Path, names: Mapping[str, str], value: str = "value", **options: Any
) -> pd.DataFrame:
    """The file's columns, with those that have a role under the role's name. `experiment` is among them."""
    roles = {name.lower(): role for role, name in names.items()} | {value: "value"}
    labels = [name for name, role in roles.items() if role != "value"]
    records = read_records(path, labels, **options)
    first = records.columns[0]
    records = records.rename(columns=lambda name: roles.get(str(name).lower(), name))
    if "experiment" in records:
        return records
    if "target" in records:
        return records.assign(experiment=records["target"])
    if "node" in records:
        raise ValueError(f"{Path(path).name} needs a column that names each row's experiment or target.")
    if records.dtypes.iloc[0].kind != "f" or labels_rows(first):
        records = read_records(path, [*labels, first], **options)
        return records.rename(columns={first: "experiment"})
    return records.assign(experiment=records.index + 1)


def _wide(records: pd.DataFrame) -> pd.DataFrame:
    """One row for each sample, indexed by its experiment."""
    if "node" not in records:
        table = records.set_index("experiment").drop(columns=["target", "sample"], errors="ignore")
        remarks = [n for n, dtype in table.dtypes.items() if dtype.kind != "f" or labels_rows(n)]
        if table.shape[1] - len(remarks) < 2:
            raise ValueError(
                f"Found the columns {listed(table.columns, 8)}. A wide table needs a column of numbers for "
                "each node. In a long table, name the columns `node` and `value`, or pass `columns`."
            )
        if remarks:
            warnings.warn(f"Left out the columns {listed(remarks)}, which are not nodes.", stacklevel=3)
        return table.drop(columns=remarks)
    if "value" not in records:
        raise ValueError(f"A long table needs a column `value`: found {listed(records.columns, 8)}.")
    across = [role for role in ("node", "variable") if role in records]
    if "sample" not in records:
        records = records.assign(sample=records.groupby(["experiment", *across]).cumcount())
    values = records.set_index(["experiment", "sample", *across])["value"]
    if values.index.has_duplicates:
        twice = listed(values.index[values.index.duplicated()], 2)
        raise ValueError(f"Two rows have the same experiment, sample and node: {twice}. Number the samples.")
    return values.unstack(across).droplevel("sample")


def _filled(table: pd.DataFrame) -> pd.DataFrame:
    """A gap gets its experiment's mean at that node, which leaves the mean as it is."""
    filled = table.fillna(table.groupby(level=0).transform("mean")) if table.isna().any(axis=None) else table
    if gaps := int(table.isna().to_numpy().sum() - filled.isna().to_numpy().sum()):
        warnings.warn(f"{gaps:,} values are missing. The means use the samples that remain.", stacklevel=3)
    return filled


def _targets(records: pd.DataFrame, nodes: pd.Index, own_file: bool) -> pd.Series:
    if own_file and "target" not in records:
        raise ValueError(f"The targets need the columns `experiment` and `target`, not {listed(records)}.")
    named = records.set_index("experiment", drop=False)["target" if "target" in records else "experiment"]
    by_text = dict.fromkeys(CONTROLS) | {str(node): node for node in nodes}
    texts = [
        text.lower() if text.lower() in CONTROLS and text not in by_text else text for text in map(str, named)
    ]
    numbered = "target" not in records and named.dtype.kind in "iuf"  # row numbers would pass for nodes
    strays = [name for name, text in zip(named, texts, strict=True) if text not in by_text]
    if strays or numbered:
        raise ValueError(
            f"Cannot tell which node the experiments {listed(dict.fromkeys(strays or named))} perturb. The "
            f"nodes are {listed(nodes)}. Give a file of drives, or a column `target` with a node's name or "
            "'control' in each row. If the nodes are in the rows, pass transpose=True."
        )
    targets = pd.Series([by_text[text] for text in texts], named.index, dtype=object)
    targets = targets[~targets.reset_index(name="target").duplicated().to_numpy()]
    if targets.index.has_duplicates:
        twice = listed(targets.index[targets.index.duplicated()].unique())
        raise ValueError(f"The experiments {twice} have several targets. Give one each, or a file of drives.")
    return targets


def _with_baseline(data: Perturbations, baseline: str) -> Perturbations:
    """Add a control that stands for the baseline, where the file has none."""
    table, drives, targets = data.samples, data.drives, data.targets
    controls = pd.isna(targets) if drives is None else (drives == 0).all(axis=1)
    if controls.any() != (baseline == "controls"):
        raise ValueError(
            "The file has controls, which are its baseline. Leave `baseline` out."
            if controls.any()
            else "The baseline is missing: add an experiment whose drives are all zero or whose target is "
            "'control'. If the values are changes already, pass baseline='zero'; or pass baseline='median'."
        )
    if controls.any():
        return data
    name = "(baseline)"
    level = table.median() * (baseline == "median")
    return Perturbations(
        pd.concat([table, level.to_frame(name).T]),
        None if drives is None else drives.reindex([*drives.index, name], fill_value=0.0),
        None if targets is None else pd.concat([targets, pd.Series({name: None}, dtype=object)]),
    )
