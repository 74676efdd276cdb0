"""A file's content as text, within the size limits."""

import bz2
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from netlib.errors import listed, unknown

MAX_TEXT_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 200_000_000  # unpacked
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
FOREIGN = (".json", ".gexf", ".dot", ".gv", ".parquet", ".h5", ".npy", ".npz", ".mat", ".pkl", ".rds", ".zip")


@contextmanager
def naming(path: str | Path) -> Iterator[Path]:
    """Start the message of each refusal with the file's name."""
    try:
        yield Path(path).expanduser()
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from None


def read_text(path: Path, sheet: str | None = None, encoding: str = "utf-8-sig") -> str:
    """The text of a plain or compressed file. A workbook's sheet comes as CSV."""
    suffix = path.suffix.lower()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}. Check the path, from {Path.cwd()}.")
    if suffix in FOREIGN:
        raise ValueError(f"{suffix} files are not read. Give a CSV, or pass the DataFrame or graph itself.")
    _check_size(path.stat().st_size, MAX_TEXT_BYTES)
    if suffix in WORKBOOKS:
        return _sheet_as_csv(path, sheet)
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(suffix, open)
    with opener(path, "rb") as file:
        try:
            _check_size(len(content := file.read(MAX_TEXT_BYTES + 1)), MAX_TEXT_BYTES)
            return io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            raise ValueError(
                f"The file is not {encoding.removesuffix('-sig')} text. Save it as CSV UTF-8, or pass its "
                "encoding, such as encoding='cp1252' or encoding='utf-16'."
            ) from None
        except (EOFError, OSError, zlib.error) as error:
            raise ValueError(f"The file is damaged ({error}). Get a fresh copy.") from None


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"The file holds more than the limit of {limit / 1e6:,.0f} MB. Split or thin it.")


def _sheet_as_csv(path: Path, name: str | None) -> str:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                _check_size(sum(part.file_size for part in archive.infolist()), MAX_WORKBOOK_BYTES)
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
    cells = sheets[name].loc[:, (sheets[name] != "").any()]
    return "sep=,\n" + cells.to_csv(header=False, index=False, lineterminator="\n")
