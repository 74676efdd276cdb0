"""Match responses, drives and targets by name, and refuse what does not match."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netlib.errors import listed

MAX_COLUMNS = 5_000
MAX_RESPONSES = 4_000_000


@dataclass(frozen=True)
class Design:
    """M experiments on N nodes that have P variables between them."""

    responses: pd.DataFrame  # (M, P) shifts of the means
    nodes: pd.Index
    owners: np.ndarray  # (P,) the position of each column's node
    drives: np.ndarray  # (M, N); where only the targets are known, 1 marks them

    @property
    def slots(self) -> np.ndarray:
        """The positions of each node's columns, by the variables' names, padded with -1."""
        by_name = np.argsort([str(column) for column in self.responses.columns], kind="stable")
        places = pd.Series(self.owners[by_name]).groupby(self.owners[by_name]).cumcount().to_numpy()
        slots = np.full((len(self.nodes), places.max() + 1), -1)
        slots[self.owners[by_name], places] = by_name
        return slots

    def leading_columns(self) -> np.ndarray:
        """For each node, the column of the variable that responds most distinctly to a node's own drive."""
        squares, slots = self.responses.to_numpy() ** 2, self.slots
        own = np.sum(squares * (self.drives != 0)[:, self.owners], axis=0)
        shares = own / squares.sum(axis=0).clip(min=np.finfo(float).tiny)
        columns = slots[:, np.sum(shares[slots] * (slots >= 0), axis=0).argmax()]
        return np.where(columns >= 0, columns, slots[:, 0])


def from_means(responses: Any, drives: Any, targets: Any) -> Design:
    table = numbers(responses, "responses")
    return _align(table, drives, targets, named=(isinstance(responses, pd.DataFrame),) * 2)


def from_samples(samples: Any, drives: Any, targets: Any) -> tuple[Design, pd.DataFrame]:
    """The shifts of the means from the baseline, and each sample's deviation from its experiment's mean."""
    named = isinstance(samples, pd.DataFrame)
    if not named:
        if isinstance(samples, np.ndarray) and samples.ndim < 3:
            raise ValueError("The samples need an index that names each row's experiment, or one table each.")
        parts = samples if isinstance(samples, Mapping) else dict(enumerate(samples))
        named = all(isinstance(part, pd.DataFrame) for part in parts.values())
        samples = pd.concat({name: _frame(part, "samples") for name, part in parts.items()}).droplevel(1)
    groups = (table := numbers(samples, "samples")).groupby(level=0, dropna=False)
    means = groups.mean()
    design = _align(means, drives, targets, named=(True, named))
    baseline = ~design.drives.any(axis=1)
    if not baseline.any():
        raise ValueError(
            "The baseline is missing: add the samples of an experiment whose drives are all zero, "
            "or whose target is None."
        )
    means = design.responses
    shifts = means - np.average(means[baseline], axis=0, weights=groups.size()[baseline])
    deviations = (table - groups.transform("mean")).set_axis(means.columns, axis=1)
    return Design(shifts[~baseline], design.nodes, design.owners, design.drives[~baseline]), deviations


def numbers(data: Any, what: str) -> pd.DataFrame:
    """A table of finite floats whose columns have distinct names."""
    table = _frame(data, what)
    if table.empty:
        raise ValueError(f"The {what} are empty: give a row for each experiment and a column for each node.")
    if table.shape[1] > MAX_COLUMNS:
        raise ValueError(
            f"The {what} have {table.shape[1]:,} columns and the limit is {MAX_COLUMNS:,}. "
            "Keep the nodes of interest, and check that experiments are in rows."
        )
    if table.columns.has_duplicates:
        raise ValueError(f"The {what} repeat the columns {listed(_repeated(table.columns))}. Rename them.")
    try:
        table = table.astype(float)
    except (TypeError, ValueError):
        text = listed(table.select_dtypes(exclude="number").columns)
        raise ValueError(f"The {what} hold text in the columns {text}. Put labels in the index.") from None
    if (gaps := ~np.isfinite(table.to_numpy())).any():
        raise ValueError(
            f"The {what} hold NaN or inf in experiments {listed(table.index[gaps.any(axis=1)].unique())}, "
            f"at nodes {listed(table.columns[gaps.any(axis=0)])}. Fill those cells or drop their rows."
        )
    return table


def match(labels: pd.Index, wanted: pd.Index, kind: str, what: str, other: pd.Index) -> np.ndarray:
    """Where each wanted label is among `labels`. `other` is the same table's other axis."""
    if labels.equals(wanted):
        return np.arange(len(wanted))
    if len(repeated := _repeated(labels).append(_repeated(wanted))):
        raise ValueError(f"The {kind} {listed(repeated)} occur twice, so they cannot be matched by name.")
    missing, extra = wanted.difference(labels, sort=False), labels.difference(wanted, sort=False)
    if len(missing) or len(extra):
        lacks = f" Not in the {what}: {listed(missing)}." if len(missing) else ""
        adds = f" Only in the {what}: {listed(extra)}." if len(extra) else ""
        advice = _cause(missing, extra, other) or "Give both the same names; an undriven node has zeros."
        raise ValueError(f"The {kind} of the responses and the {what} differ.{lacks}{adds} {advice}")
    return labels.get_indexer(wanted)


def _align(table: pd.DataFrame, drives: Any, targets: Any, named: tuple[bool, ...]) -> Design:
    """`named` says whether the table's rows, and its columns, have names to be matched."""
    if (drives is None) == (targets is None):
        raise ValueError("Give either `drives`, or `targets` when the perturbations' strengths are unknown.")
    if table.size > MAX_RESPONSES:
        raise ValueError(
            f"{table.size:,} responses pass the limit of {MAX_RESPONSES:,}. Average the repeats."
        )
    if targets is not None:
        targets = _per_experiment(targets, table, named[0])
        owners, nodes = _nodes(table.columns, targets)
        strays = pd.Index(targets[targets.notna() & ~targets.isin(nodes)].unique())
        if len(strays):
            advice = _cause(strays, nodes, table.index) or f"Its nodes are {listed(nodes)}."
            raise ValueError(f"The targets {listed(strays)} are not in the table's columns. {advice}")
        pushes = np.equal.outer(nodes.get_indexer(targets), np.arange(len(nodes))).astype(float)
    else:
        given = numbers(drives, "drives")
        owners, nodes = _nodes(table.columns, given.columns)
        by_name = [isinstance(drives, pd.DataFrame) and has_names for has_names in named]
        if by_name[1]:
            given = given.iloc[:, match(given.columns, nodes, "nodes", "drives", given.index)]
        if by_name[0]:
            given = given.iloc[match(given.index, table.index, "experiments", "drives", given.columns)]
        if given.shape != (expected := (len(table), len(nodes))):
            turned = " One of them seems transposed." if given.shape[::-1] == expected else ""
            raise ValueError(
                f"The responses have {len(table)} experiments and {len(nodes)} nodes, but the drives have "
                f"{len(given)} and {given.shape[1]}.{turned} Put experiments in rows and nodes in columns."
            )
        if not named[1] and table.columns.nlevels == 1:
            table, nodes = table.set_axis(given.columns, axis=1), given.columns
        pushes = given.to_numpy()
    if len(nodes) < 2:
        raise ValueError("A network needs at least two nodes. Put experiments in rows and nodes in columns.")
    if not pushes.any():
        raise ValueError("No node is driven in any experiment, so nothing can be inferred.")
    return Design(table, nodes, owners, pushes)


def _frame(data: Any, what: str) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    values = np.asarray(data)
    if values.ndim == 3:
        columns = pd.MultiIndex.from_product(map(range, values.shape[1:]), names=["node", "variable"])
        return pd.DataFrame(values.reshape(len(values), -1), columns=columns)
    if values.ndim != 2:
        raise ValueError(f"The {what} must be a table of experiments by nodes, not of shape {values.shape}.")
    return pd.DataFrame(values)


def _nodes(columns: pd.Index, driven: Any) -> tuple[np.ndarray, pd.Index]:
    """Each column's node, and the nodes. Of two levels, the one that names more driven nodes holds them."""
    if columns.nlevels > 2:
        raise ValueError(f"The columns have {columns.nlevels} levels: give nodes, or (node, variable).")
    levels = [columns.get_level_values(level) for level in range(columns.nlevels)]
    return max(levels, key=lambda level: level.unique().isin(driven).sum()).factorize()


def _per_experiment(targets: Any, table: pd.DataFrame, named: bool) -> pd.Series:
    keyed = isinstance(targets, Mapping | pd.Series)
    targets = pd.Series(targets, dtype=object)
    # A Series that was made without an index names no experiments.
    if named and keyed and not (targets.index.equals(pd.RangeIndex(len(table))) and 0 not in table.index):
        targets = targets.iloc[match(targets.index, table.index, "experiments", "targets", pd.Index(targets))]
    if len(targets) != len(table):
        turned = " The responses seem transposed." if len(targets) == table.shape[1] else ""
        raise ValueError(
            f"There are {len(targets)} targets for {len(table)} experiments.{turned} "
            "Name one perturbed node for each row, or None for a control."
        )
    return targets


def _cause(missing: pd.Index, extra: pd.Index, other: pd.Index) -> str:
    """The likely reason why the names `missing` were not found, if there is one."""
    if len(missing) and missing.isin(other).all():
        return "One table seems transposed: put experiments in rows and nodes in columns."
    if {str(name).strip().lower() for name in missing} & {str(name).strip().lower() for name in extra}:
        return "They differ only in case or spaces, or are numbers in one table and text in the other."
    return ""


def _repeated(labels: pd.Index) -> pd.Index:
    return labels[labels.duplicated()].unique()
