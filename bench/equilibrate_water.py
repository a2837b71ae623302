"""Usage: equilibrate_water.py FILE

Equilibrates SPC/E water with OpenMM, and writes its last frame with OpenMM's own Ewald forces.
See cases/data/water/README.md.
"""

import sys
from itertools import combinations, product
from pathlib import Path

import numpy as np
import openmm
from numpy.typing import NDArray

Vectors = NDArray[np.float64]

# In nm, kJ/mol, e, u and ps. The model is that of Berendsen, Grigera and Straatsma (1987).
ATOMS = (("O", -0.8476, 15.9994), ("H", 0.4238, 1.008), ("H", 0.4238, 1.008))
SIGMA, EPSILON = 0.316557, 0.650194
BOND, ANGLE = 0.1, np.radians(109.47)

SIDE, LATTICE = 3.0, (10, 10, 9)  # 900 molecules, which is 0.997 g/cm^3
MOLECULES = int(np.prod(LATTICE))
KELVIN, STEP, STEPS_A_REPORT, REPORTS = 300, 0.002, 5000, 10
DECIMALS, SEED = 5, 1


def shape() -> Vectors:
    x, y = BOND * np.sin(ANGLE / 2), BOND * np.cos(ANGLE / 2)
    return np.array([[0, 0, 0], [x, y, 0], [-x, y, 0]])


def lattice() -> Vectors:
    """Molecules on a lattice, each turned at random."""
    turns = np.linalg.qr(np.random.default_rng(SEED).normal(size=(MOLECULES, 3, 3))).Q
    sites = np.array(list(product(*map(range, LATTICE)))) * SIDE / LATTICE
    return np.asarray(sites[:, None] + shape() @ turns).reshape(-1, 3)


def build(epsilon: float) -> tuple[openmm.System, openmm.NonbondedForce]:
    system, force = openmm.System(), openmm.NonbondedForce()
    system.setDefaultPeriodicBoxVectors(*(SIDE * np.eye(3)))
    for first in range(0, 3 * MOLECULES, 3):
        for element, charge, mass in ATOMS:
            system.addParticle(mass)
            force.addParticle(charge, SIGMA, epsilon if element == "O" else 0)
        for i, j in combinations(range(3), 2):
            system.addConstraint(first + i, first + j, np.linalg.norm(shape()[i] - shape()[j]))
            force.addException(first + i, first + j, 0, 1, 0)
    system.addForce(force)
    return system, force


def equilibrate() -> Vectors:
    system, force = build(EPSILON)
    force.setNonbondedMethod(openmm.NonbondedForce.PME)
    integrator = openmm.LangevinMiddleIntegrator(KELVIN, 2, STEP)
    integrator.setRandomNumberSeed(SEED)
    context = openmm.Context(system, integrator)
    context.setPositions(lattice())
    openmm.LocalEnergyMinimizer.minimize(context, maxIterations=200)
    for report in range(1, REPORTS + 1):
        integrator.step(STEPS_A_REPORT)
        state = context.getState(energy=True, positions=True, enforcePeriodicBox=True)
        energy = state.getPotentialEnergy().value_in_unit(openmm.unit.kilojoule_per_mole)
        print(f"{report * STEPS_A_REPORT * STEP:g} ps: {energy / MOLECULES:.2f} kJ/mol a molecule")
    return np.asarray(state.getPositions(asNumpy=True).value_in_unit(openmm.unit.nanometer))


def coulomb(positions: Vectors) -> tuple[float, Vectors]:
    system, force = build(epsilon=0)
    force.setNonbondedMethod(openmm.NonbondedForce.Ewald)
    force.setCutoffDistance(0.49 * SIDE)
    force.setEwaldErrorTolerance(1e-12)
    platform = openmm.Platform.getPlatformByName("Reference")
    context = openmm.Context(system, openmm.VerletIntegrator(STEP), platform)
    context.setPositions(positions)
    state = context.getState(energy=True, forces=True)
    units = openmm.unit.md_unit_system
    return (
        state.getPotentialEnergy().value_in_unit_system(units),
        state.getForces(asNumpy=True).value_in_unit_system(units),
    )


def main(path: Path) -> None:
    positions = equilibrate().round(DECIMALS)
    energy, forces = coulomb(positions)
    lines = [
        str(len(positions)),
        f'Lattice="{SIDE:g} 0 0 0 {SIDE:g} 0 0 0 {SIDE:g}" pbc="T T T" energy={energy:.13g} '
        "Properties=species:S:1:pos:R:3:charge:R:1:forces:R:3 "
        f'source="OpenMM {openmm.__version__}"',
    ]
    for (element, charge, _), at, force in zip(ATOMS * MOLECULES, positions, forces, strict=True):
        columns = [*(f"{x:.{DECIMALS}f}" for x in at), str(charge), *(f"{f:.7f}" for f in force)]
        lines.append(" ".join([element, *columns]))
    path.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
