"""What the notebooks and the build share: pages, figures, claims and recorded results."""

from bookkit.chapter import Chapter
from bookkit.claims import Claim

__all__ = ["Chapter", "Claim"]
