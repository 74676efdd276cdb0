"""The book's kit: parameters, `make run`, recorded results, and text that stays text."""

import os
import subprocess
import sys

import pandas as pd
import pytest

from bookkit import Chapter, Claim, markup, parameters, published
from bookkit.build import paper_notebooks
from bookkit.contents import parts
from bookkit.execute import execute
from bookkit.parameters import declared, parse
from bookkit.paths import NOTEBOOKS, PUBLISHED, ROOT
from bookkit.published import Result
from bookkit.render import stage

EXAMPLE = "source_target_example"


def make_run(**variables):
    command = ["make", "run", f"PYTHON={sys.executable}", *(f"{k}={v}" for k, v in variables.items())]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | {"MAKEFLAGS": ""}, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", {}),
        ("-p network dolphin -p seed 3", {"network": "dolphin", "seed": 3}),
        (
            "-p network my  data/Ann's $net.csv -p n_sentinels 2",
            {"network": "my  data/Ann's $net.csv", "n_sentinels": 2},
        ),
        ("-p network 'a b.csv'", {"network": "a b.csv"}),
        (r"-p network a\ b.csv", {"network": "a b.csv"}),
        ("-p network 007", {"network": "007"}),
        ("-p seed -1", {"seed": -1}),
    ],
)
def test_arguments_keep_their_text_and_types(arguments, expected):
    assert parse(EXAMPLE, arguments) == expected


@pytest.mark.parametrize(
    ("stem", "arguments", "message"),
    [
        (EXAMPLE, "-p netwrok dolphin", "Did you mean 'network'.*'seed'"),
        (EXAMPLE, "network dolphin", "-p name value"),
        (EXAMPLE, "-p network", "-p name value"),
        (EXAMPLE, "-p seed many", "seed takes a number"),
        ("source_target", "", f"Did you mean '{EXAMPLE}'"),
    ],
)
def test_bad_arguments_name_the_remedy(stem, arguments, message):
    with pytest.raises(ValueError, match=message):
        parse(stem, arguments)


def test_every_notebook_is_in_the_book_and_explains_its_parameters():
    stems = [stem for stems in parts().values() for stem in stems]
    assert sorted(stems) == sorted(path.stem for path in NOTEBOOKS.glob("*.py"))
    for stem in stems:
        assert declared(stem)["profile"][0] == "quick"
        assert all(meaning for _, meaning in declared(stem).values()), stem


def test_no_code_hides_in_a_text_cell():
    for path in NOTEBOOKS.glob("*.py"):
        for cell in path.read_text("utf-8").split("# %%"):
            if cell.startswith(" [markdown]"):
                assert all(line.startswith("#") for line in cell.splitlines()[1:] if line), path.name


@pytest.mark.parametrize("restyled", [False, True])
def test_an_unchanged_page_is_written_again_only_for_a_changed_style_sheet(tmp_path, restyled):
    stage(tmp_path, {"page.md": "text"})
    os.utime(tmp_path / "page.md", (0, 0))
    if restyled:
        (tmp_path / "_static" / "book.css").write_text("old")
    stage(tmp_path, {"page.md": "text"})
    assert ((tmp_path / "page.md").stat().st_mtime > 0) == restyled


def test_make_paper_takes_the_large_networks_only_when_asked():
    assert "large_networks" not in sum(paper_notebooks("").values(), [])
    assert paper_notebooks("large") == {"large": ["large_networks"]}
    with pytest.raises(ValueError, match="Unknown PART '4'"):
        paper_notebooks("4")


def test_make_run_reproduces_the_papers_example_and_overwrites_nothing(data_dir, tmp_path):
    folder, before = tmp_path / "my $results", {path: path.read_bytes() for path in PUBLISHED.glob("*")}
    done = make_run(NB=EXAMPLE, ARGS="-p network dolphin", OUT=folder)
    assert done.returncode == 0, done.stderr
    errors = pd.read_csv(folder / "example_scores.csv").set_index(["source", "target"]).nrmse
    assert errors["SIS", "WC"] == pytest.approx(6.21, abs=0.4)
    assert errors["SIS", "SIS"] < 0.6
    page = (folder / "index.html").read_text("utf-8")
    assert "quick profile, on dolphin" in page
    assert {path: path.read_bytes() for path in PUBLISHED.glob("*")} == before

    again = make_run(NB=EXAMPLE, OUT=folder)
    assert again.returncode != 0
    assert "overwrites nothing" in again.stderr
    assert (folder / "index.html").read_text("utf-8") == page


def test_a_failing_cell_fails_the_build_and_leaves_no_page(tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text('# %% tags=["parameters"]\nprofile = "quick"\n\n# %%\n1 / 0\n')
    monkeypatch.setattr(parameters, "NOTEBOOKS", tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    with pytest.raises(SystemExit, match="broken failed. ZeroDivisionError"):
        execute("broken", tmp_path / "source", "book", {})
    assert not (tmp_path / "source" / "broken.ipynb").exists()


def test_only_publishing_records_and_it_keeps_other_chapters_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(published, "PUBLISHED", tmp_path / "published")
    monkeypatch.setenv("BOOK_OUTPUT", str(tmp_path / "chapter"))

    def record(mode, owner, value):
        monkeypatch.setenv("BOOK_MODE", mode)
        table = pd.DataFrame({"owner": [owner], "value": [value]})
        return Chapter("quick").record("shared", table, owns=lambda rows: rows.owner == owner)

    assert record("book", "a", 0).recorded is None
    record("publish", "a", 1), record("publish", "b", 2), record("publish", "a", 3), record("run", "b", 4)
    assert published.read("shared").set_index("owner").value.to_dict() == {"a": 3, "b": 2}


def test_the_verdict_follows_the_leading_run():
    result = Result(recorded=pd.DataFrame({"x": [1]}), live=pd.DataFrame({"x": [9]}))
    claim = Claim("x is small", "1", result, lambda table: table.x[0], lambda x: x < 2)
    assert claim.row(live_leads=False)["verdict"] == "holds"
    assert claim.row(live_leads=True)["verdict"] == "does not hold"


def test_labels_stay_text_on_a_page():
    label = "<b>$x$</b>"
    for html in markup.paragraph(label), markup.table(pd.DataFrame({label: [label]}, [label]), label):
        assert "<b>" not in html
        assert "mathjax_ignore" in html
    assert markup.literal(label) == r"\<b\>\$x\$\<\/b\>"
