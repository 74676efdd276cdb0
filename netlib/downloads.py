"""Find a published data file: in the NETLIB_DATA folder, or by a checked download."""

import hashlib
import os
import tarfile
import tomllib
from pathlib import Path

from platformdirs import user_cache_path

from netlib.cache import replacing

SOURCES = tomllib.loads(Path(__file__).with_name("sources.toml").read_text(encoding="utf-8"))["source"]


def fetch(name: str) -> Path:
    """The local path of a file listed in `sources.toml`, checked against its sha256."""
    source = next(source for source in SOURCES if name in source["files"])
    folder = os.environ.get("NETLIB_DATA")
    path = Path(folder or Path(os.environ.get("NETLIB_CACHE") or user_cache_path("netlib")) / "data") / name
    url, sha256 = source["url"].format(name=path.name), source["files"][name]
    if _matches(path, sha256):
        return path
    if folder and path.exists():
        raise ValueError(f"{name} in NETLIB_DATA ({folder}) has the wrong sha256. Replace it from {url}.")
    if folder:
        raise FileNotFoundError(
            f"{name} is not in NETLIB_DATA ({folder}). Put it there from {url}, "
            "or unset NETLIB_DATA to download it."
        )
    try:
        _download(url, source.get("member"), path, sha256)
    except (OSError, ValueError, KeyError, EOFError, tarfile.TarError) as error:
        raise OSError(
            f"Could not download {name} from {url}. Try again, or set NETLIB_DATA to a folder that holds "
            f"{name}. Cause: {error}"
        ) from error
    return path


def _download(url: str, member: str | None, path: Path, sha256: str) -> None:
    import pooch

    if member is None:
        pooch.retrieve(url, sha256, path.name, path.parent)
        return
    archive = path.parent.parent / Path(url).name
    if not archive.exists():
        # The hashes are those of the members, so the archive itself comes unchecked.
        with replacing(archive) as draft:
            pooch.HTTPDownloader()(url, str(draft), None)
    try:
        with tarfile.open(archive) as tar, replacing(path) as draft:
            content = tar.extractfile(member.format(folder=path.parent.name, name=path.name))
            draft.write_bytes(content.read() if content else b"")
            if not _matches(draft, sha256):
                raise ValueError("the archive's copy has the wrong sha256")
    except Exception:
        archive.unlink()  # so that the next try starts afresh
        raise


def _matches(path: Path, sha256: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256
