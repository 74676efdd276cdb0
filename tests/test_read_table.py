import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netlib as nl
from netlib.readers import files, grid
from netlib.readers.tables import read_records

pytestmark = pytest.mark.filterwarnings("error")
VALUES = [[1.5, -1200.25], [2.0, 30.0]]
DAYS = ["2024-01-12", "2024-01-13"]
CLEAN = "date,a,b\n2024-01-12,1.5,-1200.25\n2024-01-13,2,30\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "my table.csv").write_bytes(text.encode())
        return nl.read_table(tmp_path / "my table.csv", **options)

    return read


def dated(first, second, name="date"):
    return CLEAN.replace("date", name).replace(DAYS[0], first).replace(DAYS[1], second)


SAME_TABLE = {
    "clean": CLEAN,
    "mark and Windows line ends": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "space after commas": CLEAN.replace(",", ", "),
    "aligned": "date          a         b\n2024-01-12  1.5  -1200.25\n2024-01-13    2        30\n",
    "decimal commas": "date;a;b\n12.01.2024;1,5;-1.200,25\n13.01.2024;2;30\n",
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "thousands": CLEAN.replace("-1200.25", '"-1,200.25"'),
    "accountants": CLEAN.replace("-1200.25", "(1200.25)"),
    "long minus": CLEAN.replace("-1200", "−1 200"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "titles": "River levels, 2024\nStation:,12\n,,\n\n" + CLEAN,
    "units": CLEAN.replace("b\n", "b\n,mm,mm\n"),
    "groups": ",Levels,\n" + CLEAN,
    "comments": "# made by a logger\n" + CLEAN.replace("25\n", "25\n#battery changed\n"),
    "header as a comment": "# " + CLEAN,
    "footer": CLEAN + "Total,3.5,-1170.25\n\nSource: water board, 2024\n",
    "markdown": "| date | a | b |\n|---|---|---|\n| 2024-01-12 | 1.5 | -1200.25 |\n| 2024-01-13 | 2 | 30 |\n",
    "date last": "a,b,date\n1.5,-1200.25,2024-01-12\n2,30,2024-01-13\n",
    "day first": dated("12/01/2024", "13/01/2024"),
    "month first": dated("1/12/2024", "1/13/2024"),
    "short year": dated("12/01/24", "13/01/24"),
    "month names": dated("12 Jan 2024", "13 Jan 2024"),
    "digits only": dated("20240112", "20240113"),
    "spreadsheet serials": dated("45303", "45304"),
    "date in parts": dated("2024,1,12", "2024,1,13", "Year,Month,Day"),
    "counter and parts": dated("1,12,Jan,2024", "2,13,Jan,2024", "No,day,month,year"),
    "parts in German": dated("2024,1,12", "2024,1,13", "Jahr,Monat,Tag"),
    "buoy": "#YY MM DD hh mm a b\n#yr mo dy hr mn m/s m\n"
    "2024 01 12 00 00 1.5 -1200.25\n2024 01 13 00 00 2 30",
    "date and clock": dated("2024-01-11,24:00", "2024-01-13,00:00", "date,time"),
    "long": "site,date,value\na,2024-01-12,1.5\nb,2024-01-12,-1200.25\na,2024-01-13,2\nb,2024-01-13,30\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_each_way_to_save_a_table_gives_the_same_table(read, form):
    table = read(SAME_TABLE[form])
    assert table.columns.tolist() == ["a", "b"] and table.to_numpy().tolist() == VALUES
    assert table.index.tolist() == pd.to_datetime(DAYS).tolist()


@pytest.mark.parametrize(
    ("text", "nodes", "rows"),
    [
        ("1.5,2.5\n3.5,4.5\n", [0, 1], [0, 1]),
        ("0,0,0\n0.5,0.25,0.35\n", [0, 1, 2], [0, 1]),
        ("773869,767541,717447\n64.5,67.6,67.1\n62.6,68.5,65.4\n", [773869, 767541, 717447], [0, 1]),
        ("001,002\n15,25\n12,22\n", ["001", "002"], [0, 1]),
        (",7,9\nx,1,2\ny,3,4\n", [7, 9], ["x", "y"]),
        ("id,a\n007,1\n008,2\n", ["a"], ["007", "008"]),
        ('"a" "b"\n"x" 1 2\n"y" 3 4\n', ["a", "b"], ["x", "y"]),
        ("NA,North gate,#2,Zu\u0308rich\n1,2,3,4\n", ["NA", "North gate", "#2", "Zürich"], [0]),
        ("#1,#2\n1.5,2\n", ["#1", "#2"], [0]),
        ("North gate  Pump 3\n1.5  2.5\n2.5  1.5\n", ["North gate", "Pump 3"], [0, 1]),
        ("t,a,b\n0,1,2\n0.3,1,2\n0.4,2,1\n", ["a", "b"], [0, 0.3, 0.4]),
        ("year,MN,TX\n2020,5,7\n2021,6,2\n", ["MN", "TX"], [2020, 2021]),
        ("step,sensor_id,value\n0,101,1.5\n0,102,2\n1,101,3\n1,102,4\n", [101, 102], [0, 1]),
        ("2024 1 12 1.5\n2024 1 13 2.5\n", [0], pd.to_datetime(DAYS).tolist()),
    ],
)
def test_nodes_and_row_labels_are_told_from_readings(read, text, nodes, rows):
    table = read(text)
    assert table.columns.tolist() == nodes and table.index.tolist() == rows


def test_gaps_become_nan_in_their_own_column(read):
    gaps = read("a,b,c\n1,,n/a\n#N/A,2,\n-,3,\n").isna().to_numpy().tolist()
    assert gaps == [[False, True, True], [True, False, True], [True, False, True]]
    aligned = read("a    b    c\n1.0  2.0  3.0\n4.0       6.0\n7.0  8.0  9.0\n1.0  2.0  3.0\n")
    np.testing.assert_equal(aligned.iloc[1].to_numpy(), [4, np.nan, 6])


RISING = "dose,a\n" + "".join(f"{i / 2},{i % 3}\n" for i in range(12))


@pytest.mark.parametrize(
    ("text", "named", "options", "first_row"),
    [
        (dated("01/02/2024", "02/02/2024"), "dayfirst=True", {"dayfirst": True}, VALUES[0]),
        ("a\tb\n1,500\t2,500\n", "decimal=", {"decimal": ","}, [1.5, 2.5]),
        ("101,102,103\n15,25,35\n12,22,33\n", "header=True", {"header": True}, [15, 25, 35]),
        ("a,b\nc,d\n1,2\n3,4\n", "skip=1", {"skip": 1}, [1, 2]),
        ("a,b\n-999,2\n3,4\n", r"missing=\[-999\]", {"missing": [-999]}, [np.nan, 2]),
        ("a,b\n1,ERR\n3,4\n5,6\n", "Line 2, column 'b': 'ERR'.*missing=", {"missing": "ERR"}, [1, np.nan]),
        ("site,2024-01-12,2024-01-13\na,1,2\nb,3,4\n", "transpose=True", {"transpose": True}, [1, 3]),
        (RISING, "index=True", {"index": True}, [0]),
        ("level\n1,5\n2,5\n", "sep=", {"sep": ";"}, [1.5]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, named, options, first_row):
    with pytest.raises(ValueError, match=f"my table.csv: .*{named}"):
        read(text)
    np.testing.assert_equal(read(text, **options).iloc[0].to_numpy(), first_row)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("date,a,b\n", "no rows"),
        ("a,a\n1,2\n", "Several columns are named 'a'"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n9,1,2\n", "Line 3 has 2 cells"),
        ("a,b\n1,5,2,5\n2,3,4,1\n", "2 names above 4 columns"),
        ("a,b\n12%,3\n14%,4\n", "'12%' is not a finite number"),
        ("a,b\n1,inf\n2,3\n4,5\n", "'inf' is not a finite number"),
        (dated("13/01/2024", "01/14/2024"), "Line 3: '01/14/2024' is not a date"),
        (dated("2024,2,30", "2024,3,1", "year,month,day"), "Line 2: .* no date"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_a_transposed_file_keeps_every_reading(read):
    assert read("1.5,2.5,3.5\n4.5,5.5,6.5\n", transpose=True).shape == (3, 2)
    assert read("site,x,y\na,1,2\nb,3,4\n", transpose=True).to_dict("list") == {"a": [1, 2], "b": [3, 4]}


def test_remarks_are_left_out_with_a_warning_and_kept_in_records(read, tmp_path):
    with pytest.warns(UserWarning, match="left out the text in 'note'"):
        assert read("a,b,note,id\n1,2,fine,7\n3,4,checked,8\n", index="id").index.tolist() == [7, 8]
    records = read_records(tmp_path / "my table.csv", labels=["ID"])
    assert records.iloc[1].tolist() == [3.0, 4.0, "checked", 8]


def test_a_workbook_reads_like_text(tmp_path):
    table = pd.DataFrame(VALUES, pd.to_datetime(DAYS).rename("date"), ["001", "NA"])
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        table.to_excel(book, sheet_name="levels", startrow=3, startcol=2)
        (2 * table).to_excel(book, sheet_name="doubled")
    with pytest.raises(ValueError, match="'levels', 'doubled'.*sheet="):
        nl.read_table(path)
    pd.testing.assert_frame_equal(nl.read_table(path, sheet="levels"), table)


def test_other_encodings_and_formats_are_named(tmp_path):
    (path := tmp_path / "old.csv").write_text("Zürich\n1\n", encoding="cp1252")
    with pytest.raises(ValueError, match="encoding='cp1252'"):
        nl.read_table(path)
    assert nl.read_table(path, encoding="cp1252").columns.tolist() == ["Zürich"]
    with pytest.raises(ValueError, match=".json files are not read"):
        nl.read_table(path.rename(tmp_path / "old.json"))
    with pytest.raises(FileNotFoundError, match="old.csv"):
        nl.read_table(path)


def test_limits_hold_for_what_a_file_unpacks_to(read, tmp_path, monkeypatch):
    (path := tmp_path / "table.csv.gz").write_bytes(gzip.compress(b"a,b\n" + b"1,2\n" * 1000))
    assert nl.read_table(path).shape == (1000, 2)
    pd.DataFrame(VALUES).to_excel(book := tmp_path / "book.xlsx")
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(ValueError, match="limit"):
        nl.read_table(path)
    monkeypatch.undo()
    monkeypatch.setattr(files, "MAX_WORKBOOK_BYTES", book.stat().st_size)
    monkeypatch.setattr(grid, "MAX_COLUMNS", 2)
    for too_large in lambda: nl.read_table(book), lambda: read(CLEAN):
        with pytest.raises(ValueError, match="limit"):
            too_large()


LABELS = [
    "=A1",
    "+x",
    "@b",
    "-c",
    "'=d",
    "<b>",
    "$x$",
    "NA",
    "007",
    "# 1",
    "#2",
    "a, b",
    'say "é"',
    "x;y",
    "p q",
]


@given(st.permutations(LABELS), st.integers(1, 6), st.integers(1, 6), st.sampled_from([None, "dose", "=B2"]))
def test_written_tables_read_back(tmp_path_factory, labels, rows, columns, name):
    index = (
        pd.Index(labels[-rows:], name=name) if name != "dose" else pd.Index(np.arange(rows) + 0.5, name=name)
    )
    table = pd.DataFrame(np.random.default_rng(rows).normal(size=(rows, columns)), index, labels[:columns])
    nl.write_table(table, path := tmp_path_factory.mktemp("written") / "table.csv")
    pd.testing.assert_frame_equal(nl.read_table(path), table)


def test_written_text_is_no_formula_and_overwrites_nothing(tmp_path):
    table = pd.DataFrame({"=A1": ["@x", "-y"], "n": [-1, 2]}, ["+r", "s"])
    nl.write_table(table, path := tmp_path / "table.csv")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        nl.write_table(table.T, path)
    assert path.read_text("utf-8-sig") == ",'=A1,n\n'+r,'@x,-1\ns,'-y,2\n"


def test_names_that_differ_between_two_files_are_traced_to_their_cause(read):
    rows = "1,2,4\n2,1,3\n3,5,1\n"
    model = nl.SentinelModel(3, selector="qr", decoder="ridge").fit(read("Gate,Pump,Well\n" + rows))
    with pytest.raises(ValueError, match="'Pump'.*'pump'.*case"):
        model.predict(read("Gate,pump,Well\n" + rows))
    with pytest.raises(ValueError, match="transposed"):
        model.predict(read("site,x,y\nGate,1,2\nPump,3,4\nWell,5,6\n"))


@pytest.mark.parametrize(
    ("name", "shape", "first_node", "last_row", "gaps"),
    [
        ("hungary_chickenpox.csv", (522, 20), "BUDAPEST", pd.Timestamp("2014-12-29"), 0),
        ("japan.txt", (348, 47), 0, 347, 0),
        ("los_speed.csv", (2016, 207), 773869, 2015, 0),
        ("los_adj.csv", (207, 207), 0, 206, 0),
        ("pm25_ground.txt", (8759, 36), "001001", pd.Timestamp("2015-04-30 23:00"), 0.132),
    ],
)
def test_published_tables(data_dir, name, shape, first_node, last_row, gaps):
    table = nl.read_table(data_dir / "tables" / name)
    assert (table.shape, table.columns[0], table.index[-1]) == (shape, first_node, last_row)
    assert table.isna().to_numpy().mean() == pytest.approx(gaps, abs=5e-4)
