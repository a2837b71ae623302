"""The short way through a call on PyTorch's device tensors that are laid out as in the last one.

On a small system the GPU waits for the host, so every microsecond here adds to a step. The last
call has checked the layouts and filled the structs, and only the addresses are new.
"""

from functools import partial
from typing import Any

from fieldcheck._binding import Binding
from fieldcheck._libraries import Torch
from fieldcheck._memory import DeviceMemory
from fieldcheck._native import CData, check, ffi, lib
from fieldcheck._output import Output


def _layout(tensor: Any) -> tuple[Any, ...]:
    return tensor.shape, tensor.stride(), tensor.dtype, tensor.get_device(), tensor.requires_grad


class Repeat:
    def __init__(
        self,
        binding: Binding,
        memory: DeviceMemory,
        library: Torch,
        solver: CData,
        arrays: dict[str, Any],
        results: dict[str, Any],
    ) -> None:
        """`arrays` are the last call's by their fields, with "forces" for its `out`."""
        self._arrays = {
            name: (binding.address_of(name), type(tensor), _layout(tensor))
            for name, tensor in arrays.items()
        }
        self._device, self._stream, self._stream_of = memory.device, memory.stream, library.stream
        # Allocating is the largest cost, so the energy and the virial share one array.
        self._totals = None
        names = results.keys() - arrays.keys()
        if names >= {"energy", "virial"}:
            names -= {"energy", "virial"}
            self._totals = (
                library.maker_of(results["energy"].new_empty(10)),
                binding.address_of("energy"),
                binding.address_of("virial"),
            )
        self._outputs = [
            (name, binding.address_of(name), library.maker_of(results[name])) for name in names
        ]
        self._err = ffi.new("fc_error *")
        self._compute = partial(
            lib.fc_solver_compute, solver, binding.input, binding.output, self._err
        )

    def __call__(self, arrays: dict[str, Any], parameters: dict[str, Any]) -> Output | None:
        """None if the call must take the long way, which also names a bad argument."""
        expected = self._arrays
        if arrays.keys() != expected.keys() or self._stream_of(self._device) != self._stream:
            return None
        try:
            for name, tensor in arrays.items():
                address, kind, layout = expected[name]
                if type(tensor) is not kind or _layout(tensor) != layout:
                    return None
                address[0] = tensor.data_ptr()
        except RuntimeError:  # a sparse tensor has no strides
            return None

        output = Output()
        results = output.__dict__
        results["_parameters"] = parameters
        if "forces" in arrays:
            results["forces"] = arrays["forces"]
        for name, address, make in self._outputs:
            results[name] = tensor = make()
            address[0] = tensor.data_ptr()
        if self._totals:
            make, energy, virial = self._totals
            results["_totals"] = tensor = make()
            virial[0] = start = tensor.data_ptr()
            energy[0] = start + 9 * 8
        if status := self._compute():
            check(status, self._err)
        return output
