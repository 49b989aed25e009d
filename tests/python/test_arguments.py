"""What is ordinary, and how the rest is refused."""

import re

import numpy as np
import pytest

import partita
from partita import Camera, Figure, Mesh, Solid

CORNERS = np.array([[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]])
FACES = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]])
TREE = partita.build(Mesh(CORNERS, FACES), kind="solid-node")


def unaligned(array):
    return np.frombuffer(b" " + array.astype(float).tobytes(), offset=1).reshape(array.shape)


LAYOUTS = {
    **{
        dtype: lambda array, dtype=dtype: array.astype(dtype)
        for dtype in ("i1", "u1", "u8", ">i4", "f2", ">f8", "g", "O")
    },
    "columns": np.asfortranarray,
    "strided": lambda array: np.repeat(array * 1.0, 2, 1)[:, ::2],
    "reversed": lambda array: (array[::-1] * 1.0)[::-1],
    "unaligned": unaligned,
    "lists": np.ndarray.tolist,
    "masked": np.ma.masked_array,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_type_and_stride_gives_the_same(layout):
    tree = partita.build(Mesh(layout(CORNERS), layout(FACES)), kind="solid-node")
    assert tree.to_bytes() == TREE.to_bytes()
    assert tree.is_solid(layout(np.array([[1, 1, 1], [3, 2, 1], [1, 1, 9]]))).tolist() == [True, False, False]


def with_value(array, index, value):
    array = array.astype(float)
    array[index] = value
    return array


REFUSALS = {
    "positions, row 2: nan is not a finite": lambda: Mesh(with_value(CORNERS, (2, 1), np.nan), FACES),
    "positions, row (3, 1): inf": lambda: Mesh(with_value(CORNERS[FACES], (3, 1, 0), np.inf)),
    "positions, row 1: it has another length": lambda: Mesh([[0, 0, 0], [1, 0], [0, 1, 0]], [[0, 1, 2]]),
    "positions: expected shape (n, 3), not (3, 4)": lambda: Mesh(CORNERS.T, FACES),
    "positions, row 1: 4 is masked": lambda: Mesh(np.ma.masked_equal(CORNERS, 4), FACES),
    "faces, row 1: 4 is not from 0 to 3": lambda: Mesh(CORNERS, FACES + 1),
    "faces, row 3: 0.5 is not a whole": lambda: Mesh(CORNERS, with_value(FACES, (3, 2), 0.5)),
    "faces, row 1: -1 is not from": lambda: Mesh(CORNERS, [[0, 1, 2], [0, 1, 2, -1]]),
    "faces, row 1: 2 corners are too few": lambda: Mesh(CORNERS, [[0, 1, 2], [0, 1]]),
    "face_materials, row 2: 1 is not": lambda: Mesh(
        CORNERS, FACES, face_materials=[0, 0, 1, 0], materials=[partita.Material()]
    ),
    "ends, row 3: 1e+31 is larger": lambda: TREE.cast_rays(CORNERS, with_value(CORNERS, (3, 0), 1e31)),
    "starts, ends: the shapes (4, 3) and (2, 3)": lambda: TREE.is_blocked(CORNERS, CORNERS[:2]),
    "points: expected shape (n, 3), not (4, 2)": lambda: TREE.locate(CORNERS[:, :2]),
    "eye: nan": lambda: TREE.order([0, np.nan, 0]),
    "indices, row 1: 99": lambda: TREE.fragments([0, 99]),
    "threads: expected an integer": lambda: TREE.locate(CORNERS, threads=-1),
    "tree: it has no visibility": lambda: TREE.sees(CORNERS, CORNERS),
    "kind: 'bush' is unknown; use 'node'": lambda: partita.build(Mesh(CORNERS, FACES), kind="bush"),
    "a solid tree needs a closed mesh": lambda: partita.build(Mesh(CORNERS, FACES[:3]), kind="solid-leaf"),
    "walls, row 1: 0 is too short": lambda: partita.build_walls([[[0, 0], [1, 0]], [[2, 2], [2, 2]]]),
    "radius: expected a finite number": lambda: Solid.sphere(np.nan),
    "x, row 2: it has another length": lambda: Mesh.grid([[1, 2], [1, 2], [3]], 0, 0),
    "z, row 2: nan": lambda: Figure().surface(CORNERS, CORNERS, with_value(CORNERS, (2, 2), np.nan)),
    "color, row 1: 255 is not from 0 to 1": lambda: Figure().points(CORNERS[:2], color=[[0, 0, 0], [255, 0, 0]]),
    "color: 'reed' is not": lambda: Figure().line(CORNERS, color="reed"),
    "color: expected one, or one for each of 4": lambda: Figure().mesh(Mesh(CORNERS, FACES), color=["#f00", "#0f0"]),
    "target: expected shape (3,)": lambda: TREE.render(Camera(target=[1, 2])),
    "path: the extension": lambda: Figure().save("figure.gif"),
}


@pytest.mark.parametrize(("message", "call"), REFUSALS.items(), ids=REFUSALS)
def test_a_bad_value_is_named_with_its_row(message, call):
    with pytest.raises(ValueError, match=re.escape(message)) as raised:
        call()
    assert isinstance(raised.value, partita.Error)


@pytest.mark.parametrize("value", ["abc", None, CORNERS * 1j, [["a", "b", "c"]], {1: 2}], ids=repr)
def test_what_is_not_real_numbers_is_a_type_error(value):
    with pytest.raises(TypeError, match="points: expected real numbers"):
        TREE.locate(value)


def test_a_bad_file_is_named_with_its_place(tmp_path):
    path = tmp_path / "böse.obj"
    with pytest.raises(FileNotFoundError):
        partita.read_mesh(path)
    path.write_bytes(b"v 0 0 0\nv 1 \xff 0\n")
    with pytest.raises(partita.Error, match="böse") as raised:
        partita.build(path)
    assert (raised.value.file, raised.value.place) == (path, "line 2")
    with pytest.raises(partita.Error):
        partita.Tree.from_bytes(TREE.to_bytes()[:-9])


def test_a_repair_is_a_warning_at_the_callers_line():
    with pytest.warns(partita.InputWarning, match="dropped 1 face") as warnings:
        partita.build(Mesh(CORNERS, [[0, 1, 2], [0, 1, 1]]))
    assert warnings[0].filename == __file__


def test_a_mesh_that_was_damaged_in_place_is_refused():
    mesh = Mesh(CORNERS, FACES)
    mesh.corners[4] = 77
    with pytest.raises(partita.InputError, match="face 1"):
        partita.union(mesh)


def test_a_mesh_keeps_its_parts_through_a_file(tmp_path):
    glass = partita.Material("gläss", (0.25, 0.5, 1, 0.5))
    faces = [[0, 1, 2], [0, 1, 4, 3]]
    Mesh([*CORNERS, [4, 0, 4]], faces, face_materials=[0, 0], materials=[glass]).save(tmp_path / "a.obj")
    mesh = partita.read_mesh(tmp_path / "a.obj")
    assert [face.tolist() for face in mesh.faces()] == faces
    assert mesh.materials[0].name == glass.name
    assert mesh.materials[0].color == pytest.approx(glass.color, abs=1e-4)
