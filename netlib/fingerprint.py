"""Digests of data and of the code that computes on it, equal across processes and machines."""

import ast
import hashlib
import io
import pickle
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

ROOT = Path(__file__).parent.parent


def fingerprint(*objects: Any) -> str:
    """A digest of the objects' values. Functions and classes count by their source."""
    stream = io.BytesIO()
    pickler = _ValuePickler(stream, protocol=4)
    pickler.fast = True  # no memo: equal values give equal bytes, however they share objects
    pickler.dump(objects)
    return hashlib.sha256(stream.getbuffer()).hexdigest()


def used_globals(function: FunctionType) -> dict[str, Any]:
    """The global names that a function reads, with their values."""
    codes = [function.__code__]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
    names = [name for code in codes for name in code.co_names]
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


class _ValuePickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.dtype.hasobject:
                return value.tolist()
            content = hashlib.sha256(value.tobytes(order="F")).digest()  # pandas keeps columns together
            return value.shape, value.dtype.str, content
        if isinstance(value, pd.DataFrame):
            return value.to_numpy(), value.index, value.columns
        if isinstance(value, pd.Index):
            return value.tolist(), list(value.names)
        if isinstance(value, nx.Graph):
            return value.is_directed(), list(value), list(value.edges(data=True))
        if isinstance(value, set | frozenset):
            return sorted(map(fingerprint, value))
        if isinstance(value, ModuleType):
            return [value.__name__]
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if isinstance(value, FunctionType | type):
            return _definition(value)
        if callable(value) and hasattr(value, "py_func"):  # compiled by numba
            return [value.py_func]
        return None


def _definition(value: FunctionType | type) -> Any:
    closure = [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
    if (value.__module__ or "").startswith("netlib."):
        return value.__qualname__, _source_digest(value.__module__), closure
    if isinstance(value, type) or "site-packages" in value.__code__.co_filename:
        return value.__module__, value.__qualname__
    others = {name: used for name, used in used_globals(value).items() if used is not value}
    return value.__code__, value.__defaults__, closure, others


@cache
def _source_digest(module: str) -> str:
    """A digest of a netlib module and of all that it imports from netlib."""
    modules = [module]
    for name in modules:
        modules.extend(sorted(_parse(name)[1] - set(modules)))
    return hashlib.sha256("".join(_parse(name)[0] for name in modules).encode()).hexdigest()


@cache
def _parse(module: str) -> tuple[str, set[str]]:
    """A module's code without comments or docstrings, and the netlib modules that it imports."""
    tree = ast.parse(_path(module).read_bytes())
    imported: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported.update([str(node.module)], (f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.dump(tree), {name for name in imported if name.startswith("netlib.") and _path(name).exists()}


def _path(module: str) -> Path:
    return ROOT / (module.replace(".", "/") + ".py")
