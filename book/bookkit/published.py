"""The recorded results of the last `make paper`, and where they came from."""

import os
import platform
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import pandas as pd
import psutil
from filelock import FileLock

from bookkit.paths import PUBLISHED, ROOT
from netlib.cache import replacing

Rows = Callable[[pd.DataFrame], pd.Series]
LIBRARIES = "numpy", "scipy", "numba", "pandas", "scikit-learn", "torch", "cvxpy", "python-sensors"


@dataclass(frozen=True)
class Result:
    """One table, from the recorded full run and from this run. Either may be absent."""

    recorded: pd.DataFrame | None
    live: pd.DataFrame | None


def read(name: str, owns: Rows | None = None) -> pd.DataFrame | None:
    path = PUBLISHED / f"{name}.csv"
    if not path.exists():
        return None
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    table = table[owns(table)].reset_index(drop=True) if owns else table
    return table if len(table) else None


def write(name: str, table: pd.DataFrame, owns: Rows | None = None) -> None:
    """Replace a file, or only the rows of it that `owns` picks."""
    (ROOT / "_build").mkdir(exist_ok=True)
    with FileLock(ROOT / "_build" / "published.lock"), replacing(PUBLISHED / f"{name}.csv") as draft:
        others = read(name, lambda old: ~owns(old)) if owns else None
        pd.concat([others, table]).to_csv(draft, index=False, float_format="%.6g")


def write_provenance(name: str, notebook: str, inputs: str, seconds: float) -> None:
    row = {"file": f"{name}.csv", "notebook": notebook, "inputs": inputs, "wall_seconds": round(seconds, 1)}
    table = pd.DataFrame([row | circumstances()])
    write("provenance", table, lambda old: (old.file == row["file"]) & (old.notebook == notebook))


def circumstances() -> dict[str, str]:
    describe = ["git", "describe", "--always", "--abbrev=10"]
    commit = subprocess.run(describe, cwd=ROOT, capture_output=True, text=True).stdout.strip()
    differs = ["git", "diff", "--quiet", "HEAD", "--", "netlib"]
    edited = subprocess.run(differs, cwd=ROOT, capture_output=True).returncode != 0
    versions = [f"Python {platform.python_version()}", *(f"{name} {version(name)}" for name in LIBRARIES)]
    memory = psutil.virtual_memory().total / 2**30
    return {
        "date": date.today().isoformat(),
        "commit": commit + "+edits" * edited,
        "versions": "; ".join(versions),
        "hardware": f"{os.cpu_count()} cores ({_processor()}), {memory:.0f} GiB, {platform.system()}",
    }


def _processor() -> str:
    from llvmlite.binding import get_host_cpu_name

    return f"{platform.machine()}, {get_host_cpu_name()}"
