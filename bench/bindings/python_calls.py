"""The Python half of python-calls. Prints each call's best time on the inputs in one folder, and its name."""

import io
import os
import pickle
import sys
import time
from collections.abc import Callable
from typing import TypeVar

import matplotlib.figure
import numpy as np

import partita
from partita import Figure, Mesh, Solid, doom, quake

T = TypeVar("T")


def timed(name: str, work: Callable[[], T]) -> T:
    """Take the best of the runs that start within a tenth of a second."""
    times: list[float] = []
    while sum(times) < 0.1:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    print(1000 * min(times), name)
    return result


def plotted(figure: Figure) -> None:
    """Draw it as matplotlib would for a file."""
    page = matplotlib.figure.Figure()
    figure.plot(page.add_subplot())
    page.savefig(io.BytesIO())


os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
os.chdir(sys.argv[1])
mesh = timed("read_mesh", lambda: partita.read_mesh("knot.obj"))
faces = np.array(timed("Mesh.faces", mesh.faces))
lists = faces.tolist()
timed("Mesh, of arrays", lambda: Mesh(mesh.positions, faces))
timed("Mesh, of lists", lambda: Mesh(mesh.positions, lists))
timed("Mesh.polygons", mesh.polygons)
timed("Mesh.triangulated", mesh.triangulated)
timed("Mesh.save", lambda: mesh.save("out.ply"))
timed("Mesh.render", mesh.render)

tree = timed("build", lambda: partita.build(mesh, kind="solid-node"))
walls = np.loadtxt("ring.walls").reshape(-1, 2, 2)
timed("build_walls", lambda: partita.build_walls(walls))
order = timed("Tree.order", lambda: tree.order((5, 6, 7)))
timed("Tree.ranks", lambda: tree.ranks((5, 6, 7)))
timed("Tree.fragments", lambda: tree.fragments(order))
timed("Tree.faults", tree.faults)
image = timed("Tree.render", tree.render)
timed("Image.png", image.png)
timed("a Tree, pickled and back", lambda: pickle.loads(pickle.dumps(tree)))
indexed = timed("Tree.with_index", tree.with_index)
starts, ends = np.random.default_rng(1).uniform(-3, 3, (2, 1000, 3))
timed("Tree.cast_rays, of one", lambda: indexed.cast_rays(starts[0], ends[0]).point)
timed("Tree.cast_rays, of 1000", lambda: indexed.cast_rays(starts, ends).face)
timed("Tree.sweep, of 1000", lambda: indexed.sweep(starts, ends, radius=0.1))
timed("Tree.is_solid, of 1000", lambda: indexed.is_solid(starts))
level = partita.build("level.obj", kind="solid-leaf")
seeing = timed("Tree.with_visibility", level.with_visibility)
timed("Tree.sees, of 1000", lambda: seeing.sees(starts, ends))

solid = timed("Solid", lambda: Solid(mesh))
moved = timed("Solid.rotated", lambda: solid.rotated((1, 2, 3), 5))
timed("union", lambda: partita.union(solid, moved).mesh)
timed("Solid.volume", lambda: solid.translated((1, 0, 0)).volume)
timed("Solid.section", lambda: solid.section((0, 0, 0.1)))
timed("Solid.extrusion", lambda: Solid.extrusion([walls[:, 1]], 1))
timed("combine_outlines", lambda: partita.combine_outlines("union", [walls[:, 1]], [walls[:, 1] + 3]))

figure = timed("Figure.mesh", lambda: Figure().mesh(mesh))
picture = timed("Figure.draw", figure.draw)
timed("Picture.svg", picture.svg)
timed("Picture.pdf", picture.pdf)
timed("Picture.shapes", lambda: list(picture.shapes()))
timed("Figure.plot, and savefig", lambda: plotted(figure))
timed("Figure.line, and draw", lambda: Figure().line(mesh.positions).draw())
timed("Figure.points, and draw", lambda: Figure().points(mesh.positions).draw())

timed("quake.compile", lambda: quake.compile("level.map", "out.bsp"))
timed("doom.nodes", lambda: doom.nodes("level.wad", "out.wad"))
