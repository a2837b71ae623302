"""fc.tune. Which setting is fastest varies, so these hold for whichever it finds."""

import dataclasses

import numpy as np
import pytest

import fieldcheck as fc
from systems import DATA, chains, command_results, direct_gravity, plummer

PATH = DATA / "coulomb" / "ewald_cubic.xyz"
SALT = fc.read(PATH)


def test_the_shortlist_meets_the_accuracy_with_the_fastest_first() -> None:
    tuning = fc.tune(
        SALT.positions, charges=SALT.charges, cell=SALT.cell, accuracy=1e-4, order=5, backend="cpu"
    )
    tuning.check()
    assert tuning and tuning.best is tuning.shortlist[0] and tuning.accuracy == 1e-4
    times = [setting.seconds for setting in tuning.shortlist]
    assert times == sorted(times) and len(times) > 1
    for setting in tuning.shortlist:
        assert (setting.method, setting.params["order"], setting.lines) == ("p3m", 5, None)
        assert 0 < setting.error <= 1e-4 and f"{setting.error:.2e}" in str(tuning)


def test_a_setting_gives_compute_the_error_that_was_measured() -> None:
    best = fc.tune(SALT, accuracy=1e-4, order=5, backend="cpu").best
    forces = fc.compute(best.method, SALT, **best.params).forces
    error = np.linalg.norm(forces - SALT.forces) / np.linalg.norm(SALT.forces)
    # Its reference may use a hundredth of the accuracy.
    assert error == pytest.approx(best.error, abs=1e-6)


def test_a_pair_style_is_tuned_whatever_the_frame_excludes() -> None:
    frame = dataclasses.replace(SALT, exclusions=np.array([[0.0, 1, 0]]))
    pairs = [{"types": frame.type_names[:1] * 2, "style": "gaussian", "amplitude": 1, "sigma": 1}]
    best = fc.tune(frame, method="pair-mesh", pairs=pairs, accuracy=1e-3, backend="cpu").best
    forces = fc.compute(best.method, frame, **best.params).forces
    fc.verify(frame, forces, method="pair-direct", pairs=pairs, tolerance=1e-3).check()


def test_a_code_gets_the_lines_that_the_command_gives() -> None:
    fixed = {"order": 5, "cutoff": 4}  # which leaves nothing to the clock
    best = fc.tune(SALT, accuracy=1e-4, code="lammps", units="real", **fixed, backend="cpu").best
    flags = [word for key, value in fixed.items() for word in ("--set", f"{key}={value}")]
    flags += ["--for", "lammps", "--units", "real", "--backend", "cpu"]
    expected = command_results("tune", PATH, "--accuracy", 1e-4, *flags)[0]
    assert "kspace_modify mesh" in best.lines
    assert (best.lines, best.error) == (expected["settings"], expected["force_error"]["relative"])


def test_an_accuracy_that_is_missed_is_no_pass() -> None:
    tuning = fc.tune(SALT, accuracy=1e-6, mesh=8, order=2, cutoff=2, backend="cpu")
    assert not tuning and not tuning.best and tuning.best.error > 1e-6
    with pytest.raises(AssertionError, match="FAIL"):
        tuning.check()


def test_bonds_are_guessed_unless_the_exclusions_are_stated() -> None:
    dimers = np.indices((5, 5, 5)).reshape(3, -1).T[:, None] + np.zeros((2, 3))
    random = np.random.default_rng(1)
    axes = random.normal(size=(125, 3))
    dimers += random.normal(0, 0.08, (125, 1, 3))
    dimers[:, 1] += 0.3 * axes / np.linalg.norm(axes, axis=1)[:, None]
    system = {"charges": np.tile([1, -1], 125), "cell": 5, "order": 5, "cutoff": 2}

    def notes(**stated: object) -> str:
        tuning = fc.tune(dimers.reshape(-1, 3), accuracy=1e-3, **system, **stated, backend="cpu")
        return " ".join(tuning.notes)

    assert "bonds" in notes()
    assert notes(exclusions=[]) == notes(molecule_size=2) == ""


def test_masses_alone_tune_an_expansion() -> None:
    positions, masses = plummer(2000)
    tuning = fc.tune(positions, masses=masses, accuracy=0.3, backend="cpu")
    assert tuning.passed and tuning.best.method == "scf"
    solver = fc.Solver("scf", positions, masses=masses, **tuning.best.params)
    assert solver.parameters["scale"] == tuning.best.params["scale"]


def test_a_method_of_ones_own_is_searched_on_its_parameters() -> None:
    positions, masses = plummer(100)
    digits = {"digits": fc.Parameter(default=4, min=1, max=8)}

    @fc.backend("blunt", family="gravity", parameters=digits)
    def blunt(system: fc.System, params: dict) -> dict:
        exact = system.masses[:, None] * direct_gravity(system.positions, system.masses)
        return {"forces": exact * (1 + 10.0 ** -params["digits"])}

    tuning = fc.tune(positions, masses=masses, accuracy=2e-6, backend=blunt)
    assert tuning.passed and tuning.best.method == "blunt"
    for setting in tuning.shortlist:
        assert setting.params["digits"] >= 6
        assert setting.error == pytest.approx(10.0 ** -setting.params["digits"], abs=1e-14)

    def broken(system: fc.System, params: dict) -> dict:
        return {"forces": system.velocities}

    own = fc.backend("broken", family="gravity", parameters=digits)(broken)
    with pytest.raises(AttributeError, match="velocities"):
        fc.tune(positions, masses=masses, accuracy=1e-3, backend=own)
    with pytest.raises(fc.InputError, match="no method of its own"):
        fc.tune(positions, masses=masses, accuracy=1e-3, backend=fc.backend("nbody")(broken))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "needs accuracy="),
        ({"accuracy": -1}, "accuracy is -1"),
        ({"accuracy": 2}, "accuracy=2 is outside"),
        ({"accuracy": 1e-3, "code": "namd"}, "namd"),
        ({"accuracy": 1e-3, "precision": "half"}, "precision"),
        ({"accuracy": 1e-3, "precision": "single"}, "needs a GPU"),
        ({"accuracy": 1e-3, "order": 99}, "^order"),
    ],
)
def test_a_bad_request_is_named(keywords: dict, message: str) -> None:
    system = chains(1)
    with pytest.raises(fc.InputError, match=message):
        fc.tune(system["positions"], charges=system["charges"], cell=1, backend="cpu", **keywords)
