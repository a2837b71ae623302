"""Owns the library's solver, on the back end and in the precision that suit the caller's arrays."""

from numbers import Integral
from typing import Any

from fieldcheck._errors import InputError, Unsupported
from fieldcheck._libraries import Library
from fieldcheck._memory import DeviceMemory, Memory, StagedMemory
from fieldcheck._native import CData, call, ffi, lib

_PRECISIONS = {"double": lib.FC_DOUBLE, "single": lib.FC_SINGLE, "mixed": lib.FC_MIXED}


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and 0 <= int(value) < 2**31


class Engine:
    solver: CData = None  # until __init__ has run, which it has not in a copy that failed

    def __init__(
        self,
        method: str,
        backend: str | None,
        device: int | None,
        precision: str | None,
        capacity: int,
    ) -> None:
        #: fc_solver **. It is owned before it is filled, so that an interrupt leaks nothing.
        self.solver = ffi.new("fc_solver **")
        self._memory: Memory | None = None
        if not isinstance(method, str):
            raise TypeError(f"method must be a name such as 'p3m', not {type(method)}")
        if backend not in (None, "cpu", "gpu"):
            raise InputError(f"backend is {backend!r}, but takes: cpu, gpu")
        if precision not in (None, *_PRECISIONS):
            raise InputError(f"precision is {precision!r}, but takes: {', '.join(_PRECISIONS)}")
        if device is not None and not _is_count(device):
            raise InputError(f"device is {device!r}, but takes a GPU's number; see also backend")
        if device is not None and backend == "cpu":
            raise InputError("device is a GPU's number, but backend is 'cpu'")
        if not _is_count(capacity):
            raise InputError(f"capacity is {capacity!r}, but takes a number of particles")
        methods = ffi.new("const fc_method *[2]")
        call(lib.fc_bridge_find_method, method.encode(), methods, methods + 1)
        self.twin: CData = methods[0]
        self.gpu: CData = methods[1]
        self.capacity = max(int(capacity), 1)
        self.name, self._precision = method, precision
        self._device = None if device is None else int(device)
        self._backend = backend if device is None else "gpu"

    def memory_for(self, library: Library, place: tuple[Any, ...] | None) -> Memory:
        """Picks the back end and the precision for positions that lie there."""
        if place is None and self._backend != "gpu":
            if self._precision not in (None, "double"):
                raise Unsupported(f"precision is {self._precision!r}, but the CPU has only double")
            return Memory(library)
        if not self.gpu:
            raise Unsupported(f"{self.name} runs only on the CPU, with positions on the host")
        if place is None:
            real = "float32" if self._precision == "single" else "float64"
            return StagedMemory(library, real, self._device or 0)

        device, stream, dtype = place
        if self._backend == "cpu" or self._device not in (None, device):
            wanted = "backend is 'cpu'" if self._backend == "cpu" else f"device is {self._device}"
            raise InputError(f"positions is on GPU {device}, but {wanted}")
        library.refuse_capture()
        has_single = self.gpu.precisions & (1 << lib.FC_SINGLE)
        follows_floats = self._precision is None and has_single and str(dtype).endswith("float32")
        real = "float32" if follows_floats or self._precision == "single" else "float64"
        return DeviceMemory(library, real, device, stream)

    def set_up(self, setup: CData, memory: Memory, count: int) -> None:
        """Creates or updates the solver, from a setup that has its parameters, box and types."""
        setup.capacity = self.capacity
        if count > self.capacity:  # with room to spare, once the count has been seen to grow
            setup.capacity = max(count, self.capacity * 5 // 4) if self.solver[0] else count
        setup.device, setup.stream = memory.device or 0, ffi.cast("void *", memory.stream)
        usual = "single" if memory.real == "float32" else "double"
        setup.precision = _PRECISIONS[self._precision or usual]
        on_gpu = memory.device is not None
        if self._memory and on_gpu != (self._memory.device is not None):
            self.release()
        if self.solver[0]:
            call(lib.fc_solver_update, self.solver[0], setup)
        else:
            call(lib.fc_solver_create, self.gpu if on_gpu else self.twin, setup, self.solver)
        # The old memory has kept the old solver's stream alive until now.
        self.capacity, self._memory = setup.capacity, memory

    def release(self) -> None:
        solver, self.solver[0] = self.solver[0], ffi.NULL
        lib.fc_solver_destroy(solver)
        self._memory = None

    def __del__(self) -> None:
        if self.solver is not None:
            self.release()
