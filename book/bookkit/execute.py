"""Execute one notebook with papermill and leave it fit to be a page."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client import AsyncKernelManager

from bookkit.markup import literal
from bookkit.parameters import read_notebook
from bookkit.paths import ROOT
from netlib.cache import replacing

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
BAD_INPUT = "ValueError", "FileNotFoundError", "IsADirectoryError", "PermissionError"  # the message is enough


class LocalKernelManager(AsyncKernelManager):
    """Talks over private socket files: the kernel opens no port, and two kernels cannot race for one."""

    def __init__(self, **settings: Any) -> None:
        self._sockets = tempfile.TemporaryDirectory()
        super().__init__(transport="ipc", ip=f"{self._sockets.name}/kernel", **settings)


def execute(stem: str, source: Path, mode: str, parameters: dict[str, Any]) -> None:
    """Write `source/<stem>.ipynb`, and the run's files under `source/results/<stem>`."""
    output = source / "results" / stem
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    os.environ.update(BOOK_OUTPUT=str(output), BOOK_MODE=mode, JUPYTER_PREFER_ENV_PATH="1")
    notebook = read_notebook(stem)
    notebook.metadata.kernelspec = KERNEL
    try:
        # Progress bars go to the terminal, not to the page.
        notebook = papermill.execute_notebook(
            notebook,
            None,
            parameters,
            cwd=ROOT,
            progress_bar=False,
            stderr_file=sys.stderr,
            kernel_manager_class=LocalKernelManager,
            shutdown_kernel="immediate",  # a graceful one takes seconds, and prints its own interrupt
        )
    except papermill.PapermillExecutionError as error:
        where = "" if mode == "run" and error.ename in BAD_INPUT else "\n".join(["", *error.traceback])
        raise SystemExit(f"{stem} failed. {error.ename}: {error.evalue}{where}") from None
    with replacing(source / f"{stem}.ipynb") as draft:
        nbformat.write(_as_page(notebook, stem, parameters if mode == "run" else {}), draft)


def _as_page(notebook: Any, stem: str, given: dict[str, Any]) -> Any:
    notebook.cells = [cell for cell in notebook.cells if "injected-parameters" not in cell.metadata.tags]
    notebook.metadata = {key: notebook.metadata[key] for key in ("kernelspec", "language_info")}
    for cell in notebook.cells:
        tags = cell.metadata.tags
        cell.metadata = {"tags": tags}
        if "parameters" in tags:
            cell.metadata = {
                "tags": [*tags, "hide-input"],
                "mystnb": {"code_prompt_show": "Show the parameters"},
            }
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    if given:
        settings = literal("; ".join(f"{name} = {value}" for name, value in given.items()))
        notebook.cells.insert(1, nbformat.v4.new_markdown_cell(f"**Your parameters:** {settings}"))
    footer = (
        f"```{{admonition}} Run it yourself\n:class: tip\n`make run NB={stem}` runs this page again; add "
        f'`ARGS="-p name value"` to change a parameter. '
        f"{{download}}`Download the notebook <{stem}.ipynb>`.\n```"
    )
    notebook.cells.append(nbformat.v4.new_markdown_cell(footer))
    return notebook
