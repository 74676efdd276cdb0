"""A notebook's link to its page: parameters in; figures, tables, prose and claims out."""

import os
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display

from bookkit import markup, published
from bookkit.claims import Claim
from bookkit.published import Result, Rows
from netlib.errors import unknown

PROFILES = "quick", "paper"
RECORDED, LIVE = "Recorded full run", "This run"


class Chapter:
    """The build passes its wishes in the environment.

    `BOOK_OUTPUT` is the folder for this run's files, named after the notebook. `BOOK_MODE` is "book" (the
    recorded run leads), "publish" (this run becomes the recorded one) or "run" (this run leads; the default).
    """

    def __init__(self, profile: str) -> None:
        from bookkit.style import use_theme

        if profile not in PROFILES:
            raise unknown("profile", profile, PROFILES)
        self.profile, self.mode = profile, os.environ.get("BOOK_MODE", "run")
        self.output = Path(os.environ.get("BOOK_OUTPUT") or tempfile.mkdtemp(prefix="netlib-"))
        (self.output / "figures").mkdir(parents=True, exist_ok=True)
        self._inputs, self._began = "", time.monotonic()
        self._claims: list[dict[str, str]] = []
        self._choices: dict[str, str] = {}
        use_theme()

    def pick(self, given: Any, *, quick: Any, paper: Any) -> Any:
        """The user's value if there is one, else the profile's. Where that is a list, "a,b" becomes one."""
        default = paper if self.profile == "paper" else quick
        if not isinstance(default, list | tuple | range):
            return default if given is None else given
        if given is None or isinstance(given, list | tuple):
            return list(default if given is None else given)
        kind = float if any(isinstance(item, float) for item in default) else type(next(iter(default), ""))
        return [kind(item.strip()) for item in str(given).split(",")]

    def ran_on(self, inputs: str) -> None:
        """Say which profile and inputs made this run, and the recorded one."""
        self._inputs = inputs
        text = f"{LIVE}: {self.profile} profile, on {inputs}."
        earlier = published.read("provenance", lambda rows: rows.notebook == self.output.name)
        if earlier is not None and self.mode != "publish":
            last = earlier.iloc[-1]
            text = f"{RECORDED}: paper profile, on {last.inputs}; commit {last.commit}. {text}"
        _show(markup.paragraph(text, "ran-on"))

    def record(self, name: str, table: pd.DataFrame, owns: Rows | None = None) -> Result:
        """Keep a result. In a file that several chapters share, `owns` picks this one's rows."""
        self.save(name, table, index=False)
        if self.mode == "publish":
            published.write(name, table, owns)
            published.write_provenance(name, self.output.name, self._inputs, time.monotonic() - self._began)
        return Result(published.read(name, owns), table)

    def recorded(self, name: str, owns: Rows | None = None) -> Result:
        return Result(published.read(name, owns), None)

    def save(self, name: str, table: pd.DataFrame, index: bool = True) -> None:
        from netlib.writers import write_table

        write_table(table, self.output / f"{name}.csv", index=index, overwrite=True)

    def figure(self, draw: Any, result: Result | None = None, *, label: str, caption: str, alt: str) -> None:
        import matplotlib.pyplot as plt

        myst, html = "", ""
        for position, (run, drawn) in enumerate(self._each_run(draw, result)):
            path = self.output / "figures" / f"{label}{'-other' * position}.png"
            drawn.figure.savefig(path, dpi=150, bbox_inches="tight")
            plt.close(drawn.figure)
            link, text = f"results/{self.output.name}/figures/{path.name}", _captioned(caption, run)
            if position == 0:
                myst, html = markup.myst_figure(link, label, text, alt), markup.html_figure(path, text, alt)
            else:
                myst += markup.myst_folded_image(f"{run}, drawn by the same code", link, alt)
                html += markup.folded(run, markup.html_figure(path, text, alt))
        display({"text/markdown": myst, "text/html": html}, raw=True)

    def table(
        self, summarise: Any, result: Result | None = None, *, caption: str, index: bool = True
    ) -> None:
        for position, (run, frame) in enumerate(self._each_run(summarise, result)):
            html = markup.table(frame, _captioned(caption, run), index)
            _show(markup.folded(run, html) if position else html)

    def say(self, text: str | Callable[[pd.DataFrame], str], result: Result | None = None) -> None:
        for _, sentence in self._each_run(text, result, most=1):
            _show(markup.paragraph(sentence))

    def claims(self, *claims: Claim) -> None:
        rows = [claim.row(live_leads=self.mode == "run") for claim in claims]
        self._claims += rows
        self._leave("claims", pd.DataFrame(self._claims))
        judge = "this run" if self.mode == "run" else "the recorded full run, where there is one"
        _show(
            markup.table(pd.DataFrame(rows), f"Claims. The code computes each verdict from {judge}.", False)
        )

    def choices(self, choices: Mapping[str, str]) -> None:
        """Values that we chose, departures from a paper, and its inconsistencies."""
        self._choices |= choices
        columns = ["topic", "what and why"]
        self._leave("choices", pd.DataFrame(self._choices.items(), columns=columns))
        _show(
            markup.table(pd.DataFrame(choices.items(), columns=columns), "Our choices and departures.", False)
        )

    def _leave(self, name: str, table: pd.DataFrame) -> None:
        """For the scorecard and the page of departures."""
        table.to_json(self.output / f".{name}.json", orient="records")

    def _each_run(self, make: Any, result: Result | None, most: int = 2) -> list[tuple[str, Any]]:
        """`make` applied to each run's table, the leading run first."""
        if result is None:
            return [("", make)]
        runs = [(RECORDED, result.recorded), (LIVE, result.live)]
        present = [
            (run, table) for run, table in runs[:: -1 if self.mode == "run" else 1] if table is not None
        ]
        if not present:
            _show(markup.paragraph("This result comes from the full run: `make paper` records it.", "ran-on"))
        return [(run, make(table)) for run, table in present[: 1 if self.mode == "publish" else most]]


def _captioned(caption: str, run: str) -> str:
    return f"{caption} ({run}.)" if run else caption


def _show(html: str) -> None:
    display({"text/html": html}, raw=True)
