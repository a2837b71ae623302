"""The arguments that describe a system, checked and laid out for C on the host."""

import sys
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fieldcheck._arrays import (
    ArrayLike,
    Indices,
    Reals,
    check_shape,
    indices,
    on_host,
    pointer,
    reals,
)
from fieldcheck._errors import InputError
from fieldcheck._frame import Frame
from fieldcheck._native import CData, call, ffi, lib

# Bounds the names that are made up for types given as numbers.
_MOST_TYPES = 4096


class Exclusions(NamedTuple):
    """Each particle's partners, as in fc_input."""

    start: Indices
    partner: Indices
    scale: Reals


@dataclass(frozen=True)
class Particles:
    """Packed and finite arrays, which may share memory with the caller's."""

    positions: Reals
    charges: Reals | None
    masses: Reals | None
    types: Indices | None
    type_names: tuple[str, ...]
    orientations: Reals | None
    exclusions: Exclusions | None
    box: CData  # fc_box *

    def input(self) -> CData:
        """An fc_input * that borrows these arrays."""
        given = ffi.new("fc_input *")
        given.size = ffi.sizeof("fc_input")
        given.count = len(self.positions)
        given.positions = pointer(self.positions)
        given.charges = pointer(self.charges)
        given.masses = pointer(self.masses)
        given.types = pointer(self.types, "int32_t[]")
        given.orientations = pointer(self.orientations)
        if self.exclusions:
            given.exclusion_start = pointer(self.exclusions.start, "int32_t[]")
            given.exclusion_partner = pointer(self.exclusions.partner, "int32_t[]")
            given.exclusion_scale = pointer(self.exclusions.scale)
        return given


def is_atoms(value: object) -> bool:
    """Whether it is ASE's Atoms. Whoever holds one has imported ASE already."""
    ase = sys.modules.get("ase")
    return ase is not None and isinstance(value, ase.Atoms)


def is_of_openmm(value: object) -> bool:
    """Whether it is a System, Context or Simulation. Whoever holds one has imported OpenMM."""
    openmm = sys.modules.get("openmm")
    held = getattr(value, "context", value)
    return openmm is not None and isinstance(held, openmm.System | openmm.Context)


def arguments_of(atoms: Any) -> dict[str, Any]:
    """What ASE's Atoms hold, under the names of our arguments."""
    return {
        "positions": atoms.positions,
        "charges": atoms.arrays.get("initial_charges"),
        "masses": atoms.get_masses(),
        "types": atoms.get_chemical_symbols(),
        "cell": atoms.cell.array,
        "origin": atoms.get_celldisp().ravel(),
        "pbc": atoms.pbc,
    }


def box_of(cell: ArrayLike, origin: ArrayLike, pbc: ArrayLike) -> CData:
    """An fc_box *. The cell is a cube's side, three sides, or three vectors as rows."""
    periodic = on_host("pbc", cell is not None if pbc is None else pbc)
    if periodic.dtype.kind not in "biu":
        raise TypeError(f"pbc must hold booleans, not {periodic.dtype}")
    if periodic.ndim:
        check_shape("pbc", periodic.shape, (3,))
    if cell is None and periodic.any():
        raise InputError("cell is needed where pbc is true")

    box = ffi.new("fc_box *")
    box.periodic = [bool(along) for along in (periodic if periodic.ndim else [periodic] * 3)]
    if origin is not None:
        box.origin = reals("origin", origin, (3,)).tolist()
    if cell is not None:
        given = on_host("cell", cell)
        vectors = reals("cell", given, (3, 3)[: given.ndim])
        box.cell = (vectors if vectors.ndim == 2 else vectors * np.eye(3)).tolist()
    return box


def types_of(
    types: ArrayLike, names: Sequence[str] | None, count: int
) -> tuple[Indices, tuple[str, ...]]:
    """Each particle's index among the names. Without names, a number's name is its digits."""
    given = on_host("types", types)
    if given.dtype.kind not in "UO":
        numbers = indices("types", given, (count,), _MOST_TYPES if names is None else len(names))
        if names is None:
            names = [str(number) for number in range(numbers.max(initial=-1) + 1)]
        return numbers, tuple(names)

    check_shape("types", given.shape, (count,))
    words = [str(word) for word in given.tolist()]
    names = tuple(dict.fromkeys(words) if names is None else names)
    number_of = {name: number for number, name in enumerate(names)}
    try:
        return np.array([number_of[word] for word in words], np.int32), names
    except KeyError as unknown:
        raise InputError(f"types holds {unknown}, which is not among {names}") from None


def exclusion_rows(exclusions: ArrayLike) -> NDArray[Any]:
    """As an array, also from a set, and from rows of which only some have a scale."""
    if isinstance(exclusions, Set):
        exclusions = [tuple(row) if isinstance(row, Set) else row for row in exclusions]
    if isinstance(exclusions, list | tuple):
        with suppress(TypeError):  # What has no rows is refused for its shape.
            if set(map(len, exclusions)) == {2, 3}:
                exclusions = [(*row, 0)[:3] for row in exclusions]
    return on_host("exclusions", exclusions)


def exclusions_of(exclusions: ArrayLike, count: int) -> Exclusions | None:
    """From rows (i, j), or (i, j, scale) where that share of the interaction remains."""
    given = exclusion_rows(exclusions)
    if not given.size:
        return None
    has_scales = given.ndim == 2 and given.shape[1] == 3
    rows = reals("exclusions", given, (None, 3 if has_scales else 2))
    scales = rows[:, 2].copy() if has_scales else np.zeros(len(rows))
    bad = (rows[:, :2] % 1 != 0).any(1) | (rows < 0).any(1) | (rows[:, :2] >= count).any(1)
    if (bad := bad | (scales > 1)).any():
        raise InputError(
            f"exclusions[{bad.argmax()}] is {given[bad.argmax()].tolist()}, but takes two particles"
            f" in 0..{count - 1}" + (" and a scale in 0..1" if has_scales else "")
        )
    lists = Exclusions(
        np.zeros(count + 1, np.int32), np.zeros(2 * len(rows), np.int32), np.zeros(2 * len(rows))
    )
    try:
        call(
            lib.fc_bridge_list_partners,
            count,
            len(rows),
            pointer(np.ascontiguousarray(rows[:, :2], np.int32), "int32_t[]"),
            pointer(scales),
            pointer(lists.start, "int32_t[]"),
            pointer(lists.partner, "int32_t[]"),
            pointer(lists.scale),
        )
    except InputError as error:
        raise InputError(f"exclusions: {error}") from None
    return lists


def particles_of(
    positions: ArrayLike,
    *,
    charges: ArrayLike = None,
    masses: ArrayLike = None,
    types: ArrayLike = None,
    type_names: Sequence[str] | None = None,
    orientations: ArrayLike = None,
    cell: ArrayLike = None,
    origin: ArrayLike = None,
    pbc: ArrayLike = None,
    exclusions: ArrayLike = None,
) -> Particles:
    """Checks every argument. ASE's Atoms or a Frame, as `positions`, supply those left out."""
    if isinstance(positions, Frame):
        type_names = positions.type_names if types is None and not type_names else type_names
        orientations = positions.orientations if orientations is None else orientations
        exclusions = positions.exclusions if exclusions is None else exclusions
        pbc = True if pbc is None and cell is not None and positions.cell is None else pbc
    if isinstance(positions, Frame) or is_atoms(positions):
        held = vars(positions) if isinstance(positions, Frame) else arguments_of(positions)
        positions = held["positions"]
        charges = held["charges"] if charges is None else charges
        masses = held["masses"] if masses is None else masses
        types = held["types"] if types is None else types
        cell = held["cell"] if cell is None else cell
        origin = held["origin"] if origin is None else origin
        pbc = held["pbc"] if pbc is None else pbc

    positions = reals("positions", positions, (None, 3))
    count = len(positions)
    numbers, names = (None, ()) if types is None else types_of(types, type_names, count)
    return Particles(
        positions=positions,
        charges=None if charges is None else reals("charges", charges, (count,)),
        masses=None if masses is None else reals("masses", masses, (count,)),
        types=numbers,
        type_names=names,
        orientations=(
            None if orientations is None else reals("orientations", orientations, (count, 4))
        ),
        exclusions=None if exclusions is None else exclusions_of(exclusions, count),
        box=box_of(cell, origin, pbc),
    )
