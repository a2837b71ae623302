"""A LAMMPS run, from its files and from the file that its input includes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fieldcheck as fc
from systems import DATA

FILES = DATA / "formats" / "tip4p"
WATER = f"""units real
atom_style full
bond_style harmonic
angle_style harmonic
read_data "{FILES / "water.data"}"
pair_style lj/cut/tip4p/long 1 2 1 1 0.15 4.5
pair_coeff * * 0 0
pair_coeff 1 1 0.155 3.15
special_bonds amber
dielectric 3
kspace_style pppm/tip4p 1e-5
fix rigid all shake 1e-6 50 0 b 1 a 1
fix bath all langevin 300 300 100 1 tally yes
fix field all efield 0 0 1
fix move all npt temp 300 300 100 iso 1 1 1000
compute warmth all temp
thermo_style custom step temp press f_bath
thermo_modify temp warmth
dump own all custom 2 own.dump id x y z
run 4
"""


def command(*arguments: str | Path, status: int = 0) -> str:
    words = [sys.executable, "-m", "fieldcheck", *map(str, arguments)]
    done = subprocess.run(words, check=False, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def test_a_frame_is_judged_as_the_command_judges_its_files() -> None:
    dump, minus = FILES / "water.dump", FILES / "water-uncharged.dump"
    data, log = FILES / "water.data", FILES / "water.log"
    flags = ["--topology", data, "--minus", minus, "--log", log, "--json"]
    (expected,) = json.loads(command("verify", dump, *flags))["results"]
    logged = fc.read(dump, topology=data, minus=minus, log=log)
    told = fc.read(dump, topology=data, minus=minus, tip4p=(1, 2, 0.15, 0.9572, 104.52))
    assert logged.positions == pytest.approx(fc.read(dump).positions, abs=1e-14)
    for report in fc.verify(logged), fc.verify(told, prefactor=332.06371 / 2):
        assert report.passed
        assert report.error.rms == pytest.approx(expected["force_error"]["rms"], rel=1e-6)
        assert report.floor.forces == pytest.approx(expected["floor"]["forces"], rel=1e-6, abs=0)


def verify_with_include(folder: Path, script: str, log: str, status: int = 0) -> dict:
    if not shutil.which("lmp"):
        pytest.skip("needs LAMMPS")
    include = command("info", "--lammps-include").strip()
    (folder / "in").write_text(f'{script}include "{include}"\n')
    alone = os.environ | {"OMP_NUM_THREADS": "1", "OMPI_MCA_ess_singleton_isolated": "1"}
    lammps = ["lmp", "-in", "in", "-log", log, "-screen", "none"]
    subprocess.run(lammps, cwd=folder, env=alone, check=True)
    report = command("verify", folder / "fieldcheck.yaml", "--json", status=status)
    (result,) = json.loads(report)["results"]
    return result


def test_one_include_leads_to_a_verdict(tmp_path: Path) -> None:
    (tmp_path / "log.lammps").write_text("the log of another run")
    result = verify_with_include(tmp_path, WATER, "my run.log")
    # LAMMPS meets the accuracy that it was asked for, and computes what our P3M does.
    assert result["accuracy"]["lammps"] < 1e-5
    assert result["prediction"]["distance"] < result["prediction"]["limit"]
    assert (tmp_path / "own.dump").read_text().count("TIMESTEP") == 3


def test_the_include_isolates_the_coulomb_force_without_a_log(tmp_path: Path) -> None:
    """Dispersion shares the solver, and nothing but a measurement shows the dielectric."""
    script = WATER.replace("lj/cut/tip4p/long 1 2 1 1 0.15", "lj/long/coul/long long long")
    script = script.replace("pppm/tip4p 1e-5", "ewald/disp 1e-7")
    assert verify_with_include(tmp_path, script, "none")["accuracy"]["lammps"] < 1e-6


def test_the_include_removes_a_fix_that_has_exclusions_of_its_own(tmp_path: Path) -> None:
    script = WATER.replace("lj/cut/tip4p/long 1 2 1 1 0.15", "lj/cut/coul/long")
    script = script.replace("pppm/tip4p", "pppm").split("fix rigid")[0]
    script += "set group all mol 0\nfix swap all gcmc 10 0 0 1 1 300 -1 0.1 full_energy\nrun 0\n"
    assert verify_with_include(tmp_path, script, "log")["status"] == "pass"


def test_a_real_part_that_fix_adapt_has_scaled_is_named(tmp_path: Path) -> None:
    script = WATER.split("pair_style")[0] + "pair_style coul/long 4.5\npair_coeff * *\n"
    script += "kspace_style pppm 1e-5\nvariable half equal 0.5\n"
    script += "fix fade all adapt 1 pair coul/long scale 1 1 v_half\nrun 0\n"
    result = verify_with_include(tmp_path, script, "log", status=1)
    assert result["explanation"]["cause"] == "fix adapt"


# A ring of five, 1 to 5, with the tail 5-6-7. It lists only some of its angles and dihedrals.
RING = """a ring with a tail

7 atoms\n7 bonds\n3 angles\n2 dihedrals
1 atom types\n1 bond types\n1 angle types\n1 dihedral types
0 12 xlo xhi\n0 12 ylo yhi\n0 12 zlo zhi

Atoms # full

1 1 1 0.3 4 5 5\n2 1 1 -0.5 3 6 5.2\n3 1 1 0.7 4 7.1 5\n4 1 1 -0.2 5.3 6.7 4.8
5 1 1 0.4 5.3 5.4 5\n6 1 1 -0.6 6.4 4.6 5.4\n7 1 1 -0.1 7.6 5 6

Bonds

1 1 1 2\n2 1 2 3\n3 1 3 4\n4 1 4 5\n5 1 5 1\n6 1 5 6\n7 1 6 7

Angles

1 1 6 5 1
2 1 5 6 7
3 1 1 2 3

Dihedrals

1 1 4 3 2 1\n2 1 4 5 6 7
"""
RING_INPUT = """units real
atom_style full
read_data ring.data
mass 1 12
special_bonds lj/coul 0 0.25 0.5 {words}
pair_style coul/long 5.5
pair_coeff * *
kspace_style ewald 1e-7
"""


@pytest.mark.parametrize(
    ("words", "log", "one_three", "one_four"),
    [
        ("angle yes", "log", "13 16 24 46 57", "14 17 25 26 35 36 47"),
        ("dihedral yes", "log", "13 14 16 24 25 35 46 57", "47"),
        ("angle yes dihedral yes", "none", "13 16 24 46 57", "14 47"),
    ],
)
def test_only_the_pairs_of_angles_and_dihedrals_are_scaled(
    tmp_path: Path, words: str, log: str, one_three: str, one_four: str
) -> None:
    (tmp_path / "ring.data").write_text(RING)
    script = RING_INPUT.format(words=words)
    assert verify_with_include(tmp_path, script, log)["accuracy"]["lammps"] < 1e-6
    frame = fc.read(
        tmp_path / "fieldcheck.dump",
        minus=tmp_path / "fieldcheck-uncharged.dump",
        topology=tmp_path / "fieldcheck.data",
        log=tmp_path / "fieldcheck.log",
    )
    for scale, expected in (0.25, one_three), (0.5, one_four):
        pairs = [f"{i + 1:.0f}{j + 1:.0f}" for i, j, kept in frame.exclusions if kept == scale]
        assert sorted(pairs) == expected.split()
    assert fc.verify(frame).passed


def test_a_pair_that_lammps_scales_from_one_side_only_is_named(tmp_path: Path) -> None:
    (tmp_path / "ring.data").write_text(RING.replace("2 1 5 6 7", "2 1 4 5 6"))
    result = verify_with_include(tmp_path, RING_INPUT.format(words="angle yes"), "log", status=1)
    assert "5 and 7, which are the second and fourth" in result["explanation"]["text"]
