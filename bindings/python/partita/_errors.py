"""How the package reports input that it cannot use."""

from __future__ import annotations

import inspect
import os
import warnings
from pathlib import Path


class Error(Exception):
    """The input or the machine is at fault. The message is one line: "file: place: cause"."""

    __module__ = "partita"

    file: Path | None = None
    place: str = ""
    cause: str = ""


class InputError(Error, ValueError):
    """An argument is at fault, and not a file."""

    __module__ = "partita"


class InputWarning(UserWarning):
    """Some input was repaired or passed over."""

    __module__ = "partita"


def error_of(message: str, file: bytes, place: str, cause: str) -> Error:
    error = Error(message) if file else InputError(message)
    error.file = Path(os.fsdecode(file)) if file else None
    error.place = place
    error.cause = cause
    return error


def bad(place: str, cause: str) -> Error:
    return error_of(f"{place}: {cause}", b"", place, cause)


def warn(message: str) -> None:
    """Warn, blaming the first caller outside the package."""
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, InputWarning, stacklevel=level)
