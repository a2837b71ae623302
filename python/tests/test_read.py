"""fc.read and fc.frames."""

import gzip
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import fieldcheck as fc
from systems import DATA, chains, write_lammps

FORMATS = DATA / "formats"
XYZ = """2
Lattice="4 0 0 1 5 0 0 0 6" origin="1 2 3" pbc="T T F" energy={energy} units=metal \
virial="1 2 3 4 5 6 7 8 9" exclusions="0 1 0.25" \
Properties=species:S:1:pos:R:3:charge:R:1:mass:R:1:forces:R:3
Na 0.5 1.0 1.5  1 23  1 2 3
Cl 2.0 2.5 3.0 -1 35 -1 -2 -3
"""


@pytest.fixture
def trajectory(tmp_path: Path) -> Path:
    path = tmp_path / "three.xyz"
    path.write_text("".join(XYZ.format(energy=energy) for energy in (-1, -2, -3)))
    return path


def test_a_frame_holds_what_its_file_says(trajectory: Path) -> None:
    frame = pickle.loads(pickle.dumps(fc.read(trajectory)))
    assert frame.positions.tolist() == [[0.5, 1, 1.5], [2, 2.5, 3]]
    assert (frame.charges.tolist(), frame.masses.tolist()) == ([1, -1], [23, 35])
    assert [frame.type_names[t] for t in frame.types] == ["Na", "Cl"]
    assert frame.cell.tolist() == [[4, 0, 0], [1, 5, 0], [0, 0, 6]]
    assert (frame.origin.tolist(), frame.pbc.tolist()) == ([1, 2, 3], [True, True, False])
    assert frame.forces.tolist() == [[1, 2, 3], [-1, -2, -3]]
    assert frame.exclusions.tolist() == [[0, 1, 0.25]]
    assert (frame.energy, frame.virial[0, 1], frame.units, len(frame)) == (-1, 2, "metal", 2)
    assert frame.bonds is frame.ids is frame.accelerations is frame.step is None


def test_frames_are_chosen_or_taken_in_turn(trajectory: Path) -> None:
    assert [(f.index, f.energy) for f in fc.frames(trajectory)] == [(0, -1), (1, -2), (2, -3)]
    assert (fc.read(str(trajectory), 1).energy, fc.read(trajectory, frame=-1).energy) == (-2, -3)
    for missing in (3, -4):
        with pytest.raises(fc.InputError, match=f"no frame {missing}"):
            fc.read(trajectory, missing)


def test_a_last_frame_that_is_cut_short_is_left_out_with_a_warning(trajectory: Path) -> None:
    trajectory.write_text(trajectory.read_text().rsplit("Cl", 1)[0])
    with pytest.warns(UserWarning, match="frame 2 is cut short"):
        assert len(list(fc.frames(trajectory))) == 2
    with pytest.raises(fc.InputError):
        fc.read(trajectory, 2)


def test_a_bad_frame_in_the_middle_is_an_error(trajectory: Path) -> None:
    trajectory.write_text(XYZ.format(energy=0) + XYZ.replace("2.5", "x") + XYZ.format(energy=0))
    with pytest.raises(fc.InputError, match=r"three\.xyz:8"):
        list(fc.frames(trajectory))


def test_a_reader_that_is_dropped_closes_its_file(trajectory: Path) -> None:
    def open_files() -> int:
        return len(list(Path("/proc/self/fd").iterdir()))

    before = open_files()
    unstarted, started = fc.frames(trajectory), fc.frames(trajectory)
    next(started)
    assert open_files() == before + 2
    del unstarted, started
    assert open_files() == before


@pytest.mark.parametrize("name", ["full_precision.dump", "full_hint.data", "ase.extxyz"])
def test_each_format_gives_the_same_particles(name: str) -> None:
    frame, expected = fc.read(FORMATS / name), fc.read(FORMATS / "expected.xyz")
    # LAMMPS wraps particles into the cell, and ASE writes eight decimals.
    shifts = (frame.positions - expected.positions) @ np.linalg.inv(expected.cell)
    np.testing.assert_allclose(shifts, shifts.round(), rtol=0, atol=1e-8)
    np.testing.assert_allclose(frame.charges, expected.charges, rtol=0, atol=1e-8)


def test_gsd_has_the_frames_of_its_twin_in_xyz() -> None:
    twins = zip(*(fc.frames(FORMATS / f"two_frames.{e}") for e in ("gsd", "xyz")), strict=True)
    for binary, text in twins:
        assert np.array_equal(np.float32(binary.positions), np.float32(text.positions))


def test_threads_may_read_snapshots_at_once() -> None:
    path = FORMATS / "hernquist_masses.hdf5"
    try:
        expected = fc.read(path).masses.sum()
    except fc.NoDevice:
        pytest.skip("this build has no HDF5")
    script = f"""
import fieldcheck as fc
from concurrent.futures import ThreadPoolExecutor
print(*set(ThreadPoolExecutor(4).map(lambda _: fc.read({str(path)!r}).masses.sum(), range(60))))
"""
    # In a process of its own, since the fault to catch is a deadlock.
    printed = subprocess.check_output([sys.executable, "-c", script], timeout=120)
    assert float(printed) == expected


def test_a_gzipped_table_is_read_by_the_columns_given(tmp_path: Path) -> None:
    path = tmp_path / "stars.gz"
    path.write_bytes(gzip.compress(b"1 2 3 4 5 6 7\n0 0 0 2 1 1 1\n"))
    with pytest.raises(fc.InputError, match=r"columns") as refusal:
        fc.read(path)
    assert "--" not in str(refusal.value).replace(str(path), "")
    frame = fc.read(path, columns=["x", "y", "z", "m", "ax", "ay", "az"])
    assert frame.cell is None
    assert (frame.accelerations[0].tolist(), frame.forces[0].tolist()) == ([5, 6, 7], [20, 24, 28])


def test_a_topology_gives_charges_bonds_and_exclusions(tmp_path: Path) -> None:
    system = chains(1)
    dump, data = write_lammps(tmp_path, system, np.ones((4, 3)))
    frame = fc.read(dump, topology=data, special_bonds=(0, 1, 0.5))
    assert (frame.ids.tolist(), frame.step) == ([10, 20, 30, 40], 70)
    assert np.array_equal(frame.charges, system["charges"])
    assert np.array_equal(frame.bonds, system["bonds"])
    assert frame.exclusions.tolist() == [[0, 1, 0], [0, 3, 0.5], [1, 2, 0], [2, 3, 0]]
    assert not frame.notes
    assert "`special_bonds` sets that" in fc.read(data).notes[0]
    # C = 2 sqrt(epsilon) sigma^3, and the first particle has the second type.
    assert fc.read(data, power=6).charges[0] == pytest.approx(2 * 2**0.5 * 1e-3, rel=1e-14)


def test_what_is_wrong_with_a_call_is_named(trajectory: Path, tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="nothing"):
        fc.frames(tmp_path / "nothing")
    with pytest.raises(FileNotFoundError, match="nothing"):
        fc.read(trajectory, topology=tmp_path / "nothing")
    with pytest.raises(IsADirectoryError):
        fc.read(tmp_path)
    with pytest.raises(TypeError, match="path"):
        fc.read(3)
    with pytest.raises(TypeError, match="frame"):
        fc.read(trajectory, 1.5)
    with pytest.raises(TypeError, match="'colums'"):
        fc.read(trajectory, colums="x")
    with pytest.raises(fc.InputError, match="format"):
        fc.read(trajectory, format="pdb")
