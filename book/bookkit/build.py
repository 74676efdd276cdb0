"""`make book` and `make paper`: execute the notebooks that need it, then render the book."""

import hashlib
import os
import time
from pathlib import Path

import pandas as pd
from filelock import FileLock
from joblib import Parallel, delayed
from tqdm import tqdm

from bookkit import manual, published
from bookkit.contents import parts
from bookkit.execute import execute
from bookkit.paths import NOTEBOOKS, ROOT, SOURCE
from bookkit.render import render, stage
from netlib.errors import unknown

GATHERING = "scorecard", "index"  # they read what the other chapters leave
LARGE = "large_networks"
PART_OF_CAPTION = {"Part I": "1", "Part II": "2", "Part III": "3", "Your own data": "3"}
INPUTS = "netlib/**/*.*", "book/bookkit/*.py", "book/*/*.csv", "benchmarks/results/*", "notebooks/examples/*"


def paper_notebooks(part: str) -> dict[str, list[str]]:
    """The notebooks that `make paper PART=...` runs at full size, by part."""
    by_part: dict[str, list[str]] = {"1": [], "2": [], "3": []}
    for caption, stems in parts().items():
        if number := PART_OF_CAPTION.get(caption.split(":")[0]):
            by_part[number] += [stem for stem in stems if stem != LARGE]
    if not part:
        return by_part
    by_part["large"] = [LARGE]
    if part not in by_part:
        raise unknown("PART", part, by_part)
    return {part: by_part[part]}


def build_book(full_size: dict[str, list[str]]) -> Path:
    SOURCE.mkdir(parents=True, exist_ok=True)
    with FileLock(SOURCE.parent / "build.lock"):  # a second build waits, and then finds the work done
        for part, stems in full_size.items():
            _publish(part, stems)
        done = {stem for stems in full_size.values() for stem in stems}
        chapters = [stem for stems in parts().values() for stem in stems if stem not in {*done, *GATHERING}]
        shared = _digest(
            [path for pattern in INPUTS for path in ROOT.glob(pattern) if "__pycache__" not in path.parts]
        )
        _refresh({stem: shared + _digest([NOTEBOOKS / f"{stem}.py"]) for stem in chapters})
        _refresh(
            dict.fromkeys(
                GATHERING, shared + _digest([*NOTEBOOKS.glob("*.py"), *SOURCE.glob("results/*/.claims.json")])
            )
        )
        stage(SOURCE, manual.pages())
        render(SOURCE, ROOT, ROOT / "_toc.yml", strict=True)
    return Path("_build/html/index.html")


def _publish(part: str, stems: list[str]) -> None:
    """One notebook at a time, each with all the cores."""
    began, cached = time.monotonic(), len(list(Path(os.environ["NETLIB_CACHE"]).glob("results/*")))
    for position, stem in enumerate(stems, start=1):
        print(f"Part {part}, chapter {position} of {len(stems)}: {stem}", flush=True)
        execute(stem, SOURCE, "publish", {"profile": "paper"})
    row = {"part": f"part {part}", "wall_seconds": round(time.monotonic() - began), "cached_at_start": cached}
    published.write(
        "builds", pd.DataFrame([row | published.circumstances()]), lambda old: old.part == row["part"]
    )


def _refresh(digests: dict[str, str]) -> None:
    """Quick notebooks are short, so they run side by side with one core each."""
    stale = [stem for stem, digest in digests.items() if not _stamp(stem, digest).exists()]
    calls = (delayed(_execute_quick)(stem, digests[stem]) for stem in stale)
    if stale:
        workers = Parallel(
            int(os.environ.get("NETLIB_JOBS") or -1), return_as="generator_unordered", batch_size=1
        )
        list(tqdm(workers(calls), "Notebooks", len(stale), unit="notebook", smoothing=0))


def _execute_quick(stem: str, digest: str) -> None:
    os.environ["NETLIB_JOBS"] = "1"
    execute(stem, SOURCE, "book", {})
    _stamp(stem, digest).touch()


def _stamp(stem: str, digest: str) -> Path:
    return SOURCE / "results" / stem / f".{digest}.done"


def _digest(paths: list[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()[:16]
