"""Write tables that a spreadsheet opens safely and `read_table` reads back."""

from pathlib import Path
from typing import Any

import pandas as pd

from netlib.cache import replacing
from netlib.readers.cells import UNSAFE_START
from netlib.readers.tables import INDEX_MARK, ROW_NAME


def write_table(
    frame: pd.DataFrame | pd.Series, path: str | Path, index: bool = True, overwrite: bool = False
) -> None:
    """Write a CSV file in one step. Text such as `=A1` gets a leading apostrophe, which the readers remove."""
    path = Path(path)
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists. Choose another name, or pass overwrite=True.")
    table = pd.DataFrame(frame).rename(index=_inert, columns=_inert)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            table.isetitem(position, table.iloc[:, position].astype(object).map(_inert))
    names = []
    for level, name in enumerate(table.index.names):
        like_a_node = table.index.get_level_values(level).dtype.kind in "iuf" and not ROW_NAME.fullmatch(
            str(name)
        )
        names.append(_inert(f"{name}{INDEX_MARK}" if name is not None and like_a_node else name))
    table = table.rename_axis(index=names, columns=[_inert(name) for name in table.columns.names])
    with replacing(path) as draft:
        table.to_csv(
            draft, index=index, encoding="utf-8-sig"
        )  # Excel needs the byte-order mark to show accents


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and UNSAFE_START.match(value) else value
