"""Usage: hoomd_script.py STEPS

A user's script for HOOMD-blue. It reads model.json, takes its electrostatics from lines.py, and
writes run.gsd and found.json.
"""

import json
import sys
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import hoomd
import numpy as np

BUFFER, TIME_STEP = 0.15, 0.0005


def snapshot_of(model: dict[str, Any]) -> hoomd.Snapshot:
    """Numbers are rounded to what a GSD file holds, so that it describes the run exactly."""
    snapshot = hoomd.Snapshot()
    box = hoomd.Box.from_matrix(np.transpose(model["cell"]))
    snapshot.configuration.box = np.array([*box.L, *box.tilts], np.float32).tolist()
    particles = snapshot.particles
    particles.N = len(model["masses"])
    particles.types = [f"T{n}" for n in range(len(model["lennard_jones"]))]
    particles.typeid[:], particles.mass[:] = model["types"], model["masses"]
    particles.charge[:] = np.array(model["charges"], np.float32)
    particles.position[:] = model["positions"]
    snapshot.wrap()
    particles.position[:] = particles.position.astype(np.float32)
    if model["bonds"]:
        snapshot.bonds.N, snapshot.bonds.types = len(model["bonds"]), ["bond"]
        snapshot.bonds.group[:] = model["bonds"]
        snapshot.angles.N, snapshot.angles.types = len(model["angles"]), ["angle"]
        snapshot.angles.group[:] = model["angles"]
    return snapshot


def lennard_jones(model: dict[str, Any], nlist: hoomd.md.nlist.Cell) -> hoomd.md.pair.LJ:
    force = hoomd.md.pair.LJ(nlist, default_r_cut=model["cutoff"])
    for (a, first), (b, second) in combinations_with_replacement(
        enumerate(model["lennard_jones"]), 2
    ):
        sigma, epsilon = (first[0] + second[0]) / 2, np.sqrt(first[1] * second[1])
        force.params[f"T{a}", f"T{b}"] = {"sigma": sigma, "epsilon": epsilon}
    return force


def springs_of_water(model: dict[str, Any]) -> list[hoomd.md.force.Force]:
    """Flexible TIP3P, since solving for constraints would take most of a step."""
    bonds, angles = hoomd.md.bond.Harmonic(), hoomd.md.angle.Harmonic()
    bonds.params["bond"] = {"k": 462750, "r0": model["water"][0]}
    angles.params["angle"] = {"k": 836.8, "t0": model["water"][1]}
    return [bonds, angles]


def main(steps: int) -> None:
    model = json.loads(Path("model.json").read_text())
    everything = hoomd.filter.All()
    simulation = hoomd.Simulation(hoomd.device.CPU(), seed=1)
    simulation.create_state_from_snapshot(snapshot_of(model))
    simulation.state.thermalize_particle_momenta(everything, model["kT"])
    nlist = hoomd.md.nlist.Cell(BUFFER, exclusions=("bond", "1-3", "1-4"))
    pairs = lennard_jones(model, nlist)

    names: dict[str, Any] = {"hoomd": hoomd, "nlist": nlist}
    exec(Path("lines.py").read_text(), names)
    real, reciprocal = names["real"], names["reciprocal"]

    simulation.operations.integrator = hoomd.md.Integrator(
        TIME_STEP,
        forces=[pairs, real, reciprocal, *(springs_of_water(model) if steps else [])],
        methods=[hoomd.md.methods.ConstantVolume(everything)],
    )
    simulation.run(steps)

    logger = hoomd.logging.Logger()
    for force in (real, reciprocal):
        logger.add(force, quantities=["forces"])
    hoomd.write.GSD.write(simulation.state, "run.gsd", logger=logger)
    found = {
        "mesh": list(reciprocal.resolution),
        "order": reciprocal.order,
        "cutoff": real.r_cut["T0", "T0"],
        "alpha": real.params["T0", "T0"]["kappa"],
        "lennard_jones": pairs.forces.tolist(),
    }
    Path("found.json").write_text(json.dumps(found))


if __name__ == "__main__":
    main(int(sys.argv[1]))
