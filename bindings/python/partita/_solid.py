"""Exact Booleans of solids and of outlines."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _checks, _core
from ._checks import Floats, Indices, PathLike
from ._errors import bad
from ._mesh import Mesh, mesh_fields, mesh_from
from ._picture import PREVIEW_SIZE, Camera

Operation: TypeAlias = Literal["union", "difference", "intersection"]


def _loop_fields(name: str, outlines: Iterable[ArrayLike]) -> list[dict[str, Floats]]:
    return [{"points": _checks.shaped(f"{name}[{i}]", loop, "n", 2)} for i, loop in enumerate(outlines)]


def _loops_from(loops: list[bytearray]) -> list[Floats]:
    return [np.frombuffer(loop).reshape(-1, 2) for loop in loops]


class Solid:
    """A region of space, which never changes. `|`, `&`, `-` and `~` are union, intersection, difference and complement.

    A result is always closed, with no T-junctions and no faces of no area.
    """

    def __init__(self, mesh: Mesh) -> None:
        """Clean a closed mesh. Its shells may overlap and cross themselves."""
        self._handle: _core.Solid = union(mesh)._handle

    @staticmethod
    def box(low: ArrayLike, high: ArrayLike) -> Solid:
        """Make a box between two corners."""
        return _solid(_core.box(low=_checks.shaped("low", low, 3), high=_checks.shaped("high", high, 3)))

    @staticmethod
    def sphere(radius: float, segments: int = 32) -> Solid:
        """Make a sphere about the origin, with `segments` edges round its equator."""
        return _solid(_core.sphere(radius=radius, segments=segments))

    @staticmethod
    def cylinder(radius: float, height: float, segments: int = 32) -> Solid:
        """Make a cylinder from the origin up the z axis."""
        return _solid(_core.cylinder(radius=radius, height=height, segments=segments))

    @staticmethod
    def extrusion(outlines: Iterable[ArrayLike], height: float) -> Solid:
        """Raise loops of shape (n, 2) from z = 0. One that is counter-clockwise adds, and a clockwise one is a hole."""
        return _solid(_core.extrusion(outlines=_loop_fields("outlines", outlines), height=height))

    @property
    def mesh(self) -> Mesh:
        """A copy of its surface."""
        return mesh_from(_core.solid_mesh(solid=self._handle))

    @cached_property
    def _info(self) -> dict[str, Any]:
        return _core.solid_info(solid=self._handle)

    @property
    def sources(self) -> Indices:
        """For each face, the operand and the face of it that it came from. Empty for a primitive."""
        return np.frombuffer(self._info["sources"], np.int32).reshape(-1, 2).copy()

    @property
    def volume(self) -> float:
        """Infinite if it is unbounded, as a complement is."""
        return float(self._info["volume"])

    @property
    def area(self) -> float:
        """Of its surface."""
        return float(self._info["area"])

    def transformed(self, matrix: ArrayLike) -> Solid:
        """Apply a matrix of shape (3, 3), (3, 4) or (4, 4) to its points, as columns."""
        given = _checks.numbers("matrix", matrix)
        if given.shape not in ((3, 3), (3, 4), (4, 4)):
            raise bad("matrix", f"expected shape (3, 3), (3, 4) or (4, 4), not {given.shape}")
        if len(given) == 4 and not np.allclose(given[3], [0, 0, 0, 1], rtol=0, atol=1e-9):
            raise bad("matrix, row 3", "it must be 0, 0, 0, 1; a shift goes in the last column")
        columns = np.zeros((4, 3))
        columns[: given.shape[1]] = given[:3].T
        return _solid(_core.transformed(solid=self._handle, columns=columns))

    def translated(self, shift: ArrayLike) -> Solid:
        """Return a moved copy."""
        return self.transformed(np.column_stack([np.eye(3), _checks.shaped("shift", shift, 3)]))

    def scaled(self, by: ArrayLike) -> Solid:
        """Scale about the origin, by one factor or three. A negative one mirrors."""
        return self.transformed(np.diag(_checks.spread("by", _checks.numbers("by", by), (3,))))

    def rotated(self, axis: ArrayLike, degrees: float) -> Solid:
        """Turn counter-clockwise, seen from the axis's tip. Quarter turns about x, y or z are exact."""
        columns = _core.rotation(axis=_checks.shaped("axis", axis, 3), degrees=degrees)
        return _solid(_core.transformed(solid=self._handle, columns=columns))

    def section(
        self, origin: ArrayLike = (0, 0, 0), x: ArrayLike = (1, 0, 0), y: ArrayLike = (0, 1, 0)
    ) -> list[Floats]:
        """Return the loops where a plane cuts it. The plane's axes must be at right angles, and of length 1."""
        plane = np.stack([_checks.shaped(name, value, 3) for name, value in (("origin", origin), ("x", x), ("y", y))])
        if not np.allclose(plane[1:] @ plane[1:].T, np.eye(2), atol=1e-6):
            raise bad("x, y", "they must be at right angles, and of length 1")
        return _loops_from(_core.section(solid=self._handle, plane=plane))

    def save(self, path: PathLike) -> None:
        """Write .obj, .stl, .ply or .glb, still closed after rounding to the file's numbers."""
        _core.write_solid(solid=self._handle, path=path)

    def __or__(self, other: Solid | Mesh) -> Solid:
        return union(self, other)

    def __and__(self, other: Solid | Mesh) -> Solid:
        return intersection(self, other)

    def __sub__(self, other: Solid | Mesh) -> Solid:
        return difference(self, other)

    def __invert__(self) -> Solid:
        return _solid(_core.complement(solid=self._handle))

    def __reduce__(self) -> str:
        raise TypeError("a Solid cannot be pickled; pickle its mesh, and make a Solid of that again")

    def __copy__(self) -> Solid:
        return self

    def __deepcopy__(self, memo: object) -> Solid:
        return self

    def _repr_png_(self) -> bytes:
        return self.mesh.render(Camera(up="z"), size=PREVIEW_SIZE).png()

    def __repr__(self) -> str:
        return f"<Solid of {self._info['faces']} faces and volume {self.volume:g}>"


def _solid(handle: _core.Solid) -> Solid:
    solid = Solid.__new__(Solid)
    solid._handle = handle
    return solid


def _combine(operation: Operation, operands: Iterable[Solid | Mesh], triangles: bool, threads: int) -> Solid:
    fields: list[dict[str, object]] = []
    for i, operand in enumerate(operands):
        if not isinstance(operand, Solid | Mesh):
            raise TypeError(f"operands[{i}]: expected a Solid or a Mesh, not {type(operand).__name__}")
        fields.append({"solid": operand._handle} if isinstance(operand, Solid) else {"mesh": mesh_fields(operand)})
    chosen = _checks.choice("operation", operation, Operation)
    return _solid(_core.combine(operation=chosen, operands=fields, triangles=triangles, threads=threads))


def union(*operands: Solid | Mesh, triangles: bool = False, threads: int = 0) -> Solid:
    """Join any number of solids or closed meshes in one pass, which is far quicker than one at a time."""
    return _combine("union", operands, triangles, threads)


def difference(*operands: Solid | Mesh, triangles: bool = False, threads: int = 0) -> Solid:
    """Take all the others from the first."""
    return _combine("difference", operands, triangles, threads)


def intersection(*operands: Solid | Mesh, triangles: bool = False, threads: int = 0) -> Solid:
    """Keep what is inside all of them."""
    return _combine("intersection", operands, triangles, threads)


def combine_outlines(operation: Operation, *operands: Iterable[ArrayLike]) -> list[Floats]:
    """Combine polygons in 2D. Each is a list of loops, as for `Solid.extrusion`; those of the result never cross."""
    fields = [{"outlines": _loop_fields(f"operands[{i}]", operand)} for i, operand in enumerate(operands)]
    return _loops_from(
        _core.combine_outlines(operation=_checks.choice("operation", operation, Operation), operands=fields)
    )
