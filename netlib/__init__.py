"""Reconstruct the states and the wiring of networked systems from few measurements."""

from importlib import import_module
from typing import Any

# Names load on first use, which keeps `import netlib` quick.
_HOMES = {
    "DYNAMICS": "dynamics.catalogue",
    "Model": "dynamics.model",
    "sweep": "dynamics.sweep",
    "library": "dynamics.library",
    "sample": "dynamics.sampler",
    "SentinelModel": "sentinels.model",
    "NetworkInference": "inference.estimator",
    "load_network": "datasets",
    "load_dataset": "datasets",
    "read_table": "readers.tables",
    "read_network": "readers.networks",
    "write_table": "writers",
    "save": "storage",
    "load": "storage",
}
__all__ = [*_HOMES, "plots"]


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module("netlib.plots")
    if name not in _HOMES:
        raise AttributeError(f"module 'netlib' has no attribute {name!r}")
    return getattr(import_module(f"netlib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
