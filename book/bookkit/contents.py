"""The table of contents, and what its chapters leave for the pages that gather from them."""

import re

import pandas as pd
import yaml

from bookkit.paths import NOTEBOOKS, ROOT, SOURCE


def parts() -> dict[str, list[str]]:
    """Each part's caption, with the stems of its notebooks in reading order."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    files = {part["caption"]: [chapter["file"] for chapter in part["chapters"]] for part in toc["parts"]}
    files = {"Front page": [toc["root"]]} | files
    return {
        part: [stem for stem in stems if (NOTEBOOKS / f"{stem}.py").exists()] for part, stems in files.items()
    }


def title(stem: str) -> str:
    return re.findall(r"^# # (.+)$", (NOTEBOOKS / f"{stem}.py").read_text("utf-8"), re.MULTILINE)[0]


def gather(name: str) -> pd.DataFrame:
    """Every chapter's "claims" or "choices" from the built book, with its part, stem and title."""
    tables = [
        pd.read_json(path, dtype=False, convert_dates=False).assign(part=part, stem=stem, chapter=title(stem))
        for part, stems in parts().items()
        for stem in stems
        if (path := SOURCE / "results" / stem / f".{name}.json").exists()
    ]
    if not tables:
        raise ValueError(f"This page gathers the other chapters' {name}. Run `make book` first.")
    return pd.concat(tables, ignore_index=True)
