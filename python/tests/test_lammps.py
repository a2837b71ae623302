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


def command(*arguments: str | Path) -> str:
    words = [sys.executable, "-m", "fieldcheck", *map(str, arguments)]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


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


def verify_with_include(folder: Path, script: str, log: str) -> dict:
    if not shutil.which("lmp"):
        pytest.skip("needs LAMMPS")
    include = command("info", "--lammps-include").strip()
    (folder / "in").write_text(f'{script}include "{include}"\n')
    alone = os.environ | {"OMP_NUM_THREADS": "1", "OMPI_MCA_ess_singleton_isolated": "1"}
    lammps = ["lmp", "-in", "in", "-log", log, "-screen", "none"]
    subprocess.run(lammps, cwd=folder, env=alone, check=True)
    (result,) = json.loads(command("verify", folder / "fieldcheck.yaml", "--json"))["results"]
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
