"""OpenMM's CPU platform. The lines run on the NonbondedForce before the Context is made."""

import copy
import time
from collections.abc import Iterator
from typing import ClassVar

import openmm

import fieldcheck as fc
from models import UNITS, Model, nonbonded_of, one_core_context
from simulation import Json, Run, Settings, Simulation, tightening


def remove_charges(force: openmm.NonbondedForce) -> None:
    for i in range(force.getNumParticles()):
        force.setParticleParameters(i, 0, *force.getParticleParameters(i)[1:])
    for n in range(force.getNumExceptions()):
        i, j, _, sigma, epsilon = force.getExceptionParameters(n)
        force.setExceptionParameters(n, i, j, 0, sigma, epsilon)


class OpenMM(Simulation):
    name = "openmm"
    particle_cost: ClassVar = {5: 300}
    node_cost = 0.6

    @staticmethod
    def offers(model: Model) -> bool:
        return not model.is_slab

    def start(self, lines: str, has_charges: bool = True) -> openmm.Context:
        system = copy.deepcopy(self.model.system)
        nonbonded = nonbonded_of(system)
        exec(lines, {"openmm": openmm, "nonbonded": nonbonded})
        nonbonded.setForceGroup(1)
        if not has_charges:
            remove_charges(nonbonded)
        return one_core_context(system, self.model.positions, self.model.kelvin)

    def run(self, lines: str) -> Run:
        self.context = self.start(lines)
        nonbonded = nonbonded_of(self.context.getSystem())
        alpha, *mesh = nonbonded.getPMEParametersInContext(self.context)
        cutoff = nonbonded.getCutoffDistance().value_in_unit_system(UNITS)
        state = self.start(lines, has_charges=False).getState(forces=True, groups={1})
        forces = state.getForces(asNumpy=True).value_in_unit_system(UNITS)
        return Run(Settings(tuple(mesh), 5, cutoff, alpha), forces)

    def verify(self, tolerance: float) -> Json:
        return dict(fc.verify(self.context, tolerance=tolerance).json)

    def tune(self, accuracy: float | None, cutoff: float | None) -> list[Json]:
        """It keeps the cutoff unasked."""
        return [dict(found.json) for found in fc.tune(self.context, accuracy=accuracy).shortlist]

    def own_ways(self) -> Iterator[tuple[str, str]]:
        for tolerance in tightening(5e-5):
            lines = f"nonbonded.setEwaldErrorTolerance({tolerance})"
            yield f"`ewaldErrorTolerance={tolerance:g}`", lines

    def cpu_seconds(self, lines: str, steps: int) -> float:
        context = self.start(lines)
        before = time.process_time()
        context.getIntegrator().step(steps)
        return time.process_time() - before
