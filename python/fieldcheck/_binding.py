"""Fills a solver's fc_input and fc_output for each call."""

from functools import lru_cache
from typing import Any

from fieldcheck._arrays import ArrayLike, check_shape, indices
from fieldcheck._errors import InputError
from fieldcheck._kept import KeptSystem
from fieldcheck._memory import Memory, field_of
from fieldcheck._native import CData, ffi
from fieldcheck._output import BITS, TOTALS, shape_of

_WIDEST_STRIDE = 64  # that the library takes for one number a particle


class Binding:
    def __init__(self, term_count: int) -> None:
        self._blank_input = ffi.new("fc_input *", {"size": ffi.sizeof("fc_input")})[0]
        self._blank_output = ffi.new("fc_output *", {"size": ffi.sizeof("fc_output")})[0]
        self.input = given = ffi.new("fc_input *")
        self.output = wanted = ffi.new("fc_output *")
        #: The length of the per-particle outputs.
        self.rows = 0
        self._term_count = term_count
        self._owners: list[object] = []

        self._positions = field_of(given, "positions", 3, "position_stride", 4)
        # Points share the positions' stride, so with them both are packed.
        self._packed_positions = field_of(given, "positions", 3)
        self._points = field_of(given, "target_positions", 3)
        self._targets = field_of(given, "targets")
        self._properties = {
            "charges": field_of(given, "charges", 0, "charge_stride", _WIDEST_STRIDE),
            "masses": field_of(given, "masses", 0, "mass_stride", _WIDEST_STRIDE),
            "types": field_of(given, "types", 0, "type_stride", _WIDEST_STRIDE),
            "orientations": field_of(given, "orientations", 4),
        }
        self._start, self._partner, self._scale = [
            field_of(given, f"exclusion_{part}") for part in ("start", "partner", "scale")
        ]
        self._outputs = {name: field_of(wanted, name).address for name in BITS}
        self._forces = field_of(wanted, "forces", 3, "force_stride", 4)
        # Torques share the forces' stride.
        self._packed_forces = field_of(wanted, "forces", 3)

    def address_of(self, name: str) -> CData:
        """Where the structs hold the address of that input or output."""
        if name in self._outputs:
            return self._outputs[name]
        return (self._positions if name == "positions" else self._properties[name]).address

    def read(
        self,
        memory: Memory,
        system: KeptSystem,
        positions: ArrayLike,
        targets: ArrayLike,
        points: ArrayLike,
    ) -> int:
        """Checks the inputs, and returns the number of particles."""
        self.input[0] = self._blank_input
        field = self._positions if points is None else self._packed_positions
        owner, count = memory.read(field, positions, None)
        self._owners = owners = [owner]
        self.input.count = self.rows = count
        for name, array in system.arrays.items():
            owners.append(memory.read(self._properties[name], array, count))
        if system.types is not None:
            check_shape("types", system.types.shape, (count,))
            memory.share(self._properties["types"], system.types)
        if exclusions := system.exclusions(count):
            memory.share(self._start, exclusions.start)
            memory.share(self._partner, exclusions.partner)
            memory.share(self._scale, exclusions.scale)
        if targets is not None or points is not None:
            self.input.target_count = self.rows = self._read_targets(memory, targets, points)
        return count

    def _read_targets(self, memory: Memory, targets: ArrayLike, points: ArrayLike) -> int:
        if targets is None:
            owner, rows = memory.read(self._points, points, None)
            self._owners.append(owner)
        elif points is None:
            numbers = indices("targets", targets, (None,), self.input.count)
            memory.share(self._targets, numbers)
            rows = len(numbers)
        else:
            raise InputError("give targets or target_positions, not both")
        if not rows:  # An empty array may have no address, which would stand for all particles.
            raise InputError(f"{'targets' if points is None else 'target_positions'} is empty")
        return rows

    def make_room(
        self, memory: Memory, names: tuple[str, ...], types: int, out: ArrayLike, accumulate: bool
    ) -> dict[str, Any]:
        """Allocates the outputs. The forces are left out if the solver writes to `out` itself."""
        self.output[0] = self._blank_output
        in_place = out is not None and memory.write_into(
            self._packed_forces if "torques" in names else self._forces, out, self.rows
        )
        if in_place and accumulate:
            self.output.accumulate = 1
        if "virials" in names:
            self.output.virial_pitch = self.rows
        rooms = {}
        for name, shape, dtype in _layout(names, self.rows, types, self._term_count, memory.real):
            if not (in_place and name == "forces"):
                rooms[name], self._outputs[name][0] = memory.empty(shape, dtype)
        return rooms


@lru_cache(maxsize=64)
def _layout(
    names: tuple[str, ...], rows: int, types: int, terms: int, real: str
) -> list[tuple[str, tuple[int, ...], str]]:
    return [
        (name, shape_of(name, rows, types, terms), "float64" if name in TOTALS else real)
        for name in names
    ]
