"""The Python examples of the README and the manual run as they are printed."""

import re

import pytest

from bookkit.paths import ROOT

EXAMPLES = {
    path.name: blocks
    for path in [ROOT / "README.md", *sorted(ROOT.glob("book/manual/*.md"))]
    if (blocks := re.findall(r"^```python\n(.*?)^```", path.read_text("utf-8"), re.MULTILINE | re.DOTALL))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NETLIB_DATA", str(tmp_path))  # empty, so that no example can download
    names = {"__name__": "__main__"}
    for block in EXAMPLES[page]:
        exec(compile(block, page, "exec"), names)
    assert "nl" in names
