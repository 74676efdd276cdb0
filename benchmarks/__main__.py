"""`make bench`: time each heavy step beside its peer on one core, and record the results for the book."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import pandas as pd

from bookkit.published import circumstances
from netlib.errors import unknown

HERE = Path(__file__).parent
NAMES = sorted(path.stem for path in HERE.glob("[a-z]*.py"))
ONE_CORE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NETLIB_JOBS"], "1")


def record(name: str) -> None:
    table = pd.DataFrame(import_module(f"benchmarks.{name}").measure())
    if "peer_seconds" in table:
        table["ratio"] = table.peer_seconds / table.seconds
    print(table.to_string(index=False, float_format="{:.3g}".format), flush=True)
    (HERE / "results").mkdir(exist_ok=True)
    table.assign(**circumstances()).to_csv(HERE / "results" / f"{name}.csv", index=False, float_format="%.4g")


def main(names: list[str]) -> None:
    """Each benchmark gets a process and an empty cache of its own, so that none profits from another."""
    for name in names:
        if name not in NAMES:
            sys.exit(str(unknown("benchmark", name, NAMES)))
    for name in names:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as cache:
            code = f"from benchmarks.__main__ import record; record({name!r})"
            environment = os.environ | ONE_CORE | {"NETLIB_CACHE": cache}
            subprocess.run([sys.executable, "-c", code], env=environment, check=True)


if __name__ == "__main__":
    main(sys.argv[1:] or NAMES)
