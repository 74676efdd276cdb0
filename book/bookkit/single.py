"""`make run`: one notebook, with the user's parameters, to a page and files in a folder of its own."""

import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from bookkit.execute import execute
from bookkit.parameters import parse
from bookkit.render import render, stage


def run_notebook(stem: str, arguments: str, folder: str) -> Path:
    parameters = parse(stem, arguments)
    output = Path(folder or f"runs/{stem}-{datetime.now():%Y%m%d-%H%M%S}").expanduser()
    _require_vacant(output)
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "_build", "html")
        execute(stem, source, "run", parameters)
        _require_vacant(output)
        shutil.copytree(source / "results" / stem, output, dirs_exist_ok=True)
        shutil.copy(source / f"{stem}.ipynb", output)
        shutil.copy(source / f"{stem}.ipynb", source / "index.ipynb")
        references = "# References\n\n```{bibliography}\n```\n"
        toc = "format: jb-book\nroot: index\nchapters:\n- file: references\n"
        stage(source, {"_toc.yml": toc, "references.md": references})
        render(
            source, Path(scratch), source / "_toc.yml", strict=False
        )  # links to other chapters lead nowhere
        shutil.copytree(built, output, dirs_exist_ok=True)
    return output / "index.html"


def _require_vacant(output: Path) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise ValueError(
            f"{output} is in use, and a run overwrites nothing. Give a new or empty folder as OUT."
        )
