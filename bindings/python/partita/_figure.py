"""Faces, lines, points and labels in 3D, to be drawn as vectors."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _core
from ._checks import Colors, Floats, PathLike
from ._errors import bad
from ._mesh import Mesh, grid_points, mesh_fields
from ._picture import Anchor, Camera, Picture, suffix_of, view_fields
from ._solid import Solid

Edges: TypeAlias = Literal["none", "features", "all"]
_Parts: TypeAlias = dict[str, list[dict[str, Any]]]


@dataclass(eq=False)
class Figure:
    """A 3D figure whose parts are all drawn in the right order against each other. Z is up by default.

    A colour is sRGB: "#rrggbb" or "#rrggbbaa", three or four numbers from 0 to 1, uint8 bytes, or a name that
    matplotlib knows. Sizes and widths are in pixels of the picture. The methods that add parts return the figure.

    Attributes:
        camera: What it leaves out is chosen to suit the figure. With no eye, it looks from outside.
        size: The width and height.
        background: None is transparent.
        shading: If False, each face has exactly its own colour.
        edges: Which edges are outlined: "features" are borders, silhouettes, and folds sharper than `crease_angle`.
        hidden_line: Faces hide what is behind them but are not drawn, nor is the background. By default their
            features are.
        gradients: If False, a face that reaches far in depth has one colour, not a gradient that dims it.
    """

    camera: Camera | None = None
    size: tuple[int, int] = (800, 600)
    background: Colors | None = "#fff"
    shading: bool = True
    edges: Edges | None = None
    crease_angle: float = 30
    edge_color: Colors = "#000"
    edge_width: float = 1
    hidden_line: bool = False
    cull_back_faces: bool = False
    gradients: bool = True
    _parts: _Parts = field(default_factory=dict, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        """Copy the lists of parts, so that `dataclasses.replace` gives a figure that grows on its own."""
        self._parts = {key: list(self._parts.get(key, [])) for key in ("meshes", "lines", "markers", "labels")}

    def mesh(self, mesh: Mesh | Solid, *, color: Colors | None = None, alpha: float | None = None) -> Figure:
        """Add faces, in one colour, one for each face, or else their materials' colours."""
        if not isinstance(mesh, Mesh | Solid):
            raise TypeError(f"mesh: expected a Mesh or a Solid, not {type(mesh).__name__}")
        faces = mesh.mesh if isinstance(mesh, Solid) else mesh
        if color is None and alpha is not None:
            raise TypeError("alpha: give a color with it")
        return self._add_faces(faces, None if color is None else _checks.colors("color", color, alpha).reshape(-1, 4))

    def _add_faces(self, faces: Mesh, colors: NDArray[np.float32] | None) -> Figure:
        if colors is not None and len(colors) not in (1, faces.face_count):
            raise bad("color", f"expected one, or one for each of {faces.face_count} faces, not {len(colors)}")
        self._parts["meshes"].append({"mesh": mesh_fields(faces), "points": faces.positions.copy(), "colors": colors})
        return self

    def surface(
        self, x: ArrayLike, y: ArrayLike, z: ArrayLike, *, color: Colors = "#4c9be8", alpha: float | None = None
    ) -> Figure:
        """Add the quads of `Mesh.grid`, in one colour or in (rows - 1, columns - 1) of them.

        With (rows, columns) colours, as `cmap(z)` gives, a quad has that of its first corner, as in `plot_surface`.
        """
        grid = grid_points(x, y, z)
        rows, columns, _ = grid.shape
        colors = _checks.colors("color", color, alpha)
        if colors.shape[:-1] == (rows, columns):
            colors = colors[:-1, :-1]
        elif colors.ndim > 2 and colors.shape[:-1] not in ((rows - 1, columns - 1), (1, 1)):
            shapes = f"{(rows - 1, columns - 1)} or {(rows, columns)}"
            raise bad("color", f"expected {shapes} colours, not {colors.shape[:-1]}")
        return self._add_faces(Mesh.grid(*np.moveaxis(grid, -1, 0)), colors.reshape(-1, 4))

    def line(
        self, points: ArrayLike, *, color: Colors = "#000", width: float = 1.5, alpha: float | None = None
    ) -> Figure:
        """Add a line through points of shape (n, 3)."""
        self._parts["lines"].append(
            {
                "points": _checks.shaped("points", points, "n", 3).copy(),
                "color": _checks.color("color", color, alpha),
                "width": _checks.pixels("width", width),
            }
        )
        return self

    def points(
        self, points: ArrayLike, *, color: Colors = "#000", size: ArrayLike = 6, alpha: float | None = None
    ) -> Figure:
        """Add discs, with one colour and diameter or one each. Nearer faces hide all or part of a disc."""
        centers = _checks.points("points", points).reshape(-1, 3).copy()
        sizes = _checks.numbers("size", size, is_vector=False).ravel()
        _checks.refuse_first("size", sizes, sizes < 0, "is negative", in_rows=False)
        _checks.refuse_first(
            "size", sizes, sizes > _checks.MOST_PIXELS, f"is over {_checks.MOST_PIXELS}", in_rows=False
        )
        colors = _checks.spread("color", _checks.colors("color", color, alpha).reshape(-1, 4), (len(centers), 4))
        self._parts["markers"].append(
            {"points": centers, "colors": colors, "sizes": _checks.spread("size", sizes, (len(centers),))}
        )
        return self

    def label(
        self,
        position: ArrayLike,
        text: str,
        *,
        color: Colors = "#000",
        size: float = 14,
        anchor: Anchor = "start",
        offset: ArrayLike = (0, 0),
        on_top: bool = False,
    ) -> Figure:
        """Add a line of plain text, drawn if its position shows or it is `on_top`. `offset` is right and down."""
        self._parts["labels"].append(
            {
                "points": _checks.shaped("position", position, 3).copy(),
                "text": str(text),
                "color": _checks.color("color", color),
                "size": _checks.pixels("size", size),
                "anchor": _checks.choice("anchor", anchor, Anchor),
                "offset": _checks.shaped("offset", offset, 2).copy(),
                "on_top": on_top,
            }
        )
        return self

    def _all_points(self) -> Floats:
        return np.concatenate(
            [np.zeros((0, 3)), *(part["points"].reshape(-1, 3) for parts in self._parts.values() for part in parts)]
        )

    def _draw(
        self, camera: Camera | None, size: tuple[int, int], matrix: Floats | None = None, threads: int = 0
    ) -> Picture:
        """`matrix`, of shape (3, 4), moves every point first."""

        def placed(part: dict[str, Any]) -> dict[str, Any]:
            points = part["points"] if matrix is None else part["points"] @ matrix[:, :3].T + matrix[:, 3]
            if "mesh" not in part:
                return part | {"points": points}
            normals = part["mesh"]["normals"] if matrix is None else None
            return part | {"mesh": part["mesh"] | {"positions": points, "normals": normals}}

        handle = _core.draw_figure(
            background=_checks.color("background", "#fff0" if self.background is None else self.background),
            shading=self.shading,
            gradients=self.gradients,
            cull_back_faces=self.cull_back_faces and (matrix is None or np.linalg.det(matrix[:, :3]) > 0),
            edges=None if self.edges is None else _checks.choice("edges", self.edges, Edges),
            crease_angle=self.crease_angle,
            edge_color=_checks.color("edge_color", self.edge_color),
            edge_width=_checks.pixels("edge_width", self.edge_width),
            hidden_line=self.hidden_line,
            threads=threads,
            **view_fields(camera, size, "z"),
            **{key: [placed(part) for part in parts] for key, parts in self._parts.items()},
        )
        return Picture(handle, (int(size[0]), int(size[1])))

    def draw(self, *, threads: int = 0) -> Picture:
        """Return what can be seen, as flat shapes in painting order."""
        return self._draw(self.camera, self.size, threads=threads)

    def save(self, path: PathLike, *, threads: int = 0) -> None:
        """Write a .svg or a .pdf."""
        suffix_of(path, ".svg", ".pdf")
        self.draw(threads=threads).save(path)

    def plot(self, ax: Any = None) -> Any:
        """Put the figure on a matplotlib axes, by default the current one, and return the artist.

        A 3D axes gives the view, and the order is worked out again whenever it turns. A 2D axes gets the picture from
        the figure's own camera. Sizes and widths are then in points.
        """
        from ._matplotlib import plot

        return plot(self, ax)

    def _repr_svg_(self) -> str:
        return self.draw().svg()
