"""Booleans, against closed forms."""

import math

import numpy as np
import pytest

import partita
from partita import Solid

A = Solid.box([0, 0, 0], [2, 2, 2])
B = A.translated([1, 1, 1])


def area_of(loops):
    return sum(np.sum(x * np.roll(y, -1) - y * np.roll(x, -1)) / 2 for x, y in map(np.transpose, loops))


def test_cubes_that_overlap_have_the_volumes_of_their_parts():
    assert [solid.volume for solid in (A | B, A & B, A - B, A & ~B, ~A)] == pytest.approx([15, 1, 7, 7, math.inf])
    joined = partita.union(A, B.mesh, Solid(B.mesh).translated([9, 0, 0]), triangles=True)
    assert (joined.volume, joined.area) == pytest.approx((23, 66))
    assert set(joined.sources[:, 0]) == {0, 1, 2}
    assert set(np.diff(joined.mesh.face_starts)) == {3}


def test_matrices_act_on_columns():
    turned = A.transformed([[0, -1, 0, 5], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    assert (turned.mesh.positions == A.rotated([0, 0, 1], 90).translated([5, 0, 0]).mesh.positions).all()
    assert turned.mesh.positions.min(0).tolist() == [3, 0, 0]
    assert A.scaled([-1, 2, 3]).volume == pytest.approx(48)


def test_outlines_go_to_3d_and_back(tmp_path):
    square = np.array([[0, 0], [4, 0], [4, 4], [0, 4]])
    frame = partita.combine_outlines("difference", [square], [square / 2 + 1])
    (Solid.extrusion(frame, 3) - Solid.cylinder(1, 3, 4)).save(tmp_path / "frame.stl")
    solid = Solid(partita.read_mesh(tmp_path / "frame.stl"))
    assert area_of(frame) == pytest.approx(12)
    assert area_of(solid.section([0, 0, 1])) == pytest.approx(11.5)
