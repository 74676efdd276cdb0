"""Where things lie in the checkout."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = ROOT / "notebooks"
PUBLISHED = ROOT / "book" / "published"
SOURCE = ROOT / "_build" / "source"  # executed notebooks and pages, as Sphinx reads them
BENCHMARKS = ROOT / "benchmarks" / "results"
