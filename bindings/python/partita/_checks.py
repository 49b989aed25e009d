"""From what users pass to what the library takes: contiguous arrays of one type, with any fault named by its row."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import bad

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int32]
Flags: TypeAlias = NDArray[np.bool_]
PathLike: TypeAlias = "str | os.PathLike[str]"
Colors: TypeAlias = "ArrayLike | str"

_T = TypeVar("_T")

LARGEST = 1e30
MOST_PIXELS = 2**14


def row(name: str, index: Sequence[int]) -> str:
    if not index:
        return name
    return f"{name}, row {index[0] if len(index) == 1 else tuple(index)}"


def refuse_first(name: str, values: NDArray[Any], is_bad: Flags, cause: str, *, in_rows: bool = True) -> None:
    """Raise for the first of `values` that is bad. With `in_rows`, the last axis runs along a row."""
    if is_bad.any():
        index = tuple(int(i) for i in np.unravel_index(is_bad.argmax(), is_bad.shape))
        raise bad(row(name, index[:-1] if in_rows else index), f"{values[index]:g} {cause}")


def _shape_of_row(values: Any) -> tuple[int, ...] | None:
    try:
        return np.shape(values)
    except ValueError:
        return None


def _refuse_ragged(name: str, values: Any) -> None:
    shapes = [_shape_of_row(value) for value in values] if isinstance(values, Sequence) else []
    usual = max(dict.fromkeys(shapes), key=shapes.count, default=None)
    for i, shape in enumerate(shapes):
        if shape is None or shape != usual:
            raise bad(row(name, [i]), "it has another length than the other rows")


def numbers(name: str, values: ArrayLike, *, is_vector: bool = True) -> Floats:
    """Any shape, and finite. It is a copy only if it has to be. One axis alone is a row if it `is_vector`."""
    try:
        given = np.asanyarray(values)
        if given.dtype.kind not in "biufO" or values is None:
            raise TypeError(given.dtype)
        array: Floats = np.require(given, np.float64, ["C", "ALIGNED", "ENSUREARRAY"])
    except (TypeError, ValueError, OverflowError):
        if not isinstance(values, str):
            _refuse_ragged(name, values)
        raise TypeError(
            f"{name}: expected real numbers, not {getattr(values, 'dtype', type(values).__name__)}"
        ) from None
    in_rows = is_vector or array.ndim > 1
    if isinstance(given, np.ma.MaskedArray):
        refuse_first(name, array, given.mask & np.ones(array.shape, bool), "is masked", in_rows=in_rows)
    # Both carry NaN, and need no temporary array.
    if array.size > 0 and not -LARGEST <= array.min() <= array.max() <= LARGEST:
        refuse_first(name, array, ~np.isfinite(array), "is not a finite number", in_rows=in_rows)
        refuse_first(name, array, abs(array) > LARGEST, f"is larger than {LARGEST:g}", in_rows=in_rows)
    return array


def shaped(name: str, values: ArrayLike, *shape: int | str) -> Floats:
    """A letter in `shape` is any length."""
    array = numbers(name, values, is_vector=isinstance(shape[0], int))
    if array.shape == (0,) and isinstance(shape[0], str):
        return array.reshape([0 if isinstance(length, str) else length for length in shape])
    if array.ndim != len(shape) or any(isinstance(n, int) and n != m for n, m in zip(shape, array.shape, strict=True)):
        raise bad(name, f"expected shape {shape}, not {array.shape}".replace("'", ""))
    return array


def points(name: str, values: ArrayLike, dimensions: int = 3) -> Floats:
    """One point, or an array of any shape of them. Those in 2D get z = 0."""
    array = numbers(name, values)
    if array.shape == (0,):
        return array.reshape(0, 3)
    if array.shape[-1:] not in ((3,), (dimensions,)):
        raise bad(name, f"expected shape (n, {dimensions}), not {array.shape}")
    return array if array.shape[-1] == 3 else np.concatenate([array, np.zeros_like(array[..., :1])], axis=-1)


def indices(name: str, values: ArrayLike, count: int, *, lowest: int = 0) -> Indices:
    """Whole numbers from `lowest` up to but not including `count`."""
    array = numbers(name, values, is_vector=False)
    refuse_first(name, array, array != np.floor(array), "is not a whole number", in_rows=array.ndim > 1)
    is_outside = (array < lowest) | (array >= count)
    refuse_first(name, array, is_outside, f"is not from {lowest} to {count - 1}", in_rows=array.ndim > 1)
    return array.astype(np.int32)


def size(name: str, value: float) -> float:
    array = numbers(name, value)
    if array.ndim != 0 or array < 0:
        raise bad(name, f"expected one number that is not negative, not {value}")
    return float(array)


def pixels(name: str, value: float) -> float:
    if size(name, value) > MOST_PIXELS:
        raise bad(name, f"{value} is over {MOST_PIXELS}")
    return size(name, value)


def spread(name: str, values: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    try:
        return np.array(np.broadcast_to(values, shape), order="C")
    except ValueError:
        raise bad(name, f"expected one for all, or shape {shape}, not {values.shape}") from None


def choice(name: str, value: str, literal: Any) -> int:
    """The names of a `Literal` are in the order of the library's enumeration."""
    names = get_args(literal)
    if value not in names:
        raise bad(name, f"{value!r} is unknown; use {', '.join(map(repr, names))}")
    return names.index(value)


def instance(name: str, value: _T | None, kind: type[_T]) -> _T:
    """None is the default one."""
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"{name}: expected a {kind.__name__}, not {type(value).__name__}")
    return kind() if value is None else value


def existing(path: PathLike) -> PathLike:
    """Raise Python's usual errors for a file that is missing."""
    os.stat(os.fspath(path))
    return path


def _named_color(name: str, text: str) -> Sequence[float]:
    if text.startswith("#"):
        digits = "".join(2 * digit for digit in text[1:]) if len(text) in (4, 5) else text[1:]
        if len(digits) in (6, 8) and all(digit in "0123456789abcdefABCDEF" for digit in digits):
            return [byte / 255 for byte in bytes.fromhex(digits.ljust(8, "f"))]
    try:
        from matplotlib.colors import to_rgba

        return list(to_rgba(text))
    except ImportError:
        raise bad(name, f"{text!r} is not '#rrggbb', and names of colours need matplotlib") from None
    except ValueError:
        raise bad(name, f"{text!r} is not a colour") from None


def colors(name: str, values: Colors, alpha: float | None = None) -> NDArray[np.float32]:
    """From sRGB to linear light with an alpha, along the last axis."""
    if isinstance(values, str):
        values = _named_color(name, values)
    elif isinstance(values, Sequence | np.ndarray) and np.iterable(values) and isinstance(next(iter(values), 0), str):
        values = [_named_color(row(name, [i]), str(text)) for i, text in enumerate(values)]
    array = numbers(name, values)
    if array.shape[-1:] not in ((3,), (4,)):
        raise bad(name, f"expected 3 or 4 numbers for each colour, not shape {array.shape}")
    if getattr(values, "dtype", None) == np.uint8:
        array = array / 255
    refuse_first(name, array, (array < 0) | (array > 1), "is not from 0 to 1; give bytes as uint8")
    rgb = array[..., :3]
    linear = np.ones((*array.shape[:-1], 4), np.float32)
    linear[..., :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    if alpha is not None:
        if size("alpha", alpha) > 1:
            raise bad("alpha", f"{alpha} is not from 0 to 1")
        linear[..., 3] = alpha
    elif array.shape[-1] == 4:
        linear[..., 3] = array[..., 3]
    return linear


def color(name: str, value: Colors, alpha: float | None = None) -> NDArray[np.float32]:
    linear = colors(name, value, alpha)
    if linear.ndim != 1:
        raise bad(name, f"expected one colour, not {linear.size // 4}")
    return linear
