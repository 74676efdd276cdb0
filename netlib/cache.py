"""The disk cache of heavy results. An entry is whole or absent, whatever happens to its writer."""

import hashlib
import os
import pickle
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

CHECKSUM_BYTES = hashlib.sha256().digest_size


def read(key: str) -> Any:
    """The stored value. Raises KeyError if the entry is absent or damaged."""
    try:
        content = memoryview(_path(key).read_bytes())
    except FileNotFoundError:
        raise KeyError(key) from None
    checksum, payload = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        raise KeyError(key)
    return pickle.loads(payload)


def write(key: str, value: Any) -> None:
    payload = pickle.dumps(value)
    with replacing(_path(key)) as draft, draft.open("wb") as file:
        file.writelines([hashlib.sha256(payload).digest(), payload])


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path that takes the place of `path`, in one step, once it is fully written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _path(key: str) -> Path:
    return Path(os.environ.get("NETLIB_CACHE") or user_cache_path("netlib")) / "results" / key
