"""What a back end's function returns, checked and copied into the caller's arrays."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fieldcheck._arrays import on_host
from fieldcheck._backend_system import view
from fieldcheck._errors import InputError
from fieldcheck._native import CData, lib


class BadReturn(InputError):
    """The function broke its contract, which no case allows."""


class Output(NamedTuple):
    bit: int
    shape: tuple[int, ...]  # of the total, or of one particle's row
    is_total: bool = False
    stride: str | None = None  # its field in fc_output


OUTPUTS = {
    "forces": Output(lib.FC_OUT_FORCES, (3,), stride="force_stride"),
    "energy": Output(lib.FC_OUT_ENERGY, (), is_total=True),
    "virial": Output(lib.FC_OUT_VIRIAL, (3, 3), is_total=True),
    "energies": Output(lib.FC_OUT_ENERGIES, (), stride="energy_stride"),
    "potential": Output(lib.FC_OUT_POTENTIAL, ()),
    "torques": Output(lib.FC_OUT_TORQUES, (3,), stride="force_stride"),
}
ALL_OUTPUTS = sum(output.bit for output in OUTPUTS.values())


def _array(name: str, value: object, count: int) -> NDArray[Any]:
    try:
        array = on_host(f'"{name}"', value)
    except InputError as error:
        raise BadReturn(str(error)) from None
    if array.dtype.kind not in "fiu":
        raise BadReturn(f'"{name}" must hold real numbers, not {array.dtype}')
    output = OUTPUTS[name]
    shape = output.shape if output.is_total else (count, *output.shape)
    # An empty list has lost its width, and a sum may have kept its axes.
    if array.shape != shape and not (array.size == np.prod(shape) and array.size <= 1):
        raise BadReturn(f'"{name}" has shape {array.shape}, but must have {shape}')
    return array.reshape(shape)


def checked(returned: object, count: int) -> dict[str, NDArray[Any]]:
    """The outputs for `count` particles. One that is None counts as left out."""
    if not isinstance(returned, Mapping):
        raise BadReturn(
            f'the function must return a dict such as {{"forces": ...}},'
            f" not {type(returned).__name__}"
        )
    for name in returned:
        if name not in OUTPUTS:
            raise BadReturn(
                f"the function returned {name!r}, which is none of: {', '.join(OUTPUTS)}"
            )
    if returned.get("forces") is None:
        raise BadReturn('the function returned no "forces"')
    return {name: _array(name, v, count) for name, v in returned.items() if v is not None}


def deliver(arrays: dict[str, NDArray[Any]], given: CData, out: CData, real: DTypeLike) -> None:
    """Fills the outputs that an fc_output asks for and that are among `arrays`."""
    targets = view(given.targets, np.int32, (given.target_count,)) if given.targets else None
    for name, array in arrays.items():
        output, memory = OUTPUTS[name], getattr(out, name)
        if not memory:
            continue
        if output.is_total:
            share = 1 if targets is None else len(targets) / max(given.count, 1)
            view(memory, np.float64, (array.size,))[:] = share * array.ravel()
            continue
        rows = array if targets is None else array[targets]
        place = view(memory, real, rows.shape, getattr(out, output.stride) if output.stride else 1)
        place[:] = place + rows if name == "forces" and out.accumulate else rows
