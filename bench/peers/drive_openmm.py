"""OpenMM's smooth PME, which has order 5."""

import time

import numpy as np
import openmm

from measurement import COULOMB_CONSTANT, Measurement, Task, Timed

TIMED, UNTIMED, NOTHING = 0, 1, 2  # force groups
# Every 250 steps it sorts its atoms on the host. Short rounds let the median leave that out.
STEPS, ROUNDS = 20, 9

HOW_MESH = "a step with the reciprocal part, less a step with no force"
HOW_WHOLE = (
    "a step with the Coulomb force, less a step with no force. No Lennard-Jones is computed. "
    "Its list has a buffer and is checked, but never rebuilt, and its sort on the CPU is left out"
)


def coulomb_force(task: Task) -> openmm.NonbondedForce:
    """If every epsilon is zero, its kernels leave out Lennard-Jones."""
    force, charges = openmm.NonbondedForce(), task.system.weights.tolist()
    for charge in charges:
        force.addParticle(charge, 0.1, 0)
    for start in task.system.starts:
        for (i, j), scale in task.system.molecule.scales.items():
            force.addException(start + i, start + j, scale * charges[i] * charges[j], 0.1, 0)
    force.setNonbondedMethod(openmm.NonbondedForce.PME)
    force.setUseDispersionCorrection(False)
    force.setForceGroup(UNTIMED if task.is_mesh_part else TIMED)
    force.setReciprocalSpaceForceGroup(TIMED)
    if task.settings:
        force.setCutoffDistance(task.settings["cutoff"])
        force.setPMEParameters(task.settings["alpha"], *task.settings["mesh"])
    return force


def step_seconds(context: openmm.Context, group: int) -> float:
    integrator = context.getIntegrator()
    integrator.setIntegrationForceGroups({group})
    start = time.perf_counter()
    integrator.step(STEPS)
    context.getState(energy=True, groups={NOTHING})  # waits for the device
    return (time.perf_counter() - start) / STEPS


def prepare(task: Task) -> Timed:
    system, force = openmm.System(), coulomb_force(task)
    system.setDefaultPeriodicBoxVectors(*np.diag(task.system.box))
    for _ in task.system.weights:
        system.addParticle(1e12)  # so that nothing moves
    system.addForce(force)
    platform = openmm.Platform.getPlatformByName("CUDA" if task.on_gpu else "CPU")
    # A stream of its own lets the mesh run beside the pairs, and only delays it without them.
    options = {"Precision": "single", "DisablePmeStream": str(task.is_mesh_part).lower()}
    integrator = openmm.VerletIntegrator(1e-6)
    context = openmm.Context(system, integrator, platform, options if task.on_gpu else {})
    context.setPositions(task.system.positions)
    state = context.getState(positions=True, forces=True, groups={TIMED})
    for group in (TIMED, NOTHING):  # which compiles the kernels
        step_seconds(context, group)

    units = openmm.unit.md_unit_system
    alpha, *mesh = force.getPMEParametersInContext(context)
    method = {"cutoff": force.getCutoffDistance().value_in_unit_system(units), "alpha": alpha}
    return lambda: Measurement(
        f"OpenMM {openmm.__version__}",
        "single",
        method | {"mesh": mesh, "order": 5, "diff": "ad", "influence": "spme"},
        [step_seconds(context, TIMED) - step_seconds(context, NOTHING) for _ in range(ROUNDS)],
        HOW_MESH if task.is_mesh_part else HOW_WHOLE,
        state.getPositions(asNumpy=True).value_in_unit_system(units),
        state.getForces(asNumpy=True).value_in_unit_system(units) / COULOMB_CONSTANT,
    )
