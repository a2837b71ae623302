"""Holds another program's forces to the exact sum. See docs/python-verify.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fieldcheck._arrays import ArrayLike, reals
from fieldcheck._errors import InputError
from fieldcheck._findings import (
    Explanation,
    Floor,
    ForceError,
    FrameCheck,
    ParticleError,
    Prediction,
    Stored,
    TypeErrors,
    Vector,
    number,
    vector,
)
from fieldcheck._frame import Frame
from fieldcheck._native import lib
from fieldcheck._particles import is_atoms, is_of_openmm
from fieldcheck._query import Query, Reply, stated_error, system_or_positions
from fieldcheck._read import LennardJones
from fieldcheck._subject import PathLike
from fieldcheck._wording import reword


@dataclass(frozen=True, repr=False)
class Verification:
    """All that `verify` reports of one frame. It is true only if it passed; str() is the report."""

    #: "measured" if the frame proves nothing, and `message` then says why.
    status: Literal["pass", "fail", "measured"]
    message: str | None
    #: Of a frame that failed.
    explanation: Explanation | None
    #: Gravity is judged in accelerations, and "force" then means that in all fields.
    quantity: Literal["force", "acceleration"]
    #: "settings" if there were no forces, and ours at the run's settings stood in for them.
    judged: Literal["forces", "settings"]
    #: Whether the error is within the tolerance, and whether the code delivers what its settings
    #: should give. Each is None if it was not judged.
    meets_tolerance: bool | None
    delivers: bool | None
    #: None unless the run's settings are known.
    prediction: Prediction | None
    error: ForceError
    rms_force: float
    #: Relative, however it was given.
    tolerance: float
    floor: Floor
    #: The relative error that a given slab factor alone causes.
    slab_error: float | None
    checks: tuple[FrameCheck, ...]
    worst: tuple[ParticleError, ...]
    by_type: dict[str, TypeErrors]
    by_component: Vector
    #: The rms error in ten slices along "x", "y" and "z"; NaN in an empty one.
    profile: dict[str, Vector]
    #: The error in each code's own meaning of accuracy, such as accuracy["lammps"].
    accuracy: dict[str, float]
    notes: tuple[str, ...]
    text: str
    #: The result as `verify --json` gives it.
    json: Stored

    @property
    def passed(self) -> bool:
        return self.status == "pass"

    def check(self) -> None:
        """Raises AssertionError with the report, unless the frame passed."""
        __tracebackhide__ = True  # pytest then shows the caller's line
        if not self.passed:
            raise AssertionError(f"{self!r}\n\n{self}")

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        why = self.explanation.text if self.explanation else self.message
        return (
            f"<Verification {self.status}: relative error {self.error.relative:.2e}, "
            f"tolerance {self.tolerance:.3g}{'. ' + why if why else ''}>"
        )


def _verification_of(reply: Reply, of_arrays: bool) -> Verification:
    (stored,) = reply.results

    def reworded(part: Stored, key: str) -> Stored:
        return part | {key: reword(part[key], of_arrays)} if key in part else part

    cause = stored.get("explanation")
    is_pass = {"pass": True, "fail": False}.get
    return Verification(
        status=stored["status"],
        message=reworded(stored, "message").get("message"),
        explanation=Explanation.of(reworded(cause, "text")) if cause else None,
        quantity=stored["quantity"],
        judged=stored["judged"],
        meets_tolerance=is_pass(stored["verdicts"]["method"]),
        delivers=is_pass(stored["verdicts"]["implementation"]),
        prediction=Prediction.of(stored["prediction"]) if "prediction" in stored else None,
        error=ForceError.of(stored["force_error"]),
        rms_force=number(stored["rms_force"]),
        tolerance=stored["tolerance"],
        floor=Floor.of(stored["floor"]),
        slab_error=stored.get("slab_error"),
        checks=tuple(FrameCheck.of(reworded(check, "reason")) for check in stored["checks"]),
        worst=tuple(map(ParticleError.of, stored["worst"])),
        by_type={row["type"]: TypeErrors.of(row) for row in stored["by_type"]},
        by_component=vector(stored["by_component"]),
        profile={axis: vector(slices) for axis, slices in stored["profile"]["rms"].items()},
        accuracy={code: number(value) for code, value in stored.get("accuracy", {}).items()},
        notes=reply.notes + tuple(reworded(stored, "note").get("note", "").splitlines()),
        text=reply.text,
        json=stored,
    )


def _put_forces_of_frame(query: Query, frame: Frame) -> None:
    if frame.accelerations is None:
        if frame.forces is not None:  # otherwise the library says what the file lacks
            query.put_forces("forces", frame.forces, keeps_digits=True)
        return
    accelerations = query.put_forces("accelerations", frame.accelerations, keeps_digits=True)
    if frame.forces is None or frame.masses is None:
        return
    # Judging one of the two would hide a change to the other.
    forces = reals("forces", frame.forces, accelerations.shape)
    if not np.array_equal(forces, frame.masses[:, None] * accelerations):
        raise InputError(
            "the frame's forces are no longer its masses times its accelerations: "
            "pass the ones to judge, as `forces` or `accelerations`"
        )


def _put_forces(
    query: Query, positions: ArrayLike, forces: ArrayLike, accelerations: ArrayLike
) -> None:
    if forces is not None and accelerations is not None:
        raise InputError("forces and accelerations are both given: leave one out")
    if accelerations is not None:
        query.put_forces("accelerations", accelerations)
    elif forces is not None:
        query.put_forces("forces", forces)
    elif isinstance(positions, Frame):
        _put_forces_of_frame(query, positions)
    elif is_atoms(positions) and positions.calc is not None:
        query.put_forces("forces", positions.get_forces(apply_constraint=False))
    else:
        raise TypeError("verify needs the forces to judge, or the accelerations")


def verify(
    system: ArrayLike | Frame = None,
    forces: ArrayLike = None,
    *,
    positions: ArrayLike = None,
    accelerations: ArrayLike = None,
    charges: ArrayLike = None,
    masses: ArrayLike = None,
    types: ArrayLike = None,
    type_names: Sequence[str] | None = None,
    orientations: ArrayLike = None,
    cell: ArrayLike = None,
    origin: ArrayLike = None,
    pbc: ArrayLike = None,
    exclusions: ArrayLike = None,
    bonds: ArrayLike = None,
    special_bonds: Sequence[float] | None = None,
    molecule_size: int | None = None,
    exclude: str | Sequence[str] | None = None,
    units: str | None = None,
    lennard_jones: LennardJones | None = None,
    repulsion: float | None = None,
    method: str | None = None,
    case: PathLike | None = None,
    tolerance: float | str | None = None,
    all: bool = False,
    backend: Literal["cpu", "gpu"] | None = None,
    device: int = 0,
    **params: Any,
) -> Verification:
    """The true error of `forces`, a verdict on it and, for a failure, its likely cause.

    `system` is the positions, or ASE's Atoms or a Frame, which supply what is left out, the forces
    too. A frame with a run's settings and no forces has those settings judged. It may also be
    OpenMM's Context or Simulation, or its System with positions or a State as the second argument.

    The force is Coulomb's, or gravity if there are masses and no charges. `method` names another,
    and further keywords are its parameters, such as `softening`, `slab` or `power=6`.
    The Coulomb constant is 1, as in `compute`, unless `units`, `prefactor` or a frame sets it.
    Forces that are taken from the calculator of Atoms are in eV/Å.

    `tolerance` is the relative rms error that is allowed: by default 1e-3, or more for a tree code.
    It may be given in a code's own meaning of accuracy, as in "lammps:1e-4".
    A NaN among the forces is refused like any other, with an InputError that names its place.
    """
    if params.get("accuracy") is not None:
        raise TypeError("verify takes no accuracy: the error that it allows is `tolerance`")
    allowed = stated_error("tolerance", tolerance)
    if is_of_openmm(system):
        from fieldcheck._openmm import are_positions, frame_of, plain_forces, plain_params

        if positions is None and are_positions(forces, system):
            positions, forces = forces, None
        positions, of_part = frame_of(
            system, positions, cell, units, params.get("part"), has_own_forces=forces is not None
        )
        forces, cell, params = plain_forces(forces), None, of_part | plain_params(params)
    else:
        positions = system_or_positions(system, positions)
    query = Query(
        positions,
        method,
        case,
        params,
        charges=charges,
        masses=masses,
        types=types,
        type_names=type_names,
        orientations=orientations,
        cell=cell,
        origin=origin,
        pbc=pbc,
        exclusions=exclusions,
        bonds=bonds,
        special_bonds=special_bonds,
        molecule_size=molecule_size,
        exclude=exclude,
        units=units,
        lennard_jones=lennard_jones,
        repulsion=repulsion,
    )
    is_of_calculator = is_atoms(positions) and forces is None and accelerations is None
    query.assume_units("metal" if is_of_calculator else "reduced")
    _put_forces(query, positions, forces, accelerations)
    index = 0 if query.source is None else query.source.index
    reply = query.run(lib.fc_bridge_verify, allowed, index, backend=backend, device=device, all=all)
    if is_of_openmm(system):
        reply = reply._replace(text="\n\nNote: ".join([reply.text, *reply.notes]))
    return _verification_of(reply, of_arrays=query.source is None)
