"""A solver keeps its accuracy as the system moves away from the one that it chose for."""

from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from examples_of_methods import P3M, arguments_for, relative_error, salt
from fieldcheck._basis import Basis, slab_of


def film(**changes: Any) -> dict[str, Any]:
    positions = np.random.default_rng(0).random((40, 3)) * [20, 20, 5]
    charges = np.resize([1.0, -1.0], 40)
    slab = {"cell": (20, 20, 30), "pbc": (True, True, False)}
    return {"positions": positions, "charges": charges} | slab | changes


def error_of(solver: fc.Solver, system: dict[str, Any]) -> float:
    return relative_error(solver(**system).forces, fc.compute("ewald", **system).forces)


@pytest.mark.parametrize("method", ["p3m", "ewald"])
@pytest.mark.parametrize("cell", [(20, 20, 30), (20, 20, 0)])
@pytest.mark.parametrize("direction", [1, -1])
def test_the_padding_follows_an_ion_that_leaves(method: str, cell: Any, direction: int) -> None:
    system, factors = film(cell=cell), set()
    solver = fc.Solver(method, **system, accuracy=1e-5)
    for _ in range(20):
        system["positions"][0, 2] += 2 * direction
        assert error_of(solver, system) < 1e-5
        factors.add(solver.parameters["slab"])
    assert len(factors) <= 7  # not one for each step


def test_the_padding_follows_charges_between_neutral_walls() -> None:
    system = film()
    system["charges"][:2], system["positions"][:2, 2] = 0, (-50, 50)
    solver = fc.Solver("p3m", **system, accuracy=1e-5)
    system["positions"][2:, 2] *= 8
    assert error_of(solver, system) < 1e-5


def test_a_slab_that_only_trembles_or_drifts_keeps_its_choice() -> None:
    system = film()
    solver = fc.Solver("p3m", **system, accuracy=1e-5)
    chosen = solver.parameters
    moved = system["positions"] * [1, 1, 1.05] + [0, 0, 100]
    assert solver(moved, charges=3 * system["charges"]).parameters == chosen


@pytest.mark.parametrize("library", ["numpy", "torch", "jax.numpy"])
def test_each_library_can_measure_a_slab_with_its_own_arrays(library: str) -> None:
    put, system = pytest.importorskip(library).asarray, film()
    positions, charges = system["positions"], system["charges"]
    positions[:2, 2] = -20, 25
    slab = slab_of(np.diag([20.0, 20, 30]), 3)
    basis = Basis(positions, charges, slab, 0)
    assert not basis.is_outgrown(put(positions), put(charges), slab)
    assert not basis.has_other_charges(put(charges.astype(np.int32)))
    assert basis.has_other_charges(put(charges * (np.arange(40) < 20)))
    positions[2:, 2] += np.resize([-15, 15], 38)  # between the same two outermost charges
    assert basis.is_outgrown(put(positions), put(charges), slab)


@pytest.mark.parametrize("charged", [0, 2])
def test_charges_that_appear_get_the_choice_of_a_fresh_solver(charged: int) -> None:
    system = salt()
    charges = system["charges"] * (np.arange(200) < charged)
    solver = fc.Solver("p3m", **system | {"charges": charges}, accuracy=1e-5)
    charges[:] = system["charges"]
    fresh = fc.compute("p3m", **system, accuracy=1e-5)
    assert solver(system["positions"]).parameters == fresh.parameters


def test_exclusions_that_come_later_keep_the_accuracy() -> None:
    system = salt()
    system["positions"][1::2] = system["positions"][::2] + 0.05
    solver = fc.Solver("p3m", **system, accuracy=1e-5)
    assert error_of(solver, system | {"exclusions": np.arange(200).reshape(-1, 2)}) < 1e-5


@pytest.mark.parametrize("method", ["p3m", "ewald", "pair-mesh"])
def test_accuracy_is_checked_when_nothing_is_left_to_choose(method: str) -> None:
    system = arguments_for(method)
    with pytest.raises(fc.InputError, match="accuracy 1e-09 is out of reach"):
        fc.compute(method, **system, accuracy=1e-9)
    free = {name: value for name, value in system.items() if name not in {*P3M, "kcut"}}
    first = fc.compute(method, **free, accuracy=1e-4)
    solver = fc.Solver(method, **free | first.parameters)
    assert solver(system["positions"]).energy == pytest.approx(first.energy, rel=1e-12)
    solver.update(accuracy=1e-9)
    with pytest.raises(fc.InputError, match="out of reach"):
        solver(system["positions"])


@pytest.mark.parametrize("method", ["p3m", "ewald"])
def test_a_slabs_chosen_parameters_pass_the_check(method: str) -> None:
    system = film(cell=(20, 20, 0))
    chosen = fc.compute(method, **system, accuracy=1e-5, units="real").parameters
    solver = fc.Solver(method, **chosen | {"prefactor": 1})
    assert error_of(solver, system) < 1e-5
    assert fc.compute(method, **system, **chosen).parameters == chosen
