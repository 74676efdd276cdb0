"""A file's content as text, within the size limits."""

import bz2
import gzip
import io
import zipfile
from pathlib import Path
from typing import Any

import pandas as pd

from netlib.errors import listed, unknown

MAX_TEXT_BYTES = 1_000_000_000
MAX_WORKBOOK_BYTES = 50_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def read_text(path: Path, sheet: str | None = None, encoding: str = "utf-8-sig") -> str:
    """The text of a plain or compressed file. A workbook's sheet comes as CSV."""
    suffix = path.suffix.lower()
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. Check the path; this folder is {Path.cwd()}."
        )
    limit = MAX_WORKBOOK_BYTES if suffix in WORKBOOKS else MAX_TEXT_BYTES
    too_large = ValueError(f"The file holds more than the limit of {limit / 1e6:,.0f} MB. Split or thin it.")
    if path.stat().st_size > limit:
        raise too_large
    if suffix in WORKBOOKS:
        return _sheet_as_csv(path, sheet)
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(suffix, open)
    try:
        with opener(path, "rb") as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise too_large
        return io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(
            f"The file is not {encoding.removesuffix('-sig')} text. Save it as CSV UTF-8, or pass its encoding, "
            "such as encoding='cp1252' or encoding='utf-16'."
        ) from None
    except (EOFError, gzip.BadGzipFile) as error:
        raise ValueError(f"The compressed file is damaged ({error}). Get a fresh copy.") from None


def _sheet_as_csv(path: Path, name: str | None) -> str:
    try:
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False)
    except (ImportError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise ValueError(f"The workbook does not open ({error}). Save it as .xlsx or CSV.") from None
    if name is None:
        tables = [name for name, cells in sheets.items() if min(cells.shape) > 1] or list(sheets)[:1]
        if len(tables) > 1:
            raise ValueError(f"The sheets {listed(tables)} each hold a table. Pass sheet= with one name.")
        name = tables[0]
    if name not in sheets:
        raise unknown("sheet", name, sheets)
    cells = sheets[name]
    return "sep=,\n" + cells.loc[:, (cells != "").any()].to_csv(
        header=False, index=False, lineterminator="\n"
    )
