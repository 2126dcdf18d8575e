"""From Python's values to those that the compiled module takes. A wrong type is a TypeError that names the argument."""

import datetime
import json
import numbers
import operator
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import SceneError
from ._spectrum import spectrum_rows

Keys = Mapping[str, Any]
Paths = Mapping[str, tuple[ArrayLike, ArrayLike]]
FilePath = str | os.PathLike[str]


def wrong_type(what: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{what} must be {wanted}, not {type(value).__name__}")


def whole_number(what: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise wrong_type(what, "a whole number", value)
    number = operator.index(value)
    if abs(number) >= 2**31:
        raise SceneError(f"{what} is past the limit of 2^31")
    return number


def path_bytes(what: str, path: FilePath) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise wrong_type(what, "a string or a path", path)
    if b"\0" in os.fsencode(path):
        raise SceneError(f"{what} holds a null character")
    return os.fsencode(path)


def names(what: str, values: Iterable[str]) -> tuple[str, ...]:
    """One name may stand for a list of it."""
    if not isinstance(values, Iterable):
        raise wrong_type(what, "a list of names", values)
    listed = (values,) if isinstance(values, str) else tuple(values)
    for value in listed:
        if not isinstance(value, str):
            raise wrong_type(f"each of {what}", "a name", value)
    return listed


def real_array(what: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise SceneError(f"{what} is not an array: {error}") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{what} must be real numbers, not {array.dtype.name}")
    return array.astype(np.float64, order="C", copy=False)


def _toml(key: str, value: Any, depth: int = 0) -> str:
    if depth > 8:
        raise SceneError(f"{key} is nested too deeply")
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars, and other libraries' tensors
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, str | os.PathLike):
        # TOML's strings are JSON's, but for one more character that must be escaped.
        return json.dumps(path_bytes(key, value).decode(), ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        pairs = (
            f"{_toml(key, str(name))}={_value(f'{key}.{name}', inner, depth + 1)}" for name, inner in value.items()
        )
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return "[" + ",".join(_toml(key, item, depth + 1) for item in value) + "]"
    raise wrong_type(f"the value of {key}", "a number, a flag, text, a path, a list or a dict", value)


def _value(key: str, value: Any, depth: int = 0) -> str:
    is_spectrum = re.fullmatch(r"waves\..+\.spectrum", key)
    return _toml(key, spectrum_rows(key, value) if is_spectrum else value, depth)


def _dotted(key: str) -> str:
    """Quotes a table's own name, such as that of objects.life raft.mesh."""
    group, _, rest = key.partition(".")
    name, dot, inner = rest.partition(".")
    if re.fullmatch(r"[A-Za-z0-9_-]*|[\"'].*", name.strip()) or re.search(r"[=\n]", key):
        return key
    return f"{group}.{_toml(key, name.strip())}{dot}{inner}"


def overrides(what: str, keys: Keys | None) -> list[tuple[bytes, bytes]]:
    """As --set takes them. A value of None unsets its key."""
    if keys is None:
        return []
    if not isinstance(keys, Mapping):
        raise wrong_type(what, 'a dict, such as {"wind.speed": 14}', keys)
    pairs = [
        ("unset", _toml(key, [key])) if keys[key] is None else (_dotted(key), _value(key, keys[key]))
        for key in names(f"the keys of {what}", keys)
    ]
    return [(key.encode(), value.encode()) for key, value in pairs]


def _object_path(name: str, path: tuple[ArrayLike, ArrayLike]) -> _native.ObjectPath:
    what = f"the path of {name}"
    if not isinstance(path, Sequence) or len(path) != 2:
        raise TypeError(f"{what} must be a pair, (times, poses)")
    times, poses = real_array(f"{what}: times", path[0]), real_array(f"{what}: poses", path[1])
    if poses.size == 0:
        poses = poses.reshape(0, 3)
    if times.ndim != 1 or poses.ndim != 2 or poses.shape[1] not in (3, 4, 6):
        raise SceneError(
            f"{what} must have n times, and n poses of (x, y, z), (x, y, z, heading) or "
            f"(x, y, z, heading, pitch, roll); its shapes are {times.shape} and {poses.shape}"
        )
    return _native.ObjectPath(times, poses)


def step(frame: int | None, time: float | None, keys: Keys | None, paths: Paths | None, first: int) -> _native.Step:
    """`first` is the frame to take if neither is given."""
    if frame is not None and time is not None:
        raise TypeError("give a frame or a time, not both")
    if isinstance(frame, float):
        raise TypeError("frame must be a whole number, not float; for seconds, write time=")
    if time is not None and (isinstance(time, str | bool) or not hasattr(time, "__float__")):
        raise wrong_type("time", "a number of seconds", time)
    paths = {} if paths is None else paths
    if not isinstance(paths, Mapping):
        raise wrong_type("paths", 'a dict, such as {"ferry": (times, poses)}', paths)
    return _native.Step(
        first if frame is None else whole_number("frame", frame),
        None if time is None else float(time),
        overrides("set", keys),
        [(name, _object_path(name, paths[name])) for name in names("the keys of paths", paths)],
    )
