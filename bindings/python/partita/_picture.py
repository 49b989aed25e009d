"""Cameras, and the pictures that they take."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _checks, _core
from ._checks import Colors, Floats, PathLike
from ._errors import bad

Up: TypeAlias = Literal["y", "z"]
Method: TypeAlias = Literal["spans", "painter", "depth-buffer", "depth-sort"]
ColorBy: TypeAlias = Literal["material", "fragment", "leaf", "rank"]
Anchor: TypeAlias = Literal["start", "middle", "end"]
ShapeKind: TypeAlias = Literal["fill", "stroke", "disc", "text"]

PREVIEW_SIZE = (640, 400)
_SHAPE = np.dtype([("rgba", "u4"), ("size", "f4"), ("rest", "i4", 6)])


@dataclass(frozen=True, eq=False)
class Camera:
    """Where a picture is taken from. Whatever is None is chosen to suit the model.

    `field_of_view` is in degrees, from the bottom of the picture to its top. `up` is by default "z" for figures and
    solids, and "y" for meshes and trees.
    """

    eye: ArrayLike | None = None
    target: ArrayLike | None = None
    field_of_view: float | None = None
    up: Up | None = None
    orthographic: bool = False


def view_fields(camera: Camera | None, size: tuple[int, int], up: Up) -> dict[str, object]:
    camera = _checks.instance("camera", camera, Camera)
    fields = vars(camera) | {"up": _checks.choice("up", camera.up or up, Up)}
    for key in ("eye", "target"):
        fields[key] = None if fields[key] is None else _checks.shaped(key, fields[key], 3)
    width, height = _checks.indices("size", _checks.shaped("size", size, 2), _checks.MOST_PIXELS + 1, lowest=1).tolist()
    return {"camera": fields, "width": width, "height": height}


def _camera_from(fields: dict[str, Any]) -> Camera:
    eye, target = (tuple(np.frombuffer(fields[key]).tolist()) for key in ("eye", "target"))
    return Camera(eye, target, fields["field_of_view"], "z" if fields["z_is_up"] else "y", fields["orthographic"])


def suffix_of(path: PathLike, *known: str) -> str:
    suffix = Path(os.fsdecode(path)).suffix.lower()
    if suffix not in known:
        raise bad("path", f"the extension of {os.fspath(path)!r} must be {' or '.join(known)}")
    return suffix


@dataclass(frozen=True, repr=False, eq=False)
class Image:
    """A picture in pixels: sRGB bytes of shape (height, width, 3), and the camera, with nothing left out."""

    pixels: NDArray[np.uint8]
    camera: Camera

    def png(self) -> bytes:
        """Return the bytes of a PNG file."""
        height, width, _ = self.pixels.shape
        return _core.encode_png(width=width, height=height, rgb=np.ascontiguousarray(self.pixels, np.uint8))

    def save(self, path: PathLike) -> None:
        """Write a .png."""
        suffix_of(path, ".png")
        _core.write_file(path=path, data=self.png())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        return f"<Image of {self.pixels.shape[1]}x{self.pixels.shape[0]} pixels>"


def render(
    camera: Camera | None,
    size: tuple[int, int],
    *,
    method: Method,
    up: Up = "y",
    color_by: ColorBy = "material",
    supersampling: int = 2,
    background: Colors = "#fff",
    cull_back_faces: bool = False,
    **subject: object,
) -> Image:
    fields = _core.render(
        method=_checks.choice("method", method, Method),
        color_by=_checks.choice("color_by", color_by, ColorBy),
        supersampling=supersampling,
        background=_checks.color("background", background),
        cull_back_faces=cull_back_faces,
        **view_fields(camera, size, up),
        **subject,
    )
    pixels = np.frombuffer(fields["rgb"], np.uint8).reshape(int(size[1]), int(size[0]), 3)
    return Image(pixels, _camera_from(fields["camera"]))


@dataclass(frozen=True, eq=False)
class Shape:
    """Something to paint. Its paths are in pixels, from the top left corner, with y downwards.

    A fill's paths are closed rings, with holes running the other way; its `size` is the width of a rim to stroke in
    its own colour. A stroke's are open lines of width `size`, with round joins, and round ends unless it
    `has_flat_ends`. A disc has one point, and so has a text's first path; any more are rings, outside which the text is
    hidden. Their `size` is the diameter or the height. `color` is sRGB and alpha, from 0 to 1.
    """

    kind: ShapeKind
    paths: list[Floats]
    color: tuple[float, ...]
    size: float
    text: str
    anchor: Anchor
    has_flat_ends: bool


@dataclass(frozen=True, eq=False)
class Sheet:
    """Translucent fills of one alpha that lie side by side: those of `Picture.shapes` from `start` up to `stop`.

    Smoothed one at a time, they would show seams. To have none, stroke all their rims, fill them opaque over those,
    clip that to `rings`, and blend the whole by their alpha.
    """

    start: int
    stop: int
    rings: list[Floats]


def _paths_of(fields: dict[str, Any]) -> Callable[[int, int], list[Floats]]:
    points = np.frombuffer(fields["points"]).reshape(-1, 2)
    starts = np.frombuffer(fields["path_starts"], np.uint32).tolist()
    return lambda first, count: [points[starts[i] : starts[i + 1]] for i in range(first, first + count)]


class Picture:
    """A vector picture, as `Figure.draw` gives. Its shapes are in an order that is right to paint."""

    def __init__(self, handle: _core.Picture, size: tuple[int, int]) -> None:
        self._handle = handle
        self.size = size

    @property
    def camera(self) -> Camera:
        """With nothing left out. Pass it on to draw the same view again."""
        return _camera_from(_core.picture_camera(picture=self._handle))

    def shapes(self) -> Iterator[Shape]:
        """Yield the shapes in painting order."""
        fields = _core.picture_shapes(picture=self._handle)
        rows = np.frombuffer(fields["shapes"], _SHAPE)
        paths = _paths_of(fields)
        kinds, anchors = get_args(ShapeKind), get_args(Anchor)
        # By columns, and with colours shared: each list or tuple of a shape's own is work for the garbage collector.
        distinct, color_numbers = np.unique(rows["rgba"], return_inverse=True)
        colors = list(zip(*(distinct.view(np.uint8).reshape(-1, 4).T / 255).tolist(), strict=True))
        columns = (color_numbers.tolist(), rows["size"].tolist(), *rows["rest"].T.tolist())
        for color, size, kind, anchor, first, count, text, is_flat in zip(*columns, strict=True):
            words = fields["texts"][text] if text >= 0 else ""
            yield Shape(kinds[kind], paths(first, count), colors[color], size, words, anchors[anchor], bool(is_flat))

    def sheets(self) -> Iterator[Sheet]:
        """Yield the runs of shapes that are best painted as one."""
        fields = _core.picture_shapes(picture=self._handle)
        paths = _paths_of(fields)
        for start, count, first_path, path_count in np.frombuffer(fields["sheets"], np.uint32).reshape(-1, 4).tolist():
            yield Sheet(start, start + count, paths(first_path, path_count))

    def svg(self) -> str:
        """Return an SVG document."""
        return _core.encode_svg(picture=self._handle).decode()

    def pdf(self) -> bytes:
        """Return the bytes of a PDF file."""
        return _core.encode_pdf(picture=self._handle)

    def save(self, path: PathLike) -> None:
        """Write a .svg or a .pdf. After an error, an existing file is as it was."""
        _core.write_file(
            path=path, data=self.pdf() if suffix_of(path, ".svg", ".pdf") == ".pdf" else self.svg().encode()
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"<Picture of {self.size[0]}x{self.size[1]} pixels>"
