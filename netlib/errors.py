"""Wording shared by error messages."""

from collections.abc import Iterable
from difflib import get_close_matches


def listed(labels: Iterable[object], most: int = 5) -> str:
    """Quote the first few labels and count the rest."""
    shown = [repr(str(label)) if isinstance(label, str) else str(label) for label in labels]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def unknown(kind: str, name: object, known: Iterable[object]) -> ValueError:
    """The error for a name that is not known, with its near matches and the known ones."""
    known = list(known)
    by_spelling = {str(option).lower(): option for option in known}
    near = [by_spelling[match] for match in get_close_matches(str(name).lower(), by_spelling)]
    hint = f" Did you mean {listed(near)}?" if near else ""
    return ValueError(f"Unknown {kind} {name!r}.{hint} Choose from {listed(known, most=40)}.")
