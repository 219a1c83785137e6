"""A message's `rest`: as JSON, those fields of a value that have no field in the message.

So a value crosses whole, and gains a field with no change to any message.
"""

from __future__ import annotations

import json
from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass
from enum import Enum
from pkgutil import resolve_name
from typing import Any

import numpy as np

from tutee.errors import BadInput

_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, set, frozenset, dict)}


def fields_but(value: Any, *carried: str) -> dict[str, Any]:
    names = (field.name for field in fields(value) if field.init)
    return {name: getattr(value, name) for name in names if name not in carried}


def rest_message(values: dict[str, Any]) -> str:
    return json.dumps({name: _plain(value) for name, value in values.items()}) if values else ""


def rest_from(text: str) -> dict[str, Any]:
    try:
        return {name: _restored(value) for name, value in json.loads(text or "{}").items()}
    except (ValueError, TypeError, KeyError, AttributeError, ImportError) as error:
        raise BadInput(
            "bad_message", f"A message's `rest` was changed, or is of another version: {error}"
        ) from error


def _plain(value: Any) -> Any:
    name = f"{type(value).__module__}:{type(value).__qualname__}"
    if isinstance(value, Enum):
        return {"kind": name, "fields": {"value": _plain(value.value)}}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray):
        data = b64encode(value.tobytes()).decode()
        return {"kind": "array", "type": value.dtype.str, "shape": value.shape, "data": data}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if type(value) in _COLLECTIONS.values():
        items = value.items() if isinstance(value, dict) else value
        return {"kind": type(value).__name__, "items": [_plain(item) for item in items]}
    return {"kind": name, "fields": {key: _plain(one) for key, one in fields_but(value).items()}}


def _restored(plain: Any) -> Any:
    if isinstance(plain, list):
        return tuple(map(_restored, plain))
    if not isinstance(plain, dict):
        return plain
    name = plain["kind"]
    if name == "array":
        return np.frombuffer(bytearray(b64decode(plain["data"])), plain["type"]).reshape(
            plain["shape"]
        )
    if name in _COLLECTIONS:
        return _COLLECTIONS[name](map(_restored, plain["items"]))
    # Only tutee's own values, so that a message can never name code to run.
    kind: Any = resolve_name(name) if name.startswith("tutee.") else None
    ours = isinstance(kind, type) and kind.__module__.startswith("tutee.")
    if not (ours and (is_dataclass(kind) or issubclass(kind, Enum))):
        raise TypeError(f"{name} is no value of tutee's")
    return kind(**{key: _restored(one) for key, one in plain["fields"].items()})
