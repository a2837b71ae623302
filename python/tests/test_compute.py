"""`compute` on the host, against stored sums and closed forms."""

from typing import Any

import numpy as np
import pytest

import fieldcheck as fc
from examples_of_methods import P3M, PAIRS, arguments_for, relative_error, salt
from systems import DATA, direct_gravity, plummer

# A sum of a few hundred terms, some of which cancel, in another order.
ROUNDING = 1e-12


def test_ewald_matches_a_stored_sum_in_a_sheared_cell() -> None:
    frame = fc.read(DATA / "coulomb" / "ewald_sheared.xyz")
    out = fc.compute("ewald", frame.positions, charges=frame.charges, cell=frame.cell)
    trust = 1e-10  # as the file states it
    assert relative_error(out.forces, frame.forces) < trust
    assert relative_error(out.virial, frame.virial) < trust
    assert out.energy == pytest.approx(frame.energy, rel=trust)
    assert out.energies.sum() == pytest.approx(out.energy, rel=ROUNDING)
    assert sum(out.terms.values()) == pytest.approx(out.energy, rel=ROUNDING)


def test_p3m_delivers_the_accuracy_on_water_with_its_exclusions() -> None:
    frame = fc.read(DATA / "water" / "spce.xyz")
    oxygens = np.arange(0, len(frame.positions), 3)
    pairs = np.concatenate([oxygens[:, None] + pair for pair in ([0, 1], [0, 2], [1, 2])])
    out = fc.compute("p3m", frame, exclusions=pairs, units="gromacs", accuracy=1e-5)
    assert 1e-6 < relative_error(out.forces, frame.forces) < 1e-5


def test_the_chosen_parameters_repeat_the_result() -> None:
    first = fc.compute("p3m", **salt(), accuracy=1e-4)
    again = fc.compute("p3m", **salt(), **first.parameters)
    assert {"mesh", "order", "alpha", "cutoff"} <= first.parameters.keys()
    assert relative_error(again.forces, first.forces) < ROUNDING


def test_a_scaled_exclusion_removes_its_share_of_the_pair() -> None:
    system = {"positions": [[1, 1, 1], [1, 1, 3]], "charges": [2, -1], "cell": 9}
    whole, scaled = (fc.compute("ewald", **system, exclusions=e) for e in ([], [(0, 1, 0.25)]))
    assert whole.energy - scaled.energy == pytest.approx(0.75 * -2 / 2, rel=1e-11)


def test_a_slab_is_padded() -> None:
    out = fc.compute("ewald", **salt(20), pbc=(True, True, False))
    taller = fc.compute("ewald", **salt(20) | {"cell": (6, 6, 40)}, pbc=(True, True, False))
    assert relative_error(out.forces, taller.forces) < 1e-11  # ten times the default accuracy


def test_nbody_matches_the_sum_at_particles_targets_and_points() -> None:
    positions, masses = plummer(100)
    exact = 2 * masses[:, None] * direct_gravity(positions, masses, 0.1)
    bodies = {"positions": positions, "masses": masses, "softening": 0.1, "G": 2}
    assert relative_error(fc.compute("nbody", **bodies).forces, exact) < ROUNDING
    some = fc.compute("nbody", **bodies, targets=[7, 3])
    assert relative_error(some.forces, exact[[7, 3]]) < ROUNDING
    point = fc.compute("nbody", **bodies, target_positions=[[1, 2, 3]])
    distances = np.sqrt(((positions - [1, 2, 3]) ** 2).sum(1) + 0.01)
    assert point.potential == pytest.approx([-2 * (masses / distances).sum()], rel=ROUNDING)


def test_there_may_be_more_points_than_particles() -> None:
    out = fc.compute("nbody", [[0, 0, 0]], masses=[6], target_positions=[[2, 0, 0], [0, 3, 0]])
    assert out.potential == pytest.approx([-3, -2], rel=ROUNDING)


def test_scf_of_the_lowest_order_has_the_shape_of_a_hernquist_sphere() -> None:
    positions, masses = plummer(100)
    out = fc.compute("scf", positions, masses=masses, nmax=0, lmax=0, scale=2)
    shape = out.potential * (2 + np.linalg.norm(positions, axis=1))
    assert shape[0] < 0
    assert shape == pytest.approx(shape[0], rel=ROUNDING)


def test_two_gaussians_have_their_closed_form() -> None:
    system = {"positions": [[1, 1, 1], [2, 1, 1]], "types": ["B", "A"], "cell": 20}
    out = fc.compute("pair-direct", **system, pairs=PAIRS[1:])
    energy = -2 * (2 * np.pi * 0.64) ** -1.5 * np.exp(-1 / 1.28)
    assert out.forces[1] == pytest.approx([energy / 0.64, 0, 0], rel=ROUNDING, abs=1e-15)


def test_the_pair_mesh_delivers_the_accuracy() -> None:
    system = arguments_for("pair-direct")
    outputs = ["forces", "energy", "pair_energies"]
    mesh = fc.compute("pair-mesh", **system, accuracy=1e-5, outputs=outputs)
    assert relative_error(mesh.forces, fc.compute("pair-direct", **system).forces) < 1e-5
    assert np.triu(mesh.pair_energies).sum() == pytest.approx(mesh.energy, rel=ROUNDING)


def test_external_fields_act_on_their_types() -> None:
    system = arguments_for("external")
    out = fc.compute("external", **system, outputs=["forces", "torques", "virials"])
    expected = -(system["positions"] - [0, 0, 1]) * [2, 1, 3]
    expected[1::2] = [0, 0, -1.5]
    assert relative_error(out.forces, expected) < ROUNDING
    assert out.torques[1] == pytest.approx([0, 2, 0])  # z cross x
    assert relative_error(out.virials[0], expected[:, 0] * system["positions"][:, 0]) < ROUNDING


def _read_only(array: np.ndarray) -> np.ndarray:
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "dress",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        _read_only,
        lambda array: array.astype(np.float32),
        lambda array: array.astype(">f8"),
        lambda array: np.repeat(array, 2, axis=0)[::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: np.frombuffer(b"x" + array.tobytes(), offset=1).reshape(array.shape),
    ],
)
def test_any_layout_of_the_same_numbers_gives_the_same_forces(dress: Any) -> None:
    system = salt()
    plain = fc.compute("p3m", **system, **P3M)
    dressed = {name: dress(system[name]) for name in ("positions", "charges")}
    out = fc.compute("p3m", **dressed, cell=dress(6 * np.eye(3)), **P3M)
    assert relative_error(out.forces, plain.forces) < ROUNDING


def test_no_particles_have_no_energy() -> None:
    out = fc.compute("p3m", np.empty((0, 3)), charges=[], cell=6, **P3M)
    assert (out.forces.shape, out.energy) == ((0, 3), 0)


def test_an_output_that_was_not_asked_for_says_so() -> None:
    out = fc.compute("p3m", **salt(), **P3M, outputs="forces")
    with pytest.raises(AttributeError, match="no energy; name it in `outputs`"):
        _ = out.energy


def _spoilt(name: str, place: Any, value: float) -> dict[str, Any]:
    array = salt()[name]
    array[place] = value
    return {name: array}


@pytest.mark.parametrize(
    ("change", "kind", "message"),
    [
        (_spoilt("positions", (3, 1), np.nan), ValueError, r"positions\[3, 1\] is nan"),
        (_spoilt("charges", 5, np.inf), ValueError, r"charges\[5\] is inf"),
        ({"positions": np.ones((200, 2))}, ValueError, r"positions has shape \(200, 2\)"),
        ({"positions": [[1, 2, 3], [1, 2]]}, ValueError, "positions is not an array"),
        ({"positions": None}, TypeError, "positions"),
        ({"positions": np.ones((200, 3), complex)}, TypeError, "positions must hold real"),
        ({"charges": np.ones(199)}, ValueError, r"charges has shape \(199,\)"),
        ({"charges": ["a"] * 200}, TypeError, "charges must hold real"),
        ({"charges": None}, ValueError, "needs charges"),
        ({"cell": np.ones((2, 3))}, ValueError, "cell has shape"),
        ({"cell": [6, np.nan, 6]}, ValueError, r"cell\[1\] is nan"),
        ({"cell": np.ones((3, 3))}, ValueError, "cell is flat"),
        ({"cell": None}, ValueError, "needs a cell: give `cell`"),
        ({"q": [1]}, ValueError, "did you mean 'charges'"),
        ({"box": 6}, ValueError, "did you mean 'cell'"),
        ({"cell": None, "pbc": True}, ValueError, "cell is needed"),
        ({"origin": [0, 0]}, ValueError, "origin has shape"),
        ({"pbc": "TTT"}, TypeError, "pbc"),
        ({"exclusions": [(0, 200)]}, ValueError, r"exclusions\[0\] is \[0, 200\]"),
        ({"exclusions": [(0, 1), (-1, 2)]}, ValueError, r"exclusions\[1\]"),
        ({"exclusions": [(0, 2**32 + 1)]}, ValueError, r"exclusions\[0\]"),
        ({"exclusions": [(0, 1.5)]}, ValueError, r"exclusions\[0\]"),
        ({"exclusions": [(0, 1, 2)]}, ValueError, r"exclusions\[0\].*scale"),
        ({"exclusions": [0, 1]}, ValueError, "exclusions has shape"),
        ({"types": [-1] * 200}, ValueError, r"types\[0\] is -1"),
        ({"types": [2] * 200, "type_names": "AB"}, ValueError, r"types\[0\] is 2, outside 0..1"),
        ({"types": [0.5] * 200}, TypeError, "types must hold integers"),
        ({"types": [0, 1]}, ValueError, "types has shape"),
        ({"targets": [200]}, ValueError, r"targets\[0\] is 200"),
        ({"targets": [0]}, fc.Unsupported, "takes no targets"),
        ({"outputs": ["potential"]}, fc.Unsupported, "outputs holds 'potential'"),
        ({"outputs": ["force"]}, ValueError, "outputs holds 'force'"),
        ({"alfa": 1}, ValueError, "did you mean 'alpha'"),
        ({"alpha": np.nan}, ValueError, "alpha nan"),
        ({"alpha": 1j}, TypeError, "alpha must be"),
        ({"order": 9}, ValueError, "order 9 is outside"),
        ({"mesh": [8, 8, 8, 8]}, ValueError, "mesh"),
        ({"mesh": 2**20}, fc.Error, "mesh"),
        ({"units": "metl"}, ValueError, "did you mean 'metal'"),
        ({"backend": "cuda"}, ValueError, "backend is 'cuda'"),
        ({"device": "cuda"}, ValueError, "device is 'cuda'"),
        ({"device": 99}, fc.NoDevice, "CUDA|GPU|device"),
        ({"precision": "single"}, fc.Unsupported, "precision is 'single'"),
        ({"method": "pme"}, ValueError, "unknown method 'pme'"),
    ],
)
def test_a_mistake_is_named(change: dict[str, Any], kind: type[Exception], message: str) -> None:
    with pytest.raises(kind, match=message):
        fc.compute(**{"method": "p3m"} | salt() | P3M | change)


@pytest.mark.parametrize("method", ["nbody", "scf"])
def test_gravity_refuses_a_periodic_cell(method: str) -> None:
    bodies = arguments_for(method)
    with pytest.raises(fc.Unsupported, match="cell is periodic"):
        fc.compute(method, **bodies, cell=6)
    energy = fc.compute(method, **bodies, cell=6, pbc=False).energy
    assert energy == pytest.approx(fc.compute(method, **bodies).energy, rel=ROUNDING)


@pytest.mark.parametrize("rows", [[(0, 1), (2, 3, 0.5)], {(0, 1), (2, 3, 0.5)}])
def test_exclusions_may_be_mixed_rows_or_a_set(rows: Any) -> None:
    plain = fc.compute("ewald", **salt(6), exclusions=[(0, 1, 0), (2, 3, 0.5)])
    energy = fc.compute("ewald", **salt(6), exclusions=rows).energy
    assert energy == pytest.approx(plain.energy, rel=ROUNDING)
    assert fc.verify(**salt(6), forces=plain.forces, exclusions=rows)


def test_the_energy_of_targets_is_their_share() -> None:
    shares = [fc.compute("ewald", **salt(6), targets=t).energy for t in ([3, 1], [0, 2, 4, 5])]
    assert sum(shares) == pytest.approx(fc.compute("ewald", **salt(6)).energy)


def test_a_pair_takes_the_larger_softening_of_its_types() -> None:
    out = fc.compute(
        "nbody",
        [[0, 0, 0], [3, 0, 0]],
        masses=[1, 1],
        types=["halo", "star"],
        softening=1,
        softening_by_type={"halo": 4},
    )
    assert out.energy == pytest.approx(-1 / 5, rel=1e-15)
