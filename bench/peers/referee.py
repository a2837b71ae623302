"""Calls fieldcheck: for its own times, for a case's particles, and for any code's error."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from files import read_xyz, write_lammps_data, write_xyz
from measurement import Json, Measurement, Molecule, System, Task, call

CHECK_FAILED = 1


@dataclass
class Referee:
    program: Path
    case: Path
    scratch: Path  # which is the case's $FIELDCHECK_DATA
    flags: list[str]  # that choose the back end

    def run(self, *arguments: str | Path) -> str:
        data = {"FIELDCHECK_DATA": str(self.scratch)}
        return call([self.program, *arguments], None, data, worst_status=CHECK_FAILED)

    def bench(self) -> Json:
        document: Json = json.loads(self.run("bench", self.case, "--json", *self.flags))
        return document

    def evaluate(self, ours: Json, point: int) -> Path:
        """Writes our forces at one point of the sweep, as they were timed."""
        path = self.scratch / f"point-{point}.xyz"
        where = [f"--{key}={ours[key]}" for key in ("backend", "precision")]
        self.run("eval", self.case, f"--point={point}", *where, "-o", path)
        return path

    def system(self, ours: Json, molecule: Molecule) -> System:
        """The case's particles. Their bonds are kept for `force_error`."""
        system = read_xyz(self.evaluate(ours, 0), molecule)
        if molecule.bonds:
            write_lammps_data(system, self.scratch / "bonds.data")
        return system

    def force_error(self, path: Path, ours: Json, molecule: Molecule) -> Json:
        """Only the figure is wanted, whatever the verdict."""
        method = ours["method"]
        if method["name"] == "scf":
            flags, keys = ["--method=scf"], ["nmax", "lmax"]
        else:
            flags, keys = ["--units=reduced"], ["prefactor", "part", "alpha"]
        flags += [f"--set={key}={method[key]}" for key in keys]
        flags += ["--require-gpu"] if ours["backend"] == "gpu" else []
        if molecule.bonds:
            flags += [f"--topology={self.scratch / 'bonds.data'}"]
            flags += [f"--special-bonds=0,0,{molecule.one_four_scale}"]
        verdict = json.loads(self.run("verify", path, *flags, "--json"))
        path.unlink()
        error: Json = verdict["results"][0]["force_error"]
        return error

    def own_error(self, ours: Json, point: int, molecule: Molecule) -> Json:
        """By `verify`, like a peer's. Its interval is narrower than that of `bench`."""
        return self.force_error(self.evaluate(ours, point), ours, molecule)

    def peer_error(self, ours: Json, task: Task, peer: Measurement) -> Json:
        path = task.scratch / "forces.xyz"
        forces = task.method.get("prefactor", 1) * peer.forces
        write_xyz(replace(task.system, positions=peer.positions), forces, path)
        return self.force_error(path, ours, task.system.molecule)
