"""Five small systems, built and briefly equilibrated with OpenMM. Units are nm, kJ/mol and ps."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import seed

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import app

Array = NDArray[np.float64]
Pair = tuple[int, int]

UNITS = openmm.unit.md_unit_system
CUTOFF, TIME_STEP, SEED = 1.0, 0.002, 1
# Every water here has this shape, and TIP4P-Ew its fourth site this far from the oxygen.
WATER_BOND, WATER_ANGLE, SITE_DISTANCE = 0.09572, 104.52, 0.0125
ONE_FOUR_COULOMB, ONE_FOUR_LENNARD_JONES = 1 / 1.2, 0.5  # AMBER's


def nonbonded_of(system: openmm.System) -> openmm.NonbondedForce:
    return next(f for f in system.getForces() if isinstance(f, openmm.NonbondedForce))


def one_core_context(system: openmm.System, positions: Array, kelvin: float) -> openmm.Context:
    integrator = openmm.LangevinMiddleIntegrator(kelvin, 5, TIME_STEP)
    integrator.setRandomNumberSeed(SEED)
    platform = openmm.Platform.getPlatformByName("CPU")
    context = openmm.Context(system, integrator, platform, {"Threads": "1"})
    context.setPositions(positions)
    context.setVelocitiesToTemperature(kelvin, SEED)
    return context


@dataclass(frozen=True)
class Atom:
    name: str
    mass: float  # zero for a virtual site
    charge: float
    sigma: float
    epsilon: float
    is_water: bool

    @property
    def type(self) -> tuple[float, float, float, bool]:
        return self.mass, self.sigma, self.epsilon, self.is_water


class Model:
    """What each code's input is written from. Molecules are whole, and consecutive."""

    def __init__(self, structure: app.Modeller, water: str = "tip3p", kelvin: float = 300) -> None:
        field = app.ForceField("amber14-all.xml", f"amber14/{water}.xml")
        self.system = field.createSystem(structure.topology, app.PME, CUTOFF, app.HBonds)
        self.positions = np.array(structure.positions.value_in_unit_system(UNITS))
        self.cell = np.array(structure.topology.getPeriodicBoxVectors().value_in_unit_system(UNITS))
        self.kelvin, self.is_slab = kelvin, False
        self.atoms = [self._describe(atom) for atom in structure.topology.atoms()]
        self.types = list(dict.fromkeys(atom.type for atom in self.atoms))
        self.bonds: list[Pair] = [(i.index, j.index) for i, j in structure.topology.bonds()]
        self.oxygens = [i for i, atom in enumerate(self.atoms) if atom.is_water and atom.mass > 10]
        self.has_sites = any(atom.mass == 0 for atom in self.atoms)
        force = nonbonded_of(self.system)
        exceptions = map(force.getExceptionParameters, range(force.getNumExceptions()))
        self.one_four = [(i, j) for i, j, qq, _, _ in exceptions if qq.value_in_unit_system(UNITS)]
        context = one_core_context(self.system, self.positions, kelvin)
        self.molecules: list[list[int]] = sorted(map(sorted, context.getMolecules()))

    def _describe(self, atom: app.topology.Atom) -> Atom:
        mass = self.system.getParticleMass(atom.index)
        values = [mass, *nonbonded_of(self.system).getParticleParameters(atom.index)]
        mass, charge, sigma, epsilon = (value.value_in_unit_system(UNITS) for value in values)
        sigma = sigma if epsilon else 0.1  # in place of the force field's 1 nm
        return Atom(atom.name, mass, charge, sigma, epsilon, atom.residue.name == "HOH")

    def equilibrate(self, steps: int = 200) -> "Model":
        context = one_core_context(self.system, self.positions, self.kelvin)
        openmm.LocalEnergyMinimizer.minimize(context, maxIterations=10)
        context.getIntegrator().step(steps)
        state = context.getState(positions=True, enforcePeriodicBox=True)
        self.positions = state.getPositions(asNumpy=True).value_in_unit_system(UNITS)
        return self


def solvent(sides: tuple[float, float, float], water: str, molar: float = 0) -> app.Modeller:
    structure = app.Modeller(app.Topology(), [])
    seed(SEED)  # which places the ions
    structure.addSolvent(
        app.ForceField(f"amber14/{water}.xml"),
        water,
        openmm.Vec3(*sides),
        ionicStrength=molar * openmm.unit.molar,
    )
    return structure


def water(side: float = 2.5) -> Model:
    return Model(solvent((side, side, side), "tip3p")).equilibrate()


def tip4p() -> Model:
    return Model(solvent((2.5, 2.5, 2.5), "tip4pew"), "tip4pew").equilibrate()


def protein() -> Model:
    """The villin headpiece in water, which comes with OpenMM."""
    pdb = app.PDBFile(str(Path(app.__file__).parent / "data" / "test.pdb"))
    return Model(app.Modeller(pdb.topology, pdb.positions)).equilibrate(50)


def melt() -> Model:
    """Molten NaCl in a triclinic cell, from a strained crystal that is far too hot to last."""
    cell = np.array([[3.2, 0, 0], [0.6, 3.1, 0], [-0.4, 0.5, 3.3]])
    sites = np.array(list(product(range(10), repeat=3)))
    topology = app.Topology()
    topology.setPeriodicBoxVectors(cell)
    chain = topology.addChain()
    for site in sites:
        ion = app.element.chlorine if site.sum() % 2 else app.element.sodium
        topology.addAtom(ion.symbol, ion, topology.addResidue(ion.symbol, chain))
    positions = [openmm.Vec3(*at) for at in sites / 10 @ cell]
    return Model(app.Modeller(topology, positions), kelvin=2500).equilibrate(600)


def slab() -> Model:
    """A film of brine. Its cell ends 0.3 nm beyond its outermost atoms."""
    structure = solvent((2.5, 2.6, 2.0), "tip3p", molar=1)
    structure.topology.setUnitCellDimensions((2.5, 2.6, 6.0))
    model = Model(structure)
    model.positions[:, 2] += 3 - model.positions[:, 2].mean()
    heights = model.equilibrate().positions[:, 2]
    heights += 0.3 - heights.min()
    model.cell[2, 2] = round(heights.max() + 0.3, 2)
    model.is_slab = True
    return model


MODELS: dict[str, Callable[[], Model]] = {
    build.__name__: build for build in (water, tip4p, protein, melt, slab)
}
