"""All chapters' claims, summed up and listed with links to their chapters."""

from html import escape

import pandas as pd
from IPython.display import HTML, display

from bookkit import markup
from bookkit.claims import FAILS, HOLDS, UNTESTED
from bookkit.contents import gather

COLUMNS = ["claim", "paper or target", "recorded full run", "this run", "verdict"]


def totals() -> pd.DataFrame:
    claims = gather("claims")
    counts = pd.crosstab(claims.part, claims.verdict).reindex(claims.part.unique())
    return counts[[name for name in (HOLDS, FAILS, UNTESTED) if name in counts]].rename_axis(
        index=None, columns=None
    )


def show_failures(fold: bool = False) -> None:
    """One line each, by part."""
    claims = gather("claims")
    for part, rows in claims[claims.verdict == FAILS].groupby("part", sort=False):
        items = "".join(f"<li>{_failure(row)}</li>" for _, row in rows.iterrows())
        listing, title = f'<ul class="mathjax_ignore">{items}</ul>', f"{part}: what does not hold"
        display(HTML(markup.folded(title, listing) if fold else f"<p><b>{escape(part)}</b></p>{listing}"))


def show_all() -> None:
    for (part, stem, title), rows in gather("claims").groupby(["part", "stem", "chapter"], sort=False):
        heading = f'<p class="claims-of"><a href="{stem}.html">{escape(title)}</a></p>'
        display(HTML(heading + markup.table(rows[COLUMNS], part, index=False)))


def _failure(row: pd.Series) -> str:
    ours = row["this run" if row["recorded full run"] == "–" else "recorded full run"]
    values = f"Expected: {row['paper or target']}. Found: {ours}."
    return f'<a href="{row.stem}.html">{escape(row.claim)}</a>. {escape(values)}'
