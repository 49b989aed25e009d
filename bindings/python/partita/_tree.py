"""Trees: building, drawing order, visibility, and queries in batches."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pickle import PickleBuffer
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _checks, _core
from ._checks import Colors, Flags, Floats, Indices, PathLike
from ._errors import bad
from ._mesh import Mesh, mesh_fields, mesh_from
from ._picture import PREVIEW_SIZE, Camera, ColorBy, Image, Method, render
from ._solid import Solid

Kind: TypeAlias = Literal["node", "solid-node", "leaf", "solid-leaf"]
Strategy: TypeAlias = Literal["tuned", "first", "fewest", "score", "optimal"]
VisMode: TypeAlias = Literal["fast", "default", "tight"]
VisCells: TypeAlias = Literal["auto", "leaves", "occluders"]

_HIT = np.dtype([("kind", "u4"), ("fragment", "i4"), ("fraction", "f8"), ("normal", "f8", 3), ("point", "f8", 3)])
_START_SOLID = 2


@dataclass(frozen=True)
class TreeInfo:
    """The counts of a tree. A fragment is an input face, or a convex piece of one."""

    kind: Kind
    dimensions: int
    input_faces: int
    fragments: int
    nodes: int
    leaves: int
    depth: int
    has_visibility: bool


class Hits:
    """What each ray or sweep met. Every array has the shape of the batch."""

    def __init__(self, records: NDArray[Any], tree: Tree) -> None:
        self._records = records
        self._tree = tree

    @cached_property
    def hit(self) -> Flags:
        """False where the way is clear."""
        return np.asarray(self._records["kind"] != 0)

    @cached_property
    def start_solid(self) -> Flags:
        """True where it began in solid space, or a body began across a face. The fraction is then 0."""
        return np.asarray(self._records["kind"] == _START_SOLID)

    @property
    def fraction(self) -> Floats:
        """How far along it got, from 0 to 1."""
        return self._records["fraction"]

    @property
    def point(self) -> Floats:
        """Where the ray, or the centre of the body, stopped."""
        return self._records["point"][..., : self._tree.info.dimensions]

    @property
    def normal(self) -> Floats:
        """Of length 1 and against the motion; zero where no face was met."""
        return self._records["normal"][..., : self._tree.info.dimensions]

    @property
    def fragment(self) -> Indices:
        """The fragment that was met, or -1."""
        return self._records["fragment"]

    @cached_property
    def face(self) -> Indices:
        """The input face that was met, or -1."""
        return np.asarray(self._tree._faces_and_none[self.fragment])

    def __repr__(self) -> str:
        return f"<Hits: {np.count_nonzero(self.hit)} of {self.hit.size}>"


class Tree:
    """A BSP tree, as `build` gives. It never changes, may be used from many threads, and can be pickled.

    A query takes one point or an array of any shape of them; starts and ends broadcast against each other.
    """

    def __init__(self, handle: _core.Tree) -> None:
        self._handle = handle
        self.info = TreeInfo(**_core.tree_info(tree=handle))

    @staticmethod
    def from_bytes(data: bytes) -> Tree:
        """Open the bytes of a .pbsp file. The tree shares a `bytes`, and copies any other contiguous buffer."""
        return Tree(_core.open_tree(data=data))

    def to_bytes(self) -> bytes:
        """Return the bytes of a .pbsp file."""
        return _core.tree_bytes(tree=self._handle)

    def save(self, path: PathLike) -> None:
        """Write a .pbsp, which `build` reads back. After an error, an existing file is as it was."""
        _core.write_tree(tree=self._handle, path=path)

    def faults(self, most: int = 20) -> list[str]:
        """Prove every drawing order right, or return a line for each fault."""
        return _core.tree_faults(tree=self._handle, most=most)

    @cached_property
    def _faces_and_none(self) -> Indices:
        faces = np.append(np.frombuffer(_core.fragment_faces(tree=self._handle), np.int32), np.int32(-1))
        faces.flags.writeable = False
        return faces

    @property
    def fragment_faces(self) -> Indices:
        """For each fragment, the input face that it came from."""
        return self._faces_and_none[:-1]

    def fragments(self, indices: ArrayLike | None = None) -> Mesh:
        """Return a face for each of the fragments, such as those from `order`, or for all. Walls have two corners."""
        chosen = np.arange(self.info.fragments) if indices is None else _checks.shaped("indices", indices, "n")
        return mesh_from(
            _core.fragments(tree=self._handle, indices=_checks.indices("indices", chosen, self.info.fragments))
        )

    def _point(self, name: str, value: ArrayLike | None) -> Floats | None:
        return None if value is None else _checks.shaped(name, _checks.points(name, value, self.info.dimensions), 3)

    def order(
        self,
        eye: ArrayLike | None = None,
        *,
        direction: ArrayLike | None = None,
        front_to_back: bool = False,
        cull_back_faces: bool = False,
        use_visibility: bool = False,
    ) -> Indices:
        """Return the fragments in drawing order, farthest first, from an eye or along an orthographic direction.

        With `use_visibility`, those that the eye cannot possibly see are left out.
        """
        if (eye is None) == (direction is None):
            raise TypeError("give either an eye or a direction")
        along = self._point("direction", direction)
        if along is not None and not along.any():
            raise bad("direction", "it has no length")
        if use_visibility:
            self._require_visibility()
        out = np.empty(self.info.fragments, np.int32)
        count = _core.order(
            tree=self._handle,
            eye=self._point("eye", eye),
            direction=along,
            front_to_back=front_to_back,
            cull_back_faces=cull_back_faces,
            use_visibility=use_visibility,
            out=out,
        )
        return out[:count]

    def ranks(self, eye: ArrayLike | None = None, *, direction: ArrayLike | None = None) -> Indices:
        """Return each fragment's place in `order`, 0 for the farthest."""
        ranks = np.empty(self.info.fragments, np.int32)
        ranks[self.order(eye, direction=direction)] = np.arange(len(ranks), dtype=np.int32)
        return ranks

    def _ask(
        self, query: Callable[..., None], dtype: DTypeLike, places: dict[str, ArrayLike], **more: object
    ) -> NDArray[Any]:
        arrays = [_checks.points(name, values, self.info.dimensions) for name, values in places.items()]
        try:
            arrays = [np.ascontiguousarray(array) for array in np.broadcast_arrays(*arrays)]
        except ValueError:
            raise bad(
                ", ".join(places), f"the shapes {arrays[0].shape} and {arrays[1].shape} do not go together"
            ) from None
        out = np.empty(arrays[0].shape[:-1], dtype)
        query(tree=self._handle, starts=arrays[0], ends=arrays[-1], out=out.reshape(-1).view(np.uint8), **more)
        return out

    def locate(self, points: ArrayLike, *, threads: int = 0) -> Indices:
        """Return the leaf that holds each point."""
        return self._ask(_core.locate, np.int32, {"points": points}, threads=threads)

    def is_solid(self, points: ArrayLike, *, threads: int = 0) -> Flags:
        """Return whether each point is inside. The tree must be of a solid kind."""
        if not self.info.kind.startswith("solid"):
            raise bad("tree", f"a {self.info.kind} tree has no inside; build it with kind='solid-node' or 'solid-leaf'")
        return self._ask(_core.is_solid, np.bool_, {"points": points}, threads=threads)

    def cast_rays(self, starts: ArrayLike, ends: ArrayLike, *, threads: int = 0) -> Hits:
        """Find the nearest face, from either side, on each line from a start to an end."""
        return Hits(self._ask(_core.cast_rays, _HIT, {"starts": starts, "ends": ends}, threads=threads), self)

    def is_blocked(self, starts: ArrayLike, ends: ArrayLike, *, threads: int = 0) -> Flags:
        """Return whether each line meets anything, which is quicker than finding what."""
        return self._ask(_core.is_blocked, np.bool_, {"starts": starts, "ends": ends}, threads=threads)

    def sweep(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        half_sizes: ArrayLike | None = None,
        radius: float | None = None,
        half_axis: ArrayLike | None = None,
        threads: int = 0,
    ) -> Hits:
        """Move a box (`half_sizes`), a sphere (`radius`) or a capsule (with `half_axis` too) until it meets a face."""
        if (half_sizes is None) == (radius is None) or (half_sizes is not None and half_axis is not None):
            raise TypeError("give either half_sizes, or a radius and perhaps a half_axis")
        half = self._point("half_axis", half_axis) if half_sizes is None else self._point("half_sizes", half_sizes)
        half = np.zeros(3) if half is None else half
        if radius is None:
            _checks.refuse_first("half_sizes", half, half < 0, "is negative")
        body = {
            "half": half,
            "radius": _checks.size("radius", 0 if radius is None else radius),
            "is_round": radius is not None,
        }
        return Hits(self._ask(_core.sweep, _HIT, {"starts": starts, "ends": ends}, threads=threads, **body), self)

    def with_index(self, *, threads: int = 0) -> Tree:
        """Return the same tree with an index that makes rays and point tests several times faster, for more memory."""
        return Tree(_core.with_index(tree=self._handle, threads=threads))

    def with_visibility(
        self,
        mode: VisMode = "default",
        *,
        max_cells: int = 0,
        cells: VisCells = "auto",
        cell_budget: int = 512,
        see_through: Sequence[str] = (),
        threads: int = 0,
    ) -> Tree:
        """Return the same tree with what each cell may see and hear. No mode hides what can be seen.

        `max_cells` merges cells until that many are left. `cell_budget` bounds those that are made from occluders, and
        `see_through` names materials and objects that are none.
        """
        handle = _core.with_visibility(
            tree=self._handle,
            mode=_checks.choice("mode", mode, VisMode),
            max_cells=max_cells,
            cells=_checks.choice("cells", cells, VisCells),
            cell_budget=cell_budget,
            see_through=see_through,
            threads=threads,
        )
        return Tree(handle)

    def _require_visibility(self) -> None:
        if not self.info.has_visibility:
            raise bad("tree", "it has no visibility; use the tree that with_visibility() returns")

    def sees(self, eyes: ArrayLike, targets: ArrayLike, *, threads: int = 0) -> Flags:
        """Return whether each target is in its eye's potentially visible set. It errs only by saying True."""
        self._require_visibility()
        return self._ask(_core.sees, np.bool_, {"eyes": eyes, "targets": targets}, threads=threads)

    def hears(self, ears: ArrayLike, sources: ArrayLike, *, threads: int = 0) -> Flags:
        """Return whether some cell may see both places."""
        self._require_visibility()
        return self._ask(_core.hears, np.bool_, {"ears": ears, "sources": sources}, threads=threads)

    def render(
        self,
        camera: Camera | None = None,
        *,
        size: tuple[int, int] = (1280, 800),
        method: Method = "spans",
        color_by: ColorBy = "material",
        supersampling: int = 2,
        background: Colors = "#fff",
        cull_back_faces: bool = False,
        threads: int = 0,
    ) -> Image:
        """Draw a 3D tree in pixels. Y is up unless the camera says otherwise."""
        return render(
            camera,
            size,
            method=method,
            color_by=color_by,
            supersampling=supersampling,
            background=background,
            cull_back_faces=cull_back_faces,
            tree=self._handle,
            threads=threads,
        )

    def _repr_png_(self) -> bytes | None:
        return self.render(size=PREVIEW_SIZE).png() if self.info.dimensions == 3 else None

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Callable[[bytes], Tree], tuple[object]]:
        data = self.to_bytes()
        return Tree.from_bytes, (PickleBuffer(data) if int(protocol) >= 5 else data,)

    def __repr__(self) -> str:
        return f"<Tree: {self.info.kind}, {self.info.fragments} fragments of {self.info.input_faces} faces>"


def _build(kind: Kind, strategy: Strategy, weights: ArrayLike, **more: object) -> Tree:
    handle = _core.build(
        kind=_checks.choice("kind", kind, Kind),
        strategy=_checks.choice("strategy", strategy, Strategy),
        weights=_checks.shaped("weights", weights, 3),
        **more,
    )
    return Tree(handle)


def build(
    source: Mesh | Solid | PathLike,
    *,
    kind: Kind = "node",
    strategy: Strategy = "tuned",
    weights: ArrayLike = (1, 8, 0),
    separate_objects: bool = False,
    triangulate: bool = False,
    threads: int = 0,
) -> Tree:
    """Build the tree of a mesh, a solid, or a file: a mesh, walls or a Quake level. A .pbsp is read as it is.

    The solid kinds know inside from outside, and need a closed mesh. `weights` are those of balance, cuts and coplanar
    faces, for the strategy "score". `separate_objects` first looks for planes between the mesh's objects.
    """
    subject: dict[str, object]
    if isinstance(source, Mesh | Solid):
        subject = {"mesh": mesh_fields(source.mesh if isinstance(source, Solid) else source)}
    elif isinstance(source, str | os.PathLike):
        subject = {"path": _checks.existing(source)}
    else:
        raise TypeError(f"source: expected a Mesh, a Solid or a path, not {type(source).__name__}")
    return _build(
        kind, strategy, weights, separate_objects=separate_objects, triangulate=triangulate, threads=threads, **subject
    )


def build_walls(
    walls: ArrayLike,
    *,
    kind: Kind = "node",
    strategy: Strategy = "tuned",
    weights: ArrayLike = (1, 8, 0),
    threads: int = 0,
) -> Tree:
    """Build a 2D tree of walls, of shape (n, 2, 2). A wall's front is on the left of its direction."""
    ends = _checks.shaped("walls", walls, "n", 2, 2)
    lengths = np.hypot(*(ends[:, 1] - ends[:, 0]).T)
    _checks.refuse_first("walls", lengths, lengths == 0, "is too short a length", in_rows=False)
    return _build(kind, strategy, weights, walls=ends, separate_objects=False, triangulate=False, threads=threads)
