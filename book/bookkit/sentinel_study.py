"""What Part I's chapters share: their inputs, the paper's tables, and summaries of the scores."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

import netlib as nl
from bookkit.chapter import Chapter
from bookkit.claims import Claim
from bookkit.paths import ROOT
from bookkit.published import Result
from netlib.datasets import PAPER_NETWORKS, get_network
from netlib.dynamics.catalogue import TRANSFERABLE
from netlib.sentinels.classes import find_classes, pair_means
from netlib.sentinels.transfer import Trial, evaluate, leave_one_out, pooled, singles

QUICK_NETWORKS = ["karate", "clustered_100"]
SMALLER_NETWORKS = PAPER_NETWORKS[:10]  # at most 1,133 nodes; the other four cost twice as much as these ten
DECODERS, SELECTORS = ["nn", "ridge"], ["mincorr", "qr", "random"]
DEFAULT = {"decoder": "auto", "selector": "auto"}
SETUP, MEASURES = ["decoder", "selector"], ["nrmse", "ratio"]
NAMES = {
    "nn": "NN",
    "mincorr": "MinCorr",
    "qr": "QR",
    "auto": "default",
    "nrmse": "n-RMSE (%)",
    "ratio": "baseline ratio r",
}
REFERENCE = ROOT / "book" / "reference"


class Study:
    """A chapter's networks, dynamics and set-ups. Equal parameters give equal tasks, which chapters share."""

    def __init__(
        self,
        chapter: Chapter,
        networks: Any,
        dynamics: Any,
        pool: Any = None,
        seed: int = 0,
        decoders: Any = None,
        selectors: Any = None,
        quick: Sequence[str] = QUICK_NETWORKS[:1],
        paper: Sequence[str] = PAPER_NETWORKS,
        thresholds: tuple[float, float] = (15, 0.8),
        **settings: Any,
    ) -> None:
        def given_or(given: Any, default: Sequence[str]) -> list[str]:
            return list(chapter.pick(given, quick=list(default), paper=list(default)))

        names = chapter.pick(networks, quick=list(quick), paper=paper)
        self.decoders = given_or(decoders, DECODERS)
        self.selectors = chapter.pick(selectors, quick=SELECTORS[:2], paper=SELECTORS)
        self.seed, self.thresholds, self.settings = seed, thresholds, settings
        self._pool = given_or(pool, TRANSFERABLE if dynamics is None else ["classes"])
        sets = {
            PAPER_NETWORKS: "the paper's 14 networks",
            SMALLER_NETWORKS: "the paper's 10 smallest networks",
        }
        chapter.ran_on(sets.get(tuple(names), ", ".join(names)))
        graphs, chosen = {name: get_network(name) for name in names}, given_or(dynamics, nl.DYNAMICS)
        self.libraries = {name: nl.library(graph, chosen, seed) for name, graph in graphs.items()}
        self.dynamics = list(self.libraries[names[0]])

    @cached_property
    def pool(self) -> list[str]:
        """The dynamics taken as transferable: those named, or the largest class of the first set-up."""
        if self._pool != ["classes"]:
            return self._pool
        scores = self.run(singles(self.dynamics, self.dynamics), self.setups()[:1])
        largest = find_classes(scores, *self.thresholds)[0]
        if len(largest) < 2:
            raise ValueError("No two of these dynamics form a class. Name a pool with -p pool A,B,C.")
        return largest

    def setups(self, **changes: Any) -> list[dict[str, Any]]:
        """Each decoder with each selector, under the chapter's settings and any changes to them."""
        decoders = [changes["decoder"]] if "decoder" in changes else self.decoders
        selectors = [changes["selector"]] if "selector" in changes else self.selectors
        return [self.settings | changes | dict(decoder=d, selector=s) for d in decoders for s in selectors]

    def run(self, trials: list[Trial], setups: list[dict] | None = None, **options: Any) -> pd.DataFrame:
        scores = evaluate(self.libraries, trials, setups or self.setups(), **({"seed": self.seed} | options))
        return scores.drop(columns=list(self.settings))

    def everything(self, setups: list[dict] | None = None) -> pd.DataFrame:
        """The paper's main experiment: every single source, both pools, and their leave-one-out forms."""
        pools = {len(names): pooled(names) + leave_one_out(names) for names in (self.pool, self.dynamics)}
        groups = [singles(self.dynamics, self.dynamics), *pools.values()]
        return pd.concat([self.run(trials, setups) for trials in groups], ignore_index=True)

    def leading(self, **options: Any) -> pd.DataFrame:
        """The sources of the paper's Fig. 6 (SIS, SIR, C11, C11L1 and C16) on the pool's dynamics."""
        others = singles(self.pool[:2], self.pool)
        if len(self.dynamics) > len(self.pool):
            others.append(Trial(f"C{len(self.dynamics)}", tuple(self.dynamics), tuple(self.pool)))
        groups = others, pooled(self.pool) + leave_one_out(self.pool)
        return pd.concat([self.run(trials, **options) for trials in groups], ignore_index=True)

    def rankings(self, scores: pd.DataFrame, *by: str) -> pd.DataFrame:
        """Mean scores of the paper's candidates on the pool's targets (Table S2) and on all (Table S4)."""
        small, large = f"C{len(self.pool)}", f"C{len(self.dynamics)}"
        groups = {
            "pool": (self.pool, [*self.pool, small, f"{small}L1", large]),
            "all": (self.dynamics, [*self.dynamics, large, f"{large}L1"]),
        }
        return pd.concat(
            means(
                scores[scores.target.isin(targets) & scores.source.isin(sources)], *by, *SETUP, "source"
            ).assign(targets=name)
            for name, (targets, sources) in groups.items()
        ).reset_index(drop=True)


def means(scores: pd.DataFrame, *by: str) -> pd.DataFrame:
    return pair_means(scores, *by).groupby(list(by), sort=False).mean().reset_index()


def wide(scores: pd.DataFrame, index: Any, columns: Any, measure: str = "nrmse") -> pd.DataFrame:
    """Means of one measure, in the order in which the labels first appear."""
    return scores.pivot_table(measure, index, columns, sort=False)


def against_best(scores: pd.DataFrame, *by: str) -> pd.DataFrame:
    """For each group: the mean n-RMSE of the default and of the best other set-up, and their ratio."""
    errors = wide(scores, list(by), SETUP)
    ours, best = errors["auto", "auto"], errors.drop(columns="auto", level="decoder").min(axis=1)
    return pd.DataFrame({"default": ours, "paper's method": best, "times lower": best / ours})


def chosen(scores: pd.DataFrame) -> pd.DataFrame:
    """The rows whose sentinels were chosen from the data and not at random."""
    return scores[scores.selector != "random"]


def setup_name(parts: Sequence[str]) -> str:
    return ", ".join(NAMES.get(part, part) for part in dict.fromkeys(parts))


def titled(table: pd.DataFrame) -> pd.DataFrame:
    """A table whose columns are set-ups, under their names in the paper."""
    return table.set_axis([setup_name(column) for column in table.columns], axis=1)


def with_paper(table: pd.DataFrame) -> pd.DataFrame:
    """Add the paper's values as paper_nrmse and paper_ratio: Tables S6 and S7 for variants, else S2 to S5."""
    paper = pd.read_csv(REFERENCE / "sentinel-paper-tables.csv")
    paper = paper[paper.table.isin(["S6", "S7"]) == ("variant" in table)].assign(
        measure=lambda t: t.measure.map(lambda name: "paper_nrmse" if "nrmse" in name else "paper_ratio"),
        targets=lambda t: t.targets.map(lambda name: "pool" if name == "transferable11" else "all"),
        decoder=lambda t: t.decoder.replace("linear", "ridge"),
        variant=lambda t: t.variant.where(t.variant == "default", "changed"),
    )
    keys = [key for key in ("targets", "variant", *SETUP, "source") if key in table]
    return table.merge(paper.pivot(index=keys, columns="measure", values="value").reset_index(), how="left")


def beside_paper(table: pd.DataFrame, measure: str, columns: list[str]) -> pd.DataFrame:
    """Sources by set-ups, best source first, each cell with the paper's value in brackets."""
    digits = 2 if measure == "nrmse" else 3
    cells = [
        f"{ours:.{digits}f}" + ("" if pd.isna(paper) else f" ({paper:.{digits}f})")
        for ours, paper in zip(table[measure], table[f"paper_{measure}"], strict=True)
    ]
    grid = table.assign(cell=cells).pivot_table("cell", "source", columns, aggfunc="first", sort=False)
    return titled(grid.loc[table.groupby("source")[measure].median().sort_values().index])


def claims_on(result: Result) -> Callable[..., Claim]:
    """Make claims about one result. A run that left out what a claim names does not test it."""

    def claim(text: str, paper: str, measure: Callable, holds: Callable, fmt: str = "{}") -> Claim:
        def if_present(table: pd.DataFrame) -> Any:
            try:
                value = measure(table)
            except KeyError:
                return None
            return None if isinstance(value, float) and pd.isna(value) else value

        return Claim(text, paper=paper, result=result, measure=if_present, holds=holds, fmt=fmt)

    return claim


def tally(passed: Any) -> tuple[int, int] | None:
    """How many comparisons passed, and out of how many. Show it with `OF`."""
    outcomes = pd.DataFrame(passed).to_numpy(bool)
    return (int(outcomes.sum()), outcomes.size) if outcomes.size else None


def always(count: tuple[int, int]) -> bool:
    return count[0] == count[1]


def mostly(count: tuple[int, int]) -> bool:
    return count[0] > count[1] / 2


OF = "{0[0]} of {0[1]}"
