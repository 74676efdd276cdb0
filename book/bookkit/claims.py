"""A checkable statement, and the verdict that the numbers give it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bookkit.published import Result

HOLDS, FAILS, UNTESTED = "holds", "does not hold", "not tested"


@dataclass(frozen=True)
class Claim:
    """`measure` takes a result's table to a value, or to None if the table lacks it; `holds` judges that."""

    text: str
    paper: str
    result: Result
    measure: Callable[[pd.DataFrame], Any]
    holds: Callable[[Any], bool]
    fmt: str = "{}"

    def row(self, live_leads: bool) -> dict[str, str]:
        tables = self.result.recorded, self.result.live
        recorded, live = (None if table is None else self.measure(table) for table in tables)
        judged = live if live_leads or recorded is None else recorded
        return {
            "claim": self.text,
            "paper or target": self.paper,
            "recorded full run": "–" if recorded is None else self.fmt.format(recorded),
            "this run": "–" if live is None else self.fmt.format(live),
            "verdict": UNTESTED if judged is None else HOLDS if self.holds(judged) else FAILS,
        }
