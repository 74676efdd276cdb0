"""Named networks and data sets, and their checked download."""

import hashlib
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import networkx as nx
import pandas as pd
import pytest

import netlib as nl
from bookkit.paths import ROOT
from netlib import downloads
from netlib.datasets import GENERATED, LARGE_NETWORKS

TABLE_S8 = pd.read_csv(ROOT / "book/reference/sentinel-paper-networks.csv", index_col="network")
CONTENT = b"a,b\n1,2\n"


@pytest.mark.parametrize("name", TABLE_S8.index)
def test_the_networks_have_the_sizes_of_table_s8(name, data_dir):
    graph = nl.load_network(name)
    sizes = len(graph), graph.number_of_edges(), max(degree for _, degree in graph.degree)
    assert sizes == tuple(TABLE_S8.loc[name, ["nodes", "edges", "max_degree"]])
    assert nx.is_connected(graph) and not nx.number_of_selfloops(graph)


def test_the_large_networks_load(data_dir):
    assert [len(nl.load_network(name)) for name in LARGE_NETWORKS] == [13_356, 16_415, 23_132, 33_696]


@pytest.mark.parametrize("kind", GENERATED)
def test_generated_networks_are_connected_and_follow_their_seed(kind):
    first, again, other = (nl.load_network(f"{kind}_60", seed) for seed in (1, 1, 2))
    assert list(first) == list(range(60)) and nx.is_connected(first)
    assert first.edges == again.edges != other.edges


def test_the_experiments_name_their_perturbed_genes(data_dir):
    sos, dream = nl.load_dataset("sos"), nl.load_dataset("dream4_1")
    assert sos.shape == (9, 9) and set(sos.index) == set(sos.columns)
    assert dream["reference"].number_of_edges() == 176
    assert all(dream["knockouts"].loc[gene, gene] == 0 for gene in dream["reference"])


def test_an_unknown_name_gets_its_near_match():
    with pytest.raises(ValueError, match="Did you mean 'dolphin'"):
        nl.load_network("dolphins")


@pytest.fixture(params=["file", "archive"])
def publish(request, tmp_path, monkeypatch):
    """A loopback server as the only source. Call the result to put `tables/small.csv` on it."""
    (site := tmp_path / "site").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    source = {"files": {"tables/small.csv": hashlib.sha256(CONTENT).hexdigest()}, "url": address + "/{name}"}
    if request.param == "archive":
        source |= {"url": f"{address}/all.tar.gz", "member": "top/{folder}/{name}"}
    monkeypatch.setattr(downloads, "SOURCES", [source])
    monkeypatch.setenv("NETLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NETLIB_DATA", raising=False)

    def publish(content):
        (site / "small.csv").write_bytes(content)
        with tarfile.open(site / "all.tar.gz", "w:gz") as tar:
            tar.add(site / "small.csv", "top/tables/small.csv")

    yield publish
    server.shutdown()
    server.server_close()


def test_a_download_is_checked_retried_and_kept(publish):
    with pytest.raises(OSError, match=r"tables/small.csv from http://127.0.0.1.*NETLIB_DATA"):
        downloads.fetch("tables/small.csv")
    publish(b"tampered")
    with pytest.raises(OSError, match="(?i)sha256"):
        downloads.fetch("tables/small.csv")
    for served in CONTENT, b"no longer asked for":
        publish(served)
        assert downloads.fetch("tables/small.csv").read_bytes() == CONTENT


def test_a_data_folder_is_checked_and_never_written(publish, tmp_path, monkeypatch):
    publish(CONTENT)
    (folder := tmp_path / "data" / "tables").mkdir(parents=True)
    monkeypatch.setenv("NETLIB_DATA", str(folder.parent))
    with pytest.raises(FileNotFoundError, match=r"tables/small.csv is not in NETLIB_DATA.*http://127.0.0.1"):
        downloads.fetch("tables/small.csv")
    assert not list(folder.iterdir())
    (folder / "small.csv").write_bytes(b"edited")
    with pytest.raises(ValueError, match="wrong sha256"):
        downloads.fetch("tables/small.csv")
