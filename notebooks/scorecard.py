# %% [markdown]
# # Scorecard
#
# Every chapter ends with the claims that it can check. This page gathers them.
#
# - For Parts I and II, a claim is the paper's, beside the paper's value. Where the paper gives words and no number, the claim
#   says which bar we set.
# - For Part III and the case studies, a claim is a target that we set ourselves.
# - The code computes each verdict from the *recorded full run* of `make paper`. *This run* is the build that made the page. At
#   the quick profile it has small inputs, so its values differ, and a dash marks what it cannot test.

# %% tags=["parameters"]
profile = "quick"  # "quick" or "paper"; the page only gathers what the other chapters found

# %% tags=["hide-input"]
from bookkit import Chapter, scorecard

chapter = Chapter(profile)
chapter.table(scorecard.totals(), caption="Claims by part and verdict.")

# %% [markdown]
# ## What does not hold

# %% tags=["hide-input"]
scorecard.show_failures()

# %% [markdown]
# ## Every claim

# %% tags=["hide-input"]
scorecard.show_all()

# %% [markdown]
# ## Where the recorded results come from
#
# The files are in `book/published/`. There, `provenance.csv` gives each one's notebook, commit, versions, hardware and wall time.

# %% tags=["hide-input"]
chapter.table(
    lambda t: t[["part", "wall_seconds", "cached_at_start", "date", "commit", "hardware"]].rename(
        columns={"wall_seconds": "wall time (s)", "cached_at_start": "results in the cache at its start"}
    ),
    chapter.recorded("builds"),
    caption="The last run of each part of make paper.",
    index=False,
)
