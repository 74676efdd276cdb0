"""Long runs are safe: the cache, interruption, two builds at once, and a cluster that loses a worker."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netlib as nl
from netlib.fingerprint import fingerprint
from netlib.tasks import run

BUILD = """
import os, sys, time
import numpy as np
from netlib.tasks import run

def draw(seed, log):
    with open(log, "a") as file:
        print(seed, file=file)
    time.sleep(0.1)
    return np.random.default_rng(seed).random(100_000)

print([float(values.sum()) for values in run(draw, [dict(seed=seed, log=sys.argv[1]) for seed in range(12)])])
"""
EXPECTED = f"{[float(np.random.default_rng(seed).random(100_000).sum()) for seed in range(12)]}\n"


@pytest.fixture(autouse=True)
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("NETLIB_CACHE", str(tmp_path / "cache"))
    return lambda: sorted((tmp_path / "cache").glob("results/[!.]*"))


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log").touch()
    return tmp_path / "log"


def start_build(log):
    return subprocess.Popen([sys.executable, "-c", BUILD, log], stdout=subprocess.PIPE, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_killed_build_resumes_with_nothing_lost(entries, log):
    build = start_build(log)
    wait_until(lambda: len(entries()) >= 3)
    build.kill()
    build.communicate()
    kept = len(entries())
    log.write_text("")
    assert start_build(log).communicate()[0] == EXPECTED
    assert len(log.read_text().split()) == 12 - kept


def test_two_builds_at_once_leave_a_sound_cache(entries, log):
    builds = [start_build(log), start_build(log)]
    assert [build.communicate()[0] for build in builds] == [EXPECTED] * 2
    log.write_text("")
    assert start_build(log).communicate()[0] == EXPECTED
    assert log.read_text() == "" and len(entries()) == 12


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:900] + b"oops" + b[904:]])
def test_a_damaged_entry_is_recomputed(entries, damage):
    first = nl.library(nx.karate_club_graph(), ["gLV"])["gLV"]
    (entry,) = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    pd.testing.assert_frame_equal(nl.library(nx.karate_club_graph(), ["gLV"])["gLV"], first, check_exact=True)


def test_results_do_not_depend_on_the_number_of_workers(tmp_path, monkeypatch):
    from netlib.sentinels.transfer import evaluate, pooled

    def study(workers):
        monkeypatch.setenv("NETLIB_JOBS", workers)
        monkeypatch.setenv("NETLIB_CACHE", str(tmp_path / workers))
        library = nl.library(nx.karate_club_graph(), ["SIS", "WC", "NM"])
        return evaluate(
            {"karate": library},
            pooled(list(library)),
            [{"decoder": "nn", "selector": "qr"}, {"decoder": "auto", "selector": "auto"}],
        )

    pd.testing.assert_frame_equal(study("1"), study("2"), check_exact=True)


def test_a_cluster_survives_the_death_of_a_worker(entries, log, tmp_path, monkeypatch):
    from distributed import LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=0, **local) as cluster:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--no-nanny",
        ]
        command += ["--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
        elsewhere = os.environ | {"NETLIB_CACHE": str(tmp_path / "elsewhere")}
        workers = [subprocess.Popen(command, env=elsewhere, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            wait_until(lambda: len(cluster.scheduler.workers) == 2)
            monkeypatch.setenv("SCHEDULER", cluster.scheduler_address)
            build = start_build(log)
            wait_until(lambda: len(entries()) >= 2)
            workers[0].kill()
            assert build.communicate(timeout=120)[0] == EXPECTED
            remote = nl.library(nx.karate_club_graph(), ["SIS", "MSIS1"])
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    for name, states in remote.items():
        pd.testing.assert_frame_equal(states, nl.sweep(nx.karate_club_graph(), name), check_exact=True)
    assert not (tmp_path / "elsewhere").exists()


def test_a_changed_equation_changes_the_key_and_a_changed_comment_does_not(tmp_path):
    shutil.copytree(
        Path(nl.__file__).parent, tmp_path / "netlib", ignore=shutil.ignore_patterns("__pycache__")
    )
    model = tmp_path / "netlib" / "dynamics" / "sis.py"
    original = model.read_text()

    def key(text):
        model.write_text(text)
        script = "import netlib as nl, netlib.fingerprint as f; print(f.fingerprint(nl.library))"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path)

    reworded = key(original.replace("Puts the epidemic", "Places the epidemic") + "# A remark.\n")
    assert reworded == key(original) != key(original.replace("MU = 1.0", "MU = 1.1"))


def test_keys_follow_values_labels_and_closures():
    table = pd.DataFrame(np.arange(6.0).reshape(2, 3))

    def scaled(factor):
        return lambda x: factor * x

    assert fingerprint(table, table, scaled(2)) == fingerprint(table.copy(), table.T.copy().T, scaled(2))
    different = [table, table + 1, table.rename(columns=str), table.T, scaled(2), scaled(3)]
    different += [nx.path_graph(3), nx.path_graph(3, nx.DiGraph), nx.Graph([(0, 1, {"w": 2}), (1, 2)])]
    assert len(set(map(fingerprint, different))) == len(different)


def test_results_keep_the_order_of_the_jobs_cached_or_not():
    def square(x):
        return x * x

    assert run(square, [{"x": 2}]) == [4]
    assert run(square, [{"x": x} for x in (3, 2, 3, 1)]) == [9, 4, 9, 1]
