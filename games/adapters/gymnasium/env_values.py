"""Carries observations, action spaces and actions through JSON, keeping each array's dtype and shape."""

from __future__ import annotations

import base64
import math
import zlib
from typing import Any

import numpy
from gymnasium import spaces

# A larger array is compressed.
MAX_LISTED_VALUES = 1024


def encode(value: Any) -> Any:
    if isinstance(value, numpy.ndarray):
        return encode_array(value)
    if isinstance(value, numpy.generic):
        return encode(value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return {"$type": "float", "value": str(value)}
    if isinstance(value, tuple):
        return {"$type": "tuple", "items": [encode(item) for item in value]}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        if all(isinstance(key, str) for key in value):
            return {key: encode(item) for key, item in value.items()}
        return {"$type": "dict", "items": [encode(list(pair)) for pair in value.items()]}
    if value is None or isinstance(value, (int, float, str)):
        return value
    raise TypeError(f"an observation cannot contain an object of type {type(value).__name__}")


def encode_array(array: Any) -> dict[str, Any]:
    header = {"$type": "array", "dtype": str(array.dtype), "shape": array.shape}
    if array.size <= MAX_LISTED_VALUES or array.dtype.hasobject:
        return {**header, "values": encode(array.ravel().tolist())}
    return {**header, "zlib": base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()}


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return [decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    kind = value.get("$type")
    if kind == "array":
        return decode_array(value)
    if kind == "float":
        return float(value["value"])
    if kind == "tuple":
        return tuple(decode(value["items"]))
    if kind == "dict":
        return dict(decode(value["items"]))
    return {key: decode(item) for key, item in value.items()}


def decode_array(encoded: dict[str, Any]) -> Any:
    if "values" in encoded:
        return numpy.array(decode(encoded["values"]), encoded["dtype"]).reshape(encoded["shape"])
    data = bytearray(zlib.decompress(base64.b64decode(encoded["zlib"])))
    return numpy.frombuffer(data, encoded["dtype"]).reshape(encoded["shape"])


def encode_space(space: Any) -> dict[str, Any]:
    """An action space without its random generator."""
    if isinstance(space, spaces.Discrete):
        return {"kind": "Discrete", "n": int(space.n), "start": int(space.start)}
    if isinstance(space, spaces.Box):
        return {"kind": "Box", "low": encode(space.low), "high": encode(space.high), "dtype": str(space.dtype)}
    if isinstance(space, spaces.MultiDiscrete):
        return {"kind": "MultiDiscrete", "nvec": encode(space.nvec), "start": encode(space.start)}
    if isinstance(space, spaces.MultiBinary):
        return {"kind": "MultiBinary", "n": encode(space.n)}
    if isinstance(space, spaces.Tuple):
        return {"kind": "Tuple", "spaces": [encode_space(part) for part in space.spaces]}
    if isinstance(space, spaces.Dict):
        return {"kind": "Dict", "spaces": {key: encode_space(part) for key, part in space.spaces.items()}}
    raise TypeError(f"an action space of type {type(space).__name__} is not supported")


def decode_space(encoded: dict[str, Any]) -> Any:
    if encoded["kind"] == "Tuple":
        return spaces.Tuple([decode_space(part) for part in encoded["spaces"]])
    if encoded["kind"] == "Dict":
        return spaces.Dict([(key, decode_space(part)) for key, part in encoded["spaces"].items()])
    arguments = {key: decode(value) for key, value in encoded.items() if key != "kind"}
    return getattr(spaces, encoded["kind"])(**arguments)


def parse_action(space: Any, action: Any) -> Any:
    """Convert a bot's JSON into a member of `space`, or raise ValueError. A Box's action is clipped to its bounds."""
    if isinstance(space, spaces.Tuple):
        if not isinstance(action, list) or len(action) != len(space.spaces):
            raise ValueError(f"it is not a list of {len(space.spaces)} parts")
        return tuple(parse_action(part, item) for part, item in zip(space.spaces, action))
    if isinstance(space, spaces.Dict):
        if not isinstance(action, dict) or set(action) != set(space.spaces):
            raise ValueError(f"it is not a dictionary with the keys {list(space.spaces)}")
        return {key: parse_action(part, action[key]) for key, part in space.spaces.items()}
    return parse_numbers(space, action)


def parse_numbers(space: Any, action: Any) -> Any:
    numbers = numpy.asarray(action)
    if numbers.dtype.kind not in "biuf":
        raise ValueError("it is not made of numbers")
    if numbers.shape != space.shape:
        raise ValueError(f"its shape is {numbers.shape} instead of {space.shape}")
    if isinstance(space, spaces.Box):
        numbers = numpy.clip(numbers, space.low, space.high)
    with numpy.errstate(all="ignore"):
        converted = numpy.asarray(numbers, space.dtype)
    is_exact = converted.dtype.kind == "f" or numpy.array_equal(converted, numbers)
    if not (is_exact and numpy.isfinite(converted).all() and space.contains(converted)):
        raise ValueError("it is out of range")
    return int(converted) if isinstance(space, spaces.Discrete) else converted
