"""An OpenMM Context or System as a frame, with its Coulomb forces alone. See docs/openmm.md.

This is imported only once such an object is given. The user's objects are read and
never changed: the forces come from a copy that has nothing but the NonbondedForce's charges.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import unit

from fieldcheck._arrays import ArrayLike, Reals, reals
from fieldcheck._errors import InputError
from fieldcheck._frame import Frame, Provenance, RunSettings
from fieldcheck._native import lib
from fieldcheck._particles import box_of
from fieldcheck._sites import Site, Sites

_NONBONDED = openmm.NonbondedForce
_SPLINE_ORDER = 5
_DIRECT_GROUP, _RECIPROCAL_GROUP = 0, 1
_GROUPS_OF_PART = {"real": {_DIRECT_GROUP}, "reciprocal": {_RECIPROCAL_GROUP}}

_DIGITS_OF_DOUBLES = {f"{name}_digits": {"bits": 53} for name in ("position", "charge", "force")}

_OTHER_ELECTROSTATICS = {
    "AmoebaMultipoleForce": "AMOEBA's multipoles and induced dipoles",
    "HippoNonbondedForce": "HIPPO's multipoles and induced dipoles",
    "ConstantPotentialForce": "charges that electrodes set",
}
_WITHOUT_EWALD_SUM = {
    _NONBONDED.NoCutoff: "NoCutoff, a plain sum without a cell",
    _NONBONDED.CutoffNonPeriodic: "CutoffNonPeriodic, a reaction field",
    _NONBONDED.CutoffPeriodic: "CutoffPeriodic, a reaction field",
}


# ---- Quantities ----

_LENGTH, _FORCE = unit.nanometer, unit.kilojoule_per_mole / unit.nanometer


def _plain(value: Any) -> Any:
    """A Quantity, or a list of them, in nm, kJ/mol and electrons. Bare numbers are in those."""
    if unit.is_quantity(value):
        return value.value_in_unit_system(unit.md_unit_system)
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _unit_of(value: Any) -> Any:
    """That of a Quantity, or of the first in a list of them. None for bare numbers."""
    while isinstance(value, list | tuple) and value:
        value = value[0]
    return value.unit if unit.is_quantity(value) else None


def _plain_in(expected: Any, name: str, value: Any) -> Any:
    given = _unit_of(value)
    if given is not None and not given.is_compatible(expected):
        raise InputError(f"the unit of {name} is {given}, which does not convert to {expected}")
    return _plain(value)


def plain_forces(forces: ArrayLike) -> ArrayLike:
    return _plain_in(_FORCE, "forces", forces)


def plain_params(params: dict[str, Any]) -> dict[str, Any]:
    return {name: _plain(value) for name, value in params.items()}


# ---- The charges ----


class _Charges(NamedTuple):
    """Those of a NonbondedForce, with the offsets of its global parameters added."""

    force: Any
    parameters: dict[str, float]
    of_particles: Reals
    #: Of each exception: its two particles, and its chargeProd.
    pairs: NDArray[np.intp]
    products: Reals

    @classmethod
    def of(cls, force: Any, current: dict[str, float]) -> "_Charges":
        parameters = {}
        for p in range(force.getNumGlobalParameters()):
            name, default = force.getGlobalParameterName(p), force.getGlobalParameterDefaultValue(p)
            parameters[name] = current.get(name, default)
        particles = map(force.getParticleParameters, range(force.getNumParticles()))
        exceptions = list(map(force.getExceptionParameters, range(force.getNumExceptions())))
        charges = np.array([row[0]._value for row in particles], float)
        products = np.array([row[2]._value for row in exceptions], float)
        for o in range(force.getNumParticleParameterOffsets()):
            name, particle, slope, *_ = force.getParticleParameterOffset(o)
            charges[particle] += parameters[name] * slope
        for o in range(force.getNumExceptionParameterOffsets()):
            name, exception, slope, *_ = force.getExceptionParameterOffset(o)
            products[exception] += parameters[name] * slope
        pairs = np.array([row[:2] for row in exceptions], np.intp).reshape(-1, 2)
        return cls(force, parameters, charges, pairs, products)

    def shares(self) -> tuple[Reals, NDArray[np.bool_]]:
        """The share of its pair's force that each exception keeps, and which have no such share.

        Those are plain pair forces that no Ewald sum touches, so both sides leave them out.
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = self.products / self.of_particles[self.pairs].prod(axis=1)
        is_share = (shares >= 0) & (shares <= 1 + 4 * np.finfo(float).eps)
        return np.where(is_share, shares.clip(0, 1), 0), ~is_share & (self.products != 0)


def _find_charges(system: Any, parameters: dict[str, float]) -> _Charges:
    kinds = [type(force).__name__ for force in system.getForces()]
    for kind, what in _OTHER_ELECTROSTATICS.items():
        if kind in kinds:
            raise InputError(f"the System's {kind} has {what}, but only point charges are summed")
    found = [_Charges.of(f, parameters) for f in system.getForces() if isinstance(f, _NONBONDED)]
    if not found:
        listed = ", ".join(dict.fromkeys(kinds)) or "none"
        raise InputError(f"the System has no NonbondedForce; its forces are {listed}")
    charged = [charges for charges in found if charges.of_particles.any()]
    if not charged:
        raise InputError("every charge of the System's NonbondedForce is zero")
    if len(charged) > 1:
        raise InputError(
            f"the System has {len(charged)} NonbondedForces with charges, each an Ewald sum of "
            "its own: pass a copy of it that has only one"
        )
    if method := _WITHOUT_EWALD_SUM.get(charged[0].force.getNonbondedMethod()):
        raise InputError(
            f"the NonbondedForce's method is {method}, and no Ewald sum: set it to PME"
        )
    return charged[0]


# ---- Virtual sites ----


def _site_and_copy(system: Any, particle: int) -> tuple[Site, Any]:
    site = system.getVirtualSite(particle)
    parents = [site.getParticle(p) for p in range(site.getNumParticles())]
    if isinstance(site, openmm.TwoParticleAverageSite | openmm.ThreeParticleAverageSite):
        weights = [site.getWeight(p) for p in range(len(parents))]
        ours = Site(particle, lib.FC_SITE_AVERAGE, parents, [(w, 0, 0) for w in weights])
        return ours, type(site)(*parents, *weights)
    if isinstance(site, openmm.OutOfPlaneSite):
        weights = [site.getWeight12(), site.getWeight13(), site.getWeightCross()]
        ours = Site(particle, lib.FC_SITE_3OUT, parents, [(0, 0, 0)] * 3, weights)
        return ours, openmm.OutOfPlaneSite(*parents, *weights)
    if isinstance(site, openmm.LocalCoordinatesSite):
        weights = [site.getOriginWeights(), site.getXWeights(), site.getYWeights()]
        place = _plain(site.getLocalPosition())
        ours = Site(particle, lib.FC_SITE_LOCAL, parents, list(zip(*weights, strict=True)), place)
        return ours, openmm.LocalCoordinatesSite(parents, *weights, place)
    # Python gets any other kind as a bare VirtualSite.
    stored = ElementTree.fromstring(openmm.XmlSerializer.serialize(system))
    kind = stored.findall("Particles/Particle")[particle][0].tag
    raise InputError(
        f"particle {particle} is a virtual site of the kind {kind}, whose forces cannot be spread"
    )


# ---- The copy ----


def _without_lennard_jones(charges: _Charges) -> Any:
    force, (_, is_left_out) = openmm.XmlSerializer.clone(charges.force), charges.shares()
    for i in range(force.getNumParticles()):
        force.setParticleParameters(i, force.getParticleParameters(i)[0], 1, 0)
    for e in range(force.getNumExceptions()):
        i, j, product, *_ = force.getExceptionParameters(e)
        force.setExceptionParameters(e, i, j, 0 if is_left_out[e] else product, 1, 0)
    for o in range(force.getNumParticleParameterOffsets()):
        force.setParticleParameterOffset(o, *force.getParticleParameterOffset(o)[:3], 0, 0)
    for o in range(force.getNumExceptionParameterOffsets()):
        name, e, slope, *_ = force.getExceptionParameterOffset(o)
        force.setExceptionParameterOffset(o, name, e, 0 if is_left_out[e] else slope, 0, 0)
    force.setUseDispersionCorrection(False)
    force.setForceGroup(_DIRECT_GROUP)
    force.setReciprocalSpaceForceGroup(_RECIPROCAL_GROUP)
    return force


def _has_mesh(force: Any) -> bool:
    return bool(force.getNonbondedMethod() != _NONBONDED.Ewald)


def _context_like(context: Any, system: Any) -> Any:
    """On the context's own platform, or without one on that which OpenMM prefers."""
    integrator = openmm.VerletIntegrator(0.001)
    if context is None:
        return openmm.Context(system, integrator)
    platform = context.getPlatform()
    properties = {n: platform.getPropertyValue(context, n) for n in platform.getPropertyNames()}
    return openmm.Context(system, integrator, platform, properties)


class _Copy:
    """A Context that computes only the Coulomb force."""

    def __init__(self, original: Any, context: Any, charges: _Charges) -> None:
        system = openmm.System()
        self.sites: list[Site] = []
        for i in range(original.getNumParticles()):
            system.addParticle(0 if original.isVirtualSite(i) else 1)
            if original.isVirtualSite(i):
                site, copy = _site_and_copy(original, i)
                self.sites.append(site)
                system.setVirtualSite(i, copy)
        # OpenMM derives its mesh from this cell, whichever the Context has later.
        system.setDefaultPeriodicBoxVectors(*original.getDefaultPeriodicBoxVectors())
        self.force = _without_lennard_jones(charges)
        if context is not None and _has_mesh(self.force):
            # The platform CPU knows its mesh only once it has computed a force. Until then, the
            # copy chooses the same one by itself.
            with suppress(openmm.OpenMMException):
                self.force.setPMEParameters(*charges.force.getPMEParametersInContext(context))
        system.addForce(self.force)
        self.context = _context_like(context, system)
        for name, value in charges.parameters.items():
            self.context.setParameter(name, value)

    def evaluate(self, positions: Reals, cell: Reals, part: str) -> tuple[Reals, Reals]:
        """The positions with the sites in place, and the forces."""
        self.context.setPeriodicBoxVectors(*cell)
        self.context.setPositions(positions)
        self.context.computeVirtualSites()
        state = self.context.getState(
            getPositions=True, getForces=True, groups=_GROUPS_OF_PART.get(part, -1)
        )
        return _plain(state.getPositions(asNumpy=True)), _plain(state.getForces(asNumpy=True))

    def settings(self) -> RunSettings:
        """A platform may enlarge its mesh for its FFT as late as the first evaluation."""
        platform, cutoff = self.context.getPlatform(), _plain(self.force.getCutoffDistance())
        if _has_mesh(self.force):
            alpha, *mesh = self.force.getPMEParametersInContext(self.context)
        else:
            alpha = math.sqrt(-math.log(2 * self.force.getEwaldErrorTolerance())) / cutoff
            mesh = [0, 0, 0]
        is_double = platform.getName() == "Reference" or (
            "Precision" in platform.getPropertyNames()
            and platform.getPropertyValue(self.context, "Precision") == "double"
        )
        return RunSettings(
            "openmm",
            mesh=tuple(mesh),
            order=_SPLINE_ORDER if _has_mesh(self.force) else 0,
            alpha=_plain(alpha),
            cutoff=cutoff,
            lj_cutoff=cutoff,
            lj_switch=_plain(self.force.getSwitchingDistance())
            * self.force.getUseSwitchingFunction(),
            is_double=is_double,
        )


# ---- The frame ----


def _count_split(pairs: NDArray[np.intp], positions: Reals, cell: Reals) -> int:
    """How many pairs are not at their nearest image."""
    apart = positions[pairs[:, 0]] - positions[pairs[:, 1]]
    return int((abs(apart) > cell.diagonal() / 2).any(axis=1).sum())


def _notes_on_split_molecules(
    charges: _Charges, sites: list[Site], positions: Reals, cell: Reals
) -> Iterator[str]:
    charged_pairs = charges.pairs[charges.of_particles[charges.pairs].all(axis=1)]
    parents = [(site.parents[0], other) for site in sites for other in site.parents]
    if parents and _count_split(np.array(parents), positions, cell):
        yield (
            "the boundary splits the parents of some virtual sites, which OpenMM then misplaces: "
            "make the molecules whole"
        )
    elif not charges.force.getExceptionsUsePeriodicBoundaryConditions() and (
        count := _count_split(charged_pairs, positions, cell)
    ):
        yield (
            f"{count} exceptions span more than half the cell, where OpenMM does not take the "
            "nearest image: make the molecules whole, or call "
            "setExceptionsUsePeriodicBoundaryConditions(True)"
        )


def _notes_on_what_is_left_out(system: Any, charges: _Charges) -> Iterator[str]:
    if count := charges.shares()[1].sum():
        yield (
            f"{count} exceptions have a chargeProd that is no share of their charges' product. "
            "No Ewald sum touches that force, so it is left out"
        )
    if not charges.force.getIncludeDirectSpace():
        yield "the NonbondedForce leaves its direct space to another force, which is not judged"
    if any(isinstance(force, openmm.DrudeForce) for force in system.getForces()):
        yield "Drude particles count as charges; the DrudeForce's own terms are left out"


def _placement(system: Any, context: Any, positions: ArrayLike, cell: ArrayLike) -> list[Reals]:
    """The positions and the cell: those that are given, or else a State's or the Context's."""
    state = positions if isinstance(positions, openmm.State) else None
    if state is None and context is not None:
        state = context.getState(getPositions=positions is None)
    if state is not None and (positions is None or positions is state):
        positions = state.getPositions(asNumpy=True)
    if positions is None:
        raise TypeError("an OpenMM System needs its positions, as the second argument")
    if cell is None:
        cell = state.getPeriodicBoxVectors() if state else system.getDefaultPeriodicBoxVectors()
    shape = system.getNumParticles(), 3
    positions = reals("positions", _plain_in(_LENGTH, "positions", positions), shape)
    if not positions.any():
        raise InputError("every position is zero, as in a Context before setPositions")
    box = box_of(_plain_in(_LENGTH, "cell", cell), None, True)
    return [positions, np.array([list(vector) for vector in box.cell])]


def _global_parameters(context: Any, positions: ArrayLike) -> dict[str, float]:
    """Those of the State that is given as the positions, if it has them, or else the Context's."""
    if isinstance(positions, openmm.State) and positions.getDataTypes() & openmm.State.Parameters:
        return dict(positions.getParameters())
    return {} if context is None else dict(context.getParameters())


def are_positions(second: ArrayLike, subject: Any) -> bool:
    """Whether the argument that follows the subject is its positions, rather than forces."""
    given = _unit_of(second)
    return (
        isinstance(subject, openmm.System)
        or isinstance(second, openmm.State)
        or (given is not None and bool(given.is_compatible(_LENGTH)))
    )


def frame_of(
    subject: Any,
    positions: ArrayLike,
    cell: ArrayLike,
    units: str | None,
    part: str | None,
    has_own_forces: bool = False,
) -> tuple[Frame, dict[str, Any]]:
    """Of a Simulation, Context or System; and the parameters that say which part its forces are."""
    if units not in (None, "gromacs"):
        raise InputError(f"units is {units!r}, but OpenMM works in nm and kJ/mol: leave it out")
    context = None if isinstance(subject, openmm.System) else getattr(subject, "context", subject)
    system = subject if context is None else context.getSystem()
    try:
        charges = _find_charges(system, _global_parameters(context, positions))
        positions, cell = _placement(system, context, positions, cell)
        part = part or ("total" if charges.force.getIncludeDirectSpace() else "reciprocal")
        copy = _Copy(system, context, charges)
        positions, forces = copy.evaluate(positions, cell, part)
        run = copy.settings()
    except openmm.OpenMMException as error:
        raise InputError(f"OpenMM refuses the system: {error}") from None
    notes = (
        "the given forces must hold the Coulomb force alone, which those of a State do not"
        if has_own_forces
        else f"OpenMM's forces are those of its platform {copy.context.getPlatform().getName()}",
        *_notes_on_what_is_left_out(system, charges),
        *_notes_on_split_molecules(charges, copy.sites, positions, cell),
    )
    frame = Frame(
        positions=positions,
        charges=charges.of_particles,
        cell=cell,
        origin=np.zeros(3),
        pbc=np.ones(3, bool),
        exclusions=np.column_stack([charges.pairs, charges.shares()[0]]),
        sites=Sites.of(copy.sites),
        forces=forces,
        path="OpenMM",
        units="gromacs",
        run=run,
        notes=notes,
        # Its exclusions are all that there are, so `tune` guesses no bonds.
        _provenance=Provenance(len(positions), {"special_bonds": (1, 1, 1)}, _DIGITS_OF_DOUBLES),
    )
    return frame, {} if part == "total" else {"part": part, "alpha": run.alpha}
