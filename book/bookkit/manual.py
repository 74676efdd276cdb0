"""The manual's pages: those written in book/, and those generated from the notebooks."""

from bookkit import markup
from bookkit.contents import gather, parts
from bookkit.parameters import declared
from bookkit.paths import ROOT


def pages() -> dict[str, str]:
    written = {
        path.relative_to(ROOT / "book").as_posix(): path.read_text("utf-8")
        for path in (ROOT / "book").glob("manual/*.md")
    }
    written["manual/parameters.md"] += _parameters()
    written["manual/departures.md"] += _departures()
    return written


def _parameters() -> str:
    lines = []
    for stem in (stem for stems in parts().values() for stem in stems):
        lines += [
            "",
            f"## `{stem}`",
            "",
            f"{{doc}}`/{stem}`",
            "",
            "| parameter | default | meaning |",
            "|---|---|---|",
        ]
        for name, (default, meaning) in declared(stem).items():
            lines.append(f"| `{name}` | {markup.literal(repr(default))} | {markup.literal(meaning)} |")
    return "\n".join([*lines, ""])


def _departures() -> str:
    lines = []
    for part, in_part in gather("choices").groupby("part", sort=False):
        lines += ["", f"## {part}"]
        for stem, rows in in_part.groupby("stem", sort=False):
            lines += ["", f"{{doc}}`/{stem}`", ""]
            for topic, text in zip(rows["topic"], rows["what and why"], strict=True):
                lines.append(f"- **{markup.literal(topic)}:** {markup.literal(text)}")
    return "\n".join([*lines, ""])
