"""verify and tune on OpenMM's own objects."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import fieldcheck as fc

openmm = pytest.importorskip("openmm")
app = pytest.importorskip("openmm.app")
unit = openmm.unit
Nonbonded = openmm.NonbondedForce

SIDE = 1.6
CUBE = SIDE * np.eye(3)
SHEARED = np.array([[SIDE, 0, 0], [0.4, SIDE, 0], [-0.4, 0.8, SIDE]])
CHARGES = (-0.8, 0.3, 0.3, 0.2)
SITES = {
    "two": lambda i: openmm.TwoParticleAverageSite(i, i + 1, 0.7, 0.3),
    "three": lambda i: openmm.ThreeParticleAverageSite(i, i + 1, i + 2, 0.6, 0.3, 0.1),
    "out of plane": lambda i: openmm.OutOfPlaneSite(i, i + 1, i + 2, -0.3, -0.2, 6),
    "local": lambda i: openmm.LocalCoordinatesSite(
        [i, i + 1, i + 2], [0.5, 0.3, 0.2], [-1, 1, 0], [-1, 0, 1], openmm.Vec3(0.02, 0.01, 0.04)
    ),
}


def liquid(site=None, cell=CUBE, method=Nonbonded.PME):
    """64 molecules of four charges, with Lennard-Jones, a bond and one pair that keeps 5/6."""
    random = np.random.default_rng(1)
    centres = (np.indices((4, 4, 4)).reshape(3, -1).T + 0.1) / 4 @ cell
    shape = 0.1 * np.vstack([np.zeros(3), np.eye(3)])
    turns = np.linalg.qr(random.normal(size=(64, 3, 3)))[0]
    positions = (centres[:, None] + shape @ turns).reshape(-1, 3)
    system, force, bonds = openmm.System(), Nonbonded(), openmm.HarmonicBondForce()
    system.setDefaultPeriodicBoxVectors(*cell)
    force.setNonbondedMethod(method)
    force.setCutoffDistance(0.75)
    force.setEwaldErrorTolerance(1e-4)
    for first in range(0, len(positions), 4):
        for member, charge in enumerate(CHARGES):
            system.addParticle(0 if site and member == 3 else 10)
            force.addParticle(charge, 0.3, 0.6 * (member == 0))
        for i, j in zip(*np.triu_indices(4, 1), strict=True):
            is_scaled = (i, j) == (1, 2)
            product = is_scaled * 5 / 6 * CHARGES[i] * CHARGES[j]
            force.addException(first + i, first + j, product, 0.15, 0.2 * is_scaled)
        bonds.addBond(first, first + 1, 0.09, 1e5)
        if site:
            system.setVirtualSite(first + 3, site(first))
    system.addForce(force)
    system.addForce(bonds)
    return system, system.getForce(0), positions


def context_of(system, positions, platform="Reference"):
    chosen = openmm.Platform.getPlatformByName(platform)
    properties = {"Threads": "1"} if platform == "CPU" else {}
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), chosen, properties)
    context.setPositions(positions)
    context.computeVirtualSites()
    return context


def coulomb_forces(system, positions):
    """The whole force, less that without any charge. It leaves the system without charges."""

    def forces():
        state = context_of(system, positions).getState(getForces=True)
        return np.asarray(state.getForces(asNumpy=True))

    whole, force = forces(), system.getForce(0)
    for i in range(force.getNumParticles()):
        force.setParticleParameters(i, 0, *force.getParticleParameters(i)[1:])
    for e in range(force.getNumExceptions()):
        i, j, _, sigma, epsilon = force.getExceptionParameters(e)
        force.setExceptionParameters(e, i, j, 0, sigma, epsilon)
    return whole - forces()


def expect_right(result):
    assert result.passed, result
    assert result.delivers
    assert result.judged == "forces"


def expect_exact_twin(result):
    """In double precision, OpenMM's smooth PME and ours differ by rounding."""
    expect_right(result)
    assert result.prediction.distance < 1e-9


@pytest.mark.parametrize("platform", ["Reference", "CPU"])
def test_one_call_judges_a_context_and_leaves_it_unchanged(platform):
    system, force, positions = liquid()
    force.setForceGroup(3)
    force.setReciprocalSpaceForceGroup(7)
    context = context_of(system, positions, platform)

    def snapshot():
        state = context.getState(getPositions=True, getForces=True, getParameters=True)
        return [openmm.XmlSerializer.serialize(held) for held in (system, state)]

    before = snapshot()
    result = fc.verify(context)
    expect_right(result)
    assert snapshot() == before
    alpha, *mesh = force.getPMEParametersInContext(context)
    assert result.prediction.params["mesh"] == mesh
    assert result.prediction.params["alpha"] == alpha
    assert platform in result.notes[0]
    assert (result.prediction.distance < 1e-9) == (platform == "Reference")


def test_the_isolated_force_is_the_whole_less_that_without_charges():
    system, _, positions = liquid(SITES["three"])
    context = context_of(system, positions)
    isolated = fc.verify(context)
    difference = fc.verify(context, coulomb_forces(liquid(SITES["three"])[0], positions))
    expect_exact_twin(difference)
    assert "Coulomb force alone" in difference.notes[0]
    assert isolated.error.rms == pytest.approx(difference.error.rms, rel=1e-7)


def test_a_system_takes_positions_in_any_form():
    system, _, positions = liquid()
    in_angstrom = [openmm.Vec3(*row) for row in 10 * positions] * unit.angstrom
    simulation = app.Simulation(app.Topology(), system, openmm.VerletIntegrator(0.001))
    simulation.context.setPositions(positions)
    errors = [
        result.error.rms
        for result in (
            fc.verify(simulation),
            fc.verify(system, positions),
            fc.verify(system, positions=in_angstrom),
            fc.verify(system, list(in_angstrom), cell=[16, 16, 16] * unit.angstrom),
        )
    ]
    # The platform that OpenMM prefers works in single precision, with sums in any order.
    assert errors == pytest.approx([errors[0]] * 4, rel=0.01)
    with pytest.raises(TypeError, match="needs its positions"):
        fc.verify(system)
    with pytest.raises(fc.InputError, match=r"must have \(256, 3\)"):
        fc.verify(system, positions[1:])


def test_a_state_brings_its_cell_and_parameters():
    system, force, positions = liquid()
    force.addGlobalParameter("lambda", 0)
    force.addParticleParameterOffset("lambda", 1, 1.0, 0, 0)
    at_defaults, moved = context_of(system, positions), context_of(system, 1.1 * positions)
    moved.setPeriodicBoxVectors(*(1.1 * CUBE))
    moved.setParameter("lambda", 0.7)
    state = moved.getState(getPositions=True, getParameters=True)
    exact = pytest.approx(fc.verify(moved).rms_force, rel=1e-12)
    assert fc.verify(system, state).rms_force == exact
    assert fc.verify(at_defaults, state).rms_force == exact


def test_units_tell_positions_from_forces():
    system, _, positions = liquid()
    context = context_of(system, positions)
    expect_exact_twin(fc.verify(context, 10 * positions * unit.angstrom))
    forces = context.getState(getForces=True).getForces()
    with pytest.raises(fc.InputError, match="the unit of positions is kilojoule"):
        fc.verify(system, forces)
    with pytest.raises(fc.InputError, match="OpenMM works in nm"):
        fc.verify(context, units="amber")
    with pytest.raises(fc.InputError, match="before setPositions"):
        fc.verify(openmm.Context(system, openmm.VerletIntegrator(0.001)))


@pytest.mark.parametrize("kind", SITES)
def test_virtual_sites_are_spread_as_openmm_spreads_them(kind):
    system, _, positions = liquid(SITES[kind])
    expect_exact_twin(fc.verify(context_of(system, positions)))


def test_a_sheared_cell_that_has_changed_keeps_the_contexts_mesh():
    system, force, positions = liquid(cell=SHEARED)
    context = context_of(system, 1.2 * positions)
    context.setPeriodicBoxVectors(*(1.2 * SHEARED))
    result = fc.verify(context, tolerance=0.01)
    expect_right(result)
    assert result.prediction.params["mesh"] == force.getPMEParametersInContext(context)[1:]


def test_offsets_take_the_contexts_parameters():
    system, force, positions = liquid()
    force.addGlobalParameter("lambda", 0)
    force.addParticleParameterOffset("lambda", 1, 1.0, 0.1, 0.5)
    force.addExceptionParameterOffset("lambda", 3, 0.1, 0.1, 0.5)
    context = context_of(system, positions)
    at_default = fc.verify(context)
    context.setParameter("lambda", 0.7)
    result = fc.verify(context)
    expect_exact_twin(result)
    assert abs(result.rms_force / at_default.rms_force - 1) > 1e-3


def test_exceptions_that_are_no_share_are_left_out_of_both_sides():
    system, force, positions = liquid()
    force.setParticleParameters(1, 0, 0.3, 0)  # exception 3 keeps its chargeProd
    force.setExceptionParameters(6, 4, 5, 0.5, 0.1, 0)  # of the other sign
    force.setExceptionParameters(12, 8, 9, -0.5, 0.1, 0)  # more than the whole
    result = fc.verify(context_of(system, positions))
    expect_exact_twin(result)
    assert any(note.startswith("3 exceptions have a chargeProd") for note in result.notes)


def test_molecules_that_the_boundary_splits_need_periodic_exceptions():
    system, force, positions = liquid()
    result = fc.verify(context_of(system, positions % SIDE))
    assert (result.delivers, result.explanation.cause) == (False, "excluded pairs")
    assert "make the molecules whole" in result.notes[-1]
    force.setExceptionsUsePeriodicBoundaryConditions(True)
    expect_exact_twin(fc.verify(context_of(system, positions % SIDE)))


def test_the_report_names_sites_whose_parents_the_boundary_splits():
    system, force, positions = liquid(SITES["three"])
    force.setExceptionsUsePeriodicBoundaryConditions(True)
    assert "misplaces" not in str(fc.verify(context_of(system, positions)))
    positions[2, 0] += SIDE
    result = fc.verify(context_of(system, positions), tolerance=1)  # which seeks no slow cause
    assert result.delivers is False
    assert "which OpenMM then misplaces" in str(result)


def test_ljpme_has_a_mesh_of_its_own_which_tune_leaves_alone():
    system, force, positions = liquid(method=Nonbonded.LJPME)
    context = context_of(system, positions)
    before, target = (
        force.getLJPMEParametersInContext(context),
        fc.verify(context).error.relative / 10,
    )
    tuning = fc.tune(context, accuracy=target, alpha=0.48 / unit.angstrom, backend="cpu")
    assert tuning.best.params["alpha"] == pytest.approx(4.8)
    exec(tuning.best.lines, {"system": system, "nonbonded": force})
    context = context_of(system, positions)
    expect_exact_twin(fc.verify(context, tolerance=target))
    assert force.getLJPMEParametersInContext(context) == before


def test_ljpme_ewald_and_a_lone_reciprocal_part():
    system, force, positions = liquid(method=Nonbonded.LJPME)
    expect_exact_twin(fc.verify(context_of(system, positions)))
    force.setNonbondedMethod(Nonbonded.Ewald)
    ewald = fc.verify(context_of(system, positions))
    assert (ewald.passed, ewald.delivers, ewald.prediction) == (True, None, None)
    force.setNonbondedMethod(Nonbonded.PME)
    assert fc.verify(context_of(system, positions), part="real").passed
    force.setIncludeDirectSpace(False)
    reciprocal = fc.verify(context_of(system, positions))
    assert reciprocal.passed
    assert reciprocal.json["method"]["part"] == "reciprocal"


@pytest.mark.parametrize("platform", ["Reference", "CPU"])
def test_drude_particles_are_charges(platform):
    system, _, positions = liquid()
    drude = openmm.DrudeForce()
    drude.addParticle(3, 0, -1, -1, -1, CHARGES[3], 1e-3, 1, 1)
    system.addForce(drude)
    positions[3::4] = positions[::4] + 0.05 * (positions[3::4] - positions[::4])
    result = fc.verify(context_of(system, positions, platform))
    expect_right(result)
    assert "Drude" in result.notes[-1]


def test_the_floor_of_close_excluded_pairs_is_that_of_openmm():
    system, _, positions = liquid()
    positions[3::4] = positions[::4] + 2e-4 * (positions[3::4] - positions[::4])
    result = fc.verify(context_of(system, positions, "CPU"))
    expect_right(result)
    # A rounding error is a quarter to a half of epsilon, and several add up.
    assert 1 < result.prediction.code_floor / result.prediction.distance < 10


def test_pairs_that_lie_on_the_cutoff_may_count_or_not():
    system, force, positions = liquid()
    force.setCutoffDistance(SIDE / 4)  # the distance between the molecules' first atoms
    force.setEwaldErrorTolerance(1e-3)
    result = fc.verify(context_of(system, positions, "CPU"), tolerance=0.01)
    expect_right(result)
    assert result.prediction.distance > 0.1 * result.prediction.relative


def test_coarse_is_not_broken():
    system, force, positions = liquid()
    force.setEwaldErrorTolerance(0.01)
    result = fc.verify(context_of(system, positions))
    assert (result.passed, result.meets_tolerance, result.delivers) == (False, False, True)
    assert result.explanation.cause == "coarse"
    assert "The code is right" in result.explanation.text


def test_forces_of_other_settings_fail_within_the_tolerance():
    system, force, positions = liquid()
    context = context_of(system, positions)
    other, other_force, _ = liquid()
    alpha, side, *_ = force.getPMEParametersInContext(context)
    other_force.setPMEParameters(alpha, side - 2, side, side)
    result = fc.verify(context, coulomb_forces(other, positions))
    assert (result.passed, result.meets_tolerance, result.delivers) == (False, True, False)
    assert result.explanation.cause == "not as set"


def test_what_is_no_ewald_sum_of_point_charges_is_refused_by_name():
    def refused(system, words):
        with pytest.raises(fc.InputError, match=words):
            fc.verify(system, positions)

    system, force, positions = liquid(method=Nonbonded.CutoffPeriodic)
    refused(system, "reaction field")
    force.setNonbondedMethod(Nonbonded.PME)
    force.setCutoffDistance(SIDE)
    refused(system, "OpenMM refuses.*cutoff")
    system.addForce(openmm.XmlSerializer.clone(force))
    refused(system, "2 NonbondedForces")
    system.removeForce(2)
    system.removeForce(0)
    refused(system, "no NonbondedForce; its forces are HarmonicBondForce")
    system.addForce(openmm.AmoebaMultipoleForce())
    refused(system, "AMOEBA")
    axes = [openmm.Vec3(*row) for row in np.eye(3)]
    refused(liquid(lambda i: openmm.SymmetrySite(i, *axes, axes[0], False))[0], "SymmetrySite")


def test_openmm_is_imported_only_for_its_own_objects():
    script = (
        "import sys, fieldcheck as fc\n"
        "fc.verify([[0, 0, 0], [1, 0, 0]], [[1, 0, 0], [-1, 0, 0]], charges=[1, -1], cell=9)\n"
        "sys.exit('openmm' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_tune_starts_from_the_contexts_settings_and_its_lines_meet_the_target():
    system, force, positions = liquid(SITES["three"])
    context = context_of(system, positions)
    now = fc.verify(context).error.relative
    tuning = fc.tune(context, backend="cpu")
    assert tuning.baseline.error == pytest.approx(now, rel=1e-6)
    assert tuning.accuracy == pytest.approx(now, rel=1e-6)
    assert tuning.is_baseline_best == tuning.best.json["is_baseline_best"]

    finer = fc.tune(system, positions, accuracy=now / 4, backend="cpu")
    assert not finer.is_baseline_best
    assert finer.best.params["cutoff"] == 0.75
    exec(finer.best.lines, {"nonbonded": force})
    expect_exact_twin(fc.verify(context_of(system, positions), tolerance=now / 4))
    freed = fc.tune(system, positions, accuracy="gromacs:0.02", free_cutoff=True, backend="cpu")
    assert freed.accuracy == pytest.approx(0.02 / fc.verify(context).rms_force, rel=1e-3)
    assert "Lennard-Jones" in freed.best.lines


def write_prmtop(path, charges):
    """Ions of one Lennard-Jones type, each a residue and a molecule."""
    count = len(charges)
    pointers = dict.fromkeys(range(31), 0) | {0: count, 1: 1, 10: count, 11: count, 27: 1}
    sections = {
        ("10I8", "{:8d}"): {
            "POINTERS": pointers.values(),
            "ATOMIC_NUMBER": [11] * count,
            "RESIDUE_POINTER": range(1, count + 1),
            "ATOM_TYPE_INDEX": [1] * count,
            "NUMBER_EXCLUDED_ATOMS": [1] * count,
            "EXCLUDED_ATOMS_LIST": [0] * count,
            "NONBONDED_PARM_INDEX": [1],
        }
        | {
            f"{term}_{which}_HYDROGEN": []
            for term in ("BONDS", "ANGLES", "DIHEDRALS")
            for which in ("INC", "WITHOUT")
        },
        ("20a4", "{:4}"): dict.fromkeys(
            ("ATOM_NAME", "RESIDUE_LABEL", "AMBER_ATOM_TYPE"), ("Na",) * count
        ),
        ("5E16.8", "{:16.8E}"): {
            "CHARGE": 18.2223 * charges,
            "MASS": [23] * count,
            "LENNARD_JONES_ACOEF": [1e4],
            "LENNARD_JONES_BCOEF": [50],
            "BOX_DIMENSIONS": [90, 20, 20, 20],
        }
        | dict.fromkeys(("BOND_FORCE_CONSTANT", "BOND_EQUIL_VALUE", "HBOND_ACOEF"), ())
        | dict.fromkeys(("ANGLE_FORCE_CONSTANT", "ANGLE_EQUIL_VALUE", "HBOND_BCOEF"), ())
        | dict.fromkeys(("DIHEDRAL_FORCE_CONSTANT", "DIHEDRAL_PHASE", "DIHEDRAL_PERIODICITY"), ()),
    }
    lines = ["%VERSION  VERSION_STAMP = V0001.000"]
    for (layout, style), flags in sections.items():
        for flag, values in flags.items():
            lines += [f"%FLAG {flag}", f"%FORMAT({layout})", *map(style.format, values)]
    path.write_text("\n".join(lines) + "\n")


def test_the_example_judges_an_amber_system(tmp_path):
    grid = np.indices((3, 3, 2)).reshape(3, -1).T
    charges = 1.0 - 2 * (grid.sum(axis=1) % 2)
    positions = 6 * grid + np.random.default_rng(1).uniform(0, 3, grid.shape)
    write_prmtop(tmp_path / "prmtop", charges)
    rows = [*positions.reshape(-1, 6), (20, 20, 20, 90, 90, 90)]
    lines = ["salt", "18", *("".join(f"{x:12.7f}" for x in row) for row in rows)]
    (tmp_path / "inpcrd").write_text("\n".join(lines) + "\n")

    example = runpy.run_path(Path(__file__).parents[2] / "examples" / "openmm" / "amber.py")
    context = example["context_of"](str(tmp_path / "prmtop"), str(tmp_path / "inpcrd"))
    result = fc.verify(context, tolerance=0.01)
    expect_right(result)
    in_amber = fc.compute(
        "ewald", positions, charges=charges, cell=20, units="amber", accuracy=1e-9
    )
    # 41.84 kJ/mol/nm make a kcal/mol/A, and AMBER's constant is 332.0522 for OpenMM's 332.0637.
    ratio = 41.84 * np.linalg.norm(in_amber.forces) / np.sqrt(18) / result.rms_force
    assert ratio == pytest.approx(332.0522 / 332.0637, rel=1e-6)
