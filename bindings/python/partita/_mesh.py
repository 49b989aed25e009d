"""Polygon meshes as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _core
from ._checks import Floats, Indices, PathLike
from ._errors import bad
from ._picture import PREVIEW_SIZE, Camera, Image, render

AlphaMode: TypeAlias = Literal["unstated", "opaque", "mask", "blend"]
_ALPHA_MODES: tuple[AlphaMode, ...] = ("unstated", "opaque", "mask", "blend")


@dataclass(frozen=True)
class Material:
    """How faces look. As in glTF, colours are linear light, and `texture` is the path of an image."""

    name: str = ""
    color: Sequence[float] = (0.8, 0.8, 0.8, 1)
    emissive: Sequence[float] = (0, 0, 0)
    texture: str = ""
    double_sided: bool = False
    alpha_mode: AlphaMode = "unstated"
    alpha_cutoff: float = 0.5


def _material_fields(name: str, material: Material) -> dict[str, object]:
    material = _checks.instance(name, material, Material)
    color = (*material.color, 1) if len(material.color) == 3 else material.color
    return vars(material) | {
        "color": _checks.shaped(f"{name}.color", color, 4).astype(np.float32),
        "emissive": _checks.shaped(f"{name}.emissive", material.emissive, 3).astype(np.float32),
        "alpha_mode": _checks.choice(f"{name}.alpha_mode", material.alpha_mode, AlphaMode),
    }


def _material_from(fields: dict[str, Any]) -> Material:
    for key in ("color", "emissive"):
        fields[key] = tuple(np.frombuffer(fields[key], np.float32).tolist())
    fields["alpha_mode"] = _ALPHA_MODES[fields["alpha_mode"]]
    return Material(**fields)


def _corners_of(faces: Any, position_count: int) -> tuple[Indices, NDArray[Any]]:
    """Return all corners in turn, and how many each face has."""
    is_listed = isinstance(faces, Sequence) or getattr(faces, "dtype", None) == np.dtype(object)
    listed = faces if is_listed else []
    counts = np.array([len(face) if isinstance(face, list) else np.size(face) for face in listed], int)
    if len(set(counts)) > 1:
        try:
            corners = _checks.indices("faces", np.concatenate(list(faces)), position_count)
        except (TypeError, ValueError):
            for i, face in enumerate(faces):
                name = _checks.row("faces", [i])
                for corner in _checks.shaped(name, face, "n"):
                    _checks.indices(name, corner, position_count)
            raise
    else:
        table = _checks.shaped("faces", list(faces) if is_listed else faces, "n", "corners")
        corners = _checks.indices("faces", table, position_count)
        counts = np.full(len(table), table.shape[1])
    _checks.refuse_first("faces", counts, counts < 3, "corners are too few for a face", in_rows=False)
    return corners.ravel(), counts


def _runs(rows: NDArray[Any], starts: Indices) -> list[NDArray[Any]]:
    # Several times as fast as np.split.
    return [rows[begin:end] for begin, end in pairwise(starts.tolist())]


def _optional(name: str, values: ArrayLike | None, count: int, width: int) -> NDArray[np.float32] | None:
    return None if values is None else _checks.shaped(name, values, count, width).astype(np.float32)


def _corner_colors(values: ArrayLike | None, count: int) -> NDArray[np.float32] | None:
    colors = _optional("colors", values, count, 4)
    if colors is not None and getattr(values, "dtype", None) == np.uint8:
        colors /= 255
    return colors


def grid_points(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Floats:
    """Return the shape (rows, columns, 3)."""
    axes = [_checks.numbers(name, axis, is_vector=False) for name, axis in (("x", x), ("y", y), ("z", z))]
    shapes = ", ".join(str(axis.shape) for axis in axes)
    if axes[0].ndim == axes[1].ndim == 1 and axes[2].shape == (len(axes[1]), len(axes[0])):
        axes[1] = axes[1][:, None]
    try:
        points: Floats = np.stack(np.broadcast_arrays(*axes), axis=-1)
    except ValueError:
        raise bad("x, y, z", f"the shapes {shapes} do not go together") from None
    if points.ndim != 3:
        raise bad("x, y, z", f"expected shape (rows, columns), not {shapes}")
    return points


def _one_a_face(name: str, values: ArrayLike | None, face_count: int, count: int) -> Indices | None:
    return None if values is None else _checks.indices(name, _checks.shaped(name, values, face_count), count, lowest=-1)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Mesh:
    """Faces of any number of corners, counter-clockwise seen from the front. They may be concave.

    Face `i` has the positions `corners[face_starts[i]:face_starts[i + 1]]`. Normals, texture coordinates and colours
    (linear, with an alpha) have a row for each corner, or are None. A face with no material or object has -1.
    """

    positions: Floats
    corners: Indices
    face_starts: Indices
    normals: NDArray[np.float32] | None
    texcoords: NDArray[np.float32] | None
    colors: NDArray[np.float32] | None
    face_materials: Indices | None
    face_objects: Indices | None
    materials: tuple[Material, ...]
    objects: tuple[str, ...]
    _lights: bytes

    def __init__(
        self,
        positions: ArrayLike,
        faces: ArrayLike | Sequence[Sequence[int]] | None = None,
        *,
        normals: ArrayLike | None = None,
        texcoords: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        face_materials: ArrayLike | None = None,
        face_objects: ArrayLike | None = None,
        materials: Sequence[Material] = (),
        objects: Sequence[str] = (),
    ) -> None:
        """Copy `positions`, of shape (n, 3), and `faces`, a table or a list of lists of indices into them.

        With no `faces`, `positions` has the shape (faces, corners, 3). `colors` of type uint8 are divided by 255.
        """
        if faces is None:
            polygons = _checks.shaped("positions", positions, "faces", "corners", 3)
            positions = polygons.reshape(-1, 3)
            faces = np.arange(len(positions)).reshape(polygons.shape[:2])
        points = _checks.shaped("positions", positions, "n", 3).copy()
        corners, counts = _corners_of(faces, len(points))
        vars(self).update(
            positions=points,
            corners=corners,
            face_starts=np.concatenate([[0], np.cumsum(counts)]).astype(np.int32),
            normals=_optional("normals", normals, len(corners), 3),
            texcoords=_optional("texcoords", texcoords, len(corners), 2),
            colors=_corner_colors(colors, len(corners)),
            face_materials=_one_a_face("face_materials", face_materials, len(counts), len(materials)),
            face_objects=_one_a_face("face_objects", face_objects, len(counts), len(objects)),
            materials=tuple(materials),
            objects=tuple(objects),
            _lights=b"",
        )

    @staticmethod
    def grid(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Mesh:
        """Make quads, row by row, from three arrays that broadcast to (rows, columns), as `plot_surface` takes.

        If `z` has the shape (len(y), len(x)), vectors `x` and `y` are the grid's axes, as `contour` takes them.
        """
        points = grid_points(x, y, z)
        at = np.arange(points.size // 3).reshape(points.shape[:2])
        quads = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], axis=-1)
        return Mesh(points.reshape(-1, 3), quads.reshape(-1, 4))

    @property
    def face_count(self) -> int:
        """How many faces it has."""
        return len(self.face_starts) - 1

    def faces(self) -> list[Indices]:
        """Return each face's indices into `positions`."""
        return _runs(self.corners, self.face_starts)

    def polygons(self) -> list[Floats]:
        """Return each face's points."""
        return _runs(self.positions[self.corners], self.face_starts)

    def triangulated(self) -> Mesh:
        """Return the same surface as triangles, whose table is `corners.reshape(-1, 3)`."""
        return mesh_from(_core.triangulate(mesh=mesh_fields(self)))

    def save(self, path: PathLike) -> None:
        """Write .obj, .stl, .ply or .glb. After an error, an existing file is as it was."""
        _core.write_mesh(path=path, mesh=mesh_fields(self))

    def render(self, camera: Camera | None = None, *, size: tuple[int, int] = (1280, 800), threads: int = 0) -> Image:
        """Draw it with a depth buffer. Y is up unless the camera says otherwise."""
        return render(camera, size, mesh=mesh_fields(self), method="depth-buffer", threads=threads)

    def _repr_png_(self) -> bytes:
        return self.render(size=PREVIEW_SIZE).png()

    def __repr__(self) -> str:
        return f"<Mesh of {self.face_count} faces and {len(self.positions)} positions>"


def mesh_fields(mesh: Mesh) -> dict[str, Any]:
    materials = [_material_fields(f"materials[{i}]", material) for i, material in enumerate(mesh.materials)]
    return vars(mesh) | {"materials": materials, "lights": mesh._lights}


def mesh_from(fields: dict[str, Any]) -> Mesh:
    def optional(key: str, dtype: type, *shape: int) -> NDArray[Any] | None:
        return np.frombuffer(fields[key], dtype).reshape(-1, *shape) if fields[key] else None

    mesh = Mesh.__new__(Mesh)
    vars(mesh).update(
        positions=np.frombuffer(fields["positions"]).reshape(-1, 3),
        corners=np.frombuffer(fields["corners"], np.int32),
        face_starts=np.frombuffer(fields["face_starts"], np.int32),
        normals=optional("normals", np.float32, 3),
        texcoords=optional("texcoords", np.float32, 2),
        colors=optional("colors", np.float32, 4),
        face_materials=optional("face_materials", np.int32),
        face_objects=optional("face_objects", np.int32),
        materials=tuple(map(_material_from, fields["materials"])),
        objects=tuple(fields["objects"]),
        _lights=bytes(fields["lights"]),
    )
    return mesh


def read_mesh(path: PathLike) -> Mesh:
    """Read .obj, .stl, .ply, .off, .gltf or .glb."""
    return mesh_from(_core.read_mesh(path=_checks.existing(path)))
