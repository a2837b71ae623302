"""The villin headpiece in water that comes with OpenMM, in the AMBER ff14SB and TIP3P models."""

from pathlib import Path

import numpy as np
import openmm
from openmm import app

from measurement import Molecule, System

UNITS = openmm.unit.md_unit_system


def load() -> System:
    """The whole box is the molecule that repeats. Its pairs' scales are the force field's."""
    pdb = app.PDBFile(str(Path(app.__file__).parent / "data" / "test.pdb"))
    model = app.ForceField("amber14-all.xml", "amber14/tip3p.xml").createSystem(pdb.topology)
    force = next(f for f in model.getForces() if isinstance(f, openmm.NonbondedForce))
    count = force.getNumParticles()
    charges = [force.getParticleParameters(i)[0].value_in_unit_system(UNITS) for i in range(count)]
    exceptions = map(force.getExceptionParameters, range(force.getNumExceptions()))
    scales = {
        (i, j): round(product.value_in_unit_system(UNITS) / (charges[i] * charges[j]), 12)
        for i, j, product, _, _ in exceptions
    }
    bonds = [(first.index, second.index) for first, second in pdb.topology.bonds()]
    return System(
        pdb.getPositions(asNumpy=True).value_in_unit_system(UNITS),
        np.array(charges),
        pdb.topology.getUnitCellDimensions().value_in_unit_system(UNITS),
        Molecule(count, bonds, scales),
    )
