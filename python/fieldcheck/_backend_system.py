"""The particles that a back end's function is given."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fieldcheck._native import CData, ffi, lib, text


@dataclass
class System:
    """A function's own copy of the particles. What its method does not read is None."""

    positions: NDArray[Any]  # (N, 3); they may lie outside the cell
    charges: NDArray[Any] | Any  # (N,)
    masses: NDArray[Any] | Any  # (N,)
    types: NDArray[np.int32] | Any  # (N,), indices into type_names
    type_names: tuple[str, ...]
    orientations: NDArray[Any] | Any  # (N, 4), quaternions with the scalar first
    cell: NDArray[np.float64]  # the rows are the vectors a, b and c
    origin: NDArray[np.float64]
    pbc: tuple[bool, bool, bool]
    #: (i, j, scale) with i < j. That share of the pair's nearest image remains.
    exclusions: list[tuple[int, int, float]]


@dataclass(frozen=True)
class Surroundings:
    """What an fc_setup says of the system. The setup itself is only borrowed."""

    cell: list[list[float]]
    origin: list[float]
    pbc: tuple[bool, bool, bool]
    type_names: tuple[str, ...]


def surroundings_of(setup: CData) -> Surroundings:
    box = setup.box
    return Surroundings(
        cell=[list(row) for row in box.cell],
        origin=list(box.origin),
        pbc=(bool(box.periodic[0]), bool(box.periodic[1]), bool(box.periodic[2])),
        type_names=tuple(text(setup.type_names[t]) for t in range(setup.type_count)),
    )


def view(
    memory: CData, dtype: DTypeLike, shape: tuple[int, ...], stride: int | None = None
) -> NDArray[Any]:
    """C's memory as an array. Its rows lie `stride` elements apart, or are packed."""
    rows, width = shape[0], shape[1] if len(shape) > 1 else 1
    if rows == 0:
        return np.empty(shape, dtype)
    stride = stride or width
    item = np.dtype(dtype).itemsize
    buffer = ffi.buffer(ffi.cast("char *", memory), ((rows - 1) * stride + width) * item)
    return np.ndarray(shape, dtype, buffer, strides=(stride * item, item)[: len(shape)])


def _excluded_pairs(given: CData, real: DTypeLike) -> list[tuple[int, int, float]]:
    if not given.exclusion_start:
        return []
    start = view(given.exclusion_start, np.int32, (given.count + 1,))
    entries = (int(start[-1]),)
    first = np.repeat(np.arange(given.count), np.diff(start))
    second = view(given.exclusion_partner, np.int32, entries)
    has_scales = bool(given.exclusion_scale)
    scales = view(given.exclusion_scale, real, entries) if has_scales else np.zeros(entries)
    once = first < second
    return list(zip(*(a[once].tolist() for a in (first, second, scales)), strict=True))


def system_of(given: CData, around: Surroundings, inputs: int, real: DTypeLike) -> System:
    """Copies an fc_input. `inputs` has the fc_input_bits that the method reads."""
    count = given.count

    def copy(bit: int, memory: CData, dtype: DTypeLike, shape: tuple[int, ...], stride: int) -> Any:
        is_there = inputs & bit and (memory or count == 0)
        return view(memory, dtype, shape, stride).copy() if is_there else None

    return System(
        positions=view(given.positions, real, (count, 3), given.position_stride).copy(),
        charges=copy(lib.FC_IN_CHARGES, given.charges, real, (count,), given.charge_stride),
        masses=copy(lib.FC_IN_MASSES, given.masses, real, (count,), given.mass_stride),
        types=copy(lib.FC_IN_TYPES, given.types, np.int32, (count,), given.type_stride),
        type_names=around.type_names,
        orientations=copy(lib.FC_IN_ORIENTATIONS, given.orientations, real, (count, 4), 4),
        cell=np.array(around.cell),
        origin=np.array(around.origin),
        pbc=around.pbc,
        exclusions=_excluded_pairs(given, real),
    )
