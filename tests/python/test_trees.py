"""Order and queries, against NumPy on every triangle."""

import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import partita
from partita import Mesh, Solid


def soup(random, count):
    return random.uniform(-3, 3, (count, 1, 3)) + random.uniform(-2, 2, (count, 3, 3))


def fractions(triangles, starts, ends, margin=0.0):
    """For each ray and triangle, where the ray's line meets it, or NaN."""
    a, b, c = triangles.swapaxes(0, 1)
    columns = np.broadcast_arrays((starts - ends)[:, None], b - a, c - a)
    t, u, v = np.moveaxis(np.linalg.solve(np.stack(columns, -1), (starts[:, None] - a)[..., None])[..., 0], -1, 0)
    return np.where((u > margin) & (v > margin) & (u + v < 1 - margin) & (t > 0), t, np.nan)


@pytest.mark.parametrize("kind", ["node", "leaf"])
def test_every_ray_meets_ordered_fragments_farthest_first(random, kind):
    tree = partita.build(Mesh(soup(random, 40)), kind=kind)
    eye = np.array([7, 5, 9])
    order = tree.order(eye)
    mesh = tree.fragments(order).triangulated()
    met = fractions(np.array(mesh.polygons()), np.tile(eye, (100, 1)), random.uniform(-2, 2, (100, 3)), 1e-4)
    steps = np.concatenate([np.diff(row[~np.isnan(row)]) for row in met])
    assert len(steps) > 30
    assert steps.max() < 1e-5
    assert (tree.ranks(eye)[order] == np.arange(tree.info.fragments)).all()
    assert (tree.order(eye, front_to_back=True) == order[::-1]).all()
    assert (tree.order(direction=-eye) == tree.order(1e7 * eye)).all()
    assert tree.faults() == []


def test_rays_find_the_nearest_triangle(random):
    triangles = soup(random, 40)
    starts, ends = random.uniform(-5, 5, (2, 1500, 3))
    met = np.nan_to_num(fractions(triangles, starts, ends), nan=2)
    tree = partita.build(Mesh(triangles))
    for hits in (tree.cast_rays(starts, ends), tree.with_index().cast_rays(starts, ends, threads=1)):
        assert (hits.face == np.where(met.min(1) < 1, met.argmin(1), -1)).all()
        assert (hits.hit == tree.is_blocked(starts, ends)).all()
        assert hits.fraction == pytest.approx(np.minimum(met.min(1), 1), abs=1e-4)
        assert hits.point == pytest.approx(starts + (ends - starts) * hits.fraction[:, None])
        assert (np.sum(hits.normal * (ends - starts), 1)[hits.hit] < 0).all()


def test_points_and_bodies_meet_a_box_where_arithmetic_says(random):
    tree = partita.build(Solid.box([-1] * 3, [1] * 3), kind="solid-leaf")
    points = random.uniform(-2, 2, (20, 30, 3))
    inside = abs(points).max(-1) < 1
    assert (tree.is_solid(points) == inside).all()
    assert len(set(tree.locate(points)[inside])) == 1
    assert (tree.cast_rays(points, [9, 9, 9]).start_solid == inside).all()
    for body, stop in [
        ({"radius": 0.5}, 1.5),
        ({"half_sizes": [2, 1, 1]}, 3),
        ({"radius": 1, "half_axis": [2, 0, 0]}, 4),
    ]:
        assert tree.sweep([9, 0, 0], [0, 0, 0], **body).point == pytest.approx([stop, 0, 0], abs=1e-4)
    assert tree.cast_rays(np.empty((0, 3)), []).face.shape == (0,)


def test_walls_take_and_give_2d_points():
    corners = np.array([[0, 0], [4, 0], [4, 4], [0, 4]])
    tree = partita.build_walls(np.stack([corners, np.roll(corners, -1, 0)], 1), kind="solid-node")
    assert tree.is_solid([[1, 1], [5, 1]]).tolist() == [False, True]
    hit = tree.cast_rays([1, 1], [7, 1])
    assert (hit.face, hit.point.tolist(), hit.normal.tolist()) == (1, [4, 1], [-1, 0])
    assert tree.fragments(tree.order([1, 1])).face_count == 4


def test_visibility_hides_something_but_nothing_that_a_ray_reaches(random):
    boxes = [([0, 0, 0], [9, 1, 1]), ([8, 0, 0], [9, 9, 1]), ([0, 8, 0], [9, 9, 1]), ([0, 8, 0], [1, 19, 1])]
    halls = partita.union(*(Solid.box(*box) for box in boxes))
    tree = partita.build(~halls, kind="solid-leaf").with_visibility()
    points = random.uniform([0, 0, 0], [9, 19, 1], (400, 3))
    points = points[~tree.is_solid(points)]
    seen = tree.sees(points[:, None], points)
    assert seen[~tree.is_blocked(points[:, None], points)].all()
    assert seen.sum() < tree.hears(points[:, None], points).sum()
    assert set(tree.order([0.5, 0.5, 0.5], use_visibility=True)) < set(tree.order([0.5, 0.5, 0.5]))


def test_a_tree_has_the_programs_bytes_however_it_travels(root, program, tmp_path):
    house = root / "examples/house.obj"
    program("build", house, "-o", tmp_path / "program.pbsp", "--tree", "leaf", "--strategy", "score")
    expected = (tmp_path / "program.pbsp").read_bytes()
    tree = partita.build(partita.read_mesh(house), kind="leaf", strategy="score")
    tree.save(tmp_path / "hüs.pbsp")
    assert pickle.loads(pickle.dumps(partita.build(str(tmp_path / "hüs.pbsp")))).to_bytes() == expected
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(tree, protocol)).to_bytes() == expected
    buffers = []
    rest = pickle.dumps(tree, 5, buffer_callback=buffers.append)
    assert [bytes(buffer) for buffer in buffers] == [expected]
    assert pickle.loads(rest, buffers=buffers).to_bytes() == expected


def test_a_tree_outlives_its_bytes_and_ignores_changes_to_a_buffer():
    data = partita.build(Solid.sphere(1, 16)).to_bytes()
    buffer = bytearray(data)
    references = sys.getrefcount(data)
    shared = partita.Tree.from_bytes(data).with_index()
    copied = partita.Tree.from_bytes(buffer)
    buffer[:] = bytes(len(buffer))
    assert copied.to_bytes() == data
    assert sys.getrefcount(data) == references + 1
    assert shared.faults() == []
    del shared
    assert sys.getrefcount(data) == references


def test_another_thread_runs_during_a_long_build_and_can_end_it_with_ctrl_c():
    # This strategy takes minutes on so round a shape.
    dense = Solid.sphere(1, 400).mesh
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt) as raised:
        partita.build(dense, strategy="first", threads=1)
    signal.signal(signal.SIGINT, previous)
    assert raised.traceback[-1].name == "_build"


def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call():
    script = """
import threading, partita
mesh = partita.Solid.sphere(1, 32).mesh
busy = threading.Event()
def work():
    while True:
        partita.build(mesh, threads=1)
        busy.set()
class SlowToGo:
    def __del__(self, sleep=__import__("time").sleep):
        sleep(0.1)
threading.Thread(target=work, daemon=True).start()
busy.wait()
__import__("sys").last_to_go = SlowToGo()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
