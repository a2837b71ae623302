"""What a solver remembers of its system from one call to the next."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fieldcheck._arrays import ArrayLike, Indices, on_host
from fieldcheck._errors import InputError, Unsupported
from fieldcheck._frame import Frame
from fieldcheck._libraries import device_of
from fieldcheck._native import CData, ffi, lib
from fieldcheck._particles import (
    Exclusions,
    arguments_of,
    box_of,
    exclusion_rows,
    exclusions_of,
    types_of,
)

_PROPERTY_BITS = {
    "charges": lib.FC_IN_CHARGES,
    "masses": lib.FC_IN_MASSES,
    "types": lib.FC_IN_TYPES,
    "orientations": lib.FC_IN_ORIENTATIONS,
}
_BOX = ("cell", "origin", "pbc")
_ARGUMENTS = (*_PROPERTY_BITS, *_BOX, "exclusions")


class KeptSystem:
    """All but the positions. An argument that is left out keeps its last value."""

    def __init__(self, inputs: int, type_names: Sequence[str] | None) -> None:
        #: The caller's own arrays of charges and the like, which are read afresh in each call.
        self.arrays: dict[str, ArrayLike] = {}
        #: The types, unless they are among `arrays` because they lie on a device.
        self.types: Indices | None = None
        self.type_names = () if type_names is None else tuple(str(name) for name in type_names)
        self.box = box_of(None, None, None)
        #: Whether the box or the names of the types have changed since the solver last saw them.
        self.is_changed = False
        #: Counts the changes of all that is not among `arrays`.
        self.revision = 0
        #: The arguments that PyTorch tracks for gradients.
        self.tracked: dict[str, Any] = {}

        self._inputs = inputs
        self._names_are_fixed = type_names is not None
        self._explicit: set[str] = set()
        self._copies: dict[str, Any] = {}
        self._exclusions: Exclusions | None = None
        self._exclusions_count = -1

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "box"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, box=_box_of(state["_copies"]))
        # Even a shallow copy must not see what the original is given later.
        self.arrays, self.tracked = dict(self.arrays), dict(self.tracked)
        self._copies, self._explicit = dict(self._copies), set(self._explicit)

    def take(
        self,
        charges: ArrayLike,
        masses: ArrayLike,
        types: ArrayLike,
        orientations: ArrayLike,
        cell: ArrayLike,
        origin: ArrayLike,
        pbc: ArrayLike,
        exclusions: ArrayLike,
    ) -> None:
        """Replaces those that are not None. Spelt out, since a loop costs a microsecond more."""
        if charges is not None:
            self._take_by_name("charges", charges)
        if masses is not None:
            self._take_by_name("masses", masses)
        if types is not None:
            self._take_by_name("types", types)
        if orientations is not None:
            self._take_by_name("orientations", orientations)
        if cell is not None:
            self._take_by_name("cell", cell)
        if origin is not None:
            self._take_by_name("origin", origin)
        if pbc is not None:
            self._take_by_name("pbc", pbc)
        if exclusions is not None:
            self._take_by_name("exclusions", exclusions)

    def _take_by_name(self, name: str, value: ArrayLike) -> None:
        self._replace(name, value)
        self._explicit.add(name)
        if getattr(value, "requires_grad", False):
            self.tracked[name] = value
        elif self.tracked:
            self.tracked.pop(name, None)

    def take_whole(self, system: Any, named: tuple[ArrayLike, ...]) -> ArrayLike:
        """Takes from ASE's Atoms or a Frame what the method reads, and returns the positions.

        `named` are this call's arguments of `take`, which alone outrank what the system holds.
        """
        if isinstance(system, Frame) and system.sites is not None and system.sites.are_implicit:
            raise InputError(
                "the frame's TIP4P charges do not lie at its positions, which only verify and "
                "tune allow for: read it without tip4p and log to sum charges at the atoms"
            )
        held = dict(vars(system)) if isinstance(system, Frame) else arguments_of(system)
        outranking = {
            name for name, value in zip(_ARGUMENTS, named, strict=True) if value is not None
        }
        self._explicit &= outranking | _lacking(system, held)
        if isinstance(system, Frame) and system.types is not None and "types" not in self._explicit:
            held["types"] = self._names_of_types(system)
        for name in _ARGUMENTS:
            # A file's bonds concern only the methods that take exclusions.
            bit = lib.FC_IN_EXCLUSIONS if name == "exclusions" else _PROPERTY_BITS.get(name)
            is_read = bit is None or self._inputs & bit
            if name in self._explicit:
                continue
            self.tracked.pop(name, None)
            if is_read and held.get(name) is not None:
                self._replace(name, held[name])
            elif name == "exclusions":  # Those of an earlier system do not apply.
                self._replace(name, ())
            else:
                self.arrays.pop(name, None)
        return held["positions"]

    def _names_of_types(self, frame: Frame) -> ArrayLike:
        """Each particle's, since another frame may number the types differently."""
        names = np.array(frame.type_names)
        if not self._names_are_fixed:
            self._number(names)
        return names[frame.types]

    def _replace(self, name: str, value: ArrayLike) -> None:
        if name == "types" and device_of(value) is not None:
            self._take_device_types(value)
        elif name in _PROPERTY_BITS and name != "types":
            self.arrays[name] = value
        else:
            # A loop often passes the same cell or exclusions each time, which need no new checks.
            array = exclusion_rows(value) if name == "exclusions" else on_host(name, value)
            old = self._copies.get(name)
            if old is None or not _is_same(array, old):
                self._take_copy(name, array.copy())

    def _take_copy(self, name: str, array: Any) -> None:
        copies = self._copies | {name: array}
        if name == "types":
            self.types = self._number(array)
            self.arrays.pop("types", None)
        elif name == "exclusions":
            self._exclusions_count = -1
        else:
            self.box, self.is_changed = _box_of(copies), True
        self._copies = copies
        self.revision += 1

    def _take_device_types(self, types: ArrayLike) -> None:
        if not self.type_names:
            self._number(on_host("types", types))
        self.arrays["types"], self.types = types, None
        self._copies.pop("types", None)

    def _number(self, types: Any) -> Indices:
        """Also learns any new names. Old ones stay, since the parameters may use them."""
        names: Sequence[str] | None = self.type_names
        if not self._names_are_fixed:
            are_words = types.dtype.kind in "UO"
            words = (str(word) for word in types.ravel().tolist())
            names = tuple(dict.fromkeys([*self.type_names, *words])) if are_words else None
        numbers, names = types_of(types, names, types.size)
        if len(names) > len(self.type_names):
            self.type_names, self.is_changed = names, True
        return numbers

    def exclusions(self, count: int) -> Exclusions | None:
        if count != self._exclusions_count:
            pairs = self._copies.get("exclusions")
            self._exclusions = None if pairs is None else exclusions_of(pairs, count)
            self._exclusions_count = count
        return self._exclusions

    def check_box(self, method: str) -> None:
        periodic = [bool(along) for along in self.box.periodic]
        if "cell" not in self._copies and any(periodic):
            raise InputError("cell is needed where pbc is true")
        if method in ("p3m", "ewald") and not all(periodic[:2]):
            if not np.any(self._copies.get("cell", 0)):
                raise InputError(f"{method} needs a cell: give `cell`")
            raise InputError(
                f"pbc is {periodic}, but {method} needs pbc=True, or (True, True, False) for a slab"
            )
        # A snapshot's own box is ignored, as the command ignores it.
        if method in ("nbody", "scf") and any(periodic) and self._explicit & {"cell", "pbc"}:
            raise Unsupported(
                f"cell is periodic, but {method} has no periodic images: leave out cell, or give "
                "pbc=False"
            )

    def arguments(self) -> dict[str, Any]:
        """For `particles_of`."""
        types = {"type_names": self.type_names or None, "types": self.types}
        return self._copies | types | self.arrays

    def setup(self, params: CData) -> tuple[CData, object]:
        """An fc_setup * with this box and these types, and the owner of the types' names."""
        strings = [ffi.new("char[]", name.encode()) for name in self.type_names]
        names = ffi.new("const char *[]", strings)
        setup = ffi.new("fc_setup *")
        setup.size, setup.params, setup.box = ffi.sizeof("fc_setup"), params, self.box[0]
        setup.type_count, setup.type_names = len(strings), names
        return setup, (names, strings)


def _box_of(copies: dict[str, Any]) -> CData:
    # A later call may yet bring the cell for a pbc that came first.
    cell = copies.get("cell", np.zeros(3) if "pbc" in copies else None)
    return box_of(cell, copies.get("origin"), copies.get("pbc"))


def _lacking(system: Any, held: dict[str, Any]) -> set[str]:
    """The arguments for which the system has nothing, or only a stand-in."""
    lacking = {name for name in _ARGUMENTS if held.get(name) is None or not np.size(held[name])}
    if "cell" in lacking or not np.any(held["cell"]):
        lacking.update(_BOX)
    if not isinstance(system, Frame):  # The elements stand in for these.
        lacking.update(["types"] if system.has("masses") else ["types", "masses"])
    return lacking


def _is_same(new: Any, old: Any) -> bool:
    return bool(
        new.shape == old.shape and new.dtype == old.dtype and new.tobytes() == old.tobytes()
    )
