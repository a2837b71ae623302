"""LAMMPS, in real units. The lines replace pair_style, kspace_style and kspace_modify."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

import numpy as np

import models
from models import Model
from simulation import Json, RefusedError, Run, Settings, Simulation, tightening, tune_flags

INCLUDE = Path(__file__).resolve().parents[2] / "examples" / "fieldcheck.lmp"
ANGSTROMS, KILOJOULES = 10, 4.184  # in a nm, and in a kcal

# Only the water's bonds and angles have a shape; the others serve the exclusions.
INPUT = """units real
atom_style full
boundary p p {boundary}
{pair_lines}
pair_modify mix arithmetic
bond_style harmonic
angle_style harmonic
special_bonds lj 0 0 {models.ONE_FOUR_LENNARD_JONES} coul 0 0 {models.ONE_FOUR_COULOMB}
read_data system.data
bond_coeff * 0 {bond}
angle_coeff * 0 {models.WATER_ANGLE}
{kspace_lines}
neigh_modify delay 0
timestep 2
{shake}
velocity all create {kelvin} {models.SEED}
fix move all nvt temp {kelvin} {kelvin} 200
run {steps}
"""


def own_lines(model: Model, accuracy: float = 1e-4) -> str:
    cutoff = ANGSTROMS * models.CUTOFF
    pair, kspace = f"lj/cut/coul/long {cutoff}", "pppm"
    if model.has_sites:
        oxygen, hydrogen = (1 + model.types.index(atom.type) for atom in model.atoms[:2])
        site = f"{oxygen} {hydrogen} 1 1 {ANGSTROMS * models.SITE_DISTANCE}"
        pair, kspace = f"lj/cut/tip4p/long {site} {cutoff}", "pppm/tip4p"
    elif model.one_four:
        pair = f"lj/charmm/coul/long {0.8 * cutoff} {cutoff}"
    slab = "kspace_modify slab 3.0\n" if model.is_slab else ""
    return f"pair_style {pair}\nkspace_style {kspace} {accuracy}\n{slab}"


def data_file(model: Model) -> str:
    """LAMMPS has no fourth site: the oxygen holds its charge."""
    real = [i for i, atom in enumerate(model.atoms) if atom.mass]
    ids = {i: 1 + place for place, i in enumerate(real)}
    molecule_of = {i: 1 + place for place, members in enumerate(model.molecules) for i in members}
    charges = [atom.charge for atom in model.atoms]
    for oxygen in model.oxygens if model.has_sites else ():
        charges[oxygen] = charges[oxygen + 3]
    types = [kind for kind in model.types if kind[0]]
    sections = {
        "Masses": [f"{mass}" for mass, *_ in types],
        "Pair Coeffs": [f"{eps / KILOJOULES} {ANGSTROMS * sigma}" for _, sigma, eps, _ in types],
        "Atoms # full": [
            f"{molecule_of[i]} {1 + types.index(model.atoms[i].type)} {charges[i]} "
            + " ".join(map(str, ANGSTROMS * model.positions[i]))
            for i in real
        ],
        "Bonds": [
            f"{1 if model.atoms[i].is_water else 2} {ids[i]} {ids[j]}" for i, j in model.bonds
        ],
        "Angles": [f"1 {ids[i + 1]} {ids[i]} {ids[i + 2]}" for i in model.oxygens],
    }
    cell = ANGSTROMS * model.cell
    text = f"system\n\n{len(real)} atoms\n{len(model.bonds)} bonds\n{len(model.oxygens)} angles\n"
    text += f"{len(types)} atom types\n2 bond types\n1 angle types\n"
    text += "".join(f"0 {cell[a, a]} {axis}lo {axis}hi\n" for a, axis in enumerate("xyz"))
    if np.tril(cell, -1).any():
        text += f"{cell[1, 0]} {cell[2, 0]} {cell[2, 1]} xy xz yz\n"
    for title, rows in sections.items():
        if rows:
            text += f"\n{title}\n\n" + "".join(f"{n} {row}\n" for n, row in enumerate(rows, 1))
    return text


def settings_in(log: str) -> Settings:
    def words(start: str) -> list[str]:
        return str(re.findall(rf"^ *{start} ([^#\n]*)", log, re.MULTILINE)[0]).split()

    return Settings(
        mesh=tuple(map(int, words("grid ="))),
        order=int(words("stencil order =")[0]),
        cutoff=float(words("pair_style")[-1]),
        alpha=float(words(r"G vector \(1/distance\) =")[0]),
    )


class Lammps(Simulation):
    name = "lammps"
    particle_cost: ClassVar = {order: 1.3 * order**3 for order in range(2, 8)}
    node_cost = 3

    @staticmethod
    def offers(model: Model) -> bool:
        return True

    def write(self, lines: str, steps: int, ending: str = "") -> None:
        rows = (lines or own_lines(self.model)).splitlines()
        script = INPUT.format(
            models=models,
            boundary="f" if self.model.is_slab else "p",
            pair_lines="\n".join(row for row in rows if not row.startswith("kspace")),
            kspace_lines="\n".join(row for row in rows if row.startswith("kspace")),
            bond=ANGSTROMS * models.WATER_BOND,
            kelvin=self.model.kelvin,
            shake="fix rigid all shake 1e-5 20 0 b 1 a 1" if self.model.oxygens else "",
            steps=steps,
        )
        (self.folder / "system.data").write_text(data_file(self.model))
        (self.folder / "in.run").write_text(script + ending)

    def run(self, lines: str) -> Run:
        self.write(lines, 0, f"include '{INCLUDE}'\n")
        self.call("lmp", "-in", "in.run")
        log = (self.folder / "log.lammps").read_text()
        if warnings := re.findall("^WARNING.*", log, re.MULTILINE):
            raise RefusedError("\n".join(warnings))
        rows = np.loadtxt(self.folder / "fieldcheck-uncharged.dump", skiprows=9)
        return Run(settings_in(log), rows[rows[:, 0].argsort(), -3:])

    def verify(self, tolerance: float) -> Json:
        return self.fieldcheck("verify", "fieldcheck.yaml", "--tolerance", str(tolerance))[0]

    def tune(self, accuracy: float | None, cutoff: float | None) -> list[Json]:
        return self.fieldcheck("tune", "fieldcheck.yaml", *tune_flags(accuracy, cutoff))

    def own_ways(self) -> Iterator[tuple[str, str]]:
        for accuracy in tightening(1e-5):
            yield f"`pppm {accuracy:g}`", own_lines(self.model, accuracy)

    def cpu_seconds(self, lines: str, steps: int) -> float:
        self.write(lines, steps)
        return self.time("lmp", "-in", "in.run")
