"""fc.verify: its verdicts, its agreement with the command, and its refusals."""

import dataclasses
import re
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from fieldcheck._wording import reword
from systems import DATA, chains, command, command_results, direct_gravity, plummer, write_lammps

# Its forces are OpenMM's Ewald sum, with a Coulomb constant of 1.
SALT = fc.read(DATA / "coulomb" / "ewald_cubic.xyz")
ARRAYS = {"charges": SALT.charges, "cell": SALT.cell}
AMBER = (0, 0, 1 / 1.2)


def openmm_forces(system: dict[str, Any]) -> np.ndarray:
    """Smooth PME in kJ/mol/nm, with AMBER's exclusions."""
    openmm = pytest.importorskip("openmm")
    model, force = openmm.System(), openmm.NonbondedForce()
    model.setDefaultPeriodicBoxVectors(*system["cell"] * np.eye(3))
    for charge in system["charges"]:
        model.addParticle(1)
        force.addParticle(charge, 1, 0)
    force.createExceptionsFromBonds(system["bonds"].tolist(), AMBER[2], 0)
    force.setNonbondedMethod(force.PME)
    force.setCutoffDistance(1.2)
    force.setEwaldErrorTolerance(1e-5)
    model.addForce(force)
    platform = openmm.Platform.getPlatformByName("Reference")
    context = openmm.Context(model, openmm.VerletIntegrator(1), platform)
    context.setPositions(system["positions"])
    return np.array(context.getState(getForces=True).getForces(asNumpy=True))


def without_case(result: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in result.items() if key != "case"}


def test_right_forces_pass() -> None:
    result = fc.verify(SALT.positions, SALT.forces, **ARRAYS)
    result.check()
    assert result and result.passed and result.explanation is None
    assert [check.passed for check in result.checks] == [True] * 4


def test_the_error_is_that_which_was_put_in() -> None:
    noise = np.random.default_rng(1).normal(0, 1e-3, SALT.forces.shape)
    result = fc.verify(SALT.positions, SALT.forces + noise, **ARRAYS, tolerance=1e-5)
    # The stored forces are right to 1e-10, which is 1e-7 of the noise.
    assert result.error.rms == pytest.approx(np.sqrt(3 * np.mean(noise**2)), rel=1e-6)
    assert result.by_component == pytest.approx(np.sqrt(np.mean(noise**2, 0)), rel=1e-6)
    assert (result.status, result.tolerance) == ("fail", 1e-5)


def test_one_wrong_force_fails_and_is_named() -> None:
    forces = SALT.forces.copy()
    forces[17, 1] += 1
    result = fc.verify(SALT.positions, forces, **ARRAYS)
    assert not result and not result.passed
    assert (result.explanation.cause, result.explanation.ids) == ("one particle", (17,))
    assert (result.worst[0].id, result.worst[0].force) == (17, tuple(forces[17]))
    with pytest.raises(AssertionError, match="Worst particles"):
        result.check()


def test_other_units_are_recognised_and_named_as_a_keyword() -> None:
    forces = 332.06371 * SALT.forces
    result = fc.verify(SALT.positions, forces, **ARRAYS)
    assert result.explanation.cause == "factor"
    assert 'units="real"' in result.explanation.text and "--" not in str(result)
    assert fc.verify(SALT.positions, forces, **ARRAYS, units="real")
    assert fc.verify(SALT.positions, forces, **ARRAYS, prefactor=332.06371)


def test_a_frame_that_proves_nothing_is_no_pass() -> None:
    crystal = fc.read(DATA / "coulomb" / "madelung_nacl.xyz")
    result = fc.verify(crystal, np.zeros((len(crystal), 3)))
    assert (result.status, bool(result)) == ("measured", False) and result.message
    with pytest.raises(AssertionError):
        result.check()


def test_the_floor_follows_the_type_of_each_array() -> None:
    def floor(positions: type, forces: type) -> Any:
        return fc.verify(SALT.positions.astype(positions), SALT.forces.astype(forces), **ARRAYS)

    rounded = floor(np.float64, np.float32)
    # The floor is the expected error of rounding, and this is one draw of it.
    assert rounded.floor.forces == pytest.approx(rounded.error.rms, rel=0.5)
    assert rounded.floor.inputs == 0 < floor(np.float32, np.float64).floor.inputs
    assert floor(np.float64, np.float64).floor.rms < 1e-8 * rounded.floor.rms  # 2^-29
    tight = fc.verify(SALT.positions, np.float32(SALT.forces), **ARRAYS, tolerance=1e-9)
    assert tight.explanation.cause == "digits"


def test_openmm_passes_only_with_its_own_exclusions() -> None:
    system = chains()
    forces = openmm_forces(system)
    positions, bonds = system.pop("positions"), system.pop("bonds")
    # Ten times OpenMM's own tolerance, since exclusions take away most of the force.
    system |= {"units": "gromacs", "tolerance": 1e-4}
    right = fc.verify(positions, forces, **system, bonds=bonds, special_bonds=AMBER)
    right.check()

    pairs = [
        (i, j, AMBER[j - i - 1]) for i in range(len(forces)) for j in range(i + 1, (i | 3) + 1)
    ]
    assert fc.verify(positions, forces, **system, exclusions=pairs).error == right.error
    ends = [pair for pair in pairs if pair[2]]
    both = fc.verify(
        positions, forces, **system, exclusions=ends, bonds=bonds, special_bonds=(0, 0, 1)
    )
    assert both.error == right.error

    wrong = fc.verify(positions, forces, **system, bonds=bonds, special_bonds=(0, 0, 0.5))
    assert "special_bonds=(0, 0, 0.83)" in wrong.explanation.text
    assert not fc.verify(positions, forces, **system, molecule_size=4)


@pytest.mark.parametrize("scales", [AMBER, (0, 0, 0.5), None])
def test_a_dump_gets_the_result_that_the_command_gives(tmp_path: Path, scales: Any) -> None:
    dump, data = write_lammps(tmp_path, chains(), openmm_forces(chains()))
    flags = ["--special-bonds", ",".join(map(str, scales))] if scales else []
    flags += ["--units", "gromacs", "--topology", data]
    (expected,) = command_results("verify", dump, *flags)
    assert expected["status"] == ("pass" if scales == AMBER else "fail")
    for result in (
        fc.verify(fc.read(dump, topology=data, special_bonds=scales, units="gromacs")),
        fc.verify(fc.read(dump, topology=data), special_bonds=scales, units="gromacs"),
    ):
        assert without_case(result.json) == without_case(expected)
        assert reword(command("verify", dump, *flags)).startswith(str(result))
        assert bool(result.notes) == (scales is None)


def test_a_slab_and_dispersion_get_the_result_that_the_command_gives() -> None:
    slab = DATA / "coulomb" / "p3m_ik_slab.xyz"
    result = fc.verify(fc.read(slab), slab=3, units="reduced")
    (expected,) = command_results("verify", slab, "--slab", 3, "--units", "reduced")
    assert without_case(result.json) == without_case(expected) and result.slab_error > 0

    path = DATA / "splittings" / "dispersion_exclusions.xyz"
    frame = fc.read(path, power=6)
    (expected,) = command_results("verify", path, "--set", "power=6")
    assert without_case(fc.verify(frame).json) == without_case(expected)
    arrays = {"charges": frame.charges, "cell": frame.cell, "exclusions": frame.exclusions}
    assert fc.verify(frame.positions, frame.forces, **arrays, power=6)
    assert not fc.verify(frame.positions, frame.forces, **arrays)
    with pytest.raises(fc.InputError, match="same power"):
        fc.verify(SALT, power=6)


def test_masses_alone_are_judged_as_gravity() -> None:
    positions, masses = plummer(300)
    masses[:20] = 0
    right = direct_gravity(positions, masses, softening=0.1)
    result = fc.verify(positions, accelerations=right, masses=masses, softening=0.1)
    assert result and result.quantity == "acceleration"
    assert fc.verify(positions, 2 * masses[:, None] * right, masses=masses, softening=0.1, G=2)
    hard = fc.verify(positions, accelerations=right, masses=masses)
    assert hard.explanation.cause == "softening"
    right[:20] *= -1  # the tracers, whose forces are zero either way
    assert not fc.verify(positions, accelerations=right, masses=masses, softening=0.1)


def test_a_change_to_a_frame_is_never_overlooked(tmp_path: Path) -> None:
    assert fc.verify(SALT) and not fc.verify(dataclasses.replace(SALT, forces=-SALT.forces))
    positions, masses = plummer(50)
    table = np.column_stack([masses, positions, direct_gravity(positions, masses)])
    np.savetxt(tmp_path / "stars.txt", table, header="m x y z ax ay az")
    stars = fc.read(tmp_path / "stars.txt")
    assert fc.verify(stars) and not fc.verify(stars, -stars.forces)
    stars.forces[3] = 0
    with pytest.raises(fc.InputError, match="no longer its masses times"):
        fc.verify(stars)


def test_a_pair_style_ignores_the_exclusions_of_a_frame() -> None:
    random = np.random.default_rng(3)
    positions = 10 + random.uniform(0, 2, (20, 3))  # so far from their images that those add 0
    apart = positions[:, None] - positions[None]
    # u = A exp(-r^2 / (2 sigma^2)) / (2 pi sigma^2)^(3/2)
    forces = (3 * apart * np.exp(-(apart**2).sum(2) / 2)[:, :, None]).sum(1) / (2 * np.pi) ** 1.5
    frame = dataclasses.replace(
        SALT, positions=positions, charges=None, types=None, exclusions=np.array([[0.0, 1, 0]])
    )
    system = {"types": ["A"] * 20, "cell": 20, "method": "pair-direct"}
    pair = {"types": ("A", "A"), "style": "gaussian", "sigma": np.float32(1)}
    fc.verify(frame, forces, **system, pairs=[pair | {"amplitude": 3}]).check()
    assert not fc.verify(frame, forces, **system, pairs=[pair | {"amplitude": 3.1}])


def test_atoms_bring_the_forces_of_their_calculator() -> None:
    ase = pytest.importorskip("ase")
    from ase.calculators.singlepoint import SinglePointCalculator

    atoms = ase.Atoms(f"Na{len(SALT)}", SALT.positions, **ARRAYS, pbc=True)
    with pytest.raises(TypeError, match="forces"):
        fc.verify(atoms)
    atoms.calc = SinglePointCalculator(
        atoms, forces=ase.units.Hartree * ase.units.Bohr * SALT.forces
    )
    assert fc.verify(atoms).passed
    assert fc.verify(atoms, SALT.forces) and not fc.verify(atoms, -SALT.forces)


def spoilt(array: np.ndarray, value: float) -> np.ndarray:
    array = array.copy()
    array[5] = value
    return array


@pytest.mark.parametrize(
    ("change", "exception", "message"),
    [
        ({"forces": spoilt(SALT.forces, np.nan)}, fc.InputError, r"forces\[5, 0\] is nan"),
        ({"forces": SALT.forces[1:]}, fc.InputError, "forces has shape"),
        ({"forces": SALT.forces + 0j}, TypeError, "forces must hold real"),
        ({"forces": None}, TypeError, "needs the forces"),
        ({"positions": spoilt(SALT.positions, np.inf)}, fc.InputError, r"positions\[5, 0\]"),
        ({"positions": "run.dump"}, TypeError, r"fieldcheck\.read"),
        ({"charges": None}, fc.InputError, "charges are needed"),
        ({"masses": -np.ones(len(SALT))}, fc.InputError, "negative mass"),
        ({"cell": np.zeros((3, 3))}, fc.InputError, "cell"),
        ({"cell": None}, fc.InputError, "periodic"),
        ({"tolerance": np.nan}, fc.InputError, "tolerance"),
        ({"tolerance": 0}, fc.InputError, "tolerance"),
        ({"tolerance": "1e-3"}, TypeError, "tolerance"),
        ({"units": "cubits"}, fc.InputError, "units"),
        ({"method": "magic"}, fc.InputError, "method"),
        ({"tolerence": 1}, fc.InputError, "tolerence"),
        ({"prefactor": np.nan}, fc.InputError, "prefactor"),
        ({"prefactor": object()}, TypeError, "prefactor"),
        ({"part": "real"}, fc.InputError, "add alpha=X"),
        ({"bonds": [(0, 1)]}, fc.InputError, "bonds needs special_bonds"),
        ({"special_bonds": AMBER}, fc.InputError, "give them as `bonds`"),
        ({"bonds": [(0, 999)], "special_bonds": AMBER}, fc.InputError, r"bonds\[0, 1\]"),
        ({"bonds": [(1, 1)], "special_bonds": AMBER}, fc.InputError, r"bonds\[0\]"),
        ({"types": [1] * len(SALT), "type_names": "AA"}, fc.InputError, "type_names"),
        ({"accelerations": SALT.forces}, fc.InputError, "both"),
        ({"forces": None, "accelerations": SALT.forces}, fc.InputError, "needs masses"),
        ({"topology": "system.data"}, TypeError, r"topology is a keyword of fieldcheck\.read"),
        ({"method": "nbody"}, fc.InputError, "needs masses, but the system has none"),
        ({"charges": None, "power": 6}, fc.InputError, "give them as charges"),
        ({"backend": "tpu"}, fc.InputError, "backend"),
        ({"device": "cuda"}, fc.InputError, "device"),
    ],
)
def test_a_bad_argument_is_named(change: dict, exception: type[Exception], message: str) -> None:
    with pytest.raises(exception, match=message) as refusal:
        fc.verify(**{"positions": SALT.positions, "forces": SALT.forces, **ARRAYS, **change})
    assert not re.search(r"--\w|the arrays:|in a case|system\.file", str(refusal.value))


def test_keywords_that_mean_another_are_refused() -> None:
    with pytest.raises(TypeError, match="`tolerance`"):
        fc.verify(SALT, accuracy=1e-5)
    with pytest.raises(fc.InputError, match="did you mean 'cell'"):
        fc.verify(SALT, box=3)
    with pytest.raises(fc.InputError, match="needs a `cell`"):
        fc.verify(SALT.positions, SALT.forces, charges=SALT.charges)
