"""What `verify` and `tune` share: their arguments, laid out as the frame of a file."""

import json
import math
import numbers
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from fieldcheck._arrays import ArrayLike, Reals, indices, on_host, pointer, reals
from fieldcheck._errors import InputError
from fieldcheck._frame import Frame, RunSettings
from fieldcheck._native import CData, ffi, lib, text
from fieldcheck._params import refuse_other_names
from fieldcheck._particles import Particles, exclusion_rows, is_atoms, particles_of
from fieldcheck._sites import Sites
from fieldcheck._subject import (
    Borrowed,
    PathLike,
    call_reworded,
    lines_of,
    subject_of,
    warn,
    without_none,
)
from fieldcheck._wording import reword

_ARRAYS = "the arrays"
_OF_PARTICLES = ("charges", "masses", "types", "type_names", "orientations", "exclusions")
_OF_CELL = ("cell", "origin", "pbc")
# With any of these, a frame's exclusions are worked out afresh.
_EXCLUDING_KEYS = ("special_bonds", "exclude", "molecule_size")
_OF_FILES = ("topology", "minus", "log", "tip4p", "format", "atom_style", "columns", "frame")
_SYSTEM_KEYS = ("units", "lennard_jones", "mixing", "repulsion", *_EXCLUDING_KEYS)


def stated_error(name: str, value: object) -> CData:
    """A relative error or one such as "lammps:1e-4", as the text that the library reads."""
    if value is None:
        return ffi.NULL
    if isinstance(value, str) and ":" in value:
        return ffi.new("char[]", value.encode())
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(
            f'{name} must be a number, or text such as "lammps:1e-4", not {type(value).__name__}'
        )
    if not 0 < float(value) < math.inf:
        raise InputError(f"{name} is {value}, but must be positive and finite")
    return ffi.new("char[]", repr(float(value)).encode())


def one_of(name: str, value: object, choices: tuple[str | None, ...]) -> int:
    if value not in choices:
        raise InputError(f"{name} is {value!r}, but must be one of {choices}")
    return choices.index(value)


def system_or_positions(system: ArrayLike, positions: ArrayLike) -> ArrayLike:
    """Only OpenMM's objects take positions beside them."""
    if (system is None) == (positions is None):
        raise TypeError("give the positions, or else a Frame or Atoms that hold them, just once")
    return positions if system is None else system


def _digits_of(name: str, value: ArrayLike) -> dict[str, int]:
    """An fc_digits for the type in which the values came."""
    dtype = on_host(name, value).dtype
    bits = np.finfo(dtype if dtype.kind == "f" else np.float64).nmant + 1
    return {"significant": 0, "decimals": 0, "padded": False, "bits": bits}


class Reply(NamedTuple):
    results: list[dict[str, Any]]
    text: str
    notes: tuple[str, ...]


@dataclass
class _Layout:
    """An fc_frame that is being filled, and what it borrows."""

    frame: CData
    borrowed: Borrowed

    def point_at(self, array: Any, c_type: str = "double[]") -> CData:
        return ffi.cast("void *", self.borrowed.keep(pointer(array, c_type)))

    def put_particles(self, particles: Particles) -> None:
        if len(set(particles.type_names)) < len(particles.type_names):
            raise InputError(f"type_names has a name twice: {particles.type_names}")
        system = self.frame.system
        system.box = particles.box[0]
        system.count = len(particles.positions)
        for name in ("positions", "charges", "masses", "orientations"):
            setattr(system, name, self.point_at(getattr(particles, name)))
        system.types = self.point_at(particles.types, "int32_t[]")
        system.type_names = self.borrowed.strings(list(particles.type_names))
        system.type_count = len(particles.type_names)
        if particles.exclusions:
            system.exclusion_start = self.point_at(particles.exclusions.start, "int32_t[]")
            system.exclusion_partner = self.point_at(particles.exclusions.partner, "int32_t[]")
            system.exclusion_scale = self.point_at(particles.exclusions.scale)

    def put_bonds(self, bonds: ArrayLike) -> None:
        if not on_host("bonds", bonds).size:
            return
        ends = indices("bonds", bonds, (None, 2), self.frame.system.count)
        if (loops := ends[:, 0] == ends[:, 1]).any():
            raise InputError(f"bonds[{loops.argmax()}] joins a particle to itself")
        self.frame.bonds, self.frame.bond_count = self.point_at(ends, "int32_t[]"), len(ends)

    def put_header(self, header: Mapping[str, str]) -> None:
        keys = [tuple(map(self.borrowed.string, key)) for key in header.items()]
        self.frame.keys = self.borrowed.keep(ffi.new("fc_frame_key[]", keys))
        self.frame.key_count = len(keys)

    def put_sites(self, sites: Sites) -> None:
        count, ours = self.frame.system.count, self.frame.system.sites
        last = max(sites._sites["particle"].max(), sites._parents["particle"].max())
        if last >= count:
            raise InputError(f"the frame's sites name particle {last}, but it has only {count}")
        ours.list, ours.count = self.point_at(sites._sites, "char[]"), len(sites)
        ours.parents = self.point_at(sites._parents, "char[]")
        ours.parent_count = len(sites._parents)

    def put_run(self, run: RunSettings) -> None:
        self.frame.run = {
            name: value.encode() if isinstance(value, str) else value
            for name, value in asdict(run).items()
        }

    def put_provenance(self, source: Frame, has_its_charges: bool) -> None:
        known, count = source._provenance, self.frame.system.count
        for name, value in known.plain_fields.items():
            setattr(self.frame, name, value)
        if count != known.count:  # what was known of each particle no longer applies
            return
        if source.ids is not None and source.ids.shape == (count,):
            self.frame.ids = self.point_at(source.ids.astype(np.int64), "int64_t[]")
            self.frame.unsigned_ids = source.ids.dtype == np.uint64
        for links, ends in zip((*self.frame.links, *self.frame.spanned), known.links, strict=False):
            links.ends, links.count = self.point_at(ends, "int32_t[]"), len(ends)
        self.frame.force_rounding = self.point_at(known.force_rounding)
        if has_its_charges:
            self.frame.lennard_jones = self.point_at(known.lennard_jones)
            self.frame.electric_charges = self.point_at(known.electric_charges)


class Query:
    """`params` are the method's, and the other keywords describe the system."""

    def __init__(
        self,
        positions: ArrayLike,
        method: str | None,
        case: PathLike | None,
        params: Mapping[str, Any],
        **keywords: Any,
    ) -> None:
        if isinstance(positions, str | os.PathLike):
            raise TypeError("positions is a path: pass fieldcheck.read(path) in its place")
        if misplaced := params.keys() & _OF_FILES:
            raise TypeError(f"{min(misplaced)} is a keyword of fieldcheck.read")
        if method in (None, "p3m", "ewald", "nbody", "scf"):  # A new method may use any name.
            refuse_other_names(params)
        self.source = positions if isinstance(positions, Frame) else None
        self.params = without_none(**params, **keywords)
        given = self._take(*_OF_PARTICLES, *_OF_CELL)
        self._keys = self._take(*_SYSTEM_KEYS)
        bonds = self.params.pop("bonds", None)

        self._excludes_afresh = (
            self.source is None or bonds is not None or bool(self._keys.keys() & _EXCLUDING_KEYS)
        )
        self._settle_bonds(given, bonds)
        afresh = {"exclusions": ()} if self._excludes_afresh else {}
        self.particles = particles_of(positions, **afresh | given)
        self._layout = _Layout(ffi.new("fc_frame *"), Borrowed())
        self._layout.put_particles(self.particles)
        self._header: dict[str, str] = {}

        frame = self._layout.frame
        if self.source is not None:
            self._take_source(self.source, given)
            bonds = self.source.bonds if bonds is None else bonds
        else:
            held = positions.positions if is_atoms(positions) else positions
            frame.position_digits = _digits_of("positions", held)
            frame.charge_digits = _digits_of("charges", given.get("charges", ()))
        if "charges" in given:
            frame.charge_digits = _digits_of("charges", given["charges"])
            frame.holds_dispersion = "lennard_jones" not in self._keys
        if bonds is not None:
            self._layout.put_bonds(bonds)
        self._case = case
        self._method = self._usual_method(positions, given) if method is case is None else method

    def _take(self, *names: str) -> dict[str, Any]:
        return {name: self.params.pop(name) for name in names if name in self.params}

    def _settle_bonds(self, given: dict[str, Any], bonds: ArrayLike) -> None:
        if self.source is not None or "special_bonds" in self._keys:
            return
        if bonds is not None:
            raise InputError(
                "bonds needs special_bonds, the share of their force that 1-2, 1-3 and 1-4 pairs "
                "keep, such as (0, 0, 0.5)"
            )
        # An empty list states that there are none, so that `tune` guesses no bonds.
        if "exclusions" in given and not exclusion_rows(given["exclusions"]).size:
            self._keys["special_bonds"] = (1, 1, 1)

    def _take_source(self, source: Frame, given: dict[str, Any]) -> None:
        has_its_charges = "charges" not in given and "lennard_jones" not in self._keys
        if has_its_charges and self.params.get("power", source.power) != source.power:
            raise InputError(
                f"power is {self.params['power']}, but the frame's charges are for power "
                f"{source.power}: read it with the same power"
            )
        if has_its_charges and source.power != 1:
            self.params["power"] = source.power
        self._layout.put_provenance(source, has_its_charges)
        if source.sites is not None:
            self._layout.put_sites(source.sites)
        if source.run is not None:
            self._layout.put_run(source.run)
        self._layout.frame.holds_dispersion = has_its_charges and source.power == 6
        lasting = dict(source._provenance.keys)
        if not has_its_charges or len(source) != source._provenance.count:
            lasting.pop("lennard_jones", None)
            lasting.pop("mixing", None)
        self._keys = lasting | self._keys
        self._header = {key.lower(): value for key, value in source.header.items()}
        self._header |= without_none(units=source.units)

    def _usual_method(self, positions: ArrayLike, given: dict[str, Any]) -> str:
        """Gravity for masses without charges, and for the formats that gravity's codes write."""
        if "charges" in given or "lennard_jones" in self._keys or self.particles.masses is None:
            return "ewald"
        if is_atoms(positions):  # which always have masses
            return "nbody" if "masses" in given else "ewald"
        in_such_a_format = self.source is not None and self.source._provenance.holds_masses
        return "nbody" if in_such_a_format or self.particles.charges is None else "ewald"

    def assume_units(self, units: str) -> None:
        """Applies only if neither the frame nor the keywords state them, and there is no case."""
        if "units" not in self._keys and "prefactor" not in self.params and self._case is None:
            self._header.setdefault("units", units)

    def put_forces(self, name: str, values: ArrayLike, keeps_digits: bool = False) -> Reals:
        """`name` is "forces" or "accelerations"."""
        checked = reals(name, values, self.particles.positions.shape)
        if name == "accelerations" and self.particles.masses is None:
            raise InputError("accelerations needs masses")
        setattr(self._layout.frame, name, self._layout.point_at(checked))
        if not keeps_digits:
            self._layout.frame.force_digits = _digits_of(name, values)
            self._layout.frame.force_rounding = ffi.NULL
            self._layout.frame.holds_all_forces = False
        self._header.pop("logged_forces", None)
        return checked

    def run(
        self,
        function: Callable[..., int],
        *arguments: object,
        backend: str | None,
        device: int,
        all: bool,
        plugin_fields: Mapping[str, CData] | None = None,
    ) -> Reply:
        """Calls fc_bridge_verify or fc_bridge_tune."""
        one_of("backend", backend, (None, "cpu", "gpu"))
        if not isinstance(device, int) or not 0 <= device < 2**31:
            raise InputError(f"device is {device!r}, but must be the number of a CUDA device")
        borrowed, of_arrays = self._layout.borrowed, self.source is None
        self._layout.put_header(self._header)
        subject = subject_of(borrowed, _ARRAYS, self._keys, self._method, self.params, self._case)
        query = {
            "subject": {**subject, **(plugin_fields or {})},
            "frame": self._layout.frame,
            "has_all_exclusions": not self._excludes_afresh,
            "backend": borrowed.string(backend),
            "device": device,
            "all": bool(all),
        }
        reply = ffi.gc(ffi.new("fc_bridge_reply *"), lib.fc_bridge_reply_free)
        call_reworded(
            function, ffi.new("fc_bridge_query *", query), *arguments, reply, of_arrays=of_arrays
        )
        warn(lines_of(reply.warnings, of_arrays), 3)
        earlier = () if self.source is None or self._excludes_afresh else self.source.notes
        return Reply(
            json.loads(text(reply.results)),
            reword(text(reply.text), of_arrays).rstrip("\n"),
            earlier + lines_of(reply.notes, of_arrays),
        )
