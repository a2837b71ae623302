"""GROMACS. The lines replace those of the .mdp file that have the same keys."""

import re
from collections.abc import Iterator
from itertools import groupby, product
from typing import ClassVar

import numpy as np

import models
from models import Model
from simulation import Json, Run, Settings, Simulation, tune_flags

MDRUN = ("mdrun", "-ntmpi", "1", "-nb", "cpu", "-notunepme", "-noconfout")

# The mesh, the order and ewald-rtol are at their defaults, and written out as many users do.
MDP = """dt = {models.TIME_STEP}
tcoupl = v-rescale
tc-grps = System
tau-t = 1
ref-t = {kelvin}
coulombtype = PME
rcoulomb = {models.CUTOFF}
rvdw = {models.CUTOFF}
fourierspacing = 0.12
pme_order = 4
ewald_rtol = 1e-5
"""
SIDES = (96, 100, 104, 108, 112, 120, 128, 144, 160)  # the fine meshes that grompp can choose
SWITCH = "vdw-modifier = force-switch\nrvdw-switch = 0.8\n"
WALLS = """pbc = xy
nwall = 2
wall-atomtype = T0 T0
wall-density = 30 30
ewald-geometry = 3dc
"""


def replace(mdp: str, lines: str) -> str:
    def key(line: str) -> str:
        return line.split("=")[0].strip().replace("_", "-")

    given = set(map(key, lines.splitlines()))
    return "".join(f"{line}\n" for line in mdp.splitlines() if key(line) not in given) + lines


def program_for(lines: str) -> str:
    """Near the floor of single precision, a comment among the lines asks for double."""
    return "gmx_d" if "gmx_d" in lines else "gmx"


def molecule_type(model: Model, members: list[int]) -> str:
    """Bonds of function 5 exert no force, and serve the exclusions."""
    atoms, first = [model.atoms[i] for i in members], members[0]
    text = "[ atoms ]\n" + "".join(
        f"{n} T{model.types.index(atom.type)} 1 M {atom.name} {n} {atom.charge}\n"
        for n, atom in enumerate(atoms, 1)
    )
    if not atoms[0].is_water:
        for title, pairs, function in (("bonds", model.bonds, 5), ("pairs", model.one_four, 1)):
            own = [(i - first + 1, j - first + 1) for i, j in pairs if first <= i <= members[-1]]
            text += f"[ {title} ]\n" + "".join(f"{i} {j} {function}\n" for i, j in own)
        return text
    half = np.radians(models.WATER_ANGLE / 2)
    text += f"[ settles ]\n1 1 {models.WATER_BOND} {2 * models.WATER_BOND * np.sin(half)}\n"
    if not model.has_sites:
        return text + "[ exclusions ]\n1 2 3\n2 3\n"
    weight = models.SITE_DISTANCE / (2 * models.WATER_BOND * np.cos(half))
    text += f"[ virtual_sites3 ]\n4 1 2 3 1 {weight} {weight}\n"
    return text + "[ exclusions ]\n1 2 3 4\n2 3 4\n3 4\n"


def topology(model: Model) -> str:
    text = f"[ defaults ]\n1 2 yes {models.ONE_FOUR_LENNARD_JONES} {models.ONE_FOUR_COULOMB}\n"
    text += "[ atomtypes ]\n" + "".join(
        f"T{n} {mass} 0 {'A' if mass else 'V'} {sigma} {epsilon}\n"
        for n, (mass, sigma, epsilon, _) in enumerate(model.types)
    )
    molecules = [molecule_type(model, members) for members in model.molecules]
    kinds = list(dict.fromkeys(molecules))
    text += "".join(f"[ moleculetype ]\nM{n} 3\n{kind}" for n, kind in enumerate(kinds))
    rows = (f"M{kinds.index(kind)} {len(list(run))}\n" for kind, run in groupby(molecules))
    return text + "[ system ]\nsystem\n[ molecules ]\n" + "".join(rows)


def coordinates(model: Model) -> str:
    rows = "".join(
        f"{1:5}{'M':5}{atom.name:>5}{n:5}{x:11.6f}{y:11.6f}{z:11.6f}\n"
        for n, (atom, (x, y, z)) in enumerate(zip(model.atoms, model.positions, strict=True), 1)
    )
    box = model.cell.ravel()[[0, 4, 8, 1, 2, 3, 5, 6, 7]]
    return f"system\n{len(model.atoms)}\n{rows}{' '.join(map(str, box))}\n"


def settings_in(log: str) -> Settings:
    def value(key: str) -> str:
        return str(re.findall(rf"^ +{key} += (\S+)", log, re.MULTILINE)[0])

    return Settings(
        mesh=tuple(int(value(f"fourier-n{axis}")) for axis in "xyz"),
        order=int(value("pme-order")),
        cutoff=float(value("rcoulomb")),
        alpha=1 / float(re.findall(r"Gaussian width \(1/beta\) of (\S+) nm", log)[0]),
    )


class Gromacs(Simulation):
    name = "gromacs"
    particle_cost: ClassVar = {3: 137, 4: 69, 5: 157, 6: 474, 7: 590, 8: 600}
    node_cost = 0.4

    @staticmethod
    def offers(model: Model) -> bool:
        return True

    def grompp(self, gmx: str, name: str, lines: str, more: str) -> None:
        """It fails at any warning."""
        own = MDP.format(models=models, kelvin=self.model.kelvin)
        own += (WALLS if self.model.is_slab else "") + (SWITCH if self.model.one_four else "")
        (self.folder / "grompp.mdp").write_text(replace(replace(own, lines), "\n" + more))
        if not (self.folder / "topol.top").exists():
            (self.folder / "topol.top").write_text(topology(self.model))
            (self.folder / "conf.gro").write_text(coordinates(self.model))
        self.call(gmx, "grompp", "-o", name)

    def write_forces(self, gmx: str, name: str, lines: str, has_charges: bool) -> None:
        dielectric = "" if has_charges else "epsilon-r = 1e30\n"
        self.grompp(gmx, name, lines, f"nstxout = 1\nnstfout = 1\n{dielectric}")
        self.call(gmx, *MDRUN, "-deffnm", name)

    def run(self, lines: str) -> Run:
        """Lennard-Jones's forces are compared in single precision, which the user's run has."""
        self.write_forces("gmx", "uncharged", lines, has_charges=False)
        frame = (self.folder / "uncharged.trr").read_bytes()
        forces = np.frombuffer(frame[-12 * len(self.model.atoms) :], ">f4")  # they end the frame
        gmx = program_for(lines)
        if gmx != "gmx":
            self.write_forces(gmx, "uncharged", lines, has_charges=False)
        self.write_forces(gmx, "charged", lines, has_charges=True)
        return Run(settings_in((self.folder / "charged.log").read_text()), forces.astype(float))

    def verify(self, tolerance: float) -> Json:
        files = ("charged.trr", "--topology", "charged.tpr", "--minus", "uncharged.trr")
        return self.fieldcheck("verify", *files, "--tolerance", str(tolerance))[0]

    def tune(self, accuracy: float | None, cutoff: float | None) -> list[Json]:
        """It keeps the cutoff unasked."""
        return self.fieldcheck("tune", "charged.tpr", *tune_flags(accuracy, None))

    def own_ways(self) -> Iterator[tuple[str, str]]:
        """Each mesh gets five chances, around the best ewald-rtol for an error of 1e-5."""
        for side, rtol in product(SIDES, (2e-6, 1e-6, 7e-7, 5e-7, 3e-7)):
            spacing = np.ceil(1e4 * self.model.cell[0, 0] / side) / 1e4
            lines = f"fourierspacing = {spacing}\newald-rtol = {rtol}\n"
            yield f"`fourierspacing = {spacing}`, `ewald-rtol = {rtol}`", lines

    def cpu_seconds(self, lines: str, steps: int) -> float:
        start = f"gen-vel = yes\ngen-seed = {models.SEED}\n"
        self.grompp(program_for(lines), "timed", lines, f"{start}nsteps = {steps}\n")
        return self.time(program_for(lines), *MDRUN, "-deffnm", "timed")
