"""Verifies and tunes an AMBER system in OpenMM: python amber.py system.prmtop system.inpcrd"""

import sys

from openmm import Context, VerletIntegrator, app, unit

import fieldcheck as fc


def context_of(prmtop: str, inpcrd: str) -> Context:
    coordinates = app.AmberInpcrdFile(inpcrd)
    topology = app.AmberPrmtopFile(prmtop, periodicBoxVectors=coordinates.boxVectors)
    system = topology.createSystem(app.PME, 0.9 * unit.nanometer, constraints=app.HBonds)
    context = Context(system, VerletIntegrator(2 * unit.femtosecond))
    context.setPositions(coordinates.positions)
    return context


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    context = context_of(*sys.argv[1:])
    verdict = fc.verify(context)
    print(verdict, fc.tune(context), sep="\n\n")
    sys.exit(not verdict.passed)
