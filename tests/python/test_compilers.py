"""The compilers, against the command line's files."""

import shutil

import pytest

import partita
from partita import doom, quake


@pytest.fixture
def dungeon(program, tmp_path):
    def write(name):
        program("dungeon", "--size", "14x12", "-o", tmp_path / name)
        return tmp_path / name

    return write


@pytest.mark.filterwarnings("ignore::partita.InputWarning")
def test_quake_levels_are_the_programs_whole_or_by_steps(program, dungeon, tmp_path):
    source = dungeon("d.map")
    whole, steps, expected = (tmp_path / name for name in ("whole.bsp", "steps.bsp", "expected.bsp"))
    program("compile", source, "-o", expected)
    result = quake.compile(source, whole)
    assert quake.qbsp(source, steps) == result.qbsp
    assert quake.vis(steps) == result.vis
    assert quake.light(steps) == result.light
    assert whole.read_bytes() == steps.read_bytes() == expected.read_bytes()
    assert quake.faults(whole) == []

    light = quake.LightOptions(world_keys={"_minlight": 90}, always_lit=True)
    assert quake.compile(source, whole, draft=True, qbsp=quake.QbspOptions(bsp2=True), light=light).light.wrote_lit
    assert whole.read_bytes()[:4] == b"BSP2"


@pytest.mark.filterwarnings("ignore::partita.InputWarning")
def test_a_leak_comes_with_its_trail(dungeon, tmp_path):
    source = dungeon("d.map")
    source.write_text(source.read_text() + '{\n"classname" "light"\n"origin" "-3000 0 0"\n}\n')
    result = quake.compile(source, tmp_path / "d.bsp", draft=True)
    assert result.vis is None
    assert result.qbsp.leaks[0].trail[0].tolist() == [-3000, 0, 0]


def test_doom_nodes_are_the_programs(program, dungeon, tmp_path):
    source = dungeon("d.wad")
    program("nodes", source, "-o", tmp_path / "expected.wad", "--gl", "--reject", "zero", "--strategy", "best")
    own = shutil.copy(source, tmp_path / "own.wad")
    (counts,) = doom.nodes(own, own, gl="auto", reject="zero", strategy="best")
    assert own.read_bytes() == (tmp_path / "expected.wad").read_bytes()
    assert counts.subsectors == counts.nodes + 1
    assert doom.faults(own) == []
    with pytest.raises(partita.Error, match="MAP77"):
        doom.nodes(own, own, maps="MAP77")
