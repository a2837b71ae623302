"""Searches for the fastest settings that meet an accuracy. See docs/python-verify.md."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from fieldcheck._arrays import ArrayLike
from fieldcheck._backend import Backend, Plugin, begin_job
from fieldcheck._errors import Error
from fieldcheck._findings import Stored, number
from fieldcheck._frame import Frame
from fieldcheck._native import CData, ffi, lib
from fieldcheck._particles import is_of_openmm
from fieldcheck._query import Query, one_of, stated_error, system_or_positions
from fieldcheck._read import LennardJones
from fieldcheck._subject import PathLike
from fieldcheck._wording import reword


@dataclass(frozen=True)
class Setting:
    """One entry of the shortlist. It is true only if it meets the accuracy."""

    #: As in `Solver(setting.method, ..., **setting.params)`.
    method: str
    params: dict[str, Any]
    passed: bool
    #: The relative rms force error that was measured, or for `scf` estimated.
    error: float
    #: The median time of one call.
    seconds: float
    #: With `code`, what to paste into that program's input.
    lines: str | None
    #: The result as `tune --json` gives it.
    json: Stored = field(repr=False)

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class Baseline:
    """The run's own settings."""

    #: As in `Solver("p3m", ..., **baseline.params)`.
    params: dict[str, Any]
    #: Their relative rms force error.
    error: float
    #: The result's `baseline`, as `tune --json` gives it.
    json: Stored = field(repr=False)

    @classmethod
    def of(cls, stored: Stored) -> "Baseline":
        params = {name: value for name, value in stored["method"].items() if name != "name"}
        return cls(params, number(stored["force_error"]["relative"]), stored)


@dataclass(frozen=True, repr=False)
class Tuning:
    """What `tune` found. It is true only if the accuracy was met; str() is the report."""

    #: The fastest first. If nothing meets the accuracy, it has only the most accurate setting.
    shortlist: tuple[Setting, ...]
    accuracy: float
    #: None unless the run's settings are known.
    baseline: Baseline | None
    #: Whether those meet the accuracy, and nothing else is worth a change.
    is_baseline_best: bool
    #: Where, and in which precision, the settings were timed.
    backend: str
    precision: str
    #: The relative error that a slab's padding alone causes.
    slab_error: float | None
    notes: tuple[str, ...]
    text: str

    @property
    def best(self) -> Setting:
        return self.shortlist[0]

    @property
    def passed(self) -> bool:
        return self.best.passed

    def check(self) -> None:
        """Raises AssertionError with the report, unless the accuracy was met."""
        __tracebackhide__ = True  # pytest then shows the caller's line
        if not self.passed:
            raise AssertionError(f"{self!r}\n\n{self}")

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return (
            f"<Tuning {'pass' if self.passed else 'fail'}: {self.best.method} with error "
            f"{self.best.error:.2e} for accuracy {self.accuracy:g}, in {self.best.seconds:.2e} s>"
        )


def _setting_of(stored: Stored) -> Setting:
    params = dict(stored["method"])
    return Setting(
        method=params.pop("name"),
        params=params,
        passed=stored["status"] == "pass",
        error=number(stored["force_error"]["relative"]),
        seconds=stored["time"]["median_s"],
        lines=stored.get("settings"),
        json=stored,
    )


@contextmanager
def _plugin_of(backend: Backend) -> Iterator[dict[str, CData]]:
    """Fields of an fc_bridge_subject. If the function ends the search, its exception is raised."""
    plugin = Plugin(backend.layers(), backend.name)
    try:
        try:
            yield {"plugin": plugin.struct, "begin_job": begin_job}
        finally:
            raised = [pair for caller in plugin.callers for pair in caller.end_job()]
    except Error as failure:
        for message, exception in raised:
            if message in str(failure):
                raise exception from None
        raise


def tune(
    system: ArrayLike | Frame = None,
    positions: ArrayLike = None,
    *,
    accuracy: float | str | None = None,
    charges: ArrayLike = None,
    masses: ArrayLike = None,
    types: ArrayLike = None,
    type_names: Sequence[str] | None = None,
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
    method: str | None = None,
    case: PathLike | None = None,
    code: Literal["lammps", "gromacs", "hoomd", "espresso", "openmm"] | None = None,
    free_cutoff: bool = False,
    precision: Literal["double", "single", "mixed"] = "double",
    all: bool = False,
    backend: Literal["cpu", "gpu"] | Backend | None = None,
    device: int = 0,
    **params: Any,
) -> Tuning:
    """The fastest settings whose measured relative force error meets `accuracy` on this frame.

    The system is given as to `verify`. It tunes `p3m` for charges, `scf` for masses, or
    `method="pair-mesh"`. Further keywords are parameters, which are held fixed. `code` keeps to
    another program's limits, and gives each setting lines for its input.

    OpenMM's objects and a frame with a run's settings need neither: `code` is then the run's, and
    `accuracy` the error that its settings have now. Where the cutoff is also Lennard-Jones's, it is
    kept unless `free_cutoff` is true. `accuracy` may be in a code's meaning, as in "lammps:1e-4".

    Settings are timed on a GPU if there is one, unless `backend` is "cpu". It may also be a
    method of your own that @backend has declared, whose parameters are then searched.
    """
    asked = stated_error("accuracy", accuracy)
    precision_index = one_of("precision", precision, ("double", "single", "mixed"))
    if not isinstance(code, str | None):
        raise TypeError(f"code must be a program's name, not {type(code).__name__}")
    if isinstance(backend, Backend) and method is None:
        method = backend.method
    if is_of_openmm(system):
        from fieldcheck._openmm import frame_of, plain_params

        positions, _ = frame_of(system, positions, cell, units, "total")
        cell, params = None, plain_params(params)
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
    )
    name_of_code = code.encode() if code else ffi.NULL
    arguments = lib.fc_bridge_tune, asked, name_of_code, bool(free_cutoff), precision_index
    if isinstance(backend, Backend):
        with _plugin_of(backend) as fields:
            reply = query.run(
                *arguments, backend=None, device=device, all=all, plugin_fields=fields
            )
    else:
        reply = query.run(*arguments, backend=backend, device=device, all=all)
    best = reply.results[0]
    return Tuning(
        shortlist=tuple(map(_setting_of, reply.results)),
        accuracy=best["checks"][0]["limit"],
        baseline=Baseline.of(best["baseline"]) if "baseline" in best else None,
        is_baseline_best=best.get("is_baseline_best", False),
        backend=best["backend"],
        precision=best["precision"],
        slab_error=best.get("slab_error"),
        notes=reply.notes + tuple(reword(best.get("note", ""), query.source is None).splitlines()),
        text=reply.text,
    )
