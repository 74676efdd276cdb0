"""A notebook's parameters: what its parameters cell declares, and what a user passes."""

import ast
import re
import shlex
from typing import Any

import jupytext
from papermill.translators import PythonTranslator

from bookkit.paths import NOTEBOOKS
from netlib.errors import unknown


def read_notebook(stem: str) -> Any:
    stems = sorted(path.stem for path in NOTEBOOKS.glob("*.py"))
    if stem not in stems:
        raise unknown("notebook", stem, stems)
    return jupytext.read(NOTEBOOKS / f"{stem}.py", fmt="py:percent")


def declared(stem: str) -> dict[str, tuple[Any, str]]:
    """Each parameter's default and its comment."""
    cell = next(cell for cell in read_notebook(stem).cells if "parameters" in cell.metadata.get("tags", []))
    return {
        found.name: (ast.literal_eval(found.default), found.help) for found in PythonTranslator.inspect(cell)
    }


def parse(stem: str, arguments: str) -> dict[str, Any]:
    """Read `-p name value ...`. A value runs to the next `-p`, so a path may hold spaces."""
    known, given = declared(stem), {}
    before, *settings = re.split(r"(?:^|\s)-p(?=\s|$)", arguments)
    pairs = [setting.strip().split(maxsplit=1) for setting in settings]
    if before.strip() or any(len(pair) < 2 for pair in pairs):
        raise ValueError(f'ARGS takes "-p name value", any number of times; got {arguments!r}.')
    for name, text in pairs:
        if name not in known:
            raise unknown(f"parameter of {stem}", name, known)
        quoted = text[0] in "'\"" or "\\ " in text  # elsewhere a quote is a letter, as in Ann's data.csv
        given[name] = _typed(name, " ".join(shlex.split(text)) if quoted else text, known[name][0])
    return given


def _typed(name: str, text: str, default: Any) -> Any:
    """Text stays text (`007`, `1e3`, `a,b`) unless it is spelled as Python would print the value."""
    if isinstance(default, str):
        return text
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if isinstance(default, bool):
        raise ValueError(f"{name} takes True or False, not {text!r}.")
    numeric = isinstance(default, int | float)
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        value = text
    if numeric and not isinstance(value, int | float):
        raise ValueError(f"{name} takes a number, such as {default}; got {text!r}.")
    return value if numeric or isinstance(value, list) or repr(value) == text else text
