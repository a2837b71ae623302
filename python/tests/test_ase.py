"""ASE's Atoms, and the calculator."""

import copy
import pickle
from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from examples_of_methods import MADELUNG_NACL, relative_error

pytest.importorskip("ase")
from ase.build import bulk
from ase.calculators.fd import calculate_numerical_forces, calculate_numerical_stress

from fieldcheck.ase import Calculator

# e^2 / (4 pi epsilon_0) in eV Å. ASE's constants are CODATA's of 2014, which differ by 8e-9.
COULOMB, CODATA = 14.3996454784, 2e-8


def rock_salt() -> Any:
    atoms = bulk("NaCl", "rocksalt", a=5.64)
    atoms.set_initial_charges([1, -1])
    return atoms


def test_atoms_supply_the_system_and_arguments_override_them() -> None:
    exact = -MADELUNG_NACL / 2.82
    assert fc.compute("ewald", rock_salt()).energy == pytest.approx(exact, rel=1e-11)
    doubled = fc.compute("ewald", rock_salt(), charges=[2, -2], units="metal")
    # LAMMPS's constant has eight digits.
    assert doubled.energy == pytest.approx(4 * COULOMB * exact, rel=1e-7)


def test_atoms_without_charges_are_refused() -> None:
    solver = fc.Solver("ewald", rock_salt())
    with pytest.raises(ValueError, match="needs charges"):
        solver(bulk("NaCl", "rocksalt", a=5.64))


def test_the_calculator_gives_the_madelung_energy_in_electronvolts() -> None:
    atoms = rock_salt()
    atoms.calc = Calculator("ewald")
    assert atoms.get_potential_energy() == pytest.approx(
        -MADELUNG_NACL * COULOMB / 2.82, rel=CODATA
    )
    atoms.calc.set(prefactor=2.82)
    assert atoms.get_potential_energies().sum() == pytest.approx(-MADELUNG_NACL, rel=1e-11)


@pytest.mark.parametrize(("method", "accuracy"), [("ewald", 1e-12), ("p3m", 1e-8)])
def test_forces_and_stress_are_the_slopes_of_the_energy(method: str, accuracy: float) -> None:
    atoms = rock_salt().repeat((2, 1, 1))
    atoms.set_cell(atoms.cell @ (np.eye(3) + 0.1 * np.arange(9).reshape(3, 3) / 9), True)
    atoms.rattle(0.2, seed=1)
    atoms.calc = Calculator(method, accuracy=accuracy)
    # A central difference is off by about (step / length)^2, which is under 1e-7 here. P3M's
    # stress has a larger relative error than its forces.
    assert relative_error(atoms.get_forces(), calculate_numerical_forces(atoms, 1e-4)) < 1e-6
    assert relative_error(atoms.get_stress(), calculate_numerical_stress(atoms, 1e-4)) < 1e-6


def test_atoms_outrank_what_was_kept_but_not_a_keyword_of_the_same_call() -> None:
    atoms, exact = rock_salt(), -MADELUNG_NACL / 2.82
    earlier = {"charges": [3, -3], "cell": 9, "pbc": (True, True, False)}
    solver = fc.Solver("ewald", **earlier)
    assert solver(atoms).energy == pytest.approx(exact, rel=1e-11)
    solver(atoms.positions, **earlier)
    assert solver(atoms, charges=[2, -2]).energy == pytest.approx(4 * exact, rel=1e-11)
    assert solver(atoms).energy == pytest.approx(exact, rel=1e-11)


def test_what_atoms_lack_is_kept() -> None:
    atoms = bulk("NaCl", "rocksalt", a=5.64)
    energy = fc.Solver("ewald", charges=[1, -1])(atoms).energy
    assert energy == pytest.approx(-MADELUNG_NACL / 2.82, rel=1e-11)
    assert fc.Solver("nbody", masses=[2, 3])(atoms).energy == pytest.approx(-6 / 2.82)


def test_the_calculators_charges_outrank_those_of_the_atoms() -> None:
    atoms = rock_salt()
    atoms.calc = Calculator("ewald", charges=[2, -2], prefactor=2.82)
    assert atoms.get_potential_energy() == pytest.approx(-4 * MADELUNG_NACL, rel=1e-11)


def test_atoms_with_the_calculator_can_be_copied_and_pickled() -> None:
    atoms = rock_salt()
    atoms.calc = Calculator("ewald", prefactor=2.82)
    atoms.get_forces()
    for other in (copy.deepcopy(atoms), pickle.loads(pickle.dumps(atoms))):
        other.set_initial_charges([2, -2])
        assert other.get_potential_energy() == pytest.approx(-4 * MADELUNG_NACL, rel=1e-11)


def test_a_cell_for_open_atoms_needs_pbc() -> None:
    atoms = rock_salt()
    atoms.pbc = False
    with pytest.raises(ValueError, match="needs pbc=True"):
        fc.compute("ewald", atoms, cell=6)
