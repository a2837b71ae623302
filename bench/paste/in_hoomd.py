"""HOOMD-blue, in nm and kJ/mol. The lines replace the call of make_pppm_coulomb_forces."""

import json
import math
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import models
from models import Model
from simulation import Json, Run, Settings, Simulation, tune_flags

# HOOMD-blue comes from conda-forge, and so has a Python of its own.
PYTHON = os.environ.get("HOOMD_PYTHON", "python")
SCRIPT = str(Path(__file__).resolve().with_name("hoomd_script.py"))
COULOMB_CONSTANT = 138.935457644382  # its unit of charge holds this
USUAL_SPACING, USUAL_ORDER = 0.12, 6  # it has no defaults
FAST_SIDES = sorted(2**a * 3**b * 5**c for a in range(8) for b in range(5) for c in range(3))


def own_lines(model: Model, spacing: float = USUAL_SPACING) -> str:
    sides = [next(n for n in FAST_SIDES if n * spacing >= side) for side in model.cell.diagonal()]
    return (
        "real, reciprocal = hoomd.md.long_range.pppm.make_pppm_coulomb_forces(\n"
        f"    nlist, resolution={tuple(sides)}, order={USUAL_ORDER}, r_cut={models.CUTOFF})\n"
    )


def description(model: Model) -> Json:
    """All that hoomd_script.py needs."""
    return {
        "cell": model.cell.tolist(),
        "positions": model.positions.tolist(),
        "charges": [atom.charge * math.sqrt(COULOMB_CONSTANT) for atom in model.atoms],
        "masses": [atom.mass for atom in model.atoms],
        "types": [model.types.index(atom.type) for atom in model.atoms],
        "lennard_jones": [(sigma, epsilon) for _, sigma, epsilon, _ in model.types],
        "bonds": model.bonds,
        "angles": [(i + 1, i, i + 2) for i in model.oxygens],
        "water": (models.WATER_BOND, math.radians(models.WATER_ANGLE)),
        "cutoff": models.CUTOFF,
        "kT": 0.00831446 * model.kelvin,
    }


class Hoomd(Simulation):
    name = "hoomd"
    has_defaults = False

    @staticmethod
    def offers(model: Model) -> bool:
        return not model.is_slab and not model.has_sites

    @property
    def frame(self) -> list[str]:
        return ["run.gsd", *(["--special-bonds", "0,0,0"] if self.model.bonds else [])]

    def write(self, lines: str) -> None:
        (self.folder / "model.json").write_text(json.dumps(description(self.model)))
        (self.folder / "lines.py").write_text(lines or own_lines(self.model))

    def run(self, lines: str) -> Run:
        self.write(lines)
        self.call(PYTHON, SCRIPT, "0")
        found = json.loads((self.folder / "found.json").read_text())
        used = Settings(tuple(found["mesh"]), found["order"], found["cutoff"], found["alpha"])
        return Run(used, np.array(found["lennard_jones"]))

    def verify(self, tolerance: float) -> Json:
        forces = ("--forces", "Ewald,Coulomb")
        return self.fieldcheck("verify", *self.frame, *forces, "--tolerance", str(tolerance))[0]

    def tune(self, accuracy: float | None, cutoff: float | None) -> list[Json]:
        """A GSD file states no settings, so the run's own error is given as the accuracy."""
        accuracy = accuracy or self.verify(0.1)["force_error"]["relative"]
        return self.fieldcheck("tune", *self.frame, "--for", "hoomd", *tune_flags(accuracy, cutoff))

    def own_ways(self) -> Iterator[tuple[str, str]]:
        length = self.model.cell[0, 0]
        for side in (n for n in FAST_SIDES if length / USUAL_SPACING <= n <= 128):
            yield f"`resolution` {side}", own_lines(self.model, 1.000001 * length / side)

    def cpu_seconds(self, lines: str, steps: int) -> float:
        self.write(lines)
        return self.time(PYTHON, SCRIPT, str(steps))
