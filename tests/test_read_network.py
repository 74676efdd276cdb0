from functools import partial

import networkx as nx
import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

import netlib as nl

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "my network").write_bytes(text.encode())
        return nl.read_network(tmp_path / "my network", **options)

    return read


def spelled(graph):
    """Such as "a-b a>c:2 d": the edges with their weights, then the isolated nodes."""
    edges = []
    for *ends, weight in graph.edges(data="weight"):
        edge = ">".join(map(str, ends)) if graph.is_directed() else "-".join(sorted(map(str, ends)))
        edges.append(edge if weight is None else f"{edge}:{weight:g}")
    return " ".join(sorted(edges) + [str(node) for node in nx.isolates(graph)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # A header is no edge, and an edge is no header.
        ("source,target\na,b\nb,c\n", "a-b b-c"),
        ("To;From\na;b\nb;c\n", "a-b b-c"),
        ("gene1,gene2\nTP53,MDM2\nMDM2,ATM\n", "ATM-MDM2 MDM2-TP53"),
        ("x y\n1 2\n2 3\n", "1-2 2-3"),
        ("# my network\nnode_a node_b\nx y\ny z\n", "x-y y-z"),
        ("Details,,Values\nsource,target,weight\na,b,2\n", "a-b:2"),
        ("Ann,Bob\nBob,Cy\n", "Ann-Bob Bob-Cy"),
        ("G1,G2\nG3,G4\n", "G1-G2 G3-G4"),
        (",source,target\n0,a,b\n1,b,c\n", "a-b b-c"),
        # Labels
        ("source,target\nNA,b c\nb c,#d\n#d,é\n", "#d-b c #d-é NA-b c"),
        ("NA,b\nb,null\n", "NA-b b-null"),
        ('"New York" Rome\nRome Paris\n', "New York-Rome Paris-Rome"),
        ("001,002\n002,1\n", "001-002 002-1"),
        ("1.0e+00 2.0e+00\n2.0e+00 3.0e+00\n3.0e+00 4.0e+00\n", "1-2 2-3 3-4"),
        ("source,target\na,b\nmean,NA\n", "NA-mean a-b"),
        # Comments, and what they declare
        ("# Directed graph: x\n# FromNodeId\tToNodeId\n0\t1\n1\t2\n", "0>1 1>2"),
        ("1 2 # first\n#a note\n2 3\n3 4\n", "1-2 2-3 3-4"),
        ("% asym posweighted\n% 2 3 3\n1 2 5 1000\n2 3 6 1001\n", "1>2:5 2>3:6"),
        ("% bip unweighted\n1 1\n1 2\n", "a1-b1 a1-b2"),
        # Weights, signs and direction
        ("source;target;weight\na;b;0,5\nb;c;1,5\nTotal;;2\n", "a-b:0.5 b-c:1.5"),
        ("source,target,score,weight\na,b,0.9,-2\n", "a-b:-2"),
        ("a,b,+\nb,c,-\n", "a-b:1 b-c:-1"),
        ("regulator,target,effect\na,b,activation\nb,a,repression\n", "a>b:1 b>a:-1"),
        ("regulator,target\na,b\na,b\nb,c\n", "a>b b>c"),
        ("G1\tG2\t1\nG2\tG1\t0\nG1\tG3\t0\n", "G1>G2:1 G3"),
        ("Source,Target,Type,Weight\na,b,Directed,3\n", "a>b:3"),
        ("0 1 {'weight': 4}\n1 2 {'weight': 5}\n", "0-1:4 1-2:5"),
        # Repeats, loops and components
        ("a,b\nb,a\na,b\nc,c\nd,e\n", "a-b d-e c"),
        ("a,b,2\nb,a,2\nb,c,1\nb,c,3\n", "a-b:2 b-c:4"),
        ("source,target\na,b\nc,\n", "a-b c"),
        # Two or three nodes
        ("0 1\n", "0-1"),
        ("a,b", "a-b"),
        ("0 1\n1 2\n", "0-1 1-2"),
        ("1 2 1\n2 3 1\n1 3 1\n", "1-2:1 1-3:1 2-3:1"),
        (",a,b\na,0,1\nb,1,0\n", "a-b"),
        ("0,1,0\n1,0,1\n0,1,0\n", "0-1 1-2"),
        ("0,1,2\n0,1,0\n1,0,1\n0,1,0\n", "0-1 1-2"),
        ("a,b,c\n0,1,0\n1,0,1\n0,1,0\n", "a-b b-c"),
        (",a,b,c\nc,,,\na,,2,\nb,,,1\n", "a>b:2 b>c:1"),
        ("target,a,b\na,0,2\nb,0,0\n", "b>a:2"),
        ("a,b,,note\n0,1,a,fine\n1,0,b,fine\n", "a-b"),
        (",start,end\nstart,0,2\nend,0,0\n", "start>end:2"),
        # Formats that declare themselves
        ("%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n1 1\n2 1\n", "0-1 2"),
        ("*Vertices 3\n*Arcs\n1 2 2\n*Edges\n2 3\n", "1>2:2 2>3:1 3>2:1"),
        ('*Vertices 3\n1 "a b"\n2 "c"\n3 "d"\n*Edgeslist\n1 2 3\n', "a b-c a b-d"),
        (
            "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] edge [ source 0 target 1 ] ]",
            "0-1",
        ),
    ],
)
def test_files_as_people_have_them(read, text, expected):
    assert spelled(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "named", "options", "expected"),
    [
        ("Person,Friend\nAnn,Bob\nBob,Cy\n", "header=True", {"header": True}, "Ann-Bob Bob-Cy"),
        ("hub,1\n1,2\n2,3\n", "header=True or", {"header": False}, "1-2 1-hub 2-3"),
        ("a pp b\nb pp c\n", "columns=", {"columns": (0, 2)}, "a-b b-c"),
        (
            "from,to,km,cost\na,b,1,2\n",
            "'km', 'cost'.*columns=",
            {"columns": ("from", "to", "cost")},
            "a-b:2",
        ),
        ("a,b,1\na,b,-2\n", "both signs.*repeated=", {"repeated": "first"}, "a-b:1"),
        (
            "1 2 1 100\n2 3 1 200\n3 4 1 300\n4 5 1 400\n",
            "layout=",
            {"layout": "edges"},
            "1-2:1 2-3:1 3-4:1 4-5:1",
        ),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, named, options, expected):
    with pytest.raises(ValueError, match=f"my network: .*{named}"):
        read(text)
    assert spelled(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("source,target\n", "no rows"),
        ("a\nb\n", "two columns or more"),
        ("source,target,weight\na,b,2\nb,c,\n", "from 'b' to 'c' has no weight"),
        ("source,weight\na,1.25\nb,2.5\n", "'weight' holds measurements"),
        (
            ",a,b,c,d\na,0,1,0,0\nb,1,0,0,0\nc,0,0,0,1\nD,0,0,1,0\n",
            "only a row or only a column for 'D', 'd'",
        ),
        ("0,1,0,0,1\n1,0,1,0,0\n0,1,0,1,0\n", "3 rows by 5 columns"),
        ("<graphml><graph>", "GraphML is damaged"),
        ("graph [ node [ id 0 ", "GML is damaged"),
        ("*Vertices 2\n*Edges\n1 3\n", "outside 1 to 2"),
        ("*Vertices 9000000000\n", "past the limit"),
        ("%%MatrixMarket matrix coordinate real general\n9000000000 9000000000 0\n", "past the limit"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_direction_can_be_given_and_reversed(read):
    assert spelled(read("a,b\nb,c\n", directed=True)) == "a>b b>c"
    assert spelled(read(",a,b\na,0,1\nb,0,0\n", transpose=True)) == "b>a"
    assert spelled(read("% asym\n1 2\n2 1\n", directed=False)) == "1-2"


def test_names_that_differ_in_case_alone_are_pointed_out(read):
    with pytest.warns(UserWarning, match="'Ann', 'ann' are spelled alike"):
        assert len(read("source,target\nAnn,Bob\nann,Cy\n")) == 4


WRITERS = {
    "list.csv": lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path, index=False),
    "list.txt.gz": nx.write_edgelist,
    "list.xlsx": lambda graph, path: nx.to_pandas_edgelist(graph).to_excel(path),
    "matrix.csv": lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path),
    "matrix.txt": lambda graph, path: np.savetxt(path, nx.to_numpy_array(graph)),
    "graph.mtx": lambda graph, path: scipy.io.mmwrite(path, nx.to_scipy_sparse_array(graph)),
    "graph.graphml": nx.write_graphml,
    "graph.gml": nx.write_gml,
    "graph.net": nx.write_pajek,
}


@pytest.mark.parametrize("name", WRITERS)
@given(size=st.integers(2, 8), seed=st.integers(0, 99), directed=st.booleans())
def test_what_other_libraries_write_reads_back(tmp_path_factory, name, size, seed, directed):
    graph = nx.gnp_random_graph(size, 0.4, seed, directed)
    nx.add_path(graph, range(size))
    for edge, weight in zip(graph.edges, np.random.default_rng(seed).normal(size=99), strict=False):
        graph.edges[edge]["weight"] = round(float(weight), 3) or 0.5
    WRITERS[name](graph, path := tmp_path_factory.mktemp("written") / name)
    read = partial(nl.read_network, directed=directed) if name.startswith("list") else nl.read_network
    assert spelled(read(path)) == spelled(graph)


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "member"),
    [
        ("graphs/out.moreno_lesmis_lesmis", 77, 254, 77),
        ("graphs/ash85.mtx", 85, 219, 84),
        ("graphs/dolphins.gml", 62, 159, "Beak"),
        ("graphs/dolphins/edges.csv", 62, 159, 61),
        ("graphs/dolphins/nodes.csv", 62, 159, "Beak"),
        ("graphs/dolphins", 62, 159, "Beak"),
        ("graphs/karate.graphml", 34, 78, 34),
        ("graphs/football.net", 115, 613, "BrighamYoung"),
        ("tables/los_adj.csv", 207, 1313, 206),
    ],
)
def test_published_networks(data_dir, name, nodes, edges, member):
    graph = nl.read_network(data_dir / name)
    assert (len(graph), graph.number_of_edges(), graph.is_directed()) == (nodes, edges, False)
    assert member in graph
