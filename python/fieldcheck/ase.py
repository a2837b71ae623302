"""An ASE calculator. This is the only module that imports ASE."""

from collections.abc import Sequence
from typing import Any

from ase import units
from ase.calculators import calculator
from ase.stress import full_3x3_to_voigt_6_stress

from fieldcheck._solver import Solver

# From ASE's own constants, so that it agrees with other calculators to the last digit.
_COULOMB_CONSTANT = units.Hartree * units.Bohr
_HELD_BY_ATOMS = ("charges", "masses", "cell", "origin", "pbc")


class Calculator(calculator.Calculator):  # type: ignore[misc]
    """Energies in eV and forces in eV/Å, of the Atoms' initial charges or of `charges`.

    The keywords are those of `fieldcheck.Solver`. Coulomb's methods get the prefactor for eV, Å and
    elementary charges, unless there is a `prefactor`, `units` or `power=6`.
    """

    implemented_properties = ("energy", "free_energy", "energies", "forces", "stress")
    discard_results_on_any_change = True

    def __init__(self, method: str = "p3m", atoms: Any = None, **keywords: Any) -> None:
        super().__init__(atoms=atoms, method=method, **keywords)  # which calls `set`

    def set(self, **keywords: Any) -> dict[str, Any]:
        settings = {**self.parameters, **keywords}
        is_coulomb = settings["method"] in ("p3m", "ewald") and settings.get("power") != 6
        if is_coulomb and "units" not in settings:
            settings.setdefault("prefactor", _COULOMB_CONSTANT)
        self.solver = Solver(outputs=("forces", "energy", "energies", "virial"), **settings)
        self.parameters.update(keywords)
        self.reset()
        return keywords

    def calculate(
        self,
        atoms: Any = None,
        properties: Sequence[str] = ("energy",),
        system_changes: Sequence[str] = calculator.all_changes,
    ) -> None:
        super().calculate(atoms, properties, system_changes)
        # Only what is named in the call outranks what the Atoms hold.
        named = {name: self.parameters.get(name) for name in _HELD_BY_ATOMS}
        output = self.solver.compute(self.atoms, **named)
        self.results = {
            "energy": output.energy,
            "free_energy": output.energy,
            "energies": output.energies,
            "forces": output.forces,
        }
        if self.atoms.cell.rank == 3:
            # ASE's stress is dE/d(strain) over the volume, and the virial is -dE/d(strain).
            stress = -output.virial / self.atoms.get_volume()
            self.results["stress"] = full_3x3_to_voigt_6_stress(stress)
