"""Write tables that a spreadsheet opens safely and `read_table` reads back."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from netlib.cache import replacing
from netlib.readers.cells import UNSAFE_START
from netlib.readers.names import INDEX_MARK, labels_rows


@contextmanager
def creating(path: str | Path, overwrite: bool) -> Iterator[Path]:
    """Yield a draft that becomes `path` once it is whole. An existing file is replaced only if asked."""
    path = Path(path).expanduser()

    def check() -> None:
        if path.is_dir():
            raise IsADirectoryError(f"{path} is a folder. Give the name of a file.")
        if path.exists() and not overwrite:
            raise FileExistsError(f"{path} exists. Choose another name, or pass overwrite=True.")

    check()
    with replacing(path) as draft:
        yield draft
        check()  # another writer may have got there first


def write_table(
    frame: pd.DataFrame | pd.Series, path: str | Path, index: bool = True, overwrite: bool = False
) -> None:
    """Write a CSV file in one step. Text such as `=A1` gets a leading apostrophe, which the readers drop."""
    table = pd.DataFrame(frame).rename(index=_inert, columns=_inert)
    for position, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            table.isetitem(position, table.iloc[:, position].astype(object).map(_inert))
    names = []
    for level, name in enumerate(table.index.names):
        like_a_node = table.index.get_level_values(level).dtype.kind in "iuf" and not labels_rows(name)
        names.append(_inert(f"{name}{INDEX_MARK}" if name is not None and like_a_node else name))
    table = table.rename_axis(index=names, columns=[_inert(name) for name in table.columns.names])
    with creating(path, overwrite) as draft:  # Excel needs the byte-order mark to show accents
        table.to_csv(draft, index=index, encoding="utf-8-sig")


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and UNSAFE_START.match(value) else value
