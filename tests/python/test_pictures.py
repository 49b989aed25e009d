"""Figures and images, against rays and against matplotlib's own projection."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Sheet
from matplotlib.image import imread
from mpl_toolkits.mplot3d import proj3d

import partita
from partita import Camera, Figure, Mesh, Solid

COLORS = np.array([[255, 0, 0], [0, 160, 0], [0, 0, 255], [250, 200, 0]], np.uint8)


def colors_at(ax, places):
    """`places` are in the axes' flat coordinates."""
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    x, y = ax.transData.transform(places).astype(int).T
    return np.asarray(canvas.buffer_rgba())[::-1][y, x, :3]


@pytest.mark.parametrize("projection", ["persp", "ortho"])
def test_a_3d_axes_shows_the_nearest_plank_from_every_side(root, random, projection):
    planks = partita.read_mesh(root / "examples/planks.obj")
    planks = Mesh(planks.positions * [1, 20, 0.1], planks.faces())
    ax = Sheet((4, 4), dpi=150).add_subplot(projection="3d", proj_type=projection)
    ax.set_axis_off()
    Figure(shading=False).mesh(planks, color=COLORS).plot(ax)
    tree = partita.build(planks)
    for elevation, azimuth in [(70, 10), (25, 130), (-40, -75)]:
        ax.view_init(elevation, azimuth)
        matrix = ax.get_proj()
        points = np.concatenate([random.dirichlet([1] * 4, 150) @ polygon for polygon in planks.polygons()])
        flat = np.stack(proj3d.proj_transform(*points.T, matrix)[:2], 1)
        # What projects to one place lies along one line, which leads towards the viewer.
        rows = matrix[:2, :3] - flat[:, :, None] * matrix[3, :3]
        toward = np.cross(rows[:, 0], rows[:, 1])
        toward *= 0.5 / abs(toward / [6, 120, 0.3]).max(1, keepdims=True) * 3
        nearest = tree.cast_rays(points + toward, points - toward).face
        assert (nearest != np.repeat(range(4), 150)).sum() > 15
        assert (colors_at(ax, flat) == COLORS[nearest]).all(1).mean() > 0.96


def test_a_2d_axes_shows_what_the_rasteriser_does(root):
    planks = partita.read_mesh(root / "examples/planks.obj")
    materials = [partita.Material(color=np.eye(4)[i] + np.eye(4)[3] * (i < 3)) for i in range(4)]
    planks = Mesh(planks.positions, planks.faces(), face_materials=range(4), materials=materials)
    camera = Camera((9, -4, 12), (3, 3, 1), 40, "z")
    ax = Sheet((4, 3)).add_subplot()
    Figure(camera, (80, 60), shading=False).mesh(planks).plot(ax)
    places = np.mgrid[59.5:0:-1, 0.5:80][::-1].reshape(2, -1).T
    expected = np.asarray(planks.render(camera, size=(80, 60))).reshape(-1, 3)
    is_colored = np.ptp(expected, axis=1) > 100
    assert is_colored.sum() > 500
    assert (colors_at(ax, places).argmax(1) == expected.argmax(1))[is_colored].mean() > 0.97


def test_lines_points_and_labels_are_hidden_behind_faces_and_keep_their_colours():
    text = "<b>$x$ & é</b>"
    figure = Figure(Camera((0, -9, 0), (0, 0, 0)), shading=False).mesh(Solid.box([-1] * 3, [1] * 3), color="#336699")
    figure.line([[-3, 2, 0], [3, 2, 0]], color="red").points(
        [[0, 2, 0], [0, -2, 0]], color=["#0f0", "#00f"], size=[3, 9]
    )
    figure.label([0, -2, 0.5], text).label([0, 2, 0], "hidden")
    shapes = {shape.kind: shape for shape in figure.draw().shapes()}
    assert shapes["fill"].color == pytest.approx((0.2, 0.4, 0.6, 1))
    assert shapes["stroke"].color == (1, 0, 0, 1)
    assert (shapes["disc"].color, shapes["disc"].size) == ((0, 0, 1, 1), 9)
    assert [node.text for node in ElementTree.fromstring(figure._repr_svg_()).findall(".//{*}text")] == [text]

    ax = Sheet().add_subplot()
    figure.plot(ax)
    assert colors_at(ax, [[400, 300], [380, 280]]).tolist() == [[0, 0, 255], [0x33, 0x66, 0x99]]


def test_notebooks_get_pngs_of_meshes_trees_and_solids(tmp_path):
    solid = Solid.sphere(1)
    tree = partita.build(solid)
    for thing in (solid, solid.mesh, tree):
        assert imread(io.BytesIO(thing._repr_png_())).std() > 0.05
    image = tree.render(size=(40, 30), background="#123456")
    image.save(tmp_path / "a.png")
    assert (np.round(255 * imread(tmp_path / "a.png")) == image.pixels).all()
    assert image.pixels[0, 0].tolist() == [0x12, 0x34, 0x56]
    assert (tree.render(image.camera, size=(40, 30), background="#123456").pixels == image.pixels).all()


def test_the_readmes_example_is_under_ten_lines_and_draws(root, tmp_path, monkeypatch):
    code = re.search(r"```python\n(.*?)```", (root / "README.md").read_text(), re.DOTALL)[1]
    assert code.count("\n") < 10
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert len(ElementTree.parse("helix.svg").findall(".//{*}path")) > 100
    names["figure"].save("helix.PDF")
    assert (tmp_path / "helix.PDF").read_bytes().startswith(b"%PDF")
