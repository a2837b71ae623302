"""OpenMM's smooth PME, which has order 5."""

import time
from collections.abc import Iterator, Sequence

import numpy as np
import openmm

from measurement import Measurement, Task

COULOMB_CONSTANT = 138.93545764438198
CUTOFF = 0.2
RECIPROCAL, NOTHING = 1, 2  # force groups
# Every 250 steps it sorts its atoms on the host. Short rounds let the median leave that out.
STEPS, ROUNDS = 50, 7


def build(task: Task) -> tuple[openmm.System, openmm.NonbondedForce]:
    system, force = openmm.System(), openmm.NonbondedForce()
    system.setDefaultPeriodicBoxVectors(*(task.system.side * np.eye(3)))
    for charge in task.system.weights.tolist():
        system.addParticle(1e12)  # so that nothing moves
        force.addParticle(charge, 0.1, 0)
    force.setNonbondedMethod(openmm.NonbondedForce.PME)
    force.setCutoffDistance(CUTOFF)
    force.setUseDispersionCorrection(False)
    force.setReciprocalSpaceForceGroup(RECIPROCAL)
    system.addForce(force)
    return system, force


def step_seconds(context: openmm.Context, group: int) -> float:
    integrator = context.getIntegrator()
    integrator.setIntegrationForceGroups({group})
    start = time.perf_counter()
    integrator.step(STEPS)
    context.getState(energy=True, groups={NOTHING})  # waits for the device
    return (time.perf_counter() - start) / STEPS


def measure(task: Task, meshes: Sequence[int]) -> Iterator[Measurement]:
    system, force = build(task)
    platform = openmm.Platform.getPlatformByName("CUDA" if task.on_gpu else "CPU")
    options = {"Precision": "single", "DisablePmeStream": "true"} if task.on_gpu else {}
    for mesh in meshes:
        force.setPMEParameters(task.method["alpha"], mesh, mesh, mesh)
        context = openmm.Context(system, openmm.VerletIntegrator(1e-6), platform, options)
        context.setPositions(task.system.positions)
        state = context.getState(positions=True, forces=True, groups={RECIPROCAL})
        seconds = [
            step_seconds(context, RECIPROCAL) - step_seconds(context, NOTHING)
            for _ in range(1 + ROUNDS)
        ]
        unit = openmm.unit.md_unit_system
        used = force.getPMEParametersInContext(context)[1:]
        yield Measurement(
            f"OpenMM {openmm.__version__}",
            "single",
            {"mesh": list(used), "order": 5, "diff": "ad", "influence": "spme"},
            seconds[1:],
            "a step with the reciprocal part, less a step with no force",
            state.getPositions(asNumpy=True).value_in_unit_system(unit),
            state.getForces(asNumpy=True).value_in_unit_system(unit) / COULOMB_CONSTANT,
        )
        del context
