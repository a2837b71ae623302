"""verify and tune on OpenMM's own objects."""

import subprocess
import sys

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
