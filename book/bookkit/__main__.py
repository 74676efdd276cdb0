"""What the Makefile calls. Its variables arrive in the environment, so no shell reads the user's text."""

import os
import sys


def main(target: str) -> None:
    if target == "run":
        from bookkit.single import run_notebook

        page = run_notebook(*(os.environ.get(f"RUN_{name}", "") for name in ("NB", "ARGS", "OUT")))
    else:
        from bookkit.build import build_book, paper_notebooks

        page = build_book(paper_notebooks(os.environ.get("PART", "")) if target == "paper" else {})
    print(f"Open {page}")


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except ValueError as error:
        sys.exit(str(error))
