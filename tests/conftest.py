import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests compute afresh, on this machine, and leave the user's cache alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NETLIB_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("NETLIB_JOBS", "1")
        patch.delenv("SCHEDULER", raising=False)
        yield


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("NETLIB_DATA"):
        pytest.skip("needs the data files: set NETLIB_DATA to their folder")
    return Path(os.environ["NETLIB_DATA"])
