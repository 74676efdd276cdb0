"""Keep a fitted model in a zip of one JSON document and plain arrays, which runs no code when opened."""

import datetime
import json
import zipfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import is_dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

from netlib.inference.estimator import NetworkInference
from netlib.sentinels.adaptive import AdaptiveDecoder
from netlib.sentinels.calibration import Affine, Calibration
from netlib.sentinels.decoders import LinearDecoder, ShallowDecoder
from netlib.sentinels.model import SentinelModel
from netlib.writers import creating

FORMAT = 1
DOCUMENT = "netlib-model.json"
MAX_BYTES = 4_000_000_000
# Format 1, field by field. A change here needs a new FORMAT, and `load` must still read the older ones.
RECORDS: dict[str, tuple[Any, str]] = {
    "SentinelModel": (
        SentinelModel,
        "decoder_ calibration_ nodes_ n_features_in_ sentinels_ positions_ empty_ sentinel_range_ "
        "nonnegative_",
    ),
    "NetworkInference": (NetworkInference, "jacobian_ scores_ undriven_ owners_ n_features_in_"),
    "AdaptiveDecoder": (
        AdaptiveDecoder,
        "blocks gaps sentinels sweeps anchors known noise penalties noise_measured",
    ),
    "LinearDecoder": (LinearDecoder, "weights"),
    "ShallowDecoder": (ShallowDecoder, "hidden_weights hidden_bias output_weights output_bias"),
    "Calibration": (Calibration, "inward outward"),
    "Affine": (Affine, "gain offset"),
}
COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}
# Labels that are kept as their text, each with the way back. A timestamp is also a date, so order matters.
SPELLED: dict[str, tuple[type, Callable[[str], Any]]] = {
    "timestamp": (datetime.datetime, pd.Timestamp),
    "date": (datetime.date, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.fromisoformat),
    "duration": (datetime.timedelta, pd.Timedelta),
    "decimal": (Decimal, Decimal),
    "uuid": (UUID, UUID),
}


def save(model: SentinelModel | NetworkInference, path: str | Path, overwrite: bool = False) -> None:
    """Write a fitted model to `path` in one step. The default decoder's file holds its training snapshots."""
    if type(model) not in (SentinelModel, NetworkInference):
        raise TypeError(
            f"Only a SentinelModel or a NetworkInference can be saved, not a {type(model).__name__}. "
            "Call save(model, path)."
        )
    if not hasattr(model, "n_features_in_"):
        raise ValueError(f"This {type(model).__name__} is not fitted yet. Call fit first.")
    arrays: list[np.ndarray] = []
    document = json.dumps({"format": FORMAT, "model": _encode(model, arrays)})
    with creating(path, overwrite) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(zipfile.ZipInfo(DOCUMENT), document)
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load(path: str | Path) -> Any:
    """The model that `save` wrote, in this release or an earlier one."""
    with Path(path).expanduser().open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES / 1e9:g} GB")
            document = json.loads(archive.read(DOCUMENT))
            if not document["format"] > FORMAT:
                return _decode(document["model"], archive)
        except Exception as error:  # damage can surface anywhere in zip, JSON or the arrays
            raise ValueError(
                f"{path} is damaged, or is no model saved by netlib ({error}). "
                "Get a fresh copy, or fit and save the model again."
            ) from error
    raise ValueError(
        f"{path} has format {document['format']}, and this release reads up to {FORMAT}. Upgrade netlib."
    )


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """JSON's own values as they are, and any other as {kind: content}. Arrays are set aside in `arrays`."""

    def each(*values: Any) -> list[Any]:
        return [_encode(item, arrays) for item in values]

    kind = type(value).__name__
    if isinstance(value, np.generic):
        value = pd.Index([value]).tolist()[0]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if kind in RECORDS:
        fields = {name: getattr(value, name) for name in RECORDS[kind][1].split()}
        fields |= {} if is_dataclass(value) else {"settings": value.get_params(deep=False)}
        return {kind: {name: _encode(field, arrays) for name, field in fields.items()}}
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, pd.DataFrame):
        return {"table": each(value.to_numpy(), value.index, value.columns)}
    if isinstance(value, pd.RangeIndex):
        return {"range": each(value.start, value.stop, value.step, value.name)}
    if isinstance(value, pd.MultiIndex):
        return {"levels": each(value.tolist(), list(value.names))}
    if isinstance(value, pd.Index):
        return {"index": each(value.tolist(), value.name)}
    if isinstance(value, Mapping | pd.Series):
        return {"mapping": [each(*pair) for pair in value.items()]}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, np.random.Generator | np.random.RandomState):
        return None  # a seed source has no bearing on a fitted model
    for name, container in COLLECTIONS.items():
        if isinstance(value, container):
            return {name: each(*value)}
    for name, (spelled, _) in SPELLED.items():
        if isinstance(value, spelled):
            return {name: str(value)}
    if isinstance(value, Collection):
        return each(*value)
    raise TypeError(
        f"{value!r} is a {kind}, which cannot be saved. Label the nodes with text, numbers, dates or "
        "tuples of those, and give settings as lists or dicts."
    )


def _decode(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return [_decode(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind in RECORDS:
        record, names = RECORDS[kind]
        fields = {name: _decode(content[name], archive) for name in names.split()}
        if is_dataclass(record):
            return RECORDS[kind][0](**fields)
        model = record(**_decode(content["settings"], archive))
        vars(model).update(fields)
        return model
    builders: dict[str, Callable[[Any], Any]] = {
        "array": lambda number: _array(archive, number),
        "table": lambda parts: pd.DataFrame(*parts),
        "range": lambda parts: pd.RangeIndex(*parts[:3], name=parts[3]),
        "levels": lambda parts: pd.MultiIndex.from_tuples(parts[0], names=parts[1]),
        "index": lambda parts: pd.Index(parts[0], name=parts[1], tupleize_cols=False),
        "mapping": dict,
        "bytes": bytes.fromhex,
        **COLLECTIONS,
        **{name: parse for name, (_, parse) in SPELLED.items()},
    }
    return builders[kind](_decode(content, archive))


def _array(archive: zipfile.ZipFile, number: int) -> np.ndarray:
    with archive.open(f"{number}.npy") as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        if member.read():  # reaching the end is also what checks the member's checksum
            raise ValueError("an array is longer than it says")
    return array
