"""OpenMM's platform Reference loses pairs within the cutoff, and mishandles two that nearly meet.

Each line is the direct-space sum of two charges, beside the same pair described in another way.
"""

from collections.abc import Sequence

import openmm

Rows = Sequence[Sequence[float]]
CUBE: Rows = [[6, 0, 0], [0, 6, 0], [0, 0, 6]]
SHEARED: Rows = [[6, 0, 0], [-2.5, 6, 0], [-2.5, -2.5, 6]]


def force_along_x(positions: Rows, cell: Rows, charge: float = -1, excluded: bool = False) -> str:
    force, system = openmm.NonbondedForce(), openmm.System()
    force.setNonbondedMethod(force.PME)
    force.setCutoffDistance(2.2)
    force.setPMEParameters(0.8, 16, 16, 16)
    force.setReciprocalSpaceForceGroup(1)
    for each in (1, charge):
        system.addParticle(1)
        force.addParticle(each, 1, 0)
    if excluded:
        force.addException(0, 1, 0, 1, 0)
    system.setDefaultPeriodicBoxVectors(*cell)
    system.addForce(force)
    platform = openmm.Platform.getPlatformByName("Reference")
    context = openmm.Context(system, openmm.VerletIntegrator(1), platform)
    context.setPositions(positions)
    return f"{context.getState(forces=True, groups={0}).getForces()[0].x:.4g}"


for x in (0, -1e-16):
    print(f"on a face, at x = {x}:", force_along_x([[x, 1, 1], [1, 1, 1]], CUBE))

pair = [[0.35, -2.24, 5.82], [-1.47, -1.86, 6.87]]
print("in a sheared cell:", force_along_x(pair, SHEARED))
print("in a sheared cell, in the other order:", force_along_x(pair[::-1], SHEARED))

for x in (1e-3, 0):
    print(f"an uncharged particle {x} away:", force_along_x([[0, 1, 1], [x, 1, 1]], CUBE, charge=0))

for x in (1e-5, 1e-6):  # the force is in proportion to the distance
    near: Rows = [[0, 1, 1], [x, 1, 1]]
    print(f"an excluded pair {x} apart:", force_along_x(near, CUBE, excluded=True))
