"""Reads the files of other programs. See docs/formats.md."""

import operator
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fieldcheck._arrays import Reals
from fieldcheck._errors import InputError
from fieldcheck._frame import Frame, Provenance, RunSettings
from fieldcheck._native import CData, ffi, lib, text
from fieldcheck._sites import PARENT, SITE, Sites
from fieldcheck._subject import (
    Borrowed,
    PathLike,
    call_reworded,
    lines_of,
    readable,
    subject_of,
    warn,
    without_none,
)

if TYPE_CHECKING:
    from typing import Unpack

#: (epsilon, sigma) for each type, or one such pair for all.
LennardJones: TypeAlias = Mapping[str, Sequence[float]] | Sequence[float]


class ReadOptions(TypedDict, total=False):
    """The command's flags of the same names."""

    format: str | None
    atom_style: str | None
    columns: str | Sequence[str] | None
    forces: str | Sequence[str] | None
    charges: str | None
    units: str | None
    topology: PathLike | None
    minus: PathLike | None
    log: PathLike | None
    tip4p: str | Sequence[str | float] | None
    special_bonds: Sequence[float] | None
    exclude: str | Sequence[str] | None
    power: Literal[1, 6] | None
    lennard_jones: LennardJones | None
    mixing: str | None


# Those that still matter once the file has been read.
_LASTING_KEYS = ("special_bonds", "exclude", "lennard_jones", "mixing")
_DIGITS = ("position_digits", "charge_digits", "force_digits")
_FLAGS = ("shared_ids", "has_templates", "holds_all_forces", "fractional", "unfinished")


def _copy(data: CData, *shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any] | None:
    return _array(data, *shape, dtype=dtype) if data else None


def _array(data: CData, *shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    array = np.empty(shape, dtype)
    ffi.memmove(array, ffi.cast("char *", data), array.nbytes)
    return array


def _exclusions(system: CData) -> Reals | None:
    if not system.exclusion_start:
        return None
    start = _array(system.exclusion_start, system.count + 1, dtype=np.int32)
    particle = np.repeat(np.arange(system.count), np.diff(start))
    partner = _array(system.exclusion_partner, len(particle), dtype=np.int32)
    rows = np.column_stack([particle, partner, _array(system.exclusion_scale, len(particle))])
    return rows[particle < partner] if len(rows) else None


def _numbers(frame: CData, key: str, count: int) -> list[float] | None:
    numbers = ffi.new("double[]", count)
    status = lib.fc_frame_numbers(frame, key.encode(), count, numbers, ffi.NULL)
    return None if status else list(numbers)


def _run_settings(run: CData) -> RunSettings | None:
    held = {field.name: getattr(run, field.name) for field in fields(RunSettings)}
    held |= {f.name: text(held[f.name]) for f in fields(RunSettings) if f.type is str}
    held |= {"mesh": tuple(run.mesh), "dielectric": run.dielectric or 1}
    return RunSettings(**held) if held["code"] or run.dielectric else None


def _sites(sites: CData) -> Sites | None:
    if not sites.count:
        return None
    return Sites(
        _array(sites.list, sites.count, dtype=SITE),
        _array(sites.parents, sites.parent_count, dtype=PARENT),
    )


def _provenance(file: CData, keys: dict[str, Any]) -> Provenance:
    frame, count = file.frame, file.frame.system.count
    digits = {
        name: {part: getattr(getattr(frame, name), part) for part in dir(frame.force_digits)}
        for name in _DIGITS
    }
    flags = {name: getattr(frame, name) for name in _FLAGS}
    lists = {name: list(getattr(frame, name)) for name in ("usual_scales", "scales_only_spanned")}
    links = *frame.links, *frame.spanned
    return Provenance(
        count=count,
        keys={key: keys[key] for key in _LASTING_KEYS if key in keys},
        plain_fields={**digits, **flags, **lists},
        links=tuple(_array(pairs.ends, pairs.count, 2, dtype=np.int32) for pairs in links),
        lennard_jones=_copy(frame.lennard_jones, count, 2),
        electric_charges=_copy(frame.electric_charges, count),
        force_rounding=_copy(frame.force_rounding, count),
        holds_masses=file.holds_masses,
    )


def _frame_of(file: CData, path: str, keys: dict[str, Any], power: int) -> Frame:
    frame = ffi.addressof(file, "frame")
    system, count = frame.system, frame.system.count
    cell = _array(system.box.cell, 3, 3)
    energy, virial = _numbers(frame, "energy", 1), _numbers(frame, "virial", 9)
    step, units = _numbers(frame, "step", 1), lib.fc_frame_text(frame, b"units")
    return Frame(
        positions=_array(system.positions, count, 3),
        charges=_copy(system.charges, count),
        masses=_copy(system.masses, count),
        types=_copy(system.types, count, dtype=np.int32),
        type_names=tuple(text(system.type_names[t]) for t in range(system.type_count)),
        orientations=_copy(system.orientations, count, 4),
        ids=_copy(frame.ids, count, dtype=np.uint64 if frame.unsigned_ids else np.int64),
        cell=cell if cell.any() else None,
        origin=_array(system.box.origin, 3),
        pbc=np.array(list(system.box.periodic), bool),
        bonds=_copy(frame.bonds, frame.bond_count, 2, dtype=np.int32) if frame.bond_count else None,
        exclusions=_exclusions(system),
        sites=_sites(system.sites),
        forces=_copy(frame.forces, count, 3),
        accelerations=_copy(frame.accelerations, count, 3),
        energy=energy[0] if energy else None,
        virial=np.reshape(virial, (3, 3)) if virial else None,
        energies=_copy(frame.energies, count),
        potential=_copy(frame.potential, count),
        torques=_copy(frame.torques, count, 3),
        virials=_copy(frame.virials, count, 6),
        path=path,
        index=file.frames - 1,
        step=int(step[0]) if step else None,
        units=keys.get("units", text(units) if units else None),
        power=power,
        run=_run_settings(frame.run),
        header={text(frame.keys[k].name): text(frame.keys[k].text) for k in range(frame.key_count)},
        notes=lines_of(file.reply.notes, of_arrays=False),
        _provenance=_provenance(file, keys),
    )


def _iterate(file: CData, path: str, keys: dict[str, Any], power: int) -> Iterator[Frame]:
    try:
        while True:
            try:
                call_reworded(lib.fc_bridge_file_next, file, of_arrays=False)
            except InputError as error:
                if not file.cut_short or not file.frames or "frame" in keys:
                    raise
                warn((f"frame {file.frames} is cut short, and is left out: {error}",), 2)
                return
            if file.finished:
                return
            yield _frame_of(file, path, keys, power)
    finally:
        lib.fc_bridge_file_close(file)


def _open(path: PathLike, frame: int | None, options: ReadOptions) -> Iterator[Frame]:
    if unknown := options.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(
            f"there is no keyword {min(unknown)!r} for reading a file; "
            f"they are {', '.join(ReadOptions.__annotations__)}"
        )
    name = readable("path", path)
    if name.lower().endswith((".yaml", ".yml", ".json")):
        raise InputError(f"path is {name}, which is a case and not a file of particles")
    keys = without_none(frame=frame, **options)
    files = {key: keys.pop(key) for key in ("topology", "minus", "log") if key in keys}
    power = keys.pop("power", 1)
    borrowed = Borrowed()
    # Only for a Coulomb method do bonds become exclusions. The others ignore those of a frame.
    subject = subject_of(borrowed, name, keys, "ewald", {"power": power}, **files)
    # A generator that is never started runs no `finally`.
    file = ffi.gc(ffi.new("fc_bridge_file *"), lib.fc_bridge_file_close)
    call_reworded(
        lib.fc_bridge_file_open, ffi.new("fc_bridge_subject *", subject), file, of_arrays=False
    )
    return _iterate(file, name, keys, int(power))


def frames(path: PathLike, **options: "Unpack[ReadOptions]") -> Iterator[Frame]:
    """Each frame of a file in turn, with one in memory at a time. It takes `read`'s keywords.

    A last frame that is cut short, as in a file that is still being written, gives a warning.
    """
    return _open(path, None, options)


def read(path: PathLike, frame: int = 0, **options: "Unpack[ReadOptions]") -> Frame:
    """One frame of a file in any format that the command reads; -1 is the last.

    The keywords are the command's flags: `format`, `atom_style`, `columns`, `forces` and `charges`
    settle what the file leaves ambiguous; `topology`, `special_bonds` and `exclude` give the
    excluded pairs; with `power=6`, the charges are the C from `lennard_jones` or the file.
    `minus` is a file whose forces are subtracted, `log` is LAMMPS's, and `tip4p` is
    (O, H, qdist, r0, theta0).
    """
    try:
        index = operator.index(frame)
    except TypeError:
        raise TypeError(f"frame must be an integer, not {type(frame).__name__}") from None
    if index >= 0:
        return next(_open(path, index, options))
    last = deque(_open(path, None, options), maxlen=-index)
    if len(last) < -index:
        raise InputError(f"{path}: there is no frame {index}: the file has {len(last)}")
    return last[0]
