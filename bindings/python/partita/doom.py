"""Nodes, blockmap and reject for the maps of a Doom WAD."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from . import _checks, _core
from ._checks import PathLike

__all__ = ["MapCounts", "faults", "nodes"]

PlainNodes: TypeAlias = Literal["auto", "vanilla", "deep", "xnod", "none"]
GlNodes: TypeAlias = Literal["none", "auto", "lumps", "v5", "xgln", "xgl2", "xgl3"]
Strategy: TypeAlias = Literal["fast", "best"]
Reject: TypeAlias = Literal["sight", "zero", "keep", "empty"]


@dataclass(frozen=True)
class MapCounts:
    """The counts of one map, and in `over_limits` what the original engine cannot load."""

    name: str
    map_format: str
    node_formats: list[str]
    lines: int
    sectors: int
    segs: int
    subsectors: int
    nodes: int
    over_limits: list[str]


def nodes(
    source: PathLike,
    output: PathLike,
    *,
    plain: PlainNodes = "auto",
    gl: GlNodes = "none",
    compress: bool = False,
    strategy: Strategy = "fast",
    reject: Reject = "sight",
    maps: Sequence[str] = (),
    threads: int = 0,
) -> list[MapCounts]:
    """Build the named maps, or all. `output` may be `source`, and after an error both are as they were.

    "auto" plain nodes are vanilla where the map fits that, and else XNOD. A UDMF map always gets XGL nodes.
    """
    built = _core.nodes(
        source=_checks.existing(source),
        output=output,
        plain=_checks.choice("plain", plain, PlainNodes),
        gl=_checks.choice("gl", gl, GlNodes),
        compress=compress,
        strategy=_checks.choice("strategy", strategy, Strategy),
        reject=_checks.choice("reject", reject, Reject),
        maps=maps,
        threads=threads,
    )
    return [MapCounts(**fields) for fields in built]


def faults(wad: PathLike, most: int = 20) -> list[str]:
    """Return a line for each fault of the nodes, blockmaps and reject tables; none if they are sound."""
    return _core.file_faults(path=_checks.existing(wad), most=most, is_wad=True)
