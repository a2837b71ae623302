"""OpenMM's smooth PME, on its platform Reference: fieldcheck run --backend openmm_pme.py"""

from typing import Any

import numpy as np
import openmm

import fieldcheck as fc

READS = ["alpha", "cutoff", "mesh", "part", "prefactor"]
SCHEME: dict[str, Any] = {"order": 5, "diff": "ad", "influence": "spme", "mesh": range(6, 2**20)}
SCHEME |= {"cells": "reduced", "max_cutoff": 0.5, "min_particles": 1, "max_particles": 10**5}


@fc.backend("p3m", name="openmm", understands=READS, **SCHEME)
def pme(system: fc.System, params: dict[str, Any]) -> dict[str, Any]:
    force, model, q = openmm.NonbondedForce(), openmm.System(), system.charges
    force.setNonbondedMethod(force.PME)
    force.setCutoffDistance(params.get("cutoff", system.cell.diagonal().min() / 4))
    force.setPMEParameters(params["alpha"], *params.get("mesh", (8, 8, 8)))
    force.setReciprocalSpaceForceGroup(1)
    force.setExceptionsUsePeriodicBoundaryConditions(True)
    for charge in q:
        model.addParticle(1)
        force.addParticle(charge, 1, 0)
    for i, j, scale in system.exclusions:
        force.addException(i, j, scale * q[i] * q[j], 1, 0)
    model.setDefaultPeriodicBoxVectors(*system.cell)
    model.addForce(force)
    platform = openmm.Platform.getPlatformByName("Reference")
    context = openmm.Context(model, openmm.VerletIntegrator(1), platform)
    context.setPositions(system.positions - system.origin)
    groups = {"total": {0, 1}, "real": {0}, "reciprocal": {1}}[params["part"]]
    state = context.getState(forces=True, energy=True, groups=groups)
    forces, energy = state.getForces(asNumpy=True), state.getPotentialEnergy()
    unit = params["prefactor"] / 138.93545764438198  # OpenMM's constant, in kJ nm / mol
    return {"forces": unit * np.asarray(forces), "energy": unit * energy / energy.unit}
