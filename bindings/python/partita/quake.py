"""The Quake level compiler: from a .map to a lit and playable .bsp. After an error, an old level is whole."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _checks, _core
from ._checks import Floats, PathLike
from ._tree import VisMode

__all__ = [
    "CompileResult",
    "Leak",
    "LightOptions",
    "LightResult",
    "QbspOptions",
    "QbspResult",
    "VisOptions",
    "VisResult",
    "compile",
    "faults",
    "light",
    "qbsp",
    "vis",
]


@dataclass(frozen=True, kw_only=True)
class QbspOptions:
    """How the trees and faces are made.

    Attributes:
        bsp2: Otherwise BSP2 is written only if a count overflows BSP29, and only with `allow_bsp2`.
        stop_at_leak: A leak writes its trail and no level.
        fill: Space that no entity can reach becomes solid. If False, no leak is sought.
        brush_list: Adds the BSPX lump BRUSHLIST.
        subdivide: The most texels that a lit face spans; 0 is no limit.
        wad_folders: Searched for WADs, before the usual places.
    """

    bsp2: bool = False
    allow_bsp2: bool = True
    stop_at_leak: bool = False
    lit_liquids: bool = True
    see_through_liquids: bool = True
    collision_hulls: bool = True
    fill: bool = True
    embed_textures: bool = True
    omit_detail: bool = False
    brush_list: bool = False
    subdivide: int = 240
    wad_folders: Sequence[PathLike] = ()


@dataclass(frozen=True, kw_only=True)
class VisOptions:
    """How visibility is worked out. `max_cells` merges cells until that many are left."""

    mode: VisMode = "default"
    max_cells: int = 0
    ambient_sounds: bool = True
    use_portal_file: bool = True


@dataclass(frozen=True, kw_only=True)
class LightOptions:
    """How the level is lit.

    Attributes:
        oversampling: Rays each way for a luxel that a shadow's edge crosses.
        world_keys: They take the place of the worldspawn's own, as in {"_bounce": 1}.
        always_lit: Write a .lit beside the level, even if all light is white.
        bspx_lit: Store colours in the level itself.
    """

    draft: bool = False
    oversampling: int = 1
    blur: int = 0
    sun_samples: int = 100
    world_keys: Mapping[str, str | float] = field(default_factory=dict)
    always_lit: bool = False
    bspx_lit: bool = False


@dataclass(frozen=True, eq=False)
class Leak:
    """A way from an entity to the outside, its narrowest place, and the lines of the map that bound that."""

    classname: str
    entity_line: int
    opening: Floats
    width: float
    brush_lines: list[int]
    trail: Floats


@dataclass(frozen=True)
class QbspResult:
    """The counts of a level, and up to ten leaks."""

    wrote_level: bool
    is_bsp2: bool
    brushes: int
    models: int
    faces: int
    nodes: int
    leaves: int
    clipnodes: int
    portals: int
    leaks: list[Leak]


@dataclass(frozen=True)
class VisResult:
    """The counts of a level's visibility. `average_visible` is in leaves."""

    leaves: int
    cells: int
    portals: int
    average_visible: float
    bytes: int


@dataclass(frozen=True)
class LightResult:
    """The counts of a level's light."""

    lit_faces: int
    luxels: int
    lamps: int
    suns: int
    bytes: int
    wrote_lit: bool


@dataclass(frozen=True)
class CompileResult:
    """What each step gave. `vis` is None if the level leaks."""

    qbsp: QbspResult
    vis: VisResult | None
    light: LightResult


def _qbsp_fields(options: QbspOptions | None) -> dict[str, object]:
    fields = vars(_checks.instance("qbsp options", options, QbspOptions))
    folders = fields["wad_folders"]
    return fields | {"wad_folders": [folders] if isinstance(folders, str | os.PathLike) else folders}


def _vis_fields(options: VisOptions | None) -> dict[str, object]:
    options = _checks.instance("vis options", options, VisOptions)
    return vars(options) | {"mode": _checks.choice("mode", options.mode, VisMode)}


def _light_fields(options: LightOptions | None) -> dict[str, object]:
    options = _checks.instance("light options", options, LightOptions)
    return vars(options) | {
        "world_keys": [{"key": key, "value": str(value)} for key, value in options.world_keys.items()]
    }


def _qbsp_result(fields: dict[str, Any]) -> QbspResult:
    for leak in fields["leaks"]:
        leak["opening"] = np.frombuffer(leak["opening"])
        leak["brush_lines"] = np.frombuffer(leak["brush_lines"], np.uint32).tolist()
        leak["trail"] = np.frombuffer(leak["trail"]).reshape(-1, 3)
    fields["leaks"] = [Leak(**leak) for leak in fields["leaks"]]
    return QbspResult(**fields)


def qbsp(source: PathLike, level: PathLike, options: QbspOptions | None = None, *, threads: int = 0) -> QbspResult:
    """Compile a .map to a level, and write beside it either its portals (.prt) or the trail of a leak (.pts)."""
    return _qbsp_result(
        _core.qbsp(source=_checks.existing(source), level=level, qbsp=_qbsp_fields(options), threads=threads)
    )


def vis(level: PathLike, options: VisOptions | None = None, *, threads: int = 0) -> VisResult:
    """Replace the level's visibility and ambient sounds."""
    return VisResult(**_core.vis(level=_checks.existing(level), vis=_vis_fields(options), threads=threads))


def light(level: PathLike, options: LightOptions | None = None, *, threads: int = 0) -> LightResult:
    """Replace the level's lightmaps."""
    return LightResult(**_core.light(level=_checks.existing(level), light=_light_fields(options), threads=threads))


def compile(
    source: PathLike,
    level: PathLike,
    *,
    draft: bool = False,
    qbsp: QbspOptions | None = None,
    vis: VisOptions | None = None,
    light: LightOptions | None = None,
    threads: int = 0,
) -> CompileResult:
    """Run all three steps in memory. A `draft` is for the quick look."""
    fields = _core.compile(
        source=_checks.existing(source),
        level=level,
        draft=draft,
        qbsp=_qbsp_fields(qbsp),
        vis=_vis_fields(vis),
        light=_light_fields(light),
        threads=threads,
    )
    return CompileResult(
        _qbsp_result(fields["qbsp"]), fields["vis"] and VisResult(**fields["vis"]), LightResult(**fields["light"])
    )


def faults(level: PathLike, most: int = 20) -> list[str]:
    """Return a line for each fault of a compiled level; none if it is sound."""
    return _core.file_faults(path=_checks.existing(level), most=most, is_wad=False)
