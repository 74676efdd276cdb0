"""Run independent tasks through the disk cache, on this machine's cores or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache as once
from functools import partial
from importlib.metadata import version
from typing import Any

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from netlib import cache
from netlib.fingerprint import fingerprint


def run(function: Callable[..., Any], jobs: Iterable[Mapping[str, Any]], label: str = "") -> list[Any]:
    """Return `[function(**job) for job in jobs]`, computing only what the cache lacks.

    `NETLIB_JOBS` sets the number of local workers (default: all cores). `SCHEDULER`, the address of a Dask
    scheduler, sends the tasks there instead. Only this process touches the cache, so workers need no disk.
    """
    source = fingerprint(function)
    keyed = [(fingerprint(source, _versions(), sorted(job.items())), job) for job in jobs]
    results, pending = {}, {}
    for key, job in keyed:
        try:
            results[key] = cache.read(key)
        except KeyError:
            pending[key] = job
    if pending:
        # Arguments ride inside the callable: joblib would scatter them, and they would die with a worker.
        calls = (delayed(partial(_execute, function, source, key, job))() for key, job in pending.items())
        with _workers(len(pending)), _progress(label, len(pending)) as bar:
            for key, result in Parallel(return_as="generator_unordered", batch_size=1)(calls):
                cache.write(key, result)
                results[key] = result
                bar.update()
    return [results[key] for key, _ in keyed]


def _execute(function: Callable[..., Any], source: str, key: str, job: Mapping[str, Any]) -> tuple[str, Any]:
    if function.__module__.startswith("netlib.") and fingerprint(function) != source:
        raise RuntimeError("A worker runs another version of netlib or Python. Install the same on each.")
    with threadpool_limits(1):  # threads change the order of sums, and so the last digits
        return key, function(**job)


@contextmanager
def _workers(n_tasks: int) -> Iterator[None]:
    if address := os.environ.get("SCHEDULER"):
        from distributed import Client

        with Client(address), parallel_config("dask", n_jobs=-1):
            yield
    else:
        n_jobs = int(os.environ.get("NETLIB_JOBS") or -1) if n_tasks > 1 else 1
        with parallel_config("loky", n_jobs=n_jobs, max_nbytes=None, inner_max_num_threads=1):
            yield


def _progress(label: str, total: int) -> tqdm:
    return tqdm(desc=label, total=total, unit="task", delay=2, smoothing=0, mininterval=1)


@once
def _versions() -> list[str]:
    return [version(name) for name in ("numpy", "scipy", "pandas", "numba", "scikit-learn")]
