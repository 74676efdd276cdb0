"""Turn a folder of executed notebooks and pages into HTML with jupyter-book."""

import filecmp
import os
import shutil
import subprocess
import sys
from pathlib import Path

from bookkit.paths import ROOT


def stage(source: Path, pages: dict[str, str]) -> None:
    """Put the static files and the given pages in place. Unchanged ones keep their dates, for Sphinx."""
    static, staged = ROOT / "book" / "static", source / "_static"
    # Sphinx copies static files only when it has a page to write.
    restyled = any(filecmp.cmpfiles(static, staged, os.listdir(static))[1:])
    shutil.copytree(static, staged, dirs_exist_ok=True)
    shutil.copy2(ROOT / "book" / "references.bib", source)
    for name, text in pages.items():
        path = source / name
        if restyled or not path.exists() or path.read_text("utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")


def render(source: Path, output: Path, toc: Path, strict: bool) -> None:
    """Build into `output/_build/html`. A strict build fails on any warning."""
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", str(source)]
    command += [f"--config={ROOT / '_config.yml'}", f"--toc={toc}", f"--path-output={output}", "-q"]
    done = subprocess.run(command + ["-W", "--keep-going"] * strict, capture_output=True, text=True)
    if done.returncode:
        # Sphinx warns only of the pages that it reads anew, so the next build must read them all.
        shutil.rmtree(output / "_build" / ".doctrees", ignore_errors=True)
        raise SystemExit(done.stderr.split("Traceback (most recent call last)")[0] or done.stderr)
