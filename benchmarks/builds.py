"""The wall time of `make book` and `make run` on all cores, in a copy of the checkout with empty caches."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bookkit.paths import ROOT

COMMANDS = {
    "make book, from a cold cache": ["book"],
    "make book, with nothing changed": ["book"],
    "make run NB=source_target_example": ["run", "NB=source_target_example"],
    "make run NB=own_measurements": ["run", "NB=own_measurements"],
    "make run NB=own_network": ["run", "NB=own_network"],
    "make run NB=own_experiments": ["run", "NB=own_experiments"],
}
LEFT_BEHIND = shutil.ignore_patterns(".*", "_build", "runs", "__pycache__")


def measure() -> list[dict]:
    environment, rows = {name: os.environ[name] for name in ("PATH", "HOME")}, []
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(ROOT, Path(scratch, "checkout"), ignore=LEFT_BEHIND)
        for step, arguments in COMMANDS.items():
            began = time.perf_counter()
            subprocess.run(
                ["make", *arguments, f"PYTHON={sys.executable}"], cwd=copy, env=environment, check=True
            )
            rows.append({"step": step, "seconds": time.perf_counter() - began})
    return rows
