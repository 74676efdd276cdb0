"""Text, tables and figures as page markup. Whatever text they carry stays text."""

import base64
import re
from html import escape
from pathlib import Path

import pandas as pd

from bookkit.claims import FAILS, HOLDS

MAX_ROWS = 200


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="mathjax_ignore {style}">{escape(text)}</p>'


def folded(title: str, html: str) -> str:
    return f'<details class="other-run"><summary>{escape(title)}</summary>{html}</details>'


def table(frame: pd.DataFrame, caption: str, index: bool = True) -> str:
    with pd.option_context("display.max_colwidth", None):
        html = frame.to_html(
            index=index, border=0, na_rep="–", float_format=_number, max_rows=MAX_ROWS, classes="results"
        )
    html = html.replace("<thead>", f"<caption>{escape(caption)}</caption><thead>", 1)
    html = re.sub(r"(?<=\d) (?=%)", "&nbsp;", html)
    for verdict, style in (HOLDS, "holds"), (FAILS, "fails"):
        html = html.replace(f"<td>{verdict}</td>", f'<td class="{style}">{verdict}</td>')
    return f'<div class="scrolls mathjax_ignore">{html}</div>'


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def literal(text: str) -> str:
    """Text that MyST shows as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def myst_figure(path: str, label: str, caption: str, alt: str) -> str:
    options = f":name: {label}\n:alt: {_quoted(alt)}\n:width: 100%"
    return f"```{{figure}} {path}\n{options}\n\n{literal(caption)}\n```\n"


def myst_folded_image(title: str, path: str, alt: str) -> str:
    image = f"```{{image}} {path}\n:alt: {_quoted(alt)}\n:width: 100%\n```"
    return f"````{{dropdown}} {literal(title)}\n{image}\n````\n"


def html_figure(path: Path, caption: str, alt: str) -> str:
    """Self-contained, for Jupyter, which knows no MyST."""
    image = f'<img src="data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}" width="720"'
    return f'<figure>{image} alt="{escape(alt)}"><figcaption>{escape(caption)}</figcaption></figure>'


def _quoted(text: str) -> str:
    return "'" + " ".join(text.split()).replace("'", "''") + "'"
