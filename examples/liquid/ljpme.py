"""Writes the forces of OpenMM's LJPME on the particles of a LAMMPS data file, as extended XYZ.

The file's numbers are taken as nm and kJ/mol. OpenMM mixes by Lorentz and Berthelot, which is
geometric only if all types have the same sigma.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import openmm


def read_data(path: str) -> tuple[list[float], dict[str, tuple[float, float]], list[list[str]]]:
    """Reads what melt.in writes: the box's edges, each type's coefficients, and the atoms by id."""
    blocks = Path(path).read_text().split("\n\n")
    rows = {
        title.split("#")[0].strip(): [line.split() for line in body.splitlines()]
        for title, body in pairwise(blocks)
    }
    bounds = next(block for block in blocks if "xlo" in block).splitlines()
    edges = [float(line.split()[1]) - float(line.split()[0]) for line in bounds]
    coefficients = {row[0]: (float(row[1]), float(row[2])) for row in rows["Pair Coeffs"]}
    return edges, coefficients, sorted(rows["Atoms"], key=lambda row: int(row[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("xyz")
    parser.add_argument("--cutoff", type=float, default=3.0)
    parser.add_argument("--tolerance", type=float, default=5e-4, help="ewaldErrorTolerance")
    parser.add_argument("--alpha", type=float, help="with --mesh, in place of the tolerance")
    parser.add_argument("--mesh", type=int)
    args = parser.parse_args()
    edges, coefficients, atoms = read_data(args.data)

    system = openmm.System()
    cell = [[edge if a == b else 0 for b in range(3)] for a, edge in enumerate(edges)]
    system.setDefaultPeriodicBoxVectors(*cell)
    nonbonded = openmm.NonbondedForce()
    nonbonded.setNonbondedMethod(openmm.NonbondedForce.LJPME)
    nonbonded.setCutoffDistance(args.cutoff)
    nonbonded.setEwaldErrorTolerance(args.tolerance)
    if args.alpha:
        nonbonded.setLJPMEParameters(args.alpha, args.mesh, args.mesh, args.mesh)
    for atom in atoms:
        epsilon, sigma = coefficients[atom[1]]
        system.addParticle(1)
        nonbonded.addParticle(0, sigma, epsilon)  # no charge
    system.addForce(nonbonded)

    platform = openmm.Platform.getPlatformByName("Reference")
    context = openmm.Context(system, openmm.VerletIntegrator(1e-3), platform)
    context.setPositions([[float(x) for x in atom[2:5]] for atom in atoms])
    forces = context.getState(getForces=True).getForces()
    forces = forces.value_in_unit_system(openmm.unit.md_unit_system)
    print("LJPME's alpha and mesh:", *nonbonded.getLJPMEParametersInContext(context))

    lattice = " ".join(repr(x) for vector in cell for x in vector)
    lines = [str(len(atoms)), f'Lattice="{lattice}" Properties=type:I:1:pos:R:3:forces:R:3']
    for atom, force in zip(atoms, forces, strict=True):
        lines.append(" ".join([*atom[1:5], *map(repr, force)]))
    Path(args.xyz).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
